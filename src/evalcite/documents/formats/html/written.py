"""HTML as it is written: with its lines, bold text, links, comments, footnotes and listings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice
from operator import itemgetter
from typing import NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from evalcite.core.errors import InputError
from evalcite.documents.blocks import Block, DataTable, Paragraph, Span, TableCell
from evalcite.documents.document import Definition
from evalcite.documents.findings import Unread, on_line
from evalcite.documents.formats.captions import with_captions
from evalcite.documents.formats.html.inline import BLOCKS, holds_data, is_visible
from evalcite.documents.formats.html.lines import marked, pieces, unmarked
from evalcite.documents.formats.html.rendered import ENDS, LEVELS, role_of
from evalcite.documents.formats.html.tables import children, grid
from evalcite.documents.formats.latex import formula
from evalcite.documents.formats.spans import Spans, footnote

_NOTE_LINKS = (
    'sup a[href^="#"], a[href^="#"]:has(> sup), a[role="doc-noteref"], a.footnote-ref, a.footnote-reference'
)
# What site generators add: line numbers, links to a heading or back from a note, a second copy of a formula
_FURNITURE = re.compile(r"\b(?:linenos?|headerlink|footnote-back(?:ref)?|katex-html)\b")
_BOLD = re.compile(r"font-weight\s*:\s*(?:bold|[6-9]00)|\b(?:(?:font|fw|ltx_font)[-_])?bold\b(?![-;])")
_FIGURE = re.compile(r"[-+−~≈<>≤≥$]? ?\d[\d.,/ ±]*(?:%|[a-zA-Z×]{1,3})?\+?")
_SCRIPTS = {("msup", 1): "sup", ("msub", 1): "sub", ("msubsup", 1): "sub", ("msubsup", 2): "sup"}
_LONGEST_LABEL, _MOST_NOTE_BLOCKS, _DEEPEST_LIST, _DEEPEST_SCRIPT = 80, 4, 20, 4


class _Open(NamedTuple):
    """An element whose end has not come, and what holds within it."""

    node: LexborNode
    out: Spans | None = None
    """Where text goes, if not into the running paragraph."""
    is_bold: bool = False
    in_code: bool = False
    depth: int = 0
    start: int = 0
    """How many blocks came before it."""
    scripts: int = 0
    """How many superscripts and subscripts it is, or stands in."""


class WrittenHtml:
    def __init__(self, html: str, first_line: int = 1) -> None:
        self.blocks: list[Block] = []
        self.definitions: list[Definition] = []
        self.unread: list[Unread] = []
        self._line = first_line
        self._paragraph = Spans()
        self._within: list[LexborNode] = []
        self._captions: dict[int, Paragraph] = {}
        self._after_span = False
        page = LexborHTMLParser(marked(html, first_line))
        self._markers = {link.mem_id: _target(link) for link in page.css(_NOTE_LINKS)}
        self._notes = self._find_notes(page)
        if page.body:
            for comment in _comments_around(page.body):
                self._comment(comment, self._paragraph)
            self._read(_Open(page.body))

    def _find_notes(self, page: LexborHTMLParser) -> dict[int, str]:
        """The label of each block that a marker points to, or that says it is a note."""
        notes, labels = {}, set(self._markers.values())
        labels |= {node.id for node in page.css('[id][role="doc-footnote"]') if node.id}
        for target in page.css("[id]") if labels else ():
            node: LexborNode | None = target
            while target.id in labels and node and node.tag != "sup" and node.mem_id not in self._markers:
                if node.tag in BLOCKS:
                    notes[node.mem_id] = target.id or ""
                    break
                node = node.parent
        return notes

    def _read(self, root: _Open) -> None:
        """It keeps its own stack, because tags that are never closed nest deeper than Python recurses."""
        stack: list[tuple[_Open, Iterator[LexborNode]]] = [(root, iter([root.node]))]
        while stack:
            around, rest = stack[-1]
            if (node := next(rest, None)) is None:
                stack.pop()
                if stack:
                    self._close(around, stack[-1][0])
            elif node.is_text_node:
                self._text(node.text_content or "", around)
            elif node.is_comment_node:
                self._comment(node, around.out or self._paragraph)
            elif is_visible(node) and (element := self._open(node, around)):
                stack.append((element, node.iter(include_text=True)))

    def _open(self, node: LexborNode, around: _Open) -> _Open | None:
        """None if nothing is left to read within it."""
        tag, attributes = node.tag, node.attributes
        looks = f"{attributes.get('class') or ''} {attributes.get('style') or ''}" if attributes else ""
        if tag in ("svg", "textarea", "title") or _FURNITURE.search(looks):
            return None
        if tag in BLOCKS:
            self._end_block(around)
            self.blocks += [Paragraph("", "break")] if ("open", tag) in ENDS and not around.out else []
        if self._read_whole(node, around):
            return None
        out = around.out or self._paragraph
        if tag == "br":
            out.add(Span("break", "", self._line))
        elif _part_of(node) == ("mfrac", 1):
            out.write("/", self._line)
        elif tag == "a" and (address := attributes.get("href")):
            out.add(Span("link", unmarked(address).strip(), self._line))
        elif tag in BLOCKS and not around.out:
            self._within.append(node)
        is_script = bool(_script(node))
        if is_script and around.scripts >= _DEEPEST_SCRIPT:  # Each would go through all the text in it again.
            out.add(Span("wrap", "", self._line))
        return _Open(
            node,
            Spans() if is_script and around.scripts < _DEEPEST_SCRIPT else around.out,
            around.is_bold or tag in ("b", "strong") or bool(_BOLD.search(looks)),
            around.in_code or tag in ("code", "tt", "kbd", "samp"),
            min(around.depth + (tag in ("ul", "ol")), _DEEPEST_LIST),
            len(self.blocks),
            around.scripts + is_script,
        )

    def _read_whole(self, node: LexborNode, around: _Open) -> bool:
        if node.tag == "a" and node.mem_id in self._markers:
            self._line = next(pieces(node.text(), self._line), (self._line, ""))[0]
            (around.out or self._paragraph).add(Span("marker", self._markers[node.mem_id], self._line))
        elif tex := _tex(node):
            self._line = next(pieces(node.text(), self._line), (self._line, ""))[0]
            (around.out or self._paragraph).extend(formula(tex, self._line))
        elif node.tag == "pre" and not around.out:
            for line, parts in groupby(pieces(node.text(), self._line), itemgetter(0)):
                if text := "".join(part for _, part in parts).rstrip():
                    self.blocks.append(Paragraph(text, "code", depth=around.depth, line=line))
        elif node.tag == "table" and not around.out and holds_data(node) and not node.css_first("pre"):
            self._table(node, around.depth)
        else:
            return False
        return True

    def _close(self, element: _Open, around: _Open) -> None:
        tag = element.node.tag
        self._after_span = tag in ("span", "button", "label") and not element.in_code
        if element.out and element.out is not around.out:
            (around.out or self._paragraph).add_script(element.out.spans, _script(element.node) == "sup")
        elif tag in BLOCKS:
            self._end_block(element)
            if not element.out:
                self._within.pop()
                self._join_parts(element)

    def _join_parts(self, element: _Open) -> None:
        """What a block makes of the blocks within it, once they are all read."""
        tag, start = element.node.tag, element.start - (element.node.tag == "dd")
        is_short = start >= 0 and len(self.blocks) - start <= _MOST_NOTE_BLOCKS
        parts = [block for block in self.blocks[start:] if isinstance(block, Paragraph)] if is_short else []
        is_text = bool(parts) and len(parts) == len(self.blocks) - start
        if is_text and (label := self._notes.get(element.node.mem_id)):
            definition, self.blocks[start:] = footnote(label, parts[0].line, parts)
            self.definitions.append(definition)
        elif is_text and tag == "figcaption":
            self._captions[id(parts[0])] = parts[0]
        elif is_text and tag in ("div", "li", "dd") and len(parts) == 2 and (card := _card(*parts)):
            self.blocks[start:] = [card]
        elif tag == "figure":
            self.blocks[start:] = with_captions(self.blocks[start:], self._captions)
        elif ("close", tag) in ENDS:
            self.blocks.append(Paragraph("", "break"))

    def _end_block(self, element: _Open) -> None:
        if element.out:
            element.out.add(Span("wrap", "", self._line))
        elif self._paragraph.spans and self._within:
            paragraph = self._paragraph.paragraph(
                "body", LEVELS.get(self._within[-1].tag or "", 0), element.depth
            )
            self.blocks.append(replace(paragraph, role=role_of(self._within, paragraph.text)))
            self._paragraph = Spans()

    def _text(self, text: str, element: _Open) -> None:
        out = element.out or self._paragraph
        for line, part in pieces(text, self._line):
            self._line = line
            if not part:
                continue
            # A style sheet may set two spans apart, and a number must not run into its neighbour.
            if (
                self._after_span
                and part[0].isalnum()
                and re.search(r"\d\d|[\d%][^\W\d]|[^\W\d]\d", out.tail[-1:] + part[0])
            ):
                out.write(" ", self._line)
            self._after_span = False
            out.write(part.removesuffix("\n").replace("↩", ""), self._line, element.in_code, element.is_bold)
            if part.endswith("\n"):
                out.add(Span("wrap", "", self._line))

    def _comment(self, node: LexborNode, out: Spans) -> None:
        if parts := list(pieces((node.html or "")[4:-3], self._line)):
            out.add(Span("comment", "".join(part for _, part in parts).strip(), parts[0][0]))

    def _table(self, table: LexborNode, depth: int) -> None:
        def content(node: LexborNode, is_bold: bool = False) -> Spans:
            self._read(_Open(node, out := Spans(), is_bold))
            return out

        def cell(node: LexborNode, is_header: bool) -> TableCell:
            row = node.parent.attributes if node.parent else {}
            text = content(node, bool(_BOLD.search(f"{row.get('class') or ''} {row.get('style') or ''}")))
            return text.cell(is_header, self._line)

        title = next((content(node).paragraph("aside") for node in children(table, "caption")), None)
        try:
            self.blocks.append(DataTable(grid(table, cell), title.text if title else "", depth, title))
        except InputError as error:
            self.unread.append(Unread("", on_line(self._line, error.message)))


def _script(node: LexborNode) -> str:
    """`sup` or `sub` for what is set above or below the line."""
    return node.tag if node.tag in ("sup", "sub") else _SCRIPTS.get(_part_of(node), "")


def _part_of(node: LexborNode) -> tuple[str, int]:
    """The element of MathML that it is a part of, and which part."""
    if (
        node.tag in BLOCKS
        or not node.parent
        or (tag := node.parent.tag) not in ("msup", "msub", "msubsup", "mfrac")
    ):
        return "", 0
    parts = islice((each for each in node.parent.iter() if each.is_element_node), 3)
    return tag, next((at for at, each in enumerate(parts) if each.mem_id == node.mem_id), 0)


def _tex(node: LexborNode) -> str:
    """A formula that Sphinx or Pandoc left for a script to set."""
    is_marked = node.tag == "span" and re.search(
        r"\b(?:arithmatex|math)\b", node.attributes.get("class") or ""
    )
    found = is_marked and re.fullmatch(r"\\\((.+)\\\)", unmarked(node.text(deep=False)), re.DOTALL)
    return found[1] if found else ""


def _target(link: LexborNode) -> str:
    return unquote((link.attributes.get("href") or "").removeprefix("#"))


def _comments_around(body: LexborNode) -> Iterator[LexborNode]:
    """Those before the body, where one may speak of the whole file."""
    top = body.parent.parent if body.parent else None
    for node in top.traverse(include_text=True) if top else ():
        if node.mem_id == body.mem_id:
            return
        if node.is_comment_node:
            yield node


def _card(first: Paragraph, second: Paragraph) -> Paragraph | None:
    """A figure and its label, in two blocks that stand alone together, are one sentence: `Recall: 0.81`."""
    label, figure = (second, first) if _FIGURE.fullmatch(first.text) else (first, second)
    if (
        not _FIGURE.fullmatch(figure.text)
        or _FIGURE.fullmatch(label.text)
        or "code" in (first.role, second.role)
    ):
        return None
    if not 0 < len(label.text) <= _LONGEST_LABEL or re.fullmatch(r"0?\d", figure.text):
        return None
    text = Spans()
    text.extend(
        [*label.spans, Span("text", " " if label.text[-1] in ":：" else ": ", figure.line), *figure.spans]
    )
    return text.paragraph("body", depth=first.depth)
