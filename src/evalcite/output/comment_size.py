"""Fit blocks into a comment. Folded detail gives way first, and whatever is left out is counted."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from msgspec.structs import replace

from evalcite.core.language import Phrase
from evalcite.output import markdown
from evalcite.output.blocks import Block, Bullets, Cell, Fold, Footnote, Quote, Table, Text, as_cell

_Item = TypeVar("_Item")

MOST_BYTES = 64_000
"""GitHub takes 65,536 characters. Bytes are never fewer, and the rest is room for a workflow's marker."""

_LONGEST_CELL, _LONGEST_TEXT = 200, 2000
_ALL = 1000
_ROWS = [(_ALL, folded) for folded in (_ALL, 400, 200, 100, 50, 20, 5)] + [(100, 5), (30, 0)]
"""How many rows a table keeps in the open and in a fold, from the most generous to the least."""
_ROWS_BESIDE_QUOTES = 50
"""Quoted replies give way before a folded table gets shorter than this."""

NO_ROOM = Phrase("These do not fit in a comment.", "这些内容超出评论长度。")
MORE = Phrase("… and {count} more, which --json lists.", "……另有 {count} 项，见 --json。")
CUT = Phrase(
    "The rest does not fit in a comment. --json has it all.", "其余内容超出评论长度，完整结果见 --json。"
)


def fitted(blocks: Sequence[Block]) -> str:
    for open_rows, folded_rows in _ROWS:
        kept = list(_shortened(blocks, open_rows, folded_rows))
        if _size(text := markdown.render(kept)) <= MOST_BYTES:
            return text
    return markdown.render([*_opening(kept), Text(CUT())])


def _shortened(blocks: Sequence[Block], rows: int, folded_rows: int) -> Iterator[Block]:
    for block in blocks:
        left_out = 0
        match block:
            case Fold(_, inner) if folded_rows < _ROWS_BESIDE_QUOTES and Quote in map(type, inner):
                yield replace(block, blocks=[Text(NO_ROOM())])
            case Fold(_, inner):
                yield replace(block, blocks=list(_shortened(inner, folded_rows, folded_rows)))
            case Table(header, whole):
                yield Table(header, [[_cell(as_cell(cell)) for cell in row] for row in whole[:rows]])
                left_out = len(whole) - rows
            case Bullets(items):
                yield Bullets([_cut(item, _LONGEST_TEXT) for item in items[:rows]])
                left_out = len(items) - rows
            case Text(text):
                yield replace(block, text=_cut(text, _LONGEST_TEXT))
            case _:
                yield block
        if left_out > 0:
            yield Text(MORE(count=left_out))


def _opening(blocks: Sequence[Block]) -> Iterator[Block]:
    """As many blocks from the top as fit, each with the footnotes that it cites."""
    notes = {block.label: block for block in blocks if isinstance(block, Footnote)}
    room = MOST_BYTES - _size(CUT()) - 100
    for block in blocks:
        if isinstance(block, Footnote):
            continue
        rows = block.rows if isinstance(block, Table) else []
        labels = [as_cell(cell).note for row in rows for cell in row]
        group = [block, *filter(None, (notes.pop(label, None) for label in labels))]
        if (room := room - _size(markdown.render(group)) - 2) < 0:
            return
        yield from group


def _cell(cell: Cell) -> Cell:
    return replace(cell, text=_cut(cell.text, _LONGEST_CELL))


def _cut(line: _Item, most: int) -> _Item | str:
    """Only bare text is cut, so that no citation is lost."""
    return f"{line[: most - 1]}…" if isinstance(line, str) and len(line) > most else line


def _size(text: str) -> int:
    return len(text.encode("utf-8", "backslashreplace"))
