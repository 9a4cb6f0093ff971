"""One case of one run, with all that was said. Its fields are the JSON of `--case`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from evalcite.core.fields import internal
from evalcite.core.run import Row

Part = Literal["replies", "case", "corpus"]


@dataclass(frozen=True)
class Note:
    """Why a part of a case is not shown, or what to know of one that is."""

    about: Part
    text: str
    """A sentence in the language that was current when the case was read."""
    command: str | None = None
    """What brings the part here."""


@dataclass(frozen=True)
class Assertion:
    name: str
    """The field of the case, such as `key_facts`. Empty for another tool's reason."""
    wanted: str
    held: bool | None
    """None where the stored scores do not say."""
    why: str = ""
    """How it failed, in the current language."""
    turn: int | None = None
    """In a conversation, counted from 1. None for what is asserted of the whole."""


@dataclass(frozen=True)
class Judgement:
    metric: str
    score: float | None
    """None if the judge gave no verdict."""
    passed: bool | None
    reason: str
    """The judge's own, or the kind of fault. Empty if it is not at hand."""


@dataclass(frozen=True)
class Passage:
    id: str
    """Empty for a passage that the system gave as bare text."""
    rank: int | None
    """From 1. None for gold that was not retrieved."""
    gold: bool
    cited: bool
    title: str
    text: str


@dataclass(frozen=True)
class ToolCall:
    name: str
    args: Any


@dataclass(frozen=True)
class Message:
    role: str
    text: str
    reasoning: str = ""
    tool_calls: Sequence[ToolCall] = ()


@dataclass(frozen=True, kw_only=True)
class Reply:
    """One attempt at one repeat."""

    text: str | None = None
    """Without its reasoning. None if the call ended in an error, or if the reply is not at hand."""
    reasoning: str = ""
    repeat: int = 0
    attempt: int = 0
    scored: bool = True
    """False for an attempt that failed and was made again. It has no scores, assertions or judgements."""
    passed: bool | None = None
    """On the headline metric. None if that has no score here, or cannot be passed."""
    status: str = ""
    """`error`, `cut_off`, `filtered`, `unreadable`, or empty."""
    error: str = ""
    message: str = ""
    """Of the error."""
    scores: Mapping[str, float] = field(default_factory=dict)
    assertions: Sequence[Assertion] = ()
    judgements: Sequence[Judgement] = ()
    passages: Sequence[Passage] = ()
    """Those retrieved, in order, then the gold that was missed."""
    tool_calls: Sequence[ToolCall] = ()
    transcript: Sequence[Message] = ()
    """Only of an agent. It holds the inputs, the calls and `text`, or all up to an error."""
    state: Mapping[str, Any] | None = None
    latency: float | None = None
    usage: Mapping[str, float] = field(default_factory=dict)
    model: str = ""
    row: Row | None = internal(default=None)
    """Its stored scores."""


@dataclass(frozen=True, kw_only=True)
class CaseReplies:
    id: str
    run: str
    stratum: str = ""
    input: Any = None
    """As it was when the run was made. In a conversation, the last turn's. None if it is not at hand."""
    context: Mapping[str, Any] = field(default_factory=dict)
    expected: Mapping[str, Any] = field(default_factory=dict)
    """The case's assertions, gold, reference and turns, by their names in the suite."""
    passed: bool | None = None
    """Whether every repeat passed the headline metric."""
    replies: Sequence[Reply] = ()
    """By repeat, then by attempt. Each repeat has one that is `scored`, even if no text is at hand."""
    notes: Sequence[Note] = ()

    @property
    def scored(self) -> list[Reply]:
        """One for each repeat."""
        return [reply for reply in self.replies if reply.scored]

    @property
    def telling(self) -> Reply:
        """The one to show where there is room for one: the first that failed, if any did."""
        return next((reply for reply in self.scored if reply.passed is False), self.scored[0])
