"""The measure in which a figure is written: "in cents", "per 1,000 calls", or a heading's "(ms)"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evalcite.documents.clauses import FLAGS, ends_with
from evalcite.documents.numbers.quantities import PERCENT, Quantity
from evalcite.documents.numbers.roles import CURRENCY
from evalcite.documents.text import MARKER

CENTS, MINUTES = "cents", "min"
_FEWEST = 100
_MULTIPLES = {"hundred": 10**2, "百": 10**2, "thousand": 10**3, "k": 10**3, "千": 10**3, "万": 10**4}
_MULTIPLES |= {"million": 10**6, "m": 10**6, "百万": 10**6}
_PER = re.compile(
    r"(?:\b(?:per|for every|(?P<loose>a|for)) |(?<![\d/] )(?<![\d/])/ ?|/(?=1[km]\b)|每 ?)(?=[1htm百千万])"
    r"(?P<digits>1[0,]*+(?!\.?\d))? ?+(?P<word>(?:hundred|thousand|million|k|m)\b|百万|[百千万])?+"
    # A price "per million tokens" is no multiple of what a case costs.
    r"(?! ?(?:(?:(?:input|output) )?(?:tok|char|word)|个? ?(?:tok|词|字)))",
    FLAGS,
)
_PER_CASE = re.compile(rf"[ {MARKER}]*(?:(?:per |an? |/ ?)(?!hundred|thousand|million)[a-z]|each\b)", FLAGS)
_GAP = re.compile(rf"[ {MARKER}]*")
_LEADS_TO = re.compile(r"[^\d,，;；。]{0,24}")
_IN_CENTS = re.compile(r" ?(?:(?<!per )(?<![a-z])cents?\b|¢|美分)", FLAGS)
_CURRENCY_BEFORE = re.compile(rf"{CURRENCY} ?$")
_MINUTES = "min|minutes?|分钟"
_IN_MINUTES = re.compile(rf"\d[ -]?(?:{_MINUTES})(?![a-z])", FLAGS)
_UNITS = {"ms": "ms|milliseconds|毫秒", "s": "s|secs?|seconds|秒", MINUTES: _MINUTES, PERCENT: "%"}
_UNIT_OF_HEADING = re.compile(
    rf"(?:[(（\[_,/] ?|\bin )(?:{'|'.join(f'({words})' for words in _UNITS.values())})[)）\]]?$", FLAGS
)


class _Per(NamedTuple):
    """A "per 1,000 calls"."""

    found: re.Match[str]
    cases: int

    @property
    def is_certain(self) -> bool:
        """A cost "for 1,000 cases" may be their sum or their mean."""
        return not self.found["loose"]

    @property
    def opens(self) -> bool:
        """Whether it follows no number, and so speaks of what comes after it."""
        return self.is_certain and not re.search(r"\d", self.found.string[: self.found.start()])


def measured(numbers: list[Quantity], text: str, headings: Sequence[str]) -> list[Quantity]:
    """Each number with what its sentence, or else its column and row, say of its measure."""
    if not numbers:
        return numbers
    above, phrases = " | ".join(headings), list(_phrases(text))
    units = (found for heading in headings if (found := _UNIT_OF_HEADING.search(heading.strip())))
    unit = next((list(_UNITS)[(found.lastindex or 1) - 1] for found in units), "")
    headed = [each.cases for heading in headings for each in _phrases(heading) if each.opens][:1]
    if not (phrases or headed or unit or _IN_MINUTES.search(text) or _IN_CENTS.search(f"{text} | {above}")):
        return numbers
    sizes = {each.found.start("digits") for each in phrases if each.is_certain}

    def with_measure(number: Quantity) -> Quantity:
        is_cents = (
            _IN_CENTS.search(number.text)
            or _IN_CENTS.match(text, number.end)
            or (_IN_CENTS.search(above) and not ends_with(_CURRENCY_BEFORE, text, number.start))
        )
        per = _cases(number, text, phrases) or headed or [1]
        measure = CENTS if is_cents else MINUTES if _IN_MINUTES.search(number.text) else unit
        return replace(number, per=tuple(per), measure=measure)

    return [replace(each, role="aside") if each.start in sizes else with_measure(each) for each in numbers]


def _phrases(text: str) -> Iterator[_Per]:
    for found in _PER.finditer(text):
        cases = int((found["digits"] or "1").replace(",", "")) * _MULTIPLES.get(
            (found["word"] or "").lower(), 1
        )
        if cases >= _FEWEST:
            yield _Per(found, cases)


def _cases(number: Quantity, text: str, phrases: Sequence[_Per]) -> list[int]:
    """A phrase that touches the number or leads up to it decides. One elsewhere may be another number's."""
    for each in phrases:
        if each.is_certain and _GAP.fullmatch(text, number.end, each.found.start()):
            return [each.cases]
    if _PER_CASE.match(text, number.end):
        return [1]
    for each in phrases:
        is_time = number.unit in ("ms", "s")
        if each.opens and not is_time and _LEADS_TO.fullmatch(text, each.found.end(), number.start):
            return [each.cases]
    return [1, *(each.cases for each in phrases)] if phrases else []
