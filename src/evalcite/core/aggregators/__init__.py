"""The ways in which a metric's rows become one number. `Scale.aggregator` names a metric's."""

from evalcite.core.aggregators import mean, ratio, reported
from evalcite.core.aggregators.base import Aggregator
from evalcite.core.aggregators.macro import Macro
from evalcite.core.scale import Scale

AGGREGATORS: dict[str, Aggregator] = {"mean": mean, "ratio": ratio, "reported": reported}


def aggregator_of(scale: Scale, macro: bool = False) -> Aggregator:
    """With `macro`, the one that gives the metric's mean over strata."""
    return Macro(AGGREGATORS[scale.aggregator]) if macro else AGGREGATORS[scale.aggregator]
