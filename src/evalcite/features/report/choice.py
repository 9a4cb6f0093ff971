"""For each kind that has several tracks: their table, with what a case costs on each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evalcite.core import usage
from evalcite.core.run import Run
from evalcite.features.table.entries import TrackOnSide, found_on
from evalcite.features.table.result import Table, TableFigure
from evalcite.features.table.table import figures_of, table_of
from evalcite.runs.sides import Side
from evalcite.vcs.tree import WORKSPACE, WorkTree


class Choice(NamedTuple):
    table: Table
    costs: Sequence[TableFigure | None]
    """For each track that stands in the table: money or, where there are no prices, time. Or else empty."""

    @property
    def kind(self) -> str:
        return next(iter(self.table.metrics))

    @property
    def metered(self) -> list[Run]:
        return [cost.entry.run for cost in self.costs if cost]


def choices(workspace: WorkTree, side: Side) -> Iterator[Choice]:
    kinds: dict[str, list[tuple[TrackOnSide, Run]]] = {}
    for found in found_on([side]):
        if (run := found.result.run) and run.record.metrics:
            kinds.setdefault(run.record.recipe.track, []).append((found, run))
    named = [] if side.name == WORKSPACE else [side.name]
    for tracks in (tracks for tracks in kinds.values() if len(tracks) > 1):
        table = table_of(workspace, [found for found, _ in tracks], [tracks[0][1].record.headline], (), named)
        if len(table.standing) > 1:
            yield Choice(table, _costs(table))


def _costs(table: Table) -> list[TableFigure | None]:
    for metric in (name for name in (usage.COST, usage.LATENCY) if name not in table.metrics.values()):
        entries = [
            replace(figure.entry, run=usage.reporting(figure.entry.run, [metric]), metric=metric)
            for figure in table.standing
        ]
        costs = figures_of({entry: entry.cases for entry in entries if metric in entry.run.record.metrics})
        if len(costs) > 1 and len({entry.scale for entry in costs}) == 1:
            return [costs.get(entry) for entry in entries]
    return []
