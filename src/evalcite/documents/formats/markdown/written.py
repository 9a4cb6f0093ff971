"""The blocks of Markdown as it is written, with their lines."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from markdown_it.token import Token

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.blocks import (
    Block,
    DataTable,
    Paragraph,
    Passage,
    Role,
    Span,
    TableCell,
    with_passages,
)
from evalcite.documents.document import LAST_FIELD, Definition
from evalcite.documents.findings import Unread
from evalcite.documents.formats.html.written import WrittenHtml
from evalcite.documents.formats.markdown.inline import inline_spans, parser
from evalcite.documents.formats.markdown.model_card import results_table
from evalcite.documents.sentences import Comment
from evalcite.files.text import line_starts

_TAG_END = re.compile(rf"{LAST_FIELD}\\?\]`?")
_SECTION_EDGES = ("heading_open", "footnote_reference_open", "footnote_reference_close")
_TABLE_TAG = re.compile(r"<(/?)table\b", re.IGNORECASE)
_MOST_NESTED = 3
_MARKUP = re.compile(r"\*\*|\[\^|\]\(|`|~~|\\pm")
# A table that holds these only lays out a page.
_MARKDOWN_BLOCK = re.compile(r"^ {0,3}(?:```|~~~|#{1,6} |[ |:]*-[-: ]*\|[-:| ]*$)", re.MULTILINE)


class WrittenMarkdown:
    """All that parts two blocks, such as code, gives an empty paragraph."""

    def __init__(self, text: str) -> None:
        self.blocks: list[Block] = []
        self.definitions: list[Definition] = []
        self.comments: list[Comment] = []
        """Those that stand alone, each with the lines of the block after it."""
        self.unread: list[Unread] = []
        self._waiting: list[Comment] = []
        """Those whose block has not come."""
        self._references: dict[str, object] = {}
        self._text = text
        self._starts = line_starts(text)
        self._table_tags = [(tag.start(), bool(tag[1])) for tag in _TABLE_TAG.finditer(text)]
        self._defining = self._level = self._depth = self._read_to = 0
        tokens = iter(parser().parse(text, self._references))
        for token in tokens:
            self._take(token, tokens)
        self.comments += self._waiting

    def _take(self, token: Token, rest: Iterator[Token]) -> None:
        first, last = token.map or (0, 0)
        alone = token.type == "html_block" and not re.sub(r"(?s)<!--.*?-->", "", token.content).strip()
        if token.map and not alone:
            end = (token.type == "html_block" and self._table_end(first, last)) or last
            self.comments += [comment._replace(lines=range(first + 1, end + 1)) for comment in self._waiting]
            self._waiting = []
        match token.type:
            case _ if token.map and first < self._read_to:
                pass
            case "front_matter":
                self._model_card(token.content)
            case "table_open":
                self._table(list(takewhile(lambda token: token.type != "table_close", rest)))
            case "footnote_reference_open":
                self._define(token.meta["label"], first, last)
            case "html_block" if alone:
                spans = self._spans(token.content, first)
                self._waiting += [Comment(span.text, span.line) for span in spans if span.kind == "comment"]
            case "html_block" if self._html(token, first, last):
                pass
            case "fence" | "code_block":
                lines = enumerate(
                    token.content.removesuffix("\n").split("\n"), first + 1 + (token.type == "fence")
                )
                self.blocks += [Paragraph(text, "code", depth=self._depth, line=at) for at, text in lines]
            case "inline" | "html_block":
                self._paragraph(token.content, first)
        self._level = int(token.tag[1]) if token.type == "heading_open" else 0
        self._depth += token.nesting if token.tag in ("ul", "ol") else 0
        if token.type not in ("paragraph_open", "inline", "paragraph_close"):
            role: Role = "break" if token.type in _SECTION_EDGES else "body"
            self.blocks.append(Paragraph("", role, depth=self._depth))

    def _define(self, label: str, first: int, last: int) -> None:
        opening = f"[^{label}]:"
        start = self._text.index(opening, self._starts[first]) + len(opening)
        text = self._text[start : self._starts[last]].rstrip()
        self.definitions.append(Definition(label, first + 1, start, text))
        self._defining = last

    def _paragraph(self, source: str, line: int) -> None:
        """Up to its tag a generated footnote is not prose, and is checked field by field."""
        if line < self._defining and (tag := _TAG_END.search(source)):
            source, line = source[tag.end() :], line + source.count("\n", 0, tag.end())
        if source:
            role: Role = "heading" if self._level else "body"
            spans = self._spans(source, line)
            self.blocks.append(Paragraph("", role, self._level, self._depth, line=line + 1, spans=spans))

    def _table(self, tokens: Sequence[Token]) -> None:
        rows: dict[int, list[TableCell]] = {}
        for token in tokens:
            if token.type == "inline" and token.map:
                line = token.map[0]
                cell = TableCell(line=line + 1, spans=self._spans(token.content, line))
                rows.setdefault(line, []).append(cell)
        self.blocks.append(DataTable(list(rows.values()), depth=self._depth))

    def _html(self, token: Token, first: int, last: int) -> bool:
        """Reads a table or a listing as HTML. Blank lines may have cut a table into several blocks."""
        if token.content.lstrip().startswith("<pre"):
            self.blocks += WrittenHtml(token.content, first + 1).blocks
            return True
        if not (end := self._table_end(first, last)):
            return False
        source = token.content + self._text[self._starts[last] : self._starts[end]]
        if _MARKDOWN_BLOCK.search(source):
            return False
        html = WrittenHtml(source, first + 1)
        self.unread += html.unread
        for block in html.blocks:
            self.blocks.append(replace(with_passages(block, self._with_markdown), depth=self._depth))
        self._read_to = end
        return True

    def _table_end(self, first: int, last: int) -> int:
        """The line after the tables that start in these lines. 0 if none does."""
        depth = end = 0
        for at in range(bisect_left(self._table_tags, (self._starts[first],)), len(self._table_tags)):
            offset, closes = self._table_tags[at]
            if not depth and offset >= self._starts[last]:
                break
            if depth > _MOST_NESTED and offset >= self._starts[last]:
                break
            if depth or not closes:
                depth, end = depth + (-1 if closes else 1), max(bisect_left(self._starts, offset + 1), last)
        return last if depth else end

    def _with_markdown(self, passage: Passage) -> Passage:
        """Footnote markers, bold text and links are written in Markdown even within HTML."""
        spans: list[Span] = []
        for span in passage.spans:
            if span.kind == "text" and not span.in_code and _MARKUP.search(span.text):
                parts = self._spans(span.text.replace("<", "&lt;"), span.line - 1)
                spans += [part._replace(is_bold=part.is_bold or span.is_bold) for part in parts]
            else:
                spans.append(span)
        return replace(passage, spans=tuple(spans))

    def _model_card(self, front_matter: str) -> None:
        try:
            self.blocks += results_table(front_matter)
        except InputError as error:
            self.unread.append(
                Unread(
                    "",
                    worded(
                        f"its `model-index` is not read: {error.message}",
                        f"未读取它的 `model-index`：{error.message}",
                    ),
                )
            )

    def _spans(self, source: str, first: int) -> tuple[Span, ...]:
        return inline_spans(source, first, self._references)
