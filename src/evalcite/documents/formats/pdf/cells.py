"""Put the text of a table's body into its rows and columns."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from copy import copy
from itertools import groupby, pairwise
from typing import TypeAlias

from evalcite.documents.blocks import TableCell
from evalcite.documents.formats.pdf.geometry import Extent, Line, RuledLine, by_baseline, overlap, wrapped
from evalcite.documents.formats.spans import words

ColumnTexts: TypeAlias = list[list[Line]]
"""The text in each column."""


class Frame:
    """The rows and columns that a table's lines of figures mark out."""

    def __init__(self, lines: Sequence[Line], rules: Sequence[RuledLine]) -> None:
        self.rows = by_baseline(chunk for line in lines for chunk in line.chunks)
        self.columns = _columns(chunk for row in self.rows for chunk in row)
        self.top, self.bottom = self.rows[0][0].y, self.rows[-1][0].y
        self.rules = rules
        first, last = self.columns[0], self.columns[-1]
        self.crossing = [rule for rule in rules if overlap(rule, first) > 0 and overlap(rule, last) > 0]
        """The rules that run from the first column to the last."""

    def widened(self, chunks: Iterable[Line]) -> "Frame":
        """With the columns that only the other lines fill, such as one of labels that span rows."""
        wider = copy(self)
        own = (chunk for chunk in chunks if not self.under(chunk))
        outer = [each for each in _columns(own) if not self.under(each)]
        wider.columns = sorted([*self.columns, *outer])
        return wider

    def under(self, chunk: Line | Extent | RuledLine) -> list[int]:
        return [at for at, column in enumerate(self.columns) if overlap(chunk, column) > 0]

    def holds(self, line: Line) -> bool:
        return any(overlap(line, rule) > 0 for rule in self.crossing) or bool(self.under(line))

    def band(self, y: float, column: int | None = None) -> int:
        """How many rules stand above a height: in one column, or across all."""
        rules = self.crossing
        if column is not None:
            rules = [rule for rule in self.rules if overlap(rule, self.columns[column]) > 0]
        return bisect(rules, y, key=lambda rule: rule.y)

    def has_figures(self, column: int) -> bool:
        own = [chunk for row in self.rows for chunk in row if overlap(chunk, self.columns[column]) > 0]
        return column > 0 and 2 * sum(chunk.is_figure for chunk in own) > len(own)


def cell_of(lines: Iterable[Line], page: int, is_header: bool = False) -> TableCell:
    spans = wrapped(chunk for row in by_baseline(lines) for chunk in row)
    return TableCell(words(spans), is_header, line=page, spans=spans)


def body_cells(chunks: Sequence[Line], frame: Frame) -> list[list[TableCell]] | None:
    """None if two figures fall into one cell, or if it cannot be told which rows a label belongs to."""
    page, rows, titles = chunks[0].page, dict[float, ColumnTexts](), dict[float, list[TableCell]]()
    for height, own in sorted(_by_row(chunks, frame).items()):
        under = [frame.under(chunk) for chunk in own]
        if len(own) == 1 and not own[0].is_figure and (len(under[0]) != 1 or frame.has_figures(under[0][0])):
            titles[height] = [cell_of(own, page)] * len(frame.columns)
        elif any(len(columns) != 1 for columns in under):
            return None
        else:
            rows[height] = [
                [chunk for chunk in own if overlap(chunk, column) > 0] for column in frame.columns
            ]
    if any(sum(map(_stands_alone, cell)) > 1 for row in rows.values() for cell in row):
        return None
    labelling = range(next((at for at in range(len(frame.columns)) if frame.has_figures(at)), 0))
    if not all(_spread_labels(rows, column, frame) for column in labelling):
        return None
    cells = {id(cell): cell_of(cell, page) for row in rows.values() for cell in row}
    filled = {height: [cells[id(cell)] for cell in row] for height, row in rows.items()}
    return [row for _, row in sorted((filled | titles).items())]


def _columns(chunks: Iterable[Line]) -> list[Extent]:
    columns: list[Extent] = []
    for chunk in sorted(chunks, key=lambda chunk: chunk.left):
        if columns and chunk.left < columns[-1].right:
            columns[-1] = Extent(columns[-1].left, max(columns[-1].right, chunk.right))
        else:
            columns.append(Extent(chunk.left, chunk.right))
    return columns


def _by_row(chunks: Sequence[Line], frame: Frame) -> dict[float, list[Line]]:
    """The text of each row, by its height. Where each row is ruled off, all between two rules is one."""
    heights = [row[0].middle for row in frame.rows]
    is_grid = len({frame.band(y) for y in (*heights, frame.bottom + 3 * chunks[0].size)}) > len(heights) > 1
    bands = {frame.band(height): height for height in heights}
    rows: dict[float, list[Line]] = {}
    for line in by_baseline(chunks):
        height = line[0].middle
        nearest = min(heights, key=lambda each: abs(each - height))
        if is_grid:
            height = bands.setdefault(frame.band(height), height)
        elif abs(nearest - height) < 0.9 * line[0].size:
            height = nearest
        rows.setdefault(height, []).extend(line)
    return rows


def _stands_alone(chunk: Line) -> bool:
    """Whether it is a figure, and not the error or the count that goes with one."""
    return chunk.is_figure and chunk.text[0] not in "([↑↓"


def _spread_labels(rows: dict[float, ColumnTexts], column: int, frame: Frame) -> bool:
    """A label that is centred beside several rows goes to all between its rules. False if it has rivals."""
    for _, group in groupby(rows, lambda height: frame.band(height, column)):
        band = list(group)
        label = [chunk for height in band for chunk in rows[height][column]]
        if not label or (all(rows[height][column] for height in band) and len(label) > 1):
            continue
        top, bottom, size = label[0].middle, label[-1].middle, label[0].size
        is_one = all(below.y - above.y < 1.5 * size for above, below in pairwise(label)) and len(label) < 4
        if (
            is_one
            and abs(top + bottom - band[0] - band[-1]) < 2.5 * size
            and (len(label) == 1 or top > band[0] + 1)
        ):
            for height in band:
                rows[height][column] = label
        elif column == 0 and not (rows[band[0]][column] and _are_level(band, rows, column)):
            return False
    return True


def _are_level(band: Sequence[float], rows: dict[float, ColumnTexts], column: int) -> bool:
    """Whether each label starts on its row's own line, and so holds from there down."""
    firsts = ((height, cell[0]) for height in band if (cell := rows[height][column]))
    return all(abs(chunk.middle - height) < 0.3 * chunk.size for height, chunk in firsts)
