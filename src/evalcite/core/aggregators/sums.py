"""What the aggregators share whose figure is a function of the sums of the cases' statistics."""

from collections.abc import Collection, Iterable, Sequence
from math import fsum
from operator import sub

from evalcite.core.cases import Cases
from evalcite.core.statistics import column

Counts = Sequence[float]


def by_case(cases: Cases, metric: str, names: Iterable[str]) -> dict[str, Counts]:
    """The statistics of each case to which the metric applies, averaged over its repeats."""
    return cases.vectors([column(metric, name) for name in names])


def by_cluster(cases: Cases, counts: dict[str, Counts], chosen: Collection[str]) -> list[Counts]:
    """The sums of each cluster of the chosen cases."""
    return [
        counts[members[0]] if len(members) == 1 else total([counts[case] for case in members])
        for members in cases.clusters(chosen)
    ]


def total(counts: Iterable[Counts]) -> Counts:
    return [fsum(each) for each in zip(*counts, strict=True)]


def whole_and_rests(clusters: Iterable[Sequence[Counts]]) -> tuple[Counts, list[Counts]]:
    """The sums over all of the cases, and over all but each cluster."""
    each = [members[0] if len(members) == 1 else total(members) for members in clusters]
    whole = total(each)
    return whole, [list(map(sub, whole, counts)) for counts in each]
