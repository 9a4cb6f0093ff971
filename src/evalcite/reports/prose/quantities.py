"""The numbers in a sentence, as written and with the part that each plays."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from evalcite.reports.prose.document import MARKER

Role = Literal["value", "count", "bound", "aside"]
"""A result; a number of cases; an end of an interval; or a setting, target or version."""

PERCENT, POINTS, TIMES, CASES = "%", "points", "times", "cases"

_FLAGS = re.IGNORECASE | re.ASCII
_NOT_A_NUMBER = (
    r"\[m=[^\]]*\]|\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?(?![\d%])|\d{4}-\d\d(?![\d%.])|\d\d?/\d\d?/\d{2,4}\b"
    r"|\d+ ?[年月日]|\d\d?:\d\d\b(?!\.\d)(?::\d\d)?|\d+(?:\.\d+){2,}|\d+(?:st|nd|rd|th)\b"
    r"|\d{8}-[\w-]+|(?=\d*[a-f])[0-9a-f]{7,}\b|[@#§] ?\d+(?:\.\d+)*"
    r"|(?-i:[A-Za-z_]+)(?:(?:[-_@+][A-Za-z_]*)*\d+(?:\.\d+)*[A-Za-z_]*)*"
)
_DIGITS = r"[1-9]\d{0,2}(?:,\d{3})+(?![\d%])(?:\.\d+)?|\d+,\d\d?(?= ?%)|0,\d{2,}(?!\.\d)|\d+(?:\.\d+)?|\.\d+"
_COUNTED = (
    r"(?:(?:test|eval|held-out) )?(?:cases?|questions?|problems?|samples?|items?|tasks?|quer(?:y|ies)"
    r"|examples?|instances?|tests?|prompts?|answers?)\b|[条道个](?:测试)?(?:用例|样本|问题|任务|案例)|[条道题例]"
)
_UNITS = {
    POINTS: r"(?:(?:percentage|%)[ -])?(?:points?|pts?)\b|pp\b|p\.p\.|个?百分点|个点",
    PERCENT: r"%|per ?cent\b",
    TIMES: r"x\b|×|times\b|fold\b|倍",
    CASES: _COUNTED,
    "ms": r"ms\b|milliseconds?\b|毫秒",
    "s": r"s\b|sec(?:ond)?s?\b|秒",
    "other": r"(?-i:[KMGTB]\b|k\b)|[kmgt]i?b\b|[mg]hz\b|min(?:ute)?s?\b|h(?:ours?)?\b|(?:day|week|year)s?\b"
    r"|tokens?\b|usd\b|dollars?\b|cents?\b|[元天周万亿次倍]|分钟|小时|美元",
}
_UNIT = "|".join(f"(?P<u{number}>{pattern})" for number, pattern in enumerate(_UNITS.values()))
_WHOLE = r"\d+(?:,\d{3})*(?!\d|\.\d)"
_QUANTITY = re.compile(
    rf"(?P<total>{_WHOLE}) ?(?:{_COUNTED}|个)[中里][，, ]?[的有]?(?:通过了?|答对了?)? ?"
    rf"(?P<part>{_WHOLE})(?! ?%)"
    rf"|(?P<skip>{_NOT_A_NUMBER})"
    rf"|(?P<spelled>百分之 ?)?(?P<sign>(?<![\d%){MARKER}-])[-+])?"
    rf"(?P<digits>{_DIGITS})(?P<power>e[-+]?\d\d?\b)?"
    rf"(?:(?: ?/ ?| (?:out )?of (?:the |all |our )?)(?P<of>{_WHOLE})(?! ?%))?(?:[ -]?(?:{_UNIT}))?",
    _FLAGS,
)
_COUNT_BEFORE = re.compile(
    r"(?:\bn ?[=:] ?|(?:样本|用例)[量数][ =:：为]*|共 ?|\b(?:of|over|across|among) (?:the |all )?)$", _FLAGS
)
_INTERVAL = r"(?:\bCIs?\b|\b(?:confidence|credible|intervals?)\b|置信|区间)"
_LEVEL_AFTER = re.compile(rf" ?的?(?:[\w-]+ )?{_INTERVAL}", _FLAGS)
_INTERVAL_BEFORE = re.compile(rf"(?:{_INTERVAL}(?: of| is| from)?[ :：=为是]*[(\[]?|\[) ?$", _FLAGS)
_RANGE = re.compile(r" ?(?:[-–—~,，至到]|to) ?")
TARGET = (
    r"\b(?:thresholds?|floors?|targets?|goals?|gates?|margins?|budgets?|tolerance|bar|cut-?offs?|SL[AO]s?"
    r"|limits?|minimum|maximum|requirements?)\b|阈值|门槛|门禁|目标|下限|上限|及格线|容差|要求"
)
_SETTING = (
    r"\b(?:temperature|temp|top[_ -]?[pk]|alpha|beta|lr|learning rate|seed|weights?|dropout|penalty|version"
    r"|release|section|chapter|figure|fig\.|table|step|p|p-value|power|significance|top|bottom"
    r"|confidence(?: level)?)|[αβ]|温度|学习率|权重|种子|版本|置信(?:度|水平)|显著性水平|排名前|[第图表]"
)
_ASIDE_BEFORE = re.compile(
    rf"(?:(?:{TARGET}|{_SETTING})(?: (?:of|is|was|at|to|by|set))*(?:设|定)?[ =<>≤≥:：为是]*|[±$¥￥€£] ?|\+/- ?"
    r"|\b(?:must|should|requires?|needs?|aims?)\b[a-z ]{0,24}|(?:必须|应当|需要|须)\D{0,6})$",
    _FLAGS,
)
_ASIDE_AFTER = re.compile(rf" ?的?(?:{TARGET}|版|[节章]|(?:release|version|series)\b)", _FLAGS)
_MONTH_AND_DAY = re.compile(r"(?:1[0-2]|0?\d)/[0-3]?\d")
_DATE_BEFORE = re.compile(r"(?:\b(?:on|as of|since|until) |截至 ?)$", _FLAGS)
_PRODUCT_BEFORE = re.compile(r"\b(?:[A-Z][a-z]+[A-Za-z]*|GPT|CUDA|DVC|YAML|HTTP|TLS) $", re.ASCII)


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

    @property
    def is_whole(self) -> bool:
        """A plain whole number, which may as well count something else."""
        return self.step >= 1 and self.of is None and self.unit not in (PERCENT, POINTS)

    def rounds(self, exact: float) -> bool:
        """Whether this is the exact number at the precision written. A tie may go either way."""
        return abs(self.value - exact) <= self.step * 0.5000001


def quantities(text: str) -> list[Quantity]:
    """Dates, times, versions and the digits in names are left out."""
    if not re.search(r"\d", text):
        return []
    found = [replace(quantity, role=_role(quantity, text)) for quantity in _scan(text)]
    for index, (low, high) in enumerate(pairwise(found)):
        if _are_bounds(low, high, text):
            found[index] = replace(low, role="bound", unit=low.unit or high.unit)
            found[index + 1] = replace(high, role="bound")
    return found


def ends_with(pattern: re.Pattern[str], text: str, end: int, start: int = 0) -> re.Match[str] | None:
    """Search the few words before an offset for a pattern that ends in `$`."""
    return pattern.search(text, max(end - 48, start), end)


def _scan(text: str) -> Iterator[Quantity]:
    for found in _QUANTITY.finditer(text):
        if found["skip"] or len(found[0]) > 60:
            continue
        written, of = found["part"] or found["digits"], found["total"] or found["of"]
        digits = re.sub(r"(?<!^0),(?=\d{3})", "", written).replace(",", ".")
        scale = float(f"1{found['power'] or ''}")
        unit = next((name for number, name in enumerate(_UNITS) if found[f"u{number}"]), "")
        yield Quantity(
            *found.span(),
            found[0],
            float((found["sign"] or "") + digits) * scale,
            10.0 ** -len(digits.partition(".")[2]) * scale,
            PERCENT if found["spelled"] else unit,
            bool(found["sign"]),
            int(of.replace(",", "")) if of else None,
        )


def _role(quantity: Quantity, text: str) -> Role:
    start, end = quantity.start, quantity.end
    if quantity.is_whole and (
        quantity.unit == CASES or (not quantity.unit and ends_with(_COUNT_BEFORE, text, start))
    ):
        return "count"
    is_level = quantity.unit == PERCENT and quantity.value in (80, 90, 95, 99)
    is_version = not (quantity.unit or quantity.of) and 1 <= quantity.value < 30 and quantity.step >= 0.01
    if (
        (is_level and _LEVEL_AFTER.match(text, end))
        or (is_version and ends_with(_PRODUCT_BEFORE, text, start))
        or (_MONTH_AND_DAY.fullmatch(quantity.text) and ends_with(_DATE_BEFORE, text, start))
        or ends_with(_ASIDE_BEFORE, text, start)
        or _ASIDE_AFTER.match(text, end)
    ):
        return "aside"
    return "value"


def _are_bounds(low: Quantity, high: Quantity, text: str) -> bool:
    between = text[low.end : high.start]
    if low.role == "bound" or low.of or high.of or not _RANGE.fullmatch(between):
        return False
    dashed = between.strip() in ("-", "–", "—", "~") and text[: low.start].rstrip()[-1:] in ("", "(")
    return dashed or bool(ends_with(_INTERVAL_BEFORE, text, low.start))
