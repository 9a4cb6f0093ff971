"""The numbers in a metrics file or folder, and the check that it is the one that DVC recorded."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from math import isfinite
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.files import read_bytes
from evalcite.vcs import dvc_meta
from evalcite.vcs.dvc_content import has_hash
from evalcite.vcs.dvc_lock import Output, leaves
from evalcite.vcs.dvc_stages import parse_values
from evalcite.vcs.tree import Tree, is_within

_ENDINGS = (".json", ".yaml", ".yml", ".toml")
_MOST_BYTES_TRIED = 2**16


@dataclass
class MetricValues:
    numbers: dict[str, float] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
    """The keys that hold no finite number, and the files of a folder that hold none."""
    rows: dict[str, list[str]] = field(default_factory=dict)
    """As in `Pipeline`."""

    def add(self, document: Any, file: str, prefix: str = "") -> None:
        """Scripts often write a number as formatted text, so that counts too."""
        self.rows |= _row_names(document, prefix)
        for key, value in leaves(document, lists=True):
            name = prefix + (key or "value")
            if (number := _number(value)) is None:
                self.skipped.append(name if key else file)
            elif self.numbers.setdefault(name, number) != number:
                raise InputError(
                    worded(
                        f"two values have the dotted key `{key}`. Rename one.",
                        f"有两个值的点分键都是 `{key}`。请为其中一个改名。",
                    ),
                    file,
                )


def read_metrics(tree: Tree, path: str, output: Output | None) -> MetricValues | None:
    """None if the content is not at hand. `output` is `path`, or a folder around it, as DVC recorded it."""
    if not (contents := _contents(tree, path, output)):
        return None
    values = MetricValues()
    for name, data in sorted(contents.items()):
        prefix = "" if name == path else f"{name.removeprefix(f'{path}/')}:"
        is_named = name == path or name.lower().endswith(_ENDINGS)
        values.add(parse_values(data, name) if is_named else _tried(data, name), name, prefix)
    return values


def _row_names(node: Any, start: str) -> Iterator[tuple[str, list[str]]]:
    if isinstance(node, list) and len(node) > 1 and all(isinstance(row, dict) for row in node):
        from evalcite.files.values.structured import row_names  # Few files have such a list.

        if names := row_names(node):
            yield start, names
    if isinstance(node, dict | list):
        for key, item in node.items() if isinstance(node, dict) else enumerate(node):
            yield from _row_names(item, f"{start}{key}.")


def _tried(data: bytes, name: str) -> Any:
    """DVC reads every other file of a folder as YAML, be it `accuracy.txt` or a picture."""
    with suppress(InputError):
        return parse_values(data, name) if len(data) <= _MOST_BYTES_TRIED else None
    return None


def _number(value: Any) -> float | None:
    """Narrower than `files.values`, which also reads `91%` and `9/15`. Run ids rest on what this takes."""
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and isfinite(number := float(value)):
            return number
    return None


def _is_recorded(contents: Mapping[str, bytes], out: str, md5: str) -> bool:
    """An editor or a commit hook often ends a file with one newline, which changes no number."""
    if out not in contents:
        return md5 in dvc_meta.folder_hashes(contents, out)
    bare = contents[out].rstrip()
    return any(has_hash(each, md5) for each in (contents[out], bare, bare + b"\n"))


def _contents(tree: Tree, path: str, output: Output | None) -> Mapping[str, bytes]:
    """The files at or under `path`, from the tree or else from the cache."""
    out = output.name if output else path
    names = tree.files(out)
    tree.prefetch(names)
    # A link into a cache that has gone is a file that is not here.
    found = {name: data for name in names if (data := tree.read(name)) is not None}
    if output and output.recorded:
        md5 = output.recorded.md5
        if not found:
            if (places := dvc_meta.cached_files(tree.root, out, md5, path)) is None:
                return {}
            found = {name: read_bytes(place) for name, place in places.items()}
        elif not _is_recorded(found, out, md5):
            raise InputError(
                worded(
                    f"{out} is not the one that {output.pointer or 'dvc.lock'} records",
                    f"{out} 与 {output.pointer or 'dvc.lock'} 记录的不一致",
                )
            )
        if not any(is_within(name, path) for name in found):
            raise InputError(
                worded(
                    f"{path} is listed under `metrics`, but {out} holds no such file",
                    f"{path} 列在 `metrics` 下，但 {out} 中没有这个文件",
                )
            )
    return {name: data for name, data in found.items() if is_within(name, path)}
