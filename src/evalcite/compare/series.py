"""Split a track's history into series, in each of which every run may be compared with every other."""

from collections.abc import Sequence
from typing import NamedTuple

from evalcite.core.identity import canonical
from evalcite.core.rule import obstacles
from evalcite.core.run import Record


class Place(NamedTuple):
    series: int
    differs: Sequence[str]
    """The fields whose change made this run the first of its series."""


def places(records: Sequence[Record]) -> list[Place]:
    """Both lists are newest first.

    Neighbours alone would not do: a run that reports no served model is comparable with two that disagree.
    """
    found, series = [], 1
    members: dict[bytes, Record] = {}
    for record in reversed(records):
        recipe = canonical(record.recipe.as_dict())
        others = () if recipe in members else members.values()
        differs = list(dict.fromkeys(name for other in others for name in obstacles(other, record)))
        if differs:
            series, members = series + 1, {}
        members[recipe] = record
        found.append(Place(series, differs))
    return found[::-1]
