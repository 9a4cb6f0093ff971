"""A way forward from a refusal, or the reason why aligning is none."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from evalcite.core.run import Run
from evalcite.runs.sides import Side
from evalcite.runs.state import Result

Way = Literal[
    "align",  # Aligning will work.
    "alone",  # One side is stale, and the other has no result.
    "behind",  # The workspace's result is stale or altered.
    "experiment",  # More differs than was declared with --vary.
    "failed",
    "force",  # The head reuses a service's responses that are no newer than the base's.
    "ids",  # The runs themselves are comparable, though one is stale.
    "imported",
    "kind",
    "live",
    "lost",  # No commit holds what a run was made from.
    "pull",  # The base's responses are not at hand.
    "reimport",  # An earlier importer read a field otherwise.
    "remote",
    "replay",  # Only the base's own run, made again, can show whether a service has changed.
    "scorer",  # It gives two scores to one reply even now.
    "served",
    "shared",  # The runs are comparable on the cases that they share.
    "shared_ids",  # So are the runs as they were recorded, though one is stale.
    "sound",  # An earlier commit holds a run that is not altered.
    "uncommitted",
    "unsound",  # None does.
    "upstream",  # A commit holds weights that its own pipeline would make anew.
    "vary",
]


class Remedy(Struct, frozen=True):
    way: Way
    detail: str = ""
    vary: Sequence[str] = ()
    """The fields to vary in the command that is offered, or for `reimport` those that were read otherwise."""
    side: Literal["base", "head"] = "base"


class UnalignedError(Exception):
    """Aligning cannot give a fair comparison."""

    def __init__(self, way: Way, detail: str = "", side: Literal["base", "head"] = "base") -> None:
        self.remedy = Remedy(way, detail, side=side)


class SideResult(NamedTuple):
    """A result with the side that holds it."""

    side: Side
    result: Result

    def with_world(self) -> Run:
        """Its run, as the rule needs it to share cases."""
        return self.side.with_world(self.side.run(self.result.track))
