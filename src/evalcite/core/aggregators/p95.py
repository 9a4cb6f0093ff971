"""The 95th percentile. With too few cases its interval has only a lower bound."""

from collections.abc import Iterable, Mapping

from evalcite.core.aggregators.base import FEWEST_CLUSTERS, Aggregate, Delta
from evalcite.core.cases import Cases, repeat_scores
from evalcite.core.scale import Scale
from evalcite.stats import quantiles
from evalcite.stats.quantiles import Quantile, Repeats

_SHARE = 0.95


def aggregate(cases: Cases, metric: str, scale: Scale, alpha: float) -> Aggregate | None:
    if not (values := repeat_scores(cases.rows, metric)):
        return None
    clusters = cases.clusters(values)
    found = _quantile(values, clusters, alpha)
    if len(clusters) < FEWEST_CLUSTERS:
        return Aggregate(found.value, n=len(values), clusters=len(clusters), no_interval="few_clusters")
    bounded = Aggregate(*found, len(values), len(clusters), approximate=True)
    return bounded._replace(no_interval="unbounded") if found.high is None else bounded


def subtract(
    base: Cases, head: Cases, metric: str, scale: Scale, alpha: float, continuity: float
) -> Delta | None:
    before, after = (repeat_scores(side.rows, metric) for side in (base, head))
    if not (both := [case for case in after if case in before]):
        return None
    clusters = head.clusters(both)
    old, new = (_quantile(values, clusters, alpha) for values in (before, after))
    is_unchanged = all(before[case] == after[case] for case in both)
    delta = Delta(new.value - old.value, n=len(both), is_unchanged=is_unchanged)
    if not (bounds := quantiles.difference(old, new)):
        return delta._replace(no_interval="unbounded")
    return delta._replace(low=bounds[0], high=bounds[1], approximate=True)


def _quantile(values: Mapping[str, Repeats], clusters: Iterable[Iterable[str]], alpha: float) -> Quantile:
    return quantiles.quantile(([values[case] for case in members] for members in clusters), _SHARE, alpha)
