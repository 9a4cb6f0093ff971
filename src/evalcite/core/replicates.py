"""Widen any aggregator's intervals for replicates: copies of a system that differ as wholes."""

from dataclasses import replace
from math import inf
from statistics import stdev

from evalcite.core.aggregators import aggregator_of
from evalcite.core.aggregators.base import Aggregate, Delta
from evalcite.core.cases import Cases
from evalcite.core.scale import Scale
from evalcite.stats.intervals import ALPHA
from evalcite.stats.replicates import Spread, reach, widened


def spread(cases: Cases, metric: str, scale: Scale, macro: bool = False) -> Spread | None:
    """None unless two replicates or more have a figure."""
    if not cases.replicates:
        return None
    aggregator = aggregator_of(replace(scale, judged=False), macro)  # A few labels would add their own noise.
    found = (aggregator.aggregate(own, metric, scale, ALPHA) for own in cases.replicates)
    values = [each.value for each in found if each]
    return Spread(round(stdev(values), 12), len(values)) if len(values) > 1 else None


def wider_figure(found: Aggregate, between: Spread, scale: Scale, alpha: float) -> Aggregate:
    by, (floor, ceiling) = reach([between], alpha), scale.range or (0, inf)
    low, high = widened(found.low, found.value, by, floor), widened(found.high, found.value, by, ceiling)
    if found.half_width is None or low is None or high is None:
        return found._replace(low=low, high=high)
    return found._replace(low=low, high=high, half_width=(high - low) / 2 / (ceiling - floor))


def wider_change(found: Delta, base: Spread | None, head: Spread | None, scale: Scale, alpha: float) -> Delta:
    if found.low is None or found.high is None or not (by := reach([base, head], alpha)):
        return found
    centre, most = (found.low + found.high) / 2, scale.range[1] - scale.range[0] if scale.range else inf
    return found._replace(
        low=widened(found.low, centre, by, -most), high=widened(found.high, centre, by, most)
    )
