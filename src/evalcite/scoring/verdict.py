"""Read a judge's reply. What is not plainly one score within the range is no verdict, and never a 0."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from evalcite.core.run import stored_score
from evalcite.core.scale import Scale
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import Response, unfinished
from evalcite.scoring.rubric import Question

_OPENING = re.compile(r'\{\s*"')
_DECODER = json.JSONDecoder(strict=False)


class Verdict(NamedTuple):
    score: float | None
    reason: str
    """The judge's. Without a score, the kind of fault, such as `not_json` or `timeout`."""


def read_verdict(response: Response, question: Question, scale: Scale) -> Verdict:
    """A code fence or a sentence may surround the JSON. JSON that the judged material holds is not it."""
    text = response.text.strip()
    given = list(_scoring_objects(text if text.startswith("{") else without_reasoning(text).text))
    planted = [each for quoted in question.quoted for each in _scoring_objects(quoted)]
    if not (own := [each for each in given if each not in planted]):
        return Verdict(None, "echoed" if given else unfinished(response.finish_reason) or "not_json")
    if len({_number(each["score"]) for each in own}) > 1:
        return Verdict(None, "several_scores")
    score, (low, high) = _number(own[-1]["score"]), scale.range or (0, 1)
    if score is None or not low <= score <= high:
        return Verdict(None, "bad_score")
    return Verdict(stored_score(score), str(own[-1].get("reason") or ""))


def _scoring_objects(text: str) -> Iterator[dict[str, Any]]:
    """The outermost JSON objects in a text, as far as they have a `score`."""
    end = 0
    for opening in _OPENING.finditer(text) if '"score"' in text else ():
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                found, end = _DECODER.raw_decode(text, opening.start())
                if "score" in found:
                    yield found


def _number(value: Any) -> float | None:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        return None
