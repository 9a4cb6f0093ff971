"""Each track's runs through history, split into series within which they may be compared."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from evalcite.core.cases import Cases
from evalcite.core.change import Change, change
from evalcite.core.errors import InputError
from evalcite.core.fields import internal, only_if
from evalcite.core.figure import Figure, figures
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.rule import of_other_rows
from evalcite.core.run import Run
from evalcite.features.log.series import Ancestry, Position, positions
from evalcite.features.show.show import plain_recipe
from evalcite.features.status.view import reason
from evalcite.runs.plain import find as plain
from evalcite.runs.plain.roles import Roles
from evalcite.runs.publications import Publication, publications
from evalcite.runs.sides import find_tree, unknown_revision
from evalcite.runs.state import Result
from evalcite.runs.stored import Stored
from evalcite.vcs import lineage
from evalcite.vcs.tree import WORKSPACE, CommitTree, Tree, WorkTree

logger = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class LogEntry:
    """A run in a track's history. An altered one has a `fault`, and no series or figures."""

    run: str | None = None
    commit: str | None
    """The commit that published the run. None if it is only in the workspace."""
    subject: str
    date: str | None
    """Of the run or, for a plain DVC metrics file, of the commit."""
    series: int | None = None
    """Counted from 1, the oldest. Only runs of one series may be compared."""
    differs: Sequence[str] = ()
    """The recipe fields whose change started a new series with this run."""
    baseline: str | None = None
    """The run before this one, if it is in the same series."""
    tag: str | None = None
    recipe: dict[str, Any] | None = only_if("is_plain", default=None)
    metrics: Mapping[str, Figure] = field(default_factory=dict)
    replies: dict[str, int] | None = only_if("is_scored", default=None)
    changes: Mapping[str, Change] = field(default_factory=dict)
    """From the baseline: in the metric that is followed, or in each of a plain DVC metrics file."""
    fault: str | None = None
    verified: Run | None = internal(default=None)
    """The run itself."""
    previous: Run | None = internal(default=None)
    """The nearest verified run among the commit's ancestors."""
    is_plain: bool = internal()

    @property
    def is_scored(self) -> bool:
        return not self.is_plain

    def change(self, metric: str) -> Change | None:
        """The paired difference from the baseline, in any metric."""
        run, previous = self.verified, self.previous
        if metric in self.changes or not (self.baseline and run and previous and metric in self.metrics):
            return self.changes.get(metric)
        return _changes(previous, run, [metric], Cases(previous.rows), Cases(run.rows)).get(metric)


class History(NamedTuple):
    track: str
    entries: Sequence[LogEntry]
    older: int
    """How many runs are left out."""


@dataclass(frozen=True)
class Log:
    tracks: Mapping[str, Sequence[LogEntry]]
    """Newest first."""
    histories: Sequence[History] = internal()
    """The same entries, with the plain DVC metrics files last."""
    metric: str | None = internal()
    plain: Sequence[Result] = internal(default=())


def log(
    workspace: WorkTree,
    at: str = WORKSPACE,
    *,
    track: str | None = None,
    metric: str | None = None,
    most: int | None = None,
) -> Log:
    """The runs in a revision's history, or each track's newest `most`.

    For the workspace, a run that is not yet committed comes first. `metric` is the one to follow.
    """
    git = workspace.require_git()
    if not (tree := find_tree(workspace, at)):
        raise unknown_revision(git, at)
    if git.is_shallow():
        logger.warning(
            worded(
                "this clone is shallow, so older runs are missing. Run `git fetch --unshallow`.",
                "这是浅克隆，缺少较早的运行。请运行 `git fetch --unshallow`。",
            )
        )
    tip = tree.commit or git.commit("HEAD")
    ancestry: Ancestry = dict([*lineage.ancestry(git, tip).items(), (None, [tip])]) if tip else {}
    runs = publications(git, tree, track, most)
    plains = _plain_results(workspace, tree, track, runs) if track not in runs else []
    files = _plain_publications(tree, plains)
    if track and track not in runs and track not in files:
        raise InputError(
            worded(
                f"there is no track `{track}` in the history of {at}. {suggestion(track, runs | files)}",
                f"{at} 的历史中没有轨道 `{track}`。{suggestion(track, runs | files)}",
            )
        )
    histories, reported = [], dict[str, Figure]()
    for published in (runs, files):
        for name, found in sorted(published.items()):
            if found and track in (None, name):
                entries = _entries(found, ancestry, most, metric, is_plain=published is files)
                histories.append(History(name, entries, len(found) - len(entries)))
                for each in found:
                    reported.update(each.verified.figures if each.verified else {})
    if metric and metric not in reported:
        raise InputError(
            worded(
                f"no run reports `{metric}`. {suggestion(metric, reported)}",
                f"没有任何运行报告 `{metric}`。{suggestion(metric, reported)}",
            )
        )
    listed = [result for _, result in plains if track in (None, result.track)]
    return Log({history.track: history.entries for history in histories}, histories, metric, listed)


def followed(run: Run, metric: str | None) -> str:
    """The metric that was asked for, or the headline of a run that lacks it."""
    return metric if metric and metric in run.record.metrics else run.record.headline


def _plain_results(
    workspace: WorkTree, tree: Tree, track: str | None, taken: Collection[str]
) -> list[tuple[lineage.Commit | None, Result]]:
    """Each is named apart from the tracks that are `taken`."""
    git, roles = workspace.require_git(), Roles(workspace)
    found = list(plain.published(git, tree, roles))
    if workspace.pulls and any(result.unfetched for _, result in found):
        for commit, result in found:
            if not track or track.removeprefix("./") == result.track:
                plain.pulled(CommitTree(git, commit.id) if commit else tree, [result])
        found = list(plain.published(git, tree, roles))
    taken = [*taken, track.removeprefix("./")] if track and track.startswith("./") else taken
    return [(commit, replace(each, track=plain.distinct(each.track, taken))) for commit, each in found]


def _plain_publications(
    tree: Tree, results: Sequence[tuple[lineage.Commit | None, Result]]
) -> dict[str, list[Publication]]:
    """Finding a plain DVC run has verified it."""
    found: dict[str, list[Publication]] = {}
    for commit, result in results:
        run = result.run
        verified = Stored(run.id, run, figures=figures(run)) if run else Stored(None, None, reason(result))
        publication = Publication(
            commit, tree, result.track, verified.id, run.record if run else None, verified
        )
        found.setdefault(result.track, []).append(publication)
    return found


def _entries(
    found: Sequence[Publication], ancestry: Ancestry, most: int | None, metric: str | None, is_plain: bool
) -> list[LogEntry]:
    """An older run is verified only if it is a baseline or decides how the series are counted."""
    sound = [each for each in found if each.record]
    placed = positions([(e.commit.id if e.commit else None, e.record) for e in sound if e.record], ancestry)
    baselines = [position.previous for position in placed[:most] if position.previous is not None]
    deciding = [index for index, position in enumerate(placed) if not position.is_routine]
    if not all(sound[index].verify().run for index in (*baselines, *deciding)):
        for each in found:
            each.verify()
        return _entries(found, ancestry, most, metric, is_plain)
    entries, remaining = [], iter(placed)
    for each in found[:most]:
        commit, stored = each.commit, each.verify()
        entry = LogEntry(
            commit=commit.id if commit else None,
            subject=commit.subject if commit else "",
            date=commit.date if commit and is_plain else None,
            metrics=stored.figures,
            fault=stored.fault or None,
            is_plain=is_plain,
        )
        if stored.run:
            position = next(remaining)
            previous = None if position.previous is None else sound[position.previous].verify().run
            entry = _with_run(entry, stored.run, position, previous)
        entries.append(entry)
    return list(_with_changes(entries, metric))


def _with_run(entry: LogEntry, run: Run, position: Position, previous: Run | None) -> LogEntry:
    return replace(
        entry,
        run=run.id,
        date=run.record.date or entry.date,
        series=position.series,
        differs=position.differs,
        baseline=previous.id if previous and not position.differs else None,
        tag=None if entry.is_plain else run.tag,
        recipe=plain_recipe(run),
        replies=None if entry.is_plain else run.replies,
        verified=run,
        previous=previous,
    )


def _with_changes(entries: Iterable[LogEntry], metric: str | None) -> Iterator[LogEntry]:
    """One entry's baseline is usually the next entry's run, whose cases are then gathered only once."""
    base = Cases(())
    for entry in entries:
        run, previous, changes = entry.verified, entry.previous, {}
        if entry.baseline and run and previous:
            head = base if base.rows is run.rows else Cases(run.rows)
            base = Cases(previous.rows)
            names = entry.metrics if entry.is_plain else entry.metrics.keys() & {followed(run, metric)}
            changes = _changes(previous, run, names, base, head)
        yield replace(entry, changes=changes)


def _changes(previous: Run, run: Run, metrics: Iterable[str], base: Cases, head: Cases) -> dict[str, Change]:
    """`base` and `head` are the two runs' cases."""
    apart, scales = of_other_rows(previous.record, run.record), run.record.metrics
    found = {name: change(base, head, name, scales[name]) for name in metrics if name not in apart}
    return {name: moved for name, moved in found.items() if moved}
