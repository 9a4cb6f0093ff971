"""What the corpus metrics with a range share: intervals from the figure with each cluster left out."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Generic, NamedTuple, TypeVar

from evalcite.core.aggregators.base import FEWEST_CLUSTERS, Aggregate, Delta, NoInterval
from evalcite.core.cases import Cases
from evalcite.core.scale import Scale
from evalcite.stats import jackknife
from evalcite.stats.jackknife import Jackknife

Statistics = TypeVar("Statistics")


class Estimate(NamedTuple):
    value: float
    without: Sequence[float] = ()
    """The figure without each cluster."""
    size: float = 0
    """How many independent cases it is worth."""
    lack: NoInterval | None = None


class Jackknifed(ABC, Generic[Statistics]):
    moves_in_steps = False
    """Whether a case is right or wrong, as a class is, and not a little better or worse, as a sentence is."""
    is_approximate = False

    @abstractmethod
    def by_case(self, cases: Cases, metric: str, scale: Scale) -> Mapping[str, Statistics]:
        """Of each case to which the metric applies."""

    @abstractmethod
    def estimate(self, clusters: Sequence[Sequence[Statistics]], scale: Scale) -> Estimate | None:
        """None if the figure is not defined on these cases."""

    def aggregate(self, cases: Cases, metric: str, scale: Scale, alpha: float) -> Aggregate | None:
        copies = self._by_copy(cases, metric, scale)
        clusters = cases.clusters(own := _common(copies))
        if not (found := self._estimate(copies, clusters, scale)):
            return None
        if found.lack:
            return Aggregate(found.value, n=len(own), clusters=len(clusters), no_interval=found.lack)
        floor, width = _extent(scale)
        low, high = jackknife.bounded_interval(_in_unit_range(found, scale), found.size, alpha)
        bounds, half_width = (floor + low * width, floor + high * width), (high - low) / 2
        return Aggregate(
            found.value, *bounds, len(own), len(clusters), half_width, approximate=self.is_approximate
        )

    def subtract(
        self, base: Cases, head: Cases, metric: str, scale: Scale, alpha: float, continuity: float
    ) -> Delta | None:
        before, after = (self._by_copy(side, metric, scale) for side in (base, head))
        clusters = head.clusters(both := _common([*after, *before]))
        old, new = (self._estimate(side, clusters, scale) for side in (before, after))
        if not (old and new):
            return None
        is_unchanged = all([own[case] for own in before] == [own[case] for own in after] for case in both)
        delta = Delta(new.value - old.value, n=len(both), is_unchanged=is_unchanged)
        if lack := old.lack or new.lack:
            return delta._replace(no_interval=lack)
        start, end, width = _in_unit_range(old, scale), _in_unit_range(new, scale), _extent(scale)[1]
        if self.moves_in_steps:
            low, high = jackknife.stepped_difference(start, end, min(old.size, new.size), alpha)
        else:
            low, high = jackknife.smooth_difference(start, end, alpha)
        return delta._replace(
            low=max(low, -1) * width, high=min(high, 1) * width, approximate=self.is_approximate
        )

    def _by_copy(self, cases: Cases, metric: str, scale: Scale) -> list[Mapping[str, Statistics]]:
        return [self.by_case(copy, metric, scale) for copy in cases.replicates or [cases]]

    def _estimate(
        self, copies: Sequence[Mapping[str, Statistics]], clusters: Sequence[Sequence[str]], scale: Scale
    ) -> Estimate | None:
        """The mean over replicates. To pool them would rank one model's predictions among another's."""
        if not clusters:
            return None
        each = (self.estimate([[own[case] for case in ids] for ids in clusters], scale) for own in copies)
        if len(found := list(filter(None, each))) < len(copies):
            return None
        value, lack = fmean(own.value for own in found), next((own.lack for own in found if own.lack), None)
        if len(clusters) < FEWEST_CLUSTERS and lack != "no_range":
            lack = "few_clusters"
        if lack or len(found) == 1:
            return found[0]._replace(value=value, lack=lack)
        without = list(map(fmean, zip(*(own.without for own in found), strict=True)))
        return Estimate(value, without, min(own.size for own in found))


def _common(copies: Sequence[Mapping[str, object]]) -> list[str]:
    shared = set(copies[0]).intersection(*copies[1:])
    return [case for case in copies[0] if case in shared]


def typical_size(clusters: Sequence[Sequence[object]]) -> float:
    """Of the cluster that a typical case is in."""
    return sum(len(members) ** 2 for members in clusters) / sum(map(len, clusters))


def _extent(scale: Scale) -> tuple[float, float]:
    floor, ceiling = scale.range or (0, 1)
    return floor, ceiling - floor


def _in_unit_range(found: Estimate, scale: Scale) -> Jackknife:
    floor, width = _extent(scale)
    return Jackknife((found.value - floor) / width, [(each - floor) / width for each in found.without])
