"""Put the headings of a table over its columns."""

from collections.abc import Sequence
from math import inf

from evalcite.documents.blocks import TableCell
from evalcite.documents.formats.pdf.cells import Frame, cell_of
from evalcite.documents.formats.pdf.geometry import Extent, Line, by_baseline, overlap

Heading = tuple[range, Line]
"""With the columns that it stands over."""

_NARROW_GAP = 0.36


def header_cells(chunks: Sequence[Line], frame: Frame) -> list[list[TableCell]] | None:
    """None unless each column of figures gets headings, and no two get the same."""
    rows = by_baseline(part for chunk in chunks for part in _apart(chunk, frame))
    lowest = list(zip(_in_order(rows[-1], frame) or _beneath(rows[-1], frame), rows[-1], strict=True))
    for is_centred in (False, True):
        headings: list[Heading] = []
        for row in rows[:-1]:
            spans = _in_order(row, frame) or _beneath(row, frame)
            headings += zip(
                _centred(row, spans, _widths(frame, lowest)) if is_centred else spans, row, strict=True
            )
        headings += lowest
        stacks = _stacks(headings, frame)
        names = [
            tuple(cell.text for cell in stack) for at, stack in enumerate(stacks) if frame.has_figures(at)
        ]
        if names and all(names) and len(set(names)) == len(names) and all(span for span, _ in headings):
            filled = [stack or [TableCell(is_header=True, line=chunks[0].page)] for stack in stacks]
            return [
                [stack[min(at, len(stack) - 1)] for stack in filled] for at in range(max(map(len, filled)))
            ]
    return None


def _apart(chunk: Line, frame: Frame) -> list[Line]:
    """Headings of narrow columns may stand hardly further apart than words."""
    parts = chunk.cut(_NARROW_GAP)
    return parts if all(len(frame.under(part)) == 1 for part in parts) else [chunk]


def _in_order(row: Sequence[Line], frame: Frame) -> list[range]:
    """One heading for each column, or for each but the first, however they are aligned."""
    first = len(frame.columns) - len(row)
    edges = [Extent(-inf, -inf), *frame.columns, Extent(inf, inf)]
    fits = first in (0, 1) and all(
        edges[at].right < chunk.left and chunk.right < edges[at + 2].left
        for at, chunk in enumerate(row, first)
    )
    return [range(at, at + 1) for at in range(first, len(frame.columns))] if fits and len(row) > 1 else []


def _beneath(row: Sequence[Line], frame: Frame) -> list[range]:
    return [_underlined(chunk, row, frame) or _covered(chunk, frame) for chunk in row]


def _covered(chunk: Line, frame: Frame) -> range:
    """The columns under it. If there is none, the one that is by far the nearest."""
    if columns := frame.under(chunk):
        return range(columns[0], columns[-1] + 1)
    gaps = sorted((-overlap(chunk, column), at) for at, column in enumerate(frame.columns))
    is_clear = len(gaps) > 1 and 3 * gaps[0][0] < gaps[1][0]
    return range(gaps[0][1], gaps[0][1] + 1) if is_clear else range(0)


def _underlined(chunk: Line, row: Sequence[Line], frame: Frame) -> range:
    """The columns of a short rule that stands under this heading alone."""
    for rule in frame.rules:
        is_own = [each for each in row if overlap(each, rule) > 0] == [chunk]
        is_short = rule not in frame.crossing and 0 < rule.y - chunk.y < chunk.size
        if is_own and is_short and len(columns := frame.under(rule)) > 1:
            return range(columns[0], columns[-1] + 1)
    return range(0)


def _widths(frame: Frame, headings: Sequence[Heading]) -> list[Extent]:
    """The columns together with their own headings."""
    columns = list(frame.columns)
    for span, chunk in headings:
        if len(span) == 1:
            left, right = columns[span[0]]
            columns[span[0]] = Extent(min(left, chunk.left), max(right, chunk.right))
    return columns


def _centred(row: Sequence[Line], spans: Sequence[range], columns: Sequence[Extent]) -> list[range]:
    """From the right, each heading takes the columns up to the last one's, as far as it is their middle."""
    found, stop = list(spans), len(columns)
    for at, chunk in reversed(list(enumerate(row))):
        offsets = (
            column.left + columns[stop - 1].right - chunk.left - chunk.right for column in columns[:stop]
        )
        errors = sorted((abs(offset), start) for start, offset in enumerate(offsets))
        if len(errors) < 2 or 2 * errors[0][0] > errors[1][0]:
            break
        start = errors[0][1]
        if at and spans[at - 1] and start < spans[at - 1].stop:
            break
        found[at], stop = range(start, stop), start
    return found


def _stacks(headings: Sequence[Heading], frame: Frame) -> list[list[TableCell]]:
    """Each column's headings from the top. Lines over the very same columns are one heading that wraps."""
    by_span: dict[range, list[Line]] = {}
    for span, line in headings:
        by_span.setdefault(span, []).append(line)
    cells = {span: cell_of(lines, lines[0].page, is_header=True) for span, lines in by_span.items()}
    return [[cell for span, cell in cells.items() if at in span] for at in range(len(frame.columns))]
