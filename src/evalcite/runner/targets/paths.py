"""Paths into JSON data, such as `choices[0].text` or `sources[*].id`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

_STEP = re.compile(r"\[\]|[^.\[\]]+")


def steps(path: str) -> list[str]:
    """`$` is the whole value."""
    return _STEP.findall(re.sub(r"^\$(?=[.\[]|$)", "", path))


def follow(value: Any, path: Sequence[str]) -> Any:
    """Raises `LookupError` where the path does not exist. Below a null, all is null."""
    if not path or value is None:
        return value
    step, rest = path[0], path[1:]
    if isinstance(value, Mapping):
        return follow(value[step], rest)
    if isinstance(value, list) and step in ("*", "[]"):
        found = [follow(item, rest) for item in value]
        return [leaf for branch in found for leaf in branch or ()] if {"*", "[]"} & set(rest) else found
    if isinstance(value, list) and re.fullmatch(r"-?\d+", step):
        return follow(value[int(step)], rest)
    raise LookupError(step)
