"""What a dvc.lock says that each stage last ran with. DVC 1, 2 and 3 are read alike."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from math import isfinite
from typing import Any, NamedTuple

from msgspec import Struct

from evalcite.core.errors import InputError
from evalcite.core.identity import digest, json_ready
from evalcite.core.language import worded
from evalcite.core.numbers import as_written
from evalcite.files import yaml12
from evalcite.vcs.dvc_meta import listing_hash
from evalcite.vcs.tree import Tree, is_inside, is_within, prefixes


class Hashed(NamedTuple):
    md5: str
    """Or whatever stands for the content of a file in the cloud."""
    size: int | None = None
    nfiles: int | None = None
    legacy: bool = False
    """DVC 2 made it, which hashed text with CRLF as LF."""
    is_md5: bool = True
    remote: str | None = None
    """The remote that holds it, if that is not the default."""


class Output(NamedTuple):
    name: str
    recorded: Hashed | None
    """None if its stage has not run."""
    pointer: str = ""
    """Its .dvc file, if it has one."""


class Locked(Struct, frozen=True):
    """Paths are from the project's root."""

    command: str
    deps: Mapping[str, Hashed]
    params: Mapping[str, Mapping[str, Any]]
    """By file, then by key."""
    outs: Mapping[str, Hashed]


def locked_stage(tree: Tree, lock: str, name: str, wdir: str) -> Locked | None:
    """None if the stage never ran. The lock does not record a stage's folder, so `wdir` gives it."""
    try:
        document = document_of(tree.read(lock) or b"", lock)
        if not (entry := (document.get("stages", {}) if "schema" in document else document).get(name)):
            return None
        params = {joined(wdir, file): storable(keys or {}) for file, keys in entry.get("params", {}).items()}
        deps, outs = (dict(_hashes(entry.get(key, ()), wdir)) for key in ("deps", "outs"))
        return Locked(command_line(entry["cmd"]), deps, params, outs)
    except (AttributeError, KeyError, TypeError) as error:
        raise InputError(
            worded(f"stage `{name}` is not as DVC writes it.", f"阶段 `{name}` 的内容不是 DVC 写出的形式。"),
            lock,
        ) from error


def outputs_in(tree: Tree, file: str, wdir: str | None = None) -> dict[str, Hashed]:
    """What a .dvc file stands for, or all the stages of a lock. What cannot be read is left out.

    A lock does not record its stages' folder, so unless `wdir` gives it, it is taken to be the lock's own.
    """
    found: dict[str, Hashed] = {}
    with suppress(InputError, AttributeError):
        document = document_of(tree.read(file) or b"", file)
        folder = wdir or joined(posixpath.dirname(file), document.get("wdir", "."))
        for holder in [document, *document.get("stages", {}).values()]:
            with suppress(AttributeError, KeyError, TypeError):
                found.update(_hashes(holder.get("outs", ()), folder))
    return found


def made_from(tree: Tree, lock: str, output: str) -> dict[str, Hashed]:
    """The dependencies and outputs of the stage that wrote a file, if it runs in the project's root."""
    with suppress(InputError, AttributeError, KeyError, TypeError):
        for stage in document_of(tree.read(lock) or b"", lock).get("stages", {}).values():
            if output in (outs := dict(_hashes(stage.get("outs", ()), "."))):
                return dict(_hashes(stage.get("deps", ()), ".")) | outs
    return {}


def pointed_around(tree: Tree, path: str) -> Output | None:
    """The file that `dvc add` or `dvc import` tracks at this path, or such a folder around it."""
    for pointer in (f"{part}.dvc" for part in prefixes(path) if is_inside(path)):
        for name, hashed in outputs_in(tree, pointer).items():
            if is_within(path, name):
                return Output(name, hashed, pointer)
    return None


def is_import(tree: Tree, pointer: str) -> bool:
    return bool(pointer and document_of(tree.read(pointer) or b"", pointer).get("deps"))


def marked_metrics(tree: Tree, pointers: Sequence[str]) -> dict[str, str]:
    """The .dvc file of each output that has `metric: true`."""
    tree.prefetch(pointers)
    found: dict[str, str] = {}
    for file in pointers:
        with suppress(InputError, AttributeError, KeyError, TypeError):
            if b"metric:" in (data := tree.read(file) or b""):
                document = document_of(data, file)
                folder = joined(posixpath.dirname(file), document.get("wdir", "."))
                found |= {joined(folder, out["path"]): file for out in document["outs"] if out.get("metric")}
    return found


def output_md5s(tree: Tree, files: Sequence[str], wdir: str | None = None) -> dict[str, str]:
    """The MD5 of each output of these locks or .dvc files that has one."""
    tree.prefetch(files)
    outputs = (output for file in files for output in outputs_in(tree, file, wdir).items())
    return {path: hashed.md5 for path, hashed in outputs if hashed.is_md5}


def leaves(value: Any, key: str = "", *, lists: bool = False) -> Iterator[tuple[str, Any]]:
    """The values inside nested mappings, by dotted key."""
    if value and (isinstance(value, dict) or (lists and isinstance(value, list))):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, f"{key}.{name}" if key else str(name), lists=lists)
    else:
        yield key, value


def joined(folder: str, path: Any) -> str:
    text = as_written(path) or ""
    return text if "://" in text else posixpath.normpath(posixpath.join(folder, text.replace("\\", "/")))


def command_line(command: Any) -> str:
    """One line, however the YAML was folded."""
    return " ".join(" && ".join(map(str, command if isinstance(command, list) else [command])).split())


def storable(value: Any) -> Any:
    """A param in JSON's own types, which have no infinity and no date."""
    if isinstance(value, dict):
        return {str(key): storable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item) for item in value]
    is_json = value is None or isinstance(value, int) or (isinstance(value, float) and isfinite(value))
    return json_ready(value) if is_json else str(value)


@lru_cache(32)
def document_of(data: bytes, name: str) -> Mapping[str, Any]:
    return yaml12.load_mapping(data, name)


def _with_folder_hash(entry: Any) -> Any:
    """For a remote that keeps versions, DVC lists a folder's files in place of its hash."""
    if "md5" in entry or not (files := entry.get("files")) or not all("md5" in file for file in files):
        return entry
    md5 = listing_hash({file["relpath"]: as_written(file["md5"]) or "" for file in files}, ".")
    return {**entry, "md5": md5, "nfiles": len(files), "size": sum(file.get("size", 0) for file in files)}


def _hashes(entries: Any, wdir: str) -> Iterator[tuple[str, Hashed]]:
    for entry in map(_with_folder_hash, entries):
        known = (as_written(entry.get(key)) for key in ("md5", "etag", "checksum", "version_id"))
        md5 = next(filter(None, known), None) or digest(storable(entry))
        size, nfiles, remote = map(entry.get, ("size", "nfiles", "remote"))
        hashed = Hashed(md5, size, nfiles, "hash" not in entry, "md5" in entry, remote)
        yield joined(wdir, entry["path"]), hashed
