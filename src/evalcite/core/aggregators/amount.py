"""The mean of what a case uses up, such as seconds: the ratio whose every denominator is 1."""

from collections.abc import Collection, Mapping, Sequence
from math import fsum

from evalcite.core.aggregators import mean, sums
from evalcite.core.aggregators.base import FEWEST_CLUSTERS, Aggregate, Delta, NoInterval
from evalcite.core.cases import Cases
from evalcite.core.scale import Scale
from evalcite.stats import jackknife


def aggregate(cases: Cases, metric: str, scale: Scale, alpha: float) -> Aggregate | None:
    if not (values := cases.values(metric)):
        return None
    clusters = _clusters(cases, values, values)
    found = Aggregate(fsum(values.values()) / len(values), n=len(values), clusters=len(clusters))
    if min(values.values()) < 0:
        return found._replace(no_interval="negative")
    if lack := _lack(clusters):
        return found._replace(no_interval=lack)
    low, high = jackknife.ratio_interval(clusters, alpha)
    return found._replace(low=low, high=high, approximate=True)


def subtract(
    base: Cases, head: Cases, metric: str, scale: Scale, alpha: float, continuity: float
) -> Delta | None:
    """One side may be all 0, as when a system that was free no longer is."""
    if not (found := mean.subtract(base, head, metric, scale, alpha, continuity)):
        return None
    before, after = base.values(metric), head.values(metric)
    both = [case for case in after if case in before]
    old, new = _clusters(head, before, both), _clusters(head, after, both)
    if lack := _lack(old) and _lack(new):
        return found._replace(no_interval=lack)
    low, high = jackknife.smooth_difference(jackknife.ratio(old), jackknife.ratio(new), alpha)
    if low <= 0 <= high:
        low, high = _sharpened(low, high, old, new, alpha)
    return found._replace(low=low, high=high, approximate=True)


def _sharpened(
    low: float, high: float, old: Sequence[sums.Counts], new: Sequence[sums.Counts], alpha: float
) -> jackknife.Bounds:
    """The bounds without zero, if the interval of head over base leaves out 1.

    One dear case leaves the size of a tenfold rise in doubt, though not the rise.
    """
    pairs = [(after, before) for (before, _), (after, _) in zip(old, new, strict=True)]
    if _lack(old) or _lack(new) or min(map(min, pairs)) < 0:
        return low, high
    least, most = jackknife.ratio_interval(pairs, alpha)
    if least <= 1 <= most:
        return low, high
    base = jackknife.ratio_interval(old, alpha)[0]
    return ((least - 1) * base, high) if least > 1 else (low, (most - 1) * base)


def _clusters(cases: Cases, values: Mapping[str, float], chosen: Collection[str]) -> list[sums.Counts]:
    return sums.by_cluster(cases, {case: (values[case], 1) for case in chosen}, chosen)


def _lack(clusters: Sequence[sums.Counts]) -> NoInterval | None:
    if len(clusters) < FEWEST_CLUSTERS:
        return "few_clusters"
    return "few_numerators" if sum(total != 0 for total, _ in clusters) < 2 else None
