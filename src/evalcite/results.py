"""What the methods of `evalcite.Project` return. Each field is the key of that name in the command's JSON.

A field that is marked `internal` is always None here.
"""

from evalcite.core.change import Change
from evalcite.core.figure import Figure
from evalcite.documents.findings import Finding, Unread
from evalcite.features.audit.result import Audit
from evalcite.features.cite.result import Citation
from evalcite.features.diff.context import Difference
from evalcite.features.diff.result import Diff, TrackDiff
from evalcite.features.gate.checks import Check
from evalcite.features.gate.checks import Verdict as Verdict
from evalcite.features.gate.judge import Gated as Gate
from evalcite.features.log.log import Log, LogEntry
from evalcite.features.show.show import Shown as Show
from evalcite.features.show.show import TrackFigures as Track

__all__ = [
    "Audit",
    "Change",
    "Check",
    "Citation",
    "Diff",
    "Difference",
    "Figure",
    "Finding",
    "Gate",
    "Log",
    "LogEntry",
    "Show",
    "Track",
    "TrackDiff",
    "Unread",
]
