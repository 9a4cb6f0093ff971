"""Compare two sides, track by track, wherever the comparison rule allows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from evalcite.compare.show import TrackFigures, no_results, track_figures
from evalcite.core.change import Change, Flips, change, flips
from evalcite.core.errors import InputError, suggestion
from evalcite.core.rule import check_varied, obstacles
from evalcite.core.run import Row, Run
from evalcite.runs.sides import Side
from evalcite.runs.state import Result


@dataclass(frozen=True)
class Comparison:
    """What changed between two runs that may be compared."""

    changes: Mapping[str, Change]
    strata: Mapping[str, Mapping[str, Change]]
    flips: Flips
    """On `metric`."""
    base: Run
    head: Run
    metric: str | None
    """The head's headline metric, or else the first that both report."""


@dataclass(frozen=True)
class TrackDiff:
    base: TrackFigures | None
    head: TrackFigures | None
    """A side is None if the track is new or gone, which is no refusal."""
    differs: Sequence[str] = ()
    comparison: Comparison | None = None
    """Once aligned, the effect of the code: the base's code under the head's setup, against the head."""
    setup: Comparison | None = None
    """Once aligned, the effect of the setup, if it differs: the base's code under each side's setup."""
    aligned: Sequence[str] = ()
    """What aligning has overcome. `base` then holds the figures of the base's code under the head's setup."""
    unaligned: str = ""
    """Why aligning failed."""


@dataclass(frozen=True)
class Diff:
    base: str
    head: str
    tracks: Mapping[str, TrackDiff] = field(default_factory=dict)
    vary: Sequence[str] = ()

    @property
    def is_refused(self) -> bool:
        return any(track.differs for track in self.tracks.values())


def diff(
    base: Side, head: Side, *, track: str | None = None, vary: Sequence[str] = (), align: bool = False
) -> Diff:
    """With `align`, make the runs that are missing. A live track is called only if it is named."""
    check_varied(vary)
    tracks = {}
    for name, old, new in pair_tracks(base, head, track):
        tracks[name] = diff_results(old, new, vary)
        if align:
            old = base.results.get(base.track or track or name)
            named = bool(track or base.track or head.track)
            if old and new and "altered" not in tracks[name].differs and not _is_whole(tracks[name]):
                tracks[name] = _align(tracks[name], (base, old), (head, new), vary, named)
    return Diff(base.name, head.name, tracks, vary)


def _is_whole(track: TrackDiff) -> bool:
    found = track.comparison
    return bool(found and found.head.record.metrics.keys() <= found.base.record.metrics.keys())


def _align(
    found: TrackDiff, base: tuple[Side, Result], head: tuple[Side, Result], vary: Sequence[str], named: bool
) -> TrackDiff:
    from evalcite.compare.align import prepare
    from evalcite.compare.align_runs import UnalignedError

    try:
        runs = prepare(base, head, vary, call_live=named).run()
    except UnalignedError as error:
        return replace(found, unaligned=error.reason)
    setup_differs = runs.base.record.recipe.differences(runs.bridge.record.recipe)
    return TrackDiff(
        track_figures(replace(base[1], state="fresh", changed=(), run=runs.bridge)),
        track_figures(replace(head[1], state="fresh", changed=(), run=runs.head)),
        comparison=compare(runs.bridge, runs.head, bool(vary)),
        setup=compare(runs.base, runs.bridge) if setup_differs else None,
        aligned=found.differs or ["scoring" if base[1].run else "missing"],
    )


def pair_tracks(
    base: Side, head: Side, track: str | None
) -> Iterator[tuple[str, Result | None, Result | None]]:
    """Tracks pair by name, unless each side names its own."""
    names = list(dict.fromkeys([*head.results, *base.results]))
    if not names:
        raise no_results(f"{base.name} or {head.name}")
    if track and track not in names:
        raise InputError(f"there is no track `{track}` on either side. {suggestion(track, names)}")
    for name in [chosen] if (chosen := head.track or track or base.track) else names:
        old, new = base.results.get(base.track or track or name), head.results.get(name)
        old, new = (result if result and result.exists else None for result in (old, new))
        if old or new:
            yield name, old, new


def diff_results(base: Result | None, head: Result | None, vary: Collection[str] = ()) -> TrackDiff:
    sides = [track_figures(result) if result else None for result in (base, head)]
    differs: list[str] = list(
        dict.fromkeys(side.state for side in (base, head) if side and not side.is_usable)
    )
    if not (base and base.run and head and head.run):
        return TrackDiff(sides[0], sides[1], differs)
    differs += obstacles(base.run.record, head.run.record, vary)
    return TrackDiff(
        sides[0], sides[1], differs, None if differs else compare(base.run, head.run, bool(vary))
    )


def compare(base: Run, head: Run, varied: bool = False) -> Comparison:
    """The caller has asked the comparison rule."""
    shared = {name: scale for name, scale in head.record.metrics.items() if name in base.record.metrics}

    def changes(before: Sequence[Row], after: Sequence[Row]) -> dict[str, Change]:
        found = {name: change(before, after, name, scale, varied=varied) for name, scale in shared.items()}
        return {name: moved for name, moved in found.items() if moved}

    metric = head.record.headline if head.record.headline in shared else next(iter(shared), None)
    return Comparison(
        changes(base.rows, head.rows),
        {name: changes(base.strata.get(name, ()), rows) for name, rows in head.strata.items()},
        flips(base.rows, head.rows, metric, shared[metric]) if metric else Flips([], [], []),
        base,
        head,
        metric,
    )
