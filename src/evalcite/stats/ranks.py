"""Ranks as ranges, which hold for all entrants together. docs/statistics.md gives the method."""

from collections import Counter
from collections.abc import Iterable
from math import comb

Rank = tuple[int, int]
"""The best and the worst place that an entrant may have."""


def pair_alpha(count: int, alpha: float) -> float:
    """The share of alpha that each pair among so many entrants gets."""
    return alpha / max(comb(count, 2), 1)


def ranks(count: int, wins: Iterable[tuple[int, int]]) -> list[Rank]:
    """`wins` holds the (winner, loser) of each pair whose interval at `pair_alpha` leaves out zero."""
    decided = list(wins)
    won, lost = Counter(winner for winner, _ in decided), Counter(loser for _, loser in decided)
    return [(1 + lost[entrant], count - won[entrant]) for entrant in range(count)]
