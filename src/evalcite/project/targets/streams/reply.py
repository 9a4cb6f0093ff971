"""Put an `http:` target's response together from the events of a stream."""

from collections.abc import Iterator
from typing import Any

from evalcite.core.numbers import as_written
from evalcite.core.recipe import NONE
from evalcite.project.targets.answer import Answer, ReportedError
from evalcite.project.targets.base import ABORTS, NO_END_MARK, CallError, Data, clipped
from evalcite.project.targets.fields import Field
from evalcite.project.targets.streams.dialects import DIALECTS, Dialect, Role, is_common_end
from evalcite.project.targets.streams.pieces import Pieces
from evalcite.project.targets.streams.settings import PLAIN, StreamSettings
from evalcite.project.targets.streams.sse import Event, cut_short
from evalcite.scoring.response import KEYS, NOTES

Keys = tuple[str, ...]
"""Where a value goes in the response, such as `("usage", "input_tokens")`."""

_TEXT, _REASONING, _FINISH_REASON = ("text",), ("reasoning",), ("finish_reason",)
_OWN_KEYS = {key: f"{key}?" for key in (*KEYS, *NOTES)}


class StreamedReply:
    """With no `paths`, events have a response's own keys, except where their dialect keeps the text."""

    def __init__(self, paths: Data, settings: StreamSettings) -> None:
        self._paths, self._settings = paths, settings
        self._follow(Dialect())
        self._met_declared_end = False
        self._answer, self._reasoning = Pieces(settings), Pieces(settings)
        self._values: dict[Keys, Any] = {}
        self._first = self._example = ""

    def add(self, event: Event) -> None:
        for kind in DIALECTS:
            if not self._dialect.has_end_mark and kind.recognises(event):
                self._follow(kind())
        if failure := self._dialect.failure(event):
            raise ReportedError(failure)
        role = self._dialect.read(event)
        self._met_declared_end |= (is_end := self._settings.is_end(event))
        is_end |= is_common_end(event)
        if self._settings.text == PLAIN:
            if not event.is_closed and not is_end:
                raise event.unreadable()
            if not is_end and event.name in ("", "message"):
                self._take(_TEXT, event.data, role)
        elif event.json is not None:
            self._example = self._example if is_end and self._example else clipped(event.data)
            self._first = self._first or self._example
            self._take_all(event.json, Role.LAST if is_end and role == Role.ANSWER else role)
        elif not (is_end or event.is_keep_alive):
            # English: stored in runs.
            raise event.unreadable("If its events are pieces of text, set `stream: {text: plain}`. ")

    def response(self, answer: Answer) -> Data:
        response: dict[str, Any] = {} if self._is_confirmed(answer) else {NO_END_MARK: True}
        if reason := self._values.get(_FINISH_REASON) or self._dialect.finish_reason:
            self._values[_FINISH_REASON] = reason
        if reason not in ("length", "content_filter", *ABORTS):  # Such a reply may have got nowhere.
            self._require_fields()
        for keys, value in self._values.items():
            if value is not None:
                _put(response, keys, value)
        response["text"] = self._answer.whole()
        if reasoning := self._reasoning.whole():
            response["reasoning"] = reasoning
        return response

    def _follow(self, dialect: Dialect) -> None:
        self._dialect = dialect
        paths = self._paths or {**_OWN_KEYS, **dialect.paths}
        self._fields = {keys: Field(path) for keys, path in _leaves(paths)}

    def _take_all(self, data: Any, role: Role) -> None:
        for keys, field in self._fields.items():
            try:
                value = field.find(data)
            except LookupError:
                continue
            self._take(keys, value, role)

    def _take(self, keys: Keys, value: Any, role: Role) -> None:
        """Services fill their other events with nulls and empty lists, which do not undo a value."""
        if keys not in (_TEXT, _REASONING):
            if self._values.get(keys) is None or value not in (None, "", [], {}):
                self._values[keys] = value
            return
        if role == Role.NOTHING:
            return
        self._values[keys] = None
        if value is None:
            return
        if (piece := as_written(value)) is None:
            raise CallError("bad_reply", f"an event's `{keys[0]}` is not a string. It was: {self._example}")
        is_answer = keys == _TEXT and role != Role.REASONING
        (self._answer if is_answer else self._reasoning).add(piece, role)

    def _require_fields(self) -> None:
        if not self._paths and _TEXT not in self._values:
            # English: stored in runs.
            advice = "Say where it is in the track's `response`, as `{text: PATH}`."
            # English: stored in runs.
            first = f"The first was: {self._first} " if self._first != self._example else ""
            # English: stored in runs.
            raise CallError(
                "bad_reply", f"no event has `text`. {advice} {first}The last was: {self._example}"
            )
        for keys, field in self._fields.items():
            if keys not in self._values:
                # English: stored in runs.
                field.require(self._example, "no event of the stream has", "The last was")

    def _is_confirmed(self, answer: Answer) -> bool:
        """Whether the stream proved itself whole. If it is known not to be, this raises the error."""
        if not self._values and not self._example:
            raise cut_short("it has no event with data")
        if self._settings.end:
            if not self._met_declared_end and self._settings.end != NONE:
                raise cut_short("it lacks the event that `stream.end` describes")
            return True
        dialect, has_reason = self._dialect, bool(self._values.get(_FINISH_REASON))
        if dialect.has_ended:
            return dialect.is_end_trusted
        if dialect.has_end_mark or not (has_reason or answer.is_delimited):
            raise cut_short("it has no end mark. If the service ends otherwise, say how in `stream.end`")
        return has_reason


def _leaves(paths: Data, keys: Keys = ()) -> Iterator[tuple[Keys, str]]:
    for key, path in paths.items():
        yield from _leaves(path, (*keys, key)) if isinstance(path, dict) else [((*keys, key), path)]


def _put(response: dict[str, Any], keys: Keys, value: Any) -> None:
    for key in keys[:-1]:
        response = response.setdefault(key, {})
    response[keys[-1]] = value
