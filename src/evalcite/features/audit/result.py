"""The result of `audit`."""

from dataclasses import dataclass, field

from evalcite.core.errors import Place
from evalcite.documents.findings import Finding, Unread


@dataclass(frozen=True)
class Audit:
    passed: bool
    citations: int
    """Markers, so a footnote that is used twice counts twice."""
    findings: list[Finding]
    silenced: list[Finding] = field(default_factory=list, repr=False)
    documents: list[str] = field(default_factory=list, repr=False)
    fixed: list[Place] = field(default_factory=list, repr=False)
    """The footnotes that were regenerated."""
    replays: dict[str, str] = field(default_factory=dict, repr=False)
    """The verdict on each run that was replayed."""
    unread: list[Unread] = field(default_factory=list, repr=False)
    """The documents of a folder that were not audited, and the parts of audited ones that were not."""
