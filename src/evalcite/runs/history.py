"""Find runs in git history. A run is found by its digest, so that rebasing and squashing do not lose it."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from evalcite.core.run import Run
from evalcite.project.layout import CITED_APART, RESULTS
from evalcite.runs import stored
from evalcite.runs.stored import Stored
from evalcite.vcs import lfs
from evalcite.vcs.git import Git
from evalcite.vcs.tree import WorkTree

_CLAIMED_ID = re.compile(rb'"run":\s*"([^"]+-[0-9a-f]{8})"')


class RunLocation(NamedTuple):
    """A folder that holds a run, in a commit or, without one, in the workspace."""

    commit: str | None
    folder: str
    claimed_id: str = ""
    """The id that the record gives itself, if it has been read."""

    @property
    def track(self) -> str:
        return self.folder.split("/")[1]


def load(tree: WorkTree, locations: Sequence[RunLocation]) -> list[Stored]:
    """Read and verify many runs through one git process."""
    names = [f"{at.commit}:./{at.folder}/{file}" for at in locations if at.commit for file in stored.FILES]
    blobs = iter(tree.require_git().blobs(names) if names else ())
    found = []
    for commit, folder, _ in locations:
        files = {file: next(blobs) if commit else tree.read(f"{folder}/{file}") for file in stored.FILES}
        place = f"{commit[:8]}:{folder}" if commit else folder
        files = {file: lfs.content(tree.git, data, f"{place}/{file}", commit) for file, data in files.items()}
        found.append(stored.decode(files, place))
    return found


def published(git: Git, commit: str) -> list[RunLocation]:
    """Each time that a commit or one of its ancestors changed a track's result, newest first."""
    changes = git.changes([RESULTS], commit)
    records = (change for change in changes if change.oid and stored.is_current_record(change.path))
    # A merge repeats the record of the commit that made the run, and the older of the two is kept.
    oldest = {(change.path, change.oid): change for change in records}
    order = {change: position for position, change in enumerate(changes)}
    kept = sorted(oldest.values(), key=order.__getitem__)
    return [RunLocation(change.commit, posixpath.dirname(change.path)) for change in kept]


class RunIndex:
    """Every run in the workspace and on any ref. History is read once, and only if it is needed."""

    def __init__(
        self, tree: WorkTree, *, at: str | None = None, under: Sequence[str] = (RESULTS, CITED_APART)
    ) -> None:
        """With `at`, that commit's history takes the place of the workspace."""
        self._tree, self._at, self._under = tree, at, under

    def find(self, run_id: str) -> Stored | None:
        """The run with this id, or failing that with its digest. A sound copy wins over an altered one."""
        return self.find_all([run_id]).get(run_id)

    def find_all(self, run_ids: Iterable[str]) -> dict[str, Stored]:
        """The same for many ids, which share their git processes. An unknown id is left out."""
        found: dict[str, Stored] = {}
        pending = {run_id: self._candidates(run_id) for run_id in run_ids}
        while pending:
            tried = {run_id: at for run_id, candidates in pending.items() if (at := next(candidates, None))}
            for run_id, copy in zip(tried, load(self._tree, list(tried.values())), strict=True):
                if copy.run or run_id not in found:
                    found[run_id] = copy
            pending = {run_id: pending[run_id] for run_id in tried if not found[run_id].run}
        return found

    def copies(self, run: Run) -> list[Run]:
        """Every sound record of the run's digest. They differ in their stamps, times and labels."""
        loaded = load(self._tree, self.locations(run.id))
        return [copy.run for copy in loaded if copy.run and copy.run.digest == run.digest]

    def locations(self, run_id: str) -> list[RunLocation]:
        """Where records with this digest stand, newest first."""
        return [*self._in_workspace.get(run_id[-8:], ()), *self._in_history.get(run_id[-8:], ())]

    def _candidates(self, run_id: str) -> Iterator[RunLocation]:
        yield from (at for at in self._in_workspace.get(run_id[-8:], ()) if at.claimed_id == run_id)
        yield from (at for at in self._in_history.get(run_id[-8:], ()) if at.claimed_id == run_id)
        yield from (at for at in self.locations(run_id) if at.claimed_id != run_id)

    @cached_property
    def _in_workspace(self) -> dict[str, list[RunLocation]]:
        paths = [] if self._at else [path for folder in self._under for path in self._tree.files(folder)]
        return _by_digest((None, path, self._tree.read(path)) for path in filter(_is_record, paths))

    @cached_property
    def _in_history(self) -> dict[str, list[RunLocation]]:
        if not (git := self._tree.git):
            return {}
        changes = git.changes(self._under, "--all", "--full-history", *filter(None, [self._at]))
        records = [change for change in changes if change.oid and _is_record(change.path)]
        blobs = git.blobs([change.oid or "" for change in records])
        return _by_digest((each.commit, each.path, blob) for each, blob in zip(records, blobs, strict=True))


def _is_record(path: str) -> bool:
    return path.endswith(f"/{stored.RECORD}")


def _by_digest(records: Iterable[tuple[str | None, str, bytes | None]]) -> dict[str, list[RunLocation]]:
    index: dict[str, list[RunLocation]] = {}
    for commit, path, data in records:
        if found := _CLAIMED_ID.search(data or b""):
            run_id = found[1].decode(errors="replace")
            index.setdefault(run_id[-8:], []).append(RunLocation(commit, posixpath.dirname(path), run_id))
    return index
