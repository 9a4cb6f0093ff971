"""Claims that are anchored by a table's row and column."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import listing, suggestion
from evalcite.documents.blocks import DataTable, TableCell
from evalcite.documents.document import Document
from evalcite.documents.tokens import label_key, same_value, tokens, value_at
from evalcite.features.claims.anchors import labels, notes
from evalcite.features.claims.anchors.labels import JOINER, Fit, Match
from evalcite.features.claims.anchors.sheet import BodyRow, Sheet, sheet_of
from evalcite.features.claims.anchors.spot import Spot, context_of
from evalcite.features.claims.model import Anchor, Line, meaning

log = logging.getLogger(__name__)

Matcher = Callable[[Sequence[str]], Match]

_ANSWER = re.compile(r"yes|no|true|false|on|off|[^\w\s]|是|否|不?需要|有", re.IGNORECASE)
_COUNTS_SOMETHING = re.compile(r"-[^\W\d]| ?shots?\b")
_SECONDARY = re.compile(r"(?:± ?|\+/- ?|[(（\[][^)）\]]*)$")


@dataclass(frozen=True)
class _CellPlace:
    page: Document
    block: int
    sheet: Sheet
    row: BodyRow
    column: int

    @property
    def cell(self) -> TableCell:
        return self.row.cells[self.column]

    @property
    def row_cells(self) -> dict[int, TableCell]:
        """The row's labels and settings, each once and in the table's order."""
        cells = sorted((self.row.labels | self.row.settings).items(), reverse=True)
        columns = {cell: at for at, cell in cells if cell is not self.cell}
        return {at: cell for cell, at in reversed(columns.items())}

    @property
    def row_labels(self) -> tuple[str, ...]:
        return tuple(cell.text for cell in self.row_cells.values())

    @property
    def column_labels(self) -> tuple[str, ...]:
        return self.sheet.column_names[self.column]


def search(page: Document, row: str, column: str, value: str | None) -> list[Spot]:
    """The numbers in the cells whose labels fit best. An exact label wins over a partial one."""
    matched = _matched(page, partial(labels.typed, row), partial(labels.typed, column))
    fitting = [
        (across.fit + down.fit, place, (across.labels, down.labels)) for place, across, down in matched
    ]
    if not fitting:
        raise InputError(_no_such_cell(page, row, column))
    best = max(fit for fit, _, _ in fitting)
    places = [(place, named) for fit, place, named in fitting if fit == best]
    spots = [_spot(place, *named, part) for place, named in places for part in _parts(place.cell.text, value)]
    if not spots:
        found = listing(f'"{place.cell.text}"' for place, _ in places)
        lacks = (
            worded(
                f"not {value}. Give --value as it stands, or leave it out",
                f"而不是 {value}。请按原样给出 --value，或省略它",
            )
            if value
            else worded("which is not a number", "它不是数字")
        )
        raise InputError(
            worded(
                f"the cell at that row and column holds {found}, {lacks}.",
                f"该行该列的单元格是 {found}，{lacks}。",
            )
        )
    if best < 2 * Fit.EXACT and len(spots) == 1:
        log.warning(
            worded(
                "the labels match only in part. The cell taken is at %s.",
                "标签只是部分匹配。所取的单元格位于 %s。",
            ),
            spots[0].summary,
        )
    if any(place.sheet.is_askew for place, _ in places) and not value:
        raise InputError(
            worded(
                "the table's last column has no header, so the headers may stand over the wrong columns. "
                f"Look at the page, and confirm the number with --value. This cell holds {spots[0].value}.",
                "表格的最后一列没有表头，表头可能与各列错位。请查看页面，并用 --value 确认该数字。"
                f"这个单元格是 {spots[0].value}。",
            )
        )
    return spots


def resembling(page: Document, anchor: Anchor, value: str) -> list[Spot]:
    """Each cell that could be the anchored one. Under a reworded label, it must still hold the value."""
    spots = []
    by_row, by_column = partial(labels.descended, anchor.row), partial(labels.descended, anchor.column)
    for place, across, down in _matched(page, by_row, by_column):
        worse, better = sorted([across.fit, down.fit])
        if better < Fit.QUALIFIED:
            continue
        spot = _spot(place, across.labels, down.labels, anchor.part)
        if worse >= Fit.QUALIFIED or (spot.value and same_value(spot.value, value)):
            spots.append(replace(spot, likeness=worse + better + (spot.anchor.context == anchor.context)))
    return spots


def _matched(
    page: Document, by_row: Matcher, by_column: Matcher
) -> Iterator[tuple[_CellPlace, Match, Match]]:
    for block, sheet in _sheets(page).items():
        columns = {
            at: match for at, names in enumerate(sheet.column_names) if (match := by_column(names)).fit
        }
        for row in sheet.rows:
            for at in sorted({row.cells[at]: at for at in reversed(columns)}.values()):
                place = _CellPlace(page, block, sheet, row, at)
                if (across := by_row(place.row_labels)).fit:
                    yield place, across, columns[at]


def _sheets(page: Document) -> dict[int, Sheet]:
    return {at: sheet_of(block) for at, block in enumerate(page.blocks) if isinstance(block, DataTable)}


def _numbers(text: str) -> list[tuple[str, bool]]:
    """A cell's values, each with whether it only qualifies another, as in `88.3 ± 0.2`."""
    return [
        (value_at(text, token), _SECONDARY.search(text, 0, token.start) is not None)
        for token in tokens(text)
        if token.is_number and not _COUNTS_SOMETHING.match(text, token.end)
    ]


def _parts(text: str, value: str | None) -> list[int]:
    numbers = list(enumerate(_numbers(text)))
    if value:
        return [part for part, (found, _) in numbers if same_value(found, value)]
    return [part for part, (_, secondary) in numbers if not (secondary and part)]


def _spot(place: _CellPlace, row: tuple[str, ...], column: tuple[str, ...], part: int) -> Spot:
    """A cell's number, anchored by the labels that were asked for, or by all of its own if those fit two."""
    own = [*_row_lines(place), Line("column", JOINER.join(place.column_labels))]
    anchor = Anchor(
        row=row if _names_one(row, place.sheet.row_names) else place.row_labels,
        column=column if _names_one(column, place.sheet.column_names) else place.column_labels,
        part=part,
        context=context_of(sorted(meaning(own)), part),
    )
    value = "".join(found for found, _ in _numbers(place.cell.text)[part : part + 1])
    where = worded(
        f'row "{JOINER.join(place.row_labels)}", column "{JOINER.join(place.column_labels)}"',
        f'行 "{JOINER.join(place.row_labels)}"，列 "{JOINER.join(place.column_labels)}"',
    )
    position = (place.block, place.sheet.rows.index(place.row), place.column)
    return Spot(value, _passage(place, own), anchor, place.page.headings[place.block], position, where)


def _names_one(named: Sequence[str], among: Iterable[Sequence[str]]) -> bool:
    wanted = set(map(label_key, named))
    return sum(wanted <= set(map(label_key, names)) for names in among) < 2


def _row_lines(place: _CellPlace) -> Iterator[Line]:
    """The row's labels and settings. One such as `5` or `yes` comes with its column's header."""
    for at, cell in place.row_cells.items():
        if at in place.row.settings or (at >= 0 and _ANSWER.fullmatch(cell.text)):
            yield Line("setting", f"{JOINER.join(place.sheet.column_names[at])}: {cell.text}")
        else:
            yield Line("row", cell.text)


def _passage(place: _CellPlace, own: Iterable[Line]) -> tuple[Line, ...]:
    page, block, sheet = place.page, place.block, place.sheet
    titles = [text for text in (sheet.caption, *(cell.text for cell in sheet.titles)) if text]
    settings = [row for row in sheet.setting_rows if row is not place.row.cells and row[place.column].text]
    attached = [*(Line("note", cell.text) for cell in sheet.notes), *notes.notes_under(page, block)]
    marked = [*sheet.titles, *place.row_cells.values(), *sheet.headers[place.column], place.cell]
    texts = [sheet.caption, *(cell.text for cell in marked)]
    return (
        *notes.heading_lines(page.headings[block]),
        *notes.lead_in(page, block),
        *(Line("caption", text) for text in titles),
        *own,
        Line("cell", place.cell.text),
        *(
            Line("setting", f"{next(c.text for c in row if c.text)}: {row[place.column].text}")
            for row in settings
        ),
        *(Line("footnote", note) for cell in marked for note in cell.footnotes),
        *notes.footnotes(page, block, texts, [line.text for line in attached]),
        *attached,
    )


def _no_such_cell(page: Document, row: str, column: str) -> str:
    sheets = _sheets(page).values()
    if not sheets:
        return worded(
            "the source has no table that can be read. Anchor the claim with --quote and --value.",
            "来源中没有可读取的表格。请用 --quote 和 --value 定位声明。",
        )
    with_row = [sheet for sheet in sheets if any(labels.typed(row, names).fit for names in sheet.row_names)]
    if with_row:
        known = dict.fromkeys(JOINER.join(names) for sheet in with_row for names in sheet.column_names)
        return worded(
            f"no table with row `{row}` has a column `{column}`. {suggestion(column, filter(None, known))}",
            f"含有 `{row}` 行的表格都没有 `{column}` 列。{suggestion(column, filter(None, known))}",
        )
    if any(labels.typed(row, names).fit for sheet in sheets for names in sheet.column_names):
        return worded(
            f"`{row}` is a column, not a row. Swap --row and --column.",
            f"`{row}` 是列，不是行。请交换 --row 和 --column。",
        )
    known = dict.fromkeys(name for sheet in sheets for names in sheet.row_names for name in names)
    return worded(
        f"no table has a row `{row}`. {suggestion(row, known)}",
        f"没有任何表格含有 `{row}` 行。{suggestion(row, known)}",
    )
