"""The random sample: the clusters in one fixed random order, as far as they are labelled without a gap.

The order rests on the names alone, so every run on these cases has the same sample, and a larger sample
holds a smaller one. A label after a gap waits: the cases that a rater skips, or whose replies change, are
not chosen by chance, and so neither are the rest.
"""

from collections.abc import Callable, Sequence
from itertools import takewhile

from evalcite.core.identity import digest
from evalcite.core.run import Row

Cluster = Sequence[Row]


def in_order(rows: Sequence[Row], metric: str) -> list[Cluster]:
    """The rows to which the metric applies, by group or else by case."""
    clusters: dict[tuple[str, str], list[Row]] = {}
    for row in (row for row in rows if metric in row.metrics):
        clusters.setdefault((row.group, "") if row.group else ("", row.case), []).append(row)
    return [clusters[name] for name in sorted(clusters, key=digest)]


def cases_in(clusters: Sequence[Cluster]) -> int:
    return len({row.case for cluster in clusters for row in cluster})


def first(clusters: Sequence[Cluster], cases: int) -> list[Cluster]:
    """The fewest that hold so many cases."""
    taken = []
    for cluster in clusters:
        if cases <= 0:
            break
        taken.append(cluster)
        cases -= cases_in([cluster])
    return taken


def unbroken(clusters: Sequence[Cluster], is_done: Callable[[Row], bool]) -> list[Cluster]:
    """Those before the first gap."""
    return list(takewhile(lambda cluster: all(map(is_done, cluster)), clusters))
