"""Walk a project's history through one git process, reading each object once."""

import os
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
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
        self.folder = cache(self._folder)
        self.named = cache(self._named)
        self.snapshot = cache(lambda commit: Snapshot(self, commit))
        self._recent: dict[str, tuple[str, bytes]] = {}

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
            self._recent[name] = found

    def _folder(self, oid: str) -> dict[str, tuple[bool, str]]:
        """Each entry's name, whether it is a folder, and its id."""
        data, entries, start = self.read(oid)[1] if oid else b"", {}, 0
        while start < len(data):
            end = data.index(b"\0", start)
            mode, _, name = data[start:end].partition(b" ")
            start = end + 1 + len(oid) // 2
            entries[os.fsdecode(name)] = mode == _FOLDER, data[end + 1 : start].hex()
        return entries

    def _named(self, oid: str, wanted: str | None) -> list[str]:
        """The files under a folder: all of them, or those with one name."""
        found = []
        for name, (is_folder, its) in self.folder(oid).items():
            if is_folder:
                found += [f"{name}/{path}" for path in self.named(its, wanted)]
            elif wanted in (None, name):
                found.append(name)
        return found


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
        is_folder, oid = self._entry(path)
        return self._objects.read(oid)[1] if oid and not is_folder else None

    def prefetch(self, paths: Iterable[str]) -> None:
        self._objects.fetch([oid for is_folder, oid in map(self._entry, paths) if oid and not is_folder])

    def files(self, path: str) -> list[str]:
        is_folder, oid = self._entry(path)
        if not is_folder:
            return [path] if oid else []
        return sorted(f"{path}/{name}".removeprefix("./") for name in self._objects.named(oid, None))

    def versioned_hashes(self, path: str) -> dict[str, str]:
        return {name: content_hash(self.read(name) or b"") for name in self.files(path)}

    def named(self, name: str) -> list[str]:
        """The paths of the files that have this name."""
        return self._objects.named(self._top, name)

    def versions(self, folder: str) -> dict[str, str]:
        """An id for each entry of a folder, which changes whenever its content does."""
        is_folder, oid = self._entry(folder)
        return {name: its for name, (_, its) in self._objects.folder(oid if is_folder else "").items()}

    @cached_property
    def _top(self) -> str:
        return self._objects.read(f"{self.commit}:{self._objects.git.prefix}")[0]

    def _entry(self, path: str) -> tuple[bool, str]:
        is_folder, oid = True, self._top
        for name in path.split("/") if path != "." else ():
            is_folder, oid = self._objects.folder(oid if is_folder else "").get(name, (False, ""))
        return is_folder, oid
