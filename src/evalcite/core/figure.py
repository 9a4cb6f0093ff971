"""A figure: a value with its interval, denominator and evidence label."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from evalcite.core import replicates
from evalcite.core.aggregators import aggregator_of
from evalcite.core.aggregators.base import FEWEST_CLUSTERS, NoInterval
from evalcite.core.cases import Cases
from evalcite.core.correction import Judged
from evalcite.core.fields import internal, only_if, optional
from evalcite.core.run import FIRST_ATTEMPT, PASS, REPLIES, UNJUDGED, UNREADABLE, Row, Run
from evalcite.core.scale import Scale
from evalcite.stats.intervals import ALPHA

Evidence = Literal["solid", "directional", "insufficient"]

_SOLID, _DIRECTIONAL = 0.05, 0.15
_READ_AN_ANSWER = (PASS, FIRST_ATTEMPT, "exact_match", "f1", "macro_f1", "auc")


@dataclass(frozen=True)
class Figure:
    """A reported figure has only what its source gives, and a mean without a range has no interval."""

    value: float
    low: float | None
    high: float | None
    n: int | None
    """Cases, not repeats."""
    errors: int | None
    """Cases with an error in any repeat."""
    evidence: Evidence
    passed: int | None = internal(compare=True, default=None)
    """The numerator, where every case scored 0 or 1."""
    replies: Mapping[str, int] = internal(compare=True, default_factory=dict)
    """The rows behind it that were cut off, filtered or unreadable. A count of 0 is left out."""
    unjudged: int = 0
    """Rows on which the grader, and not the system, failed. They are outside the value and `n`."""
    approximate: bool = only_if("approximate", default=False)
    """Whether the interval may cover less than it says."""
    no_interval: NoInterval | None = optional()
    """Why these cases allow no interval."""
    s: float | None = optional()
    """The standard deviation of the replicates' own figures. The interval allows for it."""
    unmetered: int = only_if("unmetered", default=0)
    """For an amount, the replies that did not say what they used. They are outside the value and `n`."""
    judged: Judged | None = optional()
    """For a judged metric: the judge's own figure, and how far people's labels bear it out."""

    @property
    def is_thin(self) -> bool:
        """Whether it lacks the interval that other cases would give it."""
        return self.no_interval not in (None, "no_range")

    @property
    def counts(self) -> dict[str, int]:
        """What a footnote counts beside the errors. A count of 0 is left out."""
        counts = {**self.replies, UNJUDGED: self.unjudged, "unmetered": self.unmetered}
        return {kind: count for kind, count in counts.items() if count}

    @property
    def cases(self) -> int:
        """`n`, for code that never meets a reported figure."""
        if self.n is None:
            raise ValueError("a reported figure has no count of cases")
        return self.n


class CaseScore(NamedTuple):
    """A case's score, averaged over its repeats."""

    value: float
    cluster: tuple[str, str]


def case_scores(rows: Sequence[Row], metric: str) -> dict[str, CaseScore]:
    """The score of each case to which the metric applies, with its cluster."""
    cases = Cases(rows)
    return {
        case: CaseScore(value, (cases.groups[case], "") if case in cases.groups else ("", case))
        for case, value in cases.values(metric).items()
    }


def measure(
    rows: Sequence[Row] | Cases, metric: str, scale: Scale, alpha: float = ALPHA, *, macro: bool = False
) -> Figure | None:
    """The metric over these rows, or with `macro` its mean over their strata. None if it applies to none."""
    return _measure(Cases.of(rows), metric, scale, alpha, macro)


def figures(run: Run, rows: Sequence[Row] | None = None) -> dict[str, Figure]:
    """Every metric of the run, over all of its rows or over some."""
    measured: dict[str, Figure | None] = run.measured if rows is None else {}
    if not measured:
        cases = Cases(run.rows if rows is None else rows)
        measured |= {name: _measure(cases, name, scale, ALPHA) for name, scale in run.record.metrics.items()}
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
    if size < FEWEST_CLUSTERS or (half_width or 0) > _DIRECTIONAL:
        return "insufficient"
    return "solid" if half_width is not None and half_width <= _SOLID else "directional"


def _measure(cases: Cases, metric: str, scale: Scale, alpha: float, macro: bool = False) -> Figure | None:
    if not (found := aggregator_of(scale, macro).aggregate(cases, metric, scale, alpha)):
        return None
    if between := replicates.spread(cases, metric, scale, macro):
        found = replicates.wider_figure(found, between, scale, alpha)
    touched = (row for row in cases.errors if row.has_error_in(metric))
    failed = {row.case for row in touched if metric in row.scores or not scale.range}
    errors = None if scale.is_reported else len(failed)
    label, replies = evidence(found.clusters, found.half_width), _replies(cases, metric)
    unjudged = cases.unjudged.count(metric)
    unmetered = sum(row.is_unmetered(metric) for row in cases.rows) if scale.is_amount else 0
    caveats = found.approximate, found.no_interval, between.s if between else None, unmetered, found.judged
    return Figure(
        found.value, found.low, found.high, found.n, errors, label, found.passed, replies, unjudged, *caveats
    )


def _replies(cases: Cases, metric: str) -> dict[str, int]:
    if not cases.marked:
        return {}
    counts = Counter(row.reply for row in cases.marked if metric in row.scores)
    kinds = (kind for kind in REPLIES if kind != UNREADABLE or metric in _READ_AN_ANSWER)
    return {kind: counts[kind] for kind in kinds if counts[kind]}
