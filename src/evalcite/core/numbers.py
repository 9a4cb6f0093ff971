"""Numbers read from users' files that remember how they were written, so that `007` can stay an id."""

from typing import Any, Self


class WrittenInt(int):
    text: str

    def __new__(cls, value: int, text: str = "") -> Self:
        number = super().__new__(cls, value)
        number.text = text or str(value)
        return number


class WrittenFloat(float):
    text: str

    def __new__(cls, value: float | str, text: str = "") -> Self:
        number = super().__new__(cls, value)
        number.text = text or str(value)
        return number


def as_written(value: Any) -> str | None:
    """A scalar as text, the way its author typed it. None for anything else."""
    if isinstance(value, WrittenInt | WrittenFloat):
        return value.text
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else None


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
