"""Lay the cells of a `tabular` out as a rectangle."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from evalcite.documents.blocks import MOST_COLUMNS, DataTable, TableCell
from evalcite.documents.formats.latex.tokens import Token
from evalcite.documents.formats.spans import Spans, words

_MOST_HEADER_ROWS = 4


@dataclass
class OpenCell:
    """A cell while it is being read."""

    start: Token
    content: Spans = field(default_factory=Spans)
    columns: int = 1
    rows: int = 1
    """Negative if it reaches upwards."""


class Tabular:
    def __init__(self, start: Token) -> None:
        self.rows = [[OpenCell(start)]]
        self._first_rule = 0
        self._kept = 0

    @property
    def entry(self) -> OpenCell:
        return self.rows[-1][-1]

    @property
    def width(self) -> int:
        return min(max(sum(max(entry.columns, 1) for entry in row) for row in self.rows), MOST_COLUMNS)

    def rule(self) -> None:
        if not self._first_rule and len(self.rows) <= 3 * _MOST_HEADER_ROWS:
            self._first_rule = len(self._filled())

    def end_part(self, command: str) -> None:
        """A `longtable` starts with the heads and feet of its pages. Only the first head is kept."""
        if self._kept or "foot" in command:
            self.rows[self._kept :] = [[OpenCell(self.entry.start)]]
        else:
            self._kept = len(self.rows) - 1
            self.rule()

    def table(self, depth: int) -> DataTable:
        rows = self._filled()
        header = self._header_rows(rows)
        placed: list[dict[int, TableCell]] = [{} for _ in rows]
        tall = []
        for number, row in enumerate(rows):
            for entry in row[:MOST_COLUMNS]:
                start = len(placed[number])
                columns = range(start, min(start + max(entry.columns, 1), MOST_COLUMNS))
                cell = entry.content.cell(number < header, row[-1].start.line, row[-1].start.file)
                placed[number] |= dict.fromkeys(columns, cell)
                tall += (
                    [(number, entry.rows, columns, cell)] if entry.rows != 1 and cell.text and columns else []
                )
        for number, height, columns, cell in tall:
            below = range(number + 1, min(number + height, len(rows)))
            for other in below if height > 0 else range(number - 1, max(number + height, -1), -1):
                if any(placed[other][column].text for column in columns if column in placed[other]):
                    break
                placed[other] |= dict.fromkeys(columns, cell)
        width = max((max(row) + 1 for row in placed), default=0)
        cells = [[row.get(at) or _blank(row[0]) for at in range(width)] for row in placed]
        return DataTable(cells, depth=depth)

    def _filled(self) -> list[list[OpenCell]]:
        return [row for row in self.rows if len(row) > 1 or row[0].content.line]

    def _header_rows(self, rows: Sequence[Sequence[OpenCell]]) -> int:
        """Those above the first rule, unless that only sets off a total."""
        if not 0 < self._first_rule < min(len(rows), _MOST_HEADER_ROWS + 1):
            return 0
        texts = (words(entry.content.spans) for row in rows[1 : self._first_rule] for entry in row)
        divides = any(entry.columns > 1 for entry in rows[0])
        return (
            self._first_rule if divides or not any(re.fullmatch(r"[\d.% ±]+", text) for text in texts) else 1
        )


def _blank(beside: TableCell) -> TableCell:
    return TableCell(line=beside.line, file=beside.file)
