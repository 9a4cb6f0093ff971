"""The rows of a table of scores, with the columns that describe a case told from those that may score it."""

import ast
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from evalcite.core.errors import InputError, Place
from evalcite.core.identity import json_ready
from evalcite.core.language import worded
from evalcite.core.numbers import as_written
from evalcite.core.run import PASS
from evalcite.files import jsonio
from evalcite.files.tables import FileTable, IsHeader, header_key, is_workbook, read_tables
from evalcite.files.text import decode
from evalcite.importers.cases import named_by
from evalcite.importers.names import clean
from evalcite.importers.settings import fingerprint

CONTENT = ("input", "expected")
SETUP = ("model", "prompt", "seed")

Record = tuple[Place, dict[str, Any]]

_KEPT = (*CONTENT, "output", "contexts")


def spelt(**spellings: str) -> dict[str, str]:
    """The field that each name of a column stands for."""
    return {name: field for field, names in spellings.items() for name in names.split()}


FIELDS = spelt(
    case="case case_id 用例 用例编号 用例id",
    id="id 编号 序号",
    stratum="stratum 分层",
    group="group 分组",
    repeat="repeat 重复",
    replicate="replicate 副本",
    error="error",
    model="model model_name 模型 模型名称",
    prompt="prompt 提示词",
    seed="seed",
    dataset="dataset task 数据集",
    input="input question query 问题 输入",
    expected="expected reference target gold 标准答案 参考答案",
    output="output response prediction 输出 回答",
    unused="note notes comment failed case_hash 备注",
)


class TableLayout(NamedTuple):
    """How one tool's table is to be read."""

    metrics: Collection[str]
    """The columns that hold scores, whatever else their names may mean."""
    fields: Mapping[str, str] = FIELDS
    has_repeats: bool = False
    """Rows with one name and content are repeats, though no column numbers them."""
    needs_no_id: bool = False
    """A case without one is named by its question."""
    graded: Collection[str] = ()
    """The metrics whose empty cell means that the grader failed."""


class ScoreRow(NamedTuple):
    place: Place
    fields: Mapping[str, str]
    """The columns that have a meaning of their own, under the names of `FIELDS`."""
    cells: Mapping[str, Any]
    """The other columns."""
    texts: Mapping[str, Any]
    """The reply, and what helps to read it, as the file has them."""


def read_records(data: bytes, name: str, is_header: IsHeader, wanted: str) -> list[Record]:
    """`wanted` describes the header, for the error when there is none."""
    if not is_workbook(data):
        text = decode(data, name)
        if text.lstrip().startswith(("{", "[")):
            return [record for place, value in jsonio.values(text, name) for record in _records(place, value)]
        data = text.encode()
    tables = read_tables(data, name, is_header, wanted)
    _check_ending(data, tables[0])
    return [record for table in tables for record in table.records()]


def lines_of(records: Sequence[Record], layout: TableLayout) -> list[ScoreRow]:
    return _without_per_case_setup([_line(place, row, layout) for place, row in records])


def as_list(cell: Any) -> list[Any]:
    """A cell's list of objects, which pandas writes to CSV as Python prints it. Empty if it holds none."""
    if isinstance(cell, str) and cell.startswith("[{"):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            cell = ast.literal_eval(cell)
    return cell if isinstance(cell, list) else []


def _records(place: Place, value: Any) -> list[Record]:
    """One record, or all of a table that pandas wrote with `orient="split"`."""
    if not isinstance(value, dict):
        raise InputError(
            worded(
                'each record must be an object, such as {"case": "a", "pass": true}.',
                '每条记录必须是对象，如 {"case": "a", "pass": true}。',
            ),
            place,
        )
    if value.keys() - {"index"} != {"columns", "data"}:
        return [(place, value)]
    try:
        return [(place, dict(zip(map(str, value["columns"]), row, strict=True))) for row in value["data"]]
    except (TypeError, ValueError):
        raise InputError(
            worded(
                "each row of `data` must have a value for each of `columns`.",
                "`data` 的每一行必须为 `columns` 中的每一列给出一个值。",
            ),
            place,
        ) from None


def _check_ending(data: bytes, table: FileTable) -> None:
    """A short row is a row of empty scores, unless it is the last and breaks off."""
    if table.delimiter and table.rows and not data.endswith(b"\n"):
        place, cells = table.rows[-1]
        if not cells[-1] and not data.rstrip(b" ").endswith((table.delimiter.encode(), b'""')):
            raise InputError(
                worded(
                    "the file ends in the middle of this row. Export it again, or end the row.",
                    "文件在这一行的中间结束了。请重新导出，或补全该行。",
                ),
                place,
            )


def _line(place: Place, row: Mapping[str, Any], layout: TableLayout) -> ScoreRow:
    fields: dict[str, str] = {}
    texts: dict[str, Any] = {}
    cells, metrics = {}, layout.metrics
    for column, value in row.items():
        field = None if column in metrics else layout.fields.get(header_key(column))
        if field in _KEPT and texts.get(field) in (None, ""):
            texts[field] = value
        if not field:
            cells[PASS if header_key(column) == PASS and column not in metrics else clean(column)] = value
        elif field not in ("unused", "output", "contexts") and (text := _text(value)):
            if field in fields and field not in (*CONTENT, "id"):
                raise InputError(
                    worded(
                        f"two columns give the `{field}`, one of them `{column}`. Rename one.",
                        f"有两列都给出了 `{field}`，其中一列是 `{column}`。请为其中一列改名。",
                    ),
                    place,
                )
            fields[field] = f"{fields[field]}\n{text}" if field in fields else text
    if not any(layout.fields.get(header_key(column)) == "case" for column in row):
        fields["case"] = fields.get("id", "")
    if layout.needs_no_id and not fields.get("case"):
        if "input" not in fields:
            remedy = worded(
                "Name its column with --field input=COLUMN, or remove the row if it is a total.",
                "请用 --field input=COLUMN 指定问题所在的列；如果该行是合计，请删去。",
            )
            raise InputError(
                worded(
                    f"this row has neither an id nor a question. {remedy}",
                    f"这一行既没有 id，也没有问题。{remedy}",
                ),
                place,
            )
        fields["case"] = named_by(fields["input"])
    return ScoreRow(place, fields, cells, texts)


def _text(value: Any) -> str:
    if value in (None, [], {}):
        return ""
    if (written := as_written(value)) is None:
        return fingerprint(json_ready(value))
    return unicodedata.normalize("NFC", written).replace("\xa0", " ").strip()


def _without_per_case_setup(lines: list[ScoreRow]) -> list[ScoreRow]:
    """A `prompt` or `task` that changes from case to case is input, and such a `seed` is no setup."""
    several_cases = len({line.fields.get("case") for line in lines}) > 1
    for name, few in (("prompt", 1), ("dataset", 2), ("seed", 1)):
        pairs = {(line.fields.get("case"), line.fields.get(name)) for line in lines}
        values = len({value for _, value in pairs})
        seeds_repeats = name == "seed" and values > 1 and {"repeat", "replicate"} & lines[0].fields.keys()
        if seeds_repeats or (several_cases and values > max(few, len(pairs) / 2)):
            lines = [line._replace(fields=_demoted(line.fields, name)) for line in lines]
    return lines


def _demoted(fields: Mapping[str, str], name: str) -> dict[str, str]:
    """The fields with `name` made part of the input. A seed is dropped."""
    rest = {key: text for key, text in fields.items() if key != name}
    if name == "seed":
        return rest
    return rest | {"input": "\n".join(filter(None, [rest.get("input"), fields.get(name)]))}
