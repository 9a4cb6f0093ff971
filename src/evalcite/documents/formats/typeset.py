"""What the formats without markup share: text that is set in runs, and tables that stand beside captions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from evalcite.documents.blocks import Block, DataTable, Paragraph, Role, Span, TableCell
from evalcite.documents.tokens import MARK

MOST_COLUMNS = 200
MOST_ROWS = 1000
"""A sheet or a chart with more is data, and no report."""
CAPTION = re.compile(
    r"(?:table|tab\.) ?(?:[A-Z]\.?)?(?:\d+(?:[-.]\d+)*+|[IVX]+\b) ?(?:[:.：|–—-]|$|(?-i:[A-Z]))"
    r"|表 ?\d+(?:[-.–]\d+)*+(?:[ :：.、]|$|[^，。]*$)",
    re.IGNORECASE,
)

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_TEN = re.compile(r"(?:^|[^\d.,A-WYZa-wyz@-])10$")


def shifted(text: str, before: str, height: float) -> str:
    """Text that is set above the line or below it, written so that it does not join the number before it."""
    if not height or not (bare := text.strip()):
        return text
    if height < 0:
        return f" {text}" if re.search(r"(?<![^\W\d_])\d$", before) else text
    if _TEN.search(before) and re.fullmatch(r"[-−–]?\d+", bare):
        return f"^{text}"
    if re.fullmatch(r"[\d, ]+", bare):
        return text.translate(_RAISED)
    return text if re.fullmatch(f"(?:{MARK})*|st|nd|rd|th|%", bare) else f" {text} "


def joined(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Editors cut text into runs anywhere, even within an address. This puts like runs together again."""
    found: list[Span] = []
    for span in spans:
        if found and span.kind == "text" and found[-1]._replace(text=span.text) == span:
            found[-1] = span._replace(text=found[-1].text + span.text)
        elif span.text or span.kind != "text":
            found.append(span)
    return tuple(found)


def plain(spans: Iterable[Span]) -> str:
    parts = (
        span.text if span.kind == "text" else " " for span in spans if span.kind not in ("link", "comment")
    )
    return " ".join("".join(parts).split())


def cell_of(paragraphs: Sequence[Paragraph], line: int, is_header: bool = False) -> TableCell:
    spans = [span for each in paragraphs for span in (Span("break", "", each.line), *each.spans)][1:]
    notes = tuple(note for each in paragraphs for note in each.footnotes)
    line = paragraphs[0].line if paragraphs else line
    return TableCell(plain(spans), is_header, line=line, spans=tuple(spans), footnotes=notes)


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
    own = [cell.spans or [Span("text", cell.text, cell.line)] for cell in filled]
    spans = tuple(span for each in own for span in (Span("text", " | ", each[0].line), *each))[1:]
    notes = tuple(note for cell in filled for note in cell.footnotes)
    role: Role = "row" if len(filled) > 1 else "body"
    return Paragraph(plain(spans), role, line=filled[0].line, spans=spans, footnotes=notes)
