"""Read what a case says of an agent: `tool`, `tools`, `state` and `checks`."""

from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.json_paths import steps
from evalcite.core.names import suggestion
from evalcite.project.suite import values

_TOOLS = ("calls", "order", "only", "allowed", "forbidden")


def call(value: Any) -> dict[str, Any]:
    is_name = isinstance(value, str) and not value.lstrip().startswith("{")
    found = {"name": values.name(value)} if is_name else values.mapping(value)
    if (
        not isinstance(found.get("name"), str)
        or not isinstance(found.get("args", {}), dict)
        or found.keys() - {"name", "args"}
    ):
        raise InputError('must be {"name": "...", "args": {...}}.')
    return found


def tools(value: Any) -> dict[str, Any]:
    """A list, or a cell such as `find|refund`, is the `calls`."""
    given = values.structure(value)
    if isinstance(given, str) and given.lstrip().startswith(("{", "[")):
        raise InputError('is not JSON. Write {"calls": [{"name": "...", "args": {...}}]}, or names as a|b.')
    found: dict[str, Any] = {}
    for key, item in (given if isinstance(given, dict) else {"calls": given}).items():
        if key not in _TOOLS:
            raise InputError(f"has no key `{key}`. {suggestion(key, _TOOLS)}")
        try:
            found[key] = item is not None and _option(key, item)
        except InputError as error:
            raise InputError(
                f"has a fault: {'each call' if key == 'calls' else f'`{key}`'} {error}"
            ) from None
    if found.get("allowed") and not found.get("only"):
        raise InputError("has `allowed`, which only makes exceptions to `only`. Add `only: true`.")
    if found.get("order") and not found.get("calls"):
        raise InputError("has `order` but no `calls`. List the calls that must be made.")
    return {key: item for key, item in found.items() if item}


def state(value: Any) -> dict[str, Any]:
    if not isinstance(values.structure(value), dict):
        raise InputError(
            'must be a mapping, such as {"ticket.open": true}. If it is yours, write `meta.state`.'
        )
    found = values.mapping(value)
    if not all(map(steps, found)):
        raise InputError("has an empty path. Name a key of the state, such as `ticket.open`.")
    return found


def checks(value: Any) -> list[str]:
    names = values.texts(values.lines(value))
    if wrong := next((name for name in names if not name.isidentifier()), None):
        raise InputError(f"must name functions, and `{wrong}` cannot. If it is yours, write `meta.checks`.")
    return names


def _option(key: str, value: Any) -> Any:
    if key == "calls":
        return [call(each) for each in values.items(value)]
    return values.flag(value) if key in ("order", "only") else values.texts(value)
