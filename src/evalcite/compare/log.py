"""Each track's runs through history, split into series within which they may be compared."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from evalcite.compare.log_series import Place, places
from evalcite.core.change import Change, change
from evalcite.core.errors import InputError, suggestion
from evalcite.core.figure import Figure, figures
from evalcite.core.run import Run
from evalcite.runs import stored
from evalcite.runs.sides import find_tree, unknown_revision
from evalcite.store.layout import RESULTS, results_of
from evalcite.store.snapshots import Commit, Objects, Snapshot, commits_touching, objects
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
    """The sound run before this one."""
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
class Log:
    tracks: Mapping[str, Sequence[Entry]]
    """Newest first."""


def log(workspace: WorkTree, at: str = WORKSPACE, *, track: str | None = None) -> Log:
    """The runs in a revision's history. For the workspace, a run that is not yet committed comes first."""
    git = workspace.require_git()
    if not (tree := find_tree(workspace, at)):
        raise unknown_revision(git, at)
    if git.is_shallow():
        logger.warning("this clone is shallow, so older runs are missing. Run `git fetch --unshallow`.")
    tip = tree.commit or git.commit("HEAD")
    found: dict[str, list[tuple[Commit | None, stored.Stored]]] = {}
    with objects(git) as source:
        for name, commit, its_tree in _published(source, tree, tip):
            if track in (None, name) and (its := stored.read(its_tree, results_of(name))):
                found.setdefault(name, []).append((commit, its))
    if track and not found:
        raise InputError(f"there is no track `{track}` in {at}'s history. {suggestion(track, found)}")
    return Log({name: _entries(found[name]) for name in sorted(found)})


def _published(source: Objects, tree: Tree, tip: str | None) -> Iterator[tuple[str, Commit | None, Tree]]:
    for commit in commits_touching(source.git, tip, [RESULTS]) if tip else ():
        snapshot = Snapshot(source, commit.id)
        before = [Snapshot(source, parent).versions(RESULTS) for parent in commit.parents]
        for name, version in snapshot.versions(RESULTS).items():
            if all(its.get(name) != version for its in before):
                yield name, commit, snapshot


def _entries(found: Sequence[tuple[Commit | None, stored.Stored]]) -> list[Entry]:
    sound = [its.run for _, its in found if its.run]
    older = iter([*sound[1:], None])
    placed: Iterator[Place] = iter(places([run.record for run in sound]))
    entries = []
    for commit, its in found:
        origin = (commit.id, commit.subject) if commit else (None, "")
        if its.run:
            series, differs = next(placed)
            entries.append(Entry(*origin, its.run, figures(its.run), series, next(older), differs))
        else:
            entries.append(Entry(*origin, None, fault=its.fault))
    return entries
