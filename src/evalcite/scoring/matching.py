"""Text matching that is blind to case, width and spacing, in English and Chinese."""

import re
import unicodedata
from decimal import Decimal

_HAN = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_FOLDED = str.maketrans("‘’“”−–—‐‑", "''\"\"-----", "\u00ad\u200b\u200c\u200d\u2060\ufeff")
_SPACE_BY_HAN = re.compile(f"(?<=[{_HAN}]) | (?=[{_HAN}])")
_NUMBER = re.compile(
    r"(?:(?<![0-9a-z)])-[$€£¥]?)?(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+)"
    r"(?:e[-+]?\d{1,3}(?![0-9a-z]))?"
)
_JOINING_MARK = re.compile(r"['_-]|(?<=\d),(?=\d)|(?<!\d)\.|\.(?!\d)")
_WORD = re.compile(f"[{_HAN}]|(?:[^\\W{_HAN}]|\\.)+[+#]*")
_ARTICLES = {"a", "an", "the"}


def normalise(text: str) -> str:
    folded = text if text.isascii() else unicodedata.normalize("NFKC", text).translate(_FOLDED)
    spaced = " ".join(folded.casefold().split())
    return spaced if spaced.isascii() else _SPACE_BY_HAN.sub("", spaced)


def contains(text: str, phrase: str) -> bool:
    """Whether normalised text holds a phrase. `5 days` is not in `15 days`, nor in `2.5 days`."""
    phrase = normalise(phrase)
    start = text.find(phrase)
    while start >= 0:
        if not _splits_number(text, start) and not _splits_number(text, start + len(phrase)):
            return True
        start = text.find(phrase, start + 1)
    return False


def words(text: str) -> list[str]:
    """Words without punctuation or English articles. Each Chinese character is a word."""
    found = _WORD.findall(_JOINING_MARK.sub("", normalise(text)))
    return [word for word in found if word not in _ARTICLES] or found


def number(text: str) -> Decimal | None:
    """The value of text that is one number and nothing else."""
    found = _NUMBER.fullmatch(normalise(text))
    return _value(found[0]) if found else None


def last_number(text: str) -> Decimal | None:
    found = _NUMBER.findall(normalise(text))
    return _value(found[-1]) if found else None


def _value(written: str) -> Decimal:
    return Decimal(re.sub("[,$€£¥]", "", written))


def _splits_number(text: str, cut: int) -> bool:
    before, after = text[max(cut - 2, 0) : cut], text[cut : cut + 5]
    return bool(
        re.search(r"\d\0\d|\d\0\.\d|\d\.\0\d|\d\0,\d{3}(?!\d)|\d,\0\d{3}(?!\d)", f"{before}\0{after}")
    )
