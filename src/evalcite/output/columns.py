"""Fit a table to the width of a page. Widths are estimates, in ems."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from evalcite.output.citation import Citation
from evalcite.output.lines import Line, Name, as_text, pieces
from evalcite.output.printed import Grid

GAP = 1.2
"""Between two columns."""

_LETTER, _CODE_LETTER, _MARK = 0.53, 0.58, 1.3
_LONGEST_UNBROKEN = 13.0
_MOST_STRETCH = 2.2
_BREAK = re.compile("[ \u2e80-\u9fff]")


class Fitted(NamedTuple):
    grid: Grid
    widths: Sequence[float]
    """Without the gaps."""


def fitted(grid: Grid, room: float) -> list[Fitted]:
    """The table, or several if its columns do not fit side by side. Each then repeats the first column."""
    least, most = _least_widths(grid), natural_widths(grid)
    parts = [[0]]
    for column in range(1, len(least)):
        if len(parts[-1]) > 1 and sum(least[at] + GAP for at in parts[-1]) + least[column] > room:
            parts.append([0])
        parts[-1].append(column)
    return [
        Fitted(
            Grid(
                [grid.header[at] for at in part if grid.header],
                [[row[at] for at in part] for row in grid.rows],
            ),
            _shared([least[at] for at in part], [most[at] for at in part], room - GAP * (len(part) - 1)),
        )
        for part in parts
    ]


def natural_widths(grid: Grid) -> list[float]:
    """Those at which no line breaks."""
    rows: list[Sequence[Line]] = [[cell.text for cell in row] for row in grid.rows]
    rows += [grid.header] if grid.header else []
    return [max(1.0, *map(_width, column)) for column in zip(*rows, strict=True)]


def _least_widths(grid: Grid) -> list[float]:
    """A heading may break between its words. A cell breaks only if it is long."""
    headings = [max(map(_width, _BREAK.split(text))) for text in grid.header] or [0.0] * len(grid.rows[0])
    cells = natural_widths(Grid([], grid.rows))
    return [min(max(pair), _LONGEST_UNBROKEN) for pair in zip(headings, cells, strict=True)]


def _shared(least: Sequence[float], most: Sequence[float], room: float) -> list[float]:
    if sum(most) <= room:
        spare = (min(room, sum(most) * _MOST_STRETCH) - sum(most)) / len(most)
        return [width + spare for width in most]
    share = max(room - sum(least), 0) / (sum(most) - sum(least) or 1)
    return [low + (high - low) * share for low, high in zip(least, most, strict=True)]


def _width(line: Line) -> float:
    return sum(
        cell_len(as_text(piece)) * (_CODE_LETTER if isinstance(piece, Name) else _LETTER)
        + _MARK * isinstance(piece, Citation)
        for piece in pieces(line)
    )
