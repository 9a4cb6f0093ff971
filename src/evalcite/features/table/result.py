"""The result of `table`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from evalcite.core.fields import internal, optional
from evalcite.core.figure import Figure
from evalcite.features.cite.subject import Subject
from evalcite.features.table.entries import Entry, TrackOnSide
from evalcite.features.table.field import Refusal
from evalcite.stats.ranks import Rank

if TYPE_CHECKING:
    from evalcite.features.claims.model import Claim


@dataclass(frozen=True, kw_only=True)
class TableFigure(Figure):
    """A figure in its cell."""

    track: str
    run: str
    rank: Rank | None = None
    """Of a whole run among those of its kind, if they can be ranked."""
    leads: bool = False
    """Whether it is ahead of all others in its column, beyond noise."""
    entry: Entry = internal()
    subject: Subject = internal()


@dataclass(frozen=True)
class TableRow:
    """A track, or with several kinds a model. A model has no `rank`, `overall` or `macro`: its columns do."""

    model: str
    rank: Rank | None = None
    overall: TableFigure | None = None
    """Pooled: every case counts alike."""
    macro: TableFigure | None = None
    """The mean over strata: every stratum counts alike."""
    columns: Mapping[str, TableFigure] = field(default_factory=dict)

    @property
    def figures(self) -> list[TableFigure]:
        return [*filter(None, (self.overall, self.macro)), *self.columns.values()]


@dataclass(frozen=True)
class Apart:
    """Why a track takes no part in the ranks."""

    differs: Sequence[str]
    """Recipe fields, or the state of a result that is not usable."""
    differs_from: str | None
    """The ranked track that it was held against."""
    found: TrackOnSide = internal()
    refusal: Refusal | None = internal(default=None)


@dataclass(frozen=True)
class Table:
    by: Literal["stratum", "kind"]
    """What a column is."""
    metrics: Mapping[str, str]
    """Each kind's."""
    rows: Mapping[str, TableRow]
    apart: Mapping[str, Apart]
    left_out: Sequence[str]
    """Tracks that have no figure of the metric."""
    not_run: Sequence[str]
    reported_by_others: Mapping[str, Sequence[Mapping[str, object]]]
    """By track, the claims that are linked to its metric."""
    claims: "Mapping[str, Sequence[Claim]]" = internal()
    directions: Mapping[str, str | None] = internal()
    """For each kind, whether `higher` or `lower` is better, if that is known."""
    command: Sequence[str] = internal()
    """The words that make this table again."""
    file: str | None = optional()
    kept: Sequence[str] | None = optional()
    """With `file`, the folders into which cited runs were copied."""

    @property
    def wholes(self) -> list[TableFigure]:
        """The figure of each whole run."""
        rows = self.rows.values()
        if self.by == "kind":
            return [figure for row in rows for figure in row.columns.values()]
        return [row.overall for row in rows if row.overall]

    @property
    def standing(self) -> list[TableFigure]:
        """Those of them that do not stand apart."""
        return [figure for figure in self.wholes if figure.entry.name not in self.apart]

    @property
    def is_refused(self) -> bool:
        return any(apart.found.result.state == "altered" for apart in self.apart.values())
