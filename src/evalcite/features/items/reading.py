"""Read a matrix from a table in the wide form or the long one."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from pathlib import Path

import numpy as np

from evalcite import files
from evalcite.core.errors import InputError, Place
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.features.items.labels import (
    ITEM_COLUMNS,
    MODEL_COLUMNS,
    NAME_COLUMNS,
    Sheet,
    clean_name,
    find_column,
)
from evalcite.features.items.matrix import MISSING, Array, Matrix
from evalcite.files.tables import FileTable, header_key, read_tables

log = logging.getLogger(__name__)

_SCORE_COLUMNS = (
    "pass",
    "passed",
    "correct",
    "is_correct",
    "resolved",
    "score",
    "result",
    "response",
    "value",
)
_SCORE_COLUMNS_ZH = ("通过", "得分", "结果")
_UNREADABLE = -2
_WORDS = {
    **dict.fromkeys(("true", "pass", "passed", "yes", "是", "通过"), 1),
    **dict.fromkeys(("false", "fail", "failed", "no", "否", "未通过", "不通过"), 0),
    **dict.fromkeys(("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", "—"), MISSING),
}


@dataclass(frozen=True)
class MatrixFile:
    matrix: Matrix
    about_models: Sheet
    about_items: Sheet | None
    """None for the wide form, which has no column about items."""


def read_matrix(path: Path, not_items: Collection[str] = ()) -> MatrixFile:
    """`not_items` names the columns of a wide table that hold something else."""
    table, *others = read_tables(
        files.read_bytes(path),
        files.shown(path),
        _is_header,
        worded(
            "a column for the models' names and one for each item, or with `model`, `item` and `pass`",
            "模型名称一列和每道题目各一列，或者 `model`、`item`、`pass` 三列",
        ),
    )
    if others:
        log.warning(
            worded("%s has several sheets, and only %s was read.", "%s 有多个工作表，只读取了 %s。"),
            files.shown(path),
            table.place.file,
        )
    if not table.rows:
        raise InputError(
            worded(
                "there is a header but no rows. Add a row for each model.",
                "只有表头，没有数据行。请为每个模型添加一行。",
            ),
            table.place,
        )
    if columns := _long_columns(table):
        return MatrixFile(_long(table, *columns), Sheet(table, columns[0]), Sheet(table, columns[1]))
    names = _names_column(table)
    skipped = {header_key(column) for column in not_items}
    return MatrixFile(_wide(table, names, skipped), Sheet(table, names), None)


def _is_header(cells: Sequence[str]) -> bool:
    """Whether a row names columns. A title does not, nor does `a;1,0;0,0` cut at its decimal commas."""
    names = list(filter(None, cells[1:]))
    return len(names) >= 2 and sum(";" in name or "\t" in name for name in names) < len(names) / 2


@lru_cache(maxsize=1024)
def _value(cell: str) -> int:
    text = unicodedata.normalize("NFKC", cell).strip().casefold()
    with suppress(ValueError):
        if (number := float(text.replace(",", "."))) in (0, 1):
            return int(number)
    return _WORDS.get(text, _UNREADABLE)


def _long_columns(table: FileTable) -> tuple[int, int, int] | None:
    """Where the model, the item and the score stand, if this is the long form."""
    model = find_column(table, MODEL_COLUMNS)
    item = find_column(table, (*ITEM_COLUMNS, *NAME_COLUMNS))
    score = find_column(table, (*_SCORE_COLUMNS, *_SCORE_COLUMNS_ZH))
    if model is not None and item is not None and score is not None:
        return model, item, score
    # Two items make no matrix, so three columns are the long form under other headings.
    if len(table.header) == 3 and len({cells[0] for _, cells in table.rows}) < len(table.rows):
        return (1, 0, 2) if model == 1 or item == 0 else (0, 1, 2)
    return None


def _names_column(table: FileTable) -> int:
    """The column of models' names: one headed `model`, as after pandas's row numbers, or else the first."""
    found = find_column(table, (*MODEL_COLUMNS, "name")) or 0
    holds_names = any(_value(row[found]) == _UNREADABLE for _, row in table.rows)
    return found if holds_names else 0


def _long(table: FileTable, model: int, item: int, score: int) -> Matrix:
    models: dict[str, int] = {}
    items: dict[str, int] = {}
    found: dict[tuple[int, int], tuple[int, Place]] = {}
    for place, row in table.rows:
        who, what = _named(row[model], "model", place), _named(row[item], "item", place)
        key = models.setdefault(who, len(models)), items.setdefault(what, len(items))
        if key in found:
            raise InputError(
                worded(
                    f"duplicate result: model `{who}` already has item `{what}` on line "
                    f"{found[key][1].line}. Keep one result for each pair.",
                    f"结果重复：模型 `{who}` 在第 {found[key][1].line} 行已有题目 `{what}` 的结果。"
                    "每个模型的每道题目请只保留一条结果。",
                ),
                place,
            )
        if (value := _value(row[score])) == _UNREADABLE:
            raise InputError(_not_binary(who, what, row[score]), place)
        found[key] = value, place
    cells = np.full((len(models), len(items)), MISSING, np.int8)
    cells[tuple(zip(*found, strict=True))] = [value for value, _ in found.values()]
    return _without_blanks(table, list(models), list(items), cells)


def _wide(table: FileTable, names: int, skipped: Collection[str]) -> Matrix:
    columns = _item_columns(table, names, skipped)
    items = [clean_name(table.header[n]) for n in columns]
    lines: dict[str, Place] = {}
    for place, row in table.rows:
        model = _named(row[names], "model", place)
        if lines.setdefault(model, place) != place:
            message = worded(
                f"duplicate model: `{model}` is already on line {lines[model].line}. Rename or remove one.",
                f"模型重复：`{model}` 已出现在第 {lines[model].line} 行。请改名或删去其中一个。",
            )
            raise InputError(message, place)
    cells = np.array([[_value(row[n]) for n in columns] for _, row in table.rows], np.int8)
    if len(unreadable := np.argwhere(cells == _UNREADABLE)):
        (place, row), column = table.rows[unreadable[0][0]], unreadable[0][1]
        message = _not_binary(clean_name(row[names]), items[column], row[columns[column]])
        more = (
            worded(
                f" Such cells number {len(unreadable):,} in all.",
                f"这样的单元格共有 {len(unreadable):,} 个。",
            )
            if len(unreadable) > 1
            else ""
        )
        raise InputError(
            worded(
                f"{message}{more} If a column is not an item, leave it out with --ignore.",
                f"{message}{more}如果某一列不是题目，请用 --ignore 排除。",
            ),
            place,
        )
    return _without_blanks(table, list(lines), items, cells)


def _item_columns(table: FileTable, names: int, skipped: Collection[str]) -> list[int]:
    unused = {names} if table.header[0] else {names, 0}
    columns = [
        n for n, cell in enumerate(table.header) if n not in unused and header_key(cell) not in skipped
    ]
    for n in columns:
        if not table.header[n] and any(row[n].strip() for _, row in table.rows):
            raise InputError(
                worded(
                    f"column {n + 1} has no name. Write its item's name in the header.",
                    f"第 {n + 1} 列没有名称。请在表头中写上题目的名称。",
                ),
                table.place,
            )
    counts = Counter(clean_name(table.header[n]) for n in columns if table.header[n])
    if repeated := [name for name, count in counts.items() if count > 1]:
        if all(_value(name) != _UNREADABLE for name in counts):
            raise InputError(
                worded(
                    "this row holds results, not names. Add a header that names the items.",
                    "这一行是结果，不是名称。请添加写有题目名称的表头。",
                ),
                table.place,
            )
        raise InputError(
            worded(
                f"duplicate item: {listing(repeated)} heads several columns. Rename or remove them.",
                f"题目重复：有多列的表头都是 {listing(repeated)}。请改名或删去。",
            ),
            table.place,
        )
    return [n for n in columns if table.header[n]]


def _named(cell: str, kind: str, place: Place) -> str:
    if not (name := clean_name(cell)):
        raise InputError(
            worded(
                f"this row names no {kind}. Name it, or remove the row.",
                f"这一行没有写明{'模型' if kind == 'model' else '题目'}。请补上，或删去该行。",
            ),
            place,
        )
    return name


def _not_binary(model: str, item: str, cell: str) -> str:
    return worded(
        f"model `{model}`, item `{item}`: `{cell.strip()[:40]}` is not 0 or 1. "
        "Write 1 for a pass and 0 for a fail, and leave a missing result empty.",
        f"模型 `{model}`，题目 `{item}`：`{cell.strip()[:40]}` 不是 0 或 1。"
        "通过请写 1，未通过请写 0，没有结果则留空。",
    )


def _without_blanks(table: FileTable, models: Sequence[str], items: Sequence[str], cells: Array) -> Matrix:
    seen, file = cells != MISSING, table.place.file
    if not seen.any():
        raise InputError(
            worded(
                "no cell holds a result. Write 1 for a pass and 0 for a fail.",
                "没有任何单元格含有结果。通过请写 1，未通过请写 0。",
            ),
            file,
        )
    rows, columns = seen.any(1), seen.any(0)
    for kind, names, kept in (
        (worded("models", "模型"), models, rows),
        (worded("items", "题目"), items, columns),
    ):
        if not kept.all():
            log.warning(
                worded("%s: %s with no results are left out: %s.", "%s：没有结果的%s未计入：%s。"),
                file,
                kind,
                listing(compress(names, ~kept)),
            )
    kept_models, kept_items = list(compress(models, rows)), list(compress(items, columns))
    return Matrix.sorted(file, kept_models, kept_items, cells[np.ix_(rows, columns)])
