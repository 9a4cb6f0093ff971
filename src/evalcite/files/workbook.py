"""Read the cells of an .xlsx workbook as text."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries
from openpyxl.utils.datetime import to_excel
from openpyxl.utils.escape import unescape

from evalcite.core.errors import InputError, Place
from evalcite.core.language import worded
from evalcite.files.number_formats import Formatted, shown
from evalcite.files.text import unify_newlines

MOST_UNPACKED_BYTES = 500_000_000
MOST_SPANNED_CELLS = 1_000_000
"""openpyxl makes an object for each cell of a merged or linked range, however empty."""

_SPAN = re.compile(rb"""<(?:\w+:)?(?:mergeCell|hyperlink)\s[^<>]*?\bref=["']([^"'<>]+)""")
_CELL_TAGS = (b"<c ", b"<c>", b"<c/", b":c ")
_FILLED_ROW = re.compile(rb"</(?:\w+:)?(?:v|is)>(?:[^<]|<(?!/(?:\w+:)?row>))*+")

# A workbook gives these formats by number alone, and openpyxl does not know them. They are mainland China's.
_CHINESE_FORMATS = {
    **dict.fromkeys([27, 36, 50, 52, 57], "yyyy年m月"),
    **dict.fromkeys([28, 29, 51, 53, 54, 58], "m月d日"),
    **dict.fromkeys([34, 55], "上午/下午h时mm分"),
    **dict.fromkeys([35, 56], "上午/下午h时mm分ss秒"),
    30: "m-d-yy",
    31: "yyyy年m月d日",
    32: "h时mm分",
    33: "h时mm分ss秒",
}
_REGIONAL_FORMATS = (14, 22)
"""The short date, without and with a time. Each computer shows them in its own region's way."""
_WORDS_AROUND_TEXT = re.compile('"@|@"')


def sheets(data: bytes, name: str, with_formats: bool) -> Iterator[Iterator[tuple[Place, list[str]]]]:
    """The rows of each visible sheet."""
    _check_size(data, name)
    values, formulas = _open(data, name, data_only=True), _open(data, name, data_only=False)
    visible = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
    for sheet in visible:
        label = f"{name}[{sheet.title}]" if len(visible) > 1 else name
        with _explained(name):
            rows = _rows(sheet, formulas[sheet.title], label, with_formats)
        yield ((Place(label, row), _dense(cells)) for row, cells in sorted(rows.items()))


def displayed_sheets(data: bytes, most_rows: int, most_cells: int) -> Iterator[tuple[str, Any, list[str]]]:
    """Each visible sheet's name, the sheet, and the cells whose formula has no value.

    The sheet is None if it has more filled rows, or more cells. It is then not loaded, which takes long.
    """
    with warnings.catch_warnings(action="ignore"):
        outline: Any = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
    archive, short = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    paths = {sheet.title: sheet._worksheet_path for sheet in outline.worksheets}
    long = {path for path in paths.values() if _is_long(archive.read(path), most_rows, most_cells)}
    with zipfile.ZipFile(short, "w") as copy:
        for path in archive.namelist():
            copy.writestr(path, b"<worksheet/>" if path in long else archive.read(path))
    _check_size(short.getvalue(), "")
    values, formulas = (_open(short.getvalue(), "", data_only, rich_text=True) for data_only in (True, False))
    for sheet in values.worksheets:
        if sheet.sheet_state == "visible":
            cells = sheet._cells.values()
            empty = [cell.coordinate for cell in cells if _is_uncomputed(cell, formulas[sheet.title])]
            yield sheet.title, None if paths[sheet.title] in long else sheet, empty


def _is_long(sheet: bytes, most_rows: int, most_cells: int) -> bool:
    return sum(map(sheet.count, _CELL_TAGS)) > most_cells or len(_FILLED_ROW.findall(sheet)) > most_rows


def displayed_cells(sheet: Any) -> Iterator[tuple[Any, str]]:
    """The cells that show something, each with its text. Hidden rows and columns show nothing."""
    rows = {row for row, look in sheet.row_dimensions.items() if look.hidden}
    columns = [range(look.min, look.max + 1) for look in sheet.column_dimensions.values() if look.hidden]
    for (row, column), cell in sorted(sheet._cells.items()):
        if cell.value is not None and row not in rows and not any(column in each for each in columns):
            text = _formatted(cell)
            if (text := getattr(text, "shown", None) or text).strip():
                yield cell, text


def _check_size(data: bytes, name: str) -> None:
    with _explained(name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise InputError(
                worded(
                    f"the workbook unpacks to over {MOST_UNPACKED_BYTES:,} bytes. Save it as CSV.",
                    f"工作簿解压后超过 {MOST_UNPACKED_BYTES:,} 字节。请另存为 CSV。",
                ),
                name,
            )
        spans = (span for member in archive.infolist() for span in _SPAN.findall(archive.read(member)))
        if sum(map(_cells_in, spans)) > MOST_SPANNED_CELLS:
            message = worded(
                f"its merged ranges span over {MOST_SPANNED_CELLS:,} cells. Unmerge them, or save it as CSV.",
                f"合并区域覆盖的单元格超过 {MOST_SPANNED_CELLS:,} 个。请取消合并，或另存为 CSV。",
            )
            raise InputError(message, name)


def _cells_in(span: bytes) -> int:
    left, top, right, bottom = range_boundaries(span.decode())
    return (abs((right or 2**14) - (left or 1)) + 1) * (abs((bottom or 2**20) - (top or 1)) + 1)


def _open(data: bytes, name: str, data_only: bool, rich_text: bool = False) -> Any:
    with _explained(name), warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        return openpyxl.load_workbook(
            io.BytesIO(data), data_only=data_only, keep_links=False, rich_text=rich_text
        )


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged file makes its parts raise.
        message = worded(
            "this is not a readable .xlsx workbook. Save it again as .xlsx, with no password, or as CSV.",
            "这不是可读的 .xlsx 工作簿。请重新保存为不带密码的 .xlsx，或另存为 CSV。",
        )
        raise InputError(message, name) from error


def _rows(sheet: Any, formulas: Any, label: str, with_formats: bool) -> dict[int, dict[int, str]]:
    # Walking the cells that exist is quick even when one stray cell makes the sheet a million rows long.
    rows: dict[int, dict[int, str]] = {}
    for (row, column), cell in sheet._cells.items():
        if _is_uncomputed(cell, formulas) or cell.data_type == "e":
            message = worded(
                f"the formula in {cell.coordinate} has no value. Mend it in a spreadsheet program and save.",
                f"{cell.coordinate} 中的公式没有值。请在电子表格软件中修正后保存。",
            )
            raise InputError(message, Place(label, row))
        if cell.value is not None:
            rows.setdefault(row, {})[column] = _formatted(cell) if with_formats else _text(cell)
    for merged in sheet.merged_cells.ranges:  # A cell merged downwards speaks for each row that it spans.
        if text := rows.get(merged.min_row, {}).get(merged.min_col):
            for row in rows.keys() & range(merged.min_row, merged.max_row + 1):
                rows[row][merged.min_col] = text
    return rows


def _is_uncomputed(cell: Any, formulas: Any) -> bool:
    is_empty = cell.value is None and cell.data_type == "n"
    return is_empty and formulas.cell(cell.row, cell.column).data_type == "f"


def _dense(cells: dict[int, str]) -> list[str]:
    return [cells.get(column, "") for column in range(1, max(cells) + 1)]


def _formatted(cell: Any) -> str:
    stored, format_id, epoch = _text(cell), cell._style.numFmtId, cell.parent.parent.epoch
    number_format = _CHINESE_FORMATS.get(format_id, cell.number_format)
    if isinstance(cell.value, str | bool | list):  # Text in several fonts is a list.
        return Formatted(stored, None) if _WORDS_AROUND_TEXT.search(number_format) else stored
    if number_format == "General":
        return stored
    number = cell.value if isinstance(cell.value, int | float) else to_excel(cell.value, epoch)  # type: ignore[no-untyped-call]
    text = None if format_id in _REGIONAL_FORMATS else shown(number, number_format, epoch)
    return stored if text == stored else Formatted(stored, text)


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        if re.fullmatch("0+", cell.number_format) and value == int(value):
            return str(int(value)).zfill(len(cell.number_format))
        return f"{value * 100:.15g}%" if cell.number_format.endswith("%") else f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return unify_newlines(unescape(str(value)))
