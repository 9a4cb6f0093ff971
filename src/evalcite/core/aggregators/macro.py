"""The mean over strata of another aggregator's figure. It has an interval if that is a mean with a range."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from evalcite.core.aggregators import mean
from evalcite.core.aggregators.base import Aggregate, Aggregator, Delta
from evalcite.core.cases import Cases
from evalcite.core.scale import Scale
from evalcite.stats.intervals import mean_interval, paired_interval
from evalcite.stats.stratified import weighted

_Scores = Sequence[Mapping[str, float]]
"""For each stratum, a value for each case."""


class Macro(NamedTuple):
    """There is no result if a stratum has scores and no figure, as leaving it out could flatter the mean."""

    inner: Aggregator

    def aggregate(self, cases: Cases, metric: str, scale: Scale, alpha: float) -> Aggregate | None:
        if not (strata := [stratum for stratum in cases.strata.values() if stratum.values(metric)]):
            return None
        if self.inner is mean and scale.range:
            return _mean(cases, [stratum.values(metric) for stratum in strata], scale.range, alpha)
        found = list(filter(None, (self.inner.aggregate(each, metric, scale, alpha) for each in strata)))
        if len(found) < len(strata):
            return None
        value, n = fmean(each.value for each in found), sum(each.n or 0 for each in found)
        return Aggregate(value, n=n, clusters=sum(each.clusters for each in found), no_interval="macro")

    def subtract(
        self, base: Cases, head: Cases, metric: str, scale: Scale, alpha: float, continuity: float
    ) -> Delta | None:
        pairs = [(base.strata[name], after) for name, after in head.strata.items() if name in base.strata]
        if not (moves := list(filter(None, (mean.moves(*pair, metric) for pair in pairs)))):
            return None
        n = sum(map(len, moves))
        if self.inner is mean and scale.range:
            sample = weighted(moves, head.groups, 0, width := scale.range[1] - scale.range[0])
            low, high = paired_interval(sample.clusters, alpha, continuity, sample.added)
            has_moved = any(any(each.values()) for each in moves)
            return Delta(_value(moves), low * width, high * width, n, not has_moved)
        deltas = (self.inner.subtract(*pair, metric, scale, alpha, continuity) for pair in pairs)
        if len(found := list(filter(None, deltas))) < len(moves):
            return None
        value, is_unchanged = fmean(each.value for each in found), all(each.is_unchanged for each in found)
        return Delta(value, n=n, is_unchanged=is_unchanged, no_interval="macro")


def _mean(cases: Cases, scores: _Scores, ends: tuple[float, float], alpha: float) -> Aggregate:
    floor, width = ends[0], ends[1] - ends[0]
    sample = weighted(scores, cases.groups, floor, width)
    low, high = mean_interval(sample.clusters, alpha, sample.added)
    bounds = floor + low * width, floor + high * width
    return Aggregate(
        _value(scores), *bounds, sum(map(len, scores)), sample.clusters.total(), (high - low) / 2
    )


def _value(scores: _Scores) -> float:
    return fmean(fmean(stratum.values()) for stratum in scores)
