"""A project's files, in the workspace or at a commit, behind one interface. Paths use slashes.

Every kind of tree follows links, passes over litter and sees through Git LFS, so all give the same answers.
"""

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Self

from evalcite.core.errors import InputError
from evalcite.core.identity import content_hash
from evalcite.core.language import worded
from evalcite.files import ASIDE, explained, read_bytes
from evalcite.vcs import lfs
from evalcite.vcs.git import Git
from evalcite.vcs.objects import FOLDER, LINK, SUBMODULE, Entry, lacking

WORKSPACE = "workspace"

_MOST_LINKS = 8


class Tree(ABC):
    root: Path
    """The project's folder in the workspace."""
    name: str
    """What the user calls this tree."""
    commit: str | None = None
    is_scratch = False
    """It was just checked out, so what DVC tracks in it has the recorded hash."""

    @property
    @abstractmethod
    def git(self) -> Git | None: ...

    @abstractmethod
    def whole(self) -> "Tree":
        """The same from the top of the repository."""

    @abstractmethod
    def entries(self) -> Mapping[str, Entry]:
        """The files, links and submodules that git tracks here, or would once they are added."""

    @abstractmethod
    def named(self, name: str) -> list[str]:
        """The paths of those entries whose name matches a pattern, such as `dvc.yaml` or `*.dvc`."""

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if there is no such file."""

    @abstractmethod
    def files(self, path: str) -> list[str]:
        """The files at or under a path, sorted, without the litter that tools leave."""

    @abstractmethod
    def link(self, path: str) -> str | None:
        """Where a symbolic link points. None for anything else."""

    @abstractmethod
    def lfs_hashes(self, paths: Sequence[str]) -> dict[str, str]:
        """The hash of each of these files that Git LFS holds, whether or not it has been fetched."""

    def hashes(self, paths: Sequence[str]) -> dict[str, str]:
        held = self.lfs_hashes(paths)
        return {path: held.get(path) or content_hash(self.read(path) or b"") for path in paths}

    def prefetch(self, paths: Iterable[str]) -> None:  # noqa: B027
        """A hint that these files are about to be read."""

    def label(self, path: str) -> str:
        """The file's name in a message."""
        return f"{self.name}:{path}" if self.commit else path


class WorkTree(Tree):
    def __init__(self, root: Path, *, pulls: bool = False) -> None:
        """If it `pulls`, a metrics file that is needed and not at hand is fetched from DVC's remote."""
        self.root, self.name, self.pulls = root, WORKSPACE, pulls

    @cached_property
    def git(self) -> Git | None:
        return Git.find(self.root)

    def require_git(self) -> Git:
        if not self.git:
            raise InputError(
                worded(
                    f"{self.root} is not in a git repository. Run `evalcite init` to create one.",
                    f"{self.root} 不在 git 仓库中。请运行 `evalcite init` 创建。",
                )
            )
        return self.git

    def whole(self) -> "WorkTree":
        if not self.git or not self.git.prefix:
            return self
        tree = type(self)(self.git.top)
        tree.git = self.git.whole()
        return tree

    def entries(self) -> Mapping[str, Entry]:
        return self.git.index() if self.git else dict.fromkeys(self.files("."), Entry("", ""))

    def named(self, name: str) -> list[str]:
        paths = self.git.unignored(".") if self.git else self.files(".")
        part = name.strip("*")
        return [path for path in paths if part in path and fnmatchcase(posixpath.basename(path), name)]

    def read(self, path: str) -> bytes | None:
        file = self.root / path
        data = read_bytes(file, path) if os.path.isfile(file) else None  # noqa: PTH113 - never raises
        return lfs.content(self.git, data, path) if lfs.pointed(data) else data

    def files(self, path: str) -> list[str]:
        start = self.root / path
        is_one = os.path.lexists(start) and not start.is_dir()
        found = [start] if is_one else _walk(start, strict=path != ".")
        return sorted(name for file in found if not is_litter(name := file.relative_to(self.root).as_posix()))

    def link(self, path: str) -> str | None:
        with suppress(OSError):
            return os.readlink(self.root / path)  # noqa: PTH115 - a Path would tidy the text
        return None

    def lfs_hashes(self, paths: Sequence[str]) -> dict[str, str]:
        found = {path: oid for path in paths if (oid := lfs.pointed_by(self.root / path, path))}
        others = [path for path in paths if path not in found]
        return found | (lfs.checked_out(self.git, others) if self.git else {})


class CommitTree(Tree):
    """A commit's files. Making one costs nothing. Inside this class a `name` is a path from the top."""

    commit: str

    def __init__(self, git: Git, commit: str, name: str | None = None) -> None:
        self._git, self.root, self.commit, self.name = git, git.root, commit, name or commit[:8]
        self._objects = git.objects

    @classmethod
    def many(cls, git: Git, commits: Iterable[str], folder: str = ".") -> dict[str, Self]:
        """Each commit's tree. Their listings of `folder` are read together, which is far quicker."""
        trees = {commit: cls(git, commit) for commit in commits}
        git.objects.prefetch(f"{commit}:{git.prefix}" for commit in trees)
        started = [tree for tree in trees.values() if tree._project]
        git.objects.prefetch_folders(
            [entry for tree in started if (entry := tree._entry(tree._name(folder)))]
        )
        return trees

    @property
    def git(self) -> Git:
        return self._git

    def whole(self) -> "CommitTree":
        if not self.git.prefix:
            return self
        tree = CommitTree(self.git.whole(), self.commit, self.name)
        tree._objects = self._objects
        return tree

    def entries(self) -> Mapping[str, Entry]:
        return dict(self._below(self._name(".")))

    def named(self, name: str) -> list[str]:
        return sorted(path for path, _ in self._below(self._name("."), name))

    def versions(self, folder: str) -> dict[str, str]:
        """An id for each entry of a folder, which changes whenever its content does."""
        return {name: entry.oid for name, entry in self._children(self._entry(self._name(folder))).items()}

    def read(self, path: str) -> bytes | None:
        return lfs.content(self.git, self._stored(path), self.label(path), self.commit)

    def files(self, path: str) -> list[str]:
        found = (posixpath.normpath(f"{path}/{name}") for name in self._walk(self._name(path), ()))
        return sorted(name for name in found if not is_litter(name))

    def link(self, path: str) -> str | None:
        return self._target(self._name(path))

    def lfs_hashes(self, paths: Sequence[str]) -> dict[str, str]:
        self.prefetch(paths)
        return {path: oid for path in paths if (oid := lfs.pointed(self._stored(path)))}

    def prefetch(self, paths: Iterable[str]) -> None:
        entries = filter(None, (self._entry(self._name(path)) for path in paths))
        self._objects.prefetch([oid for mode, oid in entries if mode not in (FOLDER, SUBMODULE)])

    def _name(self, path: str) -> str:
        return posixpath.normpath(self.git.prefix + path)

    @cached_property
    def _project(self) -> str:
        """The id of the project's folder. Empty if the commit has none."""
        return self._objects.read(f"{self.commit}:{self.git.prefix}").oid

    def _entry(self, name: str) -> Entry | None:
        """Nearly every name is in the project's own folder, so the way there is skipped."""
        entry: Entry | None
        if f"{name}/".startswith(self.git.prefix) and self._project:
            entry, name = Entry(FOLDER, self._project), name[len(self.git.prefix) :]
        else:
            entry = Entry(FOLDER, f"{self.commit}:")
        for part in () if name in ("", ".") else name.split("/"):
            entry = self._children(entry).get(part)
        return entry

    def _children(self, entry: Entry | None) -> Mapping[str, Entry]:
        return self._objects.folder(entry.oid) if entry and entry.mode == FOLDER else {}

    def _below(self, folder: str, named: str | None = None) -> Sequence[tuple[str, Entry]]:
        entry = self._entry(folder)
        return self._objects.files(entry.oid, named) if entry and entry.mode == FOLDER else ()

    def _stored(self, path: str) -> bytes | None:
        _, entry = self._followed(self._name(path))
        if not entry or entry.mode in (FOLDER, SUBMODULE):
            return None
        if not (found := self._objects.read(entry.oid)).oid:
            raise lfs.NotFetchedError(lacking(entry.oid), self.label(path))
        return found.content

    def _target(self, name: str) -> str | None:
        entry = self._entry(name)
        return os.fsdecode(self._objects.read(entry.oid).content) if entry and entry.mode == LINK else None

    def _followed(self, name: str) -> tuple[str, Entry | None]:
        """Where a name leads once every link in it is followed, and what is there."""
        for _ in range(_MOST_LINKS):
            if (entry := self._entry(name)) and entry.mode != LINK:
                return name, entry
            links = ((part, target) for part in prefixes(name) if (target := self._target(part)))
            if not (first := next(links, None)):
                break
            name = via_link(name, *first)
        return name, None

    def _walk(self, name: str, entered: Sequence[str]) -> Iterator[str]:
        """Paths from `name`. A link to a folder that is already being walked is passed over."""
        real, entry = self._followed(name)
        if not entry or entry.mode != FOLDER:
            yield from ["."] if (entry and entry.mode != SUBMODULE) or self._target(name) else []
        elif not any(is_within(folder, real) for folder in entered):
            for path, file in self._below(real):
                if file.mode == LINK:
                    link = posixpath.normpath(f"{real}/{path}")
                    yield from (f"{path}/{each}" for each in self._walk(link, [*entered, link]))
                elif file.mode != SUBMODULE:
                    yield path


def is_within(path: str, folder: str) -> bool:
    return folder in (".", path) or path.startswith(f"{folder}/")


def overlaps(path: str, others: Iterable[str]) -> bool:
    """True if the path is one of the others, or lies under or above one."""
    return any(is_within(path, other) or is_within(other, path) for other in others)


def is_inside(path: str) -> bool:
    """Whether a path stays below the folder from which it is given."""
    return not path.startswith(("../", "/")) and path != ".." and ":" not in path


def prefixes(path: str) -> list[str]:
    """`a/b/c` gives `a`, `a/b` and `a/b/c`."""
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]


def via_link(path: str, link: str, target: str) -> str:
    """Where a path leads: with the link `a/b` pointing at `../c`, `a/b/x` gives `c/x`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(link), target + path[len(link) :]))


def is_litter(path: str) -> bool:
    *folders, name = path.split("/")
    return (
        not {"__pycache__", "__MACOSX", ".ipynb_checkpoints", ".git"}.isdisjoint(folders)
        or name in (".DS_Store", "Thumbs.db", "desktop.ini")
        or name.startswith(("~$", ".~lock.", "._"))
        or name.endswith((".pyc", ".swp", "~"))
        or f"{ASIDE}/" in path
    )


def _walk(start: Path, strict: bool) -> Iterator[Path]:
    for folder, folders, names in os.walk(
        start, onerror=_unless_absent if strict else None, followlinks=True
    ):
        yield from (Path(folder, name) for name in names)
        folders[:] = [name for name in folders if not _leads_back(Path(folder, name))]


def _leads_back(folder: Path) -> bool:
    return folder.is_symlink() and folder.parent.resolve().is_relative_to(folder.resolve())


def _unless_absent(error: OSError) -> None:
    """To pass over a folder that cannot be read would drop its cases unseen."""
    if not isinstance(error, FileNotFoundError | NotADirectoryError):
        with explained(error.filename, "read"):
            raise error
