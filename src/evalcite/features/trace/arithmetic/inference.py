"""Find the formula that a row or column obeys, and the entries that break it.

A heading does not say how a figure was worked out. So many formulas are tried, and one is taken for the
table's own only if most entries obey it, and more closely than chance would give.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from evalcite.core.language import Phrase
from evalcite.features.trace.arithmetic.grid import Entry, Grid
from evalcite.features.trace.arithmetic.ranges import Range

Kind = TypeVar("Kind")

_SAMPLE = 10
_FINALISTS = 4
_COINCIDENCE = 0.02
_OBEYED = Phrase(
    "That rule holds in {fits} of {count} {across}.", "{count} {across}中有 {fits} {across}符合此算法。"
)


class Working(NamedTuple):
    result: Range
    parts: Sequence[Entry]
    scale: float
    """How far from the result a figure that was worked out in another way would typically lie."""


class Hypothesis(NamedTuple, Generic[Kind]):
    kind: Kind
    """What its rule needs to word it."""
    work: Callable[[int], Working | None]
    """Its result at a place in the series. None where a part is missing."""
    unsigned: bool = False


class EntryFit(NamedTuple):
    at: int
    stated: Entry
    working: Working
    fits: bool
    miss: float
    """Its distance from the result."""

    @property
    def chance(self) -> float:
        """That it would fit if the formula were not the table's."""
        width = self.working.result.width + self.stated.range.width
        return width / self.working.scale if self.working.scale > width else 1


class Outcome(NamedTuple, Generic[Kind]):
    formula: Hypothesis[Kind]
    fits: Sequence[EntryFit]
    misses: Sequence[EntryFit]
    tried: int
    """Its place among the formulas, which come likeliest first."""

    @property
    def share(self) -> float:
        return len(self.fits) / (len(self.fits) + len(self.misses))

    def is_beyond_chance(self, miss: float = 0) -> bool:
        """A figure that is repeated counts once. Against a wide miss, close fits are the more telling."""
        chances = {
            fit.stated.text: fit.chance * min(fit.working.scale / miss, 1)
            if miss and fit.chance < 1
            else fit.chance
            for fit in self.fits
        }.values()
        ways = self.tried * math.comb(len(chances) + len(self.misses), len(chances))
        return math.log(ways) + sum(math.log(max(each, 1e-9)) for each in chances) < math.log(_COINCIDENCE)

    def exceptions(self, share: float = 2 / 3, least: int = 2) -> list[EntryFit]:
        """The misses that stand clear of the fits' scatter, if the formula is surely the table's."""
        if len(self.fits) < least or self.share < share:
            return []
        bar = 3.5 * math.hypot(*map(_against_rounding, self.fits)) / math.sqrt(len(self.fits))
        clear = (each for each in self.misses if _against_rounding(each) > bar and not each.stated.is_noted)
        return [each for each in clear if self.is_beyond_chance(each.miss)]

    def evidence(self, grid: Grid) -> str:
        return _OBEYED(fits=len(self.fits), count=len(self.fits) + len(self.misses), across=grid.across_word)


def infer(stated: Sequence[Entry | None], formulas: Iterable[Hypothesis[Kind]]) -> list[Outcome[Kind]]:
    """The few formulas that most entries obey, best first. Of equals, the earlier comes first."""
    entries = [(at, entry) for at, entry in enumerate(stated) if entry]
    sample = entries[:: max(len(entries) // _SAMPLE, 1)]
    heats = sorted(
        (_outcome(each, sample, at, _SAMPLE // 2) for at, each in enumerate(formulas, 1)), key=_rank
    )[:_FINALISTS]
    finals = (_outcome(each.formula, entries, each.tried) for each in heats if each.fits)
    return sorted(finals, key=_rank)


def trial(formula: Hypothesis[Kind], at: int, stated: Entry) -> EntryFit | None:
    if not (working := formula.work(at)):
        return None
    said, result = stated.padded_range, working.result
    if formula.unsigned:
        said, result = said.size(), result.size()
    return EntryFit(at, stated, working, said.meets(result), abs(said.value - result.value))


def _outcome(
    formula: Hypothesis[Kind], entries: Sequence[tuple[int, Entry]], tried: int, patience: float = math.inf
) -> Outcome[Kind]:
    fits, misses = list[EntryFit](), list[EntryFit]()
    for at, entry in entries:
        if found := trial(formula, at, entry):
            (fits if found.fits else misses).append(found)
        if len(misses) >= patience and not fits:
            break
    return Outcome(formula, fits, misses, tried)


def _rank(outcome: Outcome[Kind]) -> tuple[float, int]:
    """A fit that nearly anything would give counts for little."""
    return -sum(1 if trial.chance < 0.5 else 0.1 for trial in outcome.fits), len(outcome.misses)


def _against_rounding(trial: EntryFit) -> float:
    """The miss as a share of what rounding can explain."""
    return trial.miss / (trial.working.result.width + trial.stated.padded_range.width)
