"""A page's plain text, from which claims quote. Ledgers hold hashes of it, so it cannot change."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from evalcite.documents.blocks import Block, DataTable, Paragraph, Role, TableCell
from evalcite.documents.formats.html.inline import BLOCKS, InlineText, holds_data, tidy, walk
from evalcite.documents.formats.html.tables import children, grid

LEVELS = {f"h{level}": level for level in range(1, 7)}
ENDS = {("open", "hr"), ("open", "footer"), ("close", "section"), ("close", "article"), ("close", "main")}
_SMALL_PRINT = re.compile(r"note|caption|legend|disclaimer|fine-?print", re.IGNORECASE)


def html_blocks(html: str) -> Iterator[Block]:
    document = LexborHTMLParser(html)
    if document.body is None:
        return
    inline = InlineText({node.id: node for node in document.css("[id]") if node.id})
    within: list[LexborNode] = []
    for step, node in walk(document.body, whole="table"):
        if node.tag not in BLOCKS:
            if step == "open":
                inline.add(node)
            continue
        text, footnotes = inline.take()
        if text and within[-1].tag == "pre":
            lines = filter(None, map(tidy, within[-1].text().splitlines()))
            yield from (Paragraph(line, "row") for line in lines)
        elif text:
            level = LEVELS.get(within[-1].tag or "", 0)
            yield Paragraph(text, role_of(within, text), level, footnotes=footnotes)
        if (step, node.tag) in ENDS:
            yield Paragraph("", "break")
        if step == "close":
            within.pop()
        elif node.tag == "table" and holds_data(node):
            yield _table(node, inline)
        else:
            within.append(node)


def role_of(within: list[LexborNode], text: str) -> Role:
    block, near = within[-1], within[-2:]
    if block.tag in LEVELS:
        return "heading"
    if any(node.tag in ("blockquote", "figcaption") for node in near):
        return "aside"
    if any(_SMALL_PRINT.search(node.attributes.get("class") or "") for node in near):
        return "aside"
    if any(node.tag == "li" for node in near):
        return "item"
    small = (node for node in block.iter() if node.tag in ("small", "sub", "sup", "em", "i"))
    return "aside" if any(tidy(node.text()) == text for node in small) else "body"


def _table(table: LexborNode, inline: InlineText) -> DataTable:
    def cell(node: LexborNode, is_header: bool) -> TableCell:
        text, footnotes = inline.read(node)
        return TableCell(text, is_header, footnotes=footnotes)

    return DataTable(grid(table, cell), " ".join(inline.read(node)[0] for node in children(table, "caption")))
