"""Checks on single values of params.yaml."""

import math
import posixpath
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.identity import canonical, plain
from evalcite.core.numbers import as_written, is_number
from evalcite.core.recipe import NONE

MOST_TIMES = 10_000


def whole_number(value: Any, key: str, least: int) -> int:
    if not is_number(value) or not least <= value <= MOST_TIMES or value != int(value):
        raise InputError(f"`{key}` must be a whole number from {least} to {MOST_TIMES:,}, without quotes.")
    return int(value)


def seconds(value: Any, key: str) -> float | None:
    if value == NONE:
        return None
    if not is_number(value) or not 0 < value < math.inf:
        raise InputError(f"`{key}` must be a number of seconds above 0, without quotes, or `none`.")
    return float(value)


def mapping(value: Any, key: str) -> dict[str, Any]:
    if value == NONE:
        return {}
    if not isinstance(value, dict):
        raise InputError(f"`{key}` must be a mapping, such as `{key}: {{name: value}}`.")
    return dict(data(value, key))


def data(value: Any, key: str) -> Any:
    try:
        canonical(value)
    except ValueError:
        raise InputError(f"`{key}` holds an infinity or NaN, which JSON cannot store. Quote it.") from None
    return plain(value)


def project_path(value: Any, key: str) -> str:
    written = as_written(value)
    if not written:
        raise InputError(f"`{key}` must be one path. Put the files that belong together in one folder.")
    path = posixpath.normpath(written.replace("\\", "/"))
    if path.split("/")[0] in ("", "..") or ":" in path or not path.replace("\u3000", " ").isprintable():
        raise InputError(f"`{key}` must be a path inside the project, not `{written}`.")
    return path
