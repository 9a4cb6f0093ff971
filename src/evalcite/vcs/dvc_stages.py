"""The stages that a dvc.yaml declares, with their templates filled in."""

import json
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from msgspec import Struct

from evalcite.core.errors import InputError, Place
from evalcite.core.language import worded
from evalcite.files import jsonio, yaml12
from evalcite.files.text import decode
from evalcite.vcs.dvc_lock import command_line, joined
from evalcite.vcs.dvc_template import UnresolvedError, expand, merged, resolve
from evalcite.vcs.tree import Tree

PIPELINE = "dvc.yaml"
DEFAULT_PARAMS = "params.yaml"
_OUR_COMMAND = "evalcite stage "


class Stage(Struct, frozen=True):
    """Paths are from the project's root."""

    file: str
    name: str
    wdir: str
    command: str | None
    """None if only DVC can spell it out."""
    deps: Sequence[str]
    outs: Sequence[str]
    """Of every kind, metrics included."""
    metrics: Sequence[str]
    frozen: bool
    params: Sequence[tuple[str, str]] = ()
    """Each file and key. The key is empty where the stage reads the whole file."""
    remotes: Sequence[tuple[str, str]] = ()
    """Each output that names its own remote, with that name."""
    always_changed: bool = False

    @property
    def lock(self) -> str:
        return lock_of(self.file)

    @property
    def is_ours(self) -> bool:
        return _OUR_COMMAND in (self.command or "")

    @property
    def address(self) -> str:
        """As `dvc repro` takes it."""
        return self.name if self.file == PIPELINE else f"{self.file}:{self.name}"


class Pipeline(Struct, frozen=True):
    stages: Sequence[Stage]
    metrics: Sequence[str]
    """Those listed outside any stage."""
    params: Sequence[str] = ()
    """Likewise."""


def lock_of(file: str) -> str:
    return f"{file.removesuffix('.yaml')}.lock"


def has_own_metrics(tree: Tree, file: str) -> bool:
    """Whether a pipeline has metrics that evalcite did not write. It is quick, as it fills in nothing."""
    if b"metrics" not in (data := tree.read(file) or b""):
        return False
    document = parsed(data, file)
    with suppress(AttributeError):
        bodies = [stage.get("do", stage) for stage in document.get("stages", {}).values()]
        own = [body for body in bodies if _OUR_COMMAND not in str(body.get("cmd"))]
        return any(holder.get("metrics") for holder in (document, *own))
    return True


def read_pipeline(tree: Tree, file: str) -> Pipeline:
    document, folder = parsed(tree.read(file) or b"", file), posixpath.dirname(file)
    try:
        names = _with_vars(tree, folder, {}, [DEFAULT_PARAMS, *document.get("vars", ())])
        stages = [
            _stage(tree, file, *each)
            for name, definition in document.get("stages", {}).items()
            for each in expand(name, definition, names)
        ]
        return Pipeline(stages, *(_paths(folder, document.get(key), names) for key in ("metrics", "params")))
    except UnresolvedError as error:
        raise InputError(
            worded(
                f"`${{{error}}}` has no value. Set it in params.yaml or `vars`.",
                f"`${{{error}}}` 没有值。请在 params.yaml 或 `vars` 中设置。",
            ),
            file,
        ) from error
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            worded(
                "this is not a pipeline that DVC can read. `dvc status` says why.",
                "DVC 无法读取这个流水线。`dvc status` 会说明原因。",
            ),
            file,
        ) from error


def read_values(tree: Tree, path: str) -> Any:
    """A params file, read as DVC would. None if it is absent."""
    data = tree.read(path)
    return None if data is None else parsed(data, path)


def parse_values(data: bytes, path: str) -> Any:
    """A params or metrics file: JSON, TOML or Python by its ending, else YAML. Python is not run."""
    ending = posixpath.splitext(path)[1].lower()
    if ending == ".py":
        return _python_values(decode(data, path), path)
    if ending == ".json":
        with suppress(ValueError, RecursionError):
            return json.loads(data)
        return jsonio.parse(decode(data, path), Place(path, 1))
    if ending != ".toml":
        return yaml12.load(data, path)
    from evalcite.files import toml

    return toml.load(decode(data, path), path)


def _python_values(text: str, path: str) -> Any:
    from dvc.utils.serialize import ParseError, parse_py

    try:
        return parse_py(text, path)
    except ParseError as error:
        raise InputError(worded("not valid Python. Mend it.", "不是有效的 Python。请修正。"), path) from error


@lru_cache(64)
def parsed(data: bytes, path: str) -> Any:
    """Its callers share the result, and must not change it."""
    return parse_values(data, path) or {}


def _stage(tree: Tree, file: str, name: str, body: Any, names: Mapping[str, Any]) -> Stage:
    wdir = joined(posixpath.dirname(file), resolve(body.get("wdir", "."), names))
    names, command = _with_vars(tree, wdir, names, body.get("vars", ())), None
    with suppress(UnresolvedError):
        command = command_line(resolve(body["cmd"], names))
    deps, outs, metrics, plots = (
        _paths(wdir, body.get(key), names) for key in ("deps", "outs", "metrics", "plots")
    )
    frozen = bool(resolve(body.get("frozen"), names))
    params = list(_params(wdir, resolve(body.get("params"), names)))
    remotes = list(_remotes(wdir, body, names))
    made, always = [*outs, *metrics, *plots], body.get("always_changed") is True
    return Stage(file, name, wdir, command, deps, made, metrics, frozen, params, remotes, always)


def _remotes(folder: str, body: Any, names: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for entry in (entry for key in ("outs", "metrics", "plots") for entry in body.get(key) or ()):
        for path, options in entry.items() if isinstance(entry, dict) else ():
            if options and options.get("remote"):
                yield joined(folder, resolve(path, names)), str(resolve(options["remote"], names))


def _params(folder: str, entries: Any) -> Iterator[tuple[str, str]]:
    for entry in entries or ():
        for file, keys in (entry if isinstance(entry, dict) else {DEFAULT_PARAMS: [entry]}).items():
            yield from ((joined(folder, file), str(key)) for key in keys or [""])


def _paths(folder: str, entries: Any, names: Mapping[str, Any]) -> list[str]:
    """Each entry is a path, or a mapping from a path to its options."""
    if isinstance(entries, str):
        raise TypeError(entries)
    paths = (path for entry in entries or () for path in (entry if isinstance(entry, dict) else [entry]))
    return [joined(folder, resolve(path, names)) for path in paths]


def _with_vars(tree: Tree, folder: str, names: Mapping[str, Any], sources: Any) -> Mapping[str, Any]:
    for source in sources:
        if not isinstance(source, dict):
            source = read_values(tree, joined(folder, source.partition(":")[0]))
        names = merged(names, source) if isinstance(source, dict) else names
    return names
