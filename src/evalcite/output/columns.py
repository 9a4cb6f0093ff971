"""Fit a table to the width of a page. Widths are estimates, in ems."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from evalcite.core.escape import one_line
from evalcite.output.citation import Citation
from evalcite.output.lines import Line, Name, Piece, as_text, pieces
from evalcite.output.printed import Grid

GAP = 1.2
"""Between two columns."""

_LETTER, _CODE_LETTER, _MARK = 0.53, 0.56, 1.9
_WIDE_LETTER, _WIDER_BY, _BOLD = re.compile("[A-Z_@%mw]"), 0.25, 1.15
_LONGEST_UNBROKEN = 13.0
_MOST_STRETCH = 2.2
_BREAK = re.compile("[ \u2e80-\u9fff]")


class Fitted(NamedTuple):
    grid: Grid
    widths: Sequence[float]
    """Without the gaps."""


def fitted(grid: Grid, room: float) -> list[Fitted]:
    """The table, or several if its columns do not fit side by side. Each then repeats the first column."""
    grid = grid._replace(header=[_unparted(name) for name in grid.header])
    least, most = _least_widths(grid), natural_widths(grid)
    fewest = len(_parted(least, room, len(least)))
    splits = (_parted(least, room, longest) for longest in range(1, len(least) + 1))
    parts = next(split for split in splits if len(split) == fewest)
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
    rows = [[_width(cell.text) * (_BOLD if cell.strong else 1) for cell in row] for row in grid.rows]
    rows += [[_width(name) * _BOLD for name in grid.header]] if grid.header else []
    return [max(1.0, *column) for column in zip(*rows, strict=True)]


def heading_widths(grid: Grid) -> list[float]:
    """Those at which a heading breaks wherever it may."""
    words = (_BREAK.split(_unparted(name)) for name in grid.header or [""] * len(grid.rows[0]))
    return [_BOLD * max(map(_width, each)) for each in words]


def _unparted(heading: str) -> str:
    """`n = 25` stays on one line. After a Latin name, only a space lets the line break before its bracket."""
    return re.sub("(?<=[!-~])（", " （", heading).replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")


def _parted(widths: Sequence[float], room: float, longest: int) -> list[list[int]]:
    """The columns of each part, with at most `longest` after the first."""
    parts = [[0]]
    for column in range(1, len(widths)):
        is_full = (
            len(parts[-1]) > longest or sum(widths[at] + GAP for at in parts[-1]) + widths[column] > room
        )
        if is_full and len(parts[-1]) > 1:
            parts.append([0])
        parts[-1].append(column)
    return parts


def _least_widths(grid: Grid) -> list[float]:
    """A heading may break between its words. A cell breaks only if it is long."""
    cells = natural_widths(Grid([], grid.rows))
    return [min(max(pair), _LONGEST_UNBROKEN) for pair in zip(heading_widths(grid), cells, strict=True)]


def _shared(least: Sequence[float], most: Sequence[float], room: float) -> list[float]:
    if sum(most) <= room:
        spare = (min(room, sum(most) * _MOST_STRETCH) - sum(most)) / len(most)
        return [width + spare for width in most]
    share = max(room - sum(least), 0) / (sum(most) - sum(least) or 1)
    return [low + (high - low) * share for low, high in zip(least, most, strict=True)]


def _width(line: Line) -> float:
    return sum(map(_piece_width, pieces(line)))


def _piece_width(piece: Piece) -> float:
    text = one_line(as_text(piece))
    if isinstance(piece, Name):
        return cell_len(text) * _CODE_LETTER
    mark = _MARK if isinstance(piece, Citation) else 0
    return cell_len(text) * _LETTER + len(_WIDE_LETTER.findall(text)) * _WIDER_BY + mark
