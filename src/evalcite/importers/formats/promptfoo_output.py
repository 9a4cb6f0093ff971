"""The parts of promptfoo's JSON output that an import needs, freed of the folder in which it ran."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import Struct, field

from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded
from evalcite.importers import typed_json

_WHAT = Phrase("promptfoo's JSON output", "promptfoo 的 JSON 输出")
_ROOT = r"(?:/|/?[A-Za-z]:[/\\])"
_REFERENCE = re.compile(rf"(?:file://|(?:python|golang|ruby):)({_ROOT}[^:\n]+)")
_LABEL = re.compile(rf"(?:[^:\n]+: )?({_ROOT}[^:\n]+\.\w+)(?=:|$)")
"""A prompt from a file is labelled `PATH: text`, after any label of its own."""


class Counts(Struct):
    testPassCount: typed_json.Tally = 0
    testFailCount: typed_json.Tally = 0
    testErrorCount: typed_json.Tally = 0


class Head(Struct):
    raw: str = ""
    label: str = ""
    display: str = ""
    provider: str = ""
    metrics: Counts | None = None
    config: Any = None


class Provider(Struct, frozen=True):
    id: str = ""
    label: str | None = None


class Test(Struct):
    description: str | None = None
    vars: dict[str, Any] | None = None
    assertions: list[Any] | None = field(default=None, name="assert")
    threshold: float | None = None
    options: dict[str, Any] | None = None
    provider: Any = None
    assertScoringFunction: Any = None


class Result(Struct):
    success: bool
    prompt: Head = field(default_factory=Head)
    promptIdx: int | None = None
    provider: Provider = Provider()
    testCase: Test | None = None
    vars: dict[str, Any] | None = None
    error: Any = None
    failureReason: int | None = None
    gradingResult: Any = None
    response: dict[str, Any] | None = None
    metadata: Any = None

    @property
    def grading(self) -> dict[str, Any]:
        return mapping(self.gradingResult)

    @property
    def components(self) -> list[dict[str, Any]]:
        """The verdict of each assertion. promptfoo lists those of a set beside the set's own."""
        parts = self.grading.get("componentResults")
        listed = parts if isinstance(parts, list) and parts else [self.grading]
        return [part for part in map(mapping, listed) if part and not part.get("componentResults")]


class TableHead(Struct):
    prompts: list[Head | str] = []


class TableRow(Struct):
    test: Test | None = None


class Table(Struct):
    head: TableHead = field(default_factory=TableHead)
    body: list[TableRow] = []


class Stats(Struct):
    successes: int = 0
    failures: int = 0
    errors: int = 0


class Summary(Struct):
    results: list[Result]
    timestamp: str | None = None
    prompts: list[Head] = []
    table: Table = field(default_factory=Table)
    stats: Stats = field(default_factory=Stats)


class Config(Struct):
    description: str | None = None
    providers: Any = None
    defaultTest: Test | str | None = None


class Output(NamedTuple):
    summary: Summary
    config: Config
    was_absolute: bool
    """Whether it named the folder in which it ran."""


def read_output(data: bytes, name: str) -> Output:
    """The oldest layout is the summary itself. Later ones wrap it, with columns in `table` or `prompts`."""
    written, place = typed_json.load(data, name, dict[str, Any], worded(*_WHAT)), Place(name)
    try:
        whole = _portable(written, _tails({_path(key, text) for key, text in strings(written)} - {""}))
    except RecursionError:
        raise InputError(
            worded(
                f"this is not {_WHAT.en}: it is nested too deeply. Check the path.",
                f"这不是 {_WHAT.zh}：嵌套层数过多。请检查路径。",
            ),
            place,
        ) from None
    inner = whole["results"] if isinstance(whole.get("results"), dict) else whole
    config = typed_json.convert(whole.get("config") or {}, place, Config, worded(*_WHAT))
    return Output(typed_json.convert(inner, place, Summary, worded(*_WHAT)), config, whole != written)


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def strings(value: Any) -> Iterator[tuple[str, str]]:
    """Each string within a value, in order, with the key that it stands under."""
    pending = [("", value)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, str):
            yield key, value
        elif isinstance(value, dict):
            pending += reversed(value.items())
        elif isinstance(value, list):
            pending += [(key, item) for item in reversed(value)]


def _path(key: str, text: str) -> str:
    """The absolute path that a string refers to, if any. An `output` is the system's own words."""
    found = _REFERENCE.match(text) or (_LABEL.match(text) if key in ("label", "display") else None)
    return found[1] if found and key != "output" else ""


def _tails(paths: set[str]) -> dict[str, str]:
    """Each path as its file's name, after as many of its folders as tell it from the others."""
    parts = {path: tuple(re.split(r"[/\\]+", path)) for path in paths}
    tails: dict[str, str] = {}
    length = 0
    while parts:
        length += 1
        uses = Counter(own[-length:] for own in set(parts.values()))
        tails |= {path: "/".join(own[-length:]) for path, own in parts.items() if uses[own[-length:]] == 1}
        parts = {path: own for path, own in parts.items() if path not in tails}
    return tails


def _portable(value: Any, tails: dict[str, str], key: str = "") -> Any:
    if isinstance(value, dict):  # A provider's id may be a key.
        value = value | {"basePath": "."} if key == "config" and value.get("basePath") else value
        return {_portable(name, tails): _portable(item, tails, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_portable(item, tails, key) for item in value]
    if not isinstance(value, str):
        return value
    return value.replace(path, tails[path], 1) if (path := _path(key, value)) in tails else value
