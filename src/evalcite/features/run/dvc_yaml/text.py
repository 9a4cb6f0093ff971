"""Edit evalcite's stages in a dvc.yaml as text, so that every other line and every comment stays."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.files import yaml12
from evalcite.files.yaml12 import Map, Seq
from evalcite.vcs.dvc_stages import parsed

# English: written to the project's files, which are the same in every language.
MARK = "# set by evalcite"
ONE_PATH = "${item.code}"
SHARED = "track-inputs"
"""The stage that `evalcite stage inputs` is the command of."""

_PLAIN = re.compile(r"\.\.|(\.\./)*[^\W\d][\w./${} -]*")
_QUOTED_ITEM = re.compile(r'^ *- "(?:[^"\\]|\\.)*"')


def body_of(data: bytes, file: str, stage: str) -> Map | None:
    """A stage's definition, or what it does for each track. None unless it is evalcite's."""
    body: Any = parsed(data, file)
    for key in ("stages", stage) if stage == SHARED else ("stages", stage, "do"):
        body = body.get(key) if isinstance(body, Map) else None
    command = rf"evalcite stage (?:--needs-evalcite \S+ )?{'inputs' if stage == SHARED else stage}"
    return body if isinstance(body, Map) and re.search(command, str(body.get("cmd"))) else None


def with_paths(data: bytes, file: str, stage: str, key: str, paths: Iterable[str]) -> bytes:
    """The file with our lines in one of a stage's lists replaced."""
    body = body_of(data, file, stage)
    if body is None or not isinstance(items := body.get(key), Seq) or not items:
        return data
    lines, by_line = lines_of(data), list(zip(line_numbers(items), items, strict=True))
    ours = {at: item for at, item in by_line if MARK in lines[at] or item == ONE_PATH}
    kept, last = [item for at, item in by_line if at not in ours], by_line[-1][0]
    wanted = [path for path in paths if path not in kept]
    if sorted(map(str, ours.values())) == sorted(wanted):
        return data
    start = f"{indent(lines[last])}- "
    added = [start + (path if path == ONE_PATH else f"{scalar(path)} {MARK}") for path in sorted(wanted)]
    edited = spliced(lines, ours, last + 1, added)
    return _checked(edited, file, stage, key, [*kept, *sorted(wanted)])


def with_always(data: bytes, file: str, stage: str, always: bool) -> bytes:
    """The file with our `always_changed` added to a stage, or taken away. The user's own stays."""
    key, body = "always_changed", body_of(data, file, stage)
    if body is None or "deps" not in body or bool(body.get(key)) == always:
        return data
    lines, old = lines_of(data), [line_of(body, key)] if key in body else []
    if not always and MARK not in lines[old[0]]:
        return data
    before = line_of(body, "deps")
    added = [f"{indent(lines[before])}{key}: true {MARK}"] * always
    return _checked(spliced(lines, old, before, added), file, stage, key, always or None)


def lines_of(data: bytes) -> list[str]:
    return data.decode(errors="surrogateescape").splitlines(keepends=True)


def line_of(mapping: Map, key: str) -> int:
    return (mapping.lines[key] or 1) - 1


def line_numbers(items: Seq) -> list[int]:
    return [(place.line or 1) - 1 for place in items.places]


def spliced(lines: Sequence[str], removed: Iterable[int], before: int, added: Sequence[str]) -> bytes:
    """A comment of the user's outlives the line that it was on."""
    edited, ending = list(lines), "\r\n" if lines[0].endswith("\r\n") else "\n"
    if before == len(edited):
        edited[-1] = edited[-1].rstrip("\r\n") + ending
    for at in removed:
        comment = re.search(r" (#[^\r\n]*)", _QUOTED_ITEM.sub("", lines[at]).replace(MARK, ""))
        edited[at] = f"{indent(lines[at])}{comment[1].rstrip()}{ending}" if comment else ""
    edited[before:before] = [line + ending for line in added]
    return "".join(edited).encode(errors="surrogateescape")


def indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def scalar(text: str) -> str:
    is_plain = _PLAIN.fullmatch(text) and yaml12.load(text.encode(), "") == text
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def _checked(data: bytes, file: str, stage: str, key: str, meant: object) -> bytes:
    """Refuse an edit that does not read back as it was meant, as in a list that is written on one line."""
    with suppress(InputError):
        if (body := body_of(data, file, stage)) and body.get(key) == meant:
            return data
    raise InputError(
        worded(
            f"evalcite has to change the `{key}` of its stage `{stage}`. Write each on its own line.",
            f"evalcite 需要修改其阶段 `{stage}` 的 `{key}`。请把每一项单独写成一行。",
        ),
        file,
    )
