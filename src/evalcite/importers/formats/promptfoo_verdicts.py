"""Tell a promptfoo test that the system failed from one on which its provider or its grader did."""

import re
from typing import Any, NamedTuple

from evalcite.importers.formats.promptfoo_output import Result, Test, mapping

_ERROR = 2
_ASKS_A_MODEL = re.compile(
    r"rubric|model-graded|factuality|g-eval|relevance|context-|similar|classifier|moderation"
)
_NO_VERDICT = re.compile(
    r"API (call )?error|No output$|Could not extract JSON from|[\w-]+ produced malformed response"
)
"""How the reason begins where a release does not yet set `graderError`."""


class Grading(NamedTuple):
    passed: bool
    is_error: bool = False
    is_unjudged: bool = False


def verdict(result: Result, test: Test) -> Grading:
    """`error` is also set when an assertion fails, and the reason is `ERROR` also when one raises."""
    response = result.response or {}
    answered = response.get("output") is not None
    if result.failureReason == _ERROR:
        grader_raised = answered and not response.get("error")
        return Grading(result.success, not grader_raised, grader_raised)
    if result.success:
        return Grading(True)
    if result.failureReason is None and result.error and not (answered or result.gradingResult):
        return Grading(False, is_error=True)
    return Grading(False, is_unjudged=_might_have_passed(result, test))


def _might_have_passed(result: Result, test: Test) -> bool:
    """Whether it failed for want of a verdict, and would not have failed anyway."""
    failed = [part for part in result.components if not part.get("pass")]
    if not (broken := list(filter(_has_no_verdict, failed))):
        return any(
            mapping(whole).get("graderError") for whole in (result.metadata, result.grading.get("metadata"))
        )
    if not test.threshold:
        return len(broken) == len(failed)
    score, total = result.grading.get("score"), sum(map(_weight, result.components))
    if not (isinstance(score, int | float) and total):
        return True
    return round(score + sum(map(_weight, broken)) / total, 9) >= test.threshold


def _has_no_verdict(part: dict[str, Any]) -> bool:
    kind, reason = str(mapping(part.get("assertion")).get("type")), str(part.get("reason"))
    is_marked = mapping(part.get("metadata")).get("graderError")
    return bool(is_marked or (_ASKS_A_MODEL.search(kind) and _NO_VERDICT.match(reason)))


def _weight(part: dict[str, Any]) -> float:
    weight = mapping(part.get("assertion")).get("weight")
    return weight if isinstance(weight, int | float) else 1
