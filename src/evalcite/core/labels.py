"""The rules for names that end up in tags, paths and shell commands."""

import re
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.numbers import as_written
from evalcite.core.recipe import NONE


def label(value: Any, what: str) -> str:
    """Text that can stand in a footnote's tag. `1.10` stays `1.10`."""
    text = (as_written(value) or "").strip()
    if not text:
        raise InputError(f"`{what}` must be a name.")
    if "·" in text or not text.replace("\u3000", " ").isprintable():
        raise InputError(
            f"`{what}` must be one line of text without `·`, which separates a footnote's fields."
        )
    return text


def seed(value: Any) -> int | str:
    text = (as_written(value) or "").strip().lower()
    if text != NONE and not re.fullmatch(r"-?[0-9]{1,30}", text):
        raise InputError("`seed` must be a whole number, or `none` if it does not apply.")
    return NONE if text == NONE else int(text)


def track_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w-]{0,63}", name):
        better = re.sub(r"[^\w-]+", "-", name).strip("_-")[:64] or "offline"
        raise InputError(
            f"`{name}` cannot name a track. A name starts with a letter or digit, and has no dot, slash, "
            f"space or other punctuation but `-` and `_`. Try `{better}`."
        )
    return name


def stamp(text: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]{0,79}", text):
        raise InputError(
            f"RUN_ID `{text}` cannot start a run id. Use up to 80 letters, digits, `.`, `_` and `-`."
        )
    return text
