"""A table's figures, read along its columns or along its rows, so that one rule serves both."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import dropwhile
from typing import NamedTuple

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.documents.numbers.quantities import Quantity
from evalcite.documents.tables import Number, ParsedCell, ParsedRow, ParsedTable
from evalcite.features.trace.arithmetic.ranges import Range, behind

_INEXACT = re.compile(r"[~≈∼<>≤≥?]|^\D*[\d.,]+%? ?(?:[-–—] ?\d|\+$)")
_NOTED = re.compile(r"[†‡§¶∗⋆※¹²³⁴-⁹]")
_DIGITS = re.compile(r"[-+\d.,/ ]")
_ROWS, _COLUMNS = Phrase("rows", "行"), Phrase("columns", "列")


@dataclass(frozen=True, eq=False)
class Entry:
    """A number in a cell."""

    cell: ParsedCell
    number: Number

    @property
    def quantity(self) -> Quantity:
        return self.number.quantity

    @property
    def text(self) -> str:
        return self.quantity.text

    @cached_property
    def range(self) -> Range:
        return behind(self.quantity)

    @cached_property
    def padded_range(self) -> Range:
        return behind(self.quantity, padded=True)

    @cached_property
    def unit(self) -> str:
        """As it is written, so that `2K` and `2M` differ."""
        return _DIGITS.sub("", self.text)

    @property
    def is_noted(self) -> bool:
        """Whether a mark sends the reader to a note, which may say how it was worked out."""
        return bool(_NOTED.search(self.cell.text) or self.number.sentence.markers)

    def flaw(self, message: str) -> Flaw:
        return Flaw(self.number.line, message, self.number.sentence)


@dataclass(frozen=True, eq=False)
class Series:
    """A row or a column."""

    labels: Sequence[str]
    cells: Sequence[ParsedCell]
    entries: Sequence[Entry | None]
    """The first number of each cell that holds exact figures."""
    section: str = ""

    @cached_property
    def name(self) -> str:
        return " ".join(self.labels)

    @cached_property
    def has_figures(self) -> bool:
        return any(self.entries)


class Grid(NamedTuple):
    """`series[i].entries[j]` is `across[j].entries[i]`."""

    series: Sequence[Series]
    across: Sequence[Series]
    is_by_column: bool

    @property
    def across_word(self) -> str:
        return _ROWS() if self.is_by_column else _COLUMNS()

    def nearest(self, series: Series, count: int) -> list[Series]:
        """The other series with figures that stand closest to one, nearest first."""
        at = self.series.index(series)
        others = [index for index, each in enumerate(self.series) if index != at and each.has_figures]
        return [self.series[index] for index in sorted(others, key=lambda index: abs(index - at))[:count]]


@lru_cache(maxsize=256)
def grids(table: ParsedTable) -> tuple[Grid, Grid]:
    """The table as a list of columns, and as a list of rows."""
    entries = {cell: _entry(cell) for row in table.rows for cell in row.cells}
    rows = [Series(_names(row), row.cells, [*map(entries.get, row.cells)], row.section) for row in table.rows]
    columns = [
        Series(headings, [row.cells[at] for row in rows], [row.entries[at] for row in rows])
        for at, headings in enumerate(table.columns)
    ]
    return Grid(columns, rows, True), Grid(rows, columns, False)


def _names(row: ParsedRow) -> list[str]:
    """Its labels, without the remarks that follow its figures."""
    remarks = {cell.text for cell in dropwhile(lambda cell: not cell.is_figure, row.cells[1:])}
    return [label for label in row.labels if label not in remarks] or list(row.labels)


def _entry(cell: ParsedCell) -> Entry | None:
    if not cell.is_figure or _INEXACT.search(cell.text):
        return None
    first = cell.numbers[0]
    return None if first.quantity.is_spelled else Entry(cell, first)
