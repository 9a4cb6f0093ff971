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
    verdicts = {pair: change.verdict for pair, change in changes.items() if change and _counts(change)}
    wins = [
        *((head, base) for (base, head), verdict in verdicts.items() if verdict == "improved"),
        *(pair for pair, verdict in verdicts.items() if verdict == "regressed"),
    ]
    return ranks.ranks(len(entrants), wins)


def leads(
    entrants: Sequence[Cases], metric: str, scale: Scale, alpha: float = ALPHA, *, macro: bool = False
) -> bool:
    """Whether the first would have the rank 1 and no other. With the runner-up next, one pair often tells."""
    (first, *others), each = entrants, ranks.pair_alpha(len(entrants), alpha)
    changes = (between(other, first, metric, scale, alpha=each, macro=macro) for other in others)
    return bool(others and scale.better) and all(
        change and _counts(change) and change.verdict == "improved" for change in changes
    )


def _counts(change: Change) -> bool:
    """A judge alone wins nothing among figures that people have corrected."""
    return not (change.judged and change.judged.is_outranked)


def _has_interval(change: Change | None) -> bool:
    return bool(change and (change.low is not None or change.high is not None))
