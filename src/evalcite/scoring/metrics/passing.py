"""`pass`: every assertion that the case carries holds. `kept`: no turn broke what an earlier one had met."""

from evalcite.core.run import PASS
from evalcite.scoring.answers import maths
from evalcite.scoring.conversation import failures, is_kept, is_unreadable
from evalcite.scoring.metric import BuiltIn, Metric
from evalcite.scoring.rules import Rules

KEPT = "kept"


def passing(rules: Rules) -> Metric:
    options = rules.changed("answer_match", "extract", "refusal_markers", "denial_markers")
    return Metric(
        {"version": rules.version, **options, **(maths.library() if rules.answer_match == "math" else {})},
        applies=lambda case: True,
        score=lambda case, reading: not any(failures(case, reading, rules)),
        is_unreadable=lambda case, reading: is_unreadable(case, reading, rules),
    )


def kept(rules: Rules) -> Metric:
    return Metric(
        {"version": 1, "rules": rules.version},
        applies=lambda case: len(case.turns) > 1,
        score=lambda case, reading: is_kept(case, reading, rules),
    )


METRICS = [
    BuiltIn(PASS, passing, r"pass(?:es|ed|ing)?(?:[ _-]rates?)?|通过率?"),
    BuiltIn(KEPT, kept, r"kept[ _-]rates?|保持率"),
]
