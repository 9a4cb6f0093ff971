"""GitHub's Markdown, and with it any text that is in no other format."""

from collections.abc import Sequence
from functools import cached_property

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from evalcite.documents.blocks import Block
from evalcite.documents.document import Document
from evalcite.documents.formats.base import Format, RawDocument
from evalcite.documents.formats.html.nesting import refuse_deep
from evalcite.documents.formats.html.rendered import html_blocks
from evalcite.documents.formats.markdown.written import WrittenMarkdown
from evalcite.documents.formats.markup import MarkupDocument
from evalcite.documents.sentences import Comment


class MarkdownDocument(MarkupDocument):
    @cached_property
    def blocks(self) -> Sequence[Block]:  # type: ignore[override]
        renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)
        return list(html_blocks(renderer.render(self._text.replace("\xa0", " "))))

    @property
    def comments(self) -> Sequence[Comment]:
        return [*self._prose.comments, *self._written.comments]

    @cached_property
    def _written(self) -> WrittenMarkdown:  # type: ignore[override]
        return WrittenMarkdown(self._text)


def _read(raw: RawDocument) -> Document:
    refuse_deep(raw.text, raw.name)
    return MarkdownDocument(raw.text)


FORMAT = Format(
    endings=(".md", ".markdown", ".mdown", ".mdx", ".qmd", ".rmd"),
    recognises=lambda _: True,
    read=_read,
)
