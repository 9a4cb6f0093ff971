"""Citations that were pasted as plain text into a format that has no such footnotes, as into slides."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evalcite.documents.blocks import Block, DataTable, Passage, Span, passages, with_passages
from evalcite.documents.document import LAST_FIELD, Definition, Document
from evalcite.documents.formats.spans import words

GENERATED_LABEL = re.compile(r".+-[0-9a-f]{8}(?:-\w{1,4})?")
"""It ends in its run's digest, and then perhaps in what keeps it apart from another."""
TAG_END = re.compile(rf"{LAST_FIELD}\\?\]")

_MARKER = re.compile(r"\[\^([^\]\[]{1,300})\]")
_NOTE = re.compile(rf"{_MARKER.pattern}:((?:(?!\[\^).){{1,3000}}?(?:[0-9a-f]\s*){{8}}\\?\])", re.DOTALL)


def with_pasted_notes(document: Document) -> Document:
    """The document with each `[^label]` as a marker, and each `[^label]: … [tag]` as its definition."""
    text = _Text(document.written)
    if "[^" not in text.whole:
        return document
    notes = [found for found in _NOTE.finditer(text.whole) if TAG_END.search("".join(found[2].split()))]
    labels = {_letters(found[1]): "".join(found[1].split()) for found in notes}
    definitions = list(document.definitions)
    for found in notes:
        passage, span = text.cut(found.start(), found.end())
        note = " ".join(found[2].split())
        definitions.append(Definition(labels[_letters(found[1])], span.line, None, note, passage.file))
    for found in _MARKER.finditer(text.whole):
        label = labels.get(_letters(found[1])) or (GENERATED_LABEL.fullmatch(found[1]) and found[1])
        if label and not text.is_cut(found.start()):
            text.cut(found.start(), found.end(), label)
    if not text.is_edited:
        return document
    blocks = [with_passages(block, text.edited) for block in document.written]
    return Document(blocks, definitions, document.obstacle, document.unread, document.included)


def _letters(label: str) -> str:
    """A line may break within a label, and a hyphen at the break may be lost."""
    return re.sub(r"[\s-]", "", label)


class _Text:
    """The text of all the blocks as one, since a note may run over several paragraphs or cells."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._spans: list[tuple[Passage, Span]] = []
        self._starts: list[int] = []
        self._places: dict[int, range] = {}
        """By the `id` of each passage, its place in `_spans`."""
        self._cuts: dict[int, list[tuple[int, int, str]]] = {}
        """By a span's place: the start and end of what leaves it, and any marker in its stead."""
        parts, size = [], 0
        prose = (block for block in blocks if isinstance(block, DataTable) or block.role != "code")
        for passage in {id(passage): passage for block in prose for passage in passages(block)}.values():
            own = passage.as_spans()
            self._places[id(passage)] = range(len(self._spans), len(self._spans) + len(own))
            for span in own:
                self._spans.append((passage, span))
                self._starts.append(size)
                parts.append(span.text if span.kind == "text" else " " * (span.kind in ("wrap", "break")))
                size += len(parts[-1])
            parts.append("\n")
            size += 1
        self.whole = "".join(parts).replace("[ˆ", "[^")  # LaTeX prints a caret as an accent.

    @property
    def is_edited(self) -> bool:
        return bool(self._cuts)

    def cut(self, start: int, end: int, marker: str = "") -> tuple[Passage, Span]:
        """Take text out, or make it a marker. Returns where it began."""
        first = bisect_right(self._starts, start) - 1
        for at in range(first, bisect_left(self._starts, end)):
            offset = self._starts[at]
            self._cuts.setdefault(at, []).append(
                (start - offset, end - offset, marker if at == first else "")
            )
        return self._spans[first]

    def is_cut(self, offset: int) -> bool:
        at = bisect_right(self._starts, offset) - 1
        return any(start <= offset - self._starts[at] < end for start, end, _ in self._cuts.get(at, ()))

    def edited(self, passage: Passage) -> Passage:
        places = self._places.get(id(passage), ())
        if not any(at in self._cuts for at in places):
            return passage
        spans = tuple(span for at in places for span in self._pieces(at))
        return replace(passage, text=words(spans), spans=spans)

    def _pieces(self, at: int) -> Iterator[Span]:
        span, kept = self._spans[at][1], 0
        for start, end, marker in sorted(self._cuts.get(at, ())) if span.kind == "text" else ():
            yield span._replace(text=span.text[kept : max(start, 0)])
            yield from [Span("marker", marker, span.line)] if marker else []
            kept = end
        yield span._replace(text=span.text[kept:])
