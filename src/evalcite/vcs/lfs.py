"""Git LFS, which leaves a pointer in git and keeps the content beside the repository."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.files import large_files, read_bytes
from evalcite.vcs.git import Git

LONGEST_POINTER = 1024
_ONLY_A_POINTER = Phrase(
    "this is only Git LFS's pointer to the file. Run `git lfs pull`.",
    "这只是 Git LFS 的指针文件。请运行 `git lfs pull`。",
)

_POINTER = re.compile(
    rb"version https://git-lfs\.github\.com/spec/v1\r?\n(?:ext-.*\n)*"
    rb"oid sha256:([0-9a-f]{64})\r?\nsize \d+\s*"
)


class NotFetchedError(InputError):
    """Only a pointer to the content is here."""


def pointed(data: bytes | None) -> str | None:
    """The SHA-256 of the content, if these bytes are a pointer."""
    found = _POINTER.fullmatch(data) if data and len(data) <= LONGEST_POINTER else None
    return found[1].decode() if found else None


def pointed_by(file: Path, name: str | None = None) -> str | None:
    """The same for a file, which is read only if it is small enough to be a pointer."""
    is_small = os.path.isfile(file) and file.stat().st_size <= LONGEST_POINTER  # noqa: PTH113 - never raises
    return pointed(read_bytes(file, name)) if is_small else None


def refuse_pointer(data: bytes, name: str) -> None:
    if pointed(data):
        raise NotFetchedError(worded(*_ONLY_A_POINTER), name)


def place_of(git: Git | None, oid: str, name: str, commit: str | None = None) -> Path:
    """Where this clone keeps the content."""
    if git and (place := git.folder / "lfs" / "objects" / oid[:2] / oid[2:4] / oid).is_file():
        return place
    command = f"git lfs fetch origin {commit[:10]}" if commit else "git lfs pull"
    raise NotFetchedError(
        worded(
            f"Git LFS holds this file, and it has not been fetched. Run `{command}`.",
            f"该文件由 Git LFS 保存，尚未取回。请运行 `{command}`。",
        ),
        name,
    )


def content(git: Git | None, data: bytes | None, name: str, commit: str | None = None) -> bytes | None:
    """The bytes themselves, or those that they point at."""
    oid = pointed(data)
    return read_bytes(place_of(git, oid, name, commit), name) if oid else data


def checked_out(git: Git, paths: Sequence[str]) -> dict[str, str]:
    """The SHA-256 of each of these files that LFS would take. One that git finds untouched is not read."""
    if not paths or not (git.folder / "lfs").is_dir():
        return {}
    filters = git.attribute("filter", paths)
    if not (ours := [path for path in filters if filters[path] == "lfs" and (git.root / path).exists()]):
        return {}
    touched = set(os.fsdecode(git.output("diff-files", "--name-only", "--relative", "-z")).split("\0"))
    staged = map(pointed, git.blobs([oid or "" for oid in git.object_ids([("", path) for path in ours])]))
    return {
        path: oid if oid and path not in touched else large_files.sha256(git.top, git.root / path)
        for path, oid in zip(ours, staged, strict=True)
    }
