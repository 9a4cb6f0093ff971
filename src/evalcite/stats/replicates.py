"""What separately trained copies add to an interval over cases. docs/statistics.md gives the formula."""

from collections.abc import Sequence
from math import hypot, sqrt
from typing import NamedTuple

from evalcite.stats.jackknife import student_t


class Spread(NamedTuple):
    s: float
    """The standard deviation of the replicates' overall scores."""
    replicates: int


def reach(sides: Sequence[Spread | None], alpha: float) -> float:
    """How far the mean of one side, or the difference of two, may be from that of other copies.

    A side without replicates is one copy, which is taken to vary as those of the other side do. That
    is only assumed, so the two standard errors are added, and not their squares.
    """
    known = [side for side in sides if side]
    parts = [((s / sqrt(count) + s * (len(sides) - len(known))) ** 2, count - 1) for s, count in known]
    if not (variance := sum(part for part, _ in parts)):
        return 0.0
    freedom = 1 / sum((part / variance) ** 2 / own for part, own in parts)  # Welch's
    return student_t(freedom, alpha) * sqrt(variance)


def widened(bound: float | None, centre: float, by: float, end: float) -> float | None:
    """A bound moved away from the centre, towards `end` and no further."""
    if bound is None:
        return None
    distance = hypot(bound - centre, by)
    return min(centre + distance, end) if end > bound else max(centre - distance, end) if end < bound else end
