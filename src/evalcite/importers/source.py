"""The files that an import reads, and the user's choices on how to read them."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.identity import content_hash, digest
from evalcite.core.language import Phrase, worded
from evalcite.scoring.derived import needs
from evalcite.vcs import lfs
from evalcite.vcs.tree import WorkTree

Range = tuple[float, float] | None
Value = TypeVar("Value")


class Option(NamedTuple, Generic[Value]):
    """An option of `import` that belongs to one format. `min_grade` is given as `--min-grade`."""

    name: str
    type: type[Value]
    metavar: str
    help: Phrase
    least: int | None = None

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"


@dataclass(frozen=True)
class Source:
    path: Path
    metrics: Sequence[str] = ()
    """The only metrics to import. Empty for all."""
    ranges: Mapping[str, Range] = field(default_factory=dict)
    lower: Sequence[str] = ()
    """The metrics of which less is better."""
    options: Mapping[Option[Any], Any] = field(default_factory=dict)
    summary: bool = False
    """Whether to take the source's own figures, and read no case."""
    tasks: Sequence[str] = ()
    """The only tasks or groups of tasks to import. Empty for all."""
    data: bytes | None = None
    """The content, if it comes from memory. `path` is then only its name."""
    _hashes: dict[Path, str] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        """What messages call it."""
        return files.shown(self.path)

    def option(self, option: Option[Value]) -> Value | None:
        return self.options.get(option)

    def wants(self, metric: str) -> bool:
        return not self.metrics or any(metric in (name, *needs(name)) for name in self.metrics)

    def read(self, path: Path | None = None) -> bytes:
        """The source's bytes, or those of another file that the result rests on."""
        path = path or self.path
        data = self.data if self.data and path == self.path else files.read_bytes(path)
        if not data.strip():
            raise InputError(
                worded(
                    "the file is empty. Check that the tool finished writing it.",
                    "文件是空的。请确认该工具已经写完。",
                ),
                files.shown(path),
            )
        lfs.refuse_pointer(data, files.shown(path))
        self._hashes[path] = content_hash(data)
        return data

    def paths(self, *endings: str) -> list[Path]:
        """The source itself, or if it is a folder the files under it that end so."""
        if not self.path.is_dir():
            return [self.path]
        found = [self.path / name for name in WorkTree(self.path).files(".") if name.endswith(endings)]
        if not found:
            raise InputError(
                worded(
                    f"no file in this folder ends in {' or '.join(endings)}. Check the path.",
                    f"该目录中没有以 {' 或 '.join(endings)} 结尾的文件。请检查路径。",
                ),
                self.name,
            )
        return found

    def described(self) -> dict[str, str]:
        """The name, without its folders, and the hash of all that was read."""
        hashes = sorted(self._hashes.values())
        return {
            "source": self.path.resolve().name,
            "sha256": hashes[0] if len(hashes) == 1 else digest(hashes),
        }


def read_range(text: str) -> tuple[str, Range]:
    """`rating=1:5`, or `latency=none`."""
    metric, _, bounds = text.rpartition("=")
    if metric and bounds.lower() == "none":
        return metric, None
    number = r"\s*(-?\d+(?:\.\d+)?(?:e-?\d+)?)\s*"
    if metric and (found := re.fullmatch(rf"{number}(?::|\.\.|,){number}", bounds)):
        low, high = float(found[1]), float(found[2])
        if 0 < high - low < math.inf:
            return metric, (low, high)
    raise InputError(
        worded(
            f"--range {text} cannot be read. Write it as rating=1:5, or as latency=none.",
            f"无法解析 --range {text}。请写成 rating=1:5 或 latency=none 的形式。",
        )
    )
