"""A document's tables as CSV that `evalcite audit` can check.

A row's last cell holds its footnotes, each after the heading of its column, so rows can be sorted.
"""

import re
from collections.abc import Iterator, Sequence

from evalcite.core.escape import one_line
from evalcite.core.language import Phrase
from evalcite.files.tables import to_csv
from evalcite.output import blocks as b
from evalcite.output.cell_notes import noted
from evalcite.output.lines import as_text
from evalcite.output.printed import Grid, Title, printed

_SOURCE = Phrase("source", "来源")
_NUMBER = re.compile(r"[-+]\d+(?:\.\d+)?")

_Row = list[str | float]


def write(document: b.Document) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    return to_csv(_rows(document)).encode("utf-8-sig")


def _rows(document: b.Document) -> Iterator[Sequence[str | float]]:
    """A later table comes after an empty row, and after the words that set it apart."""
    lead, is_first = "", True
    for block, silences in printed(document):
        if isinstance(block, Grid):
            comments = [each.comment() for each in silences]
            comments += [each.comment("-file") for each in document.silences]
            header = list(map(one_line, block.header))
            yield from [] if is_first else [[], *([[lead]] if lead else [])]
            yield from [[*header, _SOURCE()]] if header else []
            yield from (_row(row, header or [""] * len(row), comments) for row in block.rows)
            lead, is_first = "", False
        elif isinstance(block, Title | b.Text) and not isinstance(block, b.Caption):
            text = one_line(as_text(block.text))
            lead = text if isinstance(block, Title) else f"{lead} {text}".lstrip()


def _row(cells: Sequence[b.Cell], header: Sequence[str], comments: Sequence[str]) -> _Row:
    """A figure is a number, so that its sign is not taken for the start of a formula."""
    row, lines = _Row(), list[str]()
    for cell, heading in zip(cells, header, strict=True):
        own, notes = noted(cell.text)
        words = one_line(as_text(own))
        row.append(float(words) if notes and _NUMBER.fullmatch(words) else words)
        lines += [f"[{heading}] {note}" for note in ([*notes, *comments] if notes else [])]
    return [*row, "\n".join(lines)]
