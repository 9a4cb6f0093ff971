"""Read tables as spreadsheets save them, and write CSV that a spreadsheet will not execute."""

import csv
import io
import logging
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from types import SimpleNamespace
from typing import NamedTuple

from evalcite.core.errors import InputError, Place
from evalcite.core.language import worded
from evalcite.files.text import decode, refuse_conflict

log = logging.getLogger(__name__)

Cells = list[str]
IsHeader = Callable[[Cells], bool]

# "1.204,5" and "1 204,5"
_THOUSANDS = re.compile(r"(?<=\d)[. \xa0\u202f](?=\d{3}(?:[. \xa0\u202f]\d{3})*,\d)")
_DECIMAL_COMMA = re.compile(r"[-+]?\d+(?:[. \xa0\u202f]\d{3})*,\d+ ?%?")
_DELIMITERS = ",\t;|"
_ROWS_ABOVE_HEADER = 50
_FORMULA_START = tuple("=+-@＝＋－＠\t\r\n'")

csv.field_size_limit(2**31 - 1)


class FileTable(NamedTuple):
    place: Place
    """Where the header stands."""
    header: Cells
    rows: list[tuple[Place, Cells]]
    """The rows that hold anything, each as wide as the header."""
    delimiter: str = ""
    """Empty for a workbook. With `;`, a comma in a number is most likely a decimal comma."""

    def records(self) -> Iterator[tuple[Place, dict[str, str]]]:
        """Each row by column name. An unnamed first column is the row number that pandas and R write."""
        named = Counter(filter(None, self.header))
        if twice := next((column for column, count in named.items() if count > 1), None):
            raise InputError(
                worded(
                    f"two columns are named `{twice}`. Keep one.", f"有两列都叫 `{twice}`。请只保留一列。"
                ),
                self.place,
            )
        for place, cells in self.rows:
            pairs = list(zip(self.header, cells, strict=True))
            if any(cell.strip() and not column for column, cell in pairs[1:]):
                raise InputError(
                    worded(
                        "this row has a cell in a column without a name. Name the column.",
                        "这一行有单元格位于没有名称的列中。请为该列命名。",
                    ),
                    place,
                )
            yield place, {column: cell for column, cell in pairs if column}


def read_tables(
    data: bytes,
    name: str,
    is_header: IsHeader,
    wanted: str,
    with_formats: bool = False,
    encoding: str | None = None,
) -> list[FileTable]:
    """The table of a CSV file, or of each sheet of a workbook that has one.

    The header is the first row that `is_header` accepts, so titles above it do no harm.
    `wanted` describes that row, for the error when there is none.
    A workbook's numbers come as they are stored, never rounded. `with_formats` makes a `Formatted` of each
    that the sheet shows otherwise. `encoding` takes the place of a guess.
    """
    if is_workbook(data):
        from evalcite.files.workbook import sheets

        found = [_sheet_table(list(rows), is_header, wanted) for rows in sheets(data, name, with_formats)]
    else:
        text = decode(data, name, encoding)
        refuse_conflict(text, name)
        delimiter = max(_DELIMITERS, key=lambda candidate: _header_width(text, candidate, is_header))
        found = [_table(_csv_rows(text, name, delimiter), is_header, delimiter)]
    if not any(found):
        raise InputError(
            worded(
                f"no header row was found. Add one with {wanted}.",
                f"未找到表头行。请添加表头，其中包含：{wanted}。",
            ),
            Place(name, 1),
        )
    return [table for table in found if table]


def rows_of(text: str, name: str) -> list[tuple[Place, Cells]]:
    """Every row of a CSV file whose first row is its header, the empty ones too.

    Between semicolons, a number's comma is its decimal point, and is given as one.
    """
    delimiter = max(_DELIMITERS, key=lambda candidate: _header_width(text, candidate, bool))
    rows = _csv_rows(text, name, delimiter)
    if delimiter != ";":
        return list(rows)
    return [(at, [with_point(c) if _DECIMAL_COMMA.fullmatch(c) else c for c in cells]) for at, cells in rows]


def with_point(number: str) -> str:
    """From a decimal comma."""
    return _THOUSANDS.sub("", number).replace(",", ".")


def is_workbook(data: bytes) -> bool:
    """A zip archive, or the container of .xls and of a workbook with a password."""
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


@lru_cache(maxsize=1024)
def header_key(cell: str) -> str:
    """A column's name in the form that code looks for: ` Key Facts ` is `key_facts`."""
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFKC", cell).strip().casefold())


def to_csv(rows: Iterable[Sequence[str | float | None]]) -> str:
    """CSV in which text that a spreadsheet would take for a formula has an apostrophe put before it."""
    # Told to end lines with LF alone, Python before 3.13 leaves a CR unquoted, and that starts a new row.
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append)).writerows(
        [_guarded(cell) for cell in row] for row in rows
    )
    return "".join(f"{line[:-2]}\n" for line in lines)


def unguarded(cells: Iterable[str]) -> Cells:
    """A row as it was given to `to_csv`."""
    return [cell.removeprefix("'") for cell in cells]


def _guarded(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return f"'{cell}" if cell.startswith(_FORMULA_START) else cell
    return "" if cell is None else f"{cell:.12g}"


def _header_width(text: str, delimiter: str, is_header: IsHeader) -> int:
    rows = csv.reader(io.StringIO(text[:4_000_000]), delimiter=delimiter, skipinitialspace=True)
    return next((len(row) for row in islice(rows, _ROWS_ABOVE_HEADER) if _heads(row, is_header)), 0)


def _heads(cells: Cells, is_header: IsHeader) -> bool:
    names = [cell.strip() for cell in cells]
    return any(names) and is_header(names)


def _csv_rows(text: str, name: str, delimiter: str) -> Iterator[tuple[Place, Cells]]:
    text = text.rstrip("\x1a")
    tidy = _quotes_balance(text, delimiter)
    lines = [] if tidy else text.split("\n")
    if delimiter == "\t" and not tidy:
        # Scripts write tab-separated text without any quoting.
        yield from ((Place(name, n), row.split("\t")) for n, row in enumerate(lines, 1))
        return
    reader, start = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True), 1
    for cells in reader:
        ran_on = not tidy and (reader.line_num > start or "\n" in "".join(cells))
        if ran_on and not _quotes_balance("\n".join(lines[start - 1 : reader.line_num]), delimiter):
            message = worded(
                'a quotation mark opens here and is not closed. Write a " inside a quoted cell as "".',
                '此处的引号没有闭合。带引号的单元格中，" 应写成 ""。',
            )
            raise InputError(message, Place(name, start))
        yield Place(name, start), cells
        start = reader.line_num + 1


def _quotes_balance(text: str, delimiter: str) -> bool:
    unpadded = re.sub(rf'" +(?=[{delimiter}\n]|$)', '"', text)
    try:
        for _ in csv.reader(io.StringIO(unpadded), delimiter=delimiter, skipinitialspace=True, strict=True):
            pass
    except csv.Error:
        return False
    return True


def _sheet_table(rows: list[tuple[Place, Cells]], is_header: IsHeader, wanted: str) -> FileTable | None:
    """A page of notes is passed over in silence, but not what looks like a table."""
    table = _table(iter(rows), is_header)
    if not table and sum(sum(map(bool, cells)) > 1 for _, cells in rows) > 1:
        log.warning(
            worded(
                "%s was not read. Hide the sheet, or give it a header with %s.",
                "%s 未被读取。请隐藏该工作表，或为它添加表头，其中包含：%s。",
            ),
            rows[0][0].file,
            wanted,
        )
    return table


def _table(rows: Iterator[tuple[Place, Cells]], is_header: IsHeader, delimiter: str = "") -> FileTable | None:
    found = next((row for row in islice(rows, _ROWS_ABOVE_HEADER) if _heads(row[1], is_header)), None)
    if not found:
        return None
    header = [cell.strip() for cell in found[1]]
    while not header[-1]:
        header.pop()
    table, width = FileTable(found[0], header, [], delimiter), len(header)
    for place, cells in rows:
        if "".join(cells[width:]).strip():
            message = worded(
                "this row has more cells than the header. Name the column, or quote a cell that holds the "
                "separator.",
                "这一行的单元格比表头多。请为该列命名，或给含有分隔符的单元格加上引号。",
            )
            raise InputError(message, place)
        if "".join(cells).strip() and [cell.strip() for cell in cells[:width]] != header:
            table.rows.append((place, cells[:width] + [""] * (width - len(cells))))
    return table
