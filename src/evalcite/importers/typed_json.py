"""Read other tools' JSON into typed records."""

from typing import Annotated, Any, TypeVar

import msgspec

from evalcite.core.errors import InputError, Place
from evalcite.core.identity import json_ready
from evalcite.core.language import worded
from evalcite.files import jsonio
from evalcite.files.text import decode

Shape = TypeVar("Shape")
Tally = Annotated[int, msgspec.Meta(ge=0, le=10**12)]


def load(data: bytes, name: str, shape: type[Shape], what: str) -> Shape:
    """`what` names the kind of file, for the error when it is of another."""
    try:
        return msgspec.json.decode(data, type=shape)
    except (ValueError, RecursionError, msgspec.MsgspecError):
        # The slower reader takes NaN and other encodings, and names the line of a fault.
        return convert(jsonio.parse(decode(data, name), Place(name, 1)), Place(name), shape, what)


def convert(value: Any, place: Place, shape: type[Shape], what: str) -> Shape:
    try:
        return msgspec.convert(json_ready(value), shape)
    except (msgspec.ValidationError, UnicodeError, RecursionError) as error:
        raise InputError(
            worded(
                f"this is not {what}: {error}. Check the format and the path.",
                f"这不是 {what}：{error}。请检查格式和路径。",
            ),
            place,
        ) from None
