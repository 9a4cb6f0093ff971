"""The paired difference between two runs that the comparison rule allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Literal

from evalcite.core import replicates
from evalcite.core.aggregators import aggregator_of
from evalcite.core.aggregators.base import NoInterval
from evalcite.core.cases import Cases, repeat_scores
from evalcite.core.correction import Judged, is_corrected
from evalcite.core.fields import only_if, optional
from evalcite.core.run import PASS, Record, Row
from evalcite.core.scale import Scale
from evalcite.stats.intervals import ALPHA, CONTINUITY

Verdict = Literal["improved", "regressed", "inconclusive", "unchanged", "higher", "lower"]


@dataclass(frozen=True)
class Change:
    delta: float
    low: float | None
    high: float | None
    verdict: Verdict
    n: int | None
    """The cases that both runs scored. None for reported figures."""
    approximate: bool = only_if("approximate", default=False)
    """Whether the interval may cover less than it says."""
    no_interval: NoInterval | None = optional()
    """Why these cases allow no interval."""
    judged: Judged | None = optional()
    """For a judged metric: the judge's own change, and how far people's labels bear it out."""
    among_judged: Verdict | None = optional()
    """The verdict of the rows that both sides judged, where those that only one did could overturn it."""

    @property
    def is_thin(self) -> bool:
        """Whether it lacks the interval that other cases would give it."""
        return self.no_interval not in (None, "no_range")


@dataclass(frozen=True)
class Flips:
    """Case ids by what happened to them."""

    broke: list[str]
    fixed: list[str]
    still_failing: list[str]


def change(
    base: Sequence[Row] | Cases,
    head: Sequence[Row] | Cases,
    metric: str,
    scale: Scale,
    *,
    alpha: float = ALPHA,
    varied: bool = False,
    continuity: float = CONTINUITY,
    macro: bool = False,
) -> Change | None:
    """Head minus base over the cases that both scored, or None if there are none.

    A judge may fail on just the worst replies, so a verdict must hold whatever the unjudged rows deserve.
    """
    base, head = Cases.of(base), Cases.of(head)

    def of(before: Cases, after: Cases) -> Change | None:
        return _subtract(before, after, metric, scale, alpha, varied, continuity, macro)

    found, is_partial = of(base, head), metric in base.unjudged or metric in head.unjudged
    if not (found and is_partial and scale.range) or scale.is_corpus or found.verdict == "inconclusive":
        return found
    for old, new in permutations(scale.range):
        sides = supposing(base.rows, head.rows, metric, old), supposing(head.rows, base.rows, metric, new)
        if (extreme := of(*map(Cases, sides))) and extreme.verdict != found.verdict:
            return replace(found, verdict="inconclusive", among_judged=found.verdict)
    return found


def supposing(rows: Sequence[Row], others: Sequence[Row], metric: str, score: float) -> list[Row]:
    """With this score on each unjudged row, unless the other run's is unjudged too."""
    both = {(row.case, row.repeat) for row in others if metric in row.unjudged}
    return [
        replace(row, scores={**row.scores, metric: score}, unjudged=())
        if metric in row.unjudged and (row.case, row.repeat) not in both
        else row
        for row in rows
    ]


def _subtract(
    base: Cases,
    head: Cases,
    metric: str,
    scale: Scale,
    alpha: float,
    varied: bool,
    continuity: float,
    macro: bool,
) -> Change | None:
    if is_corrected(base.rows, metric) or is_corrected(head.rows, metric):  # The scale is one side's alone.
        scale = replace(scale, judged=True)
    if not (delta := aggregator_of(scale, macro).subtract(base, head, metric, scale, alpha, continuity)):
        return None
    spreads = replicates.spread(base, metric, scale, macro), replicates.spread(head, metric, scale, macro)
    delta = replicates.wider_change(delta, *spreads, scale, alpha)
    verdict = "unchanged" if delta.is_unchanged else _verdict(delta.low, delta.high, scale, varied)
    caveats = delta.approximate, delta.no_interval, delta.judged
    return Change(delta.value, delta.low, delta.high, verdict, delta.n, *caveats)


def headline_of(base: Record, head: Record) -> str | None:
    """The metric on which a case breaks or is fixed: `pass`, or else the first that both report."""
    shared = [name for name in head.metrics if name in base.metrics]
    return PASS if PASS in shared else next(iter(shared), None)


def flips(base: Sequence[Row], head: Sequence[Row], metric: str, scale: Scale) -> Flips:
    if scale.is_reported or not scale.has_passes:
        return Flips([], [], [])
    before, after = passing_cases(base, metric, scale), passing_cases(head, metric, scale)
    both = [case for case in after if case in before]
    return Flips(
        broke=[case for case in both if before[case] and not after[case]],
        fixed=[case for case in both if after[case] and not before[case]],
        still_failing=[case for case in both if not before[case] and not after[case]],
    )


def passing_cases(rows: Sequence[Row], metric: str, scale: Scale) -> dict[str, bool]:
    """A case passes when every one of its repeats does."""
    return {case: all(map(scale.passes, scores)) for case, scores in repeat_scores(rows, metric).items()}


def _verdict(low: float | None, high: float | None, scale: Scale, varied: bool) -> Verdict:
    if low is None or high is None or low <= 0 <= high:
        return "inconclusive"
    if varied:
        return "higher" if low > 0 else "lower"
    return "improved" if low * scale.sign > 0 else "regressed"
