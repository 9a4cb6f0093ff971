"""A run's rows, gathered by case."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from math import fsum

from evalcite.core.run import Row, by_stratum


class Cases:
    """What every metric needs to know of the rows is worked out once."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.errors = [row for row in rows if row.error]
        self.marked = [row for row in rows if row.reply]
        self.unjudged = [metric for row in rows for metric in row.unjudged]
        self.groups = {row.case: row.group for row in rows if row.group}
        self._has_repeats = len({row.case for row in rows}) < len(rows)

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

    def values(self, metric: str) -> dict[str, float]:
        """The score of each case to which the metric applies, averaged over its repeats."""
        if not self._has_repeats:
            return {row.case: row.scores[metric] for row in self.rows if metric in row.scores}
        return {case: fsum(scores) / len(scores) for case, scores in repeat_scores(self.rows, metric).items()}

    def clusters(self, chosen: Iterable[str]) -> list[list[str]]:
        """These cases, with those of one group together."""
        found: dict[tuple[str, str], list[str]] = {}
        for case in chosen:
            found.setdefault((self.groups[case], "") if case in self.groups else ("", case), []).append(case)
        return list(found.values())


def repeat_scores(rows: Sequence[Row], metric: str) -> dict[str, list[float]]:
    """The score of each repeat, for each case to which the metric applies."""
    found: dict[str, list[float]] = {}
    for row in rows:
        if metric in row.scores:
            found.setdefault(row.case, []).append(row.scores[metric])
    return found
