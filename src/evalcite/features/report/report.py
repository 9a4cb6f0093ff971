"""All that a report says about a side: figures, changes from a base, history and other people's numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import dropwhile

from evalcite.core.errors import InputError
from evalcite.core.identity import canonical
from evalcite.core.language import worded
from evalcite.core.rule import obstacles
from evalcite.core.run import Run
from evalcite.features.cases.casebook import Casebook
from evalcite.features.diff.diff import diff
from evalcite.features.diff.paired import Comparison
from evalcite.features.diff.result import Diff, TrackDiff
from evalcite.features.log.log import LogEntry, log
from evalcite.features.report.choice import Choice, choices
from evalcite.features.show.references import with_references
from evalcite.features.show.show import TrackFigures, is_refused, show
from evalcite.runs.sides import Side, resolve
from evalcite.vcs.tree import WORKSPACE, WorkTree


@dataclass(frozen=True)
class TrackReport:
    name: str
    figures: TrackFigures
    diff: TrackDiff | None
    """None unless a base was given."""
    history: Sequence[LogEntry]
    """Oldest first, up to this run."""
    outdated: Sequence[str]
    """The recipe fields that the project has changed since the run."""
    base_outdated: Sequence[str]
    books: Sequence[Casebook] = ()
    """If replies were asked for: those of any base that it was compared with, then its own."""

    @property
    def run(self) -> Run | None:
        """None if the run's files were altered, or have not been pulled."""
        return self.figures.result.run

    @property
    def base(self) -> Run | None:
        return self.diff.base.result.run if self.diff and self.diff.base else None

    @property
    def is_its_own_base(self) -> bool:
        """Whether both sides hold one run, as when a live track was not run again.

        No change is then reported, since a difference of zero would pass for a measurement.
        """
        compared = self.diff.comparison if self.diff else None
        return bool(compared and compared.base.id == compared.head.id)

    @property
    def comparison(self) -> Comparison | None:
        return self.diff.comparison if self.diff and not self.is_its_own_base else None

    @property
    def setup(self) -> Comparison | None:
        """Once aligned, the effect of the setup, if that differs."""
        return self.diff.setup if self.diff else None

    @property
    def has_baseline(self) -> bool:
        """Whether the base is comparable or, without one, any earlier run."""
        if self.diff:
            return self.diff.comparison is not None
        earlier = (entry.verified.record for entry in self.history[:-1] if entry.verified)
        return any(self.run and not obstacles(record, self.run.record) for record in earlier)


@dataclass(frozen=True)
class Report:
    side: str
    commit: str | None
    tracks: Sequence[TrackReport]
    diff: Diff | None
    not_run: Sequence[str]
    aliases: Mapping[str, Sequence[str]]
    """Every track of the project, with its other names."""
    choices: Sequence[Choice]

    @property
    def vary(self) -> Sequence[str]:
        return self.diff.vary if self.diff else ()

    @property
    def gone(self) -> list[str]:
        """Tracks that only the base has."""
        return [name for name, track in self.diff.tracks.items() if not track.head] if self.diff else []

    @property
    def runs(self) -> list[Run]:
        """The runs whose figures are quoted."""
        sides = ((track.run, track.base, track.setup and track.setup.base) for track in self.tracks)
        metered = (choice.metered for choice in self.choices)
        return [run for runs in (*sides, *metered) for run in runs if run]

    @property
    def is_refused(self) -> bool:
        return is_refused([track.figures for track in self.tracks])

    @property
    def groups(self) -> list[list[TrackReport]]:
        """Tracks with the same dataset and setup. Each altered one stands alone."""
        found: dict[bytes, list[TrackReport]] = {}
        for track in self.tracks:
            recipe = track.run.record.recipe.as_dict() if track.run else {"altered": track.name}
            found.setdefault(canonical(recipe | {"track": None, "scoring": None}), []).append(track)
        return list(found.values())


def report(
    workspace: WorkTree,
    side: str = WORKSPACE,
    *,
    base: str | None = None,
    vary: Sequence[str] = (),
    align: bool = False,
    replies: bool = False,
) -> Report:
    from evalcite.features.audit import silencing  # It loads every rule, which the viewer does without.

    if (vary or align) and not base:
        raise InputError(
            worded(
                f"{'--vary' if vary else '--align'} describes a comparison, so it needs --base.",
                f"{'--vary' if vary else '--align'} 用于描述比较，因此需要 --base。",
            )
        )
    head = resolve(workspace, side)
    shown = with_references(show(head), workspace)
    if not shown.tracks:
        raise InputError(
            worded(
                f"no track has a result in {head.name}. Run `evalcite run` first.",
                f"{head.name} 中没有任何轨道有结果。请先运行 `evalcite run`。",
            )
        )
    before = resolve(workspace, base) if base else None
    compared = diff(before, head, vary=vary, align=align) if before else None
    now, history = silencing.current_project(workspace), _history(workspace, head)
    tracks = []
    for name, recorded in shown.tracks.items():
        figures = recorded
        against = compared.tracks.get(name, TrackDiff(base=None, head=figures)) if compared else None
        if against and against.aligned and against.head and against.head.run != figures.run:
            figures = replace(against.head, claims=figures.claims)  # The side's own run was stale.
        run = figures.result.run
        outdated = silencing.outdated(run, now)
        base_outdated = silencing.outdated(against.base.result.run if against and against.base else None, now)
        past = _up_to(history.get(name, ()), run)
        track = TrackReport(name, figures, against, past, outdated, base_outdated)
        tracks.append(_with_replies(track, workspace, before, head) if replies else track)
    commit = head.tree.commit if head.tree else None
    return Report(
        head.name, commit, tracks, compared, shown.not_run, now.track_aliases, list(choices(workspace, head))
    )


def _with_replies(track: TrackReport, workspace: WorkTree, base: Side | None, head: Side) -> TrackReport:
    if not track.run or track.run.record.is_reported:
        return track
    books = [Casebook.of(track.run, workspace, head.tree)]
    if base and track.comparison:
        books.insert(0, Casebook.of(track.comparison.base, workspace, base.tree, head.tree))
    return replace(track, books=books)


def _history(workspace: WorkTree, side: Side) -> dict[str, Sequence[LogEntry]]:
    at = side.tree.commit if side.tree else None
    only = side.track if side.tree and side.track in side.plain else None
    histories = log(workspace, at or WORKSPACE, track=only).histories if workspace.git else ()
    return {track: entries for track, entries, _ in histories}


def _up_to(newest_first: Sequence[LogEntry], run: Run | None) -> list[LogEntry]:
    sound = (entry for entry in newest_first if entry.run)
    return list(dropwhile(lambda entry: not run or entry.run != run.id, sound))[::-1]
