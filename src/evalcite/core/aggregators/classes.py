"""Macro-F1 and AUC. A row holds a class and a prediction, and a case's repeats share its weight."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from math import fsum, inf
from typing import NamedTuple

from evalcite.core.aggregators.jackknifed import Estimate, Jackknifed, typical_size
from evalcite.core.cases import Cases
from evalcite.core.scale import Scale
from evalcite.core.statistics import as_scores, column

_CLASS, PREDICTED = "class", "predicted"
_FEWEST_FOR_F1, _FEWEST_FOR_AUC = 5, 6


class _Guess(NamedTuple):
    truth: float
    predicted: float | None
    """None for an error, or for a reply that could not be read."""
    weight: float


_Guesses = Sequence[_Guess]


class _OfClasses(Jackknifed[_Guesses]):
    moves_in_steps = True

    def at_worst(self, scores: Mapping[str, float], metric: str) -> dict[str, float]:
        return {name: value for name, value in scores.items() if name != column(metric, PREDICTED)}

    def by_case(self, cases: Cases, metric: str, scale: Scale) -> Mapping[str, _Guesses]:
        truth, predicted = column(metric, _CLASS), column(metric, PREDICTED)
        repeats = defaultdict(list)
        for row in cases.rows:
            if truth in row.scores:
                repeats[row.case].append(row.scores)
        return {
            case: [_Guess(scores[truth], scores.get(predicted), 1 / len(own)) for scores in own]
            for case, own in repeats.items()
        }


class MacroF1(_OfClasses):
    """The mean F1 of the classes that are wanted or predicted, as in scikit-learn."""

    def scores(self, metric: str, truth: int, predicted: int | None) -> dict[str, float]:
        """What a row holds. The case alone scores 1 if it is right."""
        return _scores(metric, truth == predicted, truth, predicted)

    def estimate(self, clusters: Sequence[Sequence[_Guesses]], scale: Scale) -> Estimate:
        whole = _tallies(chain.from_iterable(chain.from_iterable(clusters)))
        f1 = {name: _f1(*tally) for name, tally in whole.items()}
        total = fsum(f1.values())
        if (fewest := round(min(wanted for _, wanted, _ in whole.values()))) < _FEWEST_FOR_F1:
            return Estimate(total / len(f1), lack="small_class" if fewest else "unwanted_class")
        without = []
        for members in clusters:
            rest = total
            for name, own in _tallies(chain.from_iterable(members)).items():
                hits, wanted, said = (all_ - part for all_, part in zip(whole[name], own, strict=True))
                if wanted < 0.5:
                    return Estimate(total / len(f1), lack="one_cluster")
                rest += _f1(hits, wanted, said) - f1[name]
            without.append(rest / len(f1))
        return Estimate(total / len(f1), without, len(f1) * fewest / typical_size(clusters))


class Auc(_OfClasses):
    """The share of pairs of a positive and a negative case that are in the right order. A tie is half."""

    def scores(self, metric: str, is_positive: bool, predicted: float | None) -> dict[str, float]:
        """What a row holds. One case has no AUC, so its own score is 1 if it has a prediction."""
        return _scores(metric, predicted is not None, is_positive, predicted)

    def estimate(self, clusters: Sequence[Sequence[_Guesses]], scale: Scale) -> Estimate | None:
        each = [list(chain.from_iterable(members)) for members in clusters]
        whole = _Ranking(list(chain.from_iterable(each)))
        if not (fewest := round(min(whole.positives, whole.negatives))):
            return None
        value = min(whole.wins / (whole.positives * whole.negatives), 1)
        if fewest < _FEWEST_FOR_AUC:
            return Estimate(value, lack="small_side")
        without = []
        for guesses in each:
            own = _Ranking(guesses)
            positives, negatives = whole.positives - own.positives, whole.negatives - own.negatives
            if min(positives, negatives) < 0.5:
                return Estimate(value, lack="one_cluster")
            # The pairs within the cluster are taken away twice, once for each of their cases.
            without.append(
                (whole.wins - fsum(map(whole.wins_of, guesses)) + own.wins) / (positives * negatives)
            )
        return Estimate(value, without, fewest / typical_size(clusters))


class _Ranking:
    def __init__(self, guesses: _Guesses) -> None:
        weights: dict[float, list[float]] = defaultdict(lambda: [0.0, 0.0])
        for guess in guesses:
            weights[_place(guess)][bool(guess.truth)] += guess.weight
        self._below: dict[float, tuple[float, float]] = {}
        self.negatives = self.positives = self.wins = 0.0
        for place, (negatives, positives) in sorted(weights.items()):
            self._below[place] = self.negatives + negatives / 2, self.positives + positives / 2
            self.wins += positives * self._below[place][0]
            self.negatives += negatives
            self.positives += positives

    def wins_of(self, guess: _Guess) -> float:
        """The pairs in the right order that it is part of."""
        negatives, positives = self._below[_place(guess)]
        return guess.weight * (negatives if guess.truth else self.positives - positives)


def _place(guess: _Guess) -> float:
    """Without a prediction, a case is on the wrong side of every other."""
    return guess.predicted if guess.predicted is not None else -inf if guess.truth else inf


def _tallies(guesses: Iterable[_Guess]) -> dict[float, list[float]]:
    """How often each class was hit, wanted and said."""
    found: dict[float, list[float]] = defaultdict(lambda: [0.0, 0.0, 0.0])
    for truth, predicted, weight in guesses:
        found[truth][0] += weight * (predicted == truth)
        found[truth][1] += weight
        if predicted is not None:
            found[predicted][2] += weight
    return found


def _f1(hits: float, wanted: float, said: float) -> float:
    return 2 * hits / (wanted + said)


def _scores(metric: str, alone: bool, truth: int, predicted: float | None) -> dict[str, float]:
    return as_scores(
        metric, float(alone), {_CLASS: truth} | ({} if predicted is None else {PREDICTED: predicted})
    )


MACRO_F1, AUC = MacroF1(), Auc()
