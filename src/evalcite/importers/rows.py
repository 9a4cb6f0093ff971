"""Scores that are in memory, written as JSON Lines so that they are read as any table is."""

import json
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded

NAME = "rows"
"""What messages call them. Row 3 is `rows:3`."""

_WANTED = Phrase(
    'Give a DataFrame, or a list such as [{"case": "a", "pass": True}].',
    '请给出 DataFrame，或形如 [{"case": "a", "pass": True}] 的列表。',
)


@dataclass(frozen=True)
class Rows:
    data: bytes

    @classmethod
    def of(cls, rows: Any) -> Self:
        if not (lines := [_line(row, Place(NAME, number)) for number, row in enumerate(_records(rows), 1)]):
            raise InputError(worded(f"there are no rows. {_WANTED.en}", f"没有任何行。{_WANTED.zh}"))
        return cls("".join(lines).encode())


def _records(rows: Any) -> Iterable[Any]:
    """A DataFrame is known by its methods, so that neither pandas nor Polars is imported."""
    if hasattr(rows, "reset_index") and hasattr(rows, "columns"):
        if rows.columns.has_duplicates:
            raise InputError(
                worded(
                    f"two columns are named `{rows.columns[rows.columns.duplicated()][0]}`. Keep one.",
                    f"有两列都叫 `{rows.columns[rows.columns.duplicated()][0]}`。请只保留一列。",
                )
            )
        named = [name for name in rows.index.names if name and name not in rows.columns]
        rows = rows.reset_index(named).to_dict("records")
    elif hasattr(rows, "to_dicts"):
        rows = rows.to_dicts()
    if isinstance(rows, str | Mapping) or not isinstance(rows, Iterable):
        raise InputError(
            worded(
                f"a `{type(rows).__name__}` is not a table of rows. {_WANTED.en}",
                f"`{type(rows).__name__}` 不是由行组成的表。{_WANTED.zh}",
            )
        )
    return rows


def _line(row: Any, place: Place) -> str:
    if not isinstance(row, Mapping):
        raise InputError(
            worded(
                f"this row is a `{type(row).__name__}`, and has no names. {_WANTED.en}",
                f"这一行是 `{type(row).__name__}`，没有字段名。{_WANTED.zh}",
            ),
            place,
        )
    return json.dumps(_plain(row)) + "\n"


def _plain(value: Any) -> Any:
    """NaN is an empty cell, as it is to pandas."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and math.isnan(value):
        return None
    return value if isinstance(value, str | int | float | None) else str(value)
