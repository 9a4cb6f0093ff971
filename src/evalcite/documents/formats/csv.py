"""Read a CSV file as tables. In a row's cell of notes, each line starts with the heading of what it backs."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.blocks import MOST_COLUMNS, Block, Paragraph, Span, TableCell
from evalcite.documents.document import Definition, Document
from evalcite.documents.findings import Unread
from evalcite.documents.formats.base import Format, RawDocument
from evalcite.documents.formats.office.cells import with_notes
from evalcite.documents.formats.spans import TAG_END, words
from evalcite.documents.formats.typeset import MOST_ROWS, goes_on, grid
from evalcite.files.tables import header_key, rows_of, unguarded

_Row = tuple[int, list[str]]


def _read(raw: RawDocument) -> Document:
    rows = [(place.line or 1, unguarded(cells)) for place, cells in rows_of(raw.text, raw.name)]
    if len(rows) > MOST_ROWS or any(len(cells) > MOST_COLUMNS for _, cells in rows):
        size = worded(
            f"over {MOST_ROWS:,} rows or {MOST_COLUMNS} columns", f"超过 {MOST_ROWS:,} 行或 {MOST_COLUMNS} 列"
        )
        raise InputError(
            worded(
                f"it has {size}, so it is taken for data. Name the report that quotes it.",
                f"它{size}，因此被视为数据。请指定引用它的报告。",
            ),
            raw.name,
        )
    definitions: list[Definition] = []
    blocks = [block for part in _parts(rows) for block in _blocks(part, definitions)]
    lost = sum(len(TAG_END.findall(cell)) for _, cells in rows for cell in cells) - len(definitions)
    reason = worded(
        f"{lost} of its footnotes name no column. Start each with its column's heading, in square brackets.",
        f"有 {lost} 条脚注没有指明所属的列。请在每条的开头用方括号写上该列的表头。",
    )
    return Document(blocks, definitions, unread=[Unread("", reason)] if lost > 0 else [])


FORMAT = Format((".csv",), lambda _: False, _read)


def _parts(rows: Sequence[_Row]) -> list[list[_Row]]:
    """An empty row ends a table, unless the next has notes, or figures in the table's columns."""
    parts: list[list[_Row]] = []
    columns: set[int] = set()
    is_parted = True
    for line, cells in rows:
        if filled := {column: text for column, cell in enumerate(cells) if (text := cell.strip())}:
            if not parts or (is_parted and not _notes(cells) and not goes_on(columns, filled, is_row=True)):
                parts.append([])
                columns = set()
            parts[-1].append((line, cells))
            columns |= filled.keys()
        is_parted = not filled
    return parts


def _blocks(rows: Sequence[_Row], definitions: list[Definition]) -> Iterator[Block]:
    """Lone cells at the top lead into the table. Its header is the row that the first notes name."""
    while rows and not any(rows[0][1][1:]):
        yield Paragraph(rows[0][1][0], line=rows[0][0])
        rows = rows[1:]
    first = next((at for at, (_, cells) in enumerate(rows) if _notes(cells)), 0)
    notes, above = _notes(rows[first][1]) if rows else [], (cells for _, cells in rows[:first])
    header = max(above, key=lambda cells: sum(any(_notes_on(cell, notes)) for cell in cells), default=[])
    yield from grid([list(_cells(row, header, definitions)) for row in rows])


def _cells(row: _Row, header: Sequence[str], definitions: list[Definition]) -> Iterator[TableCell]:
    """The cells before the first that has a note are names, whatever numbers they hold."""
    line, texts = row
    notes = _notes(texts)
    is_name = bool(notes)
    for column, text in enumerate(texts):
        own = list(_notes_on(header[column] if column < len(header) else "", notes))
        is_name = is_name and not own
        plain = Span("text", "" if _notes([text]) else " ".join(text.split()), line, in_code=is_name)
        spans, found = with_notes([plain], own, f"{line}:{column + 1}", line) if plain.text else ([], [])
        definitions += found
        yield TableCell(words(spans), line=line, spans=tuple(spans))


def _notes(cells: Sequence[str]) -> list[str]:
    return [note for cell in cells if TAG_END.search(cell) for note in cell.splitlines()]


def _notes_on(heading: str, notes: Sequence[str]) -> Iterator[str]:
    """A heading may itself hold brackets, so each that closes is tried."""
    most = header_key(heading).count("]") + 1
    for note in map(str.strip, notes):
        ends = (found.start() for found in islice(re.finditer(r"\]", note), most))
        if end := next((at for at in ends if header_key(note[1:at]) == header_key(heading)), 0):
            yield note[end + 1 :].strip()
