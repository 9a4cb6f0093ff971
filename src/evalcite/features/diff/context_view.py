"""What else a reader of a comparison must know: edited golds, other versions, other weights."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from evalcite.core.escape import shell
from evalcite.core.identity import short
from evalcite.core.names import listing
from evalcite.features.diff import shared_view, words
from evalcite.features.diff.context import Context, Difference
from evalcite.features.diff.result import TrackDiff
from evalcite.features.show import remarks
from evalcite.output import figures, replies
from evalcite.output.blocks import Block, Cell, Table, Text

_MOST_ROWS = 12


def headline(text: str, *tracks: TrackDiff) -> str:
    edited = {case for track in tracks for case in track.context.edited}
    text = words.ON_SHARED(heading=text) if any(track.shared for track in tracks) else text
    return words.GOLDS(heading=text, count=len(edited)) if edited else text


def as_blocks(track: TrackDiff) -> list[Block]:
    """Cautions, then the artifacts and upstream params that differ. They stand above the figures."""
    rows = [
        *(_row(words.ARTIFACT(), each, _hash) for each in track.context.artifacts),
        *(_row(words.UPSTREAM(), each, _value) for each in track.context.upstream),
    ]
    more = [Text(words.MORE(count=len(rows) - _MOST_ROWS), "dim")] if len(rows) > _MOST_ROWS else []
    table = [Table([], rows[:_MOST_ROWS])] if rows else []
    return [*(Text(text, "warn") for text in cautions(track)), *table, *more]


def cautions(track: TrackDiff) -> Iterator[str]:
    """Each reason why the change in the figures may not be the system's own doing."""
    if track.comparison and track.comparison.shared:
        yield from shared_view.cautions(track.comparison.shared)
    if edited := track.context.edited:
        yield f"{words.GOLDS_EDITED(count=len(edited), cases=listing(edited))} {_without_them(track.context)}"
    if versions := [f"{each.name} {each.base} → {each.head}" for each in track.context.environment]:
        yield words.VERSIONS(versions=listing(versions, 8))
    if run := track.head and track.head.result.run:
        yield from (phrase(**fields) for phrase, fields, _ in remarks.about_making(run))
    yield from _not_asked_again(track)
    yield from _replies(track)


def _not_asked_again(track: TrackDiff) -> Iterator[str]:
    if not (track.head and track.head.result.may_change_unseen and track.comparison):
        return
    base, head = track.runs[0], track.runs[-1]
    command = shell(["evalcite", "run", "--force", track.head.result.track])
    if reused := track.unasked:
        counts = {"count": reused["responses"], "total": reused["of"]}
        yield words.NOT_ASKED_AGAIN(**counts, date=reused["oldest"][:10], command=command)
    elif base.digest == head.digest and not (head.record.is_imported or track.not_measured_again):
        yield words.SAME_SERVICE_RUN(command=command)


def _replies(track: TrackDiff) -> Iterator[str]:
    """Counts of replies that were amiss or went unjudged, in the compared runs or else the recorded ones."""
    recorded = [side.result.run if side else None for side in (track.base, track.head)]
    runs = [*track.runs] or recorded
    for phrase, run in ((replies.IN_BASE, runs[0]), (replies.IN_HEAD, runs[-1])):
        if run and (counts := replies.counted(run.replies)):
            yield phrase(counts=counts)
    for run in {run.id: run for run in (runs[0], runs[-1]) if run and run.unjudged}.values():
        yield replies.UNJUDGED_IN(run=run.id, counts=replies.unjudged(run.unjudged))
    for run in {run.id: run for run in (runs[0], runs[-1]) if run and run.unmetered}.values():
        yield replies.UNMETERED_IN(run=run.id, counts=replies.unjudged(run.unmetered))


def _without_them(context: Context) -> str:
    rest = context.unedited
    if not rest or not rest.metric or not (change := rest.changes.get(rest.metric)):
        return words.NONE_LEFT()
    scale = rest.head.record.metrics[rest.metric]
    base, head = (figures.brief(side[rest.metric], scale) for side in rest.figures())
    moved, verdict = figures.delta(change, scale), figures.VERDICTS[change.verdict]()
    return words.WITHOUT_THEM(metric=rest.metric, base=base, head=head, change=moved, verdict=verdict)


def _row(kind: str, moved: Difference, shown: Callable[[Any], str]) -> list[Cell]:
    return [Cell(kind, "dim"), Cell(moved.name), Cell(f"{shown(moved.base)} → {shown(moved.head)}")]


def _hash(value: str | None) -> str:
    return short(value.rpartition(":")[2]) if value else words.LACKING()


def _value(value: Any) -> str:
    return words.LACKING() if value is None else json.dumps(value, ensure_ascii=False)
