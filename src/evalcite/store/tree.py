"""A project's files, in the workspace or at a commit, behind one interface. Paths use slashes."""

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.core.identity import content_hash
from evalcite.store.files import ASIDE, explained, read_bytes
from evalcite.store.git import LINK, SUBMODULE, Git

WORKSPACE = "workspace"


class Tree(ABC):
    root: Path
    """The project's folder in the workspace."""
    name: str
    """What the user calls this tree."""
    commit: str | None = None

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if there is no such file."""

    @abstractmethod
    def files(self, path: str) -> list[str]:
        """The files at or under a path, sorted, without the litter that tools leave."""

    @abstractmethod
    def versioned_hashes(self, path: str) -> dict[str, str]:
        """The hash of each file at or under a path that is in git, or would be once added."""

    def prefetch(self, paths: Iterable[str]) -> None:  # noqa: B027
        """A hint that these files are about to be read."""

    def label(self, path: str) -> str:
        """The file's name in a message."""
        return f"{self.name}:{path}" if self.commit else path


class WorkTree(Tree):
    def __init__(self, root: Path) -> None:
        self.root, self.name = root, WORKSPACE

    @cached_property
    def git(self) -> Git | None:
        return Git.find(self.root)

    def require_git(self) -> Git:
        if not self.git:
            raise InputError(f"{self.root} is not in a git repository. Run `evalcite init` to create one.")
        return self.git

    def read(self, path: str) -> bytes | None:
        file = self.root / path
        return read_bytes(file, path) if os.path.isfile(file) else None  # noqa: PTH113 - never raises

    def files(self, path: str) -> list[str]:
        start = self.root / path
        folders = os.walk(start, onerror=None if path == "." else _unless_absent, followlinks=True)
        walked = (Path(folder, name) for folder, _, names in folders for name in names)
        found = [start] if start.is_file() else walked
        return sorted(name for file in found if not _litter(name := file.relative_to(self.root).as_posix()))

    def versioned_hashes(self, path: str) -> dict[str, str]:
        names = self.git.unignored(path) if self.git else self.files(path)
        contents = ((name, self._as_git_sees(name)) for name in names if not _litter(name))
        return {name: content_hash(data) for name, data in contents if data is not None}

    def _as_git_sees(self, path: str) -> bytes | None:
        file = self.root / path
        if file.is_symlink():
            with explained(path, "read"):
                return os.fsencode(file.readlink())
        if file.is_dir():
            submodule = Git.find(file)
            return (submodule.commit("HEAD") or "").encode() if submodule else None
        return self.read(path)


class CommitTree(Tree):
    commit: str

    def __init__(self, git: Git, commit: str, name: str | None = None) -> None:
        self.git, self.root, self.commit, self.name = git, git.root, commit, name or commit[:8]
        self._entries = git.entries(commit)
        self._blobs: dict[str, bytes | None] = {}

    def read(self, path: str) -> bytes | None:
        for _ in range(8):
            self.prefetch([path])
            data = self._blobs.get(path)
            if data is None or self._entries[path].mode != LINK:
                return data
            path = posixpath.normpath(posixpath.join(posixpath.dirname(path), os.fsdecode(data)))
        return None

    def files(self, path: str) -> list[str]:
        return sorted(name for name in self._entries if is_within(name, path) and not _litter(name))

    def versioned_hashes(self, path: str) -> dict[str, str]:
        names = self.files(path)
        self.prefetch(names)
        return {name: content_hash(self._blobs[name] or b"") for name in names}

    def prefetch(self, paths: Iterable[str]) -> None:
        wanted = {
            path: self._entries[path] for path in paths if path in self._entries and path not in self._blobs
        }
        blobs = self.git.blobs([entry.oid for entry in wanted.values()])
        for (path, entry), blob in zip(wanted.items(), blobs, strict=True):
            self._blobs[path] = entry.oid.encode() if entry.mode == SUBMODULE else blob


def is_within(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(f"{folder}/")


def _unless_absent(error: OSError) -> None:
    """To pass over a folder that cannot be read would drop its cases unseen."""
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        with explained(error.filename, "read"):
            raise error


def _litter(path: str) -> bool:
    *folders, name = path.split("/")
    return (
        not {"__pycache__", "__MACOSX", ".ipynb_checkpoints", ".git"}.isdisjoint(folders)
        or name in (".DS_Store", "Thumbs.db", "desktop.ini")
        or name.startswith(("~$", ".~lock.", "._"))
        or name.endswith((".pyc", ".swp", "~"))
        or f"{ASIDE}/" in path
    )
