"""Lay the cells of a `tabular` out as a rectangle, and give each table its caption."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from evalcite.documents.blocks import Block, DataTable, Paragraph, TableCell
from evalcite.documents.formats.latex.tokens import Token
from evalcite.documents.formats.spans import Spans, words

_MOST_COLUMNS = 200
_MOST_HEADER_ROWS = 4


@dataclass
class Entry:
    """A cell while it is being read."""

    start: Token
    content: Spans = field(default_factory=Spans)
    columns: int = 1
    rows: int = 1
    """Negative if it reaches upwards."""


class Tabular:
    def __init__(self, start: Token) -> None:
        self.rows = [[Entry(start)]]
        self._first_rule = 0
        self._kept = 0

    @property
    def entry(self) -> Entry:
        return self.rows[-1][-1]

    def rule(self) -> None:
        self._first_rule = self._first_rule or len(self._filled())

    def end_part(self, command: str) -> None:
        """A `longtable` starts with the heads and feet of its pages. Only the first head is kept."""
        if self._kept or "foot" in command:
            self.rows[self._kept :] = [[Entry(self.entry.start)]]
        else:
            self._kept = len(self.rows) - 1
            self.rule()

    def table(self, depth: int) -> DataTable:
        rows = self._filled()
        header = self._header_rows(rows)
        placed: list[dict[int, TableCell]] = [{} for _ in rows]
        tall = []
        for number, row in enumerate(rows):
            for entry in row:
                start = len(placed[number])
                columns = range(start, min(start + max(entry.columns, 1), _MOST_COLUMNS))
                cell = _cell(entry, row[-1].start, number < header)
                placed[number] |= dict.fromkeys(columns, cell)
                tall += [(number, entry.rows, columns, cell)] if entry.rows != 1 else []
        for number, height, columns, cell in tall:
            below = range(number + 1, min(number + height, len(rows)))
            for other in below if height > 0 else range(number - 1, max(number + height, -1), -1):
                if any(placed[other][column].text for column in columns if column in placed[other]):
                    break
                placed[other] |= dict.fromkeys(columns, cell)
        width = max((max(row) + 1 for row in placed), default=0)
        cells = [[row.get(at) or _blank(row[0]) for at in range(width)] for row in placed]
        return DataTable(cells, depth=depth)

    def _filled(self) -> list[list[Entry]]:
        return [row for row in self.rows if len(row) > 1 or row[0].content.line]

    def _header_rows(self, rows: Sequence[Sequence[Entry]]) -> int:
        """Those above the first rule, unless that only sets off a total."""
        if not 0 < self._first_rule < min(len(rows), _MOST_HEADER_ROWS + 1):
            return 0
        texts = (words(entry.content.spans) for row in rows[1 : self._first_rule] for entry in row)
        divides = any(entry.columns > 1 for entry in rows[0])
        return (
            self._first_rule if divides or not any(re.fullmatch(r"[\d.% ±]+", text) for text in texts) else 1
        )


def _cell(entry: Entry, row: Token, is_header: bool) -> TableCell:
    content = entry.content
    line, file = (content.line, content.file) if content.line else (row.line, row.file)
    return TableCell(words(content.spans), is_header, line=line, spans=tuple(content.spans), file=file)


def _blank(beside: TableCell) -> TableCell:
    return TableCell(line=beside.line, file=beside.file)


def with_captions(blocks: Sequence[Block], captions: Collection[int]) -> list[Block]:
    """The blocks of one float, in which captions stand either all before their tables or all after.

    `captions` holds the `id` of each paragraph that is one.
    """
    parts = [block for block in blocks if id(block) in captions or isinstance(block, DataTable)]
    titles: dict[int, Paragraph] = {}
    title = None
    for block in parts if parts and id(parts[0]) in captions else reversed(parts):
        if isinstance(block, Paragraph):
            title = block
        elif title and not block.title:
            titles[id(block)] = title
    used = set(map(id, titles.values()))
    return [
        replace(block, caption=titles[id(block)].text, title=titles[id(block)])
        if isinstance(block, DataTable) and id(block) in titles
        else block
        for block in blocks
        if id(block) not in used
    ]
