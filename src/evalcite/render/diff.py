"""The view of `diff`. A refused track gets no delta, trend mark or word of direction."""

import shlex
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from evalcite.compare.diff import Comparison, Diff, TrackDiff
from evalcite.compare.show import TrackFigures
from evalcite.core.change import Change
from evalcite.core.errors import listing
from evalcite.core.recipe import SETUP
from evalcite.render import differences, show, status
from evalcite.render.blocks import Block, Cell, Command, Heading, Table, Text, Tone
from evalcite.store.tree import WORKSPACE
from evalcite.wording import diff as words
from evalcite.wording import figures
from evalcite.wording.show import METRIC

_TONES: dict[str, Tone] = {"improved": "good", "regressed": "bad"}


def as_json(diff: Diff) -> dict[str, Any]:
    return {"tracks": {name: _track_json(track) for name, track in diff.tracks.items()}}


def as_blocks(diff: Diff) -> list[Block]:
    blocks = [block for name, track in diff.tracks.items() for block in _track(name, track, diff)]
    return blocks or [Text(words.NOTHING())]


def _track_json(track: TrackDiff) -> dict[str, Any]:
    found: dict[str, Any] = {
        "comparable": not track.differs,
        "differs": list(track.differs),
        "base": track.base and show.track_json(track.base),
        "head": track.head and show.track_json(track.head),
    }
    if track.differs:
        return found
    if not (compared := track.comparison):
        return found | {"changes": {}, "strata": {}, "broke": [], "fixed": [], "still_failing": []}
    strata = {name: _changes_json(changes) for name, changes in compared.strata.items()}
    return found | {"changes": _changes_json(compared.changes), "strata": strata, **asdict(compared.flips)}


def _changes_json(changes: Mapping[str, Change]) -> dict[str, Any]:
    return {name: asdict(change) for name, change in changes.items()}


def _track(name: str, track: TrackDiff, diff: Diff) -> Iterator[Block]:
    if track.differs:
        yield Heading(words.REFUSED(track=name), "bad")
        yield from _refusal(track, diff)
    elif track.comparison:
        yield Heading(words.COMPARED(track=name, base=diff.base, head=diff.head))
        yield from _comparison(track, track.comparison)
    else:
        yield Heading((words.NEW if track.head else words.GONE)(track=name, side=diff.head))
        yield _background(track)
    for label, side in ((words.BASE, track.base), (words.HEAD, track.head)):
        if side and side.result.run:
            yield Command(label(), side.result.run.tag)
            if side.result.state == "stale" and side.result.is_usable:
                yield Text(status.reason(side.result), "warn")


def _refusal(track: TrackDiff, diff: Diff) -> Iterator[Block]:
    sides = [(name, side.result) for name, side in ((diff.base, track.base), (diff.head, track.head)) if side]
    unusable = [(name, result) for name, result in sides if not result.is_usable]
    rows = [
        [result.state, words.IN_SIDE(side=name, reason=status.reason(result))] for name, result in unusable
    ]
    fields = [field for field in track.differs if field not in ("stale", "altered")]
    runs = [result.run for _, result in sides if result.run]
    yield Table([], rows + [[field, differences.describe(field, *runs)] for field in fields])
    if runs:
        yield Text(words.BACKGROUND())
        yield _background(track)
    command = ["evalcite", "diff", diff.base, *([diff.head] if diff.head != WORKSPACE else [])]
    if behind := [result for name, result in unusable if name == WORKSPACE]:
        yield from status.refresh(behind)
    elif not unusable and set(fields) <= set(SETUP) and runs[0].record.code == runs[1].record.code:
        varied = [word for field in (*diff.vary, *fields) for word in ("--vary", field)]
        yield Command(words.TO_VARY(fields=", ".join(fields)), shlex.join([*command, *varied]))
    else:
        yield Command(words.TO_ALIGN(), shlex.join([*command, "--align"]))


def _background(track: TrackDiff) -> Table:
    rows = [[metric, _brief(track.base, metric), _brief(track.head, metric)] for metric in _metrics(track)]
    return Table([METRIC(), words.BASE(), words.HEAD()], rows)


def _comparison(track: TrackDiff, compared: Comparison) -> Iterator[Block]:
    scales = track.head.result.run.record.metrics if track.head and track.head.result.run else {}
    rows = []
    for metric in _metrics(track):
        row = [Cell(metric), Cell(_brief(track.base, metric)), Cell(_brief(track.head, metric))]
        if change := compared.changes.get(metric):
            verdict = Cell(figures.VERDICTS[change.verdict](), _TONES.get(change.verdict, "plain"))
            rows.append([*row, Cell(figures.delta(change, scales[metric])), verdict])
        else:
            rows.append([*row, Cell(words.ONE_SIDE_ONLY()), Cell("")])
    yield Table([METRIC(), words.BASE(), words.HEAD(), words.CHANGE(), words.VERDICT()], rows)
    for phrase, cases in ((words.BROKE, compared.flips.broke), (words.FIXED, compared.flips.fixed)):
        if cases:
            yield Text(phrase(count=len(cases), cases=listing(cases, 20)))


def _metrics(track: TrackDiff) -> list[str]:
    return list(dict.fromkeys(metric for side in (track.head, track.base) if side for metric in side.metrics))


def _brief(side: TrackFigures | None, metric: str) -> str:
    if not side or not side.result.run or metric not in side.metrics:
        return ""
    return figures.brief(side.metrics[metric], side.result.run.record.metrics[metric])
