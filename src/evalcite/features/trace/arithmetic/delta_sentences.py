"""A sentence that gives two values and the change between them must add up: "from 71.2 to 74.5 (+3.3)"."""

import re
from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.documents.clauses import FLAGS, ends_with
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw
from evalcite.documents.numbers.quantities import PERCENT, POINTS, TIMES, Quantity
from evalcite.documents.sentences import Sentence
from evalcite.documents.text import MARKER
from evalcite.features.trace.arithmetic.differences import (
    ABSOLUTE,
    IN_POINTS,
    RATIO,
    RELATIVE,
    Distance,
    may_be,
)
from evalcite.features.trace.arithmetic.ranges import behind, like

_KIND = r"(?:(?:absolute|relative) )?"
_NOUN = rf"{_KIND}(?:improvement|increase|gain|drop|decrease|reduction|difference|gap|lift|speed-?up)"
_VERB = "(?:绝对|相对)?(?:提[升高]|增[加长强]|上[升涨]|下降|降低|减少|[升降增涨])"
_TO = rf"(?: ?(?:→|-+>|=>|⇒) ?| to | vs\.? | versus | ?{_VERB}?[到至]了? ?)"
_END = r"(?= ?(?:[),;，；。]|\.?\s*$|\. ))"
# English: words to look for.
_BEFORE = rf"(?:(?:an? )?{_NOUN} of |{_VERB}(?:幅度)?[了达为]? ?|[↑↓] ?|up |down )"
_AFTER = rf"(?: ?(?:{_NOUN}|absolute|relative))"
_METRIC = r"(?: (?!and|but|with|while)[\w@-]+){0,2}"
# In a sentence's shape, # is a number and ± is a number with a sign.
_SHAPES = [
    re.compile(shape.replace("PAIR", rf"(?P<old>#){_TO}(?P<new>#)"), FLAGS)
    for shape in (
        rf"PAIR{_METRIC} ?[(,，—] ?(?:(?:Δ|delta) ?[=:]? ?)?(?P<change>±){_AFTER}?{_END}",
        rf"PAIR ?[(,，—] ?(?:an? )?(?P<change>[#±]) {_NOUN}{_END}",
        rf"PAIR ?[(,，—] ?{_BEFORE}(?P<change>[#±]){_END}",
        rf"(?:\bby |{_VERB}了? ?)(?P<change>[#±])[,，]? ?\(?(?:(?:[a-z]+ing )?from |从 ?|(?<=\())PAIR{_END}",
        rf"(?P<change>±){_AFTER}? ?\((?:from |从 ?)?PAIR\)",
        rf"(?P<change>#) {_NOUN} \((?:from )?PAIR\)",
    )
]
_IN_A_CHAIN = re.compile(rf"(?:#(?:{_TO}| ?[-–/] ?)|[~≈=] ?)$", FLAGS)
# A difference that a statistical model estimated need not be that of the raw values.
_MODELLED = re.compile(r"\b(?:adjusted|paired|CI|p ?[<=])|配对|校正", FLAGS)
_WRONG = Phrase("The change is given as {stated}, but {working}.", "文中的变化为 {stated}，但 {working}。")


def check(document: Document) -> Iterator[Flaw]:
    for sentence in document.sentences:
        if len(sentence.numbers) < 3 or _MODELLED.search(sentence.text):
            continue
        for old, new, change in _statements(sentence):
            if _are_comparable(old, new, change) and not may_be(change, old, new):
                working = "; ".join(_working(each, old, new, change) for each in _readings(old, new, change))
                yield Flaw(sentence.line(change.start), _WRONG(stated=change.text, working=working), sentence)


def _statements(sentence: Sentence) -> Iterator[tuple[Quantity, Quantity, Quantity]]:
    shape, end, numbers = "", 0, {}
    for number in sentence.numbers:
        shape += re.sub(
            f"[#±{MARKER}]",
            lambda found: "" if found[0] == MARKER else "_",
            sentence.text[end : number.start],
        )
        numbers[len(shape)] = number
        shape, end = shape + ("±" if number.signed else "#"), number.end
    shape += re.sub("[#±]", "_", sentence.text[end:].replace(MARKER, ""))
    for pattern in _SHAPES:
        for found in pattern.finditer(shape):
            if not ends_with(_IN_A_CHAIN, shape, found.start("old")):
                yield numbers[found.start("old")], numbers[found.start("new")], numbers[found.start("change")]


def _are_comparable(old: Quantity, new: Quantity, change: Quantity) -> bool:
    if any(each.of or each.limit or each.is_spelled or each.unit == "other" for each in (old, new, change)):
        return False
    if old.unit not in ("", new.unit) or change.unit not in ("", new.unit, PERCENT, POINTS, TIMES):
        return False
    # A bare whole number beside two rates counts cases, and points beside two counts are of their rates.
    if change.is_whole and not change.unit:
        return old.is_whole and new.is_whole
    return not (old.is_whole and new.is_whole and change.unit in ("", POINTS))


def _readings(old: Quantity, new: Quantity, change: Quantity) -> list[Distance]:
    is_share = max(old.value, new.value) <= 1 and not new.unit and change.unit in (PERCENT, POINTS)
    apart = IN_POINTS if is_share else ABSOLUTE
    if change.unit == PERCENT:
        return [apart, RELATIVE] if is_share or new.unit in ("", PERCENT) else [RELATIVE]
    return [RATIO] if change.unit == TIMES else [apart]


def _working(reading: Distance, old: Quantity, new: Quantity, change: Quantity) -> str:
    result = abs(reading.of(behind(old), behind(new)).value)
    return reading.words(old=old.text, new=new.text, result=like(change, result))
