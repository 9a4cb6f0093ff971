"""The view of `diff`. A refused or unmeasured track gets no delta, trend mark or word of direction."""

from collections.abc import Iterator, Sequence

from evalcite.core.escape import shell
from evalcite.core.run import Run
from evalcite.features.diff import comparison_view as comparison
from evalcite.features.diff import context_view as context
from evalcite.features.diff import differences, words
from evalcite.features.diff import plain_view as plain
from evalcite.features.diff import remedy_view as remedy
from evalcite.features.diff.paired import Comparison
from evalcite.features.diff.remedy_words import UNSHARED
from evalcite.features.diff.result import Diff, TrackDiff
from evalcite.features.show.show import TrackFigures
from evalcite.features.show.words import METRIC, TO_READ
from evalcite.features.status import view as status
from evalcite.features.status.words import STATES
from evalcite.output import figures
from evalcite.output.blocks import Block, Cell, Command, Heading, Table, Text
from evalcite.output.citation import About
from evalcite.vcs.tree import WORKSPACE


def as_blocks(diff: Diff) -> list[Block]:
    blocks = [block for name, track in diff.scored.items() for block in track_blocks(name, track, diff)]
    return [*blocks, *plain_blocks(diff)] or [Text(words.NOTHING())]


def plain_blocks(diff: Diff) -> Iterator[Block]:
    for name, track in diff.plain.items():
        yield from track_blocks(name, track, diff)
    yield from plain.notes(diff)


def track_blocks(name: str, track: TrackDiff, diff: Diff) -> Iterator[Block]:
    """The heading comes first. A case that was asked for takes the place of the figures."""
    if track.differs:
        yield Heading(words.REFUSED(track=name), "bad")
        yield from [*_case(track, diff), Text("")] if track.case else []
        yield from _refusal(track, diff)
        yield from (plain.way_forward if track.is_plain else remedy.blocks)(name, track, diff)
        return
    if track.not_measured_again:
        title = words.UNMEASURED(track=name)
        body = [Text(words.SAME_RESPONSES(), "warn"), Text(words.BACKGROUND()), *_background(track)]
    elif track.comparison:
        title, body = _title(name, track, diff), list(_compared(name, track, track.comparison, diff))
    else:
        title = (words.NEW if track.head else words.GONE)(track=name, side=diff.head)
        body = _background(track)
    remedies = remedy.blocks(name, track, diff)
    lag = [block for block in _lag(track, diff) if block not in remedies]
    heading = Heading(context.headline(title, track))
    body = _case(track, diff) if track.case else [*context.as_blocks(track), *body]
    yield from (heading, *lag, *body, *remedies)


def to_read(name: str, track: TrackDiff, diff: Diff, cases: Sequence[str] = ()) -> Iterator[Command]:
    """The command for the first of these cases, or else for the first that moved."""
    cases = cases or track.broke or track.fixed or ()
    if cases and any(run.record.has_replies for run in track.runs):
        again = remedy.diff_command(diff, track=name if len(diff.tracks) > 1 else "")
        options = [*remedy.varying(diff.vary), *["--align"] * bool(track.aligned), "--case", cases[0]]
        yield Command(TO_READ(), shell([*again, *options]))


def _case(track: TrackDiff, diff: Diff) -> list[Block]:
    from evalcite.features.diff.case_view import whole

    return list(whole(track.case, bool(diff.vary))) if track.case else []


def _lag(track: TrackDiff, diff: Diff) -> Iterator[Block]:
    """A warning for each stale side. Without it, `unchanged` would seem to cover an edit never run."""
    for side, result in diff.results_of(track):
        if result.state == "stale":
            yield Text(words.STALE_IN(side=side, reason=status.reason(result)), "warn")
            yield from status.refresh([result] if side == WORKSPACE else [])


def _refusal(track: TrackDiff, diff: Diff) -> Iterator[Block]:
    results = diff.results_of(track)
    runs = [result.run for _, result in results if result.run]
    rows = [
        [STATES[result.state](), words.IN_SIDE(side=name, reason=status.reason(result))]
        for name, result in results
        if not result.is_usable
    ]
    fields = [field for field in track.differs if field not in STATES]
    records = [result.record for _, result in results if result.record]
    if len(runs) == 2:
        rows += differences.rows(fields, *runs)
    elif len(records) == 2:
        rows += differences.pipeline_rows(fields, *records)
    yield Table([], rows)
    if track.unshared:
        yield Text(UNSHARED[track.unshared](), "warn")
    yield from context.as_blocks(track)
    if runs:
        yield Text(words.BACKGROUND())
        yield from _background(track)


def _background(track: TrackDiff) -> list[Block]:
    if track.is_plain:
        return list(plain.values(track))
    sides = track.background
    metrics = dict.fromkeys(metric for side in reversed(sides) if side for metric in side.metrics)
    rows = [[Cell(metric), *(_brief(side, metric) for side in sides)] for metric in metrics]
    ids = [Cell(text, "dim") for text in (words.RUN(), *((side and side.run) or "" for side in sides))]
    return [Table([METRIC(), words.BASE(), words.HEAD()], [*rows, ids])]


def _brief(side: TrackFigures | None, metric: str) -> Cell:
    if not side or not (run := side.result.run) or metric not in side.metrics:
        return Cell("")
    return Cell(
        figures.brief(side.metrics[metric], run.record.metrics[metric]), about=About((run.id,), metric)
    )


def _varied(track: TrackDiff, diff: Diff) -> list[str]:
    return [field for field in diff.vary if track.is_plain or field in track.runs[-1].record.recipe.as_dict()]


def _title(name: str, track: TrackDiff, diff: Diff) -> str:
    if varied := _varied(track, diff):
        return words.OF_VARIED(track=name, fields=", ".join(varied))
    base, head = (
        remedy.side_names(diff) if diff.base == diff.head and not track.is_plain else (diff.base, diff.head)
    )
    return (words.ALIGNED if track.aligned else words.COMPARED)(track=name, base=base, head=head)


def _compared(name: str, track: TrackDiff, compared: Comparison, diff: Diff) -> Iterator[Block]:
    if track.is_plain:
        yield from plain.compared(track, diff)
        return
    if track.aligned:
        yield from _ruler(track, compared.head, diff)
    if varied := _varied(track, diff):
        yield from _experiment(compared, varied)
    elif track.aligned:
        yield from _effects(compared, track.setup, diff)
    else:
        yield from comparison.as_blocks(compared)
    yield from to_read(name, track, diff)
    yield Text("")
    yield _provenance(track.runs)


def _ruler(track: TrackDiff, head: Run, diff: Diff) -> Iterator[Block]:
    """What differed, and is not about to be measured as an effect."""
    if recorded := track.recorded:
        measured = [*diff.vary, *(track.setup_differs or ())]
        moved = [
            name for name in recorded.record.recipe.differences(head.record.recipe) if name not in measured
        ]
        yield Table([], differences.rows(moved, recorded, head))
    if {"stale", "missing"}.intersection(track.aligned or ()):
        yield Text(words.MADE_ANEW(), "dim")
    yield Text(words.ON_ONE_RULER(head=diff.head), "dim")
    if track.is_one_run:
        yield Text(words.ONE_RUN(), "warn")


def _experiment(compared: Comparison, varied: Sequence[str]) -> Iterator[Block]:
    moved = compared.differing
    same = [[Cell(field), Cell(words.NOT_VARIED(), "warn")] for field in varied if field not in moved]
    yield Table([], [*differences.rows(moved, compared.base, compared.head), *same])
    served = compared.head.record.recipe.served_model
    if "model" in moved and served and served == compared.base.record.recipe.served_model:
        yield Text(words.SAME_SERVED(model=", ".join(served)), "warn")
    yield Text("")
    yield from comparison.as_blocks(compared, varied=not compared.is_all_alike)


def _effects(code: Comparison, setup: Comparison | None, diff: Diff) -> Iterator[Block]:
    if setup:
        yield Heading(words.OF_SETUP(fields=", ".join(setup.differing), base=diff.base))
        yield Table([], differences.rows(setup.differing, setup.base, setup.head))
        yield Text("")
        yield from comparison.as_blocks(setup)
    if setup and code.base is code.head:
        yield from (Text(""), Text(words.SAME_CODE()))
        return
    yield Heading(words.OF_CODE_UNDER(head=diff.head) if setup else words.OF_CODE())
    yield from comparison.as_blocks(code)


def _provenance(runs: Sequence[Run]) -> Table:
    """The runs, and what their tags have in common. What differs has been said above."""
    rows = [
        (words.RUNS(), " → ".join(dict.fromkeys(run.id for run in runs))),
        (words.BOTH(), differences.common(runs[::-1])),
    ]
    return Table([], [[Cell(text, "dim") for text in row] for row in rows if row[1]])
