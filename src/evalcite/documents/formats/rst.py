"""reStructuredText, as docutils parses it. Of Sphinx's own directives, only listings are known."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.blocks import Block, DataTable, Paragraph, Role, Span, TableCell
from evalcite.documents.document import Document
from evalcite.documents.findings import Unread
from evalcite.documents.formats.base import Format, RawDocument
from evalcite.documents.formats.html.nesting import refuse_deep
from evalcite.documents.formats.html.written import WrittenHtml
from evalcite.documents.formats.latex import formula
from evalcite.documents.formats.spans import Spans

if TYPE_CHECKING:
    from docutils.nodes import Element, Node

_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,  # A directive could name any file, or an address.
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "halt_level": 5,
    "warning_stream": False,
}
_FIGURE = re.compile(r"\d\.\d|\d ?%|\d/\d")
_LISTING = re.compile(r"\s*\.\. (?:code|code-block|sourcecode|doctest|testcode|testoutput|ipython)::")
_ROLE = re.compile(r"^:[\w:.+-]+:`|\s*<[^<>]*>(?=`)|`_*$")
_LISTS = ("bullet_list", "enumerated_list", "definition_list", "field_list")
_UNSEEN = ("substitution_definition", "target", "label", "image", "math_block", "meta", "footnote_reference")
_NEAR = 3
"""docutils places a node by its first line or its last, and within a table or a directive a little off."""


class _Reader:
    def __init__(self, text: str) -> None:
        self.unread: list[Unread] = []
        self._lines, self._at = text.split("\n"), 1

    def blocks(self, parent: "Element", level: int = 0, depth: int = 0) -> Iterator[Block]:
        from docutils import nodes

        for node in (child for child in parent.children if isinstance(child, nodes.Element)):
            match node.tagname:
                case name if name in _UNSEEN:
                    pass
                case "section":
                    yield from self.blocks(node, level + 1, depth)
                case "table":
                    yield from self._tables(node, depth)
                case "system_message":
                    yield from self._refused(node, depth)
                case "literal_block" | "doctest_block":
                    yield from self._listing(node.astext(), self._line_of(node), depth)
                case "raw" if "html" in node["format"]:
                    yield from self._html(node)
                case "raw":
                    self._pass_over(node.astext(), self._line_of(node))
                case "comment":
                    line = self._line_of(node)
                    yield Paragraph(line=line, spans=(Span("comment", node.astext(), line),))
                case "title" if parent.tagname == "section":
                    yield self._spans(node).paragraph("heading", level)
                case _ if isinstance(node, nodes.TextElement):
                    role: Role = "item" if depth else "body"
                    yield self._spans(node).paragraph(role, depth=depth)
                case name:
                    yield from self.blocks(node, level, depth + (name in _LISTS))

    def _line_of(self, node: "Element") -> int:
        """The line nearest to where docutils puts the node that has its first words."""
        source = node.rawsource if node.tagname not in ("literal_block", "raw") else node.astext()
        first, *rest = (source or node.astext()).strip().split("\n")
        guess = node.line or self._at
        near = range(max(guess - len(rest) - _NEAR, 1), min(guess + 2 * _NEAR, len(self._lines)) + 1)
        found = [line for line in near if first.strip() in self._lines[line - 1]]
        self._at = min(found, key=lambda line: (line < self._at, abs(line - guess)), default=guess)
        return self._at

    def _spans(self, node: "Element", spans: Spans | None = None) -> Spans:
        spans = spans or Spans()
        self._line_of(node)
        self._inline(node, spans, in_code=False, is_bold=False)
        return spans

    def _inline(self, node: "Node", spans: Spans, in_code: bool, is_bold: bool) -> None:
        from docutils import nodes

        if not isinstance(node, nodes.Element):
            for index, text in enumerate(node.astext().split("\n")):
                if index:
                    self._at += 1
                    spans.add(Span("wrap", "", self._at))
                spans.write(text, self._at, in_code, is_bold)
        elif node.tagname == "problematic":  # A role of Sphinx's, or a link to another page.
            spans.write(_ROLE.sub("", node.astext()).strip("`"), self._at, in_code, is_bold)
            self._at += node.astext().count("\n")
        elif node.tagname == "math":
            spans.extend(formula(node.astext(), self._at))
            self._at += node.astext().count("\n")
        elif node.tagname in ("superscript", "subscript"):
            spans.add_script([Span("text", node.astext(), self._at)], node.tagname == "superscript")
        elif node.tagname == "reference" and node.astext() == node.get("refuri"):
            spans.add(Span("literal", node.astext(), self._at))
        elif node.tagname not in _UNSEEN:
            for child in node.children:
                self._inline(
                    child, spans, in_code or node.tagname == "literal", is_bold or node.tagname == "strong"
                )
            if address := node.get("refuri"):
                spans.add(Span("link", address, self._at))

    def _tables(self, table: "Element", depth: int) -> Iterator[DataTable]:
        from docutils import nodes

        titles = [self._spans(node).paragraph("body") for node in _children(table, "title")]
        for group in _children(table, "tgroup"):
            rows = [row for part in _children(group, "thead", "tbody") for row in _children(part, "row")]
            places: list[dict[int, TableCell]] = [{} for _ in rows]
            for index, row in enumerate(rows):
                start, column = self._row_line(row, is_first=not index), 0
                for entry in _children(row, "entry"):
                    spans = Spans()
                    for part in entry.findall(nodes.TextElement):
                        if isinstance(part, nodes.Inline) or isinstance(part.parent, nodes.system_message):
                            continue
                        self._at = start
                        spans.add(Span("wrap", "", start))
                        self._inline(
                            part, spans, in_code=isinstance(part, nodes.literal_block), is_bold=False
                        )
                    cell = spans.cell(row.parent.tagname == "thead", start)
                    while column in places[index]:
                        column += 1
                    for below in places[index : index + 1 + entry.get("morerows", 0)]:
                        below |= dict.fromkeys(range(column, column + 1 + entry.get("morecols", 0)), cell)
                self._at = start
            cells = [[row.get(column) or TableCell() for column in range(group["cols"])] for row in places]
            title = titles[0] if titles else None
            yield DataTable(cells, title.text if title else "", depth, title)

    def _row_line(self, row: "Element", is_first: bool) -> int:
        """The next line that has its first words, since docutils gives all the rows of a CSV table one."""
        from docutils import nodes

        cell = next(row.findall(nodes.paragraph), nodes.paragraph())
        first = cell.rawsource.partition("\n")[0]
        top = row.parent.parent.parent.line or cell.line or 0  # Before 0.23, only the cells have a line.
        start = max(self._at - 1, top - 2) if is_first else self._at
        ahead = range(start, min(start + 100, len(self._lines)))
        return next((at + 1 for at in ahead if first in self._lines[at]), self._at)

    def _listing(self, text: str, first: int, depth: int) -> Iterator[Paragraph]:
        yield from (
            Paragraph(row, "code", depth=depth, line=at) for at, row in enumerate(text.split("\n"), first)
        )

    def _html(self, node: "Element") -> list[Block]:
        refuse_deep(node.astext(), "")
        html = WrittenHtml(node.astext(), self._line_of(node))
        self.unread += html.unread
        return list(html.blocks)

    def _refused(self, message: "Element", depth: int) -> Iterator[Paragraph]:
        """What docutils could not parse, it quotes in its message."""
        for quoted in _children(message, "literal_block"):
            text, quoted.line = quoted.astext(), message.get("line")
            if _LISTING.match(text):
                yield from self._listing(text, self._line_of(quoted), depth)
            elif message["level"] > 2 or ":file:" in text:
                self._pass_over(text, self._line_of(quoted))

    def _pass_over(self, text: str, line: int) -> None:
        if _FIGURE.search(text) or ":file:" in text:
            reason = worded(
                f"line {line}: this table or directive cannot be read. Name the HTML built from it.",
                f"第 {line} 行：无法读取这个表格或指令。请指定由它生成的 HTML。",
            )
            self.unread.append(Unread("", reason))


def _children(parent: Any, *names: str) -> list["Element"]:
    return [child for child in parent.children if child.tagname in names]


def _read(raw: RawDocument) -> Document:
    from docutils.core import publish_doctree

    reader = _Reader(raw.text)
    try:
        tree = publish_doctree(raw.text, settings_overrides=_SETTINGS)
        blocks = list(reader.blocks(tree))
    except RecursionError:
        raise InputError(
            worded("it is nested too deeply. Flatten its lists.", "它的嵌套层数太多。请减少列表的层级。"),
            raw.name,
        ) from None
    if not blocks and "line-length-limit" in tree.astext():
        raise InputError(
            worded("a line has over 10,000 characters. Break it.", "有一行超过 10,000 个字符。请把它断开。"),
            raw.name,
        )
    return Document(blocks, unread=reader.unread)


# A claim's source is still read as plain Markdown, since ledgers hold hashes of that reading.
FORMAT = Format((".rst",), lambda _: False, _read, most_bytes=2**20)
