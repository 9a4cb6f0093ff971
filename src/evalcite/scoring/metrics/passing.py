"""`pass`: every assertion that the case carries holds."""

from evalcite.scoring.assertions import failures
from evalcite.scoring.metric import Metric
from evalcite.scoring.reading import Rules


def passing(rules: Rules) -> Metric:
    return Metric(
        {"version": 1, **rules.changed("answer_match", "refusal_markers", "denial_markers")},
        applies=lambda case: True,
        score=lambda case, reading: not any(failures(case, reading, rules)),
    )
