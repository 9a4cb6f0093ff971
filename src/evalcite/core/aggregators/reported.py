"""A value that another program worked out. One row holds it, with whatever the source says of its sample."""

from collections.abc import Mapping
from statistics import NormalDist
from typing import NamedTuple

from evalcite.core.aggregators.base import Aggregate, Delta
from evalcite.core.cases import Cases
from evalcite.core.run import Row
from evalcite.core.scale import Scale
from evalcite.core.statistics import column
from evalcite.stats.intervals import share_interval


class Reported(NamedTuple):
    """A value, and only what the source itself states beside it."""

    value: float
    n: float | None = None
    stderr: float | None = None
    low: float | None = None
    high: float | None = None
    """With `low`, a 95% interval."""


def row(values: Mapping[str, Reported], stratum: str = "") -> Row:
    """A run's first row is that of the whole, even if it is empty. A row for each stratum may follow."""
    scores = {
        _column(metric, part): float(number)
        for metric, reported in values.items()
        for part, number in reported._asdict().items()
        if number is not None
    }
    return Row(stratum, scores, stratum=stratum)


def aggregate(cases: Cases, metric: str, scale: Scale, alpha: float) -> Aggregate | None:
    if not (found := read(cases, metric)):
        return None
    n = int(found.n) if found.n else None
    if not (bounds := _interval(found, scale, alpha)):
        return Aggregate(found.value, n=n, clusters=n or 0)
    half_width = (bounds[1] - bounds[0]) / 2 / (scale.range[1] - scale.range[0]) if scale.range else None
    return Aggregate(found.value, *bounds, n, n or 0, half_width)


def subtract(
    base: Cases, head: Cases, metric: str, scale: Scale, alpha: float, continuity: float
) -> Delta | None:
    """Equal values are not `unchanged`: cases may have moved both ways."""
    before, after = read(base, metric), read(head, metric)
    return Delta(after.value - before.value) if before and after else None


def read(cases: Cases, metric: str) -> Reported | None:
    """The strata's values are never combined: only the source knows how to weigh them."""
    own = cases.rows if len(cases.rows) == 1 else [each for each in cases.rows if not each.stratum]
    if not own or metric not in (scores := own[0].scores):
        return None
    return Reported(scores[metric], *(scores.get(_column(metric, part)) for part in Reported._fields[1:]))


def _interval(found: Reported, scale: Scale, alpha: float) -> tuple[float, float] | None:
    """The source's own, or that of its standard error, or that of its count.

    A count is enough only for a metric with a range, which is taken to be a mean of scores in that range.
    No such mean varies more than one of passes and fails, so theirs is the interval that it gets.
    """
    if found.low is not None and found.high is not None:
        return found.low, found.high
    floor, ceiling = scale.range or (float("-inf"), float("inf"))
    if not floor <= found.value <= ceiling:
        return None
    if found.stderr:
        reach = NormalDist().inv_cdf(1 - alpha / 2) * abs(found.stderr)
        return max(found.value - reach, floor), min(found.value + reach, ceiling)
    if not (found.n and scale.range):
        return None
    low, high = share_interval((found.value - floor) / (ceiling - floor), found.n, alpha)
    return floor + low * (ceiling - floor), floor + high * (ceiling - floor)


def _column(metric: str, part: str) -> str:
    return metric if part == "value" else column(metric, part)
