"""A document as paper shows it: one block after another, with nothing folded, drawn or set aside."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from evalcite.output import blocks as b
from evalcite.output.citation import Citation
from evalcite.output.lines import Line, Piece, pieces

COLOURS: Mapping[b.Tone, str] = {"good": "17713A", "bad": "B8271E", "warn": "8C5A00", "dim": "5B6570"}

_SHORT = 24
"""Rows and footnotes together."""


class Title(NamedTuple):
    """The heading of a section, at level 1, or of a part of one."""

    text: Line
    level: int


class Item(NamedTuple):
    text: Line
    depth: int
    """From 0."""


class Items(NamedTuple):
    items: Sequence[Item]


class Grid(NamedTuple):
    """A table whose rows are all of one length, and whose cells hold their own footnotes."""

    header: Sequence[str]
    rows: Sequence[Sequence[b.Cell]]


Printed: TypeAlias = Title | b.Text | b.Command | Items | Grid


def printed(document: b.Document) -> Iterator[tuple[Printed, list[b.Silence]]]:
    """Each block, with the silences that its citations need."""
    blocks = list(_unfolded(document.blocks, 1))
    notes = {block.label: block for block in blocks if isinstance(block, b.Footnote)}
    used = {cell.note for block in blocks if isinstance(block, b.Table) for cell in _cells(block)}
    needed = document.silences_for or (lambda _: ())
    for block in blocks:
        if isinstance(block, b.Footnote):
            if block.label not in used:
                yield b.Caption(f"{block.text} {block.tag}"), []
            continue
        shown = _grid(block, notes) if isinstance(block, b.Table) else block
        yield shown, sorted({silence for cited in citations(shown) for silence in needed(cited)})


def is_short(grid: Grid) -> bool:
    """Whether the table should stay on one page."""
    return len(grid.rows) + len(citations(grid)) <= _SHORT


def citations(block: Printed) -> list[Citation]:
    return [piece for piece in pieces_of(block) if isinstance(piece, Citation)]


def pieces_of(block: Printed) -> Iterator[Piece]:
    match block:
        case Items(items):
            return pieces([item.text for item in items])
        case Grid(header, rows):
            return pieces([header, *(cell.text for row in rows for cell in row)])
        case b.Command(lead, command):
            return pieces([lead, command])
        case _:
            return pieces(block.text)


def _unfolded(
    blocks: Sequence[b.Block], level: int
) -> Iterator[Title | b.Text | b.Command | Items | b.Table | b.Footnote]:
    for block in blocks:
        match block:
            case b.Section(title, inner):
                yield Title(title, 1)
                yield from _unfolded(inner, 2)
            case b.Heading(text):
                yield Title(text, level)
            case b.Fold(summary, inner):
                yield from _unfolded([b.Heading(summary) if isinstance(summary, str) else summary], level)
                yield from _unfolded(inner, level)
            case b.Widget(_, instead):
                yield from _unfolded(instead, level)
            case b.Bullets():
                yield from [Items(items)] if (items := list(_items(block, 0))) else []
            case b.Quote(spans, _, tone):
                yield from (b.Text(line, tone) for line in "".join(text for text, _ in spans).splitlines())
            case b.Plot() | b.Table(rows=[]):
                pass
            case _:
                yield block


def _items(bullets: b.Bullets, depth: int) -> Iterator[Item]:
    for item in bullets.items:
        yield from _items(item, depth + 1) if isinstance(item, b.Bullets) else [Item(item, depth)]


def _cells(table: b.Table) -> Iterator[b.Cell]:
    return (b.as_cell(cell) for row in table.rows for cell in row)


def _grid(table: b.Table, notes: Mapping[str, b.Footnote]) -> Grid:
    def with_note(cell: b.Cell) -> b.Cell:
        if not (note := notes.get(cell.note)):
            return cell
        return replace(cell, text=[cell.text, Citation("", note.label, note.text, note.tag)])

    width = max(map(len, [table.header, *table.rows]))
    rows = [[with_note(b.as_cell(cell)) for cell in [*row, *[""] * (width - len(row))]] for row in table.rows]
    return Grid([*table.header, *[""] * (width - len(table.header))] if table.header else [], rows)
