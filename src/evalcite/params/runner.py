"""The `runner` section: how calls are made. Nothing here is part of a recipe."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from evalcite.core.errors import InputError, Problems
from evalcite.core.numbers import is_number
from evalcite.params import values
from evalcite.store.yaml12 import Map


@dataclass(frozen=True)
class RunnerSettings:
    concurrency: int = 8
    max_errors: float = 0.05
    """Up to 1, a share of the calls. Above 1, a count."""

    def errors_allowed(self, calls: int) -> int:
        return int(self.max_errors if self.max_errors > 1 else self.max_errors * calls + 1e-9)


def read_runner(section: Map, defaults: RunnerSettings, problems: Problems) -> RunnerSettings:
    section.check_keys(_PARSERS, problems)
    given = {}
    for key in [key for key in _PARSERS if section.get(key) is not None]:
        with problems.caught(section.place(key)):
            given[key] = _PARSERS[key](section[key])
    return replace(defaults, **given)


def _max_errors(value: Any) -> float:
    if not is_number(value) or not (0 <= value <= 1 or (value > 1 and float(value).is_integer())):
        raise InputError("`max_errors` must be a share from 0 to 1, such as 0.05, or a whole count above 1.")
    return float(value)


_PARSERS: dict[str, Callable[[Any], Any]] = {
    "concurrency": lambda value: values.whole_number(value, "concurrency", 1),
    "max_errors": _max_errors,
}
