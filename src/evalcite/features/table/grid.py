"""A table's rows and columns as cells."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from evalcite.core.language import ASIDE, COMMA
from evalcite.features.cite.citation import cite_measured
from evalcite.features.show import references
from evalcite.features.show.words import CASES, INTERVAL, REFERENCE, SOURCE_INTERVAL, VALUE
from evalcite.features.table import words
from evalcite.features.table.entries import Entry
from evalcite.features.table.result import Table, TableFigure
from evalcite.output import figures
from evalcite.output.blocks import Cell, FigureTable
from evalcite.output.lines import Line, Name, Numbers

WriteValue = Callable[[TableFigure], Line]
"""Writes a figure's value: `cited` or `bare`."""


class Column(NamedTuple):
    heading: str
    cells: Sequence[Line | Cell]
    n: int | None = None
    """The count of cases, if it is the same in every cell."""


def cited(figure: TableFigure) -> Line:
    return cite_measured(figure.entry.run, figure.subject, figure)


def bare(figure: TableFigure) -> Line:
    """For a terminal, which may not show bold, so a lead has a star."""
    return figures.value(figure, figure.entry.scale) + "*" * figure.leads


def as_table(columns: Sequence[Column]) -> FigureTable:
    header = [column.heading + (ASIDE(text=f"n = {column.n}") if column.n else "") for column in columns]
    return FigureTable(header, list(zip(*(column.cells for column in columns), strict=True)))


def as_narrow_table(columns: Sequence[Column]) -> FigureTable:
    """With the counts in a last row, and not in the headings."""
    rows = list(zip(*(column.cells for column in columns), strict=True))
    counts = [Cell(text, "dim") for text in (CASES(), *(str(column.n or "") for column in columns[1:]))]
    has_counts = any(column.n for column in columns)
    return FigureTable([column.heading for column in columns], [*rows, counts] if has_counts else rows)


def summary(table: Table, quote: WriteValue) -> list[Column]:
    """For tracks of one kind, all but the strata. The first column names the rows."""
    rows = [row for name, row in table.rows.items() if name not in table.apart]
    wholes = [row.overall for row in rows if row.overall]
    entries = [figure.entry for figure in wholes]
    columns = _names(entries)
    if any(row.rank for row in rows):
        columns.append(
            Column(words.RANK(), [Numbers(figures.rank_range(row.rank)) if row.rank else "" for row in rows])
        )
    has_macro = any(row.macro for row in rows)
    columns.append(of_figures((words.POOLED if has_macro else VALUE)(), wholes, quote))
    if any(intervals := [figures.interval(figure, figure.entry.scale) for figure in wholes]):
        heading = SOURCE_INTERVAL if entries[0].scale.is_reported else INTERVAL
        columns.append(Column(heading(), list(map(Numbers, intervals))))
    if has_macro:
        columns.append(of_figures(figures.MACRO(), [row.macro for row in rows], quote))
    return columns


def strata(table: Table, quote: WriteValue) -> list[Column]:
    rows = [row for name, row in table.rows.items() if name not in table.apart]
    names = sorted({name for row in rows for name in row.columns})
    return [of_figures(name, [row.columns.get(name) for row in rows], quote) for name in names]


def kinds(table: Table, quote: WriteValue) -> list[Column]:
    """For several kinds. Each cell has its own rank."""
    columns = [Column(words.MODEL(), list(map(Name, table.rows)))]
    for kind, metric in table.metrics.items():
        found = [row.columns.get(kind) for row in table.rows.values()]
        is_apart = [bool(figure and figure.entry.name in table.apart) for figure in found]
        heading = kind if len(set(table.metrics.values())) == 1 else f"{kind} {metric}"
        column = of_figures(
            heading,
            [None if apart else each for each, apart in zip(found, is_apart, strict=True)],
            quote,
            ranked=True,
        )
        cells = [
            Cell(words.STANDS_APART(), "dim") if apart else cell
            for cell, apart in zip(column.cells, is_apart, strict=True)
        ]
        columns.append(column._replace(cells=cells))
    return columns


def background(table: Table, quote: WriteValue) -> list[Column]:
    """The figures of the tracks that stand apart."""
    wholes = [figure for figure in table.wholes if figure.entry.name in table.apart]
    return [*_names([figure.entry for figure in wholes]), of_figures(words.BACKGROUND(), wholes, quote)]


def claims(table: Table, names: Sequence[str]) -> Column:
    return Column(REFERENCE(), [references.cited(table.claims.get(name, ())) for name in names])


def _names(entries: Sequence[Entry]) -> list[Column]:
    """The track, and the model and prompt where they say more."""
    shown: Mapping[str, tuple[bool, list[str]]] = {
        words.TRACK(): (True, [entry.name for entry in entries]),
        words.MODEL(): (
            any(entry.model != entry.name for entry in entries),
            [entry.model for entry in entries],
        ),
        words.PROMPT(): (
            len({entry.run.record.recipe.prompt for entry in entries}) > 1,
            [entry.prompt for entry in entries],
        ),
    }
    return [
        Column(heading, list(map(Name, texts))) for heading, (is_shown, texts) in shown.items() if is_shown
    ]


def of_figures(
    heading: str, found: Sequence[TableFigure | None], quote: WriteValue, *, ranked: bool = False
) -> Column:
    """Where the counts of cases differ, each cell gives its own."""
    counts = {figure.n for figure in found if figure}

    def cell(figure: TableFigure) -> Cell:
        aside = [f"n = {figure.n}"] if len(counts) > 1 and figure.n else []
        aside += [words.RANKED(rank=figures.rank_range(figure.rank))] if ranked and figure.rank else []
        return Cell([quote(figure), ASIDE(text=COMMA().join(aside)) if aside else ""], strong=figure.leads)

    cells = [cell(figure) if figure else "" for figure in found]
    return Column(heading, cells, next(iter(counts)) if len(counts) == 1 else None)
