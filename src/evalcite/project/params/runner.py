"""The `runner` section: how calls are made. Nothing here is part of a recipe."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from evalcite.core.errors import InputError, Problems
from evalcite.core.language import worded
from evalcite.core.numbers import is_number
from evalcite.core.recipe import NONE
from evalcite.files.yaml12 import Map
from evalcite.project.params import values

LOCAL = "local"


class RunnerSettings(NamedTuple):
    concurrency: int = 8
    max_errors: float = 0.05
    """Up to 1, a share of the calls. Above 1, a count."""
    requests_per_minute: float | None = None
    resends: int | None = None
    """The most times that one call is sent again after a transport fault. None leaves it to the sender."""
    backoff: float = 0.5
    """Seconds before the first resend. Each later wait is longer."""
    executor: str = LOCAL

    def errors_allowed(self, calls: int) -> int:
        return int(self.max_errors if self.max_errors > 1 else self.max_errors * calls + 1e-9)


def read_runner(section: Map, defaults: RunnerSettings, problems: Problems) -> RunnerSettings:
    section.check_keys(_PARSERS, problems)
    given = {}
    for key in [key for key in _PARSERS if section.get(key) is not None]:
        with problems.caught(section.place(key)):
            given[key] = _PARSERS[key](section[key])
    return defaults._replace(**given)


def _max_errors(value: Any) -> float:
    if not is_number(value) or not (0 <= value <= 1 or (value > 1 and float(value).is_integer())):
        raise InputError(
            worded(
                "`max_errors` must be a share from 0 to 1, such as 0.05, or a whole count above 1.",
                "`max_errors` 必须是 0 到 1 之间的比例（如 0.05），或大于 1 的整数。",
            )
        )
    return float(value)


def _rate(value: Any) -> float | None:
    if value == NONE:
        return None
    if not is_number(value) or not 0 < value < math.inf:
        raise InputError(
            worded(
                "`requests_per_minute` must be a number above 0, or `none`.",
                "`requests_per_minute` 必须是大于 0 的数字，或 `none`。",
            )
        )
    return float(value)


def _backoff(value: Any) -> float:
    if not is_number(value) or not 0 <= value < math.inf:
        raise InputError(
            worded("`backoff` must be a number of seconds, 0 or more.", "`backoff` 必须是不小于 0 的秒数。")
        )
    return float(value)


def _executor(value: Any) -> str:
    if not isinstance(value, str) or not re.fullmatch(rf"{LOCAL}|dask://[^\s/@]+:\d{{1,5}}/?", value):
        raise InputError(
            worded(
                f"`executor` must be `{LOCAL}`, or a Dask scheduler's address as dask://HOST:PORT.",
                f"`executor` 必须是 `{LOCAL}`，或形如 dask://HOST:PORT 的 Dask 调度器地址。",
            )
        )
    return value.removesuffix("/")


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "concurrency": lambda value: values.whole_number(value, "concurrency", 1),
    "max_errors": _max_errors,
    "requests_per_minute": _rate,
    "resends": lambda value: values.whole_number(value, "resends", 0),
    "backoff": _backoff,
    "executor": _executor,
}
