"""An answer that is text."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from evalcite.scoring.answers import numbers
from evalcite.scoring.answers.given import BRIEF, unwrapped
from evalcite.scoring.declared import REACH, Declared, first_sentence, without_contrast
from evalcite.scoring.matching import HAN, normalise, same_words, substitute
from evalcite.scoring.patterns import lazy

# `U.S.` is `US` and `GPT-4` is `GPT4`, but `x-y` is not `xy`.
_JOINING_MARK = lazy(r"(?<=[a-z])(?:'(?!\()|_|\.(?=[a-z]))|(?<=[a-z]{2})-(?=\w)|(?<=[a-z])-(?=[a-z]{2})")
_PUNCTUATION = frozenset(".,;:!?\"'_、。·…《》〈〉「」『』«»„¿¡।؟،")
_YES_OR_NO = lazy(r"\W*(?:yes|no|sure|of course|是的?|不是?|不?可以|不?能|好的|当然|没?有)\W*", re.IGNORECASE)
_SIGNS = lazy(r"[^\w.,;:!?\"'“”‘’、。$*]++")
_ARTICLE = lazy(r"^\W*+an? (?=\w)|\bthe (?=\w)")


def statement(said: Declared, answer: str) -> str:
    """The part of a declaration that is its answer. A brief first sentence is all of it."""
    if said.kind in ("box", "field"):
        return unwrapped(said.text) if len(said.text) <= REACH else said.text
    sentence = first_sentence(said.text)
    is_lead_in = sentence.rstrip("* ").endswith((":", "：")) or re.match(r"[-•] |1[.、]", sentence)
    if is_lead_in or (_YES_OR_NO.fullmatch(sentence) and not _YES_OR_NO.fullmatch(answer)):
        return said.text
    sentence = without_contrast(sentence, answer)
    is_all = said.kind != "heading" or len(sentence.encode(errors="replace")) <= BRIEF
    return unwrapped(sentence) if is_all else said.text


def is_exactly(text: str, answer: str) -> bool:
    if (value := numbers.value_of(answer)) is not None:
        return numbers.value_of(text.strip().rstrip(".。").strip("$* ").rstrip(".。")) == value
    return same_words(text, answer, words)


def is_only_signs(answer: str) -> bool:
    return bool(answer.strip()) and _SIGNS.fullmatch(normalise(answer)) is not None


def has_signs(text: str, answer: str) -> bool:
    """A run of signs is read whole, as a word is: `>` is not in `>=`, nor `) ]` in `) ) ]`."""
    runs = (run.replace(" ", "") for run in _SIGNS.findall(normalise(text)))
    wanted = normalise(answer).replace(" ", "")
    return any(run in (wanted, f"({wanted})") for run in runs)


def words(text: str) -> Iterator[str]:
    """Words, signs and brackets, without punctuation or articles. Each Chinese character is a word."""
    text = normalise(text).replace("**", "").replace("`", "").rstrip(".。").strip("*$ ")
    text = substitute(_ARTICLE, lambda article: "", substitute(_JOINING_MARK, lambda mark: "", text))
    return (word[0] for word in _word().finditer(text) if word[0] not in _PUNCTUATION)


@cache
def _word() -> re.Pattern[str]:
    r"""`\w` leaves out the combining marks, which are the vowels and tones of Hindi and Thai."""
    marks = "".join(char for char in map(chr, range(0x300, 0x1F000)) if unicodedata.category(char)[0] == "M")
    return re.compile(rf"(?:(?<![\w)\]])-)?\d++(?:[.:]\d++)*+|(?:[^\W\d_{HAN}]|[{marks}])++\d*+|![=)]|'\(|\S")
