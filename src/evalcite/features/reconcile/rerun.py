"""Run our own suite under a claim's conditions, one at a time and then together. Nothing is published."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from evalcite import files
from evalcite.core.change import Change, change
from evalcite.core.errors import EvalciteError, InputError, RefusedError
from evalcite.core.fields import internal
from evalcite.core.figure import Figure, measure
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.rule import obstacles
from evalcite.core.run import Run
from evalcite.execution.evaluate import evaluate
from evalcite.execution.scratch.checkout import frozen_at
from evalcite.execution.store import DiskStore
from evalcite.execution.system import Calls, SystemAt
from evalcite.features.reconcile.conditions import Condition
from evalcite.features.reconcile.gap import ClaimGap, gap_between
from evalcite.features.reconcile.words import RESUMING_RERUN, WITH_OURS, WITH_THEIRS
from evalcite.project.params.read import read_params
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rerun:
    conditions: tuple[str, ...]
    ours: Figure | None = None
    gap: float | None = None
    within_interval: bool | None = None
    change: Change | None = None
    explained: float | None = None
    """The change as a share of the gap that we started from."""
    failure: str | None = None
    left: ClaimGap | None = internal(default=None)
    """What is left of the gap under these conditions. None if the run failed."""


@dataclass(frozen=True)
class Rerunner:
    tree: WorkTree
    track: Track
    suite: Suite
    kept: set[Path] = field(default_factory=set)
    """The responses of the runs so far. They outlive an interruption, so that no call is paid for twice."""

    def run(self, conditions: Sequence[Condition] = ()) -> Run:
        setup = {name: value for condition in conditions for name, value in (condition.setup or {}).items()}
        log.info((WITH_THEIRS if setup else WITH_OURS)(track=self.track.name, settings=", ".join(setup)))
        system, track = SystemAt(self.tree), replace(self.track, **setup)
        store = DiskStore(self.tree.root, "_rerun", "journals/_rerun/{key}.responses")
        if earlier := store.read(calls := Calls(system, track, self.suite.manifest)):
            log.info(RESUMING_RERUN(track=track.name, time=earlier.time))
        self.kept.add(store.path(calls))
        return evaluate(system, track, self.suite, store).run

    def reruns(self, base: Run, metric: str, gap: ClaimGap, conditions: Sequence[Condition]) -> list[Rerun]:
        """The last one is under all of the conditions."""
        differing = [condition for condition in conditions if condition.can_be_tried]
        groups = [[condition] for condition in differing] + ([differing] if len(differing) > 1 else [])
        return [self._rerun(base, metric, gap, group) for group in groups]

    def _rerun(self, base: Run, metric: str, gap: ClaimGap, conditions: Sequence[Condition]) -> Rerun:
        varied = tuple(condition.condition for condition in conditions)
        try:
            run = self.run(conditions)
            if others := obstacles(base.record, run.record, varied):
                raise RefusedError(
                    worded(
                        f"{listing(others)} changed as well, so the runs are not comparable.",
                        f"{listing(others)} 也发生了变化，因此两次运行不可比较。",
                    )
                )
        except EvalciteError as error:
            return Rerun(varied, failure=str(error))
        figure = measure(run.rows, metric, gap.scale)
        moved = change(base.rows, run.rows, metric, gap.scale, varied=True)
        if not (figure and moved):
            return Rerun(
                varied,
                failure=worded(
                    f"the track does not report `{metric}` under these conditions.",
                    f"在这些条件下，该轨道不报告 `{metric}`。",
                ),
            )
        left, share = gap_between(gap.claimed, figure, gap.scale), moved.delta / gap.gap if gap.gap else None
        return Rerun(varied, figure, left.gap, left.within_interval, moved, share, left=left)


@contextmanager
def rerunning(tree: WorkTree, track: str) -> Iterator[Rerunner]:
    tracks = read_params(tree).tracks
    if track not in tracks:
        raise InputError(
            worded(
                f"`{track}` was imported, so it cannot be run here. Leave out --rerun.",
                f"`{track}` 是导入的，无法在这里运行。请去掉 --rerun。",
            )
        )
    with frozen_at(tree) as suite:
        yield (rerunner := Rerunner(tree, tracks[track], suite))
    for path in rerunner.kept:
        files.remove(path)
