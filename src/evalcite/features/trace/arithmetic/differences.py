"""The ways in which people state how far one number is from another."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from evalcite.core.language import Phrase
from evalcite.documents.numbers.quantities import Quantity
from evalcite.features.trace.arithmetic.ranges import Range, behind, exactly


class Distance(NamedTuple):
    words: Phrase
    of: Callable[[Range, Range], Range]
    """From the old value and the new one. Only its size counts, since a fall may be a gain."""


def _relative(old: Range, new: Range) -> Range:
    # As a ratio, the old value's rounding counts once rather than twice.
    change = new.over(old).minus(exactly(1)) if old.value * new.value > 0 else new.minus(old).over(old)
    return change.times(100)


_APART = Phrase("{old} and {new} differ by {result}", "{old} 与 {new} 相差 {result}")
ABSOLUTE = Distance(_APART, lambda old, new: new.minus(old))
IN_POINTS = Distance(_APART, lambda old, new: new.minus(old).times(100))
RELATIVE = Distance(
    Phrase("{old} to {new} is a relative change of {result}", "从 {old} 到 {new} 的相对变化为 {result}"),
    _relative,
)
RATIO = Distance(
    Phrase("{new} / {old} is {result}", "{new} / {old} 为 {result}"), lambda old, new: new.over(old)
)
READINGS = (ABSOLUTE, IN_POINTS, RELATIVE, RATIO)


def may_be(stated: Quantity, one: Quantity, other: Quantity) -> bool:
    """Whether it is the distance between two numbers in any sense, and from either side."""
    said = behind(stated, padded=True).size()
    results = [*_distances(behind(one), behind(other)), *_distances(behind(other), behind(one))]
    return any(said.meets(each.size()) for each in results if each.is_bounded)


def _distances(old: Range, new: Range) -> Iterator[Range]:
    yield from (reading.of(old, new) for reading in READINGS)
    yield new.minus(old).times(0.01)
    # The share of the remaining errors that went
    perfect = exactly(1 if max(old.value, new.value) <= 1 else 100)
    yield _relative(perfect.minus(old), perfect.minus(new))
