"""The mean of a judge's scores, corrected by people's labels where 20 clusters or more have them."""

from collections.abc import Mapping
from dataclasses import replace
from math import fsum
from statistics import fmean
from typing import NamedTuple

from evalcite.core.aggregators import mean
from evalcite.core.aggregators.base import FEWEST_CLUSTERS, Aggregate, Aggregator, Delta
from evalcite.core.cases import Cases
from evalcite.core.correction import PEOPLE, PICKED, RATERS, REPLY, Judged, is_corrected
from evalcite.core.scale import Scale
from evalcite.core.statistics import column
from evalcite.stats.correction import Labelled, LabelledSample, agreement

_Values = Mapping[str, float]


class Correcting(NamedTuple):
    by_judge: Aggregator
    """It gives the uncorrected figure. Only the pooled mean is ever corrected."""

    def aggregate(self, cases: Cases, metric: str, scale: Scale, alpha: float) -> Aggregate | None:
        if not (raw := self.by_judge.aggregate(cases, metric, scale, alpha)) or not scale.range:
            return raw
        people = cases.values(column(metric, PEOPLE))
        judged = _described(raw.value, len(people), [cases], metric, scale.range)
        sample = self._sample([cases], metric, people, cases.values(metric), scale.range)
        if not sample:
            return raw._replace(judged=judged)
        low, high = sample.interval(alpha)
        clusters, half = len(cases.clusters(people)), (high - low) / 2 / (scale.range[1] - scale.range[0])
        return Aggregate(sample.value, low, high, raw.n, clusters, half, judged=_corrected(judged, sample))

    def subtract(
        self, base: Cases, head: Cases, metric: str, scale: Scale, alpha: float, continuity: float
    ) -> Delta | None:
        raw = self.by_judge.subtract(base, head, metric, scale, alpha, continuity)
        if not raw or not scale.range:
            return raw
        people = mean.moves(base, head, column(metric, PEOPLE))
        judged = _described(raw.value, len(people), [base, head], metric, scale.range)
        sample = self._sample([base, head], metric, people, mean.moves(base, head, metric), scale.range)
        if not sample:
            return raw._replace(judged=judged)
        # A judge that sees no change may be blind to it. Only the same replies show that there is none.
        has_moved = any(people.values()) or any(mean.moves(base, head, column(metric, REPLY)).values())
        is_unchanged, (low, high) = raw.is_unchanged and not has_moved, sample.interval(alpha)
        judged = _corrected(judged, sample)
        if low <= 0 <= high and not is_unchanged:
            judged = replace(judged, more_labels=sample.more_needed(_excludes_zero, alpha))
        return Delta(sample.value, low, high, raw.n, is_unchanged, judged=judged)

    def _sample(
        self, sides: list[Cases], metric: str, people: _Values, judge: _Values, ends: tuple[float, float]
    ) -> LabelledSample | None:
        if self.by_judge is not mean or len(clusters := sides[-1].clusters(people)) < FEWEST_CLUSTERS:
            return None
        # Scores may be supposed for unjudged cases. No judge gave them, so none is corrected.
        replied = set(judge).intersection(*(side.values(column(metric, REPLY)) or judge for side in sides))
        own = [score for case, score in judge.items() if case in replied]
        labelled = (
            Labelled(fsum(people[case] for case in each), fsum(judge[case] for case in each), len(each))
            for each in clusters
        )
        sample = LabelledSample.of(labelled, fsum(own), len(own), ends, is_paired=len(sides) > 1)
        return sample.beside([score for case, score in judge.items() if case not in replied])


def _described(raw: float, labels: int, sides: list[Cases], metric: str, ends: tuple[float, float]) -> Judged:
    def pairs(name: str) -> list[tuple[float, float]]:
        labelled = column(metric, name)
        rows = (row for side in sides for row in side.rows if labelled in row.scores)
        return [(row.scores[labelled], row.scores[metric]) for row in rows if not row.has_no_reply]

    sampled, picked = (
        agreement(own, ends[1] - ends[0]) if own else None for own in map(pairs, (PEOPLE, PICKED))
    )
    raters = [share for side in sides for share in side.values(column(metric, RATERS)).values()]
    return Judged(
        raw,
        labels,
        sampled.share if sampled else None,
        sampled.kappa if sampled else None,
        corrected=False,
        rater_agreement=fmean(raters) if raters else None,
        picked=len({case for side in sides for case in side.values(column(metric, PICKED))}),
        picked_agreement=picked.share if picked else None,
        is_outranked=any(is_corrected(side.rows, metric) for side in sides),
    )


def _corrected(judged: Judged, sample: LabelledSample) -> Judged:
    return replace(judged, corrected=True, is_outranked=False, sample=sample)


def _excludes_zero(low: float, high: float) -> bool:
    return not low <= 0 <= high
