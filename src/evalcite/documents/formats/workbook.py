"""Read an Excel workbook as a report: blocks of cells under each sheet's name. A line is a row."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, TypeAlias

from evalcite.core.language import worded
from evalcite.documents.blocks import MOST_COLUMNS, Block, Paragraph, TableCell
from evalcite.documents.document import Definition, Document
from evalcite.documents.findings import Unread
from evalcite.documents.formats.office.cells import read_cell
from evalcite.documents.formats.office.package import office_format
from evalcite.documents.formats.spans import words
from evalcite.documents.formats.typeset import MOST_ROWS, captioned, goes_on, grid

Cells: TypeAlias = dict[tuple[int, int], TableCell]
"""By row and column."""

_MOST_CELLS = 1_000_000
"""Empty ones count, if they are formatted."""


def _read(data: bytes) -> Document:
    from evalcite.files.workbook import displayed_sheets

    blocks: list[Block] = []
    definitions: list[Definition] = []
    unread = []
    for name, sheet, formulas in displayed_sheets(data, MOST_ROWS, _MOST_CELLS):
        cells = _cells(sheet, definitions) if sheet else {}
        if not sheet or len({column for _, column in cells}) > MOST_COLUMNS:
            size = (
                worded(f"over {MOST_COLUMNS} columns", f"超过 {MOST_COLUMNS} 列")
                if sheet
                else worded(
                    f"over {MOST_ROWS:,} rows or {_MOST_CELLS:,} cells",
                    f"超过 {MOST_ROWS:,} 行或 {_MOST_CELLS:,} 个单元格",
                )
            )
            unread.append(
                Unread(
                    "",
                    worded(
                        f"sheet `{name}` has {size}, so it is taken for data and not for a report.",
                        f"工作表 `{name}` {size}，因此被视为数据而非报告。",
                    ),
                )
            )
        elif cells:
            blocks += [Paragraph(name, "heading", 2, line=1), *captioned(list(_blocks(cells)))]
        if formulas:
            reason = worded(
                f"sheet `{name}` has formulas without a stored value, such as {formulas[0]}.",
                f"工作表 `{name}` 中有公式没有保存计算结果，如 {formulas[0]}。",
            )
            unread.append(
                Unread(
                    "",
                    worded(
                        f"{reason} Open it in a spreadsheet program, and save it.",
                        f"{reason}请在电子表格软件中打开并保存。",
                    ),
                )
            )
    return Document(blocks, definitions, unread=unread)


FORMAT = office_format((".xlsx", ".xlsm"), "xl/", _read)


def _cells(sheet: Any, definitions: list[Definition]) -> Cells:
    from evalcite.files.workbook import displayed_cells

    cells: Cells = {}
    for cell, text in displayed_cells(sheet):
        spans, notes = read_cell(cell, text, sheet.title)
        definitions += notes
        cells[cell.row, cell.column] = TableCell(words(spans), line=cell.row, spans=tuple(spans))
    rows, columns = {row for row, _ in cells}, {column for _, column in cells}
    for merged in sheet.merged_cells.ranges:
        if first := cells.get((merged.min_row, merged.min_col)):
            cells |= {
                (row, column): first for row, column in merged.cells if row in rows and column in columns
            }
    return cells


def _blocks(cells: Cells) -> Iterator[Block]:
    """Empty rows and columns part the tables, unless what follows has no headings or labels of its own."""
    for band in _parted(cells, 0):
        yield from _titles(band)
        parts = _parted(band, 1)
        for block in parts:
            yield from _blocks(block) if len(parts) > 1 else _grid(block)


def _titles(band: Cells) -> Iterator[Block]:
    """Take out the lone cells at the top. One that starts further right heads columns, and stays."""
    left = min(column for _, column in band)
    for _, row in groupby(sorted(band), lambda place: place[0]):
        places = list(row)
        if len({band[place] for place in places}) > 1 or (places[0][1] > left and len(places) > 1):
            return
        yield from grid([[band.pop(place) for place in places]])


def _grid(block: Cells) -> list[Block]:
    rows, columns = (sorted({place[axis] for place in block}) for axis in (0, 1))
    return grid([[block.get((row, column)) or TableCell(line=row) for column in columns] for row in rows])


def _parted(cells: Cells, axis: int) -> list[Cells]:
    """The cells in groups, cut at each gap between rows (axis 0) or columns (axis 1)."""
    lines: dict[int, Cells] = {}
    for place, cell in sorted(cells.items()):
        lines.setdefault(place[axis], {})[place] = cell
    parts: list[Cells] = []
    for _, run in groupby(enumerate(sorted(lines)), lambda pair: pair[1] - pair[0]):
        own = [lines[at] for _, at in run]
        part = {place: cell for line in own for place, cell in line.items()}
        first = {place[1 - axis]: cell.text for place, cell in own[0].items()}
        if parts and goes_on({place[1 - axis] for place in parts[-1]}, first, is_row=axis == 0):
            parts[-1] |= part
        else:
            parts.append(part)
    return parts
