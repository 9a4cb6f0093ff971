"""Read what a case says of an agent: `tool`, `tools`, `state` and `checks`."""

from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.json_paths import steps
from evalcite.core.language import worded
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
        raise InputError(
            worded('must be {"name": "...", "args": {...}}.', '必须形如 {"name": "...", "args": {...}}。')
        )
    return found


def tools(value: Any) -> dict[str, Any]:
    """A list, or a cell such as `find|refund`, is the `calls`."""
    given = values.structure(value)
    if isinstance(given, str) and given.lstrip().startswith(("{", "[")):
        raise InputError(
            worded(
                'is not JSON. Write {"calls": [{"name": "...", "args": {...}}]}, or names as a|b.',
                '不是 JSON。请写成 {"calls": [{"name": "...", "args": {...}}]}，或以 a|b 的形式列出名称。',
            )
        )
    found: dict[str, Any] = {}
    for key, item in (given if isinstance(given, dict) else {"calls": given}).items():
        if key not in _TOOLS:
            raise InputError(
                worded(
                    f"has no key `{key}`. {suggestion(key, _TOOLS)}",
                    f"中不应有键 `{key}`。{suggestion(key, _TOOLS)}",
                )
            )
        try:
            found[key] = item is not None and _option(key, item)
        except InputError as error:
            part = worded("each call", "每次调用") if key == "calls" else f"`{key}`"
            raise InputError(worded(f"has a fault: {part} {error}", f"有误：{part} {error}")) from None
    if found.get("allowed") and not found.get("only"):
        raise InputError(
            worded(
                "has `allowed`, which only makes exceptions to `only`. Add `only: true`.",
                "中的 `allowed` 只用于为 `only` 设置例外。请加上 `only: true`。",
            )
        )
    if found.get("order") and not found.get("calls"):
        raise InputError(
            worded(
                "has `order` but no `calls`. List the calls that must be made.",
                "有 `order` 却没有 `calls`。请列出必须发起的调用。",
            )
        )
    return {key: item for key, item in found.items() if item}


def state(value: Any) -> dict[str, Any]:
    if not isinstance(values.structure(value), dict):
        raise InputError(
            worded(
                'must be a mapping, such as {"ticket.open": true}. If it is yours, write `meta.state`.',
                '必须是映射，如 {"ticket.open": true}。如果这是你自己的字段，请写成 `meta.state`。',
            )
        )
    found = values.mapping(value)
    if not all(map(steps, found)):
        raise InputError(
            worded(
                "has an empty path. Name a key of the state, such as `ticket.open`.",
                "中有空的路径。请写明状态的键，如 `ticket.open`。",
            )
        )
    return found


def checks(value: Any) -> list[str]:
    names = values.texts(values.lines(value))
    if wrong := next((name for name in names if not name.isidentifier()), None):
        raise InputError(
            worded(
                f"must name functions, and `{wrong}` cannot. If it is yours, write `meta.checks`.",
                f"必须列出函数名，而 `{wrong}` 不是。如果这是你自己的字段，请写成 `meta.checks`。",
            )
        )
    return names


def _option(key: str, value: Any) -> Any:
    if key == "calls":
        return [call(each) for each in values.items(value)]
    return values.flag(value) if key in ("order", "only") else values.texts(value)
