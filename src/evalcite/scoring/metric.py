"""What every metric is, built in or custom."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from evalcite.core.scale import Scale
from evalcite.scoring.case import Case
from evalcite.scoring.reading import Reading

Answers = Sequence[str]


@dataclass(frozen=True)
class Metric:
    definition: Mapping[str, Any]
    """Its identity in a recipe. A built-in's `version` goes up only when its meaning changes."""
    applies: Callable[[Case], bool]
    """Whether a case is in the denominator. The response has no say in that."""
    score: Callable[[Case, Reading], float | dict[str, float]]
    """A corpus metric gives all that a row holds of it: see `core.statistics`."""
    scale: Scale = field(default_factory=Scale)
    check_outside: Callable[[Case, Reading], None] = lambda case, reading: None
    """Called in place of `score` for a case to which the metric does not apply."""
    is_unreadable: Callable[[Case, Reading], bool] = lambda case, reading: False
    """Whether a score of 0 is for want of an answer that could be read."""
    caution: str = ""
    """Why it may not suit these cases."""


class Counting(NamedTuple):
    """How a built-in corpus metric gets a case's statistics."""

    definition: Mapping[str, Any]
    read: Callable[[Reading], str | None]
    """A reply's prediction, or None if it has none that can be read."""
    scores: Callable[[str | None, Answers], dict[str, float]]
    caution: str = ""


class BuiltIn(NamedTuple):
    """All that is true of a built-in metric, whatever the suite."""

    name: str
    build: Callable[..., Metric]
    """It takes the suite's `Rules`, and then the cutoff if the metric has one."""
    everyday: str
    """A pattern, without capturing groups, for what English and Chinese prose calls it."""
    has_cutoff: bool = False
    """Whether it is written `name@k`."""
    is_ranking: bool = False
    """Whether it reads only what was retrieved, and nothing of the reply's text."""
    weighs_grades: bool = False
    """Whether it uses each gold chunk's grade, and not only whether the chunk is relevant."""

    def written(self, cutoff: str) -> str:
        return f"{self.name}@{cutoff}" if self.has_cutoff else self.name
