"""A question of any structure, laid out for a person to read."""

import json
from collections.abc import Mapping
from typing import Any


def laid_out(value: Any) -> str:
    """Each field or chat message begins a line, and its text keeps its own lines and quotes."""
    if isinstance(value, Mapping) and value:
        return "\n".join(f"{name}: {_flat(item)}" for name, item in value.items())
    if isinstance(value, list) and value and all(map(_is_message, value)):
        return "\n\n".join(f"{message['role']}: {_flat(message['content'])}" for message in value)
    return "" if value is None else _flat(value)


def _is_message(value: Any) -> bool:
    return isinstance(value, Mapping) and value.keys() == {"role", "content"}


def _flat(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
