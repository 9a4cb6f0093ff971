"""Hold the `state` that a response reports to the values that a case wants in it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from evalcite.core import failure
from evalcite.core.failure import Failure, excerpt
from evalcite.core.identity import canonical
from evalcite.core.json_paths import follow, steps
from evalcite.scoring.tools import as_json

Path = tuple[str, ...]


def wanted_values(state: Mapping[str, Any]) -> dict[Path, Any]:
    """`{ticket.open: true}` and `{ticket: {open: true}}` want the same. An inner key may have a dot in it."""
    return dict(leaf for key, value in state.items() for leaf in _leaves(tuple(steps(key)), value))


def mismatch(path: Path, wanted: Any, state: Mapping[str, Any] | None) -> Failure | None:
    name = ".".join(path)
    if state is None:
        return Failure(failure.NO_STATE, [name])
    if canonical(found := _value_at(path, state)) == canonical(wanted):
        return None
    return Failure(failure.WRONG_STATE, [f"{name} = {as_json(wanted)}"], excerpt(as_json(found)))


def _leaves(path: Path, value: Any) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, Mapping) and value:
        for key, inner in value.items():
            yield from _leaves((*path, key), inner)
    else:
        yield path, value


def _value_at(path: Path, state: Mapping[str, Any]) -> Any:
    """None where there is nothing. A flat state has a key such as `ticket.open`."""
    for split in range(len(path) + 1):
        with suppress(LookupError):
            return follow(state, [".".join(path[: split + 1]), *path[split + 1 :]] if path else [])
    return None
