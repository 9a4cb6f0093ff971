"""The 95% intervals that other tools give, so that a document may quote one of those in place of ours."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from evalcite.stats import beta
from evalcite.stats.intervals import ALPHA, Cluster, share_interval

Z = NormalDist().inv_cdf(1 - ALPHA / 2)
_RESAMPLING_NOISE = 0.25
"""In standard errors. With 1,000 resamples a bound varies by 0.085 of one, and this is three times that."""


class Interval(NamedTuple):
    low: float
    high: float
    slack: float = 0.0
    """How far either bound may be from this, where the method draws at random."""


def standard_error(clusters: Sequence[Cluster]) -> float:
    """Of the mean over cases."""
    n, count = sum(size for _, size in clusters), len(clusters)
    mean = sum(total for total, _ in clusters) / n
    spread = sum(times * (total - size * mean) ** 2 for (total, size), times in Counter(clusters).items())
    return sqrt(spread * count / max(count - 1, 1)) / n


def around(mean: float, error: float, step: float) -> Interval:
    """The normal interval, with room for a bootstrap's. `step` is what one case adds to the mean."""
    return Interval(mean - Z * error, mean + Z * error, _RESAMPLING_NOISE * error + step)


def of_share(share: float, n: int) -> Iterator[Interval]:
    """Clopper-Pearson, Wilson, Agresti-Coull and Jeffreys."""
    yield Interval(*share_interval(share, n))
    padded = n + Z**2
    centre = (share * n + Z**2 / 2) / padded
    for variance in (n * share * (1 - share) + Z**2 / 4, padded * centre * (1 - centre)):
        yield Interval(centre - Z * sqrt(variance) / padded, centre + Z * sqrt(variance) / padded)
    shape = share * n + 0.5, (1 - share) * n + 0.5
    yield Interval(beta.quantile(ALPHA / 2, *shape), beta.quantile(1 - ALPHA / 2, *shape))
