"""All that a report says about a side: figures, changes from a base, history and other people's numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import dropwhile
from typing import TYPE_CHECKING

from evalcite.compare.diff import Comparison, TrackDiff, diff
from evalcite.compare.log import Entry, log
from evalcite.compare.show import TrackFigures, show
from evalcite.core.errors import InputError
from evalcite.core.identity import canonical
from evalcite.core.rule import CODE, obstacles
from evalcite.core.run import Run
from evalcite.reports.references import linked, with_references
from evalcite.runs.sides import Side, resolve
from evalcite.runs.state import Result
from evalcite.store.tree import WORKSPACE, WorkTree

if TYPE_CHECKING:
    from evalcite.claims.model import Claim


@dataclass(frozen=True)
class TrackReport:
    name: str
    figures: TrackFigures
    diff: TrackDiff | None = None
    """None unless a base was given."""
    history: Sequence[Entry] = ()
    """Oldest first, up to this run."""
    outdated: Sequence[str] = ()
    """The recipe fields that the project has changed since the run."""
    base_outdated: Sequence[str] = ()
    claims: "Sequence[Claim]" = ()

    @property
    def run(self) -> Run | None:
        """None if it is altered."""
        return self.figures.result.run

    @property
    def base(self) -> Run | None:
        return self.diff.base.result.run if self.diff and self.diff.base else None

    @property
    def comparison(self) -> Comparison | None:
        return self.diff.comparison if self.diff else None

    @property
    def has_baseline(self) -> bool:
        """Whether the base is comparable or, without one, any earlier run."""
        if self.diff:
            return self.comparison is not None
        earlier = (entry.run.record for entry in self.history[:-1] if entry.run)
        return any(self.run and not obstacles(record, self.run.record) for record in earlier)


@dataclass(frozen=True)
class Report:
    side: str
    commit: str | None
    tracks: Sequence[TrackReport]
    base: str | None = None
    vary: Sequence[str] = ()
    not_run: Sequence[str] = ()
    gone: Sequence[str] = ()
    """Tracks that only the base has."""

    @property
    def runs(self) -> list[Run]:
        """Those whose figures are quoted."""
        return [run for track in self.tracks for run in (track.run, track.base) if run]

    @property
    def is_refused(self) -> bool:
        return any(track.run is None for track in self.tracks)

    @property
    def groups(self) -> list[list[TrackReport]]:
        """Tracks with the same dataset and setup. Each altered one stands alone."""
        found: dict[bytes, list[TrackReport]] = {}
        for track in self.tracks:
            recipe = track.run.record.recipe.as_dict() if track.run else {"altered": track.name}
            found.setdefault(canonical(recipe | {"track": None, "scoring": None}), []).append(track)
        return list(found.values())


def report(
    workspace: WorkTree, side: str = WORKSPACE, *, base: str | None = None, vary: Sequence[str] = ()
) -> Report:
    if vary and not base:
        raise InputError("--vary describes a comparison, so it needs --base.")
    head = resolve(workspace, side)
    shown = with_references(show(head), head)
    if not shown.tracks:
        raise InputError(f"no track has a result in {head.name}. Run `evalcite run` first.")
    older = resolve(workspace, base) if base else None
    compared = diff(older, head, vary=vary).tracks if older else {}
    is_current = head.name == WORKSPACE and not head.track
    now = (head if is_current else _current(workspace)).results
    history = _history(workspace, head)
    tracks = []
    for name, figures in shown.tracks.items():
        run, its = figures.result.run, compared.get(name, TrackDiff(None, figures) if older else None)
        before = its.base.result if its and its.base else None
        outdated = _outdated(run, now.get(name))
        base_outdated = _outdated(before.run, now.get(before.track)) if before else ()
        past = _up_to(history.get(name, ()), run)
        tracks.append(TrackReport(name, figures, its, past, outdated, base_outdated, linked(shown, name)))
    gone = [name for name, its in compared.items() if not its.head]
    commit = head.tree.commit if head.tree else None
    return Report(head.name, commit, tracks, older.name if older else None, vary, shown.not_run, gone)


def _current(workspace: WorkTree) -> Side:
    """A workspace in mid-edit does not stand in the way of a report on the past."""
    try:
        return resolve(workspace, WORKSPACE)
    except InputError:
        return resolve(workspace, "HEAD")


def _outdated(run: Run | None, now: Result | None) -> list[str]:
    if not (run and now and now.run):
        return []
    pending = [name for name in now.changed if name != CODE]
    return list(dict.fromkeys([*obstacles(run.record, now.run.record), *pending]))


def _history(workspace: WorkTree, side: Side) -> dict[str, Sequence[Entry]]:
    at = side.tree.commit if side.tree else None
    return dict(log(workspace, at or WORKSPACE).tracks) if workspace.git else {}


def _up_to(newest_first: Sequence[Entry], run: Run | None) -> list[Entry]:
    sound = (entry for entry in newest_first if entry.run)
    return list(dropwhile(lambda entry: not (run and entry.run and entry.run.id == run.id), sound))[::-1]
