"""What a rounded number may stand for, carried through a calculation."""

import math
import re
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from evalcite.documents.numbers.quantities import Quantity

_PADDED = re.compile(r"[^.]*\.\d*0(?!\d)")


class Range(NamedTuple):
    value: float
    """What the numbers give if they are taken as exact."""
    low: float
    high: float

    @property
    def width(self) -> float:
        return self.high - self.low

    @property
    def is_bounded(self) -> bool:
        return self.width < math.inf

    def meets(self, other: "Range") -> bool:
        slack = abs(self.value) * 1e-12
        return self.low <= other.high + slack and other.low <= self.high + slack

    def times(self, factor: float) -> "Range":
        """By a factor that is not negative."""
        return Range(self.value * factor, self.low * factor, self.high * factor)

    def minus(self, other: "Range") -> "Range":
        return Range(self.value - other.value, self.low - other.high, self.high - other.low)

    def over(self, other: "Range") -> "Range":
        """The ratio of the two sizes. It may be anything if the divisor may be 0."""
        top, bottom = self.size(), other.size()
        if not bottom.low:
            return Range(0, -math.inf, math.inf)
        return Range(top.value / bottom.value, top.low / bottom.high, top.high / bottom.low)

    def size(self) -> "Range":
        """Without the sign."""
        return Range(abs(self.value), max(self.low, -self.high, 0), max(self.high, -self.low))


def exactly(value: float) -> Range:
    return Range(value, value, value)


def behind(number: Quantity, padded: bool = False) -> Range:
    """All that is written so when it is rounded or cut short: 0.925 to 0.94 for `0.93`.

    If it may be `padded`, `65.30` stands for all that `65.3` does.
    """
    value, step = number.value, number.step * (10 if padded and ends_in_zero(number) else 1)
    return Range(value, value - (step if value < 0 else step / 2), value + (step / 2 if value < 0 else step))


def ends_in_zero(number: Quantity) -> bool:
    return bool(_PADDED.match(number.text))


def weighted_sum(parts: Sequence[Range], weights: Sequence[float]) -> Range:
    """With weights that are not negative."""
    return Range(*(sum(map(mul, weights, ends)) for ends in zip(*parts, strict=True)))


def like(number: Quantity, value: float) -> str:
    """A value to as many places as the number has, with its percent sign."""
    places = max(round(-math.log10(number.step)), 0) if 0 < number.step < 1 else int(value % 1 > 1e-9)
    return f"{value:.{places}f}{'%' if number.text.endswith('%') else ''}"
