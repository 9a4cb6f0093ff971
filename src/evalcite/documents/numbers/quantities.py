"""The numbers in a sentence, as they are written."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from evalcite.documents.clauses import FLAGS
from evalcite.documents.text import MARKER

Role = Literal["value", "count", "bound", "aside"]
"""A result; a number of cases; an end of an interval; or a setting, target or version."""

PERCENT, POINTS, TIMES, CASES = "%", "points", "times", "cases"

HALF = 0.5000001
"""How far rounding moves a number, in units of its last place. A tie may go either way."""
CASE_NOUNS = (
    r"(?:cases?|questions?|problems?|samples?|items?|tasks?|quer(?:y|ies)|examples?|instances?|tests?"
    r"|prompts?|answers?)\b"
)

_EXPONENT = r"(?:\^(?:[-+]?\d\d?(?!\.?\d)|[({][-+]?\d\d?[)}])|⁻?[⁰¹²³⁴-⁹]{1,2})"
_POWER = re.compile(rf"(?<=\d)(?:(?: ?[×x·⋅] ?1)?e[-+]?\d\d?\b| ?[×x·⋅] ?10{_EXPONENT})", FLAGS)
_NOT_A_NUMBER = "|".join(
    [
        r"\[m=[^\]]{0,400}\]",  # a tag
        r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?(?![\d%])|\d{4}-\d\d(?![\d%.])",  # 2026-08-30, 2026-08
        r"\d\d?/\d\d?/\d{2,4}\b|\d+ ?[年月日]",  # 8/30/2026, 8 月
        r"\d\d?:\d\d\b(?!\.\d)(?::\d\d)?",  # 12:30
        r"\d+(?:\.\d+){2,}|\d+(?:st|nd|rd|th)\b",  # 1.2.3, 4th
        r"\d{8}-[\w-]+|(?=\d*[a-f])[0-9a-f]{7,}\b",  # a run id, a hash
        rf"10(?=[\^⁻]){_EXPONENT}",  # an order of magnitude
        r"#DIV/0!",  # a spreadsheet's error
        r"[@#§] ?\d+(?:\.\d+)*",  # @5, #12
        r"(?-i:[A-Za-z_]+)(?:[A-Za-z_@+-]{0,40}\d+(?:\.\d+)*[A-Za-z_]*)*+",  # a word, GPT-4.1
    ]
)
_DIGITS = "|".join(
    [
        r"[1-9]\d{0,2}(?:,\d{3})+(?![\d%])(?:\.\d+)?",  # 1,319
        r"\d+,\d\d?(?= ?%)|0,\d{2,}(?!\.\d)",  # a decimal comma
        r"\d+(?:\.\d+)?|\.\d+",
    ]
)
_COUNTED = (
    rf"(?:(?:test|eval|held-out) )?{CASE_NOUNS}|[条道个](?:测试)?(?:用例|样本|问题|任务|案例)|[条道题例]"
)
_UNITS = {
    POINTS: r"(?:(?:percentage|%)[ -])?(?:points?|pts?)\b|pp\b|p\.p\.|个?百分点|个点",
    PERCENT: r"%|per ?cent\b",
    TIMES: r"x\b|×|times\b|fold\b|倍",
    CASES: _COUNTED,
    "ms": r"ms\b|milliseconds?\b|毫秒",
    "s": r"s\b|sec(?:ond)?s?\b|秒",
    "other": r"(?-i:[KMGTB]\b|k\b)|[kmgt]i?b\b|[mg]hz\b|min(?:ute)?s?\b|h(?:ours?)?\b|(?:day|week|year)s?\b"
    r"|tokens?\b|usd\b|dollars?\b|cents?\b|[元天周万亿次倍‰]|分钟|小时|美元",
}
_UNIT = "|".join(f"(?P<u{number}>{pattern})" for number, pattern in enumerate(_UNITS.values()))
_WHOLE = r"\d++(?:,\d{3})*(?!\d|\.\d)"
# "220 条用例中有 205", in which the denominator comes first
_PART_OF_TOTAL = (
    rf"(?P<total>{_WHOLE}) ?(?:{_COUNTED}|个)[中里][，, ]?[的有]?(?:通过了?|答对了?)? ?"
    rf"(?P<part>{_WHOLE})(?! ?%)"
)
# "3 successes out of 530"
_PART_OUT_OF = (
    rf"(?P<some>{_WHOLE})(?: (?!points?|per|times)[a-z]{{3,}}){{1,2}}"
    rf" out of (?:the )?(?P<all>{_WHOLE})(?! ?%)"
)
_SIGN = rf"(?P<sign>(?<![\d%){MARKER}-])[-+])"
_DENOMINATOR = rf"(?: ?/ ?| (?:out )?of (?:the |all |our )?)(?P<of>{_WHOLE})(?! ?%)"
_QUANTITY = re.compile(
    rf"{_PART_OF_TOTAL}|(?P<skip>{_NOT_A_NUMBER})|{_PART_OUT_OF}"
    rf"|(?P<per_hundred>百分之 ?)?{_SIGN}?(?P<digits>{_DIGITS})(?:{_POWER.pattern})?"
    rf"(?:{_DENOMINATOR})?(?:[ -]?(?:{_UNIT}))?",
    FLAGS,
)
_LONGEST = 60


@dataclass(frozen=True)
class Quantity:
    start: int
    end: int
    text: str
    value: float
    step: float
    """The last place that was written: 0.01 for `0.93`."""
    unit: str = ""
    signed: bool = False
    of: int | None = None
    """The denominator of `205/220`."""
    role: Role = "value"
    limit: int = 0
    """1 for "over 90%", and -1 for "under 90%"."""
    per: tuple[int, ...] = (1,)
    """If it is an amount, for how many cases it may be: 1,000 for "$0.96 per 1,000 calls"."""
    measure: str = ""
    """`cents`, `min`, or the `ms`, `s` or `%` that its column or row names."""

    @property
    def is_whole(self) -> bool:
        """True for `220` and `220 cases`, which may count anything. False for `93%` and `205/220`."""
        return self.step >= 1 and self.of is None and self.unit not in (PERCENT, POINTS)

    @property
    def is_spelled(self) -> bool:
        return not any(map(str.isdecimal, self.text))

    def rounds(self, exact: float) -> bool:
        """Whether this is the exact number at the precision written."""
        return abs(self.value - exact) <= self.step * HALF

    def is_true_of(self, exact: float) -> bool:
        """Whether it rounds the exact number, or bounds it rightly, as "over 90%" does 93."""
        return self.rounds(exact) or (exact - self.value) * self.limit > 0


def with_role(role: Role, numbers: Iterable[Quantity]) -> list[Quantity]:
    return [number for number in numbers if number.role == role]


def power_in(number: str) -> float:
    """0.001 for `2.5e-3` and for `2.5 × 10⁻³`, and 1 for a number without a power of ten."""
    if not (power := _POWER.search(number)):
        return 1.0
    exponent = re.findall(r"-?\d+|⁻?[⁰¹²³⁴-⁹]+", power[0])[-1]
    return float(f"1e{unicodedata.normalize('NFKC', exponent).replace('−', '-')}")


def in_digits(text: str) -> Iterator[Quantity]:
    """Dates, times, versions and the digits in names are left out."""
    for found in _QUANTITY.finditer(text) if re.search(r"\d", text) else ():
        if found["skip"] or len(found[0]) > _LONGEST:
            continue
        written = found["part"] or found["some"] or found["digits"]
        of = found["total"] or found["all"] or found["of"]
        digits = re.sub(r"(?<!^0),(?=\d{3})", "", written).replace(",", ".")
        scale = power_in(found[0])
        unit = next((name for number, name in enumerate(_UNITS) if found[f"u{number}"]), "")
        yield Quantity(
            *found.span(),
            found[0],
            float((found["sign"] or "") + digits) * scale,
            10.0 ** -len(digits.partition(".")[2]) * scale,
            PERCENT if found["per_hundred"] else unit,
            bool(found["sign"]),
            int(of.replace(",", "")) if of else None,
        )
