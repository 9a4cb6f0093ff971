"""Words, lines and rules, with their places on a page. Lengths are points, and `y` grows downwards."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from evalcite.documents.blocks import Span
from evalcite.documents.formats.spans import Spans
from evalcite.documents.formats.typeset import SetSpan, gathered
from evalcite.documents.text import OPAQUE

_UNIT = r"%|ms|s|x|×|pp|pts?|[KMGTB]i?B?|k|秒|分"
_FIGURE = re.compile(
    rf"[(\[~≈<>≤≥+\-−–$¥€↑↓ ]*\.?\d(?:[\W\d]|[eE][-+−]?\d|(?:{_UNIT})(?![A-Za-z])|[⁰¹²³⁴-⁹])*+"
)
_DECIMAL = re.compile(r"[-−+]?\d*\.\d+%?")
_CELL_GAP, _CODE_GAP = 0.55, 0.9
"""In ems, the least gap between two cells. An ordinary space is a third, and in a listing three fifths."""


class Word(NamedTuple):
    text: str
    left: float
    right: float
    y: float
    """Its baseline."""
    size: float
    is_bold: bool = False
    in_code: bool = False
    follows_space: bool = True


@dataclass(frozen=True, eq=False)
class Line:
    """Words that follow each other from left to right: a whole line, or one cell's part of it."""

    words: Sequence[Word]
    page: int

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def y(self) -> float:
        return self._main.y

    @property
    def size(self) -> float:
        return self._main.size

    @property
    def middle(self) -> float:
        return self.y - self.size / 3

    @property
    def is_bold(self) -> bool:
        return (
            all(word.is_bold for word in self.words if any(map(str.isalnum, word.text)))
            and self._main.is_bold
        )

    @cached_property
    def text(self) -> str:
        return "".join(span.text for span in self.spans) or OPAQUE

    @cached_property
    def is_figure(self) -> bool:
        return _FIGURE.fullmatch(self.text) is not None

    @cached_property
    def spans(self) -> tuple[Span, ...]:
        runs: list[SetSpan] = []
        for word in self.words:
            is_shifted = word.size < 0.9 * self.size and abs(self.y - word.y) > 0.1 * self.size
            text = f" {word.text}" if word.follows_space else word.text
            runs.append(
                (Span("text", text, self.page, word.in_code, word.is_bold), is_shifted * (self.y - word.y))
            )
        return gathered(runs)

    @cached_property
    def chunks(self) -> list["Line"]:
        """Its parts between wide gaps, and between decimals however tightly they are set."""
        return self.cut(_CELL_GAP)

    def cut(self, least: float) -> list["Line"]:
        parts = [[self.words[0]]]
        for before, word in pairwise(self.words):
            gap = _CODE_GAP if before.in_code and word.in_code else least
            are_decimals = word.size == before.size and all(
                _DECIMAL.fullmatch(each.text) for each in (before, word)
            )
            if word.left - before.right > gap * self.size or (are_decimals and word.follows_space):
                parts.append([])
            parts[-1].append(word)
        return [Line(words, self.page) for words in parts]

    @cached_property
    def widest_gap(self) -> float:
        """In ems. 0 for words that are spread evenly to justify a line."""
        gaps = [
            (word.left - before.right) / self.size
            for before, word in pairwise(self.words)
            if word.follows_space
        ]
        widest = max(gaps, default=0)
        is_even = len(gaps) > 2 and sum(gap > widest / 3 for gap in gaps) > 0.8 * len(gaps) and widest < 3
        return (
            0 if is_even and 2 * sum(chunk.is_figure for chunk in self.chunks) < len(self.chunks) else widest
        )

    @property
    def is_decimal(self) -> bool:
        return self.is_figure and re.search(r"\d\.\d", self.text) is not None

    @cached_property
    def _main(self) -> Word:
        """A word of its own size and baseline, which marks and indices are not."""
        largest = max(word.size for word in self.words)
        return max(
            (word for word in self.words if word.size > 0.9 * largest), key=lambda word: len(word.text)
        )


class RuledLine(NamedTuple):
    """A horizontal line, or the top or bottom of a box."""

    y: float
    left: float
    right: float


class Page(NamedTuple):
    number: int
    lines: Sequence[Line]
    rules: Sequence[RuledLine] = ()
    """From the top."""
    is_unread: bool = False
    """It is a scan, or some of its text cannot be read."""


class Extent(NamedTuple):
    left: float
    right: float


def overlap(one: Line | Extent | RuledLine, other: Line | Extent | RuledLine) -> float:
    """How far they stand over each other. Negative for a gap."""
    return min(one.right, other.right) - max(one.left, other.left)


def by_baseline(chunks: Iterable[Line]) -> list[list[Line]]:
    """Rows from the top, each from the left."""
    rows: list[list[Line]] = []
    for chunk in sorted(chunks, key=lambda chunk: chunk.y):
        if not rows or chunk.y - rows[-1][0].y > 0.3 * chunk.size:
            rows.append([])
        rows[-1].append(chunk)
    return [sorted(row, key=lambda chunk: chunk.left) for row in rows]


def wrapped(lines: Iterable[Line]) -> tuple[Span, ...]:
    """Lines as one text. A word that was hyphenated is whole again."""
    text = Spans()
    for line in lines:
        if re.search(r"[A-Za-z][a-z]-$", text.tail) and line.text[0].islower():
            text.erase(1)
        elif not re.search(r"\w[-–]$", text.tail):
            text.add(Span("wrap", "", line.page))
        text.extend(line.spans)
    return tuple(text.spans)
