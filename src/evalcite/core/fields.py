"""Marks for the fields of a command's result, which say how each appears in its JSON."""

from dataclasses import field
from typing import Any


def optional() -> Any:
    """A field whose key is left out while it is None."""
    return field(default=None, metadata={"json": "optional"})


def only_if(attribute: str, **options: Any) -> Any:
    """A field whose key is left out unless that attribute of the result is true."""
    return field(metadata={"only_if": attribute}, **options)


def derived(only_if: str) -> Any:
    """Likewise, for a field that follows from the others, and is None until `derive` sets it."""
    return field(init=False, default=None, metadata={"only_if": only_if})


def derive(result: object, **values: Any) -> None:
    """Set the fields of a frozen result that follow from its others, in its `__post_init__`."""
    vars(result).update(values)


def inline(**options: Any) -> Any:
    """A field whose own keys stand among those of the result that holds it. None adds no key."""
    return field(metadata={"json": "inline"}, **options)


def rounded(digits: int = 6) -> Any:
    """A number, or a mapping to numbers, whose JSON is rounded, so that a sum's last bits do not show."""
    return field(metadata={"digits": digits})


def internal(*, compare: bool = False, **options: Any) -> Any:
    """A field that is no part of the JSON or of the Python API."""
    return field(repr=False, compare=compare, metadata={"json": "internal"}, **options)
