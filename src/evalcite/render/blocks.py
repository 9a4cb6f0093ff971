"""A report as blocks of plain text. Each output format does its own escaping, so views never have to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

Tone = Literal["plain", "good", "bad", "warn", "dim"]


@dataclass(frozen=True)
class Heading:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Text:
    text: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Command:
    """Something to paste into a shell, after a few words on why. It is never wrapped."""

    lead: str
    command: str


@dataclass(frozen=True)
class Cell:
    text: str
    tone: Tone = "plain"
    note: str = ""
    """The label of the footnote that backs this cell."""


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    """Empty for a table of names and values."""
    rows: Sequence[Sequence[str | Cell]]


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Footnote:
    label: str
    text: str
    tag: str = ""


@dataclass(frozen=True)
class Fold:
    """Detail that a page hides until it is asked for."""

    summary: str
    blocks: "Sequence[Block]"


Block: TypeAlias = Heading | Text | Command | Table | Bullets | Footnote | Fold


def as_cell(cell: str | Cell) -> Cell:
    return cell if isinstance(cell, Cell) else Cell(cell)
