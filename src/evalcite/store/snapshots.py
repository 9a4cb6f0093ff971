"""Walk a project's history through one git process, reading each object once."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import NamedTuple

from evalcite.core.identity import content_hash
from evalcite.store.git import Git, environment
from evalcite.store.tree import Tree

_FOLDER = b"40000"
_MOST_KEPT = 256
_MOST_ASKED = 32
"""So many ids fit in any pipe, so git is never blocked on an answer while we are blocked on asking."""


class Commit(NamedTuple):
    id: str
    parents: Sequence[str]
    """The nearest ancestors that also touched the paths."""
    date: str
    subject: str


def commits_touching(git: Git, tip: str, patterns: Sequence[str]) -> list[Commit]:
    """Newest first, and never a commit before its descendants. The patterns are git pathspecs."""
    options = ["--topo-order", "--parents", "--format=%cs %s", "--encoding=UTF-8", tip]
    output = git.output("--no-literal-pathspecs", "rev-list", *options, "--", *patterns)
    lines = output.decode(errors="replace").split("\n")
    return [
        Commit(ids.split()[1], ids.split()[2:], line[:10], line[11:])
        for ids, line in zip(lines[::2], lines[1::2], strict=False)
    ]


class Objects:
    """Answers by object id, so what many commits share is looked up once."""

    def __init__(self, git: Git, process: subprocess.Popen[bytes]) -> None:
        self.git, self._process = git, process
        self.named = cache(self._named)
        self.snapshot = cache(lambda commit: Snapshot(self, commit))
        self._recent: dict[str, tuple[str, bytes]] = {}
        self._tops: dict[str, str] = {}
        self._folders: dict[str, dict[str, tuple[bool, str]]] = {"": {}}

    def read(self, name: str) -> tuple[str, bytes]:
        """An object's id and content. Both are empty if there is no such object."""
        if name not in self._recent:
            self.fetch([name])
        return self._recent[name]

    def fetch(self, names: Iterable[str]) -> None:
        """Ask for a few objects at once, since waiting for an answer costs more than reading it."""
        asking, answers = self._process.stdin, self._process.stdout
        assert asking and answers
        if len(self._recent) > _MOST_KEPT:
            self._recent.clear()
        if not (wanted := [name for name in names if name not in self._recent][:_MOST_ASKED]):
            return
        asking.write(os.fsencode("\n".join(wanted)) + b"\n")
        asking.flush()
        for name in wanted:
            *head, size = answers.readline().split() or [b""]
            found = (head[0].decode(), answers.read(int(size) + 1)[:-1]) if size.isdigit() else ("", b"")
            self._recent[name] = self._recent[found[0]] = found

    def preload(self, commits: Sequence[str], folder: str = ".") -> None:
        """Read the commits' listings of a folder and of those in it, a level at a time and many at once."""
        for start in range(0, len(commits), _MOST_ASKED):
            batch = commits[start : start + _MOST_ASKED]
            self.fetch(f"{commit}:{self.git.prefix}" for commit in batch if commit not in self._tops)
            entries = [self.snapshot(commit).entry(folder) for commit in batch]
            while level := {oid for is_folder, oid in entries if is_folder and oid not in self._folders}:
                self.fetch(level)
                entries = [entry for oid in level for entry in self.folder(oid).values()]

    def top(self, commit: str) -> str:
        """The id of the project's folder."""
        if commit not in self._tops:
            self._tops[commit] = self.read(f"{commit}:{self.git.prefix}")[0]
        return self._tops[commit]

    def folder(self, oid: str) -> dict[str, tuple[bool, str]]:
        """Each entry's name, whether it is a folder, and its id."""
        if oid not in self._folders:
            entries = re.findall(rb"(?s)[^\0]*\0.{%d}" % (len(oid) // 2), self.read(oid)[1])
            self._folders[oid] = dict(map(_folder_entry, entries))
        return self._folders[oid]

    def _named(self, oid: str, wanted: str | None) -> list[str]:
        """The files under a folder: all of them, or those with one name."""
        found = []
        for name, (is_folder, its) in self.folder(oid).items():
            if is_folder:
                found += [f"{name}/{path}" for path in self.named(its, wanted)]
            elif wanted in (None, name):
                found.append(name)
        return found


@lru_cache(4096)  # One version of a folder has most of its entries in common with the next.
def _folder_entry(data: bytes) -> tuple[str, tuple[bool, str]]:
    head, _, oid = data.partition(b"\0")
    mode, _, name = head.partition(b" ")
    return os.fsdecode(name), (mode == _FOLDER, oid.hex())


@contextmanager
def objects(git: Git) -> Iterator[Objects]:
    command, pipe = ["git", "-C", str(git.root), "cat-file", "--batch"], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment()) as process:
        yield Objects(git, process)


class Snapshot(Tree):
    """A commit's files, for as long as its `Objects` are open. Making one costs nothing."""

    commit: str

    def __init__(self, source: Objects, commit: str) -> None:
        self._objects, self.root, self.commit, self.name = source, source.git.root, commit, commit[:8]

    def read(self, path: str) -> bytes | None:
        is_folder, oid = self.entry(path)
        return self._objects.read(oid)[1] if oid and not is_folder else None

    def prefetch(self, paths: Iterable[str]) -> None:
        self._objects.fetch([oid for is_folder, oid in map(self.entry, paths) if oid and not is_folder])

    def files(self, path: str) -> list[str]:
        is_folder, oid = self.entry(path)
        if not is_folder:
            return [path] if oid else []
        return sorted(f"{path}/{name}".removeprefix("./") for name in self._objects.named(oid, None))

    def versioned_hashes(self, path: str) -> dict[str, str]:
        return {name: content_hash(self.read(name) or b"") for name in self.files(path)}

    def named(self, name: str) -> list[str]:
        """The paths of the files that have this name."""
        return self._objects.named(self._objects.top(self.commit), name)

    def versions(self, folder: str) -> dict[str, str]:
        """An id for each entry of a folder, which changes whenever its content does."""
        is_folder, oid = self.entry(folder)
        return {name: its for name, (_, its) in self._objects.folder(oid if is_folder else "").items()}

    def entry(self, path: str) -> tuple[bool, str]:
        """Whether the path is a folder, and its id, which is empty if there is nothing."""
        is_folder, oid = True, self._objects.top(self.commit)
        for name in path.split("/") if path != "." else ():
            is_folder, oid = self._objects.folder(oid if is_folder else "").get(name, (False, ""))
        return is_folder, oid
