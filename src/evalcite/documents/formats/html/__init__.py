"""HTML, as a browser would show it."""

import re
from collections.abc import Sequence
from functools import cached_property

from evalcite.documents.blocks import Block
from evalcite.documents.document import Document
from evalcite.documents.formats.base import Format, RawDocument
from evalcite.documents.formats.html.nesting import refuse_deep
from evalcite.documents.formats.html.obstacles import obstacle
from evalcite.documents.formats.html.rendered import html_blocks
from evalcite.documents.formats.html.written import WrittenHtml
from evalcite.documents.formats.markup import MarkupDocument

_WHOLE_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)\b", re.I | re.S
)
_PIPE_TABLE = re.compile(r"^[ |:]*-[-: ]*\|[-:| ]*$", re.MULTILINE)


class HtmlDocument(MarkupDocument):
    @cached_property
    def blocks(self) -> Sequence[Block]:  # type: ignore[override]
        return list(html_blocks(self._text))

    @cached_property
    def obstacle(self) -> str:  # type: ignore[override]
        return obstacle(self._text, self.blocks)

    @cached_property
    def _written(self) -> WrittenHtml:  # type: ignore[override]
        return WrittenHtml(self._text)


def _is_html(raw: RawDocument) -> bool:
    """Servers send Markdown as `text/html`, so its ending or one of its tables counts for more."""
    if _WHOLE_PAGE.match(raw.text):
        return True
    if raw.ending in (".md", ".markdown") or _PIPE_TABLE.search(raw.text):
        return False
    return raw.ending in FORMAT.endings or ("html" in raw.content_type and "</" in raw.text)


def _read(raw: RawDocument) -> Document:
    refuse_deep(raw.text, raw.name)
    return HtmlDocument(raw.text)


FORMAT: Format = Format((".html", ".htm"), _is_html, _read, most_bytes=20 * 2**20)
