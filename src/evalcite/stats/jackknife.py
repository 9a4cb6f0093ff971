"""Intervals for a figure that is no mean, from its values with each cluster left out in turn.

docs/statistics.md gives the formulas.
"""

from collections.abc import Sequence
from math import exp, fsum, log, sqrt
from typing import NamedTuple

from evalcite.stats import beta
from evalcite.stats.intervals import ALPHA, beta_bound

Bounds = tuple[float, float]


class Jackknife(NamedTuple):
    value: float
    without: Sequence[float]
    """The figure without each cluster."""

    def squares(self) -> list[float]:
        mean = fsum(self.without) / len(self.without)
        return [(each - mean) ** 2 for each in self.without]

    def variance(self) -> float:
        return (1 - 1 / len(self.without)) * fsum(self.squares())

    def minus(self, base: "Jackknife") -> "Jackknife":
        moves = [new - old for new, old in zip(self.without, base.without, strict=True)]
        return Jackknife(self.value - base.value, moves)


def student_t(freedom: float, alpha: float = ALPHA) -> float:
    """The two-sided critical value."""
    return sqrt(freedom * (1 / beta.quantile(alpha, freedom / 2, 0.5) - 1))


def bounded_interval(figure: Jackknife, size: float, alpha: float = ALPHA) -> Bounds:
    """Bounds on a figure in [0, 1] that is worth `size` independent cases."""
    value, variance = figure.value, figure.variance()

    def bound(edge: int) -> float:
        if abs(value - edge) < 1e-12:
            return float(edge)
        mean = (size * value + edge) / (size + 1)
        spread = size**2 * variance + size * (value - mean) ** 2 + (edge - mean) ** 2
        return beta_bound(mean, spread / ((size + 1) * (size + 2)), edge, alpha)

    return min(bound(0), value), max(bound(1), value)


def stepped_difference(base: Jackknife, head: Jackknife, size: float, alpha: float = ALPHA) -> Bounds:
    """Bounds on the change in a figure in [0, 1] that moves in steps, as a case is right or wrong."""
    move = head.minus(base)
    centre = size * move.value / (size + 2)
    spread = size**2 * move.variance() + size * (move.value - centre) ** 2 + 2 * (1 + centre**2)
    half = student_t(len(move.without) - 1, alpha) * sqrt(spread) / (size + 2)
    return max(centre - half, -1.0), min(centre + half, 1.0)


def smooth_difference(base: Jackknife, head: Jackknife, alpha: float = ALPHA) -> Bounds:
    """Bounds on the change in a figure to which each case adds a little, widened for what few cases hide."""
    move, clusters = head.minus(base), len(head.without)
    unseen = max(2 * max(move.squares()), 4 * (base.variance() + head.variance()) / clusters)
    half = student_t(clusters - 1, alpha) * sqrt(move.variance() + unseen)
    return move.value - half, move.value + half


def ratio(clusters: Sequence[Sequence[float]]) -> Jackknife:
    """ΣA/ΣB, of clusters (A, B). At least two of them must have a B."""
    above, below = map(fsum, zip(*clusters, strict=True))
    return Jackknife(above / below, [(above - a) / (below - b) for a, b in clusters])


def ratio_interval(clusters: Sequence[Sequence[float]], alpha: float = ALPHA) -> Bounds:
    """Approximate bounds on ΣA/ΣB. Nothing is negative, and at least two clusters have an A and two a B."""
    t = student_t(len(clusters) - 1, alpha)
    most_above, most_below = map(max, zip(*clusters, strict=True))

    def bound(added: tuple[float, float], side: int) -> float:
        value, without = ratio([*clusters, added])
        return value * exp(side * t * sqrt(Jackknife(value, list(map(log, without))).variance()))

    return bound((0, most_below), -1), bound((most_above, 0), 1)
