"""Rank runs that the comparison rule allows, by the paired intervals of their metric's aggregator."""

from collections.abc import Sequence
from itertools import combinations

from evalcite.core.cases import Cases
from evalcite.core.change import Change, change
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
        (base, head): change(entrants[base], entrants[head], metric, scale, alpha=each)
        for base, head in combinations(range(len(entrants)), 2)
    }
    if not scale.better or not any(map(_has_interval, changes.values())):
        return None
    verdicts = {pair: found.verdict for pair, found in changes.items() if found and _counts(found)}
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
    changes = (change(other, first, metric, scale, alpha=each, macro=macro) for other in others)
    return bool(others and scale.better) and all(
        found and _counts(found) and found.verdict == "improved" for found in changes
    )


def _counts(found: Change) -> bool:
    """A judge alone wins nothing among figures that people have corrected."""
    return not (found.judged and found.judged.is_outranked)


def _has_interval(found: Change | None) -> bool:
    return bool(found and (found.low is not None or found.high is not None))
