"""What an aggregator gives. `core.figure` adds the evidence label to it, and `core.change` the verdict."""

from typing import Literal, NamedTuple, Protocol

from evalcite.core.cases import Cases
from evalcite.core.correction import Judged
from evalcite.core.scale import Scale

FEWEST_CLUSTERS = 20

NoInterval = Literal[
    "macro",
    "few_clusters",
    "few_denominators",
    "few_numerators",
    "few_counted",
    "small_class",
    "small_side",
    "unwanted_class",
    "one_cluster",
    "no_range",
    "outside_range",
    "negative",
    "unbounded",
]
"""Why a metric that can have an interval has none on these cases. `output.figures` words each."""


class Aggregate(NamedTuple):
    value: float
    low: float | None = None
    high: float | None = None
    n: int | None = None
    clusters: int = 0
    """How many independent units are behind it: groups, and cases that have no group."""
    half_width: float | None = None
    """Of the interval, as a share of the metric's range."""
    passed: int | None = None
    approximate: bool = False
    """The interval may cover less than it says, as the metric has no bound on what one case can add."""
    no_interval: NoInterval | None = None
    judged: Judged | None = None


class Delta(NamedTuple):
    value: float
    low: float | None = None
    high: float | None = None
    n: int | None = None
    is_unchanged: bool = False
    """No case moved, which says more than a value of 0."""
    approximate: bool = False
    no_interval: NoInterval | None = None
    judged: Judged | None = None


class Aggregator(Protocol):
    """A module or object with these two functions. It may read any scores, such as BLEU's counts."""

    def aggregate(self, cases: Cases, metric: str, scale: Scale, alpha: float) -> Aggregate | None:
        """None if the metric applies to none of the cases, or is not defined on them."""

    def subtract(
        self, base: Cases, head: Cases, metric: str, scale: Scale, alpha: float, continuity: float
    ) -> Delta | None:
        """Head minus base over the cases that both scored, or None if there are none."""
