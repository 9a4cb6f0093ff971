"""The view of `audit`: a line for each finding, as compilers print them, or GitHub's annotations."""

from evalcite.documents.findings import as_rows
from evalcite.features.audit import words
from evalcite.features.audit.result import Audit
from evalcite.output.blocks import Block, Table, Text, Tone


def as_blocks(audit: Audit) -> list[Block]:
    """What follows the findings."""
    errors = sum(finding.severity == "error" for finding in audit.findings)
    summary = words.SUMMARY(
        documents=len(audit.documents),
        citations=audit.citations,
        errors=errors,
        warnings=len(audit.findings) - errors,
    )
    silenced = words.SILENCED(count=len(audit.silenced)) if audit.silenced else ""
    unread = words.UNREAD_COUNT(count=len({each.file for each in audit.unread})) if audit.unread else ""
    tone: Tone = "bad" if not audit.passed else "warn" if audit.findings or audit.unread else "good"
    return [
        *(Text(words.UNREAD(file=each.file, reason=each.reason)) for each in audit.unread),
        *(Text(words.FIXED(place=place)) for place in audit.fixed),
        *(Text(words.REPLAYED(run=run, verdict=verdict)) for run, verdict in audit.replays.items()),
        Text(summary + silenced + unread, tone),
    ]


def as_table(audit: Audit) -> list[Block]:
    """The whole result, for a notebook."""
    return [Table([], as_rows(audit.findings)), *as_blocks(audit)]
