"""Read users' JSON, and read and write evalcite's own."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded
from evalcite.core.numbers import WrittenFloat
from evalcite.files.text import refuse_conflict

TOO_DEEP = Phrase("values are nested too deeply. Flatten them.", "值的嵌套层数过多。请减少嵌套。")

_SPACE = re.compile(r"[\s\ufeff\x1a]*")
_CONTROL = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_LINE_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def values(text: str, name: str) -> Iterator[tuple[Place, Any]]:
    """Each value of a JSON array, or of JSON Lines, with the line on which it starts."""
    refuse_conflict(text, name)
    position = _skip(text, 0)
    in_array = text.startswith("[", position)
    position, line, counted = _skip(text, position + in_array), 1, 0
    while position < len(text) and not (in_array and text[position] == "]"):
        line, counted = line + text.count("\n", counted, position), position
        value, end = _decode(text, position, Place(name, line))
        yield Place(name, line), value
        position = _skip(text, end)
        position = _skip(text, position + text.startswith(",", position))
    if in_array and text[position:].strip() != "]":
        raise InputError(
            worded(
                "not valid JSON: the list must end the file with `]`.",
                "不是有效的 JSON：列表必须以文件末尾的 `]` 结束。",
            ),
            Place(name, line),
        )


def parse(text: str, place: Place) -> Any:
    """One JSON value that is the whole of the text."""
    value, end = _decode(text, _skip(text, 0), place)
    if _skip(text, end) < len(text):
        raise InputError(
            worded(
                "not valid JSON: more text follows the value. Remove it.",
                "不是有效的 JSON：值的后面还有其他文本。请删去。",
            ),
            place,
        )
    return value


def pretty(value: Any) -> str:
    """JSON for people and for git: indented, with Chinese left readable and every control code escaped."""
    # Python's own indenting is not written in C, and is five times slower.
    compact = json.dumps(value, ensure_ascii=False, allow_nan=False).encode("utf-8", "surrogatepass")
    text = msgspec.json.format(compact, indent=2).decode("utf-8", "surrogatepass")
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text) + "\n"


def text_or_json(value: Any) -> str:
    """Text as it is, nothing for None, and anything else as JSON."""
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def line(value: Any) -> bytes:
    """One line of JSON Lines. A lone surrogate is written as its JSON escape."""
    return _LINE_ENCODER.encode(value).encode("utf-8", "backslashreplace") + b"\n"


def check_format(stored: Mapping[str, Any], newest: int, name: str) -> None:
    """Refuse a stored file of a later format, before anything else in it is trusted."""
    version = stored.get("format")
    if isinstance(version, int) and version > newest:
        raise InputError(
            worded(
                f"this file has format {version}, from a newer evalcite; this one reads up to format "
                f"{newest}. Upgrade evalcite.",
                f"该文件的格式版本为 {version}，出自更新的 evalcite；当前版本最高支持格式 {newest}。"
                "请升级 evalcite。",
            ),
            name,
        )


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        raise ValueError(f"`{Counter(key for key, _ in pairs).most_common(1)[0][0]}` is given twice")
    return mapping


_DECODER = json.JSONDecoder(parse_float=WrittenFloat, object_pairs_hook=_unique, strict=False)


def _skip(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def _decode(text: str, position: int, place: Place) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, position)
    except json.JSONDecodeError as error:
        last = min(error.pos, len(text.rstrip()))
        at = Place(place.file, (place.line or 1) + text.count("\n", position, last))
        start = (
            worded(f" in the value that starts on line {place.line}", f"（在从第 {place.line} 行开始的值中）")
            if place.line and at != place
            else ""
        )
        remedy = worded(
            "Check its quotes, commas and brackets, and that the file was not cut short.",
            "请检查引号、逗号和括号，并确认文件完整。",
        )
        raise InputError(
            worded(
                f"not valid JSON{start}: {error.msg.removesuffix(' at')}. {remedy}",
                f"不是有效的 JSON{start}：{error.msg.removesuffix(' at')}。{remedy}",
            ),
            at,
        ) from error
    except RecursionError:
        raise InputError(worded(*TOO_DEEP), place) from None
    except ValueError as error:
        raise InputError(worded(f"not valid JSON: {error}.", f"不是有效的 JSON：{error}。"), place) from error
