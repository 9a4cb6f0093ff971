"""Intervals for one run and for the difference between two. docs/statistics.md gives the formulas."""

from collections.abc import Hashable, Iterable, Sequence
from math import fsum, sqrt
from statistics import NormalDist
from typing import NamedTuple

from evalcite.stats import beta

ALPHA = 0.05


class Cluster(NamedTuple):
    """Cases that are not independent of each other: the sum of their scores, and their count."""

    total: float
    size: int


def clustered(scores: Iterable[tuple[Hashable, float]]) -> list[Cluster]:
    """Gather (cluster, score) pairs."""
    members: dict[Hashable, list[float]] = {}
    for key, score in scores:
        members.setdefault(key, []).append(score)
    return [Cluster(fsum(values), len(values)) for values in members.values()]


def mean_interval(clusters: Sequence[Cluster], alpha: float = ALPHA) -> tuple[float, float]:
    """Bounds on the mean of scores in [0, 1]. Exactly Clopper-Pearson for independent passes and fails."""
    n, total, k = _totals(clusters)

    def bound(edge: int, p: float) -> float:
        if abs(total - edge * n) < 1e-9:
            return float(edge)
        mean = (total + k * edge) / (n + k)
        variance = (_spread(clusters, mean) + (k * (edge - mean)) ** 2) / ((n + k) * (n + 2 * k))
        strength = max(mean * (1 - mean) / variance - 1, 1e-3)
        return beta.quantile(p, mean * strength, (1 - mean) * strength)

    return bound(0, alpha / 2), bound(1, 1 - alpha / 2)


def paired_interval(clusters: Sequence[Cluster], alpha: float = ALPHA) -> tuple[float, float]:
    """Bonett-Price bounds on the mean of per-case differences in [-1, 1]."""
    n, total, k = _totals(clusters)
    centre = total / (n + 2 * k)
    error = sqrt(_spread(clusters, centre) + 2 * k**2 * (1 + centre**2)) / (n + 2 * k)
    half = NormalDist().inv_cdf(1 - alpha / 2) * error
    return max(centre - half, -1.0), min(centre + half, 1.0)


def _totals(clusters: Sequence[Cluster]) -> tuple[int, float, float]:
    """The number of cases, their total score, and the size of the cluster that a typical case is in."""
    n = sum(cluster.size for cluster in clusters)
    return n, fsum(cluster.total for cluster in clusters), sum(cluster.size**2 for cluster in clusters) / n


def _spread(clusters: Sequence[Cluster], mean: float) -> float:
    return fsum((total - size * mean) ** 2 for total, size in clusters)
