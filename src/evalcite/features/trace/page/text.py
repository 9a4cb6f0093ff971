"""A passage as its author wrote it, cut into runs of one style, with its traced numbers set apart."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from evalcite.documents.blocks import Passage, Span
from evalcite.documents.numbers.quantities import Quantity
from evalcite.documents.sentences import UNREAD, Sentence
from evalcite.documents.text import CHINESE, OPAQUE, normalised


class Fragment(NamedTuple):
    text: str
    style: str = ""
    """`bold`, `code`, `marker`, `opaque` for what was not read, `break`, or empty."""
    card: int | None = None
    """For a traced number, the place of its card among the document's."""


def runs(passage: Passage, sentences: Sequence[Sentence], cards: Mapping[int, int]) -> list[Fragment]:
    """`sentences` are the passage's, and `cards` goes by the `id` of a quantity.

    A sentence's text is normalised, but it keeps every digit outside an address. So digits tie the two.
    """
    letters, digits = list[Fragment](), list[int]()
    for span in passage.as_spans():
        if span.kind in ("text", "literal"):
            digits += (len(letters) + at for at in _digits_read(span))
        letters += _letters(span, letters[-1].text if letters else "")
    before = 0
    for sentence in sentences:
        for number in (each for each in sentence.numbers if id(each) in cards):
            first = before + count_digits(sentence.text[: number.start])
            for at in _extent(number, digits[first : first + count_digits(number.text)], len(letters)):
                letters[at] = letters[at]._replace(card=cards[id(number)])
        before += count_digits(sentence.text)
    alike = (
        list(group)
        for _, group in groupby(letters, lambda each: each.style if each.card is None else each.card)
    )
    return [group[0]._replace(text="".join(each.text for each in group)) for group in alike]


def count_digits(text: str) -> int:
    return sum(map(str.isdecimal, text))


def _letters(span: Span, before: str) -> Iterator[Fragment]:
    if span.kind in ("text", "literal"):
        style = "code" if span.in_code else "bold" if span.is_bold else ""
        yield from (
            Fragment("…", "opaque") if each == OPAQUE else Fragment(each, style) for each in span.text
        )
    elif span.kind == "marker":
        yield Fragment("†", "marker")
    elif span.kind == "break":
        yield Fragment("", "break")
    elif span.kind == "wrap" and not CHINESE.match(before):
        yield Fragment(" ")


def _digits_read(span: Span) -> list[int]:
    written = [at for at, letter in enumerate(span.text) if letter.isdecimal()]
    if not written or span.kind == "literal":
        return written
    unread = UNREAD.sub(lambda found: re.sub(r"\d", "\0", found[0]), normalised(span.text).replace("\0", ""))
    return [at for at, mark in zip(written, re.findall(r"[\d\0]", unread), strict=True) if mark != "\0"]


def _extent(number: Quantity, digits: Sequence[int], length: int) -> range:
    """From its sign to its unit."""
    if not digits:
        return range(0)
    sign, *_, unit = re.split(r"\d+", number.text)
    return range(max(digits[0] - len(sign), 0), min(digits[-1] + 1 + len(unit), length))
