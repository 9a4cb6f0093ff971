"""The figures that a list of rows implies and does not store: means and rates, overall and by group."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import fsum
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


def is_number(item: Any) -> bool:
    """False for NaN and infinity too."""
    return isinstance(item, int | float) and not isinstance(item, bool) and abs(item) < 1e18


def add_mean(values: Values, key: Key, numbers: Sequence[float]) -> None:
    if len(numbers) > 2:
        values.numbers[(*key, "mean")] = fsum(numbers) / len(numbers)
        values.places[(*key, "mean")] = f"mean({values.pointer((*key, ALL))})"


def add_aggregates(values: Values, key: Key, rows: Sequence[Row]) -> None:
    if len(rows) < 3:
        return
    columns, where = dict(_columns(rows)), values.pointer(key)
    kinds = {name: kind for name, column in columns.items() if (kind := _kinds(column))}
    _add_group(values, (*key, ALL), columns, kinds, where, "")
    for name in list(kinds)[:_MOST_GROUPINGS]:
        groups = defaultdict(list)
        for at, kind in enumerate(columns[name]):
            groups[kind if isinstance(kind, str) else None].append(at)
        for kind, members in groups.items():
            if kind is not None and len(members) > 1:
                group = {each: [cells[at] for at in members] for each, cells in columns.items() if each != name}
                _add_group(values, (*key, f"{ALL}{name}={kind}"), group, kinds, where, f";{name}={kind}")


def _add_group(
    values: Values, key: Key, columns: _Columns, kinds: Mapping[str, set[str]], where: str, only: str
) -> None:
    before = len(values.numbers)
    for name, column in columns.items():
        if numbers := [item for item in column if is_number(item)]:
            values.numbers[(*key, name)] = fsum(numbers) / len(numbers)
            values.places[(*key, name)] = f"mean({where}/{ALL}/{name}{only})"
        elif flags := [item for item in column if isinstance(item, bool)]:
            _add_rates(values, key, name, {"true": sum(flags), "false": flags.count(False)}, where, only)
        elif 0 < len(kinds.get(name, ())) <= _MOST_OUTCOMES:
            counts = Counter(item for item in column if isinstance(item, str))
            _add_rates(values, key, name, counts, where, only)
    if size := len(values.numbers) - before:
        values.sizes[key], values.labels[key] = size, ("mean",)


def _add_rates(values: Values, key: Key, name: str, counts: Mapping[str, int], where: str, only: str) -> None:
    column = f"{where}/{ALL}/{name}" if where else name
    for outcome, count in counts.items():
        values.numbers[(*key, f"{name}={outcome}")] = count / sum(counts.values())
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


def _kinds(column: Sequence[Any]) -> set[str]:
    """The few texts that a column repeats, such as categories or verdicts. Empty for any other column."""
    kinds = {item for item in column if isinstance(item, str)}
    is_few = 1 < len(kinds) <= min(_MOST_GROUPS, len(column) // 2)
    return kinds if is_few and max(map(len, kinds)) <= _LONGEST_NAME else set()
