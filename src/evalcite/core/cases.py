"""A run's rows, gathered by case."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain
from math import fsum
from operator import itemgetter
from typing import NamedTuple

from evalcite.core.run import Row, by_stratum


class Totals(NamedTuple):
    """For each cluster, the sum of its cases' values and their count."""

    cases: Sequence[str]
    """Those of the first cluster, then those of the next."""
    sums: Sequence[float]
    sizes: Sequence[int]


class Cases:
    """What every metric needs to know of the rows is worked out once."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        rare = [row for row in rows if row.error or row.reply or row.unjudged]
        self.errors = [row for row in rare if row.error]
        self.marked = [row for row in rare if row.reply]
        self.unjudged = [metric for row in rare for metric in row.unjudged]
        self.groups = {row.case: row.group for row in rows if row.group}
        self._has_repeats = len({row.case for row in rows}) < len(rows)
        self._values: dict[str, Mapping[str, float]] = {}
        self._totals: dict[str, Totals] = {}

    @staticmethod
    def of(rows: "Sequence[Row] | Cases") -> "Cases":
        """A caller that measures the same rows often gathers them once."""
        return rows if isinstance(rows, Cases) else Cases(rows)

    @cached_property
    def replicates(self) -> list["Cases"]:
        """The rows of each separately trained copy. Empty if the run has none."""
        found: dict[str, list[Row]] = {}
        for row in self.rows if self._has_repeats else ():
            if row.replicate:
                found.setdefault(row.replicate, []).append(row)
        return list(map(Cases, found.values()))

    @cached_property
    def strata(self) -> "dict[str, Cases]":
        """Those of each named stratum."""
        return {name: Cases(rows) for name, rows in by_stratum(self.rows).items()}

    def values(self, metric: str) -> Mapping[str, float]:
        """The score of each case to which the metric applies, averaged over its repeats."""
        if metric not in self._values:
            self._values[metric] = (
                {case: fsum(each) / len(each) for case, each in repeat_scores(self.rows, metric).items()}
                if self._has_repeats
                else {row.case: row.scores[metric] for row in self.rows if metric in row.scores}
            )
        return self._values[metric]

    def totals(self, metric: str) -> Totals:
        """The metric's scores, summed by cluster."""
        if metric not in self._totals:
            self._totals[metric] = self.summed(self.values(metric))
        return self._totals[metric]

    def summed(self, values: Mapping[str, float]) -> Totals:
        if not self.groups:
            return Totals(list(values), list(values.values()), [1] * len(values))
        clusters = self.clusters(values)
        sums = [
            fsum([values[case] for case in each]) if len(each) > 1 else values[each[0]] for each in clusters
        ]
        return Totals(list(chain.from_iterable(clusters)), sums, list(map(len, clusters)))

    def vectors(self, names: Sequence[str]) -> dict[str, Sequence[float]]:
        """The same for several scores that a row has all of or none."""
        if not self._has_repeats and len(names) > 1:
            of_row = itemgetter(*names)
            return {row.case: of_row(row.scores) for row in self.rows if names[0] in row.scores}
        each = [self.values(name) for name in names]
        return {case: tuple(values[case] for values in each) for case in each[0]}

    def clusters(self, chosen: Iterable[str]) -> list[list[str]]:
        """These cases, with those of one group together."""
        if not self.groups:
            return [[case] for case in chosen]
        found: dict[tuple[str] | str, list[str]] = {}  # A group may have the name of a case.
        for case in chosen:
            found.setdefault((self.groups[case],) if case in self.groups else case, []).append(case)
        return list(found.values())


def repeat_scores(rows: Sequence[Row], metric: str) -> dict[str, list[float]]:
    """The score of each repeat, for each case to which the metric applies."""
    found: dict[str, list[float]] = {}
    for row in rows:
        if metric in row.scores:
            found.setdefault(row.case, []).append(row.scores[metric])
    return found
