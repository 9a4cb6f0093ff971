"""The stored values that equal a number, and how surprising it is that any does."""

from collections.abc import Iterator, Mapping, Sequence
from math import inf, isclose, log2
from typing import NamedTuple

from evalcite.documents.numbers.quantities import HALF, PERCENT, POINTS, Quantity
from evalcite.features.trace.sources.store import Store, StoredFields, StoredValue
from evalcite.files.values.base import is_worked_out

_PRIOR = 50
"""So many imagined values, evenly spread, stand beside the stored ones when a share is taken."""
_COPIES = 8
"""A figure is often stored several times over, which makes it no commoner."""
_WINDOW = 10
_DIGITS_KEPT = 1e-12
"""Further digits depend on the order in which a sum was taken."""
_FRACTION_SLACK = 0.005


class Equals(NamedTuple):
    """The values that equal a number at one scale."""

    by_file: Mapping[str, Sequence[StoredFields]]
    scale: float
    """The document's number over the stored one: 100 where a rate is written as a percentage."""
    bits: float
    """One value in 2**bits would be equal by chance."""


def equals(number: Quantity, store: Store) -> Iterator[Equals]:
    """Those of a fraction are only near it, until `is_equal` says otherwise."""
    for scale, doubt in scales(number):
        centre, half = shown(number) / scale, _half_width(number) / scale
        if found := store.between(centre - half, centre + half):
            yield Equals(found, scale, _surprise(number, store, centre, half) - doubt)
    if number.of:
        yield Equals(store.between(number.value, number.value), 0, log2(number.of + 1))


def is_equal(number: Quantity, stored: StoredValue, scale: float, store: Store) -> bool:
    """A count is a fraction's only if the total stands beside it."""
    if number.is_whole and is_worked_out(stored.key):
        return False
    if scale:
        return agrees(number, stored.value, scale)
    beside = store.alternatives(stored.address, len(stored.key))
    return any(other != stored.address and store.value(other) == number.of for other in beside)


def scales(number: Quantity) -> list[tuple[float, float]]:
    """Each scale at which it may be stored, with the bits by which that is less likely."""
    if number.of:
        return [(1, 0), (0.01, 0)] if number.value <= number.of else []
    if number.unit in (PERCENT, POINTS):
        return [(100, 0), (1, 1)] if abs(number.value) > 1 else [(100, 0), (1, 3)]
    if number.unit in ("ms", "s"):
        return [(1, 0), (1000 if number.unit == "ms" else 0.001, 1)]
    if number.is_whole or abs(number.value) > 100:
        return [(1, 0)]
    return [(1, 0), (100, 0.5)] if abs(number.value) > 1 else [(1, 0), (100, 2), (0.01, 2)]


def shown(number: Quantity) -> float:
    return number.value / number.of if number.of else number.value


def agrees(number: Quantity, value: float, scale: float) -> bool:
    """Whether a stored value is the number at the precision written. Scale 0 is a fraction's count."""
    if not number.of:
        return number.rounds(value * scale) or isclose(number.value, value * scale, rel_tol=_DIGITS_KEPT)
    if not scale:
        return value == number.value
    exact = shown(number) / scale
    return any(abs(round(exact, places) - value) < 1e-9 for places in range(0 if scale < 1 else 2, 12))


def _half_width(number: Quantity) -> float:
    return _FRACTION_SLACK if number.of else max(number.step * HALF, abs(number.value) * _DIGITS_KEPT)


def _surprise(number: Quantity, store: Store, centre: float, half: float) -> float:
    steps = number.of or abs(number.value) / number.step
    even = 1 / (number.of + 1) if number.of else 1 / (2 * steps + 10)
    half = half / 10 if number.of else half
    own = store.count_between(centre - half, centre + half)
    around = (store.count_between(centre - half * _WINDOW, centre + half * _WINDOW) - own) / _WINDOW
    # Many different things come to 1.0 or 0.5, and to the same small fractions.
    is_round = bool(number.of) or round(centre, 1) == centre
    alike = around + max(own - 1, 0) / (2 if is_round else _COPIES)
    share = (alike + even * _PRIOR) / (store.count_between(-inf, inf) + _PRIOR)
    return -log2(min(max(share, even / 4), 1))
