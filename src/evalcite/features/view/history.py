"""A track's runs and experiments, from which any two are picked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from markupsafe import Markup

from evalcite.core.errors import EvalciteError
from evalcite.core.figure import Figure
from evalcite.core.figure import figures as figures_of
from evalcite.core.language import COMMA
from evalcite.core.run import Run
from evalcite.features.diff import differences
from evalcite.features.diff.comparison_view import TONES
from evalcite.features.log.log import History, LogEntry, followed, log
from evalcite.features.log.words import NO_BASELINE, SINCE_RUN
from evalcite.features.report.history import chart_of
from evalcite.features.status.view import reason
from evalcite.features.view import words
from evalcite.features.view.address import Address
from evalcite.features.view.page import Page, citable
from evalcite.features.view.reader import Chosen, Reader
from evalcite.output import figures
from evalcite.output.blocks import Table, Text
from evalcite.output.citation import About
from evalcite.output.lines import Line
from evalcite.runs.sides import resolve
from evalcite.vcs import lineage
from evalcite.vcs.tree import WORKSPACE

_MOST_RUNS, _FEWEST_RUNS, _MOST_ROWS = 30, 2, 200_000
"""Each run that is shown is verified and held in memory, so a large track shows fewer at a time."""


class _Row(NamedTuple):
    side: str
    name: str
    subject: str
    date: str
    figure: Line
    change: Text | None = None


def trend_page(reader: Reader, at: Address) -> Page:
    """The chart on a track's card, and the latest change."""
    head = reader.head(at)
    entries = _from(head, _history(reader, head).entries)
    metric, latest = head.run.record.headline, entries[0] if entries else None
    values = {
        "chart": _chart(entries, metric, at) if len(entries) > 1 else "",
        "change": _change(latest, metric) if latest and latest.previous else None,
        "base": _previous(head, entries),
    }
    return Page("", "trend", values, head, is_part=True)


def history_page(reader: Reader, at: Address) -> Page:
    head = reader.head(at)
    history = _history(reader, head)
    runs = [entry.verified for entry in history.entries if entry.verified]
    metric = followed(runs[0], at.metric) if runs else at.metric
    oldest = history.entries[-1].commit if history.older else None
    values = {
        "metric": metric,
        "metrics": list(runs[0].record.metrics) if runs else [],
        "chart": _chart(history.entries, metric, at),
        "series": list(_series(history.entries, metric)),
        "older": history.older,
        "older_at": at.but(side=_side(oldest)) if oldest else None,
        "picked": (at.base or _previous(head, history.entries, named=False), _own(head, history.entries)),
    }
    del history, runs  # To make room for the experiments' runs.
    return Page(words.TABS["history"](), "history", values | _experiments(reader, head, metric), head)


def previous_side(reader: Reader, head: Chosen) -> str:
    """The side to compare with where none is named: that of the run before this one."""
    return _previous(head, _history(reader, head, _FEWEST_RUNS).entries) or "HEAD"


def _at_a_time(head: Chosen) -> int:
    rows = len(head.result.run.rows) if head.result.run else 1
    return max(_FEWEST_RUNS, min(_MOST_RUNS, _MOST_ROWS // max(rows, 1)))


def _history(reader: Reader, head: Chosen, most: int | None = None) -> History:
    track, tree = head.result.track, head.side.tree
    if not (reader.tree.git and head.result.exists):
        return History(track, [], 0)
    if _at_a_time(head) < _MOST_RUNS:
        reader.make_room()
    found = log(reader.tree, (tree and tree.commit) or WORKSPACE, track=track, most=most or _at_a_time(head))
    return next(iter(found.histories), History(track, [], 0))


def _from(head: Chosen, entries: Sequence[LogEntry]) -> Sequence[LogEntry]:
    """The side's own run, and those before it."""
    ids = [entry.run for entry in entries]
    return entries[ids.index(run.id) :] if (run := head.result.run) and run.id in ids else []


def _own(head: Chosen, entries: Sequence[LogEntry]) -> str:
    return _side(own[0].commit) if (own := _from(head, entries)) else ""


def _previous(head: Chosen, entries: Sequence[LogEntry], *, named: bool = True) -> str:
    """If it is `named`, the base of a run that is not yet committed is HEAD, wherever that moves."""
    if not ((own := _from(head, entries)) and (previous := own[0].previous)):
        return ""
    if named and not own[0].commit:
        return "HEAD"
    return next((_side(entry.commit) for entry in own[1:] if entry.run == previous.id), previous.id)


def _side(commit: str | None) -> str:
    return commit[:10] if commit else WORKSPACE


def _chart(entries: Sequence[LogEntry], metric: str, at: Address) -> Markup:
    return chart_of(
        entries[::-1], metric, link=lambda entry: str(at.alone("figures", side=_side(entry.commit)))
    )


def _series(entries: Sequence[LogEntry], metric: str) -> Iterator[dict[str, Any]]:
    for number, members in groupby(entries, key=lambda entry: entry.series):
        own = list(members)
        first, runs, began = own[-1], [entry.verified for entry in own if entry.verified], []
        if first.differs and first.previous and first.verified:
            how = Table([], differences.rows(first.differs, first.previous, first.verified))
            began = [Text(SINCE_RUN(run=first.previous.id), "warn"), how]
        common = differences.common(runs) if runs and not first.is_plain else ""
        yield {
            "number": number,
            "common": common,
            "rows": [_row(each, metric) for each in own],
            "began": began,
        }


def _row(entry: LogEntry, metric: str) -> _Row:
    figure = _figure(entry.verified, metric, entry.metrics.get(metric)) if entry.verified else entry.fault
    name = entry.commit[:7] if entry.commit else WORKSPACE
    return _Row(
        _side(entry.commit),
        name,
        entry.subject if entry.commit else words.UNCOMMITTED(),
        entry.date or "",
        figure or "",
        _change(entry, metric),
    )


def _figure(run: Run, metric: str, figure: Figure | None) -> Line:
    if not figure:
        return ""
    return citable(figures.brief(figure, run.record.metrics[metric]), About((run.id,), metric))


def _change(entry: LogEntry, metric: str) -> Text | None:
    if not (run := entry.verified) or metric not in entry.metrics:
        return None
    if entry.differs:
        return Text(words.NEW_RECIPE(fields=COMMA().join(entry.differs)), "dim")
    if not (entry.baseline and (change := entry.change(metric))):
        return Text(NO_BASELINE(), "dim")
    judged = change.judged if change.judged and change.judged.is_outranked else None
    moved = figures.with_correction(figures.delta(change, run.record.metrics[metric]), judged)
    line = [citable(moved, About((entry.baseline, run.id), metric)), " ", figures.VERDICTS[change.verdict]()]
    return Text(line, TONES.get(change.verdict, "plain"))


def _experiments(reader: Reader, head: Chosen, metric: str) -> dict[str, Any]:
    """They have no change beside them: which may be compared with which is for the rule to say."""
    refs = lineage.refs(reader.tree.git, "refs/exps") if reader.tree.git else []
    uses, most, rows = Counter(ref.name for ref in refs), _at_a_time(head), []
    for number, ref in enumerate(refs):
        side = ref.name if uses[ref.name] == 1 else _side(ref.commit)
        recipe, figure = (
            _experiment(reader, ref.commit, head.result.track, metric) if number < most else ("", "")
        )
        rows.append(_Row(side, ref.name, recipe, ref.date, figure))
    return {"experiments": rows}


def _experiment(reader: Reader, commit: str, track: str, metric: str) -> tuple[str, Line]:
    with suppress(EvalciteError):
        result = resolve(reader.tree, commit).result(track)
        if not (result.run and result.is_current):
            return reason(result), ""
        recipe = "" if result.stage else differences.common([result.run])
        return recipe, _figure(result.run, metric, figures_of(result.run).get(metric))
    return words.LACKS_TRACK(), ""
