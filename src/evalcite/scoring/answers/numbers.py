"""An answer that is a number. A value is read whole or not at all, so `5√3` is never 3."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

from evalcite.scoring.answers.given import BRIEF, Given, ending, unwrapped
from evalcite.scoring.declared import REACH, Declared, first_clause, first_sentence
from evalcite.scoring.matching import HAN, is_sign, normalise
from evalcite.scoring.patterns import lazy

_SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
# What `normalise` would blur is first rewritten. In `共180，180元` the comma parts two clauses.
_REWRITES: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"https?://[!-~]+|(?m:^ {0,4}\d{1,2}[.、)] (?=\S))|\^\{?\\circ\}?|\\!": "",
    r"\n|(?<=\d)[，：](?!0\d\d)": " ; ",
    r"(?<=\d)k(?![A-Za-z])": " thousand",
    r"[⁰¹²³⁴-⁹⁻]+": lambda power: "^" + power[0].translate(_SUPERSCRIPTS),
    r"(?<=\d)(?=\\[dt]?frac)|(?<=\d)又(?=\d)|\\[ ;]": " ",
    r"\\[dt]?frac(?:\{(-?\d+)\}|(\d))(?:\{(\d+)\}|(\d))": r"\1\2/\3\4",
}

# An expression is a run of terms and operators. Only one that is a number from end to end has a value.
_DIGITS = r"\d{1,3}(?: \d{3}(?![\d/-]))++(?:[.,]\d+)?|\d++(?: \d++/\d|[.,]\d)?(?:[.,]?\d)*+"
_TERM = (
    rf"(?:(?:{_DIGITS}|(?<![\w.])\.\d++)(?:e[-+]?\d{{1,3}}(?!\w))?(?:[百千万亿]| (?:thousand|[mb]illion)\b)*+"
    r"| ?(?:[π√∛∞]|根号|\\(?:[dt]?frac|sqrt|pi|infty|binom|log|ln|sin|cos|tan))"
    r"|\b(?:sqrt|log|ln|sin|cos|tan)(?=[(\d])"
    r"|(?<![a-z\\])[xyz](?![a-z]))"
)
_OPERATOR = r"[)}\]]*+(?: ?(?:[-+*/×÷·^±~]|\\(?:times|cdot|div|pm)|or\b|或者?|到|至|分之) ?|:)?[({\[]*+-?"
_EXPRESSION = lazy(
    rf"(?P<negative>(?<![胜抱])负|零下|\b(?:negative|minus) (?<![a-z\d] minus ))?[$€£¥]?"
    rf"(?P<body>{_TERM}(?:{_OPERATOR}{_TERM})*+\}}*+)"
)
_DECIMAL = r"(?:\d+(?:\.\d+)?|\.\d+)"
_NUMBER = lazy(
    rf"(?:(?P<whole>\d+) (?=\d+/))?(?P<value>{_DECIMAL})(?: ?/ ?(?P<divisor>{_DECIMAL}))?"
    r"(?:(?:e| ?(?:[×x*·]|\\times|\\cdot) ?10\^\{?)(?P<power>[-+]?\d{1,3})\}?)?"
)
_SCALES = {
    " billion": 10**9,
    "亿": 10**8,
    " million": 10**6,
    "万": 10**4,
    " thousand": 10**3,
    "千": 10**3,
    "百": 100,
}
_IN_A_NAME = lazy(r"(?<=[a-z_^第#])(?<!usd|eur|gbp|rmb|cny)|(?<=\^[{-])|(?<=[a-z]{2}-)")
_NOT_A_SCALE = lazy(r"(?<=\d)(?=千[克米瓦卡焦帕]|百分)")
_ASIDE = lazy(rf"\((?=[^()]*?(?:[a-z]{{2}}|[{HAN}=]))[^()]*+\)")
_BEFORE_A_VALUE = lazy(r"(?:[\W_]|about|approx\w*|around|exactly|大?约为?|一?共|总共)*+")
_ANOTHER_VALUE = lazy(r"(?: ?(?:, and|,|、|;|and|和|to) ?-?\d[\d./]*+)++\W*$")
# In a box, anything beside the value but words and a unit is part of it: `2n`, `120!`, `x \geq 5`.
_MORE_THAN_A_UNIT = lazy(r"#[a-z](?![a-z])|\\(?!cdot|q?quad)[a-z]|[!+<>≤≥≠±α-λ]|(?<![a-z])[a-z] ?[-*/^] ?#")
_BOLD = lazy(r"\*\*([^*\d]*+\d[^*]*+)\*\*")
_IN_BOLD = lazy(r"\*\*([^*]++)\*\*([:：]?)")
# Arithmetic, a conclusion, or a last value that is in bold too.
_WORKS_IT_OUT = lazy(
    r"[=≈]|(?:\b(?:so|therefore|thus|hence|total|leav(?:es|ing)|left|makes?)\b|所以|因此|综上|故|[一总]共|合计|剩)"
    r"[^。\n]{0,99}\d|\d[^*\d]{0,20}\*\*[^*\d]*+\Z",
    re.IGNORECASE,
)
_STEP = lazy(r"(?:\bstep|步骤) ?\d|[:：]\Z", re.IGNORECASE)
_YEAR_OF_A_DATE = lazy(r"(\d{4})年(?:\d\d?月)?\Z")
_LONGEST = 200


def value_of(text: str) -> Fraction | None:
    """The value of a text that is one number and nothing else."""
    if len(text) > _LONGEST or not (found := _EXPRESSION.search(text := _prepared(text))):
        return None
    is_all = text[: found.start()] in ("", "-", "+") and found.end() == len(text)
    return values[0] if is_all and (values := _values(found)) else None


def declared(said: Declared, wanted: Fraction) -> Given | None:
    """The value with which a declaration opens, or else the one that it sets in bold, or else its last."""
    whole = _prepared(re.sub(r"(?=\\(?:text|mathrm))", " ", said.text[:_LONGEST]))
    clause = whole if said.kind == "box" else _prepared(first_clause(said.text))
    result = re.split("[=≈]", clause)[-1]
    first = next(_expressions(result), None)
    opens = first and _BEFORE_A_VALUE.fullmatch(result, 0, first.start())
    is_working = said.kind in ("heading", "field") and (len(clause) > BRIEF or result != clause)
    if first and said.kind == "box" and _MORE_THAN_A_UNIT.search(result.replace(first[0], "#", 1)):
        return None
    if not first or not opens or is_working:
        if said.kind == "phrase":
            return by_position(first_clause(said.text), wanted)
        bold = (
            _BOLD.findall(said.text) if len(said.text) <= _LONGEST and "\n" not in said.text.strip() else []
        )
        return by_position(bold[0] if len(bold) == 1 else said.text, wanted)
    for text in (result, whole) if whole.startswith(result) else (result,):
        if _ANOTHER_VALUE.match(text, first.end()):
            return Given(text, None)
    return _given(first, wanted)


def by_position(text: str, wanted: Fraction) -> Given | None:
    """The last value, unless the first sentence sets one in bold, and the rest explains it."""
    return _given(found, wanted) if (found := _last(_led_with(text) or text)) else None


def last_expression(text: str) -> str:
    return _written(found) if (found := _last(text)) else ""


def _led_with(text: str) -> str:
    """The first sentence's one value in bold, with its unit. Before working, it may be only a premise."""
    if len(text) > REACH:
        return ""
    sentence = first_sentence(text)
    bold = [found for found in _IN_BOLD.finditer(sentence) if _last(found[1])]
    if len(bold) != 1 or bold[0][2] or _STEP.search(led := bold[0][1]):
        return ""
    is_only = len(_BOLD.findall(text)) == 1 and value_of(led) is not None and bold[0].start()
    return led if is_only or not _WORKS_IT_OUT.search(text, bold[0].end()) else ""


@lru_cache(8)  # Each reply is asked for its answer several times in a row.
def _last(text: str) -> re.Match[str] | None:
    """A value in an aside, such as "(see page 3)", counts only if there is no other."""
    whole = _prepared(ending(text))
    found = list(_expressions(_ASIDE.sub(" ; ", whole))) or list(_expressions(whole))
    return found[-1] if found else None


def _prepared(text: str) -> str:
    text = unwrapped(text)
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return _NOT_A_SCALE.sub("_", normalise(text))


def _expressions(text: str) -> Iterator[re.Match[str]]:
    """The text's expressions, without the digits of a name such as `CO2`, `GPT-4` or `第3条`."""
    for found in _EXPRESSION.finditer(text):
        if found["body"] not in "xyz" and not _IN_A_NAME.match(text, found.start()):
            yield found


def _given(found: re.Match[str], wanted: Fraction) -> Given:
    """The month or day that ends `2019年3月5日` stands for the date, and so for its year too."""
    values, start = _values(found), found.start()
    date = _YEAR_OF_A_DATE.search(found.string, max(start - 8, 0), start)
    if date and found.string.startswith(("月", "日", "号"), found.end()) and int(date[1]) == wanted:
        return Given(date[1], True)
    return Given(_written(found), wanted in values if values else None)


def _written(found: re.Match[str]) -> str:
    is_negative = found["negative"] or is_sign(found.string, found.start() - 1)
    unclosed = max(found["body"].count("(") - found["body"].count(")"), 0)
    return ("-" if is_negative else "") + found["body"].strip() + ")" * unclosed


def _values(found: re.Match[str]) -> list[Fraction]:
    """`3万` is 30000, and is also 3, to a question that was asked in 万."""
    body = found["body"].rstrip("}")
    if len(body) > _LONGEST or (value := _scaled(body)) is None:
        return []
    sign = -1 if _written(found).startswith("-") else 1
    units = (*_SCALES, "百万", "千万", "万亿")
    bare = (_unscaled(body.removesuffix(unit)) for unit in units if body.endswith(unit))
    return [sign * each for each in (value, *bare) if each is not None]


def _scaled(text: str) -> Fraction | None:
    """Split at the largest scale, as in `1亿2000万`. A last digit takes the next scale down: `3万5`."""
    for scale, size in _SCALES.items():
        many, found, rest = text.partition(scale)
        if found:
            high, low = _scaled(many), _scaled(rest) if rest else Fraction(0)
            if high is None or low is None:
                return None
            return high * size + (low * size / 10 if len(rest) == 1 else low)
    return _unscaled(text)


def _unscaled(text: str) -> Fraction | None:
    text = re.sub(r"(?<=\d) (?=\d{3}(?![\d/]))", "", text)
    if re.fullmatch(r"\d+,\d\d?|\d{1,3}(?:\.\d{3})+,\d+", text):
        text = text.replace(".", "").replace(",", ".")
    if not (found := _NUMBER.fullmatch(text)) or not (divisor := Fraction(found["divisor"] or 1)):
        return None
    value = int(found["whole"] or 0) + Fraction(found["value"]) / divisor
    return value * Fraction(10) ** int(found["power"] or 0)
