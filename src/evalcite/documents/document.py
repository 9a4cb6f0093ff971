"""A document: the blocks that its reader found, and what follows from them."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from evalcite.documents.blocks import Block, Paragraph
from evalcite.documents.findings import Unread
from evalcite.documents.prose import Prose
from evalcite.documents.sentences import Comment, Sentence
from evalcite.documents.tables import ParsedTable

LAST_FIELD = r"(?:run|id)\s*=\s*[^\s\]=]*[0-9a-f]{8}"
"""The field that ends a generated footnote's tag."""


class Definition(NamedTuple):
    """The footnote that a marker's label refers to."""

    label: str
    line: int
    start: int | None
    """The offset of `text` in the file's text. None where the markup was taken out of it."""
    text: str
    """In Markdown, all that follows `[^label]:`, as the file has it. In other formats, the note's words."""
    file: str = ""
    """As `Passage.file`."""
    is_printed: bool = True
    """False if it stands where LaTeX drops it."""


class Document:
    def __init__(
        self,
        blocks: Sequence[Block],
        definitions: Sequence[Definition] = (),
        obstacle: str = "",
        unread: Sequence[Unread] = (),
        included: Sequence[str] = (),
    ) -> None:
        """`obstacle` says why this may not be the document that was asked for, but a page in its way.

        `unread` lists the parts that are missing from the blocks, each named as `Passage.file` would be.
        `included` lists the files that were read as parts of it, which are no documents by themselves.
        """
        self.blocks, self.definitions, self.obstacle, self.unread = blocks, definitions, obstacle, unread
        self.included = included

    @cached_property
    def headings(self) -> list[tuple[str, ...]]:
        """For each block, the headings that it stands under, outermost first."""
        found, titles = [], dict[int, str]()
        for block in self.blocks:
            if isinstance(block, Paragraph) and block.level:
                titles = {level: title for level, title in titles.items() if level < block.level}
                titles[block.level] = block.text
            found.append(tuple(titles.values()))
        return found

    @property
    def sentences(self) -> Sequence[Sentence]:
        return self._prose.sentences

    @property
    def tables(self) -> Sequence[ParsedTable]:
        """Their cells' sentences are among `sentences`."""
        return self._prose.tables

    @property
    def listings(self) -> Sequence[Sentence]:
        """The lines of code and sample output, which are not among `sentences`."""
        return self._prose.listings

    @property
    def comments(self) -> Sequence[Comment]:
        return self._prose.comments

    @property
    def written(self) -> Sequence[Block]:
        """The blocks that the sentences come from. In Markdown, `blocks` are the rendered page's."""
        return self.blocks

    @cached_property
    def _prose(self) -> Prose:
        return Prose(self.written)
