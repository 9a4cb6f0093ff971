"""A figure: a value with its interval, denominator and evidence label."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import fsum
from typing import Literal, NamedTuple

from evalcite.core.run import Row, Run
from evalcite.core.scale import Scale
from evalcite.stats.intervals import ALPHA, clustered, mean_interval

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


def case_scores(rows: Iterable[Row], metric: str) -> dict[str, CaseScore]:
    """The score of each case to which the metric applies."""
    repeats: dict[str, list[Row]] = {}
    for row in rows:
        if metric in row.scores:
            repeats.setdefault(row.case, []).append(row)
    return {
        case: CaseScore(
            fsum([row.scores[metric] for row in its]) / len(its),
            (its[0].group, "") if its[0].group else ("", case),
        )
        for case, its in repeats.items()
    }


def measure(rows: Sequence[Row], metric: str, scale: Scale, alpha: float = ALPHA) -> Figure | None:
    """The metric over these rows, or None if it applies to none of them."""
    scores = list(case_scores(rows, metric).values())
    if not scores:
        return None
    n, total = len(scores), fsum(score.value for score in scores)
    errors = len({row.case for row in rows if row.error and (metric in row.scores or not scale.range)})
    if not scale.range:
        clusters = len({score.cluster for score in scores})
        return Figure(total / n, None, None, n, errors, evidence(clusters, None))
    floor, width = scale.range[0], scale.range[1] - scale.range[0]
    sample = clustered((score.cluster, (score.value - floor) / width) for score in scores)
    low, high = mean_interval(sample, alpha)
    counted = scale.is_rate and all(score.value in (0, 1) for score in scores)
    label = evidence(len(sample), (high - low) / 2)
    return Figure(
        total / n,
        floor + low * width,
        floor + high * width,
        n,
        errors,
        label,
        int(total) if counted else None,
    )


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


def evidence(clusters: int, half_width: float | None) -> Evidence:
    """A figure without an interval is never better than directional."""
    if clusters < _FEWEST_CLUSTERS or (half_width or 0) > _DIRECTIONAL:
        return "insufficient"
    return "solid" if half_width is not None and half_width <= _SOLID else "directional"
