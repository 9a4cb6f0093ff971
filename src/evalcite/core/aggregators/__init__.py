"""The ways in which a metric's rows become one number. `Scale.aggregator` names a metric's."""

from evalcite.core.aggregators import mean, ratio, reported
from evalcite.core.aggregators.base import Aggregator

AGGREGATORS: dict[str, Aggregator] = {"mean": mean, "ratio": ratio, "reported": reported}
