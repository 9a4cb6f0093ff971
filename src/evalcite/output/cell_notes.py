"""The footnotes of a cell in a sheet, where no marker can stand beside a number."""

import re
from collections.abc import Iterator, Sequence

from evalcite.core.escape import one_line
from evalcite.output.citation import Citation
from evalcite.output.lines import Line, Piece, as_text, pieces

_LEADING_NUMBER = re.compile(r"[-+]?\d")


def noted(line: Line) -> tuple[list[Piece], list[str]]:
    """The cell's pieces, and a note for each citation. A number that opens the cell needs no mark."""
    own = [piece for piece in pieces(line) if piece != ""]
    cited = [piece for piece in own if isinstance(piece, Citation)]
    notes = [one_line(f"{each.text} {each.tag}") for each in cited]
    if not cited or (len(cited) == 1 and _opens(cited[0], own)):
        return own, notes
    return list(_marked(own)), [f"[{at}] {note}" for at, note in enumerate(notes, 1)]


def _opens(cited: Citation, own: Sequence[Piece]) -> bool:
    """A citation without a value of its own backs the text before it."""
    is_first = own[0] is cited or (not cited.value and len(own) == 2)
    return is_first and bool(_LEADING_NUMBER.match(as_text(own)))


def _marked(own: Sequence[Piece]) -> Iterator[Piece]:
    """Within a text, a number in brackets ties each figure to its line of the note."""
    count = 0
    for piece in own:
        count += isinstance(piece, Citation)
        yield f"{piece.value}[{count}]" if isinstance(piece, Citation) else piece
