"""Our figure beside a claimed one, and what may lie between them."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.fields import inline, internal
from evalcite.core.figure import measure
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.run import Run
from evalcite.features.claims import ledger
from evalcite.features.claims.model import Claim
from evalcite.features.reconcile.conditions import Condition, compare_conditions
from evalcite.features.reconcile.gap import ClaimGap, gap_between, on_scale
from evalcite.features.reconcile.rerun import Rerun, rerunning
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WORKSPACE, WorkTree

THRESHOLD = 5.0


class ClaimState(NamedTuple):
    name: str
    value: str
    source: str
    read: str
    conditions: str
    status: str
    expired: bool


@dataclass(frozen=True, kw_only=True)
class Reconciliation:
    claim: ClaimState
    track: str
    metric: str
    run: str
    state: str
    """`fresh`, `stale`, or `unpublished` for a run that was made for the purpose."""
    gap: ClaimGap = inline()
    threshold: float
    conditions: Sequence[Condition]
    """Empty if the gap is within the threshold, unless there are reruns."""
    reruns: Sequence[Rerun] | None
    """None unless they were asked for."""
    theirs: Claim = internal()
    ours: Run = internal()


def reconcile(
    tree: WorkTree, name: str, track: str, metric: str, *, threshold: float = THRESHOLD, rerun: bool = False
) -> Reconciliation:
    if not 0 <= threshold < float("inf"):
        raise InputError(
            worded(
                "--threshold must be a number of points, 0 or more.",
                "--threshold 必须是不小于 0 的百分点数。",
            )
        )
    claim, side = ledger.read(tree).require(name), resolve(tree, WORKSPACE)
    state: str = side.result(track).state
    if rerun and (published := side.result(track).run):
        published.require_cases("--rerun")
    with rerunning(tree, track) if rerun else nullcontext() as rerunner:
        if rerunner and metric in rerunner.suite.judged:
            raise InputError(
                worded(
                    f"`{metric}` is judged, and `reconcile` calls no judge. Leave out --rerun.",
                    f"`{metric}` 由模型评判，而 `reconcile` 不会调用评判模型。请去掉 --rerun。",
                )
            )
        if rerunner and state == "stale":
            # Against a stale run, a change in the code would pass for the effect of a condition.
            _check_metric(metric, track, rerunner.suite.manifest.metrics_of(track, rerunner.track.kind))
            run, state = rerunner.run(), "unpublished"
        else:
            run = side.run(track)
        gap, conditions = _gap(claim, run, track, metric), compare_conditions(claim.settings, run.record)
        reruns = rerunner.reruns(run, metric, gap, conditions) if rerunner else None
    checked = (claim.alert.status if claim.alert else "UNCHANGED", claim.expired())
    return Reconciliation(
        claim=ClaimState(
            claim.name, claim.value, claim.source, claim.reading.time, claim.conditions, *checked
        ),
        track=track,
        metric=metric,
        run=run.id,
        state=state,
        gap=gap,
        threshold=threshold,
        conditions=conditions if rerun or abs(gap.points) > threshold else (),
        reruns=reruns,
        theirs=claim,
        ours=run,
    )


def _gap(claim: Claim, run: Run, track: str, metric: str) -> ClaimGap:
    _check_metric(metric, track, run.record.metrics)
    scale = run.record.metrics[metric]
    if not (figure := measure(run.rows, metric, scale)):
        raise InputError(
            worded(
                f"`{metric}` applies to no case of track `{track}`. Name another metric.",
                f"`{metric}` 不适用于轨道 `{track}` 的任何用例。请另选一个指标。",
            )
        )
    return gap_between(on_scale(claim, scale), figure, scale)


def _check_metric(metric: str, track: str, known: Collection[str]) -> None:
    if metric not in known:
        raise InputError(
            worded(
                f"track `{track}` has no metric `{metric}`. {suggestion(metric, known)}",
                f"轨道 `{track}` 没有指标 `{metric}`。{suggestion(metric, known)}",
            )
        )
