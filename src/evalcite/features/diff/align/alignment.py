"""Decide which runs a fair comparison needs: the base's code on the head's ruler, under each side's setup."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal, NamedTuple

from evalcite.core.errors import EvalciteError
from evalcite.core.inputs import Inputs
from evalcite.core.language import worded
from evalcite.core.recipe import SETUP
from evalcite.core.rule import freed, moved_scorers, obstacles
from evalcite.core.run import ALIGNED, Run
from evalcite.execution.fetching import fetch_responses
from evalcite.execution.system import SystemAt
from evalcite.features.diff.align.supply import RunSupply, WantedRun
from evalcite.features.diff.remedy import SideResult, UnalignedError
from evalcite.project.params.read import read_params
from evalcite.project.params.track import Track
from evalcite.runs.inputs import UNWATCHED, suite_at

_MOST_REJUDGINGS = 2


class Aligned(NamedTuple):
    """Three runs on one ruler. The first two are one and the same where the setups agree."""

    base: Run
    bridge: Run
    """The base's code under the head's setup."""
    head: Run


@dataclass(frozen=True)
class Alignment:
    supply: RunSupply
    base: WantedRun
    bridge: WantedRun
    head: WantedRun
    vary: Collection[str]

    def run(self) -> Aligned:
        with self.supply.scratch, _refusing_on_error():
            runs = self._runs()
            # Judging one side may show that another model serves now, which the other side then needs too.
            for _ in range(_MOST_REJUDGINGS):
                if _judged_unlike(runs):
                    self.supply.distrust()
                    runs = self._runs()
            base = self.supply.relabelled(runs.base, self.base)
            runs = Aligned(base, base if runs.bridge is runs.base else runs.bridge, runs.head)
        if unlike := _judged_unlike(runs):
            why = worded(
                f"no one model answers as the judge of {', '.join(unlike)}. Pin its `model` in suite.yaml.",
                f"{', '.join(unlike)} 的评判并非始终由同一个模型作出。请在 suite.yaml 中固定它的 `model`。",
            )
            raise UnalignedError("failed", why)
        if moved := [name for old, new in pairwise(runs) for name in moved_scorers(old.record, new.record)]:
            raise UnalignedError("scorer", ", ".join(dict.fromkeys(moved)))
        sides = zip(runs, (self.base, self.base, self.head), strict=True)
        marked = {id(run): self._marked(run, side) for run, side in sides}
        return Aligned(*(marked[id(run)] for run in runs))

    def _runs(self) -> Aligned:
        supply = self.supply
        head = supply.get(self.head)
        bridge = supply.get(self.bridge, like=_served_like(head, self.vary))
        if "served_model" in obstacles(bridge.record, head.record, self.vary):
            raise UnalignedError("served", ", ".join(bridge.record.recipe.served_model))
        # The base's own responses come first: they may show that the served model has moved since.
        base = supply.own(self.base) or (bridge if self._serves_as_base(bridge) else None)
        return Aligned(base or supply.get(self.base), bridge, head)

    def by_base_scoring(self) -> Aligned:
        """The same three runs by the metrics as the base defines them. No system is called."""
        with self.supply.scratch, _refusing_on_error():
            return Aligned(*self.supply.rescored([self.base, self.bridge, self.head], self.base.system.tree))

    def _marked(self, run: Run, side: WantedRun) -> Run:
        """A run that neither side holds says so, and with it every footnote that cites it."""
        if run is self.base.recorded or run is self.head.recorded:
            return run
        own = side.recorded.record.recipe if side.recorded else side.recipe()
        origin = {**run.record.origin, ALIGNED: own.differences(run.record.recipe)}
        return replace(run, record=replace(run.record, origin=origin))

    def _serves_as_base(self, bridge: Run) -> bool:
        """Where the base has no record of the prompt files that it looks for, the bridge's run shows them."""
        return all(_same_setup(self.base, self.bridge, used) for used in (None, bridge.record.inputs))


def prepare(
    base: SideResult, head: SideResult, vary: Collection[str] = (), *, call_live: bool = False
) -> Alignment:
    """What aligning would run. It calls nothing, and raises `UnalignedError` if it cannot succeed."""
    (old_system, old_track), (new_system, new_track) = _source(base, "base"), _source(head, "head")
    if head.result.state == "stale" and not new_system.tree.commit:
        raise UnalignedError("behind", side="head")
    if head.result.stages:
        raise UnalignedError("upstream", ", ".join(head.result.stages), "head")
    if old_track.kind != new_track.kind:
        raise UnalignedError("kind")
    if not (manifest := suite_at(new_system.tree)):
        raise UnalignedError(
            "failed",
            worded(
                f"the suite cannot be read in {new_system.tree.name}.",
                f"无法读取 {new_system.tree.name} 中的测试集。",
            ),
        )
    old_track = replace(old_track, name=new_track.name, runner=new_track.runner)
    old = WantedRun(old_system, old_track, manifest, base.result.run)
    new = WantedRun(new_system, new_track, manifest, head.result.run)
    bridge = old if vary else _under_setup_of(new, old)
    runs = [run for run in (new.recorded, old.recorded) if run]
    rescore = len(runs) == 2 and bool(moved_scorers(runs[1].record, runs[0].record))
    supply = RunSupply(new_system, runs, call_live, rescore)
    with _refusing_on_error():
        if vary and _varies_more(old, new, vary):
            raise UnalignedError("experiment")
        supply.check(new)
        supply.check(bridge, like=_served_like(supply.existing(new), vary))
        if not _same_setup(old, bridge):
            supply.check(old)
    return Alignment(supply, old, bridge, new, vary)


@contextmanager
def _refusing_on_error() -> Iterator[None]:
    """One track that cannot be run is refused. The others are still compared."""
    try:
        yield
    except EvalciteError as error:
        raise UnalignedError("failed", str(error)) from error


def _source(found: SideResult, which: Literal["base", "head"]) -> tuple[SystemAt, Track]:
    side, run = found.side, found.result.run
    if run and run.record.is_imported:
        raise UnalignedError("imported")
    if not (tree := side.source()):
        raise UnalignedError("lost", side=which)
    with _refusing_on_error():
        track = read_params(tree).track(found.result.track)
    if run and side.workspace and side.workspace.pulls:
        # With them a change of scoring needs no call, which is the only way to align a service's track.
        fetch_responses(tree, track.name, quiet=True)
    return SystemAt(tree, run.record.inputs if run else UNWATCHED), track


def _under_setup_of(new: WantedRun, old: WantedRun) -> WantedRun:
    code = {name: getattr(old.track, name) for name in ("target", "code", "options")}
    code["sets_replicates"] = old.track.sets_replicates or new.track.sets_replicates
    track = replace(new.track, **code, live=old.track.live or new.track.live)
    return replace(old, system=replace(old.system, setup=new.system.tree), track=track)


def _judged_unlike(runs: Aligned) -> list[str]:
    """The metrics whose judge was served by other models in some of the runs."""
    served = [run.record.recipe.served_judges for run in runs]
    return [
        name
        for name in runs.head.record.recipe.judges
        if len({tuple(each[name]) for each in served if name in each}) > 1
    ]


def _served_like(head: Run | None, vary: Collection[str]) -> Run | None:
    return None if "model" in vary or "served_model" in vary else head


def _same_setup(one: WantedRun, other: WantedRun, used: Inputs | None = None) -> bool:
    return set(SETUP).isdisjoint(one.recipe(used).differences(other.recipe(used)))


def _varies_more(old: WantedRun, new: WantedRun, vary: Collection[str]) -> bool:
    used = new.system.with_own_hashes(old.system.seen)
    same_code = new.system.hashed(new.track, used).code == old.system.hashed(old.track).code
    return not set(old.recipe().differences(new.recipe())) <= freed(vary) or not same_code
