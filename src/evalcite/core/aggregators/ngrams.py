"""BLEU and chrF, from sacreBLEU's counts of n-grams and at its default settings.

The arithmetic is here so that reading a run needs no sacreBLEU, which is slow to load and may change.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import exp, prod, sqrt

from evalcite.core.aggregators import sums
from evalcite.core.aggregators.jackknifed import Estimate, Jackknifed
from evalcite.core.aggregators.sums import Counts
from evalcite.core.cases import Cases
from evalcite.core.run import stored_score
from evalcite.core.scale import Scale
from evalcite.core.statistics import as_scores, column


@dataclass(frozen=True)
class Ngrams(Jackknifed[Counts]):
    statistics: Sequence[str]
    """In sacreBLEU's order."""
    function: Callable[[Counts], float]

    def scores(self, metric: str, counts: Counts) -> dict[str, float]:
        """What a row holds."""
        named = dict(zip(self.statistics, counts, strict=True))
        return as_scores(metric, stored_score(self.function(counts)), named)

    def at_worst(self, scores: Mapping[str, float], metric: str) -> dict[str, float]:
        matched = {column(metric, name) for name in self.statistics if name.startswith("matched")}
        return {name: 0 if name in matched else value for name, value in scores.items()}

    def by_case(self, cases: Cases, metric: str, scale: Scale) -> Mapping[str, Counts]:
        return sums.by_case(cases, metric, self.statistics)

    def estimate(self, clusters: Sequence[Sequence[Counts]], scale: Scale) -> Estimate:
        whole, rests = sums.whole_and_rests(clusters)
        return Estimate(self.function(whole), list(map(self.function, rests)), len(clusters))


def _bleu(counts: Counts) -> float:
    """An order without a match counts as half a match, and the next such as a quarter."""
    length, wanted, matched, said = counts[0], counts[1], counts[2:6], counts[6:]
    if not (hits := prod(matched)):
        missed = sum(not each for each in matched)
        hits = any(matched) * prod(filter(None, matched)) / 2 ** (missed * (missed + 1) / 2)
    if not (tries := prod(said)):
        return 0.0
    brevity = exp(1 - wanted / length) if length < wanted else 1
    return 100 * brevity * sqrt(sqrt(hits / tries))


def _chrf(counts: Counts) -> float:
    """F2 of the mean precision and recall, over the orders that both sides have."""
    precision = recall = orders = 0.0
    for said, wanted, matched in zip(counts[::3], counts[1::3], counts[2::3], strict=True):
        if said and wanted:
            precision, recall, orders = precision + matched / said, recall + matched / wanted, orders + 1
    return 500 * precision * recall / (4 * precision + recall) / orders if precision else 0.0


BLEU = Ngrams(
    ("length", "wanted", *(f"{kind}{n}" for kind in ("matched", "said") for n in range(1, 5))), _bleu
)
CHRF = Ngrams([f"{kind}{n}" for n in range(1, 7) for kind in ("said", "wanted", "matched")], _chrf)
