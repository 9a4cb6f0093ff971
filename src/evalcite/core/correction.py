"""People's labels as a run holds them, and what a judged figure says of them.

They are statistics of the metric, so that they are stored and proved as its scores are.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from evalcite.core.fields import internal, only_if, optional
from evalcite.core.run import Row, Run
from evalcite.core.statistics import column
from evalcite.stats.correction import LabelledSample

PEOPLE = "people"
"""The raters' mean label, on a row of the random sample."""
PICKED = "picked"
"""The same on any other row."""
RATERS = "raters"
"""How well they agree, on a row that several labelled."""
REPLY = "reply"
"""A number that stands for the reply, on each scored row of a run that has labels enough to correct it."""

LABELS = "labels"
"""What has changed since a run that has other labels than its tree."""
LABELLED = "labelled"
"""In a run's origin: for each metric, the hash of the label files that it was given."""


@dataclass(frozen=True)
class Judged:
    """How a figure or a change stands to its judge."""

    raw: float
    """By the judge alone."""
    labels: int
    """The cases of the random sample that are labelled. For a change, on both sides."""
    agreement: float | None
    kappa: float | None
    """Both are between the judge and people, on those cases."""
    corrected: bool
    """Whether the labels were enough to correct the value and its interval."""
    rater_agreement: float | None = optional()
    """Between people, on the replies that several labelled."""
    picked: int = only_if("picked", default=0)
    """Labelled cases outside the random sample. They correct nothing."""
    picked_agreement: float | None = optional()
    more_labels: int | None = optional()
    """For an inconclusive change: about how many more on each side would settle it, if any would."""
    is_outranked: bool = internal(default=False)
    """It is uncorrected, though a run behind it has a corrected figure, which may well say otherwise."""
    sample: LabelledSample | None = internal(default=None)


def is_corrected(rows: Iterable[Row], metric: str) -> bool:
    """Whether these rows are of a run whose figure is corrected."""
    return column(metric, REPLY) in next((row.scores for row in rows if metric in row.scores), ())


def labelled_rows(run: Run) -> int:
    """The rows of its random samples, over all its metrics."""
    names = [column(metric, PEOPLE) for metric in run.record.origin.get(LABELLED, ())]
    return sum(name in row.scores for name in names for row in run.rows)


def unlabelled(run: Run) -> Run:
    """The run as its judges left it."""
    if not (metrics := run.record.origin.get(LABELLED)):
        return run
    ours = {column(metric, name) for metric in metrics for name in (PEOPLE, PICKED, RATERS, REPLY)}
    rows = [replace(row, scores={k: v for k, v in row.scores.items() if k not in ours}) for row in run.rows]
    record, judges = run.record, run.record.recipe.judges
    scales = {name: replace(scale, judged=name in judges) for name, scale in record.metrics.items()}
    origin = {key: value for key, value in record.origin.items() if key != LABELLED}
    return Run(replace(record, metrics=scales, origin=origin), rows)
