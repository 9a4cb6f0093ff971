"""The part that a number plays in its sentence, told from the words on either side of it."""

import re
from dataclasses import replace
from itertools import pairwise

from evalcite.documents.clauses import FLAGS, TARGET, ends_with, is_denied
from evalcite.documents.numbers.quantities import CASES, PERCENT, POINTS, Quantity, Role, in_digits
from evalcite.documents.numbers.spelled import in_words
from evalcite.documents.text import MARKER

# "n = 220", "over 220", "共 220"
_COUNT_BEFORE = re.compile(
    r"(?:\bn ?[=:] ?|(?:样本|用例)[量数][ =:：为]*|共 ?|\b(?:of|over|across|among) (?:the |all )?)$", FLAGS
)

CURRENCY = "[$¥￥€£]"

_INTERVAL = r"(?:\bCIs?\b|\b(?:confidence|credible|intervals?)\b|置信|区间)"
# The 95% of "95% bootstrap interval"
_LEVEL_AFTER = re.compile(rf" ?的?(?:[\w-]+ )?{_INTERVAL}", FLAGS)
# "CI: 0.89–0.96", "[0.89, 0.96]"
_INTERVAL_BEFORE = re.compile(rf"(?:{_INTERVAL}(?: of| is| from)?[ :：=为是]*[(\[]?|\[) ?{CURRENCY}?$", FLAGS)
_RANGE = re.compile(rf" ?(?:[-–—~,，至到]|to) ?{CURRENCY}?")

_SETTING = (
    r"\b(?:temperature|temp|top[_ -]?[pk]|alpha|beta|lr|learning rate|seed|weights?|dropout|penalty|version"
    r"|release|section|chapter|figure|fig\.|table|step|p|p-value|power|significance|top|bottom"
    r"|confidence(?: level)?)|[αβ]|温度|学习率|权重|种子|版本|置信(?:度|水平)|显著性水平|排名前|[第图表]"
)
_ASIDE_BEFORE = re.compile(
    "(?:"
    rf"(?:{TARGET}|{_SETTING})(?: (?:of|is|was|at|to|by|set))*(?:设|定)?[ =<>≤≥:：为是]*"  # "a floor of 0.8"
    r"|(?:[±$¥￥€£≤≥]|\+/-|[<>]=) ?"  # a spread, a price or a condition
    r"|\b(?:must|should|requires?|needs?|aims?)\b[a-z ]{0,24}|(?:必须|应当|需要|须)\D{0,6}"  # a demand
    ")$",
    FLAGS,
)
# "the 0.9 target", "the 2.0 release"
_ASIDE_AFTER = re.compile(rf" ?的?(?:{TARGET}|版|[节章]|(?:release|version|series)\b)", FLAGS)
# "as of 8/30"
_MONTH_AND_DAY = re.compile(r"(?:1[0-2]|0?\d)/[0-3]?\d")
_DATE_BEFORE = re.compile(r"(?:\b(?:on|as of|since|until) |截至 ?)$", FLAGS)
# "Python 3.11"
_PRODUCT_BEFORE = re.compile(r"\b(?:[A-Z][a-z]+[A-Za-z]*|GPT|CUDA|DVC|YAML|HTTP|TLS) $", re.ASCII)

# "over 90%", "不足 60%", "90% 以上"
_LIMIT_BEFORE = re.compile(
    r"(?:(?P<over>\b(?:over|above|more than|at least|exceeds)|(?<![-=])>=?|≥"
    r"|(?<!不)(?:超过|高于)了?|至少|不低于|逾)"
    r"|\b(?:under|below|(?:less|fewer) than|at most)|<=?|≤|不足|不到|不超过|不高于|低于) ?$",
    FLAGS,
)
_LIMIT_AFTER = re.compile(rf"{MARKER}* ?(?:(?P<over>以上|or more\b)|以[下内]|or less\b)", FLAGS)
_REFERS_BACK = re.compile(r"\s*(?:(?:that|this|it)\b|[这它])", FLAGS)


def quantities(text: str) -> list[Quantity]:
    """The numbers of a sentence, each with its role."""
    found: list[Quantity] = []
    is_opening = not _REFERS_BACK.match(text)
    for number in sorted([*in_digits(text), *in_words(text)], key=lambda number: number.start):
        role = _role(number, text)
        # After another result, "above 0.8" compares the two and gives 0.8 exactly.
        limit = limit_of(number, text) if role != "count" and (is_opening or number.unit == POINTS) else 0
        is_opening = is_opening and (bool(limit) or role != "value")
        found.append(replace(number, role=role, limit=limit))
    for index, (low, high) in enumerate(pairwise(found)):
        if _are_bounds(low, high, text):
            found[index] = replace(low, role="bound", unit=low.unit or high.unit)
            found[index + 1] = replace(high, role="bound")
    return found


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


def limit_of(quantity: Quantity, text: str) -> int:
    word = ends_with(_LIMIT_BEFORE, text, quantity.start) or _LIMIT_AFTER.match(text, quantity.end)
    if not word or quantity.of:
        return 0
    return (1 if word["over"] else -1) * (-1 if is_denied(text, word.start()) else 1)


def _are_bounds(low: Quantity, high: Quantity, text: str) -> bool:
    if low.role == "bound" or low.of or high.of or not (joint := _RANGE.fullmatch(text, low.end, high.start)):
        return False
    dashed = joint[0].strip() in ("-", "–", "—", "~") and text[: low.start].rstrip()[-1:] in ("", "(")
    return dashed or bool(ends_with(_INTERVAL_BEFORE, text, low.start))
