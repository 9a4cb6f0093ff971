"""Write another value as the author wrote this one."""

import re
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from evalcite.core.run import stored_score
from evalcite.documents.numbers.quantities import Quantity, power_in

_NUMERAL = re.compile(r"\d+(?:[.,]\d+)*|\.\d+")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_MOST_DECIMALS = 9


class Numeral(NamedTuple):
    """Digits of a sentence, and what takes their place. A fraction has two."""

    start: int
    old: str
    new: str
    old_sign: str = ""
    new_sign: str = ""

    @property
    def end(self) -> int:
        return self.start + len(self.old)

    @property
    def differs(self) -> bool:
        return (self.old, self.old_sign) != (self.new, self.new_sign)


def in_form_of(
    number: Quantity, value: float, of: int | None = None, ends: Sequence[float] = ()
) -> list[Numeral]:
    """At its precision, or with more digits where that would give one of `ends`: 99.6%, and not 100%."""
    found = list(_NUMERAL.finditer(number.text))
    numerals = []
    if number.of is not None and of is not None:
        total = found.pop(0 if re.search("[中里]", number.text) else -1)
        numerals.append(Numeral(number.start + total.start(), total[0], _digits(total[0], of, ())))
    power = power_in(number.text)
    digits = _digits(found[0][0], abs(value) / power, [end / power for end in ends])
    sign = number.text[found[0].start() - 1] if number.signed else ""
    is_zero = not digits.strip("0.,")
    new_sign = (
        sign if is_zero and not value else "-" if value < 0 and (sign or not is_zero) else "+" if sign else ""
    )
    numerals.append(Numeral(number.start + found[0].start(), found[0][0], digits, sign, new_sign))
    return sorted(numeral for numeral in numerals if numeral.differs)


def unsigned(numerals: Sequence[Numeral]) -> list[Numeral]:
    """A figure that is no longer negative takes no plus sign."""
    return [
        each._replace(new_sign="") if each.new_sign == "+" != each.old_sign else each for each in numerals
    ]


def with_numerals(text: str, numerals: Sequence[Numeral], offset: int = 0) -> str:
    """`offset` is where the text starts in its sentence."""
    for each in sorted(numerals, reverse=True):
        start, end = each.start - len(each.old_sign) - offset, each.end - offset
        text = text[:start] + each.new_sign + each.new + text[end:]
    return text


def _digits(written: str, value: float, ends: Sequence[float]) -> str:
    is_grouped = bool(_GROUPED.fullmatch(written))
    point = "," if "," in written and not is_grouped else "."
    decimals, exact = len(written.partition(point)[2]), Decimal(repr(stored_score(value)))

    def rounded() -> Decimal:
        return exact.scaleb(decimals).to_integral_value(ROUND_HALF_UP).scaleb(-decimals)

    while decimals < _MOST_DECIMALS and float(rounded()) in ends and float(exact) not in ends:
        decimals += 1
    text = f"{rounded():{',' if is_grouped else ''}.{decimals}f}".replace(".", point)
    return text.removeprefix("0") if written.startswith(".") else text
