"""A passage's sentences, each with its numbers, its markers and its place."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import NamedTuple

from evalcite.documents.blocks import Passage, Span, TableCell
from evalcite.documents.numbers.amounts import measured
from evalcite.documents.numbers.quantities import Quantity
from evalcite.documents.numbers.roles import quantities
from evalcite.documents.text import CHINESE, MARKER, OPAQUE, PROSE_STOPS, normalised, sentence_spans

# Addresses, and the template tags of static site generators
UNREAD = re.compile(r"(?:https?://|www\.)[!-~]*[\w/%=]|\{%[^{}]*%\}|\{\{[^{}]*\}\}", re.ASCII)
# Reading a sentence sets each number against the others, so an endless one is read in pieces.
_LONGEST_SENTENCE = 1000
_PIECE = re.compile(rf".+(?:[,;] |[，；、]|{MARKER}(?=.))|.+ (?=[a-z])", re.DOTALL)


class Marker(NamedTuple):
    at: int
    label: str


class CellPosition(NamedTuple):
    """Where a sentence stands in a table. Tables, rows and columns are counted from 0."""

    table: int
    row: int
    column: int
    heading: str = ""
    labels: tuple[str, ...] = ()
    """The cells that name the row: those to its left come last."""
    corner: str = ""
    """The heading above the first column, if that names the row."""


class Outline(NamedTuple):
    """What a sentence stands under."""

    section: int = 0
    headings: tuple[str, ...] = ()
    """Its section's heading, and then those of the sections around that."""
    leads: tuple[str, ...] = ()
    """The lines that lead into its table or lists, nearest first."""


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    passage: int
    """The same for the sentences of one paragraph or cell."""
    lines: Sequence[tuple[int, int]]
    """The offset at which each line of the file starts, and its number."""
    markers: Sequence[Marker]
    code: Sequence[range]
    cell: CellPosition | None
    outline: Outline
    bold: Sequence[range] = ()
    links: Sequence[str] = ()
    """Where the links of its passage point."""
    file: str = ""
    """As `Passage.file`."""
    cites: Sequence[str] = ()
    """The keys of the works that the sentence itself cites. Each is also among `links`, as `cite:KEY`."""
    origin: Passage | None = None
    """The paragraph or cell that it was read from."""

    @cached_property
    def numbers(self) -> list[Quantity]:
        return measured(quantities(self.text), self.text, self.headings)

    @property
    def headings(self) -> list[str]:
        """In a table, the column's heading and the row's labels."""
        return [self.cell.heading, *self.cell.labels] if self.cell else []

    def line(self, offset: int = 0) -> int:
        return self.lines[bisect_right(self.lines, offset, key=itemgetter(0)) - 1][1]

    def marker_before(self, offset: int) -> int:
        """The offset of the last marker before this offset, or 0."""
        return max((marker.at for marker in self.markers if marker.at < offset), default=0)

    def is_bold(self, offset: int) -> bool:
        return any(offset in span for span in self.bold)

    def in_code(self, offset: int) -> range | None:
        return next((span for span in self.code if offset in span), None)


class Comment(NamedTuple):
    """A comment, with the sentence in which it stands or else the lines to which it refers."""

    text: str
    line: int
    sentence: Sentence | None = None
    lines: range = range(0)
    file: str = ""
    """As `Passage.file`."""


class PassageText:
    """A passage's spans as one normalised text, with the offsets of all that is not text."""

    def __init__(self, passage: Passage) -> None:
        self.text = ""
        self._break = " " if isinstance(passage, TableCell) else "\n"
        self._lines = [(0, passage.line)]
        self._markers: list[Marker] = []
        self._code: list[range] = []
        self._bold: list[range] = []
        self._links: list[str] = []
        self._cites: list[tuple[int, str]] = []
        self._written: set[int] = set()
        """The lines that hold text."""
        self._origin, self._file = passage, passage.file
        self._comments: list[tuple[int, Span]] = []
        for span in passage.as_spans():
            self._add(span)

    def split(
        self, passage: int, outline: Outline, cell: CellPosition | None
    ) -> tuple[list[Sentence], list[Comment]]:
        """The sentences, and each comment with the sentence that it stands in or follows.

        A comment on a line of its own also refers to the next line.
        """
        spans = list(self._spans())
        sentences = [self._sentence(start, end, passage, outline, cell) for start, end in spans]
        comments = []
        for at, (_, text, line, *_) in self._comments:
            sentence = sentences[max(bisect_left(spans, (at, 0)) - 1, 0)] if sentences else None
            last = line if line in self._written or not (sentences or cell) else line + 1
            lines = range(line, last + 1) if cell or last > line else range(0)
            comments.append(Comment(text, line, sentence, lines, self._file))
        return sentences, comments

    def _add(self, span: Span) -> None:
        start = len(self.text)
        if span.line != self._lines[-1][1]:
            self._lines.append((start, span.line))
        match span.kind:
            case "text":
                self.text += UNREAD.sub(OPAQUE, normalised(span.text))
            case "literal":
                self.text += normalised(span.text)
            case "marker":
                self._markers.append(Marker(start, span.text))
                self.text += MARKER
            case "link":
                self._links.append(span.text)
                if span.text.startswith("cite:"):
                    self._cites.append((max(len(self.text.rstrip()) - 1, 0), span.text.removeprefix("cite:")))
            case "comment":
                self._comments.append((start, span))
            case "wrap":
                self.text += "" if CHINESE.match(self.text[-1:]) else " "
            case "break":
                self.text += self._break
        if self.text[start:].strip():
            self._written.add(span.line)
        if span.is_bold:
            self._bold.append(range(start, len(self.text)))
        if span.in_code:
            goes_on = span.kind != "literal" and self._code and self._code[-1].stop == start
            self._code.append(range(self._code.pop().start if goes_on else start, len(self.text)))

    def _spans(self) -> Iterator[tuple[int, int]]:
        for start, end in sentence_spans(self.text, PROSE_STOPS):
            while end - start > _LONGEST_SENTENCE:
                piece = _PIECE.match(self.text, start, start + _LONGEST_SENTENCE)
                cut = piece.end() if piece else start + _LONGEST_SENTENCE
                yield start, cut
                start = cut
            if self.text[start:end].strip():
                yield start, end

    def _sentence(
        self, start: int, end: int, passage: int, outline: Outline, cell: CellPosition | None
    ) -> Sentence:
        first = bisect_right(self._lines, start, key=itemgetter(0))
        lines = self._lines[first : bisect_left(self._lines, end, key=itemgetter(0))]
        markers = self._markers[bisect_left(self._markers, (start,)) : bisect_left(self._markers, (end,))]
        return Sentence(
            self.text[start:end],
            passage,
            [(0, self._lines[first - 1][1]), *((at - start, line) for at, line in lines)],
            [Marker(at - start, label) for at, label in markers],
            _within(self._code, start, end),
            cell,
            outline,
            _within(self._bold, start, end),
            self._links,
            self._file,
            [
                key
                for _, key in self._cites[
                    bisect_left(self._cites, (start,)) : bisect_left(self._cites, (end,))
                ]
            ],
            origin=self._origin,
        )


def _within(spans: Sequence[range], start: int, end: int) -> list[range]:
    """The spans that touch a sentence, with offsets from its start."""
    first = bisect_right(spans, start, key=attrgetter("stop"))
    touching = spans[first : bisect_left(spans, end, key=attrgetter("start"))]
    return [range(span.start - start, span.stop - start) for span in touching]
