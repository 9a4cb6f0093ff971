"""Read a PowerPoint deck. A line is a slide, and each slide is a section under its title."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from evalcite.core.language import worded
from evalcite.documents.blocks import Block, Paragraph, Span, TableCell
from evalcite.documents.document import Document
from evalcite.documents.findings import Unread
from evalcite.documents.formats.office.drawings import graphic, paragraphs
from evalcite.documents.formats.office.package import (
    YES,
    Element,
    attribute,
    children,
    name_of,
    office_format,
)
from evalcite.documents.formats.spans import words
from evalcite.documents.formats.typeset import captioned, cell_of, grid

_TITLES = ("title", "ctrTitle")
_FURNITURE = ("sldNum", "dt", "hdr", "sldImg")
_TITLE = re.compile(r"(?=.*[^\W\d])[^%]{1,80}")


def _read(data: bytes) -> Document:
    from pptx import Presentation

    slides = Presentation(io.BytesIO(data)).slides
    found = [each for line, slide in enumerate(slides, 1) for each in _slide(slide, line)]
    blocks = captioned([each for each in found if not isinstance(each, Unread)])
    has_text = any(not isinstance(block, Paragraph) or block.text for block in blocks)
    return Document(blocks if has_text else [], unread=[each for each in found if isinstance(each, Unread)])


FORMAT = office_format((".pptx", ".pptm"), "ppt/", _read)


def _slide(slide: Any, line: int) -> Iterator[Block | Unread]:
    shapes = list(_shapes(slide.element.cSld.spTree))
    titles = [shape for shape in shapes if _placeholder(shape) in _TITLES] or _topmost(shapes)
    title = cell_of(
        [each for shape in titles for each in paragraphs(shape.find("{*}txBody"), slide.part, line)], line
    )
    # A slide without a title must not stand under that of the slide before.
    spans = (
        *(span._replace(kind="wrap") if span.kind == "break" else span for span in title.spans),
        *_comments(slide, line),
    )
    yield Paragraph(words(spans), "heading", 2, line=line, spans=spans)
    for shape in shapes:
        if shape not in titles:
            yield from _content(shape, slide.part, line)
    if slide.has_notes_slide:
        notes = slide.notes_slide
        for shape in _shapes(notes.element.cSld.spTree):
            yield from (
                replace(each, role="aside") for each in paragraphs(shape.find("{*}txBody"), notes.part, line)
            )


def _shapes(group: Element) -> Iterator[Element]:
    """In the order in which a screen reader takes them."""
    for shape in children(group):
        if attribute(shape.find("*/{*}cNvPr"), "hidden") in YES or _placeholder(shape) in _FURNITURE:
            continue
        yield from _shapes(shape) if name_of(shape) == "grpSp" else [shape]


def _topmost(shapes: list[Element]) -> list[Element]:
    """Many slides have a plain text box for a title: a few words above all other text."""
    place = "{*}spPr/{*}xfrm/{*}off"
    texts = {shape: list(paragraphs(shape.find("{*}txBody"), None, 0)) for shape in shapes}
    placed = [shape for shape in shapes if texts[shape] and shape.find(place) is not None]
    top = sorted(placed, key=lambda shape: float(attribute(shape.find(place), "y")))[:1]
    return [shape for shape in top if len(texts[shape]) == 1 and _TITLE.fullmatch(texts[shape][0].text)]


def _placeholder(shape: Element) -> str:
    return attribute(shape.find("*/{*}nvPr/{*}ph"), "type")


def _content(shape: Element, part: Any, line: int) -> Iterator[Block | Unread]:
    yield from paragraphs(shape.find("{*}txBody"), part, line)
    for data in shape.iterfind("{*}graphic/{*}graphicData"):
        for node in children(data):
            if name_of(node) == "tbl":
                yield from grid(_cells(node, part, line))
            else:
                yield from graphic(node, part, line, worded(f"slide {line}", f"幻灯片 {line}"))


def _cells(table: Element, part: Any, line: int) -> list[list[TableCell]]:
    rows: list[list[TableCell]] = []
    for row in table.iterfind("{*}tr"):
        cells: list[TableCell] = []
        for node in row.iterfind("{*}tc"):
            if node.get("hMerge") in YES and cells:
                cells.append(cells[-1])
            elif node.get("vMerge") in YES and rows and len(cells) < len(rows[-1]):
                cells.append(rows[-1][len(cells)])
            else:
                cells.append(cell_of(list(paragraphs(node.find("{*}txBody"), part, line)), line))
        rows.append(cells)
    return rows


def _comments(slide: Any, line: int) -> Iterator[Span]:
    """Those of both the older kind and the threaded one."""
    from pptx.oxml import parse_xml

    for link in slide.part.rels.values():
        if link.reltype.endswith("/comments"):
            for comment in parse_xml(link.target_part.blob):
                threaded = (each.text for each in paragraphs(comment.find("{*}txBody"), None, line))
                yield Span("comment", comment.findtext("{*}text") or " ".join(threaded), line)
