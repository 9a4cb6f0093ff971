"""Find the tables of figures on a page. Where a column or its heading is in doubt, the lines stay text."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from evalcite.documents.blocks import MOST_COLUMNS, DataTable
from evalcite.documents.formats.pdf.cells import Frame, body_cells
from evalcite.documents.formats.pdf.furniture import is_axis
from evalcite.documents.formats.pdf.geometry import Line, Page, overlap
from evalcite.documents.formats.pdf.headers import header_cells
from evalcite.documents.formats.typeset import CAPTION

_FARTHEST = 3.5
"""In ems, from one line of a table to the next."""
_REFERENCE = re.compile(r"\(\d+\)|\[[\d, ]+\][.,]?|\d+[.,]")
"""The number of an equation or a citation, or a year in a list of references."""
_WORD = re.compile(r"[^\W\d_]{2}")


def with_tables(page: Page) -> Iterator[Line | DataTable]:
    done = 0
    for run in _runs(page.lines):
        if found := _table(page, run, done):
            start, end, table = found
            yield from page.lines[done:start]
            yield table
            done = end
    yield from page.lines[done:]


def has_figures(line: Line) -> bool:
    """Whether it is a row of cells with a figure among them. A justified line has wide gaps too."""
    figures = _count(line) if len(line.chunks) <= MOST_COLUMNS else 0
    return (
        figures > 0 and (line.widest_gap > 1 or 2 * figures >= len(line.chunks)) and not is_axis(line.chunks)
    )


def _count(line: Line) -> int:
    return sum(chunk.is_figure and not _REFERENCE.fullmatch(chunk.text) for chunk in line.chunks[1:])


def _runs(lines: Sequence[Line]) -> list[list[int]]:
    """For each table, where its rows of figures are among the lines."""
    runs: list[list[int]] = []
    for at, line in enumerate(lines):
        if not has_figures(line):
            continue
        if runs and len(runs[-1]) == 1 and _is_wordy(lines[runs[-1][0]], line):
            runs.pop()
        if not (runs and _goes_on([lines[each] for each in runs[-1]], lines[runs[-1][-1] + 1 : at], line)):
            runs.append([])
        runs[-1].append(at)
    return runs


def _is_wordy(line: Line, row: Line) -> bool:
    """Whether it is rather a header with a year or a size in it than a row like the next."""
    return 2 * _count(line) <= _count(row) and not _has_decimal(line)


def _has_decimal(line: Line) -> bool:
    return any(chunk.is_decimal for chunk in line.chunks)


def _goes_on(rows: Sequence[Line], between: Sequence[Line], row: Line) -> bool:
    last, has_body = rows[-1], len(rows) > 1 or _has_decimal(rows[0])
    heights = sorted(line.y for line in (last, *between, row) if last.y <= line.y <= row.y)
    steps = [below - above for above, below in pairwise(heights)]
    if row.y < last.y - row.size / 2 or max(steps, default=0) > _FARTHEST * row.size:
        return False
    if abs(row.size - last.size) > 0.15 * row.size or any(CAPTION.match(line.text) for line in between):
        return False
    if row.is_bold and _has_decimal(last) and not _has_decimal(row):  # A header of whole numbers
        return False
    return not any((has_body and _heads(line, row, last)) or _is_prose(line, row) for line in between)


def _heads(line: Line, row: Line, last: Line) -> bool:
    """Whether it stands off the last row with words over the next one's figures, as another header would."""
    figures = [chunk for chunk in row.chunks[1:] if chunk.is_figure]
    words = [chunk for chunk in line.chunks[1:] if _WORD.search(chunk.text)]
    headed = sum(any(overlap(figure, word) > 0 for word in words) for figure in figures)
    return 2 * headed > len(figures) and (line.is_bold or (headed > 1 and line.y - last.y > 1.6 * row.size))


def _is_prose(line: Line, row: Line) -> bool:
    is_long = len(line.words) > 8 or len(re.findall("[一-鿿]", line.text)) > 20
    crosses = sum(overlap(line, chunk) > 0 for chunk in row.chunks) > 1
    return line.size > 1.15 * row.size or (is_long and crosses and line.widest_gap < 1)


def _table(page: Page, run: Sequence[int], done: int) -> tuple[int, int, DataTable] | None:
    """The table, with where it starts and ends among the lines."""
    lines = page.lines
    frame = Frame([lines[at] for at in run], page.rules)
    start, end = _start(lines, run[0], done, frame), _end(lines, run[-1] + 1, frame)
    chunks = [chunk for line in lines[start:end] for chunk in line.chunks]
    for cut in _cuts(frame, chunks):
        above, below = ([chunk for chunk in chunks if (chunk.middle < cut) == side] for side in (True, False))
        rows = [lines[at] for at in run if lines[at].middle >= cut]
        if above and _is_enough(rows, frame) and not any(chunk.is_decimal for chunk in above):
            body = Frame(rows, page.rules).widened(below)
            if (header := header_cells(above, body)) and (cells := body_cells(below, body)):
                return start, end, DataTable([*header, *cells])
    return None


def _is_enough(rows: Sequence[Line], frame: Frame) -> bool:
    """A single row makes a table only if it holds a score, and stands on a rule."""
    is_ruled = any(0 < rule.y - row.y < 2 * row.size for rule in frame.crossing for row in rows)
    return len(rows) > 1 or (is_ruled and _has_decimal(rows[0]))


def _start(lines: Sequence[Line], first: int, done: int, frame: Frame) -> int:
    """Where the header starts: at the table's top rule, or else at its first line of several cells."""
    start, row, top = first, lines[first], lines[first].y
    while start > done:
        line = lines[start - 1]
        is_near = top - line.y < _FARTHEST * row.size
        if not is_near or CAPTION.match(line.text) or _is_prose(line, row) or line.y > frame.bottom:
            break
        start, top = start - 1, min(top, line.y)
    highest = min(line.middle for line in lines[start : first + 1] if len(line.chunks) > 1)
    ceiling = next((rule.y for rule in frame.crossing if top - 2.5 * row.size < rule.y < highest), None)

    def is_outside(line: Line) -> bool:
        if ceiling is not None:
            return line.middle < ceiling
        return line.middle < highest - row.size / 2 and line.left < frame.columns[0].right

    return max((at + 1 for at in range(start, first) if is_outside(lines[at])), default=start)


def _end(lines: Sequence[Line], end: int, frame: Frame) -> int:
    """The last row's cells may wrap, down to the rule under it."""
    size = frame.rows[-1][0].size
    floor = next((rule.y for rule in frame.crossing if 0 < rule.y - frame.bottom < 4 * size), frame.bottom)
    while end < len(lines) and frame.top - size < lines[end].middle < floor and frame.holds(lines[end]):
        if CAPTION.match(lines[end].text) or any(len(frame.under(chunk)) > 1 for chunk in lines[end].chunks):
            break
        end += 1
    return end


def _cuts(frame: Frame, chunks: Sequence[Line]) -> Iterator[float]:
    """Where the header may end: at a rule, under whole numbers that are set off, or at the figures."""
    first, top = frame.rows[0], min(chunk.middle for chunk in chunks)
    yield from (rule.y for rule in frame.crossing if top < rule.y < first[0].middle)
    if len(frame.rows) > 2 and not any(chunk.is_decimal for chunk in first):
        second, third = (row[0].middle for row in frame.rows[1:3])
        if all(chunk.is_bold for chunk in first) and not all(chunk.is_bold for chunk in frame.rows[1]):
            yield (first[0].middle + second) / 2
        elif frame.band(second) == frame.band(third):
            yield from (rule.y for rule in frame.crossing if first[0].middle < rule.y < second)
    yield first[0].middle - 0.75 * first[0].size
