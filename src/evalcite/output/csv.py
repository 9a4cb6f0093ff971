"""A document's tables as CSV. It has no footnotes, so a last column names the runs behind each row."""

import re
from collections.abc import Iterator, Sequence

from evalcite.core.escape import one_line
from evalcite.core.language import Phrase
from evalcite.files.tables import to_csv
from evalcite.output import blocks as b
from evalcite.output.citation import Citation
from evalcite.output.lines import Line, as_text, pieces
from evalcite.output.printed import Grid, Title, printed

_SOURCE = Phrase("source", "来源")
_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+)?")


def write(document: b.Document) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    return to_csv(_rows(document)).encode("utf-8-sig")


def _rows(document: b.Document) -> Iterator[Sequence[str | float]]:
    """A later table comes after an empty row, and after the words that set it apart."""
    lead, is_first = "", True
    for block, _ in printed(document):
        if isinstance(block, Grid):
            yield from [] if is_first else [[], *([[lead]] if lead else [])]
            yield from [[*map(one_line, block.header), _SOURCE()]] if block.header else []
            for row in block.rows:
                tags = (
                    piece.tag for cell in row for piece in pieces(cell.text) if isinstance(piece, Citation)
                )
                yield [*(_value(cell.text) for cell in row), one_line(" ".join(dict.fromkeys(tags)))]
            lead, is_first = "", False
        elif isinstance(block, Title | b.Text) and not isinstance(block, b.Caption):
            lead = f"{lead} {one_line(as_text(block.text))}".lstrip()


def _value(line: Line) -> str | float:
    """A figure is a number, so that its sign is not taken for the start of a formula."""
    words = one_line(as_text(line))
    is_cited = any(isinstance(piece, Citation) for piece in pieces(line))
    return float(words) if is_cited and words[:1] in "+-" and _NUMBER.fullmatch(words) else words
