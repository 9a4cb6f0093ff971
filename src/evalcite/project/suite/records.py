"""Records from any file format that a suite accepts."""

import logging
import math
import posixpath
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self

from evalcite.core.errors import InputError, Place, Problems
from evalcite.core.identity import digest, short
from evalcite.core.language import Phrase, worded
from evalcite.core.names import closest, listing
from evalcite.files import jsonio, yaml12
from evalcite.files.number_formats import Formatted
from evalcite.files.tables import FileTable, header_key, is_workbook, read_tables
from evalcite.project.layout import SUITE_FILE
from evalcite.project.suite.dialect import IGNORE, OPT_IN, Dialect
from evalcite.project.suite.values import CellText
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)

_ROW_NUMBER = "序号"
"""It serves as the id where no column is named for that."""


class PlacedFields(NamedTuple):
    place: Place
    fields: dict[str, Any]
    """Under their own names. Empty values are left out."""


class Schema(NamedTuple):
    """The fields that one kind of record has."""

    noun: Phrase
    folder: str
    required: tuple[str, str]
    names: Mapping[str, str]
    """Each accepted spelling, as `header_key` gives it, with the field that it means."""
    keeps_others: bool = False
    """Whether a record may have fields of its own, such as a `doc_id` beside its `id`."""
    named_by: tuple[str, ...] = ()
    """The fields whose hash is a row's id, in a table that has no column for ids."""
    stand_ins: Mapping[str, str] = {}
    """Fields that take the place of a required one."""

    def with_columns(self, columns: Mapping[str, str], is_field: Callable[[str], bool]) -> Self:
        """With those of the user's headings that mean a field of this kind of record, or none at all."""
        own = {heading: field for heading, field in columns.items() if field == IGNORE or is_field(field)}
        return self._replace(names={**self.names, **own})

    def fields(self, written: Iterable[str]) -> dict[str, str]:
        """The field that each of a record's keys means. Ignored ones are left out."""
        keys = {key: header_key(key) for key in written}
        fields = {}
        for key, spelling in keys.items():
            name = self.names.get(spelling)
            is_own = self.keeps_others and name != spelling and name in keys.values()
            if name != IGNORE:
                fields[key] = name if name and not is_own else key.strip()
        if "id" not in fields.values():
            fields |= {key: "id" for key, name in fields.items() if name == _ROW_NUMBER}
        return fields

    def is_header(self, cells: list[str]) -> bool:
        return sum(self._names_a_field(header_key(cell)) for cell in cells if 0 < len(cell) < 200) >= 2

    def _names_a_field(self, key: str) -> bool:
        return key in self.names or (len(key) < 30 and closest(key, self.names, 0.8) is not None)


Raw = Iterator[tuple[Place, Any]]
Reader = Callable[[bytes, str, Schema, Dialect], Raw]


def read_records(
    tree: Tree, schema: Schema, dialect: Dialect, readers: Mapping[str, Reader], problems: Problems
) -> Iterator[PlacedFields]:
    """The records of every file in its folder. A file that cannot be read is a problem, never skipped."""
    for path in content_files(tree, schema.folder):
        name, reader = tree.label(path), readers.get(posixpath.splitext(path)[1].lower())
        if not reader:
            problems.add(
                worded(
                    f"a {schema.noun.en} file must end in {', '.join(readers)}. Convert or move it.",
                    f"{schema.noun.zh}文件的扩展名必须是 {', '.join(readers)} 之一。请转换格式或把它移走。",
                ),
                name,
            )
            continue
        with problems.caught():
            if (data := tree.read(path)) is None:
                raise InputError(
                    worded(
                        "this is a link to a file that is not there. Mend or remove it.",
                        "这个链接指向的文件不存在。请修复或删除它。",
                    ),
                    name,
                )
            place = None
            for place, raw in reader(data, name, schema, dialect):
                with problems.caught(place):
                    yield PlacedFields(place, _fields(raw, schema))
            if place is None:
                log.warning(
                    worded(
                        "%s holds no %s. If its export failed, save it again.",
                        "%s 中没有%s。如果是导出失败，请重新保存。",
                    ),
                    name,
                    worded(*schema.noun),
                )


def content_files(tree: Tree, folder: str) -> list[str]:
    """The files in a folder, less hidden files, DVC's pointers and a README."""
    return [
        path
        for path in tree.files(folder)
        if "/." not in path and not path.endswith(".dvc") and path.lower() != f"{folder}/readme.md"
    ]


def _fields(raw: Any, schema: Schema) -> dict[str, Any]:
    if not isinstance(raw, dict):
        raise InputError(
            worded(
                f"a {schema.noun.en} must be a mapping with `{'` and `'.join(schema.required)}`.",
                f"{schema.noun.zh}必须是含有 `{'` 和 `'.join(schema.required)}` 的映射。",
            )
        )
    fields: dict[str, Any] = {}
    for written, name in schema.fields(raw).items():
        if _is_empty(value := raw[written]):
            continue
        if name in fields:
            raise InputError(
                worded(
                    f"`{name}` is given twice, once as `{written}`. Keep one.",
                    f"`{name}` 出现了两次，其中一次写作 `{written}`。请只保留一处。",
                )
            )
        fields[name] = value
    return fields


def _is_empty(value: Any) -> bool:
    """NaN is how pandas writes an empty cell."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or (isinstance(value, float) and math.isnan(value))


def _json(data: bytes, name: str, schema: Schema, dialect: Dialect) -> Raw:
    for place, value in jsonio.values(dialect.text(data, name), name):
        yield from ((place, item) for item in _unwrapped(value))


def _yaml(data: bytes, name: str, schema: Schema, dialect: Dialect) -> Raw:
    document = yaml12.load(dialect.text(data, name).encode(), name)
    items = [] if document is None else _unwrapped(document)
    yield from zip(getattr(items, "places", [Place(name, 1)]), items, strict=False)


def _unwrapped(value: Any) -> list[Any]:
    """The records in a value: itself, its items, or those under its only key, as in `{"cases": [...]}`."""
    inner = next(iter(value.values())) if isinstance(value, dict) and len(value) == 1 else value
    return inner if isinstance(inner, list) else [value]


def _table(data: bytes, name: str, schema: Schema, dialect: Dialect) -> Raw:
    first, second = schema.required
    wanted = worded(
        f"the columns `{first}` and `{second}`, or map your own headings in {SUITE_FILE}: {_mapped(second)}",
        f"`{first}` 和 `{second}` 两列；也可以在 {SUITE_FILE} 中对应你自己的表头：{_mapped(second)}",
    )
    data = data if is_workbook(data) else dialect.text(data, name).encode()
    for table in read_tables(data, name, schema.is_header, wanted, with_formats=True) if data.strip() else ():
        fields = schema.fields(table.header)
        lacks_ids = bool(schema.named_by) and "id" not in fields.values()
        _check_header(table, [*fields.values(), *["id"] * lacks_ids], schema)
        naming = [heading for heading, field in fields.items() if field.partition(".")[0] in schema.named_by]
        for place, row in _rows(table, fields, dialect.as_shown):
            question = {fields[heading]: row[heading].strip() for heading in naming}
            yield place, {"id": f"q-{short(digest(question))}", **row} if lacks_ids else row


def _rows(table: FileTable, fields: Mapping[str, str], as_shown: bool) -> Raw:
    """Each row by heading. A column that is not read as it is shown gets one warning.

    `fields` has the field that each heading means. A row with nothing under any of those is left out.
    """
    warned = set()
    for place, row in table.records():
        cells = {heading: row[heading] for heading in fields if heading}
        for heading, cell in cells.items():
            if not isinstance(cell, Formatted):
                continue
            if as_shown and cell.shown is not None:
                cells[heading] = cell.shown
            elif heading not in warned and (cell.shown or not fields[heading].startswith("meta.")):
                warned.add(heading)
                log.warning(
                    worded("%s: `%s` is read as `%s`, %s", "%s：`%s` 被读作 `%s`，%s"),
                    place,
                    heading,
                    cell,
                    _difference(cell),
                )
        if any(map(str.strip, cells.values())):
            yield place, {heading: CellText(cell) for heading, cell in cells.items()}


def _difference(cell: Formatted) -> str:
    if cell.shown is None:
        return worded(
            "which may not be what the sheet shows. Type the column as text, or choose a plainer format.",
            "这可能与表格中显示的不同。请把该列设为文本，或改用更简单的格式。",
        )
    return worded(
        f"but the sheet shows `{cell.shown}`. To read what it shows, {OPT_IN.en}.",
        f"但表格中显示的是 `{cell.shown}`。若要读取显示的内容，请{OPT_IN.zh}。",
    )


def _check_header(table: FileTable, fields: Collection[str], schema: Schema) -> None:
    """A missing column is one problem, not one for each row."""
    fields = [schema.stand_ins.get(name, name) for name in fields]
    if table.rows and (missing := next((name for name in schema.required if name not in fields), None)):
        headings = listing((f"`{heading}`" for heading in table.header if heading), 20)
        advice = worded(
            f"Add or rename one, or map it in {SUITE_FILE}: {_mapped(missing)}.",
            f"请添加一列或为某列改名，也可以在 {SUITE_FILE} 中设置对应关系：{_mapped(missing)}。",
        )
        raise InputError(
            worded(
                f"`{missing}` is missing from the columns {headings}. {advice}",
                f"列 {headings} 中缺少 `{missing}`。{advice}",
            ),
            table.place,
        )


def _mapped(field: str) -> str:
    return f"`columns: {{HEADING: {field}}}`"


READERS: dict[str, Reader] = {
    **dict.fromkeys([".jsonl", ".json", ".ndjson"], _json),
    **dict.fromkeys([".yaml", ".yml"], _yaml),
    **dict.fromkeys([".csv", ".tsv", ".xlsx"], _table),
}
