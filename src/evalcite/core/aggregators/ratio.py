"""One sum over another, such as edits per word or cost per success. Its interval is approximate.

A mean without an upper bound is the ratio whose every denominator is 1.
"""

from collections.abc import Mapping, Sequence

from evalcite.core.aggregators import sums
from evalcite.core.aggregators.base import FEWEST_CLUSTERS, Aggregate, Delta, NoInterval
from evalcite.core.cases import Cases
from evalcite.core.run import stored_score
from evalcite.core.scale import Scale
from evalcite.core.statistics import as_scores, column
from evalcite.stats import jackknife

STATISTICS = ("numerator", "denominator")
_FEWEST_NUMERATORS, _FEWEST_DENOMINATORS = 2, 10


def scores(metric: str, numerator: float, denominator: float = 1) -> dict[str, float]:
    """What a row holds. Neither number may be negative. A case without a denominator shows its numerator."""
    parts = dict(zip(STATISTICS, map(stored_score, (numerator, denominator)), strict=True))
    return as_scores(metric, stored_score(numerator / (denominator or 1)), parts)


def at_worst(own: Mapping[str, float], metric: str) -> dict[str, float]:
    """For a rate of errors: at least one to each word."""
    errors, words = (own.get(column(metric, name), 0) for name in STATISTICS)
    return {**own, **scores(metric, max(errors, words), words)} if metric in own else dict(own)


def aggregate(
    cases: Cases, metric: str, scale: Scale, alpha: float, names: Sequence[str] = STATISTICS
) -> Aggregate | None:
    """None also while the denominators add up to 0."""
    counts = sums.by_case(cases, metric, names)
    clusters = sums.by_cluster(cases, counts, counts)
    if (value := _value(clusters)) is None:
        return None
    if lack := _lack(clusters):
        return Aggregate(value, n=len(counts), clusters=len(clusters), no_interval=lack)
    low, high = jackknife.ratio_interval(clusters, alpha)
    return Aggregate(value, low, high, len(counts), len(clusters), approximate=True)


def subtract(
    base: Cases,
    head: Cases,
    metric: str,
    scale: Scale,
    alpha: float,
    continuity: float,
    names: Sequence[str] = STATISTICS,
) -> Delta | None:
    before, after = (sums.by_case(side, metric, names) for side in (base, head))
    both = [case for case in after if case in before]
    old, new = (sums.by_cluster(head, counts, both) for counts in (before, after))
    if (start := _value(old)) is None or (end := _value(new)) is None:
        return None
    is_unchanged = all(before[case] == after[case] for case in both)
    if lack := _lack(old) or _lack(new):
        return Delta(end - start, n=len(both), is_unchanged=is_unchanged, no_interval=lack)
    low, high = jackknife.smooth_difference(jackknife.ratio(old), jackknife.ratio(new), alpha)
    return Delta(end - start, low, high, len(both), is_unchanged, approximate=True)


def _value(clusters: Sequence[sums.Counts]) -> float | None:
    above, below = sums.total(clusters) or (0, 0)
    return above / below if below else None


def _lack(clusters: Sequence[sums.Counts]) -> NoInterval | None:
    if len(clusters) < FEWEST_CLUSTERS:
        return "few_clusters"
    if sum(below > 0 for _, below in clusters) < _FEWEST_DENOMINATORS:
        return "few_denominators"
    return "few_numerators" if sum(above > 0 for above, _ in clusters) < _FEWEST_NUMERATORS else None
