"""The numbers of JSON, YAML, TOML and CSV, with the means and rates of their rows."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec

from evalcite.core.language import worded
from evalcite.files import jsonio, toml, yaml12
from evalcite.files.tables import read_tables, with_point
from evalcite.files.values.aggregates import Row, add_aggregates, add_mean, is_finite
from evalcite.files.values.base import Key, Values, numbered

_MOST_CASES, _MOST_ROWS = 300, 2000
"""Of a longer list of cases, or of rows of figures, a document quotes only means and rates."""
_MOST_POINTS = 24
"""A longer list of numbers is a curve, of which it quotes only the end or the mean."""
_LONGEST_LABEL = 80
_MOST_LABELS = 8
_MOST_DIGITS = 18
_MOST_NAME_FIELDS = 4
# "0.91", "91.2%", "1,204", "0.91 ± 0.02", "7.7s"
_WRITTEN = re.compile(
    r"\s*([-+]?(?:\d{1,3}(?:,\d{3})+|\d{1,15}|(?=\.\d))(?:\.\d+)?(?:[eE][-+]?\d\d?)?)"
    r" ?(?:[%％秒]|毫秒|ms|s|sec)?(?: ?(?:±|\+/?-).*)?\s*"
)
# "9/15", "9/15 (60%)"
_FRACTION = re.compile(r"(\d{1,9}) ?/ ?([1-9]\d{0,8})(?: \([\d.]+%\))?")
# Comments, Excel's `sep=`, and titles: lone cells, or lines without a separator above the first that has one
_PREAMBLE = re.compile(
    r"\A(?:#[^,\n]*\n|sep=.\r?\n|[^,;\n]*+[,;]++\r?\n)*(?:(?:[^,;|\t\n]*\n){1,9}(?=[^\n]*[,;|\t]))?"
)
_CHANGES_EACH_RUN = re.compile(r"\d{4}-?\d\d-?\d\d|\d\d:\d\d|[0-9a-f]{12}")


def from_json(text: str, path: str) -> Values:
    with suppress(ValueError):
        return flatten(json.loads(text))
    return from_json_lines(text, path)


def from_json_lines(text: str, path: str) -> Values:
    with suppress(ValueError):
        return _of_lines(msgspec.json.Decoder().decode_lines(text))
    return _of_lines([value for _, value in jsonio.values(text, path)])


def from_yaml(text: str, path: str) -> Values:
    return flatten(yaml12.load(text.encode(), path))


def from_toml(text: str, path: str) -> Values:
    return flatten(toml.load(text, path))


def from_table(text: str, path: str) -> Values:
    text = _PREAMBLE.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)
    (table,) = read_tables(text.encode(), path, bool, worded("the columns' names", "各列的名称"))
    decimal_comma = table.delimiter == ";"
    return flatten(
        [
            {name: _cell(cell, decimal_comma) for name, cell in zip(table.header, cells, strict=True)}
            for _, cells in table.rows
        ]
    )


def flatten(document: Any) -> Values:
    values = Values()
    _add(values, (), document if isinstance(document, dict | list) else {"": document})
    return values


def _of_lines(lines: list[Any]) -> Values:
    return flatten(lines[0] if len(lines) == 1 and isinstance(lines[0], list) else lines)


def _add(values: Values, key: Key, node: dict[Any, Any] | list[Any]) -> None:
    before = len(values.numbers)
    if isinstance(node, list):
        _add_list(values, key, node)
    elif len(node) > _MOST_CASES and all(isinstance(row, dict) for row in node.values()):
        add_aggregates(values, key, list(node.values()))
    else:
        _add_mapping(values, key, node)
    if size := len(values.numbers) - before:
        values.sizes[key] = size


def _add_mapping(values: Values, key: Key, node: Mapping[Any, Any]) -> None:
    numbers, labels = values.numbers, list[str]()
    for name, item in node.items():
        # Nearly every value passes through here, so a plain float is tried first.
        if type(item) is float and item - item == 0:
            numbers[(*key, name)] = item
        elif isinstance(item, dict | list):
            _add(values, (*key, name), item)
        elif (number := _number(item)) is not None:
            numbers[(*key, name)] = number
        elif _is_label(item):
            labels.append(item)
    if labels:
        values.labels[key] = tuple(labels[:_MOST_LABELS])


def _add_list(values: Values, key: Key, items: Sequence[Any]) -> None:
    if rows := [item for item in items if isinstance(item, dict)]:
        add_aggregates(values, key, rows)
    elif items and all(map(is_finite, items)):
        add_mean(values, key, items)
        if len(items) > _MOST_POINTS:
            values.positions[(*key, "last")] = len(items) - 1
            _add_mapping(values, key, {"last": items[-1]})
    if len(items) <= (_MOST_POINTS if not rows else _MOST_ROWS if _has_figures(rows[0]) else _MOST_CASES):
        names = row_names(rows) if len(rows) == len(items) else None
        names = names or [numbered("", at, len(items)) for at in range(len(items))]
        values.positions.update(((*key, name), at) for at, name in enumerate(names))
        _add_mapping(values, key, dict(zip(names, items, strict=True)))


def _has_figures(row: Row) -> bool:
    """Whether it is a row of a leaderboard, say, which has several scores and no long text."""
    is_wordy = any(isinstance(item, str) and len(item) > _LONGEST_LABEL for item in row.values())
    return not is_wordy and sum(isinstance(item, float) for item in row.values()) > 1


def row_names(rows: Sequence[Row]) -> list[str] | None:
    """The first text fields, or else whole numbers such as `k`, as far as it takes to tell the rows apart."""
    first = rows[0] if rows else {}
    texts = [name for name, item in first.items() if _is_label(item) and not _CHANGES_EACH_RUN.search(item)]
    settings = [name for name, item in first.items() if type(item) is int and name][:1]
    names = [""] * len(rows)
    for field in [*texts[:_MOST_NAME_FIELDS], *(settings if len(rows) > 1 else ())]:
        prefix = f"{field} " if field in settings else ""
        parts = [f"{prefix}{row.get(field)}"[:_LONGEST_LABEL] for row in rows]
        longer = [f"{name} {part}".lstrip() for name, part in zip(names, parts, strict=True)]
        if len(set(longer)) == len(rows):
            return longer
        names = longer if len(set(longer)) > len(set(names)) else names
    return None


def _is_label(item: Any) -> bool:
    return isinstance(item, str) and 0 < len(item) <= _LONGEST_LABEL and _number(item) is None


def _number(item: Any) -> float | None:
    """Scripts often write a number as formatted text, so that counts too."""
    if not isinstance(item, str):
        return float(item) if is_finite(item) else None
    if found := _WRITTEN.fullmatch(item.replace("．", ".")):
        return float(found[1].replace(",", ""))
    return int(found[1]) / int(found[2]) if (found := _FRACTION.fullmatch(item)) else None


def _cell(cell: str, decimal_comma: bool) -> Any:
    text = cell.strip()
    if text.replace(".", "", 1).isdecimal() and len(text) < _MOST_DIGITS:
        return float(text) if "." in text else int(text)
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if (number := _number(with_point(text) if decimal_comma else text)) is None:
        return None if text.lower() in ("", "nan", "n/a", "na", "null", "none", "-") else text
    return number
