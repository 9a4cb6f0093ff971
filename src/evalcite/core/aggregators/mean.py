"""The mean over cases. A metric with a range gets an interval that allows for groups."""

from collections import Counter
from collections.abc import Mapping
from math import fsum
from operator import sub

from evalcite.core.aggregators.base import Aggregate, Delta
from evalcite.core.cases import Cases
from evalcite.core.scale import Scale
from evalcite.stats.intervals import Cluster, clustered, mean_interval, paired_interval_of


def aggregate(cases: Cases, metric: str, scale: Scale, alpha: float) -> Aggregate | None:
    if not (values := cases.values(metric)):
        return None
    n, total = len(values), fsum(values.values())
    floor, ceiling = scale.range or (0, 1)
    sample = _clusters(cases, values, floor, width := ceiling - floor)
    if not scale.range:
        return Aggregate(total / n, n=n, clusters=sample.total())
    low, high = mean_interval(sample, alpha)
    passed = int(total) if scale.is_rate and {0.0, 1.0}.issuperset(values.values()) else None
    bounds = floor + low * width, floor + high * width
    return Aggregate(total / n, *bounds, n, sample.total(), (high - low) / 2, passed)


def subtract(
    base: Cases, head: Cases, metric: str, scale: Scale, alpha: float, continuity: float
) -> Delta | None:
    before, after = base.totals(metric), head.totals(metric)
    # All runs of one suite have the same clusters, and are then several times quicker to subtract.
    if (before.cases, before.sizes) == (after.cases, after.sizes):
        sums, sizes = list(map(sub, after.sums, before.sums)), after.sizes
        is_unchanged = base.values(metric) == head.values(metric)
    else:
        _, moved, sizes = head.summed(each := moves(base, head, metric))
        sums, is_unchanged = list(moved), not any(each.values())
    if not (n := sum(sizes)):
        return None
    if not scale.range:
        return Delta(fsum(sums) / n, n=n, is_unchanged=is_unchanged)
    width = scale.range[1] - scale.range[0]
    scaled = sums if width == 1 else [total / width for total in sums]
    low, high = paired_interval_of(scaled, sizes, alpha, continuity)
    return Delta(fsum(sums) / n, low * width, high * width, n, is_unchanged)


def moves(base: Cases, head: Cases, metric: str) -> dict[str, float]:
    """Head minus base, for each case that both scored."""
    before, after = base.values(metric), head.values(metric)
    return {case: value - before[case] for case, value in after.items() if case in before}


def _clusters(cases: Cases, values: Mapping[str, float], floor: float, width: float) -> Counter[Cluster]:
    """Gather a value for each case into clusters, on a scale that is 1 wide."""
    alone = dict(values)
    grouped = [(group, alone.pop(case)) for case, group in cases.groups.items() if case in values]
    found = Counter(clustered([(group, (value - floor) / width) for group, value in grouped]))
    for value, count in Counter(alone.values()).items():
        found[Cluster((value - floor) / width, 1)] += count
    return found
