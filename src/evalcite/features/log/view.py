"""The view of `log`: a table for each series, so that no column runs across a change of recipe."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from evalcite.core.names import listing
from evalcite.core.run import Run
from evalcite.features.diff import differences
from evalcite.features.diff.comparison_view import TONES
from evalcite.features.diff.plain_view import number
from evalcite.features.diff.remedy_view import to_share
from evalcite.features.diff.words import CHANGE, NO_INTERVAL, RUN
from evalcite.features.log import words
from evalcite.features.log.log import Log, LogEntry, followed
from evalcite.features.status.view import cautions, roles
from evalcite.features.status.words import UNFETCHED
from evalcite.output import figures, replies
from evalcite.output.blocks import Block, Cell, Heading, Table, Text

_MOST_COLUMNS = 2


def as_blocks(log: Log) -> list[Block]:
    blocks: list[Block] = []
    for track, entries, older in log.histories:
        for series in dict.fromkeys(entry.series for entry in entries if entry.series):
            blocks += _series(track, [entry for entry in entries if entry.series == series], log.metric)
        blocks += _left_out(track, [entry for entry in entries if not entry.run])
        if older:
            blocks += [Text(""), Text(words.OLDER(count=older), "dim")]
    runs = [entry.verified for history in log.histories for entry in history.entries if entry.is_plain]
    if any(runs):
        blocks += [Text(""), Text(NO_INTERVAL(), "warn"), *cautions(log.plain), *roles(runs)]
    if any(result.unfetched for result in log.plain):
        blocks += [Text(""), Text(words.NOT_PULLED(), "warn")]
    return blocks or [Text(words.NO_RUNS())]


def _left_out(track: str, entries: Sequence[LogEntry]) -> Iterator[Block]:
    if rows := [[_commit(entry), Cell(entry.fault or "")] for entry in entries]:
        is_unpulled = all(entry.fault == UNFETCHED() for entry in entries)
        yield Heading((words.UNPULLED if is_unpulled else words.UNUSABLE)(track=track), "bad")
        yield Table([], rows)


def _series(track: str, entries: Sequence[LogEntry], metric: str | None) -> Iterator[Block]:
    runs, first = [entry.verified for entry in entries if entry.verified], entries[-1]
    names = list(dict.fromkeys(name for entry in entries for name in entry.metrics))

    def label(run_id: str | None) -> str:
        """A scored run goes by its hash alone."""
        return (run_id or "")[0 if first.is_plain else -8 :]

    yield Heading(words.SERIES(track=track, number=first.series))
    if first.is_plain:
        columns = [metric] if metric and metric in names else names[:_MOST_COLUMNS]
        cells = [_plain_cells(entry, columns) for entry in entries]
    else:
        yield Text(differences.common(runs), "dim")
        columns = [followed(runs[0], metric), CHANGE()]
        cells = [_cells(entry, run, columns[0]) for entry, run in zip(entries, runs, strict=True)]
    rows = [
        [Cell(entry.date or ""), _commit(entry), Cell(label(entry.run)), *rest]
        for entry, rest in zip(entries, cells, strict=True)
    ]
    yield Table([words.DATE(), words.COMMIT(), RUN(), *columns], rows)
    for run in runs:
        if counts := replies.counted(run.replies):
            yield Text(replies.IN_RUN(run=label(run.id), counts=counts), "warn")
    for entry, below in pairwise(entries):
        if entry.baseline and label(entry.baseline) != label(below.run):
            yield Text(words.BRANCHED(run=label(entry.run), baseline=label(entry.baseline)), "dim")
    if first.is_plain and not metric and (others := names[_MOST_COLUMNS:]):
        yield Text(words.OTHER_METRICS(metrics=listing(others)), "dim")
    if first.differs and first.previous:
        yield Text(words.SINCE_RUN(run=label(first.previous.id)), "warn")
        yield Table([], differences.rows(first.differs, first.previous, runs[-1]))
        yield from to_share(first.previous, runs[-1])


def _cells(entry: LogEntry, run: Run, metric: str) -> list[Cell]:
    if metric not in entry.metrics:
        return [Cell(""), Cell("")]
    scale = run.record.metrics[metric]
    figure = Cell(figures.brief(entry.metrics[metric], scale))
    if not (change := entry.change(metric)):
        return [figure, Cell(words.NO_BASELINE(), "dim")]
    judged = change.judged if change.judged and change.judged.is_outranked else None
    if change.verdict == "unchanged":
        return [figure, Cell(figures.with_correction(figures.VERDICTS["unchanged"](), judged), "dim")]
    moved = figures.with_correction(figures.delta(change, scale), judged)
    return [figure, Cell(moved, TONES.get(change.verdict, "plain"))]


def _plain_cells(entry: LogEntry, metrics: Sequence[str]) -> list[Cell]:
    cells = []
    for metric in metrics:
        value = number(entry.metrics[metric].value) if metric in entry.metrics else ""
        change = entry.changes.get(metric)
        cells.append(Cell(f"{value} ({number(change.delta, signed=True)})" if change else value))
    return cells if entry.baseline else [*cells, Cell(words.NO_BASELINE(), "dim")]


def _commit(entry: LogEntry) -> Cell:
    return Cell(entry.commit[:7]) if entry.commit else Cell(words.UNCOMMITTED(), "warn")
