"""The characters that a sentence holds, and where it ends."""

import re
from typing import NamedTuple

from evalcite.documents.tokens import MARK

MARKER = "\ue000"
"""Stands in a sentence's text for a footnote marker."""
OPAQUE = "\ufffc"
"""Stands for an address, an image or a piece of code that is not read."""

CHINESE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
"""A character after which a line may wrap without a space."""

_WIDE = "０１２３４５６７８９．％／＋－＠＝（）［］＜＞～"
_NARROW = {ord(wide): ord(wide) - 0xFEE0 for wide in _WIDE}
_LETTERS = {wide: wide - 0xFEE0 for start in (0xFF21, 0xFF41) for wide in range(start, start + 26)}
_SPACES = dict.fromkeys(map(ord, "\t\n\xa0\u2009\u202f\u3000"), " ")
# An asterisk is a mark, or emphasis that was never closed. Between digits it multiplies.
_DROPPED = dict.fromkeys(map(ord, f"*\xad\u200b\u2060\ufeff{MARKER}"))
_NORMAL = _NARROW | _LETTERS | _SPACES | _DROPPED | {ord("−"): "-", ord("’"): "'", ord("‑"): "-"}

_ABBREVIATED = r"e\.g|i\.e|vs|cf|al|approx|avg|acc|fig|no|sec"
# Quotation marks, brackets and markers after a full stop belong to the sentence that it ends.
_CLOSERS = rf"[\"'”)」』]*(?: ?{MARKER})*"


class Stops(NamedTuple):
    end: re.Pattern[str]
    abbreviation: re.Pattern[str]
    """A word with the stop after it, which then ends nothing."""


PROSE_STOPS = Stops(
    re.compile(rf"[.!?]{_CLOSERS}(?: +|(?=[\u4e00-\u9fff]))|[。！？]+{_CLOSERS} *|\n\s*"),
    re.compile(rf"\b(?:{_ABBREVIATED}|ca|resp|incl)\.\Z", re.IGNORECASE),
)
ANCHOR_STOPS = Stops(
    re.compile(rf"[.!?][\"'”’)]*(?:{MARK})* +(?![a-z])|[。！？][”’）]*(?:{MARK})* *"),
    re.compile(rf"\b(?:{_ABBREVIATED}|tab|eq).\Z", re.IGNORECASE),
)
"""Ledgers hold hashes of sentences that were cut at these, so they cannot change."""


def normalised(text: str) -> str:
    """Text as a sentence holds it: full-width digits narrowed, and invisible characters gone."""
    if "*" in text:
        text = re.sub(r"(?<=\d)\*\*?(?=\d)", lambda sign: "×" if sign[0] == "*" else "^", text)
    return text.translate(_NORMAL)


def sentence_spans(text: str, stops: Stops) -> list[tuple[int, int]]:
    """Where each sentence starts and ends."""
    ends = [
        found.end()
        for found in stops.end.finditer(text)
        if not stops.abbreviation.search(text, found.start() - 7, found.start() + 1)
    ]
    return [(start, end) for start, end in zip([0, *ends], [*ends, len(text)], strict=True) if start < end]
