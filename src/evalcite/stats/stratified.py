"""The mean over strata, in which each counts alike. docs/statistics.md gives the formulas."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import fsum
from typing import NamedTuple

from evalcite.stats.intervals import Cluster


class Weighted(NamedTuple):
    clusters: Counter[Cluster]
    added: float
    """The weight of a typical case's cluster, in the stratum where that is greatest."""


def weighted(
    strata: Sequence[Mapping[str, float]], groups: Mapping[str, str], floor: float = 0, width: float = 1
) -> Weighted:
    """The sample whose mean is the mean over strata, on a scale that is 1 wide. A group may span strata."""
    each = sum(map(len, strata)) / len(strata)
    clusters, totals, sizes = (
        Counter[Cluster](),
        defaultdict[str, float](float),
        defaultdict[str, float](float),
    )
    for stratum in strata:
        weight, alone = each / len(stratum), dict(stratum)
        for case in (case for case in stratum if case in groups) if groups else ():
            totals[groups[case]] += weight * (alone.pop(case) - floor) / width
            sizes[groups[case]] += weight
        for score, count in Counter(alone.values()).items():
            clusters[Cluster(weight * (score - floor) / width, weight)] += count
    clusters.update(map(Cluster, totals.values(), sizes.values()))

    def typical(stratum: Mapping[str, float]) -> float:
        weight = each / len(stratum)
        if not groups:
            return weight
        return fsum([sizes[groups[case]] if case in groups else weight for case in stratum]) / len(stratum)

    return Weighted(clusters, max(map(typical, strata)))
