"""A document as an Excel workbook that `evalcite audit` can check.

A figure that is alone in its cell stays a number. Its footnote is the cell's note, which moves with the cell.
"""

import io
import re
import zipfile
from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate, groupby, zip_longest
from math import ceil
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter
from rich.cells import cell_len

from evalcite.core.escape import one_line
from evalcite.core.language import Phrase
from evalcite.output import blocks as b
from evalcite.output.archive import zipped
from evalcite.output.cell_notes import noted
from evalcite.output.columns import heading_widths, natural_widths
from evalcite.output.lines import Line, Name, Piece, as_text
from evalcite.output.printed import COLOURS, Grid, Items, Printed, Title, printed

_SHEET = Phrase("Results", "结果")
_NUMBER = re.compile(r"(?P<sign>[-+]?)\d{1,9}(?P<decimals>\.\d{1,6})?(?P<percent>%?)")
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")
_WIDEST_COLUMN, _NARROWEST_SHEET, _WIDEST_PAGE = 44, 80, 160
"""In characters."""
_SIZE, _LINE, _HIGHEST_ROW = 11, 15, 409
"""In points."""
_RULE, _HAIRLINE = Side("thin", "1D2329"), Side("thin", "DDE1E6")


def write(document: b.Document) -> bytes:
    """The same document gives the same bytes."""
    book, blocks = Workbook(), list(printed(document))
    book.properties.creator = "evalcite"
    book.properties.created = book.properties.modified = datetime(1980, 1, 1)
    sheet = _Sheet(book.active, _widths([block for block, _ in blocks if isinstance(block, Grid)]))
    sheet.title(as_text(document.title), [silence.comment("-file") for silence in document.silences])
    for block, silences in [(b.Text(document.subtitle, "dim"), []), *blocks]:
        sheet.block(block, [silence.comment() for silence in silences])
    ExcelWriter(book, zipfile.ZipFile(data := io.BytesIO(), "w")).save()  # `book.save` would store the time.
    with zipfile.ZipFile(data) as archive:
        return zipped({name: archive.read(name) for name in archive.namelist()})


class _Sheet:
    def __init__(self, sheet: Any, widths: Sequence[int]) -> None:
        self._sheet, self._widths, self._row = sheet, widths, 1
        sheet.title, sheet.sheet_view.showGridLines = _SHEET(), False
        sheet.page_setup.paperSize, sheet.page_setup.cellComments = sheet.PAPERSIZE_A4, "atEnd"
        sheet.page_setup.orientation = "landscape" if sum(widths) > 1.3 * _NARROWEST_SHEET else "portrait"
        sheet.page_setup.fitToWidth, sheet.page_setup.fitToHeight = ceil(sum(widths) / _WIDEST_PAGE), 0
        sheet.sheet_properties.pageSetUpPr.fitToPage = True
        self._span = next(at for at, total in enumerate(accumulate(widths), 1) if total >= _NARROWEST_SHEET)
        """The columns that a paragraph takes."""
        for column, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(column)].width = width

    def title(self, words: str, comments: Sequence[str]) -> None:
        _annotate(self._paragraph(words, _font(size=15, bold=True)), comments)

    def block(self, block: Printed, silences: Sequence[str]) -> None:
        match block:
            case Grid():
                self._table(block, silences)
            case Items(items):
                for line, depth in items:
                    self._paragraph(line, _font(), silences, indent=depth + 1)
            case b.Command(lead, command):
                self._paragraph(lead, _font())
                self._paragraph(Name(command), _font())
            case Title(line, level):
                self._gap()
                self._paragraph(line, _font(size=14 - level, bold=True), silences)
            case b.Text(line, tone) if as_text(line):
                self._paragraph(line, _font(tone), silences)

    def _paragraph(self, line: Line, font: Font, silences: Sequence[str] = (), indent: int = 0) -> Any:
        """Excel fits no row to merged cells, so its height is worked out."""
        row, scale = self._row, (font.sz or _SIZE) / _SIZE
        cell = self._cell(1, line, font, silences)
        cell.alignment = Alignment("left", "top", wrap_text=True, indent=indent)
        if self._span > 1:
            self._sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=self._span)
        lines = ceil(1.1 * scale * cell_len(str(cell.value)) / sum(self._widths[: self._span]))
        self._sheet.row_dimensions[row].height = min(_LINE * scale * lines + 3, _HIGHEST_ROW)
        self._row += 1
        return cell

    def _gap(self) -> None:
        self._row = self._sheet.max_row + 2

    def _table(self, grid: Grid, silences: Sequence[str]) -> None:
        self._gap()
        for column, name in enumerate(grid.header, 1):
            cell = self._cell(column, name, _font(bold=True))
            cell.border, cell.fill = Border(top=_RULE, bottom=_RULE), PatternFill("solid", "F4F6F8")
        if grid.header:
            self._end_row()
        for row in grid.rows:
            for column, each in enumerate(row, 1):
                cell = self._cell(column, each.text, _font(each.tone, bold=each.strong), silences)
                cell.border = Border(bottom=_HAIRLINE)
            self._end_row()
        self._gap()

    def _end_row(self) -> None:
        texts = (str(self._sheet.cell(self._row, at).value or "") for at in range(1, len(self._widths) + 1))
        lines = max(
            ceil(1.1 * cell_len(text) / width) for text, width in zip(texts, self._widths, strict=True)
        )
        self._sheet.row_dimensions[self._row].height = min(_LINE * max(lines, 1) + 2, _HIGHEST_ROW)
        self._row += 1

    def _cell(self, column: int, line: Line, font: Font, silences: Sequence[str] = ()) -> Any:
        cell, (own, notes) = self._sheet.cell(self._row, column), noted(line)
        cell.font, cell.alignment = font, Alignment("left", "center", wrap_text=True)
        if len(notes) == 1 and (number := _NUMBER.fullmatch(as_text(own))):
            cell.value, cell.number_format = float(number[0].replace("%", "e-2")), _number_format(number)
        else:
            cell.value = _text(own, font)
            # It is no formula, and does not become one when it is edited.
            cell.data_type, cell.quotePrefix = "s", True
        _annotate(cell, [*notes, *silences] if notes else [])
        return cell


def _widths(grids: Sequence[Grid]) -> list[int]:
    """A last column takes up what is left of the sheet, so that paragraphs have room."""
    cells = (natural_widths(grid._replace(header=[])) for grid in grids)
    columns = zip_longest(*cells, *map(heading_widths, grids), fillvalue=0.0)
    widths = [min(ceil(2 * max(ems)) + 3, _WIDEST_COLUMN) for ems in columns]
    return [*widths, _NARROWEST_SHEET - sum(widths)] if sum(widths) < _NARROWEST_SHEET else widths


def _font(tone: b.Tone = "plain", *, size: int = _SIZE, bold: bool = False) -> Font:
    return Font("Calibri", size, bold, color=f"FF{COLOURS.get(tone, '000000')}")


def _text(own: Sequence[Piece], font: Font) -> CellRichText | str:
    """Names are in a typewriter font. Excel refuses a run of spaces alone, so that joins the one before."""
    code, runs = InlineFont("Consolas", b=font.b, color=font.color, sz=(font.sz or _SIZE) - 1), list[Any]()
    plain = InlineFont(font.name, b=font.b, color=font.color, sz=font.sz)
    for is_name, alike in groupby(own, lambda piece: isinstance(piece, Name)):
        words = _ESCAPE.sub("_x005F_", one_line(as_text(list(alike))))
        if words.strip():
            runs.append(TextBlock(code if is_name else plain, words))
        elif runs:
            runs[-1].text += words
    return CellRichText(runs) if any(run.font is code for run in runs) else "".join(map(str, runs))


def _annotate(cell: Any, lines: Sequence[str]) -> None:
    if lines:
        height = 20 + 18 * sum(cell_len(line) // 55 + 1 for line in lines)
        cell.comment = Comment("\n".join(lines), "evalcite", height, 420)


def _number_format(number: re.Match[str]) -> str:
    """One that shows the figure as it was cited."""
    digits = "0" + re.sub(r"\d", "0", number["decimals"] or "") + number["percent"]
    return f"+{digits};-{digits}" if number["sign"] else digits
