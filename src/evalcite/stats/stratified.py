"""The mean over strata, in which each counts alike. docs/statistics.md gives the formulas."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import fsum
from typing import NamedTuple

from evalcite.stats.intervals import Cluster

Stratum = Sequence[tuple[Hashable, float]]
"""Each case's cluster and score."""


class Weighted(NamedTuple):
    clusters: Counter[Cluster]
    added: float
    """The weight of a typical case's cluster, in the stratum where that is greatest."""


def weighted(strata: Sequence[Stratum]) -> Weighted:
    """The sample whose mean is the mean over strata. A cluster may have cases in several of them."""
    each = sum(map(len, strata)) / len(strata)
    totals: dict[Hashable, float] = {}
    sizes: dict[Hashable, float] = {}
    for stratum in strata:
        weight = each / len(stratum)
        for cluster, score in stratum:
            totals[cluster] = totals.get(cluster, 0) + weight * score
            sizes[cluster] = sizes.get(cluster, 0) + weight
    added = max(fsum([sizes[cluster] for cluster, _ in stratum]) / len(stratum) for stratum in strata)
    counts = Counter(zip(totals.values(), sizes.values(), strict=True))
    return Weighted(Counter({Cluster(*cluster): count for cluster, count in counts.items()}), added)
