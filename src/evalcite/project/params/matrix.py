"""`matrix` on a track: one entry in params.yaml that makes a track for each combination of settings."""

import posixpath
import re
from collections.abc import Collection
from itertools import product
from typing import Any

from evalcite.core.errors import InputError, Place, Problems
from evalcite.core.language import worded
from evalcite.core.numbers import as_written
from evalcite.files.yaml12 import Map
from evalcite.project.params.track import SETTINGS
from evalcite.project.params.values import is_by_model

KEY = "matrix"

_LONGEST_NAME = 64
_Choice = tuple[str, Any, Place]
"""What a value adds to a track's name, the value, and its place."""


def tracks_of(name: str, own: Map, problems: Problems) -> dict[str, Map]:
    """The settings of each track that an entry makes. Without a matrix, that is the entry itself."""
    if KEY not in own:
        return {name: own}
    tracks: dict[str, Map] = {}
    with problems.caught(own.place(KEY)):
        axes = _axes(own)
        for chosen in product(*axes.values()):
            made = "-".join([name, *(part for part, _, _ in chosen)])
            _check_name(made, tracks)
            tracks[made] = _settings(name, own, dict(zip(axes, chosen, strict=True)))
        return tracks
    return {}


def members(document: Map) -> dict[str, list[str]]:
    """The tracks that each well-formed matrix makes, by the name of its entry."""
    ignored = Problems()
    sections = (document.section(key, ignored) for key in ("tracks", "live"))
    entries = ((name, section.section(name, ignored)) for section in sections for name in section)
    return {
        name: made for name, own in entries if KEY in own and (made := list(tracks_of(name, own, ignored)))
    }


def _axes(own: Map) -> dict[str, list[_Choice]]:
    if not isinstance(matrix := own[KEY], Map) or not matrix:
        raise InputError(
            worded(
                f"`{KEY}` must list the values of a setting, such as `{KEY}: {{model: [a, b]}}`.",
                f"`{KEY}` 必须列出某项设置的各个取值，如 `{KEY}: {{model: [a, b]}}`。",
            )
        )
    for axis in matrix:
        if axis not in SETTINGS:
            raise InputError(
                worded(
                    f"a matrix cannot vary `{axis}`, since its tracks must differ only in their setup. "
                    f"Choose from: {', '.join(SETTINGS)}.",
                    f"矩阵不能改变 `{axis}`，因为其中的轨道只能在设置上有所不同。"
                    f"可选：{', '.join(SETTINGS)}。",
                )
            )
        if axis in own:
            raise InputError(
                worded(
                    f"`{axis}` is set on the track and in its matrix. Keep one.",
                    f"`{axis}` 在轨道和它的矩阵中都有设置。请只保留一处。",
                )
            )
    if "model" in matrix and "price" in own and not is_by_model(own["price"]):
        raise InputError(
            worded(
                "one `price` would stand for every model of the matrix. "
                "List it by model: `price: {a: {input: 1, output: 4}, b: {input: 3, output: 15}}`.",
                "单个 `price` 会被用于矩阵中的所有模型。请按模型列出：`price: {a: {input: 1, output: 4}, b: "
                "{input: 3, output: 15}}`。",
            )
        )
    return {axis: _choices(matrix, axis) for axis in matrix}


def _choices(matrix: Map, axis: str) -> list[_Choice]:
    """A list's values name themselves, and a mapping gives each a name."""
    if isinstance(named := matrix[axis], Map):
        choices = [(_part(name), value, named.place(name)) for name, value in named.items()]
    else:
        choices = [(_part(_own_name(axis, value)), value, place) for value, place in matrix.entries(axis)]
    if not choices or not all(part and value not in (None, "") for part, value, _ in choices):
        raise InputError(
            worded(
                f"the matrix's `{axis}` needs values that have names: a list such as `[a, b]`, "
                "or a mapping such as `{first: …, second: …}`.",
                f"矩阵的 `{axis}` 的各个取值都要有名称：请写成 `[a, b]` 这样的列表，或 `{{first: …, second: "
                "…}` 这样的映射。",
            )
        )
    return choices


def _own_name(axis: str, value: Any) -> str:
    text = as_written(value) or ""
    is_file = axis == "prompt" and "/" in text
    return posixpath.splitext(posixpath.basename(text))[0] if is_file else text


def _part(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text).strip("-")


def _check_name(name: str, earlier: Collection[str]) -> None:
    is_taken = name.casefold() in map(str.casefold, earlier)
    if is_taken or len(name) > _LONGEST_NAME:
        fault = (
            worded("twice", "出现了两次")
            if is_taken
            else worded(
                f"whose name has more than {_LONGEST_NAME} characters", f"名称超过 {_LONGEST_NAME} 个字符"
            )
        )
        raise InputError(
            worded(
                f"the matrix makes a track `{name}` {fault}. Name its values yourself, "
                "as in `model: {small: org/a-long-name}`.",
                f"矩阵生成的轨道 `{name}` {fault}。请自行为取值命名，如 `model: {{small: "
                "org/a-long-name}`。",
            )
        )


def _settings(name: str, own: Map, chosen: dict[str, _Choice]) -> Map:
    settings = Map(own.start)
    settings |= {"kind": name} | {key: value for key, value in own.items() if key != KEY}
    settings |= {axis: value for axis, (_, value, _) in chosen.items()}
    settings.lines = own.lines | {axis: place.line for axis, (_, _, place) in chosen.items()}
    return settings
