"""What a view says, as blocks of lines. Each writer does its own escaping, so views never have to."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct  # Every command loads these, and a dataclass takes a millisecond to define.

from evalcite.core.escape import one_line
from evalcite.output.citation import About, Citation
from evalcite.output.lines import Line

if TYPE_CHECKING:
    from evalcite.output.html.writer import Html

Tone = Literal["plain", "good", "bad", "warn", "dim"]


class Heading(Struct, frozen=True):
    text: Line
    tone: Tone = "plain"


class Text(Struct, frozen=True):
    text: Line
    tone: Tone = "plain"


class Caution(Text, frozen=True):
    """A paragraph that is set off from the rest."""


class Caption(Text, frozen=True):
    """Small print under a table."""


class Command(Struct, frozen=True):
    """Something to paste into a shell, after a few words on why. It is never wrapped."""

    lead: str
    command: str


class Quote(Struct, frozen=True):
    """Somebody's text, such as a reply, with its line breaks."""

    spans: Sequence[tuple[str, bool]]
    """Its parts, and whether each is marked."""
    mark: Literal["del", "ins"] = "ins"
    tone: Tone = "plain"


class Cell(Struct, frozen=True):
    text: Line
    tone: Tone = "plain"
    note: str = ""
    """The label of the footnote that backs this cell."""
    wraps: bool = False
    """Lets a page break the cell's line in a `FigureTable`, as it does for any cell that holds a name."""
    strong: bool = False
    """In bold, as a lead is."""
    about: About | None = None


class Table(Struct, frozen=True):
    header: Sequence[str]
    """Empty for a table of names and values."""
    rows: Sequence[Sequence[Line | Cell]]


class FigureTable(Table, frozen=True):
    """A table whose first cells name its rows. On a phone, each row becomes a few labelled lines."""

    plots: Sequence[str] = ()
    """SVG for a second column that only a page shows: one for the header, then one for each row."""


class Bullets(Struct, frozen=True):
    items: "Sequence[Line | Bullets]"
    """`Bullets` among them belong to the item before."""


class Footnote(Struct, frozen=True):
    label: str
    text: str
    tag: str


class Fold(Struct, frozen=True):
    """Detail that a page hides until it is asked for. Under a `Heading`, Markdown leaves it in the open."""

    summary: str | Heading
    blocks: "Sequence[Block]"
    open: bool = False


class Section(Struct, frozen=True):
    """A chapter of a document. The headings in it are a level lower."""

    title: Line
    blocks: "Sequence[Block]"
    anchor: str
    kind: str = ""
    """Its class in a page."""


class Plot(Struct, frozen=True):
    """A picture, which only a page shows."""

    svg: str
    caption: str


class Widget(Struct, frozen=True):
    """A part of a page that its feature draws, and the blocks that other formats write in its place."""

    draw: "Callable[[Html], str]"
    instead: "Sequence[Block]" = ()


Block: TypeAlias = (
    Heading | Text | Command | Quote | Table | Bullets | Footnote | Fold | Section | Plot | Widget
)


class Silence(Struct, frozen=True, order=True):
    """Tells the audit not to raise a finding."""

    code: str
    reason: str

    def comment(self, scope: str = "") -> str:
        """Its words in any format's comment. With the scope `-file`, it holds for the whole file."""
        return f"evalcite-ignore{scope} {self.code}: {one_line(self.reason)}"


class Document(Struct, frozen=True):
    """A whole file. Its writer adds the footnotes of the citations in it."""

    title: Line
    blocks: Sequence[Block]
    subtitle: Line = ""
    notes_title: str = ""
    """The heading under which a page lists the footnotes."""
    style: Path | None = None
    script: Path | None = None
    silences: Sequence[Silence] = ()
    """For the whole file."""
    silences_for: Callable[[Citation], Sequence[Silence]] | None = None
    """For the block that holds a citation."""


def as_cell(cell: Line | Cell) -> Cell:
    return cell if isinstance(cell, Cell) else Cell(cell)
