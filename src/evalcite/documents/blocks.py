"""What the reader of a format produces: paragraphs and tables, with the markup gone."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias, cast

from evalcite.core.language import Phrase

MOST_COLUMNS = 200
MOST_PLACES = 500_000
"""Rows times columns. A few cells that span can ask for any number."""
TOO_MANY_PLACES = Phrase(
    f"a table has over {MOST_PLACES:,} cells. Split it, or keep it as a CSV file.",
    f"有表格的单元格超过 {MOST_PLACES:,} 个。请拆分，或改存为 CSV 文件。",
)


class Span(NamedTuple):
    """A piece of a passage.

    `literal` is text in which an address is kept. A `marker` holds its footnote's label, and a `link` the
    place that the text beside it points to. `wrap` is where the source ran out of width, and `break` is a
    line break that the author asked for.
    """

    kind: Literal["text", "literal", "marker", "link", "comment", "wrap", "break"]
    text: str
    line: int
    in_code: bool = False
    is_bold: bool = False


@dataclass(frozen=True, eq=False)
class Passage:
    """The text of a paragraph or a cell."""

    text: str = ""
    _: KW_ONLY
    line: int = field(default=0, compare=False)
    """Where it starts, in the format's own unit: a line of the file, or a page of a PDF. 0 if unknown."""
    spans: tuple[Span, ...] = ()
    """Needed only for text that holds markers, code or comments, or that runs over several lines."""
    footnotes: tuple[str, ...] = ()
    """The text of the notes that it links to."""
    file: str = ""
    """The included file that it stands in, as a path from the document's folder. Empty for the document."""

    def as_spans(self) -> tuple[Span, ...]:
        """Its spans, or its text as one."""
        return self.spans or (Span("text", self.text, self.line),)


Role = Literal["body", "heading", "item", "aside", "row", "code", "break"]


@dataclass(frozen=True)
class Paragraph(Passage):
    role: Role = "body"
    """`aside` is small print of any kind, and `row` a line of a table or of preformatted text.
    `code` is a line of a listing, such as sample output, which is no prose.
    `break` has no text: it is a rule, or the end of a section."""
    level: int = 0
    """A heading's rank, from 1."""
    depth: int = 0
    """How many lists it stands in."""
    header: str = ""
    """For a row of a table, the line that names its columns."""


@dataclass(frozen=True, eq=False)
class TableCell(Passage):
    """A cell that spans rows or columns is one object in each of its places."""

    is_header: bool = False


@dataclass(frozen=True, eq=False)
class DataTable:
    rows: Sequence[Sequence[TableCell]]
    """All of one length."""
    caption: str = ""
    depth: int = 0
    title: Paragraph | None = None
    """The caption with its place and its spans, where the reader has them."""


Block: TypeAlias = Paragraph | DataTable


def passages(block: Block) -> list[Passage]:
    """The paragraph itself, or a table's title and cells."""
    if isinstance(block, Paragraph):
        return [block]
    return [*filter(None, [block.title]), *(cell for row in block.rows for cell in row)]


def with_passages(block: Block, change: Callable[[Passage], Passage]) -> Block:
    """The block with each passage changed into another of its class. A cell that spans stays one object."""
    if isinstance(block, Paragraph):
        return cast(Paragraph, change(block))
    cells = {cell: cast(TableCell, change(cell)) for cell in {cell for row in block.rows for cell in row}}
    title = block.title and cast(Paragraph, change(block.title))
    return replace(block, rows=[[cells[cell] for cell in row] for row in block.rows], title=title)
