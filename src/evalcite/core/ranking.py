"""Rank runs that the comparison rule allows, by the paired intervals of their metric's aggregator."""

from collections.abc import Sequence
from itertools import combinations

from evalcite.core.cases import Cases
from evalcite.core.change import Change, between
from evalcite.core.scale import Scale
from evalcite.stats import ranks
from evalcite.stats.intervals import ALPHA
from evalcite.stats.ranks import Rank


def rank(entrants: Sequence[Cases], metric: str, scale: Scale, alpha: float = ALPHA) -> list[Rank] | None:
    """Each one's range of places. None if no pair has an interval, or if neither direction is the better.

    A pair without an interval is won by neither, which can only widen the ranges.
    """
    each = ranks.pair_alpha(len(entrants), alpha)
    changes = {
        (base, head): between(entrants[base], entrants[head], metric, scale, alpha=each)
        for base, head in combinations(range(len(entrants)), 2)
    }
    if not scale.better or not any(map(_has_interval, changes.values())):
        return None
    verdicts = {pair: change.verdict for pair, change in changes.items() if change}
    wins = [
        *((head, base) for (base, head), verdict in verdicts.items() if verdict == "improved"),
        *(pair for pair, verdict in verdicts.items() if verdict == "regressed"),
    ]
    return ranks.ranks(len(entrants), wins)


def leader(
    entrants: Sequence[Cases], metric: str, scale: Scale, alpha: float = ALPHA, *, macro: bool = False
) -> int | None:
    """The one whose rank is 1 and nothing else, if any is. It takes a few pairs, where `rank` takes all."""
    each = ranks.pair_alpha(len(entrants), alpha)

    def beats(head: int, base: int) -> bool:
        change = between(entrants[base], entrants[head], metric, scale, alpha=each, macro=macro)
        return bool(change and change.verdict == "improved")

    if len(entrants) < 2 or not scale.better:
        return None
    best = 0
    for other in range(1, len(entrants)):
        best = best if beats(best, other) else other
    return best if all(beats(best, other) for other in range(best)) else None


def _has_interval(change: Change | None) -> bool:
    return bool(change and (change.low is not None or change.high is not None))
