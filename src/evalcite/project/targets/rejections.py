"""Tell from a server's complaint which field of a chat request it does not take."""

import re

from evalcite.core.language import worded
from evalcite.project.params.track import Track
from evalcite.project.targets.answer import Answer
from evalcite.project.targets.base import Data

_REJECTED = re.compile(
    r"(?i)unknown|unrecogni[sz]ed|unsupported|unexpected|not (currently )?(support|permitted|allowed)"
    r"|extra_forbidden|不支持|未知|不允许"
)
_OUT_OF_RANGE = re.compile(r"(?i)\binvalid\b|must be|should be|\brange\b|范围|非法")
_ONLY_STREAMS = re.compile(r"(?i)only supports? stream")
_NEAR = 80


def remedy_for_rejection(answer: Answer, body: Data, track: Track) -> str | None:
    """None unless the complaint is about a field that every call sends."""
    if answer.status not in (400, 422):
        return None
    complaint = str(answer)
    if _ONLY_STREAMS.search(complaint) and not body.get("stream"):
        return worded(
            "It only streams. Give the track `stream: true`.",
            "它只支持流式输出。请为轨道设置 `stream: true`。",
        )
    fields = [field for field in body if field not in ("model", "messages") and _is_blamed(field, complaint)]
    return " ".join(_remedy(field, track) for field in fields) or None


def _is_blamed(field: str, complaint: str) -> bool:
    """A field that is followed by its value is only part of an echo of the request."""
    for found in re.finditer(rf"(?a)\b{re.escape(field)}\b(?!['\"]: ?([-\d\[{{]|true|false))", complaint):
        near = complaint[max(0, found.start() - _NEAR) : found.end() + _NEAR]
        # A cap may be too high only for a long input, which is that case's error.
        if _REJECTED.search(near) or (not field.endswith("_tokens") and _OUT_OF_RANGE.search(near)):
            return True
    return False


def _remedy(field: str, track: Track) -> str:
    if field in track.options.get("request", {}):
        return worded(
            f"It rejects `{field}`. Change that in the track's `request`, or remove it.",
            f"它不接受 `{field}`。请在轨道的 `request` 中修改或删去。",
        )
    if field in track.sampling:
        return worded(
            f"It rejects `{field}`. Change that in `sampling`, or remove it.",
            f"它不接受 `{field}`。请在 `sampling` 中修改或删去。",
        )
    if field in track.options:
        return worded(
            f"It rejects `{field}`. Change that on the track, or remove it.",
            f"它不接受 `{field}`。请在轨道中修改或删去。",
        )
    return worded(
        f"It rejects `{field}`. To leave that out, give the track `request: {{{field}: null}}`.",
        f"它不接受 `{field}`。若不想发送该字段，请为轨道设置 `request: {{{field}: null}}`。",
    )
