"""How rules 1 match an answer. Stored runs were scored by this, so no verdict here may change."""

import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal

from evalcite.scoring.matching import HAN, contains, is_sign, normalise, same_words, substitute
from evalcite.scoring.patterns import lazy

_UNSIGNED = r"(?:\d+(?:\.\d+)?|(?<![a-z\d.\u3400-\u9fff])\.\d+)(?:e[-+]?\d{1,3}(?![0-9a-z]))?"
_WHOLE = lazy(rf"(-[$€£¥]?)?({_UNSIGNED})")
_SCALES = {"万": 10**4, "亿": 10**8, " thousand": 10**3, " million": 10**6, " billion": 10**9}
_IN_TEXT = lazy(
    rf"(?P<negative>(?<![胜抱])负|零下|\bnegative )?(?P<currency>[$€£¥])?(?P<digits>{_UNSIGNED})"
    rf"(?:/(?P<divisor>\d+)(?![\d/]))?(?P<scale>{'|'.join(_SCALES)})?"
)
_LATEX_FRACTION = lazy(r"\\[dt]?frac\{(-?\d+)\}\{(\d+)\}")
# In `共180，180元即是答案` the comma parts two clauses, and in `1，000` it groups digits.
_CLAUSE_COMMA = lazy(r"(?<=[0-9])，(?=[1-9])")
_PART_OF_A_NAME = lazy(r"(?<=[a-z_^])(?<!usd|eur|gbp|rmb|cny)(?<![^a-z]x)|(?<=\^\{)|(?<=[a-z]{2}-)")

# A capital that stands alone, and is not the word "A" or "I".
_LETTER = r"(?<![A-Za-z0-9'’])(?![AI] (?!is\b|or\b|and\b|because\b)[a-z])([A-Z])(?![A-Za-z0-9'’]|\.[A-Z]\.)"
_ALSO = r"(\)?\s*(?:or|and|/|、|或者?|和)\s*\(?[A-Z](?![A-Za-z0-9]))?"
_DECLARED = lazy(
    r"(?:(?i:\banswer(?: is| would be)?(?: option)?)|答案(?:应该?)?[是为]?(?:选项)?"
    r"|(?<!不)(?<!不能|不应)选择?|\\boxed)"
    rf"[\s:*(\[{{【]*{_LETTER}{_ALSO}(?!\)?\s*(?:is (?:wrong|incorrect|not)|是?[错不]))"
)
_LEADING = lazy(r"\W*([A-Za-z])[ \t]*(?:[):*\n]|\.(?![A-Za-z]\.)|$)")
_ANYWHERE = lazy(_LETTER + _ALSO)

_JOINING_MARK = lazy(r"['_]|-(?!\d)|(?<=[a-z])-|(?<!\d)\.|\.(?!\d)")
_WORD = lazy(f"[{HAN}]|(?:(?<!\\d)-)?(?:[^\\W{HAN}]|\\.)++[+#]*")
_ARTICLES = {"a", "an", "the"}


def gives(text: str, answer: str, exactly: bool) -> bool:
    if (value := _number(answer)) is not None:
        return _ends_on(text, value)
    if exactly:
        return is_exactly(text, answer)
    if re.fullmatch("[a-z]", letter := normalise(answer)):
        return _choice(text) == letter
    return contains(normalise(text), answer, whole_words=True)


def is_exactly(text: str, answer: str) -> bool:
    if (value := _number(answer)) is not None:
        return _number(text.strip().rstrip(".。").strip("$€£¥￥* ").rstrip(".。")) == value
    return same_words(text, answer, words)


def words(text: str) -> Iterator[str]:
    """Words without punctuation or English articles. Each Chinese character is a word."""
    text = substitute(_JOINING_MARK, lambda mark: "", normalise(text))
    only_articles = all(word[0] in _ARTICLES for word in _WORD.finditer(text))
    return (word[0] for word in _WORD.finditer(text) if only_articles or word[0] not in _ARTICLES)


def _number(text: str) -> Decimal | None:
    """The value of text that is one number and nothing else."""
    found = _WHOLE.fullmatch(normalise(text))
    return Decimal(f"-{found[2]}" if found[1] else found[2]) if found else None


def _ends_on(text: str, value: Decimal) -> bool:
    """Whether the text's last number has this value. `3万` is 30000, and is 3 to a question asked in 万."""
    text = _LATEX_FRACTION.sub(r"\1/\2", normalise(_CLAUSE_COMMA.sub("， ", text)))
    last = alone = None
    for last in _IN_TEXT.finditer(text):
        # The digits of `m2`, `cm^2`, `doc_7` and `GPT-4` count only in a reply that has no others.
        if not _PART_OF_A_NAME.match(text, last.start("digits")):
            alone = last
    return last is not None and value in _values(alone or last)


def _values(found: re.Match[str]) -> tuple[Decimal, ...]:
    if not (divisor := Decimal(found["divisor"] or 1)) or len(found[0]) > 1000:
        return ()
    value = Decimal(found["digits"])
    value = value if divisor == 1 else value / divisor
    if found["negative"] or is_sign(found.string, found.start() - 1):
        value = value.copy_negate()
    return (value, value * _SCALES[found["scale"]]) if found["scale"] else (value,)


def _choice(text: str) -> str:
    """In lower case. Empty if there is none, or if the reply hedges between two."""
    text = unicodedata.normalize("NFKC", text).strip()
    found = _DECLARED.findall(text)
    if not found and (leading := _LEADING.match(text)):
        return leading[1].lower()
    letter, another = (found or _ANYWHERE.findall(text) or [("", "")])[-1]
    return "" if another else str(letter).lower()
