"""Claims that are anchored by a quotation."""

import re
from collections.abc import Sequence
from dataclasses import replace

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.blocks import Paragraph
from evalcite.documents.document import Document
from evalcite.documents.formats.markdown import MarkdownDocument
from evalcite.documents.tokens import joined, label_key, overlap, same_value, unit_of, value_at, words
from evalcite.features.claims.anchors.notes import footnotes, heading_lines
from evalcite.features.claims.anchors.spot import Spot, context_of
from evalcite.features.claims.anchors.word_index import WordIndex, index_of
from evalcite.features.claims.model import Anchor, Line

_LONGEST_PARAGRAPH = 600
_MOST_WORDS_A_SIDE = 60
_NEIGHBOURS = 8
# The share of its words that a sentence must keep to be the same one: with its number, and with another.
_REWORDED, _REVISED = 0.4, 0.6
_NAME = re.compile(r"[A-Za-z\d]*[A-Z](?:[-_.]?[A-Za-z\d])*")
_NOT_NAMES = {"a", "an", "the", "our", "we", "it", "its", "this", "on", "in", "at", "with", "for", "using"}


def search(page: Document, quote: str, value: str) -> list[Spot]:
    """Each place where the quotation stands with that value in it, or failing that, in its sentence."""
    indexed = index_of(page)
    if not indexed.find(quote) and indexed.find(_without_markup(quote)):
        quote = _without_markup(quote)
    if not (found := indexed.find(quote)):
        raise InputError(
            worded(
                f"the quotation is not in the source. {_nearest(indexed, quote)}",
                f"来源中没有这段引文。{_nearest(indexed, quote)}",
            )
        )
    places = [(at, span) for span in found for at in span if _holds(indexed, at, value)] or [
        (at, span)
        for span in found
        for each in indexed.covering(span)
        for at in each.words
        if _holds(indexed, at, value)
    ]
    if not places:
        passage = " ".join(sentence.text for sentence in indexed.covering(found[0]))
        raise InputError(
            worded(
                f'{value} is not in the quoted passage: "{passage[:300]}". Give the value as it stands.',
                f'{value} 不在所引的段落中："{passage[:300]}"。请按原样给出数值。',
            )
        )
    anchors = {at: Anchor(quote, reach=_reach(indexed, at, span)) for at, span in places}
    spots = [_spot(indexed, at, anchor) for at, anchor in anchors.items()]
    spots = [spot for spot in spots if any(map(str.isalpha, spot.anchor.before + spot.anchor.after))]
    if not spots:
        raise InputError(
            worded(
                "the quotation has no words to find the number by. Quote those that stand beside it.",
                "引文中没有可用来定位数字的文字。请连同它旁边的文字一起引用。",
            )
        )
    return [spot for spot in spots if unit_of(spot.value) == unit_of(value) != ""] or spots


def resembling(page: Document, anchor: Anchor, value: str) -> list[Spot]:
    """Each number on the page that could be the anchored one, reworded or revised."""
    indexed = index_of(page)
    before, after = words(anchor.before), words(anchor.after)
    spots = []
    for at in (index for index, token in enumerate(indexed.tokens) if token.is_number):
        window = _window(indexed, at, anchor.reach)
        left, right = indexed.words[window.start : at], indexed.words[at + 1 : window.stop]
        kept = overlap(before + after, left + right)
        if kept < _REWORDED:
            continue
        spot = _spot(indexed, at, anchor)
        exact = spot.anchor.context == anchor.context
        if exact or same_value(spot.value, value) or (kept >= _REVISED and _is_revision(spot, anchor, value)):
            likeness = exact + kept + _nearness(before[::-1], left[::-1]) + _nearness(after, right)
            spots.append(replace(spot, likeness=likeness))
    return spots


def _without_markup(text: str) -> str:
    """A few words that were copied from a page's source, as the page shows them."""
    return " ".join(block.text for block in MarkdownDocument(text).blocks if isinstance(block, Paragraph))


def _is_revision(spot: Spot, old: Anchor, value: str) -> bool:
    """Whether another number has taken the old one's place, in a sentence about the same things."""
    new = spot.anchor
    if unit_of(spot.value) != unit_of(value) or not _has_same_subject(old, new):
        return False
    sides = [words(old.before)[-1:] == words(new.before)[-1:], words(old.after)[:1] == words(new.after)[:1]]
    was_there = words(spot.value)[0] in words(f"{old.before} {old.after}")
    return all(sides) if was_there else any(sides)


def _has_same_subject(old: Anchor, new: Anchor) -> bool:
    """The opening name and the quoted ones are still there, and no new name owns the number."""
    leading, known = _names(old.before), _names(f"{old.before} {old.after}")
    needed = {*leading[:1], *(name for name in _names(old.quote) if name in known)}
    owner = _names(new.before)[-1:] if leading else []
    return needed <= set(_names(f"{new.before} {new.after}")) and set(owner) <= set(known)


def _names(text: str) -> list[str]:
    """The words with a capital in them, such as `Falcon-2` and `DocQA`."""
    return [label_key(name) for name in _NAME.findall(text) if name.lower() not in _NOT_NAMES]


def _nearness(old: Sequence[str], new: Sequence[str]) -> float:
    """How well the nearest words on one side have kept their distance from the number."""
    shifts = (
        [abs(now - then) for now, other in enumerate(new) if other == word]
        for then, word in enumerate(old[:_NEIGHBOURS])
    )
    return sum(1 / (1 + min(shift)) for shift in shifts if shift) / _NEIGHBOURS


def _spot(indexed: WordIndex, at: int, anchor: Anchor) -> Spot:
    window, sentence = _window(indexed, at, anchor.reach), indexed.sentences[indexed.sentence_at(at)]
    text, token = indexed.text(window), indexed.tokens[at]
    cut = len(indexed.text(range(window.start, at + 1))) - (token.end - token.start)
    cut -= len(sentence.text) - token.end if at + 1 == sentence.words.stop else 0
    context = context_of(
        joined(indexed.words[window.start : at]), joined(indexed.words[at + 1 : window.stop])
    )
    before, after = text[:cut], text[cut + token.end - token.start :]
    return Spot(
        value_at(sentence.text, token),
        _passage(indexed, window),
        Anchor(anchor.quote, before, after, anchor.reach, context=context),
        indexed.page.headings[sentence.block],
        (sentence.block, at),
        text,
    )


def _passage(indexed: WordIndex, window: range) -> tuple[Line, ...]:
    """The whole paragraph, where conditions often follow in the next sentence, unless it is a long one."""
    covering = indexed.covering(window)
    paragraphs = list(dict.fromkeys(sentence.paragraph for sentence in covering))
    text = " ".join(paragraph.text for paragraph in paragraphs)
    text = text if len(text) <= _LONGEST_PARAGRAPH else indexed.text(window)
    return (
        *heading_lines(indexed.page.headings[covering[0].block]),
        *(Line("column", paragraph.header) for paragraph in paragraphs if paragraph.header),
        Line("text", text),
        *(Line("footnote", note) for paragraph in paragraphs for note in paragraph.footnotes),
        *footnotes(indexed.page, covering[-1].block, [text]),
    )


def _window(indexed: WordIndex, at: int, reach: tuple[int, int]) -> range:
    own = indexed.sentence_at(at)
    covered = indexed.sentences[max(own - reach[0], 0) : own + reach[1] + 1]
    start, stop = covered[0].words.start, covered[-1].words.stop
    return range(max(start, at - _MOST_WORDS_A_SIDE), min(stop, at + 1 + _MOST_WORDS_A_SIDE))


def _reach(indexed: WordIndex, at: int, quote: range) -> tuple[int, int]:
    own = indexed.sentence_at(at)
    return own - indexed.sentence_at(quote.start), indexed.sentence_at(quote.stop - 1) - own


def _holds(indexed: WordIndex, at: int, value: str) -> bool:
    token, sentence = indexed.tokens[at], indexed.sentences[indexed.sentence_at(at)]
    return token.is_number and same_value(value_at(sentence.text, token), value)


def _nearest(indexed: WordIndex, quote: str) -> str:
    scored = [(overlap(words(quote), words(each.text)), each.text) for each in indexed.sentences]
    share, text = max(scored, key=lambda pair: pair[0], default=(0, ""))
    return (
        worded(f'The nearest is: "{text[:300]}"', f'最接近的是："{text[:300]}"')
        if share >= 0.5
        else worded("Copy it from the page, word for word.", "请从页面上逐字复制。")
    )
