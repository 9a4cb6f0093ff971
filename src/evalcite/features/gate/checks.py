"""The three checks: a margin against the base, a floor or ceiling, and no new failures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from evalcite.core import usage
from evalcite.core.change import Change, change, flips, supposing
from evalcite.core.fields import derive, internal, only_if
from evalcite.core.figure import Figure, measure, usage_figures
from evalcite.core.rule import of_other_rows
from evalcite.core.run import Row, Run
from evalcite.core.scale import Scale
from evalcite.core.shared import Shared, are_too_few
from evalcite.features.gate.shape import Shape
from evalcite.features.gate.terms import Loss, Term
from evalcite.project.params.gates import Direction, Gate

Verdict = Literal["FAIL", "REFUSED", "INCONCLUSIVE", "PASS", "SKIPPED"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""Of several, the first in this order stands for all."""

Effect = Literal["code", "setup"]
Reading = Literal["base_cases", "unedited", "base_scoring"]

_ROUNDING = 1e-11
"""Scores keep twelve digits, and a mean of thirds must not miss a floor by the thirteenth."""


@dataclass(frozen=True)
class Check:
    term: Term = internal()
    track: str = field(init=False)
    metric: str = field(init=False)
    stratum: str | None = field(init=False)
    kind: str = field(init=False)
    threshold: float | None = field(init=False)
    verdict: Verdict = "SKIPPED"
    scale: Scale | None = internal(default=None)
    figure: Figure | None = internal(default=None)
    """The head's, for a floor, a ceiling or any check by value."""
    change: Change | None = internal(default=None)
    effect: Effect | None = None
    """Which of two aligned pairs was judged, where the setup differs too."""
    reading: Reading | None = None
    """How it was read, if not on the workspace's suite."""
    value: float | None = field(init=False)
    delta: float | None = field(init=False)
    low: float | None = field(init=False)
    high: float | None = field(init=False)
    """The bounds that the verdict was read from."""
    alpha: float | None = field(init=False)
    n: int | None = field(init=False)
    broke: Sequence[str] = field(default=(), hash=False)
    removed: Sequence[str] = field(default=(), hash=False)
    """Cases that the base gave the gate, and without which it cannot be said to hold."""
    edited: Sequence[str] = field(default=(), hash=False)
    """Cases that `--shared` left out, and with whose new scores it does not hold."""
    too_few_shared: bool = only_if("too_few_shared", default=False)
    """It did not fail, but `--shared` left it too few of its cases to pass."""
    not_measured_again: bool = only_if("not_measured_again", default=False)
    """It would have passed, but the service was not measured anew for each side."""
    lost: Loss | None = field(init=False)
    by_value: bool = field(init=False)
    """It read a reported figure, and so cannot tell noise from change."""
    better: Direction | None = field(init=False)
    """For a margin by value: the way in which the figure may move freely. None holds it both ways."""
    unjudged: int = 0
    """The head's rows in the gate's scope on which the grader failed."""
    rests_on_unjudged: bool = internal(default=False)
    """It would have passed, but not if those rows are failures."""
    base_unjudged: int = only_if("base_unjudged", default=0)
    """The base's unjudged rows, if it would not have passed with those at their best."""
    unmetered: int = only_if("unmetered", default=0)
    """The head's replies in the gate's scope that gave no usage. They may have used any amount."""
    uncorrected: bool = only_if("uncorrected", default=False)
    """It was skipped, because it would rest on a judge that no labels correct."""
    of_other_rows: bool = internal(default=False)
    """It was refused, because its metric goes by a position at which the two sides have different rows."""

    def __post_init__(self) -> None:
        gate, measured = self.term.gate, self.figure or self.change
        by_value = bool(self.scale and self.scale.is_reported)
        reads_bounds = gate.threshold is not None and not by_value
        low, high = (measured.low, measured.high) if measured and reads_bounds else (None, None)
        derive(
            self,
            **{
                key: getattr(gate, key)
                for key in ("track", "metric", "stratum", "kind", "threshold", "better")
            },
            value=self.figure and self.figure.value,
            delta=self.change and self.change.delta,
            low=low,
            high=high,
            alpha=None if low is None else self.term.alpha,
            n=measured and measured.n,
            lost=self.term.lost,
            by_value=by_value,
        )


def more_labels(check: Check) -> int | None:
    """How many more would settle an inconclusive check of a corrected figure. None if no number would."""
    measured, scale, threshold = check.figure or check.change, check.scale, check.threshold
    if not (measured and measured.judged and measured.judged.sample and scale) or threshold is None:
        return None

    def settles(low: float, high: float) -> bool:
        if check.figure or not check.change:
            return low >= threshold if check.kind == "min" else high <= threshold
        return _margin(replace(check.change, low=low, high=high), scale, threshold) != "INCONCLUSIVE"

    return measured.judged.sample.more_needed(settles, check.term.alpha)


def read(
    term: Term, runs: Sequence[Run], base: Shape | None = None, shared: Shared | None = None
) -> list[Check]:
    """`runs` are as `TrackDiff.runs`, or the head's alone. Code and setup get a paired check each.

    With `shared`, a paired check reads only those cases. A floor always reads the whole of the head.
    """
    if not term.gate.is_paired:
        return [floor(term, runs[-1], base)]
    if len(runs) < 2:
        return [Check(term, "SKIPPED")]
    runs = [usage.reporting(run, [term.gate.metric]) for run in runs]
    if shared:
        return [_on_shared(term, runs[0], runs[1], base, shared)]
    code = paired(term, runs[-2], runs[-1], base)
    if len(runs) == 2:
        return [code]
    return [replace(code, effect="code"), replace(paired(term, runs[0], runs[1], base), effect="setup")]


def unless_uncorrected(check: Check) -> Check:
    """Labels correct a figure or a change. Which cases broke is the judge's word alone, even then."""
    measured = check.figure or check.change
    if measured and measured.judged and measured.judged.corrected and check.kind != "no_new_failures":
        return check
    return replace(check, verdict="SKIPPED", uncorrected=True, rests_on_unjudged=False, base_unjudged=0)


def unless_passed_on_old(check: Check) -> Check:
    """For a service that was not called for each side. A failure stands, since it was measured."""
    return (
        replace(check, verdict="INCONCLUSIVE", not_measured_again=True) if check.verdict == "PASS" else check
    )


def floor(term: Term, run: Run, base: Shape | None = None) -> Check:
    run = usage.under_usual_names(run) if term.gate.metric in usage.SCALES else run
    return _allowing_for_unjudged(term, run, base, lambda head: _floor(term, head, base))


def paired(term: Term, before: Run, after: Run, base: Shape | None = None) -> Check:
    """The caller has asked the comparison rule."""

    def against(old: Run) -> Check:
        return _allowing_for_unjudged(term, after, base, lambda head: _paired(term, old, head, base))

    found, metric = against(before), term.gate.metric
    if (
        found.verdict != "PASS"
        or metric not in before.unjudged
        or (best := before.record.metrics[metric].best) is None
    ):
        return found
    if against(Run(before.record, supposing(before.rows, after.rows, metric, best))).verdict == "PASS":
        return found
    count = sum(metric in row.unjudged for row in _rows(term, before, base))
    return replace(found, verdict="INCONCLUSIVE", rests_on_unjudged=True, base_unjudged=count)


def _on_shared(term: Term, before: Run, after: Run, base: Shape | None, shared: Shared) -> Check:
    found = paired(term, shared.part_of(before), shared.part_of(after), base)
    had = {row.case for row in _rows(term, before, base) if term.gate.metric in row.metrics}
    if found.verdict in ("PASS", "SKIPPED") and are_too_few(len(had & shared.cases), len(had)):
        return replace(found, verdict="INCONCLUSIVE", too_few_shared=True)
    return found


def _allowing_for_unjudged(term: Term, head: Run, base: Shape | None, check: Callable[[Run], Check]) -> Check:
    """A grader may fail on just the worst replies, so a pass must hold with those rows at their worst too."""
    found, metric = check(head), term.gate.metric
    if metric in head.unmetered:
        return _allowing_for_unmetered(found, _rows(term, head, base))
    if metric not in head.unjudged:
        return found
    scope = _rows(term, head, base)
    found = replace(found, unjudged=sum(metric in row.unjudged for row in scope))
    if found.unjudged and not any(metric in row.scores for row in scope):
        return replace(found, verdict="REFUSED")
    if not found.unjudged or found.verdict not in ("PASS", "SKIPPED"):
        return found
    if (worst := head.record.metrics[metric].worst) is not None:
        rows = [
            replace(row, scores={**row.scores, metric: worst}) if metric in row.unjudged else row
            for row in head.rows
        ]
        if check(Run(head.record, rows)).verdict == found.verdict:
            return found
    return replace(found, verdict="INCONCLUSIVE", rests_on_unjudged=True)


def _allowing_for_unmetered(found: Check, scope: Sequence[Row]) -> Check:
    """An amount has no worst value, so nothing passes while a reply's is unknown."""
    count = sum(row.is_unmetered(found.metric) for row in scope)
    if count and not any(found.metric in row.scores for row in scope):
        return replace(found, verdict="REFUSED", unmetered=count)
    verdict = "INCONCLUSIVE" if count and found.verdict == "PASS" else found.verdict
    return replace(found, verdict=verdict, unmetered=count)


def _floor(term: Term, run: Run, base: Shape | None) -> Check:
    gate = term.gate
    if scale := run.record.metrics.get(gate.metric):
        figure = measure(_rows(term, run, base), gate.metric, scale, term.alpha)
    else:
        scale, figure = Scale(None), usage_figures(run).get(gate.metric)
    if not figure or gate.threshold is None:
        return Check(term, "REFUSED", scale if scale.is_corpus or scale.is_amount else None)
    sign, bound = (1, figure.low) if gate.kind == "min" else (-1, figure.high)
    least = sign * gate.threshold - _ROUNDING * abs(gate.threshold)
    if sign * figure.value < least:
        return Check(term, "FAIL", scale, figure)
    is_clear = scale.is_reported or (not figure.is_thin if bound is None else sign * bound >= least)
    return Check(term, "PASS" if is_clear else "INCONCLUSIVE", scale, figure)


def _paired(term: Term, before: Run, after: Run, base: Shape | None) -> Check:
    gate, scale = term.gate, after.record.metrics[term.gate.metric]
    if gate.metric in of_other_rows(before.record, after.record):
        return Check(term, "REFUSED", of_other_rows=True)
    old, new = _rows(term, before, base), _rows(term, after, base)
    if not (moved := change(old, new, gate.metric, scale, alpha=term.alpha)):
        is_undefined = (scale.is_corpus or scale.is_amount) and new and not measure(new, gate.metric, scale)
        return Check(term, "REFUSED", scale) if is_undefined else Check(term, "SKIPPED")
    if scale.is_reported and (figure := measure(new, gate.metric, scale)):
        return Check(term, _margin_by_value(gate, moved.delta, figure.value), scale, figure, moved)
    broke = flips(old, new, gate.metric, scale).broke
    if gate.threshold is None:
        return Check(term, "FAIL" if broke else "PASS", scale, broke=broke, change=moved)
    return Check(term, _margin(moved, scale, gate.threshold), scale, change=moved, broke=broke)


def _margin(moved: Change, scale: Scale, margin: float) -> Verdict:
    if "unchanged" in (moved.verdict, moved.among_judged):  # The caller allows for unjudged rows.
        return "PASS"
    if moved.low is None or moved.high is None:
        return "INCONCLUSIVE"
    worst, best = sorted((scale.sign * moved.low, scale.sign * moved.high))
    return "PASS" if worst >= -margin else "FAIL" if best < 0 else "INCONCLUSIVE"


def _margin_by_value(gate: Gate, delta: float, value: float) -> Verdict:
    worse_by = {"higher": -delta, "lower": delta, None: abs(delta)}[gate.better]
    margin = gate.threshold or 0
    return "PASS" if worse_by <= margin + _ROUNDING * max(abs(value), margin) else "FAIL"


def _rows(term: Term, run: Run, base: Shape | None) -> list[Row]:
    """The rows in a gate's scope. An inherited gate keeps the cases and the groups that the base gave it."""
    stratum, placements = term.gate.stratum, base.cases if base and term.inherited else {}
    rows = []
    for row in run.rows:
        was = placements.get(row.case)
        if stratum in (None, row.stratum) or (was and was.stratum == stratum):
            rows.append(replace(row, group=was.group) if was and was.group != row.group else row)
    return rows
