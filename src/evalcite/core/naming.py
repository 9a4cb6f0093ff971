"""The rules for names that end up in tags, paths and shell commands."""

import re
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.numbers import as_written
from evalcite.core.recipe import NONE


def label(value: Any, what: str) -> str:
    """Text that can stand in a footnote's tag. `1.10` stays `1.10`."""
    text = (as_written(value) or "").strip()
    if not text:
        raise InputError(worded(f"`{what}` must be a name.", f"`{what}` 必须是一个名称。"))
    if "·" in text or not text.replace("\u3000", " ").isprintable():
        raise InputError(
            worded(
                f"`{what}` must be one line of text without `·`, which separates a footnote's fields.",
                f"`{what}` 必须是单行文本，且不含 `·`，该符号用于分隔脚注的字段。",
            )
        )
    return text


def seed(value: Any) -> int | str:
    text = (as_written(value) or "").strip().lower()
    if text != NONE and not re.fullmatch(r"-?[0-9]{1,30}", text):
        raise InputError(
            worded(
                "`seed` must be a whole number, or `none` if it does not apply.",
                "`seed` 必须是整数；不适用时请写 `none`。",
            )
        )
    return NONE if text == NONE else int(text)


def track_name(name: str) -> str:
    if not re.fullmatch(r"[^\W_][\w-]{0,63}", name):
        better = re.sub(r"[^\w-]+", "-", name).strip("_-")[:64] or "offline"
        raise InputError(
            worded(
                f"`{name}` cannot name a track. A name starts with a letter or digit, and has no dot, slash, "
                f"space or other punctuation but `-` and `_`. Try `{better}`.",
                f"`{name}` 不能作轨道名。名称须以字母或数字开头，不含点、斜杠、空格，以及 `-` 和 `_` "
                f"以外的标点。可改用 `{better}`。",
            )
        )
    return name


def stamp(text: str) -> str:
    if not re.fullmatch(r"\w[\w.+-]{0,79}", text):
        raise InputError(
            worded(
                f"RUN_ID `{text}` cannot start a run id. Use up to 80 letters, digits, `.`, `_` and `-`.",
                f"RUN_ID `{text}` 不能作运行 id 的开头。请使用字母、数字、`.`、`_` 和 `-`，至多 80 个字符。",
            )
        )
    return text
