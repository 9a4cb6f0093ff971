"""Read a CSV file as tables. A line of a row's last cell that starts with a heading is that cell's note."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from evalcite.core.errors import InputError
from evalcite.documents.blocks import Block, Paragraph, Span, TableCell
from evalcite.documents.document import Definition, Document
from evalcite.documents.formats.base import Format, RawDocument
from evalcite.documents.formats.office.cells import with_notes
from evalcite.documents.formats.spans import TAG_END, words
from evalcite.documents.formats.typeset import MOST_COLUMNS, MOST_ROWS, grid
from evalcite.files.tables import rows_of, unguarded

_Row = tuple[int, list[str]]


def _read(raw: RawDocument) -> Document:
    rows = [(place.line or 1, unguarded(cells)) for place, cells in rows_of(raw.text, raw.name)]
    if len(rows) > MOST_ROWS or any(len(cells) > MOST_COLUMNS for _, cells in rows):
        size = f"over {MOST_ROWS:,} rows or {MOST_COLUMNS} columns"
        raise InputError(f"it has {size}, so it is taken for data. Name the report that quotes it.", raw.name)
    definitions: list[Definition] = []
    parts = (list(part) for is_filled, part in groupby(rows, lambda row: any(row[1])) if is_filled)
    return Document([block for part in parts for block in _blocks(part, definitions)], definitions)


FORMAT = Format((".csv",), lambda _: False, _read)


def _blocks(rows: Sequence[_Row], definitions: list[Definition]) -> Iterator[Block]:
    """Lone cells at the top lead into the table."""
    while rows and not any(rows[0][1][1:]):
        yield Paragraph(rows[0][1][0], line=rows[0][0])
        rows = rows[1:]
    has_notes = any(TAG_END.search(cells[-1]) for _, cells in rows)
    yield from grid([list(_cells(row, rows[0][1], has_notes, definitions)) for row in rows])


def _cells(
    row: _Row, header: Sequence[str], has_notes: bool, definitions: list[Definition]
) -> Iterator[TableCell]:
    """The cells before the first that has a note are names, whatever numbers they hold."""
    line, texts = row
    *own, notes = texts if has_notes else [*texts, ""]
    is_name = bool(TAG_END.search(notes))
    for column, text in enumerate(own):
        lead = f"[{header[column] if column < len(header) else ''}] "
        lines = [note.removeprefix(lead) for note in notes.splitlines() if note.startswith(lead)]
        is_name = is_name and not lines
        plain = Span("text", " ".join(text.split()), line, in_code=is_name)
        spans, found = with_notes([plain], lines, f"{line}:{column + 1}", line)
        definitions += found
        yield TableCell(words(spans), line=line, spans=tuple(spans))
