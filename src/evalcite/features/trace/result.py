"""The result of `trace`."""

from dataclasses import dataclass, field
from typing import Literal

from evalcite.core.fields import internal
from evalcite.documents.findings import Finding, Unread

Status = Literal["current", "stale", "contradicted", "untraced"]


@dataclass(frozen=True)
class Source:
    path: str
    key: str
    """A JSON pointer, `/row/column` in a table, `L12#2` in a log, or a formula such as `mean(/*/score)`."""
    value: float
    """What it says now."""


@dataclass(frozen=True)
class TracedNumber:
    file: str
    line: int
    text: str
    status: Status
    source: Source | None = None
    last_true: str | None = None
    """The last commit at which the source of a stale number said it."""
    evidence: list[str] = field(default_factory=list)
    """Why this is its source, or why it has none."""
    may_be_old: bool = False
    """It is stale, and no error, since it stands in a changelog, a dated note or sample output."""
    is_cited: bool = internal(default=False)
    """Its sentence has a citation."""


@dataclass(frozen=True)
class NotCited:
    file: str
    line: int
    text: str
    reason: str
    """A code, such as `listing`."""
    message: str


@dataclass(frozen=True)
class Cited:
    """What `--cite` did with the current numbers."""

    added: int
    already: int
    """Those that had a citation before."""
    not_cited: list[NotCited]
    files: list[str]
    """Those that were edited."""
    kept: list[str]
    """The folders into which runs were copied."""


@dataclass(frozen=True)
class Trace:
    passed: bool
    numbers: list[TracedNumber]
    findings: list[Finding]
    unread: list[Unread]
    silenced: list[Finding] = field(default_factory=list, repr=False)
    documents: list[str] = field(default_factory=list, repr=False)
    cited: Cited | None = field(default=None, repr=False)
