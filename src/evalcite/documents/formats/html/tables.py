"""An HTML table as a rectangle, with rowspan and colspan spread out."""

import re
from collections.abc import Callable, Iterator

from selectolax.lexbor import LexborNode

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.blocks import MOST_COLUMNS, MOST_PLACES, TOO_MANY_PLACES, TableCell
from evalcite.documents.formats.html.inline import is_visible


def grid(table: LexborNode, read: Callable[[LexborNode, bool], TableCell]) -> list[list[TableCell]]:
    """`read` is given each cell, and whether it is a header."""
    groups = sorted(children(table, "thead", "tbody", "tfoot"), key=lambda group: group.tag == "tfoot")
    lines = [(row, group.tag == "thead") for group in groups for row in children(group, "tr")]
    placed: list[dict[int, TableCell]] = [{} for _ in lines]
    for number, (row, in_head) in enumerate(lines):
        column = 0
        for node in children(row, "th", "td"):
            cell = read(node, in_head or node.tag == "th")
            while column in placed[number]:
                column += 1
            columns = range(column, min(column + (_span(node, "colspan") or 1), MOST_COLUMNS))
            if len(lines) * columns.stop > MOST_PLACES:
                raise InputError(worded(*TOO_MANY_PLACES))
            for covered in (
                placed[number : number + (_span(node, "rowspan") or len(lines))] if columns else ()
            ):
                covered.update(dict.fromkeys(columns, cell))
    width = max((max(row) + 1 for row in placed if row), default=0)
    return [[row.get(column) or TableCell() for column in range(width)] for row in placed if row]


def children(parent: LexborNode, *tags: str) -> Iterator[LexborNode]:
    return (child for child in parent.iter() if child.tag in tags and is_visible(child))


def _span(cell: LexborNode, name: str) -> int:
    """A rowspan of 0 reaches to the end of the table."""
    digits = re.match(r"\s*(\d{1,6})", cell.attributes.get(name) or "")
    return int(digits[1]) if digits else 1
