"""A quantile and its interval, from the interval on the share of values up to each one that was seen."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from math import fsum, hypot
from typing import NamedTuple

from evalcite.stats.intervals import ALPHA, Cluster, mean_interval

Repeats = Sequence[float]
"""The values of one case."""


class Quantile(NamedTuple):
    value: float
    low: float
    high: float | None
    """None where the cases are too few to bound it."""


def quantile(clusters: Iterable[Sequence[Repeats]], q: float, alpha: float = ALPHA) -> Quantile:
    """The nearest rank. Each cluster is a list of cases, and each case weighs the same."""
    lone: list[float] = []
    others: list[Sequence[Repeats]] = []
    for cases in clusters:
        if len(cases) == 1 and len(cases[0]) == 1:
            lone.append(cases[0][0])
        else:
            others.append([sorted(case) for case in cases])
    lone.sort()
    seen = sorted({*lone, *(value for cases in others for case in cases for value in case)})
    n = len(lone) + sum(map(len, others))

    @cache
    def up_to(x: float) -> Counter[Cluster]:
        shares = ([bisect_right(case, x) / len(case) for case in cases] for cases in others)
        found, below = Counter(Cluster(fsum(own), len(own)) for own in shares), bisect_right(lone, x)
        return found + Counter({Cluster(1, 1): below, Cluster(0, 1): len(lone) - below})

    def first(share: Callable[[Counter[Cluster]], float]) -> int:
        return bisect_left(seen, q - 1e-12, key=lambda x: share(up_to(x)))

    value = first(lambda sample: fsum(total * count for (total, _), count in sample.items()) / n)
    low = first(lambda sample: mean_interval(sample, alpha)[1])
    high = first(lambda sample: mean_interval(sample, alpha)[0])
    return Quantile(seen[value], seen[min(low, value)], seen[max(high, value)] if high < len(seen) else None)


def difference(base: Quantile, head: Quantile) -> tuple[float, float] | None:
    """Bounds on head minus base, from each side's own. None unless both have an upper bound."""
    if base.high is None or head.high is None:
        return None
    delta = head.value - base.value
    down = hypot(head.value - head.low, base.high - base.value)
    return delta - down, delta + hypot(head.high - head.value, base.value - base.low)
