"""What the events of a stream mean: which one ends it, reports a failure, or replaces the text so far.

A dialect is told by the shape of its events, so that a stream is read rightly with nothing set but paths.
The sources are named in docs/services.md.
"""

from enum import Enum, auto
from typing import Any, ClassVar

from evalcite.project.targets.answer import is_error_status
from evalcite.project.targets.base import Data
from evalcite.project.targets.chat import failure_in, first_choice
from evalcite.project.targets.streams.sse import Event

# English: stored in runs.
_WAITS = "the application waits for a person's input"


class Role(Enum):
    """What an event's text is."""

    ANSWER = auto()
    """More of the answer."""
    SO_FAR = auto()
    """All of the answer up to here, as in every event of its stream."""
    LAST = auto()
    """The end mark's own text: the rest of the answer, or all of it again."""
    REPLACEMENT = auto()
    REASONING = auto()
    NOTHING = auto()


class Dialect:
    """Follows one stream. This one knows only what many services have in common."""

    has_end_mark = False
    """Whether every stream of this dialect has one."""
    paths: ClassVar[Data] = {}
    """Where the text is, for a track that does not say."""

    def __init__(self) -> None:
        self.has_ended = False
        self.finish_reason: Any = None
        self._is_thinking = False

    @staticmethod
    def recognises(event: Event) -> bool:
        return True

    @property
    def is_end_trusted(self) -> bool:
        return True

    def failure(self, event: Event) -> Any:
        """What went wrong, if the event says that something did."""
        fields = event.fields
        if "error" in _kinds(event) or is_error_status(fields.get("code")):
            # English: stored in runs.
            return fields.get("error") or fields or event.data or "it gave no reason"
        return fields.get("error")

    def read(self, event: Event) -> Role:
        """Note whether the event ends the stream, and tell what its text is."""
        self.has_ended |= is_common_end(event)
        data = _data(event)
        if data.get("start_to_think") or data.get("end_to_think"):
            self._is_thinking = not data.get("end_to_think")
        return Role.REASONING if self._is_thinking else Role.ANSWER


class Dify(Dialect):
    """RAGFlow's agents borrow these names."""

    has_end_mark = True
    paths: ClassVar[Data] = {"text": "answer"}
    _OPENINGS = ("message", "agent_message", "agent_thought", "workflow_started", "message_replace")

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[str] = set()

    @staticmethod
    def recognises(event: Event) -> bool:
        return event.fields.get("event") in Dify._OPENINGS

    def failure(self, event: Event) -> Any:
        kind, data = event.fields.get("event"), _data(event)
        if kind == "workflow_finished" and data.get("status") in ("failed", "stopped"):
            # English: stored in runs.
            return data.get("error") or f"the workflow {data['status']}"
        return _WAITS if kind == "workflow_paused" else super().failure(event)

    def read(self, event: Event) -> Role:
        role, kind = super().read(event), str(event.fields.get("event"))
        self._seen.add(kind)
        if kind in ("message", "agent_message", "message_end"):
            self.has_ended = kind == "message_end"
        elif kind == "workflow_finished" and "message" not in self._seen:
            self.has_ended = True
        if kind.startswith(("node_", "iteration_", "loop_")):  # Their `outputs` look like the workflow's own.
            return Role.NOTHING
        if kind == "message_replace":  # Moderation puts a preset reply in the answer's place.
            self.finish_reason = "content_filter"
            return Role.REPLACEMENT
        is_repeat = kind == "message" and "agent_message" in self._seen and event.fields.get("answer")
        return Role.REPLACEMENT if is_repeat else role


class ChatChunks(Dialect):
    """OpenAI's chunks. FastGPT gives its events names, and sends more after `finish_reason`."""

    has_end_mark = True
    paths: ClassVar[Data] = {
        "text": "choices[0].delta.content",
        "reasoning": "choices[0].delta.reasoning_content?",
    }

    @staticmethod
    def recognises(event: Event) -> bool:
        return "delta" in first_choice(event.fields) or event.name in ("flowNodeStatus", "interactive")

    @property
    def is_end_trusted(self) -> bool:
        """A gateway also sends `[DONE]` when its own source breaks off."""
        return bool(self.finish_reason)

    def failure(self, event: Event) -> Any:
        if event.name == "interactive":
            return _WAITS
        if event.name == "flowResponses" and isinstance(nodes := event.json, list) and nodes:
            return isinstance(last := nodes[-1], dict) and (last.get("error") or last.get("errorText"))
        return super().failure(event) or failure_in(event.fields)

    def read(self, event: Event) -> Role:
        if reason := first_choice(event.fields).get("finish_reason"):
            self.finish_reason = reason
            self.has_ended |= not event.name
        return super().read(event)


class RagFlow(Dialect):
    """Its chat assistants. Up to version 0.23 they sent no `final`, and all the text in every event."""

    has_end_mark = True
    paths: ClassVar[Data] = {"text": "data.answer"}
    _RESEARCH = ("<retrieving>", "</retrieving>")

    @staticmethod
    def recognises(event: Event) -> bool:
        return "code" in event.fields and {"answer", "reference"} <= _data(event).keys()

    def failure(self, event: Event) -> Any:
        if event.fields.get("code"):
            return event.fields
        _, mark, cause = str(_data(event).get("answer")).partition("**ERROR**: ")
        return mark + cause or super().failure(event)

    def read(self, event: Event) -> Role:
        role, data = super().read(event), _data(event)
        if (answer := data.get("answer")) in self._RESEARCH:
            self._is_thinking = answer == self._RESEARCH[0]
            return Role.NOTHING
        if "final" not in data:
            return Role.SO_FAR
        return Role.REPLACEMENT if data["final"] and answer else role


DIALECTS: tuple[type[Dialect], ...] = (Dify, ChatChunks, RagFlow)


def is_common_end(event: Event) -> bool:
    """`[DONE]`, an event named `done` or `end`, or RAGFlow's `{"code": 0, "data": true}`."""
    fields = event.fields
    is_named = any(kind in ("done", "end") for kind in _kinds(event))
    return event.is_done or is_named or ("code" in fields and fields.get("data") is True)


def _kinds(event: Event) -> tuple[Any, ...]:
    return event.name, event.fields.get("event"), event.fields.get("type")


def _data(event: Event) -> Data:
    return data if isinstance(data := event.fields.get("data"), dict) else {}
