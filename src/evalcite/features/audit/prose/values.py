"""Whether a number in a sentence states a source's value."""

import re

from evalcite.core.scale import Scale
from evalcite.core.usage import SECONDS
from evalcite.documents.numbers.amounts import CENTS
from evalcite.documents.numbers.quantities import CASES, PERCENT, POINTS, TIMES, Quantity
from evalcite.documents.tokens import unit_of
from evalcite.features.audit.evidence.sources import Claimed, Measured, MeasuredChange, Source, head_of
from evalcite.features.claims.model import Claim

SUCCESS = re.compile(r"\b(?:succe|pass|correct|(?:re)?solved)")


def states(quantity: Quantity, source: Source) -> bool:
    match source:
        case Measured():
            return _states_figure(quantity, source)
        case MeasuredChange():
            # The paired change differs from that of the two figures where one side lacks some cases.
            deltas = [source.delta, *([source.paired.delta] if source.paired else [])]
            return any(
                states_amount(quantity, each, source.base.figure.value, source.head.scale) for each in deltas
            )
        case Claimed(claim):
            return _states_claim(quantity, claim)


def states_an_end(quantity: Quantity, source: Source) -> bool:
    """Whether it gives the base or the head of a difference."""
    sides = (source.base, source.head) if isinstance(source, MeasuredChange) else ()
    return quantity.unit != POINTS and not quantity.signed and any(states(quantity, side) for side in sides)


def could_state(quantity: Quantity, source: Source) -> bool:
    """Whether it is the kind of number that the source gives, rather than a count, a size or a year."""
    if isinstance(source, Claimed):
        return not quantity.is_whole or ("." not in source.cited.value and "%" not in source.cited.value)
    scale = head_of(source).scale
    if scale.is_rate and not (quantity.unit == TIMES and isinstance(source, MeasuredChange)):
        return not quantity.is_whole and quantity.unit in ("", PERCENT, POINTS, CASES)
    return quantity.role != "count"


def states_amount(quantity: Quantity, delta: float, base: float, scale: Scale) -> bool:
    """Whether it gives the size of `delta`."""
    sizes = amounts(quantity, delta, base, scale)
    return any(quantity.is_true_of(-size if quantity.value < 0 else size) for size in sizes)


def amounts(quantity: Quantity, delta: float, base: float, scale: Scale) -> list[float]:
    """The sizes of `delta` that it could mean. Points are absolute, and a percentage may also be relative."""
    size, is_rate = abs(delta), scale.may_be_rate(base, base + delta)
    if quantity.unit == TIMES:
        sizes = [size / base, (base + delta) / base, base / (base + delta)] if base and base + delta else []
    elif quantity.unit == POINTS:
        sizes = [size * 100 if is_rate else size]
    elif quantity.unit == PERCENT and base:
        sizes = [*readings(quantity, size, scale, is_rate), size / abs(base) * 100]
    else:
        sizes = readings(quantity, size, scale, is_rate)
    return sizes


def may_count_the_rest(fraction: Quantity) -> bool:
    """As "22 failures out of 220" does."""
    return bool(re.search("[a-z] out of", fraction.text)) and not SUCCESS.search(fraction.text)


def _states_figure(quantity: Quantity, source: Measured) -> bool:
    figure, scale = source.figure, source.scale
    if quantity.of is not None:
        if scale.is_amount:  # "$4/1,000 calls"
            return quantity.rounds(figure.value * quantity.of)
        top = scale.range and scale.range[1]
        if scale.may_be_rate(figure.value):
            shares = [figure.value, 1 - figure.value] if may_count_the_rest(quantity) else [figure.value]
            return figure.n in (None, quantity.of) and any(quantity.rounds(s * quantity.of) for s in shares)
        return (quantity.of == top or (scale.is_reported and not top)) and quantity.rounds(figure.value)
    if quantity.is_whole and scale.is_rate and quantity.value == figure.passed:
        return True
    exact = readings(quantity, figure.value, scale, scale.may_be_rate(figure.value))
    return quantity.unit != CASES and any(map(quantity.is_true_of, exact))


def readings(quantity: Quantity, exact: float, scale: Scale, is_rate: bool) -> list[float]:
    """The exact value in the unit in which the quantity is written. A reported one may be in any unit."""
    is_unknown = scale.is_reported and not scale.range and not scale.unit
    if quantity.unit == PERCENT:
        is_percent = scale.unit == PERCENT or scale.range == (0, 100) or is_unknown
        return [exact * 100] if is_rate else [exact] if is_percent else []
    if scale.is_amount:
        return [exact * by * times for by in _conversions(quantity, scale) for times in quantity.per]
    if quantity.unit in SECONDS and scale.unit in SECONDS:
        return [exact * SECONDS[scale.unit] / SECONDS[quantity.unit]]
    if not is_rate:
        return [exact]
    if quantity.unit not in ("", POINTS):
        return [exact] if is_unknown else []
    # Tables often leave the percent sign to the heading. A plain 0 or 1 is never a rounded rate.
    # A transcript can need more edits than it has words.
    if abs(quantity.value) > 1 or (quantity.is_whole and 0 < exact < 1):
        is_over_one = scale.aggregator == "edits" and not quantity.unit and abs(quantity.value) > 1
        return [exact * 100, exact] if is_over_one else [exact * 100]
    return [exact * 100, exact] if quantity.measure == PERCENT else [exact]


def _conversions(quantity: Quantity, scale: Scale) -> list[float]:
    """Into the unit that is written. Times that were imported without one may be in any."""
    if scale.unit in (CENTS, "cent", "¢", "美分"):
        return [1] if quantity.measure == CENTS else [1, 0.01]
    if quantity.measure == CENTS:
        return [100]
    written = SECONDS.get(quantity.unit) or SECONDS.get(quantity.measure)
    if not written or (scale.unit and scale.unit not in SECONDS):
        return [1]
    return [SECONDS[scale.unit] / written] if scale.unit else [1, 1 / written, SECONDS["ms"] / written]


def _states_claim(quantity: Quantity, claim: Claim) -> bool:
    number, unit = float(claim.reading.number), unit_of(claim.value)
    if quantity.unit == PERCENT and not unit and abs(number) <= 1:
        return quantity.is_true_of(number * 100)
    is_fraction = unit == PERCENT and not quantity.unit and abs(quantity.value) < 1
    return quantity.rounds(number) or quantity.is_true_of(number / 100 if is_fraction else number)
