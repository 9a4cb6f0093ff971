"""params.yaml. It may also hold other pipelines' keys, which are left alone."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec import Struct

from evalcite.core import naming
from evalcite.core.errors import InputError, Place, Problems
from evalcite.core.identity import content_hash
from evalcite.core.language import Phrase, worded
from evalcite.core.names import closest, listing, suggestion
from evalcite.core.numbers import as_written
from evalcite.core.recipe import NONE
from evalcite.files.text import decode, refuse_conflict
from evalcite.files.yaml12 import BareDate, Map, Seq
from evalcite.project.layout import PARAMS, PROMPTS, RESULTS, SUITE_FILE
from evalcite.project.params import matrix, params_document, values
from evalcite.project.params.runner import RunnerSettings, read_runner
from evalcite.project.params.track import SETTINGS, Prompt, Track
from evalcite.project.targets.kinds import check_target, options_of
from evalcite.vcs.tree import Tree, is_within

TOP_LEVEL = (*SETTINGS, "tracks", "live", "gates", "runner")

_REQUIRED = {
    "model": Phrase(
        "Name it, or write `model: none` if none applies.", "请写明模型；不适用时请写 `model: none`。"
    ),
    "prompt": Phrase(
        "Give a file or a label, or write `prompt: none` if none applies.",
        "请给出文件或名称；不适用时请写 `prompt: none`。",
    ),
    "seed": Phrase(
        "Give a number, or write `seed: none` if none applies.", "请给出一个数字；不适用时请写 `seed: none`。"
    ),
    "target": Phrase(
        "Name the system to call, such as `python:app.main:answer`.",
        "请写明要调用的系统，如 `python:app.main:answer`。",
    ),
    "code": Phrase(
        "Name the folders or files that hold the system. Write `code: prompts` if it has no code here.",
        "请写明系统所在的目录或文件。如果这里没有它的代码，请写 `code: prompts`。",
    ),
}


class Params(Struct, frozen=True):
    document: Map
    tracks: Mapping[str, Track]
    """Those under `tracks`, then those under `live`."""

    def track(self, name: str) -> Track:
        if made := [track.name for track in self.tracks.values() if track.matrix == name]:
            raise InputError(
                worded(
                    f"`{name}` is a matrix. Name one of its tracks: {listing(made)}. "
                    f"`evalcite run {name}` runs them all, and gives each its stages in dvc.yaml.",
                    f"`{name}` 是矩阵。请指定其中一条轨道：{listing(made)}。`evalcite run {name}` "
                    "会运行其中所有轨道，并在 dvc.yaml 中为每条写入阶段。",
                ),
                PARAMS,
            )
        if name not in self.tracks:
            raise InputError(
                worded(
                    f"there is no track `{name}`. {suggestion(name, self.tracks)}",
                    f"没有轨道 `{name}`。{suggestion(name, self.tracks)}",
                ),
                PARAMS,
            )
        return self.tracks[name]

    def named(self, name: str) -> list[Track]:
        """The track, or all that the matrix of that name makes."""
        return [track for track in self.tracks.values() if track.matrix == name] or [self.track(name)]

    def axes(self, name: str) -> list[str]:
        """The settings that vary in the matrix which makes a track. Empty if none does."""
        if not ((track := self.tracks.get(name)) and track.matrix):
            return []
        return list(self.document["live" if track.live else "tracks"][track.matrix][matrix.KEY])

    def is_gated(self, track: str) -> bool:
        gates, entry = self.document.get("gates"), self.tracks[track].entry if track in self.tracks else track
        return isinstance(gates, dict) and bool(gates.get(track) or gates.get(entry))


def read_params(tree: Tree) -> Params:
    """The tree's tracks, with every problem reported at once. Without the file there are none."""
    document = params_document(tree)
    if not {"tracks", "live"} & document.keys() or tree.read(SUITE_FILE) is None:
        return Params(document, {})
    problems, tracks = Problems(), {}
    _check_document(document, problems)
    runner = read_runner(document.section("runner", problems), RunnerSettings(), problems)
    taken: set[str] = set()
    for key in ("tracks", "live"):
        section = document.section(key, problems)
        for entry in section:
            made = matrix.tracks_of(entry, section.section(entry, problems), problems)
            for name in dict.fromkeys([entry, *made]):
                with problems.caught(section.place(entry)):
                    if naming.track_name(name).casefold() in taken:
                        raise InputError(
                            worded(
                                f"two tracks are named `{name}`, and would share a folder. Rename one.",
                                f"有两条轨道都叫 `{name}`，会共用同一个目录。请为其中一条改名。",
                            )
                        )
                taken.add(name.casefold())
            for name, own in made.items():
                if settings := _settings(name, own, document, tree, problems):
                    own_runner = read_runner(own.section("runner", problems), runner, problems)
                    settings |= {"live": key == "live", "matrix": entry if name != entry else ""}
                    tracks[name] = Track(name=name, runner=own_runner, **settings)
    problems.raise_any()
    return Params(document, tracks)


def read_prompt(value: Any, tree: Tree) -> Prompt:
    """A file, which is compared by its text, or a plain label."""
    written = naming.label(value, "prompt")
    if "/" not in written and "\\" not in written:
        if tree.read(f"{PROMPTS}/{written}") is not None:
            raise InputError(
                worded(
                    f"without a slash `{written}` is only a label. Write `{PROMPTS}/{written}`.",
                    f"不含斜杠时，`{written}` 只是一个名称。请写成 `{PROMPTS}/{written}`。",
                )
            )
        return Prompt(written, "" if written == NONE else written, written)
    path = values.project_path(written, "prompt")
    if not is_within(path, PROMPTS):
        raise InputError(
            worded(
                f"prompt files live in {PROMPTS}/, where DVC watches them. Move `{path}` there.",
                f"提示词文件应放在 {PROMPTS}/ 中，DVC 会监视该目录。请把 `{path}` 移过去。",
            )
        )
    if (data := tree.read(path)) is None:
        advice = suggestion(path, tree.files(PROMPTS), worded("Add it.", "请添加它。"))
        raise InputError(
            worded(f"there is no prompt file `{path}`. {advice}", f"没有提示词文件 `{path}`。{advice}")
        )
    text = decode(data, tree.label(path))
    refuse_conflict(text, tree.label(path))
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return Prompt(stem, text, f"sha256:{content_hash(text.encode())}", path)


def _check_document(document: Map, problems: Problems) -> None:
    for key in document:
        if key not in TOP_LEVEL and (meant := closest(key, set(TOP_LEVEL) - document.keys(), cutoff=0.8)):
            message = worded(
                f"`{key}` is not a setting. Did you mean `{meant}`? If the key is yours, set `{meant}` too.",
                f"`{key}` 不是设置项。是不是想写 `{meant}`？如果这是你自己的键，请同时设置 `{meant}`。",
            )
            problems.add(message, document.place(key))
    for key in ("tracks", "live"):
        if key in document and document[key] is None:
            problems.add(
                worded(
                    f"DVC cannot loop over an empty `{key}:`. Write `{key}: {{}}`.",
                    f"DVC 无法遍历空的 `{key}:`。请写成 `{key}: {{}}`。",
                ),
                document.place(key),
            )
    for day, place in _bare_dates(document, document.start):
        problems.add(
            worded(
                f'DVC cannot store a date. Put it in quotes: "{day}".',
                f'DVC 无法保存日期。请加上引号："{day}"。',
            ),
            place,
        )


def _bare_dates(value: Any, place: Place) -> Iterator[tuple[str, Place]]:
    if isinstance(value, BareDate):
        yield value, place
    elif isinstance(value, Map):
        for key, item in value.items():
            yield from _bare_dates(item, value.place(key))
    elif isinstance(value, Seq):
        for item, item_place in zip(value, value.places, strict=True):
            yield from _bare_dates(item, item_place)


def _settings(name: str, own: Map, document: Map, tree: Tree, problems: Problems) -> dict[str, Any] | None:
    """A track's own settings over the top-level ones, or None if a required one is missing or wrong."""
    model = (as_written(own.get("model", document.get("model"))) or "").strip()
    parsers, options = _parsers(tree, model), options_of(own.get("target"))
    own.check_keys([*parsers, *options, "runner", matrix.KEY], problems)
    settings: dict[str, Any] = {"kind": name, "options": {}, "sets_replicates": "replicates" in own}
    for key in [*parsers, *options]:
        holder = own if key in own or key not in SETTINGS else document
        with problems.caught(holder.place(key) if key in holder else own.start):
            if holder.get(key) in (None, ""):
                if key in _REQUIRED:
                    raise InputError(
                        worded(
                            f"track `{name}` has no `{key}`. {_REQUIRED[key].en}",
                            f"轨道 `{name}` 没有 `{key}`。{_REQUIRED[key].zh}",
                        )
                    )
            elif key in parsers:
                settings[key] = parsers[key](holder[key])
            else:
                settings["options"][key] = values.data(holder[key], key)
    return settings if _REQUIRED.keys() <= settings.keys() else None


def _parsers(tree: Tree, model: str) -> dict[str, Callable[[Any], Any]]:
    return {
        "target": check_target,
        "code": lambda value: _code(value, tree),
        "kind": lambda value: naming.label(value, "kind"),
        "aliases": lambda value: tuple(naming.label(alias, "aliases") for alias in _as_list(value)),
        "model": lambda value: naming.label(value, "model"),
        "prompt": lambda value: read_prompt(value, tree),
        "seed": naming.seed,
        "sampling": lambda value: values.mapping(value, "sampling"),
        "repeats": lambda value: values.whole_number(value, "repeats", 1),
        "replicates": lambda value: values.whole_number(value, "replicates", 1),
        "price": lambda value: values.price(value, model),
        "retries": lambda value: values.whole_number(value, "retries", 0),
        "timeout": lambda value: values.seconds(value, "timeout"),
        "params": lambda value: values.mapping(value, "params"),
    }


def _code(value: Any, tree: Tree) -> tuple[str, ...]:
    if value == []:
        raise InputError(
            worded(
                f"`code` lists no path. {_REQUIRED['code'].en}",
                f"`code` 没有列出任何路径。{_REQUIRED['code'].zh}",
            )
        )
    paths = [values.repository_path(path, "code", tree) for path in _as_list(value)]
    for path in paths:
        if posixpath.basename(path) in (".", "..") or is_within(path, RESULTS):
            raise InputError(
                worded(
                    f"`code` cannot be `{path}`, which holds the results. "
                    "Name the system's own folders or files.",
                    f"`code` 不能是 `{path}`，结果就保存在其中。请写明系统自己的目录或文件。",
                )
            )
    return tuple(dict.fromkeys(paths))


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
