"""GitHub's Markdown, and with it any text that is in no other format."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, takewhile

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from evalcite.documents.blocks import Block, DataTable, Paragraph, Role, Span, TableCell
from evalcite.documents.document import LAST_FIELD, Definition, Document
from evalcite.documents.formats.base import Format
from evalcite.documents.formats.html import html_blocks
from evalcite.documents.prose import Prose
from evalcite.documents.sentences import Comment
from evalcite.documents.text import OPAQUE

_MARKER = re.compile(r"\[\^([^\]\[\s]+)\]")
_TAG_END = re.compile(rf"{LAST_FIELD}\\?\]`?")
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*)")
_HIDDEN = {"script", "style", "pre", "svg", "math", "del", "s", "strike"}
_BREAKING = {"br", "p", "div", "li", "tr", "td", "th", "summary", "caption", "dd", "dt", "h1", "h2", "h3"}
_SECTION_EDGES = ("heading_open", "footnote_reference_open", "footnote_reference_close")


class MarkdownDocument(Document):
    """Its blocks are those of the rendered page, from which claims quote.

    Rendering loses lines, markers and comments, so its sentences come from the blocks as they are written.
    Each is read only when it is asked for.
    """

    obstacle, unread, included = "", (), ()

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def blocks(self) -> Sequence[Block]:  # type: ignore[override]
        renderer = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(footnote_plugin)
        return list(html_blocks(renderer.render(self._text.replace("\xa0", " "))))

    @cached_property
    def definitions(self) -> Sequence[Definition]:  # type: ignore[override]
        return self._written.definitions

    @property
    def comments(self) -> Sequence[Comment]:
        return [*self._prose.comments, *self._written.comments]

    @cached_property
    def _prose(self) -> Prose:
        return Prose(self._written.blocks)

    @cached_property
    def _written(self) -> "_Reader":
        return _Reader(self._text)


FORMAT = Format(
    endings=(".md", ".markdown", ".mdown", ".mdx", ".qmd", ".rmd"),
    recognises=lambda _: True,
    read=lambda raw: MarkdownDocument(raw.text),
    carries_citations=True,
)


class _Reader:
    """The blocks as they are written. All that parts two of them, such as code, gives an empty paragraph."""

    def __init__(self, text: str) -> None:
        self.blocks: list[Block] = []
        self.definitions: list[Definition] = []
        self.comments: list[Comment] = []
        """Those that stand alone, each with the lines of the block after it."""
        self._waiting: list[Comment] = []
        """Those whose block has not come."""
        self._references: dict[str, object] = {}
        self._text = text
        self._starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
        self._defining = self._level = self._depth = 0
        tokens = iter(_parser().parse(text, self._references))
        for token in tokens:
            self._take(token, tokens)
        self.comments += self._waiting

    def _take(self, token: Token, rest: Iterator[Token]) -> None:
        first, last = token.map or (0, 0)
        alone = token.type == "html_block" and not re.sub(r"(?s)<!--.*?-->", "", token.content).strip()
        if token.map and not alone:
            self.comments += [comment._replace(lines=range(first + 1, last + 1)) for comment in self._waiting]
            self._waiting = []
        match token.type:
            case "table_open":
                self._table(list(takewhile(lambda token: token.type != "table_close", rest)))
            case "footnote_reference_open":
                self._define(token.meta["label"], first, last)
            case "html_block" if alone:
                spans = self._spans(token.content, first)
                self._waiting += [Comment(span.text, span.line) for span in spans if span.kind == "comment"]
            case "fence" | "code_block":
                lines = enumerate(token.content.splitlines(), first + 1 + (token.type == "fence"))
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

    def _spans(self, source: str, first: int) -> tuple[Span, ...]:
        """`first` counts the lines before the source."""
        spans: list[Span] = []
        line, hidden, bold, code_start = first + 1, 0, 0, 0
        for token in _parser().inline.parse(source, _parser(), self._references, []):
            tag = _TAG.match(token.content) if token.type == "html_inline" else None
            name, closes = (tag[2].lower(), bool(tag[1])) if tag else ("", False)
            if token.type == "line":
                line = first + 1 + token.meta["line"]
            elif token.type in ("s_open", "s_close"):
                hidden += token.nesting
            elif token.tag == "strong" or name in ("b", "strong"):
                bold += token.nesting or (-1 if closes else 1)
            elif name in _HIDDEN and not token.content.endswith("/>"):
                hidden = max(hidden + (-1 if closes else 1), 0)
            elif name in _BREAKING:
                spans.append(Span("break", "", line))
            elif name == "code" and closes:
                spans[code_start:] = [span._replace(in_code=True) for span in spans[code_start:]]
            elif name == "code":
                code_start = len(spans)
            elif (span := _span(token, line)) and (hidden <= 0 or span.kind == "comment"):
                spans.append(span._replace(is_bold=True) if bold > 0 else span)
        return tuple(spans)


def _span(token: Token, line: int) -> Span | None:
    match token.type:
        case "text" | "text_special":
            return Span("text", token.content, line)
        case "marker":
            return Span("marker", token.content, line)
        case "code_inline":
            return Span("literal", token.content if len(token.content.split()) == 1 else OPAQUE, line, True)
        case "link_open":
            return Span("link", str(token.attrs["href"]), line)
        case "image":
            return Span("literal", OPAQUE, line)
        case "softbreak" | "hardbreak":
            return Span("wrap" if token.type == "softbreak" else "break", "", line)
        case "html_inline" if token.content.startswith("<!--"):
            return Span("comment", token.content[4:-3].strip(), line)
    return None


@cache
def _parser() -> MarkdownIt:
    """Inline text is parsed on demand, which spares the generated footnotes."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["inline", "text_join"])
    parser.use(front_matter_plugin).use(footnote_plugin, inline=False, move_to_end=False)
    parser.inline.ruler.before("text", "line", _note_line)
    parser.inline.ruler.before("link", "marker", _marker)
    return parser


def _note_line(state: StateInline, silent: bool) -> bool:
    """Code, links and tags may span lines, so counting the line breaks between tokens would not do."""
    line = bisect_left(_line_ends(state.src), state.pos)
    if not silent and state.env.get("line", 0) != line:
        state.env["line"] = line
        state.push("line", "", 0).meta = {"line": line}
    return False


@lru_cache(maxsize=4)
def _line_ends(source: str) -> list[int]:
    return [found.start() for found in re.finditer("\n", source)]


def _marker(state: StateInline, silent: bool) -> bool:
    """Unlike the plugin's rule, this one also takes a marker that has no definition or precedes `(`."""
    found = _MARKER.match(state.src, state.pos, state.posMax)
    if found and not silent:
        state.push("marker", "", 0).content = found[1]
        state.pos = found.end()
    return bool(found) and not silent
