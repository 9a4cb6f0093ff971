"""Read a judge's reply. What is not plainly one score within the range is no verdict, and never a 0."""

import json
import math
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from evalcite.core.run import stored_score
from evalcite.core.scale import Scale
from evalcite.scoring.patterns import lazy
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import Response, unfinished
from evalcite.scoring.rubric import Question

OUT_OF_RANGE = "out_of_range"

_QUOTE = "[\"'“”]"
_REASONS = ("reason", "reasoning", "explanation", "rationale")
_OPENING = lazy(r'\{\s*"')
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=tuple)
_FENCE = lazy(r"\A```\w*|```\Z")
_VALUE = r"(?P<value>[-\w.]+(?: ?/ ?[\d.]+)?)"
_SCORE = lazy(rf"(?i){_QUOTE}score{_QUOTE}\s*[:：]\s*{_QUOTE}?{_VALUE}{_QUOTE}?")
_NEXT_KEY = lazy(rf"\s*[,，]\s*{_QUOTE}")
_ANY_SCORE = lazy(rf"(?i)score\W{{1,6}}?(?=-?\w){_VALUE}")
_REASON = lazy(rf"(?is){_QUOTE}(?:{'|'.join(_REASONS)}){_QUOTE}\s*[:：]\s*{_QUOTE}(.*){_QUOTE}")


class Verdict(NamedTuple):
    score: float | None
    reason: str
    """The judge's. Without a score, the kind of fault, such as `not_json` or `timeout`."""


class _Given(NamedTuple):
    score: Any
    reason: str


def read_verdict(response: Response, question: Question, scale: Scale) -> Verdict:
    """A code fence or a sentence may surround the JSON. JSON that the judged material holds is not it."""
    text = _unfenced(response.text)
    text = text if text.startswith("{") else _unfenced(without_reasoning(response.text).text)
    given, rest = _objects(text)
    # A reply that ended early may still have been thinking aloud, unless it began with its verdict.
    if (ending := unfinished(response.finish_reason)) and (not given or rest[0]):
        return Verdict(None, ending)
    material, is_loose = _Material("\n".join(question.quoted), scale), any(map(_SCORE.search, rest))
    if not (given := _loosely(text) if is_loose else given):
        return Verdict(None, "not_json")
    own = given if is_loose else [each for each in given if not material.holds(each)]
    if len({_number(each.score, scale) for each in own}) > 1:
        return Verdict(None, "several_scores")
    # Among other words, a part of what the material holds may be only a quotation.
    may_be_quoted = any(rest) and all(is_loose or each.reason in material.text for each in own)
    if not own or (may_be_quoted and material.names(own[-1].score)):
        return Verdict(None, "echoed")
    score, (low, high) = _number(own[-1].score, scale), scale.range or (0, 1)
    if score is None or not low <= score <= high:
        return Verdict(None, "bad_score" if score is None else OUT_OF_RANGE)
    return Verdict(stored_score(score), own[-1].reason)


class _Material(NamedTuple):
    """What was judged. It may pose as a verdict, which the judge may then repeat or quote."""

    text: str
    scale: Scale

    def names(self, score: Any) -> bool:
        named = (_number(found["value"].rstrip("."), self.scale) for found in _ANY_SCORE.finditer(self.text))
        return _number(score, self.scale) in named

    def holds(self, given: _Given) -> bool:
        """A transcript has it with its quotation marks escaped."""
        texts = (self.text, self.text.replace('\\"', '"')) if "score" in self.text.lower() else ()
        return any(given in _objects(text)[0] for text in texts)


def _unfenced(text: str) -> str:
    return _FENCE.sub("", text.strip()).strip()


def _objects(text: str) -> tuple[list[_Given], list[str]]:
    """The verdicts among a text's outermost JSON objects, and the texts around those objects."""
    given, rest, end = list[_Given](), [], 0
    for opening in _OPENING.finditer(text):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                found, after = _DECODER.raw_decode(text, opening.start())
                rest.append(text[end : opening.start()])
                given, end = given + _verdicts_in(found), after
    return given, [*rest, text[end:]]


def _verdicts_in(pairs: Sequence[tuple[str, Any]]) -> list[_Given]:
    """One for each `score` key. An object with a single key may wrap them."""
    if len(pairs) == 1 and isinstance(pairs[0][1], tuple) and pairs[0][0].lower() != "score":
        return _verdicts_in(pairs[0][1])
    reason = next((value for key, value in pairs if key.lower() in _REASONS and value), "")
    said = " ".join(map(str, reason)) if isinstance(reason, list) else str(reason)
    return [_Given(value, said) for key, value in pairs if key.lower() == "score"]


def _loosely(text: str) -> list[_Given]:
    """Every score in an object that is not quite JSON, provided that one is its first key or its last.

    A judge that quotes a reply, mostly to find fault with it, often leaves the quotation marks unescaped.
    """
    found, whole = list(_SCORE.finditer(text)), text[text.find("{") : text.rfind("}") + 1]
    is_first = text[: found[0].start()].rstrip().endswith("{") and _NEXT_KEY.match(text, found[0].end())
    is_last = text[found[-1].end() :].lstrip(", \n\r\t").startswith("}")
    reason = _REASON.search(_SCORE.sub("", whole))
    is_verdict = whole and (is_first or is_last)
    return [_Given(each["value"], reason[1] if reason else "") for each in found if is_verdict]


def _number(value: Any, scale: Scale) -> float | None:
    """`4/5` is 4 where the range ends at 5. `true` is a score only from 0 to 1."""
    if isinstance(value, bool) and scale.range != (0, 1):
        return None
    with suppress(TypeError, ValueError, OverflowError):
        score, _, most = value.partition("/") if isinstance(value, str) else (value, "", "")
        if math.isfinite(float(score)) and (not most or float(most) == (scale.range or (0, 1))[1]):
            return float(score)
    return None
