"""The result of `refresh`."""

from dataclasses import dataclass, field

from evalcite.documents.findings import Unread

DELIBERATE = ("base", "silenced")
"""The reasons for which a citation is meant to stay."""


@dataclass(frozen=True)
class Rewritten:
    old: str
    new: str


@dataclass(frozen=True)
class Moved:
    file: str
    line: int
    track: str
    metric: str
    old_run: str
    new_run: str
    numbers: list[Rewritten]
    """Empty if all of them read the same today."""
    differs: list[str]
    """The recipe fields in which the two runs differ. With any, the move is no gain or loss."""


@dataclass(frozen=True)
class Left:
    file: str
    line: int
    text: str
    reason: str
    message: str
    numbers: list[Rewritten] = field(default_factory=list)
    footnote: str = ""
    """With `numbers`, what to paste where the file could not be edited."""


@dataclass(frozen=True)
class Doubt:
    """Words that may no longer hold."""

    file: str
    line: int
    sentence: str
    reason: str
    message: str
    is_wrong: bool = False
    """Whether the audit finds an error there."""


@dataclass(frozen=True)
class Refresh:
    passed: bool
    changes: list[Moved]
    left: list[Left]
    review: list[Doubt]
    current: int
    """The citations that were of today's runs already."""
    files: list[str] = field(default_factory=list, repr=False)
    """Those that were written. None with --check."""
    kept: list[str] = field(default_factory=list, repr=False)
    unread: list[Unread] = field(default_factory=list, repr=False)
