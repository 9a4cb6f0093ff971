"""What HTML and Markdown share: each is read twice, as it is rendered and as it is written."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from evalcite.documents.blocks import Block
from evalcite.documents.document import Definition, Document
from evalcite.documents.findings import Unread


class _Written(Protocol):
    blocks: list[Block]
    definitions: list[Definition]
    unread: list[Unread]


class MarkupDocument(Document):
    """Its blocks are those of the rendered page, from which claims quote.

    Rendering loses lines, markers and comments, so its sentences come from the blocks as they are written.
    Each is read only when it is asked for.
    """

    obstacle, included = "", ()
    _written: _Written

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def definitions(self) -> Sequence[Definition]:  # type: ignore[override]
        return self._written.definitions

    @cached_property
    def unread(self) -> Sequence[Unread]:  # type: ignore[override]
        return self._written.unread

    @property
    def written(self) -> Sequence[Block]:
        return self._written.blocks
