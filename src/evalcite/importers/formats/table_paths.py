"""--case, --score and --field: where in its own records a file holds what a table has in columns."""

import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

from evalcite.core import json_paths
from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.core.names import suggestion
from evalcite.files.tables import header_key
from evalcite.importers.formats.table_rows import FIELDS, Record, TableLayout
from evalcite.importers.source import Option, Source

CASE = Option(
    "case",
    str,
    "FIELD",
    Phrase("the column or a.dotted.path that names a case.", "标识用例的列，或形如 a.b.c 的路径。"),
)
SCORE = Option(
    "score",
    list[str],
    "NAME=FIELD",
    Phrase(
        "a metric, and where its scores are. May be repeated.", "一个指标及其得分所在的位置。可多次指定。"
    ),
)
FIELD = Option(
    "field",
    list[str],
    "NAME=FIELD",
    Phrase(
        "likewise for `stratum`, `repeat`, `input` and so on.", "同上，用于 `stratum`、`repeat`、`input` 等。"
    ),
)

_NAMES = [name for name in dict.fromkeys(FIELDS.values()) if name not in ("id", "unused")]
_ALSO_CALLED = {"answer": "expected", "prediction": "output"}
_IN_EACH = re.compile(r"(.+?)\[\*?\]\.(.+)")
_ABSENT = object()


@dataclass(frozen=True)
class Paths:
    fields: Mapping[str, str]
    scores: Mapping[str, str]

    @classmethod
    def of(cls, source: Source) -> Self:
        fields, scores = (_pairs(option, source.option(option) or ()) for option in (FIELD, SCORE))
        fields = {_ALSO_CALLED.get(name, name): path for name, path in fields.items()}
        if unknown := next((name for name in fields if name not in _NAMES), None):
            raise InputError(
                worded(
                    f"--field cannot set `{unknown}`. {suggestion(unknown, _NAMES)}",
                    f"--field 不能设置 `{unknown}`。{suggestion(unknown, _NAMES)}",
                )
            )
        if case := source.option(CASE):
            fields["case"] = case
        if both := next((name for name in scores if name in fields), None):
            raise InputError(
                worded(
                    f"`{both}` names a field and a score. Give the score another name.",
                    f"`{both}` 既是字段名又是得分名。请为得分另取一个名称。",
                )
            )
        return cls(fields, scores)

    def starts_in(self, header: Collection[str]) -> bool:
        return any(_column(path, header) for path in (*self.fields.values(), *self.scores.values()))

    def followed(self, records: Sequence[Record], layout: TableLayout, source: str) -> Sequence[Record]:
        """The records, with a column for each name. It replaces any other that has the same meaning."""
        if not (paths := {**self.fields, **self.scores}):
            return records
        if listed := _IN_EACH.fullmatch(self.fields.get("case", "")):
            records, paths = _entries(records, listed[1], paths, source)
        found = [{name: _at(row, path) for name, path in paths.items()} for _, row in records]
        for name, path in paths.items():
            if all(values[name] is _ABSENT for values in found):
                raise _not_found(path, records, source)
        return [
            (place, self._rest(row, paths, layout) | {k: v for k, v in values.items() if v is not _ABSENT})
            for (place, row), values in zip(records, found, strict=True)
        ]

    def _rest(self, row: Mapping[str, Any], paths: Mapping[str, str], layout: TableLayout) -> dict[str, Any]:
        taken = {*paths, *paths.values()}
        return {
            column: value
            for column, value in row.items()
            if column not in taken
            and header_key(column) not in paths
            and layout.fields.get(header_key(column)) not in self.fields
        }


def _pairs(option: Option[list[str]], given: Sequence[str]) -> dict[str, str]:
    """A name alone is its own field."""
    pairs: dict[str, str] = {}
    for text in given:
        name, equals, path = (part.strip() for part in text.partition("="))
        if not name or (equals and not path) or name in pairs:
            raise InputError(
                worded(
                    f"--{option.name} {text} cannot be used. Write NAME=FIELD, once for each name.",
                    f"无法使用 --{option.name} {text}。请写成 NAME=FIELD，每个名称只写一次。",
                )
            )
        pairs[name] = path or name
    return pairs


def _entries(
    records: Sequence[Record], listed: str, paths: Mapping[str, str], source: str
) -> tuple[list[Record], dict[str, str]]:
    """A record for each entry of the list that --case leads into, and the paths as seen from there."""
    inner = {name: _IN_EACH.fullmatch(path) for name, path in paths.items()}
    own = {name: found[2] for name, found in inner.items() if found and found[1] == listed}
    entries = []
    for place, row in records:
        if (rows := _at(row, listed)) is _ABSENT:
            raise _not_found(listed, [(place, row)], source)
        if not isinstance(rows, list) or not all(isinstance(entry, dict) for entry in rows):
            raise InputError(
                worded(
                    f"`{listed}` is not a list of objects. Check --case.",
                    f"`{listed}` 不是对象的列表。请检查 --case。",
                ),
                place,
            )
        outer = {path: _at(row, path) for name, path in paths.items() if name not in own}
        entries += [(place, entry | outer) for entry in rows]
    return entries, {**paths, **own}


def _column(path: str, columns: Collection[str]) -> str | None:
    """The column in which a path starts. A name may itself have dots, as pandas gives a flattened key."""
    return next((name for name in (path, *json_paths.steps(path)[:1]) if name in columns), None)


def _at(row: Mapping[str, Any], path: str) -> Any:
    if path in row:
        return row[path]
    with suppress(LookupError, ValueError, RecursionError):
        column, *rest = json_paths.steps(path)
        cell = row[column]
        return json_paths.follow(json.loads(cell) if rest and isinstance(cell, str) else cell, rest)
    return _ABSENT


def _not_found(path: str, records: Sequence[Record], source: str) -> InputError:
    known = dict.fromkeys(leaf for _, row in records[:20] for leaf in _leaves(row))
    return InputError(
        worded(
            f"no row has `{path}`. {suggestion(path, known)}",
            f"没有任何一行含有 `{path}`。{suggestion(path, known)}",
        ),
        source,
    )


def _leaves(row: Mapping[str, Any], start: str = "") -> Iterator[str]:
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{start}{key}.")
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            yield from _leaves(value[0], f"{start}{key}[].")
        else:
            yield f"{start}{key}"
