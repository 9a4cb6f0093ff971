"""Each track's runs through history, split into series within which they may be compared."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from evalcite.compare.plain import deltas
from evalcite.compare.series import Ancestry, places
from evalcite.core.change import Change, change
from evalcite.core.errors import InputError, suggestion
from evalcite.core.figure import Figure
from evalcite.core.run import Run
from evalcite.runs import stored
from evalcite.runs.plain import find as plain
from evalcite.runs.plain.roles import Roles
from evalcite.runs.plain.run import PlainResult, PlainRun
from evalcite.runs.sides import find_tree, unknown_revision
from evalcite.runs.state import recorded_tracks
from evalcite.store import lineage
from evalcite.store.layout import RESULTS, results_of
from evalcite.store.snapshots import Commit, Objects, commits_touching, objects
from evalcite.store.tree import WORKSPACE, Tree, WorkTree

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Entry:
    commit: str | None
    """The commit that published the run. None if it is only in the workspace."""
    subject: str
    run: Run | None
    """None if it is altered. It then has a `fault`, no series and no figures."""
    metrics: Mapping[str, Figure] = field(default_factory=dict)
    series: int | None = None
    """Counted from 1, the oldest."""
    previous: Run | None = None
    """The nearest sound run among the commit's ancestors."""
    differs: Sequence[str] = ()
    """The recipe fields whose change started a new series with this run."""
    fault: str = ""

    @property
    def baseline(self) -> Run | None:
        """The run before this one, if it is in the same series."""
        return None if self.differs else self.previous

    def change(self, metric: str) -> Change | None:
        """The paired difference from the baseline."""
        if not self.run or not self.baseline or metric not in self.run.record.metrics:
            return None
        return change(self.baseline.rows, self.run.rows, metric, self.run.record.metrics[metric])


@dataclass(frozen=True)
class PlainEntry:
    """The same for a DVC metrics file that has no run record."""

    commit: Commit | None
    result: PlainResult
    series: int | None = None
    previous: PlainRun | None = None
    differs: Sequence[str] = ()

    @property
    def baseline(self) -> PlainRun | None:
        return None if self.differs else self.previous

    @property
    def deltas(self) -> Mapping[str, float]:
        return deltas(self.baseline, self.result.run) if self.baseline and self.result.run else {}


@dataclass(frozen=True)
class Log:
    """Entries are newest first."""

    tracks: Mapping[str, Sequence[Entry]]
    plain: Mapping[str, Sequence[PlainEntry]] = field(default_factory=dict)


def log(workspace: WorkTree, at: str = WORKSPACE, *, track: str | None = None) -> Log:
    """The runs in a revision's history. For the workspace, a run that is not yet committed comes first."""
    git = workspace.require_git()
    if not (tree := find_tree(workspace, at)):
        raise unknown_revision(git, at)
    if git.is_shallow():
        logger.warning("this clone is shallow, so older runs are missing. Run `git fetch --unshallow`.")
    runs: dict[str, list[tuple[Commit | None, stored.Stored]]] = {}
    files: dict[str, list[tuple[Commit | None, PlainResult]]] = {}
    with objects(git) as source:
        for name, commit, holder in _published(source, tree):
            its = runs.setdefault(name, [])
            if track in (None, name) and (found := stored.read(holder, results_of(name))):
                if its and _is_same(its[-1][1], found):
                    its.pop()  # A run belongs to the oldest commit that holds it.
                its.append((commit, found))
        for commit, result in plain.published(source, tree, Roles(workspace)) if track not in runs else ():
            files.setdefault(result.track, []).append((commit, result))
    if track and track not in runs and track not in files:
        raise InputError(
            f"there is no track `{track}` in the history of {at}. {suggestion(track, runs | files)}"
        )
    tip = tree.commit or git.commit("HEAD")
    ancestry: Ancestry = dict([*lineage.ancestry(git, tip).items(), (None, [tip])]) if tip else {}
    return Log(
        {name: _entries(runs[name], ancestry) for name in sorted(runs) if runs[name]},
        {name: _plain_entries(files[name], ancestry) for name in sorted(files) if track in (None, name)},
    )


def _published(source: Objects, tree: Tree) -> Iterator[tuple[str, Commit | None, Tree]]:
    """Each time that a track's folder took a content that no parent had."""
    if not tree.commit:
        yield from ((name, None, tree) for name in recorded_tracks(tree))
    tip = tree.commit or source.git.commit("HEAD")
    for commit in commits_touching(source.git, tip, [RESULTS]) if tip else ():
        snapshot = source.snapshot(commit.id)
        before = [source.snapshot(parent).versions(RESULTS) for parent in commit.parents]
        for name, version in snapshot.versions(RESULTS).items():
            is_new = all(its.get(name) != version for its in before)
            if is_new and not name.startswith("_") and stored.RECORD in snapshot.versions(results_of(name)):
                yield name, commit, snapshot


def _is_same(newer: stored.Stored, older: stored.Stored) -> bool:
    if newer.run and older.run:
        return newer.id == older.id and newer.run.record == older.run.record
    return newer == older


def _entries(found: Sequence[tuple[Commit | None, stored.Stored]], ancestry: Ancestry) -> list[Entry]:
    sound = [(commit.id if commit else None, its.run) for commit, its in found if its.run]
    placed = iter(places([(commit, run.record) for commit, run in sound], ancestry))
    entries = []
    for commit, its in found:
        where, subject = (commit.id, commit.subject) if commit else (None, "")
        if its.run:
            series, earlier, differs = next(placed)
            previous = None if earlier is None else sound[earlier][1]
            entries.append(Entry(where, subject, its.run, its.figures, series, previous, differs))
        else:
            entries.append(Entry(where, subject, None, fault=its.fault))
    return entries


def _plain_entries(
    found: Sequence[tuple[Commit | None, PlainResult]], ancestry: Ancestry
) -> list[PlainEntry]:
    sound = [(commit.id if commit else None, result.run) for commit, result in found if result.run]
    placed = iter(places([(commit, run.record) for commit, run in sound], ancestry))
    entries = []
    for commit, result in found:
        series, earlier, differs = next(placed) if result.run else (None, None, ())
        previous = None if earlier is None else sound[earlier][1]
        entries.append(PlainEntry(commit, result, series, previous, differs))
    return entries
