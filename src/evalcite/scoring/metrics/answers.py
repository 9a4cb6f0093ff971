"""`exact_match` and `f1`, against the closest of a case's expected answers."""

from collections import Counter
from collections.abc import Callable

from evalcite.scoring.assertions import is_exactly
from evalcite.scoring.matching import words
from evalcite.scoring.metric import Metric
from evalcite.scoring.reading import Rules


def exact_match(rules: Rules) -> Metric:
    return _best_of(is_exactly)


def f1(rules: Rules) -> Metric:
    return _best_of(_overlap)


def _best_of(compare: Callable[[str, str], float]) -> Metric:
    return Metric(
        {"version": 1},
        applies=lambda case: bool(case.answer),
        score=lambda case, reading: max(compare(reading.prose, answer) for answer in case.answer),
    )


def _overlap(text: str, answer: str) -> float:
    if is_exactly(text, answer):
        return 1.0
    said, wanted = Counter(words(text)), Counter(words(answer))
    shared = (said & wanted).total()
    return 2 * shared / (said.total() + wanted.total()) if shared else 0.0
