"""What the methods of `evalcite.Project` return. Each field is the key of that name in the command's JSON."""

from evalcite.core.change import Change
from evalcite.core.correction import Judged
from evalcite.core.figure import Figure
from evalcite.documents.findings import Finding, Unread
from evalcite.features.audit.result import Audit
from evalcite.features.cases.model import (
    Assertion,
    CaseReplies,
    Judgement,
    Message,
    Note,
    Passage,
    Reply,
    ToolCall,
)
from evalcite.features.cases.word_diff import Span
from evalcite.features.cite.result import Citation
from evalcite.features.diff.context import Difference
from evalcite.features.diff.result import CaseDiff, Diff, SharedCases, TrackDiff, Wording
from evalcite.features.gate.checks import Check
from evalcite.features.gate.checks import Verdict as Verdict
from evalcite.features.gate.gate import Gated as Gate
from evalcite.features.gate.terms import Loosening
from evalcite.features.label.add import LabelsAdded, RaterAgreement
from evalcite.features.label.sample import LabelSheet
from evalcite.features.log.log import Log, LogEntry
from evalcite.features.refresh.result import Doubt, Left, Moved, Refresh, Rewritten
from evalcite.features.report.written import Written as Report
from evalcite.features.report.written import WrittenTrack as ReportTrack
from evalcite.features.run.dry_run import DryRun, JudgeCalls, TrackCalls
from evalcite.features.run.smoke import Smoke as Tried
from evalcite.features.run.smoke import TriedCase, TriedTrack
from evalcite.features.show.show import Shown as Show
from evalcite.features.show.show import TrackFigures as Track
from evalcite.features.status.status import Status, TrackState
from evalcite.features.table.result import Apart, Table, TableFigure, TableRow
from evalcite.features.trace.result import Source, Trace, TracedNumber
from evalcite.output.python import public_type

__all__ = [
    "Apart",
    "Assertion",
    "Audit",
    "CaseDiff",
    "CaseReplies",
    "Change",
    "Check",
    "Citation",
    "Diff",
    "Difference",
    "Doubt",
    "DryRun",
    "Figure",
    "Finding",
    "Gate",
    "JudgeCalls",
    "Judged",
    "Judgement",
    "LabelSheet",
    "LabelsAdded",
    "Left",
    "Log",
    "LogEntry",
    "Loosening",
    "Message",
    "Moved",
    "Note",
    "Passage",
    "RaterAgreement",
    "Refresh",
    "Reply",
    "Report",
    "ReportTrack",
    "Rewritten",
    "SharedCases",
    "Show",
    "Source",
    "Span",
    "Status",
    "Table",
    "TableFigure",
    "TableRow",
    "ToolCall",
    "Trace",
    "TracedNumber",
    "Track",
    "TrackCalls",
    "TrackDiff",
    "TrackState",
    "Tried",
    "TriedCase",
    "TriedTrack",
    "Unread",
    "Wording",
]

# Each name stands for the feature's type without its internal fields, so that the two cannot drift apart.
globals().update({name: public_type(globals()[name], name, __name__) for name in __all__})
