"""What a metric's numbers mean."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from evalcite.core.formula import read_formula
from evalcite.core.language import worded


@dataclass(frozen=True)
class Scale:
    range: tuple[float, float] | None = (0.0, 1.0)
    better: Literal["higher", "lower"] | None = "higher"
    """None for a reported metric whose direction nobody has declared."""
    unit: str = ""
    aggregator: str = "mean"
    """A name in `core.aggregators.AGGREGATORS`."""
    formula: str = ""
    """For a corpus metric of the user's own, as `core.formula` reads it."""
    judged: bool = False
    """Whether a judge gave the scores, so that people's labels may correct their mean."""

    @property
    def sign(self) -> int:
        """Multiply a difference by this, and a gain is positive."""
        return -1 if self.better == "lower" else 1

    @property
    def best(self) -> float | None:
        return self.range[self.better == "higher"] if self.range else None

    @property
    def worst(self) -> float | None:
        return self.range[self.better == "lower"] if self.range else None

    @property
    def is_rate(self) -> bool:
        return self.range == (0, 1) and not self.unit

    @property
    def is_reported(self) -> bool:
        return self.aggregator == REPORTED.aggregator

    @property
    def is_corpus(self) -> bool:
        """Whether the figure is a function of the cases' statistics, and no mean of their scores."""
        return self.aggregator in ("ratio", "edits", "bleu", "chrf", "macro_f1", "auc", "formula")

    @property
    def is_amount(self) -> bool:
        """Whether it is a figure of what the cases use up, such as time or money."""
        return self.aggregator in ("amount", "p95", "per_success")

    @property
    def has_interval(self) -> bool:
        """Whether enough cases give it one."""
        is_ratio = read_formula(self.formula).is_ratio if self.formula else self.is_corpus
        return bool(self.range) or is_ratio or self.is_amount

    @property
    def has_passes(self) -> bool:
        """Whether one case can pass it. A class is right or wrong, but no sentence passes BLEU."""
        return bool(self.range) and (not self.is_corpus or self.aggregator == "macro_f1")

    def may_be_rate(self, *values: float) -> bool:
        """Whether these may be written as percentages. Of a reported metric only they themselves can tell."""
        is_unknown = self.is_reported and not self.range and not self.unit
        return (
            self.is_rate
            or self.aggregator == "edits"
            or (is_unknown and all(0 <= value <= 1 for value in values))
        )

    def why_no_passes(self, metric: str) -> str:
        """The opening of an error, for when `has_passes` is false."""
        why = (
            worded("is a figure of all the cases together", "是由全部用例共同算出的数字")
            if self.is_corpus
            else worded("has no range", "没有取值范围")
        )
        return worded(
            f"`{metric}` {why}, so no case can be said to pass it.",
            f"`{metric}` {why}，因此无法判定单个用例是否通过。",
        )

    def passes(self, score: float) -> bool:
        """A case passes a metric when it has the best score there is."""
        return score == self.best

    def as_dict(self) -> dict[str, Any]:
        """As a run stores it. A mean goes unsaid, as in the records of 0.1.0."""
        unsaid = (("aggregator", "mean"), ("formula", ""), ("judged", False))
        return {key: value for key, value in asdict(self).items() if (key, value) not in unsaid}

    def definition(self) -> dict[str, Any]:
        """What the scale adds to a metric's definition. The unit is only a label."""
        declared = {key: getattr(self, key) for key in ("range", "better", "aggregator", "formula")}
        if self.aggregator == "amount":  # It is the same mean, with an interval.
            del declared["aggregator"]
        return {key: value for key, value in declared.items() if value != getattr(Scale, key)}


REPORTED = Scale(None, None, aggregator="reported")
"""Of a value that another program worked out, until its source or the user declares more."""
