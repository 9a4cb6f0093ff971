"""The view of `trace`. A line about one place is never wrapped, so that editors and `grep` can take it."""

from collections import Counter

from evalcite.core.escape import one_line
from evalcite.core.language import SEMICOLON
from evalcite.documents.findings import as_rows
from evalcite.features.trace import words
from evalcite.features.trace.result import Trace, TracedNumber
from evalcite.output.blocks import Block, Table, Text, Tone

_MOST_UNREAD = 10


def number_lines(trace: Trace) -> list[str]:
    return [
        one_line(f"{number.file}:{number.line}: {number.text} {number.status} {origin(number)}".rstrip())
        for number in trace.numbers
    ]


def origin(number: TracedNumber) -> str:
    """Its source, and the evidence for that."""
    source = number.source
    place = f"{source.path} {source.key} = {source.value:.6g}" if source else ""
    return f"{place} ({SEMICOLON().join(number.evidence)})".lstrip() if number.evidence else place


def unread_lines(trace: Trace, everything: bool = False) -> list[str]:
    shown = trace.unread if everything else trace.unread[-_MOST_UNREAD:]
    more = [words.MORE_UNREAD(count=len(trace.unread) - len(shown))] if shown != trace.unread else []
    return [*(one_line(words.NOT_READ(file=each.file, reason=each.reason)) for each in shown), *more]


def as_blocks(trace: Trace) -> list[Block]:
    """What follows the findings."""
    count = Counter(number.status for number in trace.numbers)
    summary = words.SUMMARY(
        count=len(trace.numbers),
        s="" if len(trace.numbers) == 1 else "s",
        **{status: count[status] for status in ("current", "stale", "contradicted", "untraced")},
    )
    if unread := len(trace.unread):
        summary += words.ONE_UNREAD() if unread == 1 else words.UNREAD(count=unread)
    cited = sum(number.is_cited for number in trace.numbers if number.may_be_old)
    old = sum(number.may_be_old for number in trace.numbers) - cited
    notes = [
        words.ALLOWED(count=old) if old else "",
        words.CITED_AND_STALE(count=cited) if cited else "",
        words.SILENCED(count=len(trace.silenced)) if trace.silenced else "",
        words.NOT_CHECKED() if count["untraced"] else "",
    ]
    is_clear = not (trace.findings or trace.unread or count["untraced"])
    tone: Tone = "bad" if not trace.passed else "good" if is_clear else "warn"
    return [*(Text(note) for note in notes if note), Text(summary, tone)]


def as_table(trace: Trace) -> list[Block]:
    """The whole result, for a notebook."""
    numbers = [[f"{each.file}:{each.line}", each.text, each.status, origin(each)] for each in trace.numbers]
    return [Table([], as_rows(trace.findings)), Table([], numbers), *as_blocks(trace)]
