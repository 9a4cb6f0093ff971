"""What the formats without markup share: text that is set in runs, and tables that stand beside captions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TypeAlias

from evalcite.documents.blocks import MOST_COLUMNS, Block, DataTable, Paragraph, Role, Span, TableCell
from evalcite.documents.formats.spans import Spans, words

MOST_ROWS = 1000
"""A sheet or a chart with more is data, and no report."""
MONOSPACE = re.compile(r"courier|consolas|menlo|monaco|\bmono\b", re.IGNORECASE)
CAPTION = re.compile(
    r"(?:table|tab\.) ?(?:[A-Z]\.?)?(?:\d+(?:[-.]\d+)*+|[IVX]+\b) ?(?:[:.：|–—-]|$|(?-i:[A-Z]))"
    r"|表 ?\d+(?:[-.–]\d+)*+(?:[ :：.、]|$|[^，。]*$)",
    re.IGNORECASE,
)

SetSpan: TypeAlias = tuple[Span, float]
"""A span, and how far it is set above the line."""


def gathered(runs: Iterable[SetSpan]) -> tuple[Span, ...]:
    """Editors cut text into runs anywhere, even within an exponent. This puts it together again."""
    text = Spans()
    for side, alike in groupby(runs, lambda run: (run[1] > 0) - (run[1] < 0)):
        spans = [span for span, _ in alike]
        if side:
            text.add_script(spans, is_raised=side > 0)
            text.write(" " * spans[-1].text.endswith(" "), spans[-1].line)
        else:
            text.extend(spans)
    return tuple(text.spans)


def cell_of(paragraphs: Sequence[Paragraph], line: int, is_header: bool = False) -> TableCell:
    spans = [span for each in paragraphs for span in (Span("break", "", each.line), *each.spans)][1:]
    notes = tuple(note for each in paragraphs for note in each.footnotes)
    line = paragraphs[0].line if paragraphs else line
    return TableCell(words(spans), is_header, line=line, spans=tuple(spans), footnotes=notes)


def grid(cells: Sequence[Sequence[TableCell]]) -> list[Block]:
    """Rows of cells as a table, under a first row that spans it. A single row or column is only text."""
    rows = [row[:MOST_COLUMNS] for row in cells if any(cell.text for cell in row)]
    width = max(map(len, rows), default=0)
    rows = [[*row, *(TableCell(line=row[-1].line) for _ in range(width - len(row)))] for row in rows]
    if len(rows) < 2 or width < 2:
        return [_row(row) for row in rows]
    if len(rows) > 2 and len(set(rows[0])) == 1:
        return [DataTable(rows[1:], rows[0][0].text, title=replace(_row(rows[0]), role="body"))]
    return [DataTable(rows)]


def goes_on(filled: set[int], first: Mapping[int, str], is_row: bool) -> bool:
    """Whether the row or column after a gap holds figures that line up with those `filled` before it."""
    figures = [text for text in first.values() if re.fullmatch(r"[-+]?[\d.,]+%?", text)]
    is_heading = is_row and all(map(str.isdigit, figures)) and len(figures) > 1
    lines_up = first.keys() <= filled and len(filled) > 1 and (is_row or min(first) <= min(filled) + 1)
    return lines_up and 2 * len(figures) >= len(first) and not is_heading


def captioned(blocks: Sequence[Block], styled: Sequence[Paragraph] = ()) -> list[Block]:
    """Give each table its caption. One between two tables goes the way that most of the document's go."""
    known = set(map(id, styled))

    def fits(caption: Block, table: Block) -> bool:
        if not (isinstance(caption, Paragraph) and isinstance(table, DataTable)) or table.title:
            return False
        is_figures = re.match(r"fig|图", caption.text, re.IGNORECASE)
        return bool(CAPTION.match(caption.text) or (id(caption) in known and not is_figures))

    pairs = list(enumerate(pairwise(blocks)))
    above = [(at, at + 1) for at, (first, second) in pairs if fits(first, second)]
    below = [(at + 1, at) for at, (first, second) in pairs if fits(second, first)]
    found: dict[int, Block] = dict(enumerate(blocks))
    for caption_at, table_at in above + below if len(above) >= len(below) else below + above:
        caption, table = found.get(caption_at), found[table_at]
        if isinstance(caption, Paragraph) and isinstance(table, DataTable) and not table.title:
            found[table_at] = replace(table, caption=caption.text, title=caption)
            del found[caption_at]
    return list(found.values())


def _row(row: Sequence[TableCell]) -> Paragraph:
    filled = [cell for cell in dict.fromkeys(row) if cell.text]
    own = [cell.as_spans() for cell in filled]
    spans = tuple(span for each in own for span in (Span("text", " | ", each[0].line), *each))[1:]
    notes = tuple(note for cell in filled for note in cell.footnotes)
    role: Role = "row" if len(filled) > 1 else "body"
    return Paragraph(words(spans), role, line=filled[0].line, spans=spans, footnotes=notes)
