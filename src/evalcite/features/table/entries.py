"""The runs that enter a table, from any number of sides."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from evalcite.core import usage
from evalcite.core.cases import Cases
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.run import Run
from evalcite.core.scale import Scale
from evalcite.project.params.read import Params, read_params
from evalcite.runs.sides import Side
from evalcite.runs.state import Result


@dataclass(frozen=True)
class TrackOnSide:
    """A track on a side."""

    name: str
    """The track's, or `SIDE:TRACK` where several sides have that track."""
    side: str
    result: Result
    axes: Sequence[str] = ()
    """The setup fields that its matrix varies, which declares them as --vary would."""


@dataclass(frozen=True, eq=False)
class Entry:
    """A run that has the table's metric."""

    found: TrackOnSide
    run: Run
    metric: str

    @property
    def name(self) -> str:
        return self.found.name

    @property
    def kind(self) -> str:
        return self.run.record.recipe.track

    @property
    def model(self) -> str:
        return self.run.record.tag_fields["m"]

    @property
    def prompt(self) -> str:
        return self.run.record.tag_fields["p"]

    @property
    def scale(self) -> Scale:
        return self.run.record.metrics[self.metric]

    @cached_property
    def cases(self) -> Cases:
        return Cases(self.run.rows)


def found_on(sides: Iterable[Side]) -> list[TrackOnSide]:
    """Each side's tracks. A run that several sides hold enters once, from a side on which it is usable."""
    distinct: dict[tuple[str, str], TrackOnSide] = {}
    for side in sides:
        params = _params(side)
        for track, result in {**side.results, **side.plain}.items():
            key = track, result.run.digest if result.run else side.name
            if key not in distinct or (result.is_usable and not distinct[key].result.is_usable):
                distinct[key] = TrackOnSide(track, side.name, result, params.axes(track) if params else ())
    counts = Counter(found.name for found in distinct.values())
    return [
        replace(found, name=f"{found.side}:{found.name}") if counts[found.name] > 1 else found
        for found in distinct.values()
    ]


def _params(side: Side) -> Params | None:
    with suppress(InputError):  # In history, a fault has only made the runs stale.
        return read_params(side.tree) if side.tree else None
    return None


def entries_by_kind(every: Sequence[TrackOnSide], metrics: Sequence[str]) -> dict[str, list[Entry]]:
    """Each kind takes the first of the metrics that it has, since benchmarks name theirs differently."""
    kinds: dict[str, list[tuple[TrackOnSide, Run]]] = {}
    for found in every:
        if run := found.result.run:
            kinds.setdefault(run.record.recipe.track, []).append((found, usage.reporting(run, metrics)))
    known = {kind: [name for _, run in runs for name in run.record.metrics] for kind, runs in kinds.items()}
    chosen = {kind: next((name for name in metrics if name in known[kind]), None) for kind in kinds}
    for metric in (metric for metric in metrics if kinds and metric not in chosen.values()):
        names = dict.fromkeys(name for own in known.values() for name in own)
        if metric not in names:
            raise InputError(
                worded(
                    f"no track reports `{metric}`. {suggestion(metric, names)}",
                    f"没有任何轨道报告 `{metric}`。{suggestion(metric, names)}",
                )
            )
        raise InputError(
            worded(
                f"a table has one metric for each kind of track, and those that report `{metric}` have an "
                "earlier one. Make a table for each metric.",
                f"表中每种轨道只用一个指标，而报告 `{metric}` 的轨道已选用了排在前面的指标。"
                "请为每个指标各做一张表。",
            )
        )
    return {
        kind: [Entry(found, run, metric) for found, run in kinds[kind] if metric in run.record.metrics]
        for kind, metric in chosen.items()
        if metric
    }
