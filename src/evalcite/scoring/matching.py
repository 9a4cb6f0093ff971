"""Text matching that is blind to case, width and spacing, in English and Chinese."""

import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from evalcite.scoring.patterns import lazy

HAN = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_FOLDED = str.maketrans("‘’“”−–—‐‑⁄", "''\"\"-----/", "\u00ad\u200b\u200c\u200d\u2060\ufeff")
_SPACE_BY_HAN = lazy(f"(?<=[{HAN}]) | (?=[{HAN}])")
# Folding would make `10²` 102 and `2½` 21/2, and the dash of `答案——18` a minus sign.
_NOT_A_DIGIT = lazy(r"(?<=\d)(?=[²³¹⁰-⁹¼-¾⅐-⅞①-⑳])|(?<=[①-⑳])(?=\d)|(?<=[^\d]—)(?=\d)")
_GROUPED = lazy(r"(?<!\d)(?<!\d[.,])[1-9]\d{0,2}(?:(?:,|\{,\}|\\,)\d{3})+(?!\d)")
_PIECE = 4096
_SAFE_CUT = lazy(r"[\sA-Za-z\u4e00-\u9fff]")

# Each of these is matched at a cut between two characters.
_INSIDE_NUMBER = lazy(
    r"(?<=\d)(?!\.0+(?!\.?\d))\.?\d|(?<=\d\.)\d"
    r"|(?<=[十百千万亿零])[一二两三四五六七八九十]|(?<=[二两三四五六七八九十百千])[十百千万亿]"
)
_INSIDE_WORD = lazy(r"(?<=[a-z])[a-z]")
_SHORT_LAST_WORD = lazy(r"(?<![a-z])[a-z]{1,2}$")
_SIGN = lazy(r"(?<![0-9a-z)])-")
_RANGE = lazy(r"\d(\D{1,3})-[\d.]+\1")


def spelt_twice(names: Iterable[str]) -> dict[str, str]:
    """Each name that is another spelling of an earlier one, such as `hr` after `HR`, with that one."""
    spellings: dict[str, str] = {}
    firsts = {
        name: spellings.setdefault(normalise(name).rstrip(".。"), name) for name in dict.fromkeys(names)
    }
    return {name: first for name, first in firsts.items() if name != first}


def normalise(text: str) -> str:
    """A long text is done piece by piece, since each step takes many times the memory of its input."""
    if len(text) <= _PIECE:
        return _squeezed(_folded(text))
    done, tail = io.StringIO(), ""
    for piece in _pieces(text):
        # The bars keep a space at either end, whose fate the next piece may decide.
        joined = _squeezed(f"|{tail}{_folded(piece)}|")[1:-1]
        done.write(joined[:-2] if done.tell() else joined[:-2].lstrip())
        tail = joined[-2:]
    done.write(tail.rstrip() if done.tell() else tail.strip())
    return done.getvalue()


def substitute(pattern: re.Pattern[str], replacement: Callable[[re.Match[str]], str], text: str) -> str:
    """As `pattern.sub`, which holds an object for each match, and so is costly where there are millions."""
    done, position = io.StringIO(), 0
    for found in pattern.finditer(text):
        if (new := replacement(found)) != found[0]:
            done.write(text[position : found.start()] + new)
            position = found.end()
    if not position:
        return text
    done.write(text[position:])
    return done.getvalue()


def contains(text: str, phrase: str, *, whole_words: bool = False) -> bool:
    """Whether normalised text states a phrase.

    `5 days` is not in `15 days` or `-5 days`, nor `paid` in `unpaid`. Unless `whole_words`, a last word of
    three letters or more may run on, so that `receipt` is in `receipts`.
    """
    phrase = normalise(phrase)
    must_end = whole_words or _SHORT_LAST_WORD.search(phrase)
    return any(
        not _INSIDE_WORD.match(seen, start)
        and not (must_end and _INSIDE_WORD.match(seen, start + len(phrase)))
        and not (phrase[:1].isdigit() and is_sign(seen, start - 1))
        for seen, start in _occurrences(text, phrase)
    )


def leaks(text: str, phrase: str) -> bool:
    """Whether normalised text holds a phrase at all, even inside a word. A longer number is another one."""
    return any(_occurrences(text, normalise(phrase)))


def same_words(text: str, phrase: str, words: Callable[[str], Iterator[str]]) -> bool:
    """Whether `words` cuts both into the same. A phrase without words, such as `?`, is compared whole."""
    if not (wanted := list(words(phrase))):
        return normalise(text) == normalise(phrase)
    return list(islice(words(text), len(wanted) + 1)) == wanted


def is_sign(text: str, position: int) -> bool:
    """Whether a minus sign stands here, and not the dash of `10-3` or `3天-5天`."""
    if position < 0 or not _SIGN.match(text, position):
        return False
    return not any(_RANGE.match(text, start) for start in range(max(position - 4, 0), position - 1))


def _occurrences(text: str, phrase: str) -> Iterator[tuple[str, int]]:
    """The text is searched as it is, and without the Markdown that parts `**25** days`."""
    for seen in (
        (text, normalise(text.replace("**", "").replace("`", ""))) if "**" in text or "`" in text else (text,)
    ):
        start = seen.find(phrase)
        while start >= 0:
            if not _INSIDE_NUMBER.match(seen, start) and not _INSIDE_NUMBER.match(seen, start + len(phrase)):
                yield seen, start
            start = seen.find(phrase, start + 1)


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        cut = _SAFE_CUT.search(text, start + _PIECE, start + 2 * _PIECE)
        end = cut.start() if cut else start + 2 * _PIECE
        yield text[start:end]
        start = end


def _folded(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _NOT_A_DIGIT.sub(" ", text)).translate(_FOLDED)
    return _GROUPED.sub(_digits, text).casefold()


def _squeezed(text: str) -> str:
    spaced = " ".join(text.split())
    return spaced if spaced.isascii() else _SPACE_BY_HAN.sub("", spaced)


def _digits(grouped: re.Match[str]) -> str:
    return re.sub(r"\D", "", grouped[0])
