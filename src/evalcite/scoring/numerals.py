"""The number that a reply gives as its answer."""

import re
from decimal import Decimal

from evalcite.scoring.matching import is_sign, normalise

_UNSIGNED = r"(?:\d+(?:\.\d+)?|(?<![a-z\d.\u3400-\u9fff])\.\d+)(?:e[-+]?\d{1,3}(?![0-9a-z]))?"
_WHOLE = re.compile(rf"(-[$€£¥]?)?({_UNSIGNED})")
_SCALES = {"万": 10**4, "亿": 10**8, " thousand": 10**3, " million": 10**6, " billion": 10**9}
_IN_TEXT = re.compile(
    rf"(?P<negative>(?<![胜抱])负|零下|\bnegative )?(?P<currency>[$€£¥])?(?P<digits>{_UNSIGNED})"
    rf"(?:/(?P<divisor>\d+)(?![\d/]))?(?P<scale>{'|'.join(_SCALES)})?"
)
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}")
# In `共180，180元即是答案` the comma parts two clauses, and in `1，000` it groups digits.
_CLAUSE_COMMA = re.compile(r"(?<=[0-9])，(?=[1-9])")
_PART_OF_A_NAME = re.compile(r"(?<=[a-z_^])(?<!usd|eur|gbp|rmb|cny)(?<![^a-z]x)|(?<=\^\{)|(?<=[a-z]{2}-)")


def number(text: str) -> Decimal | None:
    """The value of text that is one number and nothing else."""
    found = _WHOLE.fullmatch(normalise(text))
    return Decimal(f"-{found[2]}" if found[1] else found[2]) if found else None


def ends_on(text: str, value: Decimal) -> bool:
    """Whether the text's last number has this value. `3万` is 30000, and is 3 to a question asked in 万."""
    text = _LATEX_FRACTION.sub(r"\1/\2", normalise(_CLAUSE_COMMA.sub("， ", text)))
    numbers = list(_IN_TEXT.finditer(text))
    # The digits of `m2`, `cm^2`, `doc_7` and `GPT-4` count only in a reply that has no others.
    alone = [found for found in numbers if not _PART_OF_A_NAME.match(text, found.start("digits"))]
    return bool(numbers) and value in _values((alone or numbers)[-1])


def _values(found: re.Match[str]) -> tuple[Decimal, ...]:
    if not (divisor := Decimal(found["divisor"] or 1)) or len(found[0]) > 1000:
        return ()
    value = Decimal(found["digits"])
    value = value if divisor == 1 else value / divisor
    if found["negative"] or is_sign(found.string, found.start() - 1):
        value = value.copy_negate()
    return (value, value * _SCALES[found["scale"]]) if found["scale"] else (value,)
