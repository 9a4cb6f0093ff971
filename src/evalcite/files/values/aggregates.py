"""The figures that a list of rows implies and does not store: means and rates, overall and by group."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from math import fsum
from types import NoneType
from typing import Any

from evalcite.files.values.base import ALL, Key, Values

Row = Mapping[str, Any]
_Columns = Mapping[str, Sequence[Any]]

_MOST_COLUMNS = 60
_MOST_OUTCOMES = 4
_MOST_GROUPS = 24
_MOST_GROUPINGS = 4
_ROWS_SAMPLED = 50
_LONGEST_NAME = 60
_SUMMARY = re.compile(r"totals?|sum|mean|average|avg\.?|overall|[合总]计|平均值?|均值", re.IGNORECASE)
"""Names a last row that is worked out from the others."""
_DECIMAL = re.compile(r"-?\d{1,15}(?:\.\d+)?")
_FLAGS = {True: "true", False: "false"}


def is_finite(item: Any) -> bool:
    """Whether it is a number, and small enough to be added to others."""
    return isinstance(item, (float, int)) and type(item) is not bool and -1e18 < item < 1e18


def add_mean(values: Values, key: Key, numbers: Sequence[float]) -> None:
    if len(numbers) > 2:
        values.numbers[(*key, "mean")] = fsum(numbers) / len(numbers)
        values.places[(*key, "mean")] = f"mean({values.pointer((*key, ALL))})"


def add_aggregates(values: Values, key: Key, rows: Sequence[Row]) -> None:
    if rows and any(_SUMMARY.fullmatch(item) for item in islice(rows[-1].values(), 2) if type(item) is str):
        rows = rows[:-1]
    if len(rows) < 3:
        return
    columns, where = (
        {name: cells for name, column in _columns(rows) if (cells := _usable(column))},
        values.pointer(key),
    )
    kinds = {
        name: set(filter(None, cells)) for name, cells in columns.items() if str in set(map(type, cells))
    }
    _add_group(values, (*key, ALL), columns, kinds, where, "")
    groupings = [
        name for name in kinds if 1 < len(kinds[name]) <= len(rows) / 2 and "true" not in kinds[name]
    ]
    for name in groupings[:_MOST_GROUPINGS]:
        groups = defaultdict(list)
        for at, kind in enumerate(columns[name]):
            groups[kind].append(at)
        for kind, members in groups.items():
            if kind is not None and len(members) > 1:
                group = {
                    each: [cells[at] for at in members] for each, cells in columns.items() if each != name
                }
                _add_group(values, (*key, f"{ALL}{name}={kind}"), group, kinds, where, f";{name}={kind}")


def _add_group(
    values: Values, key: Key, columns: _Columns, kinds: Mapping[str, set[str]], where: str, only: str
) -> None:
    before = len(values.numbers)
    for name, column in columns.items():
        if name not in kinds:
            if not (numbers := [item for item in column if item is not None]):
                continue
            values.numbers[(*key, name)] = fsum(numbers) / len(numbers)
            values.places[(*key, name)] = f"mean({where}/{ALL}/{name}{only})"
        elif len(kinds[name]) <= _MOST_OUTCOMES:
            _add_rates(values, key, name, Counter(filter(None, column)), where, only)
    if size := len(values.numbers) - before:
        values.sizes[key], values.labels[key] = size, ("mean",)


def _add_rates(values: Values, key: Key, name: str, counts: Counter[str], where: str, only: str) -> None:
    column = f"{where}/{ALL}/{name}" if where else name
    for outcome, count in counts.items():
        values.numbers[(*key, f"{name}={outcome}")] = count / counts.total()
        values.places[(*key, f"{name}={outcome}")] = f"rate({column}={outcome}{only})"


def _columns(rows: Sequence[Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    """A field of a nested mapping is a column too, such as `scores/f1`."""
    sample = (row for row in rows[:_ROWS_SAMPLED] if isinstance(row, dict))
    nested: dict[str, bool] = {}
    for row in sample:
        nested |= {name: isinstance(item, dict) for name, item in row.items() if name and item is not None}
    for name in list(nested)[:_MOST_COLUMNS]:
        column = [row.get(name) if isinstance(row, dict) else None for row in rows]
        if not nested[name]:
            yield f"{prefix}{name}", column
        elif prefix.count("/") < 2:
            yield from _columns(column, f"{prefix}{name}/")


def _usable(column: Sequence[Any]) -> Sequence[Any]:
    """A column as numbers, or as the few texts that it repeats, with None for a gap. Else it is empty."""
    types = set(map(type, column)) - {NoneType}
    if any(issubclass(each, int | float) and each is not bool for each in types):
        return [item if is_finite(item) else None for item in column]
    if not types <= {bool, str}:
        return []
    kinds = set(column) - {None}
    if types == {str} and all(map(_DECIMAL.fullmatch, kinds)) and any("." in each for each in kinds):
        return [None if item is None else float(item) for item in column]
    most = min(_MOST_GROUPS, max(len(column) // 2, 2))
    if (
        not (bool in types or len(kinds) > 1)
        or len(kinds) > most
        or max(map(len, map(str, kinds))) > _LONGEST_NAME
    ):
        return []
    return [_FLAGS.get(item, item or None) for item in column]
