"""What the result files said before, from git and from DVC's cache."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.documents.findings import Unread
from evalcite.features.trace import words
from evalcite.features.trace.sources import dvc_cache
from evalcite.features.trace.sources.files import MOST_BYTES, ResultFiles
from evalcite.files.values import read_values
from evalcite.files.values.base import Values
from evalcite.vcs import lfs
from evalcite.vcs.git import Changed, Git
from evalcite.vcs.tree import CommitTree

# Past versions are searched by value up to so many bytes, and up to as many values as there are now, or
# this least number. The rest are read only for a key that is known by other means.
_BUDGET, _LEAST_VALUES = 24 * 2**20, 400_000
_BATCH = 16


class FileVersion(NamedTuple):
    path: str
    """As the file is named now."""
    commit: str
    """The commit that wrote it."""
    until: str | None
    """The commit that replaced it. None if that change is not committed."""
    oid: str
    """Git's id of its content, or DVC's."""


class FileHistory:
    def __init__(self, sources: ResultFiles) -> None:
        self._sources, self._git = sources, sources.tree.git
        self._tip = self._git and (sources.tree.commit or self._git.commit("HEAD"))
        self._read: dict[tuple[str, str], Values | None] = {}
        self._missing: dict[str, str] = {}

    @cached_property
    def is_shallow(self) -> bool:
        return bool(self._git and self._git.is_shallow())

    def searched(self) -> Iterator[tuple[FileVersion, Values]]:
        """Past versions within the budget, which goes to small files and to recent versions first."""
        wanted = [(age, each) for path in self._versions for age, each in enumerate(self._past(path), 1)]
        in_git = [version.oid for _, version in wanted if version.path not in self._sources.in_dvc]
        sizes = dict(zip(in_git, self._git.sizes(in_git), strict=True)) if self._git and in_git else {}
        chosen, left = [], _BUDGET
        for _, version in sorted(wanted, key=lambda each: each[0] * sizes.get(each[1].oid, 0)):
            if (left := left - sizes.get(version.oid, 0)) >= 0:
                chosen.append(version)
        left = max(_LEAST_VALUES, sum(len(values.numbers) for values in self._sources.files.values()))
        for version, values in self._with_values(chosen):
            if values:
                yield version, values
                if (left := left - len(values.numbers)) < 0:
                    return

    def of(self, path: str) -> Iterator[tuple[FileVersion, Values | None]]:
        """Every past version of a file, newest first, with None for one that cannot be had."""
        return self._with_values(self._past(path))

    def is_whole(self, path: str) -> bool:
        """Whether all that the file ever said is at hand."""
        return bool(self._tip) and not self.is_shallow and all(values for _, values in self.of(path))

    def missing(self) -> Iterator[Unread]:
        """Each file of which a version was wanted that git has lost, or has not fetched."""
        return (Unread(path, words.NO_PAST(commit=commit[:7])) for path, commit in self._missing.items())

    def _past(self, path: str) -> Sequence[FileVersion]:
        return [version for version in self._versions.get(path, ()) if version.oid != self._now.get(path)]

    @cached_property
    def _now(self) -> dict[str, str]:
        """The id of each file that is as git has it."""
        tree = self._sources.tree
        edited = set(self._git.uncommitted()) if self._git and not tree.commit else set()
        return {path: entry.oid for path, entry in tree.entries().items() if path not in edited}

    @cached_property
    def _versions(self) -> dict[str, list[FileVersion]]:
        if not (self._git and self._tip):
            return {}
        changes = self._git.changes(["."], self._tip)
        written: dict[tuple[str, str], str] = {}
        replaced: dict[tuple[str, str | None], str] = {}
        for commit, path, oid, was in [*_followed(changes, self._sources), *self._locked(self._git, changes)]:
            written[path, oid or ""] = commit
            replaced.setdefault((path, was), commit)
        found = defaultdict(list)
        for (path, oid), commit in written.items():
            found[path].append(FileVersion(path, commit, replaced.get((path, oid)), oid))
        return found

    def _locked(self, git: Git, changes: Sequence[Changed]) -> Iterator[Changed]:
        paths = self._sources.in_dvc
        commits = dict.fromkeys(
            change.commit for change in changes if paths and dvc_cache.is_lock(change.path)
        )
        hashes = [dict(dvc_cache.hashes(CommitTree(git, commit), paths)) for commit in commits]
        for commit, then, before in zip(commits, hashes, [*hashes[1:], {}], strict=False):
            changed = (
                path for path in then if path in self._sources.files and then[path] != before.get(path)
            )
            yield from (Changed(commit, path, then[path], before.get(path)) for path in changed)

    def _with_values(self, versions: Sequence[FileVersion]) -> Iterator[tuple[FileVersion, Values | None]]:
        for start in range(0, len(versions), _BATCH):
            batch = versions[start : start + _BATCH]
            unread = [version for version in batch if (version.path, version.oid) not in self._read]
            blobs = self._git.blobs([version.oid for version in unread]) if self._git else []
            for version, data in zip(unread, blobs, strict=True):
                self._read[version.path, version.oid] = self._values(version, data)
            yield from ((version, self._read[version.path, version.oid]) for version in batch)

    def _values(self, version: FileVersion, data: bytes | None) -> Values | None:
        if version.path in self._sources.in_dvc:
            data = dvc_cache.content(self._sources.tree, version.path, version.oid)
        elif data is None:
            self._missing.setdefault(version.path, version.commit)
        try:
            data = lfs.content(self._git, data, version.path)
            return None if data is None or len(data) > MOST_BYTES else read_values(data, version.path)
        except lfs.NotFetchedError:
            return None
        except InputError:
            return Values()  # It was damaged then, and so said nothing.


def _followed(changes: Sequence[Changed], sources: ResultFiles) -> Iterator[Changed]:
    """The changes to the result files, under today's names. A file is followed through a move."""
    names = {path: path for path in sources.files if path not in sources.in_dvc}
    moved: dict[tuple[str, str], str] = {
        (change.commit, change.was): change.path for change in changes if not change.oid and change.was
    }
    for commit, path, oid, was in changes:
        if oid and (name := names.get(path)):
            yield Changed(commit, name, oid, was)
            if not was and (old := moved.get((commit, oid))) and old not in names:
                names[old] = name
