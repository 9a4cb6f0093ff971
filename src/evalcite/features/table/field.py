"""Which entries of one kind may be ranked together. The comparison rule decides for every pair."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

from evalcite.core.pipeline import PARAMS
from evalcite.core.rule import SCORING, obstacles, varied
from evalcite.features.table.entries import Entry

CHOSEN = ("model", "prompt")
"""What a table is there to choose. Its rows name both."""


class Refusal(NamedTuple):
    entry: Entry
    rival: Entry
    """One of those that are ranked."""
    differs: list[str]


def split(entries: Sequence[Entry], vary: Collection[str]) -> tuple[list[Entry], list[Refusal]]:
    """The most entries that were found comparable with each other, and why each of the others is not.

    Among sets of one size, that with the latest run is taken.
    """
    differing = cache(lambda one, other: differences(entries[one], entries[other], vary))

    def grown(first: int) -> list[int]:
        members = [first]
        for other in range(len(entries)):
            if other != first and not any(differing(*sorted((member, other))) for member in members):
                members.append(other)
        return sorted(members)

    latest_first = sorted(range(len(entries)), key=lambda at: entries[at].run.record.time, reverse=True)
    ranked = max(map(grown, latest_first), key=len, default=[])
    refusals = []
    for other in sorted(set(range(len(entries))) - set(ranked)):
        reasons = {rival: found for rival in ranked if (found := differing(*sorted((rival, other))))}
        rival = min(reasons, key=lambda rival: len(reasons[rival]))
        refusals.append(Refusal(entries[other], entries[rival], reasons[rival]))
    return [entries[at] for at in ranked], refusals


def differences(one: Entry, other: Entry, vary: Collection[str]) -> list[str]:
    """What the rule holds against the pair. Either the setup varies or the code, and never both."""
    base, head = one.run.record, other.run.record
    if base.pipeline and head.pipeline:  # Its params are all that tells one such model from another.
        found = obstacles(base, head, [PARAMS, *vary] if PARAMS in obstacles(base, head) or vary else ())
    else:
        free = {*CHOSEN, *vary, *(axis for axis in one.found.axes if axis in other.found.axes)}
        found = obstacles(base, head, [name for name in varied(base, head) if name in free])
    units = {one.scale.unit, other.scale.unit} - {""}
    is_rescaled = one.scale.definition() != other.scale.definition() or len(units) > 1
    return [*found, SCORING] if is_rescaled and SCORING not in found else found
