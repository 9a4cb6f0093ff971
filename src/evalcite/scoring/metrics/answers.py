"""`exact_match` and `f1`, against the closest of a case's expected answers."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple

from evalcite.scoring.answers import rules1, words
from evalcite.scoring.answers.compare import statements
from evalcite.scoring.case import Case
from evalcite.scoring.metric import BuiltIn, Metric
from evalcite.scoring.reading import Reading
from evalcite.scoring.rules import Rules


class _Matching(NamedTuple):
    statements: Callable[[Reading, str], list[str]]
    is_exactly: Callable[[str, str], bool]
    words: Callable[[str], Iterable[str]]


_BY_VERSION = {
    1: _Matching(lambda reading, answer: [reading.prose], rules1.is_exactly, rules1.words),
    2: _Matching(statements, words.is_exactly, words.words),
}


def exact_match(rules: Rules) -> Metric:
    return _best_of(rules, lambda said, wanted: 0.0)


def f1(rules: Rules) -> Metric:
    return _best_of(rules, _overlap)


def _best_of(rules: Rules, partly: Callable[[Iterable[str], Iterable[str]], float]) -> Metric:
    """An exact answer scores 1, and `partly` scores the words of any other."""
    matching = _BY_VERSION[rules.version]

    def against(reading: Reading, answer: str) -> float:
        texts = matching.statements(reading, answer)
        if any(matching.is_exactly(text, answer) for text in texts):
            return 1.0
        return partly(matching.words(texts[0]), matching.words(answer)) if texts else 0.0

    def is_unreadable(case: Case, reading: Reading) -> bool:
        return not any(matching.statements(reading, answer) for answer in case.answer)

    return Metric(
        {"version": rules.version, **rules.changed("extract")},
        applies=lambda case: bool(case.answer),
        score=lambda case, reading: max(against(reading, answer) for answer in case.answer),
        is_unreadable=is_unreadable,
    )


def _overlap(text: Iterable[str], answer: Iterable[str]) -> float:
    wanted = Counter(answer)
    said = Counter(word if word in wanted else "" for word in text)  # The others need only be counted.
    shared = (said & wanted).total()
    return 2 * shared / (said.total() + wanted.total()) if shared else 0.0


METRICS = [
    BuiltIn("exact_match", exact_match, r"exact[ _-]match|(?-i:EM)|(?:精确|完全)匹配率?"),
    BuiltIn("f1", f1, r"f1"),
]
