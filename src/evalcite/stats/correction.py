"""A judge's mean, corrected by people's labels on a random sample. docs/statistics.md has the formulas."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import fsum
from statistics import fmean
from typing import NamedTuple, Self

from evalcite.stats.intervals import ALPHA, CONTINUITY, beta_bound

_ROUNDING = 1e-12


class Labelled(NamedTuple):
    """A cluster: the sum of people's scores, the sum of the judge's, and the count of its cases."""

    people: float
    judge: float
    size: float


class _Fit(NamedTuple):
    mean: float
    squares: float
    n: float


class LabelledSample(NamedTuple):
    """Labelled clusters, and what the judge says of all the cases. Sums are on a scale from 0 to 1."""

    clusters: Mapping[Labelled, float]
    """How many there are of each."""
    judge: float
    """The judge's sum over all the cases."""
    cases: float
    ends: tuple[float, float]
    """What 0 and 1 stand for in the results."""
    is_paired: bool

    @classmethod
    def of(
        cls,
        clusters: Iterable[Labelled],
        judge: float,
        cases: int,
        ends: tuple[float, float] = (0, 1),
        *,
        is_paired: bool = False,
    ) -> Self:
        """From sums of scores that lie between `ends`, or with `is_paired` of differences between such."""
        width = ends[1] - ends[0]
        floor, width = (-width, 2 * width) if is_paired else (ends[0], width)
        scaled = Counter(
            Labelled((people - size * floor) / width, (own - size * floor) / width, size)
            for people, own, size in clusters
        )
        return cls(scaled, (judge - cases * floor) / width, cases, (floor, floor + width), is_paired)

    def beside(self, known: Sequence[float]) -> Self:
        """For the mean over these cases and further ones, whose scores need no correction."""
        total, count = fsum(known), self.cases + len(known)
        low, high = ((end * self.cases + total) / count for end in self.ends)
        return self._replace(ends=(low, high))

    @property
    def n(self) -> float:
        """The labelled cases."""
        return fsum(cluster.size * count for cluster, count in self.clusters.items())

    @property
    def value(self) -> float:
        return self._unscaled(self._fit().mean)

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        value, more = self.value, self._continuity()
        low, high = self._unscaled(self._bound(0, alpha) - more), self._unscaled(self._bound(1, alpha) + more)
        return min(low, value), max(high, value)

    def more_needed(self, settles: Callable[[float, float], bool], alpha: float = ALPHA) -> int | None:
        """How many more labelled cases give bounds that settle a question, if they are like these.

        None if labelling every case would not.
        """
        n = self.n

        def is_enough(more: int) -> bool:
            grown = self._replace(clusters={each: k * (n + more) / n for each, k in self.clusters.items()})
            return settles(*grown.interval(alpha))

        counts = range(round(self.cases - n) + 1)
        return found if (found := bisect_left(counts, True, key=is_enough)) in counts else None

    @property
    def _typical_size(self) -> float:
        return fsum(cluster.size**2 * count for cluster, count in self.clusters.items()) / self.n

    def _continuity(self) -> float:
        """Differences that all go one way are skewed, and need a share of a cluster more on each side."""
        moves = [cluster.people - cluster.size / 2 for cluster in self.clusters]
        if not self.is_paired or (min(moves) < -_ROUNDING and max(moves) > _ROUNDING):
            return 0
        return CONTINUITY * (k := self._typical_size) / (self.n + 2 * k) / 2

    def _bound(self, edge: int, alpha: float) -> float:
        """With one more cluster at that edge, on which the judge is wrong."""
        n, k = self.n, self._typical_size
        added = Labelled(k * edge, k / 2 if self.is_paired else k * (1 - edge), k)
        clusters = {**self.clusters, added: self.clusters.get(added, 0) + 1}
        fit = self._replace(clusters=clusters, judge=self.judge + added.judge, cases=self.cases + k)._fit()
        # The correction may overshoot the far end, but n labels prove no more than if all were at that end.
        mean = max(fit.mean, k / fit.n) if edge else min(fit.mean, n / fit.n)
        if not _ROUNDING < mean < 1 - _ROUNDING:
            return edge
        return beta_bound(mean, fit.squares / (fit.n * (fit.n + k)), edge, alpha)

    def _fit(self) -> _Fit:
        n, counted = self.n, self.clusters.items()
        people = fsum(each.people * count for each, count in counted) / n
        judge = fsum(each.judge * count for each, count in counted) / n
        apart = [(own.people - own.size * people, own.judge - own.size * judge, k) for own, k in counted]
        spread = fsum(k * b * b for _, b, k in apart)
        weight = _clipped(fsum(k * a * b for a, b, k in apart) / spread) if spread > _ROUNDING else 0
        share = n / self.cases
        squares = fsum(k * ((1 - share) * (a - weight * b) ** 2 + share * a * a) for a, b, k in apart)
        return _Fit(people + weight * (self.judge / self.cases - judge), squares, n)

    def _unscaled(self, share: float) -> float:
        return self.ends[0] + _clipped(share) * (self.ends[1] - self.ends[0])


class Agreement(NamedTuple):
    share: float
    """1 less the mean gap, as a share of the range. For passes and fails, how often the two agree."""
    kappa: float | None
    """Cohen's, with linear weights. None if both only ever gave one and the same score."""


def agreement(pairs: Sequence[tuple[float, float]], width: float = 1) -> Agreement:
    """Between two who scored the same replies, on a scale of that width."""
    gap = fmean(abs(one - other) for one, other in pairs)
    ones, others = (Counter(side).items() for side in zip(*pairs, strict=True))
    by_chance = fsum(abs(a - b) * j * k for a, j in ones for b, k in others) / len(pairs) ** 2
    return Agreement(1 - gap / width, 1 - gap / by_chance if by_chance else None)


def _clipped(share: float) -> float:
    return min(max(share, 0.0), 1.0)
