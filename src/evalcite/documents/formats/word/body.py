"""The paragraphs and tables of a Word document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from evalcite.core.language import worded
from evalcite.documents.blocks import MOST_COLUMNS, Block, Paragraph, Span, TableCell
from evalcite.documents.document import LAST_FIELD, Definition, Document
from evalcite.documents.findings import Unread
from evalcite.documents.formats.office.drawings import graphic
from evalcite.documents.formats.office.package import Element, attribute, children, name_of
from evalcite.documents.formats.spans import words
from evalcite.documents.formats.typeset import captioned, cell_of, grid
from evalcite.documents.formats.word.inline import InlineSpans, is_placeholder
from evalcite.documents.formats.word.parts import Parts

_WRAPPERS = ("sdt", "sdtContent", "customXml", "ins", "moveTo")
_CONTENTS = re.compile(r"toc \d|table of figures")
_HEADING = re.compile(r"heading (\d)")


def read(data: bytes) -> Document:
    reader = _Reader(Parts(data))
    blocks = captioned(list(reader.blocks(reader.parts.body)), reader.captions)
    notes = [note for note in reader.notes.values() if not re.search(LAST_FIELD, note.text)]
    definitions = [Definition(label, note.line, None, note.text) for label, note in reader.notes.items()]
    ending = [Paragraph("", "break"), *notes] if notes else []
    return Document([*blocks, *ending], definitions, unread=reader.unread)


def paragraph_numbers(root: Element) -> dict[Element, int]:
    """From 1. The copies that are stored for older programs do not count."""
    copies = {node for copy in root.iter("{*}Fallback") for node in copy.iter("{*}p")}
    own = (node for node in root.iter("{*}p") if node not in copies)
    return {node: number for number, node in enumerate(own, 1)}


class _Reader:
    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self.notes: dict[str, Paragraph] = {}
        self.captions: list[Paragraph] = []
        self.unread: list[Unread] = []
        self._lines = paragraph_numbers(parts.body)

    def blocks(self, container: Element) -> Iterator[Block]:
        for node in _unwrapped(container):
            match name_of(node):
                case "p":
                    yield from self._paragraph(node)
                case "tbl":
                    yield from self._table(node)
                case "altChunk":
                    reason = worded(
                        "a part was inserted from another file. Open the document in Word, and save it.",
                        "有一部分内容是从其他文件插入的。请在 Word 中打开文档并保存。",
                    )
                    self.unread.append(Unread("", reason))

    def _paragraph(self, node: Element) -> Iterator[Block]:
        styles = self.parts.style_names(node)
        if any(map(_CONTENTS.fullmatch, styles)):  # Its numbers are those of pages.
            return
        inline = InlineSpans(node, self.parts, line := self._lines.get(node, 0))
        spans = tuple(self._resolved(span, inline) for span in inline.spans)
        notes = tuple(self.notes[span.text].text for span in spans if span.kind == "marker")
        paragraph = Paragraph(words(spans), line=line, spans=spans, footnotes=notes)
        if paragraph.text or inline.referred:
            yield from self._with_role(paragraph, node, styles)
        for drawing in inline.floating:
            yield from self._drawing(drawing, line)

    def _resolved(self, span: Span, inline: InlineSpans) -> Span:
        if (target := inline.referred.get(span)) is None:
            return span
        inner = (InlineSpans(node, self.parts, span.line).spans for node in target.iter("{*}p"))
        spans = tuple(
            each for own in inner for each in (*own, Span("break", "", span.line)) if each.kind != "marker"
        )
        if span.kind == "comment":
            return span._replace(text=words(spans))
        self.notes.setdefault(span.text, Paragraph(words(spans), "aside", line=span.line, spans=spans))
        return span

    def _with_role(self, paragraph: Paragraph, node: Element, styles: list[str]) -> Iterator[Paragraph]:
        listed = self.parts.setting("{*}pPr/{*}numPr", node)
        if level := self._level(node, styles):
            yield replace(paragraph, role="heading", level=level)
        elif listed is not None and attribute(listed.find("{*}numId")) != "0":
            yield replace(
                paragraph, role="item", depth=min(int(attribute(listed.find("{*}ilvl")) or 0), 8) + 1
            )
        elif _is_listing(paragraph) and not _in_grid(node):
            lines = (tuple(spans) for _, spans in groupby(paragraph.spans, lambda span: span.kind == "break"))
            yield from (
                Paragraph(words(each), "code", line=paragraph.line, spans=each)
                for each in lines
                if words(each)
            )
        else:
            self.captions += [paragraph] * any("caption" in style for style in styles)
            yield paragraph

    def _level(self, node: Element, styles: list[str]) -> int:
        """The title has rank 1, as in Markdown, so Word's first rank is the second."""
        if outline := attribute(self.parts.setting("{*}pPr/{*}outlineLvl", node)):
            return 0 if outline == "9" else int(outline) + 2
        ranks = (int(found[1]) + 1 for found in map(_HEADING.fullmatch, styles) if found)
        return next(ranks, int(styles[:1] == ["title"]))

    def _drawing(self, node: Element, line: int) -> Iterator[Block]:
        for child in children(node):
            if name_of(child) == "txbxContent":
                yield from self.blocks(child)
                continue
            for found in graphic(child, self.parts.main, line, worded(f"paragraph {line}", f"段落 {line}")):
                if isinstance(found, Unread):
                    self.unread.append(found)
                else:
                    yield found
            yield from self._drawing(child, line)

    def _table(self, table: Element) -> Iterator[Block]:
        """Tables within its cells follow it. One that only lays out a page is read cell by cell."""
        rows = [row for row in _named(table, "tr") if row.find("{*}trPr/{*}del") is None]
        if _is_layout(table):
            yield from (block for row in rows for cell in _named(row, "tc") for block in self.blocks(cell))
            return
        cells: list[list[TableCell]] = []
        nested: list[Block] = []
        for row in rows:
            cells.append(self._row(row, cells[-1] if cells else [], nested))
        yield from grid(cells)
        yield from nested

    def _row(self, row: Element, above: list[TableCell], nested: list[Block]) -> list[TableCell]:
        header = row.find("{*}trPr/{*}tblHeader")
        is_header = header is not None and attribute(header) not in ("0", "false")
        cells = [TableCell() for _ in range(_count(row.find("{*}trPr/{*}gridBefore"), 0))]
        for node in _named(row, "tc"):
            blocks = list(self.blocks(node))
            own = [block for block in blocks if isinstance(block, Paragraph)]
            nested += [block for block in blocks if not isinstance(block, Paragraph)]
            if _continues(node, "vMerge") and len(cells) < len(above):
                cell = above[len(cells)]
            elif _continues(node, "hMerge") and cells:
                cell = cells[-1]
            else:
                cell = cell_of(own, self._lines.get(node.find(".//{*}p"), 0), is_header)
            cells += [cell] * max(_count(node.find("{*}tcPr/{*}gridSpan"), 1), 1)
        return cells


def _unwrapped(container: Element) -> Iterator[Element]:
    for node in children(container):
        if name_of(node) not in _WRAPPERS:
            yield node
        elif not is_placeholder(node) or name_of(container) == "tr":
            yield from _unwrapped(node)


def _named(container: Element, name: str) -> list[Element]:
    return [node for node in _unwrapped(container) if name_of(node) == name]


def _is_layout(table: Element) -> bool:
    rows = [_named(row, "tc") for row in _named(table, "tr")]
    if all(len(row) < 2 for row in rows):
        return True
    return len(rows) == 1 and any(len(list(cell.iter("{*}p"))) > 2 for cell in rows[0])


def _is_listing(paragraph: Paragraph) -> bool:
    texts = [span for span in paragraph.spans if span.kind == "text" and span.text.strip()]
    return bool(texts) and all(span.in_code for span in texts) and not paragraph.footnotes


def _in_grid(node: Element) -> bool:
    """Whether it shares a table's row with other cells."""
    row = next(node.iterancestors("{*}tr"), None)
    return row is not None and len(_named(row, "tc")) > 1


def _continues(cell: Element, merge: str) -> bool:
    found = cell.find(f"{{*}}tcPr/{{*}}{merge}")
    return found is not None and attribute(found) != "restart"


def _count(node: Element | None, default: int) -> int:
    return min(int(attribute(node) or default), MOST_COLUMNS)
