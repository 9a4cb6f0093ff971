"""A figure: a value with its interval, denominator and evidence label."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import fsum
from typing import Literal, NamedTuple

from evalcite.core.run import Row, Run
from evalcite.core.scale import Scale
from evalcite.stats.intervals import ALPHA, Cluster, clustered, mean_interval

Evidence = Literal["solid", "directional", "insufficient"]

_FEWEST_CLUSTERS = 20
_SOLID, _DIRECTIONAL = 0.05, 0.15


@dataclass(frozen=True)
class Figure:
    value: float
    low: float | None
    high: float | None
    n: int
    """Cases, not repeats."""
    errors: int
    """Cases with an error in any repeat."""
    evidence: Evidence
    passed: int | None = None
    """The numerator, where every case scored 0 or 1."""


class CaseScore(NamedTuple):
    """A case's score, averaged over its repeats."""

    value: float
    cluster: tuple[str, str]


def case_values(rows: Sequence[Row], metric: str) -> dict[str, float]:
    """The score of each case to which the metric applies, averaged over its repeats."""
    scored = [row for row in rows if metric in row.scores]
    if len(values := {row.case: row.scores[metric] for row in scored}) == len(scored):
        return values
    repeats: dict[str, list[float]] = {}
    for row in scored:
        repeats.setdefault(row.case, []).append(row.scores[metric])
    return {case: fsum(scores) / len(scores) for case, scores in repeats.items()}


def case_scores(rows: Sequence[Row], metric: str) -> dict[str, CaseScore]:
    """The same, each with its cluster."""
    groups = _groups(rows)
    return {
        case: CaseScore(value, (groups[case], "") if case in groups else ("", case))
        for case, value in case_values(rows, metric).items()
    }


def clusters(
    values: Mapping[str, float], rows: Sequence[Row], floor: float, width: float
) -> Counter[Cluster]:
    """Gather a value for each case into the clusters that the rows give them, on a scale that is 1 wide."""
    groups = _groups(rows)
    alone = Counter([value for case, value in values.items() if case not in groups])
    found = Counter(
        clustered(
            [(group, (values[case] - floor) / width) for case, group in groups.items() if case in values]
        )
    )
    for value, count in alone.items():
        found[Cluster((value - floor) / width, 1)] += count
    return found


def measure(rows: Sequence[Row], metric: str, scale: Scale, alpha: float = ALPHA) -> Figure | None:
    """The metric over these rows, or None if it applies to none of them."""
    if not (values := case_values(rows, metric)):
        return None
    n, total = len(values), fsum(values.values())
    errors = len({row.case for row in rows if row.error and (metric in row.scores or not scale.range)})
    floor, ceiling = scale.range or (0, 1)
    sample = clusters(values, rows, floor, width := ceiling - floor)
    if not scale.range:
        return Figure(total / n, None, None, n, errors, evidence(sample.total(), None))
    low, high = mean_interval(sample, alpha)
    passed = int(total) if scale.is_rate and set(values.values()) <= {0, 1} else None
    label = evidence(sample.total(), (high - low) / 2)
    return Figure(total / n, floor + low * width, floor + high * width, n, errors, label, passed)


def figures(run: Run, rows: Sequence[Row] | None = None) -> dict[str, Figure]:
    """Every metric of the run, over all of its rows or over some."""
    chosen = run.rows if rows is None else rows
    measured = {name: measure(chosen, name, scale) for name, scale in run.record.metrics.items()}
    return {name: figure for name, figure in measured.items() if figure}


def usage_figures(run: Run) -> dict[str, Figure]:
    return {
        name: Figure(entry["value"], None, None, int(entry["n"]), 0, evidence(int(entry["n"]), None))
        for name, entry in run.record.usage.items()
    }


def rows_given(run: Run, metric: str) -> list[Row]:
    """The rows that passed the metric."""
    scale = run.record.metrics[metric]
    return [row for row in run.rows if metric in row.scores and scale.passes(row.scores[metric])]


def evidence(size: int, half_width: float | None) -> Evidence:
    """`size` counts clusters. A figure without an interval is never better than directional."""
    if size < _FEWEST_CLUSTERS or (half_width or 0) > _DIRECTIONAL:
        return "insufficient"
    return "solid" if half_width is not None and half_width <= _SOLID else "directional"


def _groups(rows: Sequence[Row]) -> dict[str, str]:
    return {row.case: row.group for row in rows if row.group}
