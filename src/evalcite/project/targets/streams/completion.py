"""Put a chat completion together from its chunks."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from evalcite.files.jsonio import text_or_json
from evalcite.project.targets.answer import ReportedError
from evalcite.project.targets.base import NO_END_MARK, CallError, Data
from evalcite.project.targets.chat import BACKEND_KEYS, content_of, first_choice, reasoning_of, response_of
from evalcite.project.targets.streams.dialects import ChatChunks
from evalcite.project.targets.streams.pieces import TextBuffer
from evalcite.project.targets.streams.sse import Event, cut_short


@dataclass
class _ToolCall:
    id: Any
    is_custom: bool
    name: str = ""
    arguments: TextBuffer = field(default_factory=TextBuffer)

    def whole(self) -> Data:
        if self.is_custom:
            return {"custom": {"name": self.name, "input": self.arguments.whole()}}
        return {"id": self.id, "name": self.name, "arguments": self.arguments.whole()}


class StreamedCompletion:
    def __init__(self) -> None:
        self.fields: set[str] = set()
        """Those that its pieces had."""
        self._dialect = ChatChunks()
        self._texts: defaultdict[str, TextBuffer] = defaultdict(TextBuffer)
        self._calls: list[_ToolCall] = []
        self._open_calls: dict[Any, _ToolCall] = {}
        self._details: dict[str, Any] = {}

    def add(self, event: Event) -> None:
        if failure := self._dialect.failure(event):
            raise ReportedError(failure)
        self._dialect.read(event)
        if event.is_done or event.is_keep_alive:
            return
        if event.json is None:
            raise event.unreadable()
        try:
            self._add_chunk(event.fields)
        except (LookupError, TypeError, AttributeError):
            raise CallError("bad_reply", f"an event is not a chat completion chunk: {event.data}") from None

    def response(self) -> Data:
        reason = self._dialect.finish_reason
        if not (reason or self._dialect.has_ended):
            raise cut_short("it has neither a `finish_reason` nor `[DONE]`")
        if not (reason or self._texts):
            raise cut_short("it has no chunk of a chat completion")
        message: dict[str, Any] = {key: text.whole() for key, text in self._texts.items()}
        message["tool_calls"] = [call.whole() for call in self._calls]
        completion = {**self._details, "choices": [{"message": message, "finish_reason": reason}]}
        return {**response_of(completion), **({} if reason else {NO_END_MARK: True})}

    def _add_chunk(self, chunk: Data) -> None:
        self._details |= {key: chunk[key] for key in ("model", "usage", *BACKEND_KEYS) if chunk.get(key)}
        choice = first_choice(chunk)
        # A server may send the whole completion as one event, or repeat it after the pieces.
        if not (delta := choice.get("delta") or (not self._texts and choice.get("message"))):
            return
        self.fields.update(delta)
        self._texts["content"].write(content_of(delta) or "")
        self._texts["reasoning"].write(reasoning_of(delta))
        self._texts["refusal"].write(delta.get("refusal") or "")
        for piece in delta.get("tool_calls") or ():
            self._add_to_call(piece)
        if function := delta.get("function_call"):
            self._add_to_call({"function": function})

    def _add_to_call(self, piece: Data) -> None:
        """Some servers give every call the same index, or none, so a new id starts a new call too."""
        call = self._open_calls.get(piece.get("index"))
        if not call or (piece.get("id") or call.id) != call.id:
            call = self._open_calls[piece.get("index")] = _ToolCall(
                piece.get("id"), bool(piece.get("custom"))
            )
            self._calls.append(call)
        part = piece.get("function") or piece.get("custom") or {}
        if (name := part.get("name")) and name != call.name:
            call.name += name
        call.arguments.write(text_or_json(part.get("arguments", part.get("input"))))
