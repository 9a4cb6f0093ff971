"""Read YAML 1.2, as DVC does, with PyYAML's fast parser. Mappings and lists remember their lines."""

import re
from collections.abc import Collection
from typing import Any

import yaml

from evalcite.core.errors import InputError, Place, Problems
from evalcite.core.language import Phrase, worded
from evalcite.core.names import suggestion
from evalcite.core.numbers import WrittenFloat, WrittenInt
from evalcite.files.text import decode, refuse_conflict

MOST_DEPTH = 100
MOST_ALIASED_VALUES = 1_000_000
MOST_DIGITS = 250
"""A longer number might not fit a float, and stays text."""


_CHARACTERS_A_VALUE = 100
_TOO_DEEP = Phrase(
    f"values are nested more than {MOST_DEPTH} deep. Flatten them.",
    f"值的嵌套超过 {MOST_DEPTH} 层。请减少嵌套。",
)
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_WORDS = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_INT = re.compile(r"[-+]?(?:0b[01_]+|0o[0-7_]+|0x[0-9a-fA-F_]+|(?!^_)[0-9_]+)")
_FLOAT = re.compile(
    r"[-+]?(?:[0-9][0-9_]*(?:\.[0-9_]*)?(?:[eE][-+]?[0-9]+)?|\.[0-9_]+(?:[eE][-+][0-9]+)?)"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{4}-\d\d?-\d\d?(?:[Tt]|[ \t]+)\d\d?:\d\d:\d\d.*")


class Map(dict[str, Any]):
    """A mapping whose keys are text, as they were written."""

    def __init__(self, place: Place) -> None:
        self.start = place
        self.lines: dict[str, int | None] = {}

    def place(self, key: str) -> Place:
        return Place(self.start.file, self.lines.get(key, self.start.line))

    def check_keys(self, known: Collection[str], problems: Problems) -> None:
        for key in self:
            if key not in known:
                problems.add(
                    worded(
                        f"`{key}` is not a setting here. {suggestion(key, known)}",
                        f"这里没有 `{key}` 这项设置。{suggestion(key, known)}",
                    ),
                    self.place(key),
                )

    def section(self, key: str, problems: Problems) -> "Map":
        """The mapping under a key. One that is absent or blank is empty."""
        value = self.get(key)
        if value is not None and not isinstance(value, Map):
            problems.add(not_a_mapping(key), self.place(key))
        return value if isinstance(value, Map) else Map(self.place(key))

    def entries(self, key: str) -> list[tuple[Any, Place]]:
        """The items of the list under a key, each with its place. A lone value is a list of one."""
        if isinstance(value := self.get(key), Seq):
            return list(zip(value, value.places, strict=True))
        return [] if value is None else [(value, self.place(key))]


class Seq(list[Any]):
    def __init__(self) -> None:
        self.places: list[Place] = []


class BareDate(str):
    """A date without quotes. It is text here, but DVC cannot store one."""


def load(data: bytes, name: str) -> Any:
    text = decode(data, name)
    refuse_conflict(text, name)
    try:
        return _Reader(text, name).document()
    except yaml.MarkedYAMLError as error:
        place = Place(name, error.problem_mark.line + 1 if error.problem_mark else None)
        if "nesting depth" in str(error.problem):
            raise InputError(worded(*_TOO_DEEP), place) from error
        remedy = worded(
            "Indent with spaces, and quote text that holds `: ` or starts with punctuation.",
            "请用空格缩进；含有 `: ` 或以标点开头的文本要加引号。",
        )
        if re.search("(?m)^[ -]*(?:[\xa0\u3000]|\\w+(?:：|:[\xa0\u3000]))", text):
            remedy = worded(
                "Retype any full-width colon, and any non-breaking or full-width space, in ASCII.",
                "请把全角冒号、全角空格和不换行空格改为半角。",
            )
        raise InputError(
            worded(
                f"not valid YAML: {error.problem}. {remedy}", f"不是有效的 YAML：{error.problem}。{remedy}"
            ),
            place,
        ) from error
    except yaml.YAMLError as error:
        raise InputError(
            worded(
                "not valid YAML: it holds a control character. Remove it.",
                "不是有效的 YAML：含有控制字符。请删去。",
            ),
            name,
        ) from error


def not_a_mapping(key: str) -> str:
    return worded(
        f"`{key}` must be a mapping, such as `{key}: {{name: value}}`.",
        f"`{key}` 必须是映射，如 `{key}: {{name: value}}`。",
    )


def load_mapping(data: bytes, name: str) -> Map:
    document = load(data, name)
    if document is None:
        return Map(Place(name))
    if not isinstance(document, Map):
        raise InputError(
            worded("expected lines of the form `key: value`.", "每行应为 `key: value` 的形式。"),
            Place(name, 1),
        )
    return document


class _Reader:
    """Builds values straight from parser events, which is quicker than PyYAML's nodes and bounds the work."""

    def __init__(self, text: str, name: str) -> None:
        self._events = yaml.parse(text, _Loader)
        self._name = name
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        """Each one's value, how many values that holds, and how deeply they nest."""
        self._values = self._aliased = self._deepest = 0

    def document(self) -> Any:
        value = None
        for event in self._events:
            if isinstance(event, yaml.NodeEvent):
                found = self._value(event, 0)
                if value is not None and found is not None:
                    raise self._error(
                        worded(
                            "a second YAML document starts here. Remove the `---` above.",
                            "此处开始了第二个 YAML 文档。请删去上方的 `---`。",
                        ),
                        event,
                    )
                value = found if value is None else value
        return value

    def _value(self, event: Any, depth: int) -> Any:
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event, depth)
        before, deepest, self._deepest = self._values, self._deepest, 0
        self._reach(depth, event)
        self._values += 1
        if isinstance(event, yaml.ScalarEvent):
            self._values += len(event.value) // _CHARACTERS_A_VALUE
            tagged = event.tag and event.tag.endswith((":int", ":float", ":bool", ":null"))
            value = _scalar(event.value) if event.implicit[0] or tagged else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = self._sequence(depth)
        else:
            value = self._mapping(event, depth)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before, self._deepest - depth
        self._deepest = max(self._deepest, deepest)
        return value

    def _reach(self, depth: int, event: Any) -> None:
        if depth > MOST_DEPTH:
            raise self._error(worded(*_TOO_DEEP), event)
        self._deepest = max(self._deepest, depth)

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._error(
                worded(
                    f"no anchor `&{event.anchor}` is complete by here. If it is text, quote it.",
                    f"此前没有完整定义过锚点 `&{event.anchor}`。如果它是文本，请加引号。",
                ),
                event,
            )
        value, size, height = self._anchors[event.anchor]
        self._reach(depth + height, event)
        self._values += size
        self._aliased += size
        if self._aliased > MOST_ALIASED_VALUES:
            raise self._error(
                worded(
                    f"aliases expand to over {MOST_ALIASED_VALUES:,} values. Use fewer.",
                    f"别名展开后超过 {MOST_ALIASED_VALUES:,} 个值。请减少别名。",
                ),
                event,
            )
        return value

    def _sequence(self, depth: int) -> Seq:
        items = Seq()
        while not isinstance(event := next(self._events), yaml.SequenceEndEvent):
            items.append(self._value(event, depth + 1))
            items.places.append(self._place(event))
        return items

    def _mapping(self, start: Any, depth: int) -> Map:
        mapping, merged = Map(self._place(start)), []
        while not isinstance(event := next(self._events), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise self._error(
                    worded("a key must be plain text. Quote it.", "键必须是纯文本。请加引号。"), event
                )
            key, value = event.value, self._value(next(self._events), depth + 1)
            self._values += len(key) // _CHARACTERS_A_VALUE
            if key == "<<" and event.implicit[0]:
                merged += value if isinstance(value, list) else [value]
            elif key in mapping:
                raise self._error(
                    worded(
                        f"`{key}` is already set on line {mapping.lines[key]}. Keep one.",
                        f"`{key}` 已在第 {mapping.lines[key]} 行设置过。请只保留一处。",
                    ),
                    event,
                )
            else:
                mapping[key], mapping.lines[key] = value, self._place(event).line
        for source in merged:
            if not isinstance(source, Map):
                raise self._error(worded("`<<` must be given a mapping.", "`<<` 的值必须是映射。"), start)
            for key in [key for key in source if key not in mapping]:
                mapping[key], mapping.lines[key] = source[key], source.lines[key]
        return mapping

    def _place(self, event: Any) -> Place:
        return Place(self._name, event.start_mark.line + 1)

    def _error(self, message: str, event: Any) -> InputError:
        return InputError(message, self._place(event))


def _scalar(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    if len(text) > MOST_DIGITS:
        return text
    digits = text.replace("_", "")
    try:
        if _INT.fullmatch(text):
            return WrittenInt(int(digits, 10 if digits.lstrip("+-").isdigit() else 0), text)
        if _FLOAT.fullmatch(text):
            return WrittenFloat(digits.replace(".", "") if text[-1].isalpha() else digits, text)
    except ValueError:
        return text
    return BareDate(text) if _DATE.fullmatch(text) else text
