"""Bring a field to one form, whether it was typed as JSON, as YAML or in a spreadsheet's cell."""

import json
import math
import re
import unicodedata
from contextlib import suppress
from typing import Any

from evalcite.core.errors import InputError, Place
from evalcite.core.identity import json_ready
from evalcite.core.language import worded
from evalcite.core.numbers import as_written
from evalcite.files import jsonio
from evalcite.files.text import unify_newlines
from evalcite.files.yaml12 import MOST_DEPTH

_FLAGS = {
    **dict.fromkeys(["true", "yes", "y", "1", "是", "真", "√", "✓"], True),
    **dict.fromkeys(["false", "no", "n", "0", "否", "假"], False),
}
_BULLET = re.compile(r"\s*(?:[-*]\s|[•·①-⑳]|\d+(?:[、)）]|\.(?!\d))|[(（]\d+[)）])")


class CellText(str):
    """Text from a table, where it may stand for a list, a mapping or a number."""


def text(value: Any) -> str:
    """Text as written. One line loses its padding; several keep theirs, as code needs."""
    written = as_written(value)
    if written is None:
        raise InputError(worded("must be text, not a list or a mapping.", "必须是文本，不能是列表或映射。"))
    written = unify_newlines(str(written))
    return written if "\n" in written else written.strip()


def name(value: Any) -> str:
    written = unicodedata.normalize("NFC", text(value)).strip()
    if not written or any(unicodedata.category(character) in ("Cc", "Cs") for character in written):
        raise InputError(worded("must be one line of text.", "必须是单行文本。"))
    return written


def texts(value: Any) -> list[str]:
    """A list of phrases in which order carries no meaning."""
    return sorted({phrase for item in items(value) if item is not None and (phrase := text(item).strip())})


def items(value: Any) -> list[Any]:
    """A list. In a cell it is a JSON array, or is split on `|`."""
    value = structure(value)
    if not isinstance(value, CellText):
        return value if isinstance(value, list) else [value]
    if value.strip().startswith(("['", '["', "[“")) and value.strip().endswith("]"):
        raise InputError(
            worded(
                'looks like a list but is not JSON. Write ["a", "b"] or a|b.',
                '像是列表，却不是 JSON。请写成 ["a", "b"] 或 a|b。',
            )
        )
    return [part for part in value.replace("｜", "|").split("|") if part.strip()]


def lines(value: Any) -> Any:
    """A cell with an item to a line, as one with `|` between them. Bullets go, if each line has one."""
    if not isinstance(structure(value), CellText):
        return value
    found = [line for line in value.split("\n") if line.strip()]
    if len(found) > 1 and all(map(_BULLET.match, found)):
        found = [_BULLET.sub("", line, count=1) for line in found]
    return CellText("|".join(found))


def mapping(value: Any) -> dict[str, Any]:
    value = structure(value)
    if not isinstance(value, dict):
        raise InputError(
            worded('must be a mapping, such as {"name": "value"}.', '必须是映射，如 {"name": "value"}。')
        )
    return dict(data(value))


def flag(value: Any) -> bool:
    if (word := text(value).lower()) not in _FLAGS:
        raise InputError(
            worded(f"must be true or false, not `{word}`.", f"必须是 true 或 false，而不是 `{word}`。")
        )
    return _FLAGS[word]


def structure(value: Any) -> Any:
    """The list or mapping that a cell holds as JSON. Anything else is left as it is."""
    if isinstance(value, CellText) and value.lstrip().startswith(("[", "{")):
        with suppress(InputError):
            return jsonio.parse(value, Place(""))
    return value


def free(value: Any) -> Any:
    """A field of the user's own. A cell becomes a number or a truth value only if nothing is lost by it."""
    value = structure(value)
    if not isinstance(value, str):
        return data(value)
    written = text(value)
    if isinstance(value, CellText):
        if written.lower() in ("true", "false"):
            return written.lower() == "true"
        with suppress(ValueError, RecursionError):
            number = json.loads(written)
            if isinstance(number, int | float) and math.isfinite(number) and repr(number) == written:
                return json_ready(number)
    return written


def data(value: Any, depth: int = 0) -> Any:
    """Plain JSON data with LF line endings."""
    if depth > MOST_DEPTH:
        raise InputError(
            worded(
                f"is nested more than {MOST_DEPTH} deep. Flatten it.",
                f"的嵌套超过 {MOST_DEPTH} 层。请减少嵌套。",
            )
        )
    if isinstance(value, dict):
        return {key: data(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [data(item, depth + 1) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        raise InputError(
            worded(
                f"holds {value}, which is not a number that JSON can store. Remove or quote it.",
                f"含有 {value}，JSON 无法把它保存为数字。请删去它，或加上引号。",
            )
        )
    return unify_newlines(str(value)) if isinstance(value, str) else json_ready(value)
