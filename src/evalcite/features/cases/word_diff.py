"""The words in which two texts differ. Chinese and Japanese are compared by character."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from rapidfuzz.distance import Indel

_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_WORD = re.compile(rf"\s+|(?:\d+(?:[.,:]\d+)+|[^\W{_UNSPACED}]+(?:['’][a-z]+)?|\S)\s*")
_SENTENCE = re.compile(r"[^.!?\n。！？]*[.!?\n。！？]+\s*|.+", re.DOTALL)
_MOST_PAIRS = 200_000_000
"""Of one piece with another, in all. Matching takes a bit of memory and a moment for each."""


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    changed: bool


class WordDiff(NamedTuple):
    """The spans of each side, joined, are its text exactly."""

    base: list[Span]
    head: list[Span]


class _Block(NamedTuple):
    base: str
    head: str
    changed: bool


def word_diff(base: str, head: str) -> WordDiff:
    """Texts that are too long to match word by word are matched by sentence, and so take bounded time."""
    blocks = list(_joined(_blocks(base, head))) if base != head else [_Block(base, head, False)]
    return WordDiff(
        _spans([Span(block.base, block.changed) for block in blocks]),
        _spans([Span(block.head, block.changed) for block in blocks]),
    )


def _blocks(base: str, head: str) -> Iterator[_Block]:
    if _pairs(*(words := (_WORD.findall(base), _WORD.findall(head)))) <= _MOST_PAIRS:
        yield from _matched(*words)
        return
    sentences, left = (_SENTENCE.findall(base), _SENTENCE.findall(head)), _MOST_PAIRS
    for block in _matched(*sentences) if _pairs(*sentences) <= _MOST_PAIRS else _by_ends(*words):
        inner = (_WORD.findall(block.base), _WORD.findall(block.head)) if block.changed else None
        if inner and _pairs(*inner) <= left:
            left -= _pairs(*inner)
            yield from _matched(*inner)
        else:
            yield from _by_ends(*inner) if inner else [block]


def _pairs(base: Sequence[str], head: Sequence[str]) -> int:
    return len(base) * len(head)


def _matched(base: Sequence[str], head: Sequence[str]) -> Iterator[_Block]:
    """The space after a piece does not count."""
    numbers: dict[str, int] = {}
    one, other = (
        [numbers.setdefault(piece.rstrip(), len(numbers)) for piece in side] for side in (base, head)
    )
    base_at = head_at = 0
    for same in Indel.editops(one, other).as_matching_blocks():  # The last is empty, and at the end.
        if (same.a, same.b) != (base_at, head_at):
            yield _Block("".join(base[base_at : same.a]), "".join(head[head_at : same.b]), True)
        base_at, head_at = same.a + same.size, same.b + same.size
        if same.size:
            yield _Block("".join(base[same.a : base_at]), "".join(head[same.b : head_at]), False)


def _by_ends(base: Sequence[str], head: Sequence[str]) -> Iterator[_Block]:
    """All between the first difference and the last counts as changed."""
    start = _shared(base, head)
    end = _shared(base[start:][::-1], head[start:][::-1])
    one, other = (
        ["".join(part) for part in (side[:start], side[start : len(side) - end], side[len(side) - end :])]
        for side in (base, head)
    )
    return map(_Block, one, other, (False, True, False))


def _shared(base: Sequence[str], head: Sequence[str]) -> int:
    differing = (at for at, (one, other) in enumerate(zip(base, head, strict=False)) if one != other)
    return next(differing, min(len(base), len(head)))


def _joined(blocks: Iterator[_Block]) -> Iterator[_Block]:
    """A single character that two rewritten passages share is chance, and would only break up the mark."""
    found = list(blocks)
    for at, block in enumerate(found):
        is_between = 0 < at < len(found) - 1 and found[at - 1].changed and found[at + 1].changed
        yield block._replace(changed=True) if is_between and len(block.base.strip()) <= 1 else block


def _spans(pieces: Sequence[Span]) -> list[Span]:
    """A mark ends at its last word, and not after the space that follows."""
    found = []
    for changed, run in groupby((piece for piece in pieces if piece.text), lambda piece: piece.changed):
        text = "".join(piece.text for piece in run)
        marked = text.rstrip() if changed else ""
        found += [Span(marked, True), Span(text[len(marked) :], False)]
    runs = groupby((span for span in found if span.text), lambda span: span.changed)
    return [Span("".join(span.text for span in run), changed) for changed, run in runs]
