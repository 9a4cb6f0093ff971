"""A table as its reader sees it: what heads each column, what names each row, and each cell's numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from evalcite.documents.numbers.quantities import Quantity
from evalcite.documents.sentences import Outline, Sentence
from evalcite.documents.text import MARKER, OPAQUE

_WORD = re.compile(r"[^\W\d_]")
# What may stand beside the numbers of a cell that still holds figures alone
_TRIMMING = re.compile(r"\b(?:CI|n|SD|SE|std|pp|pts?|to|vs)\b|\([^()]*\)", re.IGNORECASE)


class Number(NamedTuple):
    sentence: Sentence
    quantity: Quantity

    @property
    def line(self) -> int:
        return self.sentence.line(self.quantity.start)

    @property
    def is_bold(self) -> bool:
        return self.sentence.is_bold(self.quantity.start)


@dataclass(frozen=True, eq=False)
class ParsedCell:
    """A cell that spans rows or columns is one object in each of its places."""

    sentences: Sequence[Sentence]
    line: int
    is_header: bool = False

    @cached_property
    def text(self) -> str:
        return re.sub(f"[{MARKER}{OPAQUE}]", "", "".join(each.text for each in self.sentences)).strip()

    @cached_property
    def numbers(self) -> list[Number]:
        return [Number(sentence, number) for sentence in self.sentences for number in sentence.numbers]

    @property
    def is_bold(self) -> bool:
        return any(sentence.bold for sentence in self.sentences)

    @cached_property
    def is_figure(self) -> bool:
        """True for `0.91`, `9/15 (60%)` and `64.9 ± 0.1`. False for `Llama 2` and `5-shot`."""
        rest = "".join(sentence.text for sentence in self.sentences)
        for number in self.numbers:
            rest = rest.replace(number.quantity.text, "", 1)
        return bool(self.numbers) and not _WORD.search(_TRIMMING.sub("", rest))


@dataclass(frozen=True, eq=False)
class ParsedRow:
    cells: Sequence[ParsedCell]
    labels: Sequence[str]
    """The cells that name it. If it starts with blank cells, it goes on under the labels of the row above."""
    section: str
    """The nearest row above that only names a group of rows, such as "Open models"."""

    @property
    def line(self) -> int:
        """That of its last figure, since a label may span the rows around it."""
        figures = [cell.line for cell in self.cells if cell.is_figure]
        return figures[-1] if figures else max(cell.line for cell in self.cells)


@dataclass(frozen=True, eq=False)
class ParsedTable:
    cells: Sequence[Sequence[ParsedCell]]
    """With the header's. The rows are all of one length."""
    caption: Sequence[Sentence]
    outline: Outline

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        """The headings over each column, from the top."""
        header = [[cell.text for cell in row] for row in self.cells[: self._header_rows]]
        # Markdown has no spans, so a heading over several columns is followed by blanks.
        for upper, lower in pairwise(header):
            for at in range(2, len(upper)):
                if not upper[at] and lower[at] and lower[at - 1]:
                    upper[at] = upper[at - 1]
        return [tuple(dict.fromkeys(filter(None, headings))) for headings in zip(*header, strict=True)]

    @cached_property
    def rows(self) -> list[ParsedRow]:
        """Without the header, and without the rows that name a section."""
        return list(self._rows())

    @cached_property
    def _header_rows(self) -> int:
        """The first row, those marked as headers, and any that divides a heading above it."""
        count = 1
        for above, row in zip(self.cells, self.cells[1:-1], strict=False):
            is_marked = all(cell.is_header or not cell.text for cell in row)
            has_room = len(set(above)) < len(above) or not row[0].text or not any(cell.text for cell in above)
            divides = has_room and not any(cell.is_figure for cell in row) and self._has_figures
            if _names_section(row) or not (is_marked or divides):
                break
            count += 1
        return count

    @cached_property
    def _has_figures(self) -> bool:
        return any(cell.is_figure for row in self.cells[1:] for cell in row[1:])

    def _rows(self) -> Iterator[ParsedRow]:
        section, above = "", [""] * len(self.cells[0])
        for cells in self.cells[self._header_rows :]:
            if _names_section(cells) or (self._has_figures and _heads_again(cells, self.cells[0])):
                section = next(cell.text for cell in cells if cell.text)
                continue
            start = next((at for at, cell in enumerate(cells) if cell.text), 0)
            own = [cell.text if at == 0 or _is_label(cell) else "" for at, cell in enumerate(cells)]
            above = above[:start] + own[start:]
            yield ParsedRow(cells, list(dict.fromkeys(filter(None, above))), section)


def _is_label(cell: ParsedCell) -> bool:
    return not cell.is_figure and bool(_WORD.search(cell.text))


def _names_section(row: Sequence[ParsedCell]) -> bool:
    """One label and blanks. A label and dashes are a row with no results, unless the label is bold."""
    filled = {cell for cell in row if cell.text.strip("-–— ")}
    if len(row) < 3 or len(filled) != 1 or not _is_label(label := filled.pop()):
        return False
    return label in row[:2] and (label.is_bold or all(cell is label or not cell.text for cell in row))


def _heads_again(row: Sequence[ParsedCell], header: Sequence[ParsedCell]) -> bool:
    """Whether it is a second header, part of the way down."""
    filled = [cell for cell in row if cell.text]
    if len(filled) < 2 or not all(map(_is_label, filled)):
        return False
    return row[0].text == header[0].text != "" or all(cell.is_bold or cell.is_header for cell in filled)
