"""Intervals for one run and for the difference between two. docs/statistics.md gives the formulas."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import dist, fsum, sqrt
from operator import mul
from statistics import NormalDist
from typing import NamedTuple

from evalcite.stats import beta

ALPHA = 0.05
CONTINUITY = 0.6
"""The share of a cluster that widens a paired interval on each side, as cases move in whole steps."""


class Cluster(NamedTuple):
    """Cases that are not independent of each other: the sum of their scores, and their count."""

    total: float
    size: float
    """Whole, unless the cases have weights."""


Clusters = list[Cluster] | Counter[Cluster]
"""Each cluster, or how many there are of each."""


def clustered(scores: Iterable[tuple[Hashable, float]]) -> list[Cluster]:
    """Gather (cluster, score) pairs."""
    members: dict[Hashable, list[float]] = {}
    for key, score in scores:
        members.setdefault(key, []).append(score)
    return [Cluster(fsum(values), len(values)) for values in members.values()]


def mean_interval(sample: Clusters, alpha: float = ALPHA, added: float | None = None) -> tuple[float, float]:
    """Bounds on the mean of scores in [0, 1]. Exactly Clopper-Pearson for independent passes and fails.

    `added` is the size of the cluster that each bound adds, where that of a typical case is too small.
    """
    clusters = _counted(sample)
    n, total, k = _totals(clusters, added)

    def bound(edge: int) -> float:
        if abs(total - edge * n) < 1e-9:
            return float(edge)
        mean = (total + k * edge) / (n + k)
        variance = (_spread(clusters, mean) + (k * (edge - mean)) ** 2) / ((n + k) * (n + 2 * k))
        return beta_bound(mean, variance, edge, alpha)

    return bound(0), bound(1)


def beta_bound(mean: float, variance: float, edge: int, alpha: float) -> float:
    """The lower (`edge` 0) or upper (1) bound of the Beta distribution with this mean and variance."""
    strength = max(mean * (1 - mean) / variance - 1, 1e-3)
    return beta.quantile(1 - alpha / 2 if edge else alpha / 2, mean * strength, (1 - mean) * strength)


def share_interval(share: float, n: float, alpha: float = ALPHA) -> tuple[float, float]:
    """Clopper-Pearson, for a share that may have been rounded and so need not be a whole count."""
    passed, failed = share * n, (1 - share) * n
    low = beta.quantile(alpha / 2, passed, failed + 1) if passed else 0.0
    return low, beta.quantile(1 - alpha / 2, passed + 1, failed) if failed else 1.0


def paired_interval(
    sample: Clusters, alpha: float = ALPHA, continuity: float = CONTINUITY, added: float | None = None
) -> tuple[float, float]:
    """Bounds on the mean of per-case differences in [-1, 1]: Bonett-Price, with a continuity correction."""
    clusters = _counted(sample)
    n, total, k = _totals(clusters, added)
    centre = total / (n + 2 * k)
    return _around(
        centre, paired_reach(_spread(clusters, centre), k, centre, alpha, continuity) / (n + 2 * k)
    )


def paired_interval_of(
    totals: Sequence[float], sizes: Sequence[int], alpha: float = ALPHA, continuity: float = CONTINUITY
) -> tuple[float, float]:
    """The same from each cluster's total and size, which is quicker where few clusters are alike."""
    n = sum(sizes)
    k = 1 if n == len(sizes) else sum(map(mul, sizes, sizes)) / n
    centre = fsum(totals) / (n + 2 * k)
    spread = dist(totals, [centre] * n if n == len(sizes) else [size * centre for size in sizes]) ** 2
    return _around(centre, paired_reach(spread, k, centre, alpha, continuity) / (n + 2 * k))


def _around(centre: float, half: float) -> tuple[float, float]:
    return max(centre - half, -1.0), min(centre + half, 1.0)


def paired_reach(
    spread: float, k: float, centre: float, alpha: float, continuity: float = CONTINUITY
) -> float:
    """The paired interval's half width, counted in cases. `spread` is the clusters' sum of squares."""
    return NormalDist().inv_cdf(1 - alpha / 2) * sqrt(spread + 2 * k**2 * (1 + centre**2)) + continuity * k


def _counted(sample: Clusters) -> Counter[Cluster]:
    return sample if isinstance(sample, Counter) else Counter(sample)


def _totals(clusters: Counter[Cluster], added: float | None) -> tuple[float, float, float]:
    """The number of cases, their total score, and the size of the cluster that a typical case is in."""
    n = sum([size * count for (_, size), count in clusters.items()])
    squares = sum([size**2 * count for (_, size), count in clusters.items()])
    return n, fsum([total * count for (total, _), count in clusters.items()]), added or squares / n


def _spread(clusters: Counter[Cluster], mean: float) -> float:
    return fsum([count * (total - size * mean) ** 2 for (total, size), count in clusters.items()])
