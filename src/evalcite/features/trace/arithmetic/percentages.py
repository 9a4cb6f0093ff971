"""A percentage must be what the count beside it gives: in `9/15 (60%)`, or in the columns of a table."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise, permutations
from typing import NamedTuple

from evalcite.core.language import Phrase
from evalcite.documents.clauses import FLAGS, ends_with
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw
from evalcite.documents.numbers.quantities import PERCENT, Quantity
from evalcite.documents.sentences import Sentence
from evalcite.documents.text import MARKER
from evalcite.features.trace.arithmetic.grid import Entry, Grid, Series, grids
from evalcite.features.trace.arithmetic.headings import CHANGE, SUMMARY
from evalcite.features.trace.arithmetic.inference import Hypothesis, Working, infer
from evalcite.features.trace.arithmetic.ranges import behind, exactly, like

_OUTCOME = r"(?: ?(?:correct(?:ly)?|pass(?:ed|ing)?|solved|resolved|recall|accuracy|通过|正确))?"
_OPENS = re.compile(rf"{_OUTCOME}{MARKER}? ?(?:(?P<bracket>\()|[=·]|，?即) ?", FLAGS)
_CLOSES = re.compile(rf"{_OUTCOME}{MARKER}? ?(?:[);；]|[,，] )", FLAGS)
_IN_A_SUM = re.compile(r"(?:[\d)%] ?[-+×x·/] ?|[/×·] ?)\(?$")
_RATE = re.compile(
    r"%|\b(?:rate|acc(?:uracy)?|percent(?:age)?|share|score|recall|precision)\b|率|占比|比例", FLAGS
)

_WRONG = Phrase("{part}/{whole} is {result}, not {stated}.", "{part}/{whole} 是 {result}，而不是 {stated}。")
_IN_SERIES = Phrase(
    "{name} is {stated}, but {part}/{whole} is {result}.",
    "{name} 为 {stated}，但 {part}/{whole} 是 {result}。",
)


class CountAndRate(NamedTuple):
    sentence: Sentence
    fraction: Quantity
    rate: Quantity

    @property
    def holds(self) -> bool:
        """Also if it is the rate of the rest, or if `30/20` are wins and losses."""
        part, whole, said = self.fraction.value, self.fraction.of or 1, behind(self.rate, padded=True)
        readings = (part / whole, 1 - part / whole, part / (part + whole))
        return any(said.meets(exactly(reading * 100)) for reading in readings)


def check(document: Document) -> Iterator[Flaw]:
    yield from _side_by_side(document.sentences)
    for table in document.tables:
        for grid in grids(table):
            for series in grid.series:
                yield from _in_series(grid, series)


def _side_by_side(sentences: Sequence[Sentence]) -> Iterator[Flaw]:
    groups: dict[object, list[CountAndRate]] = {}
    for sentence in sentences:
        for pair in _pairs(sentence) if "%" in sentence.text else ():
            cell = sentence.cell
            groups.setdefault((cell.table, cell.column) if cell else sentence, []).append(pair)
    for pairs in groups.values():
        wrong = [pair for pair in pairs if not pair.holds]
        # Where most of a column disagrees, its percentages are of something else.
        for sentence, count, rate in wrong if len(wrong) <= max(len(pairs) / 2, 1) else ():
            result = like(rate, 100 * count.value / (count.of or 1))
            message = _WRONG(part=f"{count.value:.0f}", whole=count.of, result=result, stated=rate.text)
            yield Flaw(sentence.line(rate.start), message, sentence)


def _pairs(sentence: Sentence) -> Iterator[CountAndRate]:
    text = sentence.text
    for first, second in pairwise(sentence.numbers):
        count, rate = (first, second) if first.of else (second, first)
        if not _is_count(count) or rate.unit != PERCENT or rate.signed or rate.limit or rate.role != "value":
            continue
        joint = _OPENS.fullmatch(text, first.end, second.start)
        is_closed = joint and (
            not joint["bracket"]
            or _CLOSES.match(text, second.end)
            or (second is count and _is_near(count, rate))
        )
        if (
            is_closed
            and not ends_with(_IN_A_SUM, text, first.start)
            and not (rate.is_spelled or count.is_spelled)
        ):
            yield CountAndRate(sentence, count, rate)


def _is_near(count: Quantity, rate: Quantity) -> bool:
    """Near enough to be its rate whatever is counted, as in `7.1% (19/250 benign runs)`."""
    whole = count.of or 0
    return whole >= 20 and abs(100 * count.value / whole - rate.value) < min(rate.value / 8, 5)


def _is_count(number: Quantity) -> bool:
    return bool(number.of) and number.step == 1 and not number.signed and number.value <= (number.of or 0)


def _in_series(grid: Grid, series: Series) -> Iterator[Flaw]:
    rates = [entry.quantity for entry in series.entries if entry]
    if len(rates) < 3 or CHANGE.search(series.name):
        return
    if not _RATE.search(series.name) and not all(rate.unit == PERCENT for rate in rates):
        return
    scale = 100 if any(rate.unit == PERCENT or rate.value > 1 for rate in rates) else 1
    counts = [each for each in grid.nearest(series, 6) if _holds_counts(each)]
    sources = [*((each, each) for each in counts), *permutations(counts, 2)]
    formulas = [Hypothesis(None, partial(_work, part, whole, scale)) for part, whole in sources]
    for best in infer(series.entries, formulas)[:1]:
        for miss in best.exceptions(share=0.75, least=3):
            part, whole = _fraction(*miss.working.parts)
            # An overall rate may be the mean of the rates above it.
            if not SUMMARY.search(grid.across[miss.at].name) and not miss.stated.quantity.of:
                result = like(miss.stated.quantity, miss.working.result.value)
                message = _IN_SERIES(
                    name=series.name, stated=miss.stated.text, part=part, whole=whole, result=result
                )
                yield miss.stated.flaw(f"{message} {best.evidence(grid)}")


def _holds_counts(series: Series) -> bool:
    return all(
        entry.quantity.step == 1 and entry.quantity.unit != PERCENT for entry in series.entries if entry
    )


def _work(parts: Series, wholes: Series, scale: int, at: int) -> Working | None:
    part, whole = parts.entries[at], wholes.entries[at]
    if not part or not whole or (part is whole and not part.quantity.of) or part.unit or whole.unit:
        return None
    top, bottom = _fraction(part, whole)
    if not 0 <= top <= bottom or not bottom:
        return None
    # None and all are the same share of anything.
    return Working(exactly(scale * top / bottom), (part, whole), scale / 4 if 0 < top < bottom else 0)


def _fraction(part: Entry, whole: Entry) -> tuple[int, int]:
    return round(part.quantity.value), whole.quantity.of or round(whole.quantity.value)
