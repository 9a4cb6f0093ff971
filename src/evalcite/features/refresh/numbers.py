"""Today's value for each number that speaks of a cited figure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from evalcite.documents.clauses import FLAGS, ends_with
from evalcite.documents.numbers.quantities import CASES, PERCENT, POINTS, TIMES, Quantity, with_role
from evalcite.documents.sentences import Sentence
from evalcite.documents.text import MARKER
from evalcite.features.audit.evidence import uncertainty
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange, head_of
from evalcite.features.audit.prose import restated, values
from evalcite.features.audit.prose.outcomes import COUNT_VERB
from evalcite.features.audit.prose.quotes import Quote, Statement
from evalcite.features.audit.rules import model_card
from evalcite.features.audit.rules.page import Page
from evalcite.features.audit.rules.wrong_delta import RELATIVE
from evalcite.features.refresh.form import Numeral, in_form_of, unsigned

_TOTAL_BEFORE = re.compile(
    r"(?:\bn ?[=:] ?|\b(?:of|on|over|across|among) (?:the |all |our )?|[共在] ?)$", FLAGS
)
_TOTAL_COLUMN = re.compile(r"n|cases|count|total|questions|用例数?|样本[量数]|[总题]数", FLAGS)
_THAT_IS = re.compile(rf"[ {MARKER},，]*(?:[-–—=≈]|or|即)? *")
_FINEST_STEP = 1e-9
_WHOLE_WITHIN = 0.011
"""Enough for a rate of some 200 cases that was stored to four decimals."""

_Source = Measured | MeasuredChange


class Rewrite(NamedTuple):
    sentence: Sentence
    number: Quantity
    numerals: Sequence[Numeral] | None
    """Empty if it reads the same today. None if there is no telling what it should be."""


def own(quote: Quote, old: _Source, new: _Source) -> Iterator[Rewrite]:
    """The number before the marker, with its count, interval and spread."""
    if not (number := quote.number):
        return
    sentence = quote.sentence
    if not values.states(number, old):  # The author has typed today's already.
        yield Rewrite(sentence, number, [])
    elif isinstance(old, MeasuredChange) and isinstance(new, MeasuredChange):
        yield Rewrite(sentence, number, _amount(sentence, number, old, new))
    elif isinstance(old, Measured) and isinstance(new, Measured):
        yield Rewrite(sentence, number, _figure(sentence, number, old, new))
    bounds = with_role("bound", quote.companions)
    yield from _interval(sentence, bounds, old, new) or (Rewrite(sentence, each, None) for each in bounds)
    for other in (each for each in quote.companions if each.role != "bound"):
        before, after = head_of(old), head_of(new)
        if other.role == "aside" and not other.of:
            yield Rewrite(sentence, other, _spread(other, number, before, after) if before is old else None)
        else:
            is_typed = not other.is_whole and values.states(other, after) and not values.states(other, before)
            yield Rewrite(sentence, other, [] if is_typed else _figure(sentence, other, before, after))


def restatements(page: Page, quote: Quote, old: _Source, new: _Source) -> Iterator[Rewrite]:
    """The uncited numbers of its sentence or row that are beyond doubt the figure's."""
    beside, before, after = page.beside[quote.sentence], head_of(old), head_of(new)
    bound = list(restated.wrong_restatements(quote, after, beside)) if before is old else []
    for statement in beside:
        sentence = statement.sentence
        yield from _interval(sentence, with_role("bound", statement.loose), old, new)
        floors = restated.lower_bounds(statement)
        yield from (each for floor in floors for each in _lower_bound(sentence, floor, before, after))
        for number in (each for each in statement.loose if each not in floors):
            is_an_end = (
                before is not old
                and not number.is_whole
                and number.role == "value"
                and (values.states_an_end(number, old) and not values.states(number, old))
            )
            if is_an_end and isinstance(old, MeasuredChange) and isinstance(new, MeasuredChange):
                pairs = ((old.base, new.base), (old.head, new.head))
                yield from (
                    Rewrite(sentence, number, _figure(sentence, number, *pair))
                    for pair in pairs
                    if values.states(number, pair[0])
                )
            elif _counts(statement, number, before) or (
                (number in bound or _follows_its_fraction(quote, sentence, number))
                and number.role != "bound"
                and values.states(number, before)
            ):
                yield Rewrite(sentence, number, _figure(sentence, number, before, after, statement))


def in_heading(page: Page, quote: Quote, old: _Source, new: _Source) -> Iterator[Rewrite]:
    """The count that heads its column."""
    if (found := page.column_count(quote)) and found[1].value == head_of(old).figure.n:
        n = head_of(new).figure.n
        yield Rewrite(*found, None if n is None else in_form_of(found[1], n))


def in_model_card(page: Page, quote: Quote, old: _Source, new: _Source) -> Iterator[Rewrite]:
    """The value that the front matter's `model-index` lists for it."""
    if isinstance(old, Measured) and isinstance(new, Measured):
        for row in model_card.listed(page):
            for sentence, number in row.cells[-1].numbers[:1]:
                listed = replace(number, step=max(number.step, _FINEST_STEP))
                if model_card.is_about(row, quote, old, page) and values.states(listed, old):
                    yield Rewrite(sentence, number, _figure(sentence, listed, old, new))


def _follows_its_fraction(quote: Quote, sentence: Sentence, number: Quantity) -> bool:
    """As the 58% of "7/12[^x] — 58%" does."""
    fraction = quote.number if sentence is quote.sentence else None
    return bool(
        fraction
        and fraction.of
        and not number.is_whole
        and _THAT_IS.fullmatch(sentence.text, fraction.end, number.start)
    )


def _counts(statement: Statement, number: Quantity, old: Measured) -> bool:
    """Whether it is the figure's fraction, or a count that both its words and its value tie to the figure."""
    if number.of:
        return number.of == old.figure.n and values.states(number, old)
    kind = number.is_whole and not old.subject.case and _kind(statement.sentence, number, statement)
    return bool(kind and _tallies(old).get(kind) == number.value)


def _kind(sentence: Sentence, count: Quantity, statement: Statement | None) -> str | None:
    """What the words around a whole number say that it counts."""
    if count.unit not in ("", CASES):
        return None
    is_total = ends_with(_TOTAL_BEFORE, sentence.text, count.start)
    if is_total and (count.role == "count" or not statement):
        return "n"
    if verb := COUNT_VERB.match(sentence.text, count.end):
        return "passed" if verb["good"] else "failed"
    if statement and (tally := restated.tally_of(statement, count)):
        return "passed" if tally["passed"] else "failed"
    return (
        "n"
        if statement and sentence.cell and _TOTAL_COLUMN.fullmatch(sentence.cell.heading.strip())
        else None
    )


def _tallies(side: Measured) -> dict[str, int]:
    figure, scale = side.figure, side.scale
    if figure.n is None:
        return {}
    passed = (
        round(figure.value * figure.n)
        if scale.is_reported and scale.may_be_rate(figure.value)
        else figure.passed
    )
    return {"n": figure.n} | ({} if passed is None else {"passed": passed, "failed": figure.n - passed})


def _figure(
    sentence: Sentence, number: Quantity, old: Measured, new: Measured, statement: Statement | None = None
) -> list[Numeral] | None:
    """A value, a fraction or a count. "Over 90%" and "ninety percent" are the author's words, and stay."""
    if number.limit or number.is_spelled:
        return [] if _holds(number, old, new) else None
    if number.of is not None:
        return _fraction(number, old, new)
    before, after = _tallies(old), _tallies(new)
    kinds = [kind for kind, count in before.items() if number.is_whole and count == number.value]
    factor = _factor(sentence, number, old)
    said = _kind(sentence, number, statement)
    if said in kinds or (kinds and (number.role == "count" or factor is None or old.scale.is_rate)):
        counts = {after.get(kind) for kind in ([said] if said in kinds else kinds)}
        is_sweeping = said != "n" and "n" in kinds and after.get("n") not in counts  # "All 220 pass"
        count = counts.pop() if len(counts) == 1 and not (is_sweeping and not sentence.cell) else None
        return None if count is None else in_form_of(number, count)
    if factor is None:
        return None
    ends = [0, factor] if old.scale.may_be_rate(old.figure.value, new.figure.value) else [0]
    return unsigned(in_form_of(number, new.figure.value * factor, ends=ends))


def _holds(number: Quantity, old: _Source, new: _Source) -> bool:
    """A limit that equalled the old figure may have been meant as that figure."""
    exactly = replace(number, limit=0)
    return values.states(exactly if values.states(exactly, old) else number, new)


def _factor(sentence: Sentence, number: Quantity, old: Measured) -> float | None:
    """What turns the figure into the unit written. A zero does not show that, but a heading may."""
    value, scale = old.figure.value, old.scale
    is_rate = scale.may_be_rate(value)
    if not value and is_rate and not number.unit and PERCENT in "".join(sentence.headings):
        return 100
    exact = values.readings(number, value or 1, scale, is_rate)
    factors = (reading / (value or 1) for reading in exact)
    return next((round(by, 9) for by in factors if number.rounds(value * by)), None)


def _fraction(number: Quantity, old: Measured, new: Measured) -> list[Numeral] | None:
    before, after, total = old.figure, new.figure, number.of or 0
    if not old.scale.may_be_rate(before.value):
        return in_form_of(number, after.value) if number.rounds(before.value) else None  # 7.5/10
    if not after.n and total and round(number.value / total, 3) == round(after.value, 3):
        return []
    meant = {False} if number.rounds(before.value * total) else set()
    meant |= (
        {True} if values.may_count_the_rest(number) and number.rounds((1 - before.value) * total) else set()
    )
    total = after.n or total
    part = (1 - after.value if True in meant else after.value) * total
    # Without a count of its own, only a whole part shows that the denominator has stayed.
    if len(meant) != 1 or (not after.n and number.step >= 1 and not _is_whole(part, total, after.value)):
        return None
    return in_form_of(number, part, total)


def _is_whole(part: float, total: int, rate: float) -> bool:
    """Whether a count could have given the rate at its stored precision, and hardly by chance."""
    decimals = len(f"{rate:.6f}".rstrip("0").partition(".")[2])
    return abs(part - round(part)) <= min(total * 0.51 * 10.0**-decimals, _WHOLE_WITHIN)


def _amount(
    sentence: Sentence, number: Quantity, old: MeasuredChange, new: MeasuredChange
) -> list[Numeral] | None:
    if number.limit or number.is_spelled or number.of:
        return [] if _holds(number, old, new) else None
    before, after = (
        values.amounts(number, each.delta, each.base.figure.value, each.head.scale) for each in (old, new)
    )
    if len(before) != len(after):
        return None
    size = replace(number, value=abs(number.value))
    meant = [now for then, now in zip(before, after, strict=True) if size.rounds(then)]
    amount = meant[-1 if RELATIVE.search(sentence.text) else 0]
    if (
        number.unit not in (POINTS, PERCENT, TIMES)
        and not old.delta
        and old.may_be_rate
        and number.step > 0.01
    ):
        return None  # A zero does not show whether it is in points.
    return in_form_of(number, -amount if number.signed and new.delta < 0 else amount)


def _interval(sentence: Sentence, bounds: Sequence[Quantity], old: _Source, new: _Source) -> list[Rewrite]:
    """By the method and in the unit that gave the old one. Empty if none did, as with a bootstrap."""
    if len(bounds) != 2 or restated.OTHER_LEVEL.search(sentence.text):
        return []
    methods = [list(uncertainty.usual_intervals(each)) for each in (old, new)]
    factors = [uncertainty.factors_of(each) for each in (old, new)]
    if len(methods[0]) != len(methods[1]):
        methods = [own[:1] for own in methods]
    if len(factors[0]) != len(factors[1]) or not methods[1]:
        return []
    units = list(zip(*factors, strict=True))
    units += [(-then, -now) for then, now in units if isinstance(old, MeasuredChange)]
    if isinstance(old, MeasuredChange):
        methods[1][1:2] = methods[1][:1] * (
            len(methods[1]) > 1
        )  # What 0.1.0 printed becomes today's interval.
    ordered = sorted(bounds, key=lambda bound: bound.value)
    fits = (
        sorted([after.low * now, after.high * now])
        for before, after in zip(*methods, strict=True)
        for then, now in units
        if all(map(Quantity.rounds, ordered, sorted([before.low * then, before.high * then])))
    )
    if not (ends := next(fits, None)):
        return []
    keeps_plus = isinstance(old, MeasuredChange)
    written = [in_form_of(bound, end) for bound, end in zip(ordered, ends, strict=True)]
    return [
        Rewrite(sentence, bound, numerals if keeps_plus else unsigned(numerals))
        for bound, numerals in zip(ordered, written, strict=True)
    ]


def _lower_bound(sentence: Sentence, bound: Quantity, old: Measured, new: Measured) -> Iterator[Rewrite]:
    """Of an interval that has no upper one."""
    then, now = old.figure.low, new.figure.low
    if then is not None and (
        by := next((by for by in uncertainty.factors_of(old) if bound.rounds(then * by)), 0)
    ):
        yield Rewrite(sentence, bound, None if now is None else in_form_of(bound, now * by))


def _spread(spread: Quantity, number: Quantity, old: Measured, new: Measured) -> list[Numeral] | None:
    """Over repeats, a ± may be of anything. So there only the replicates' s is known for what it is."""
    factor = next((by for by in uncertainty.factors_of(old) if number.rounds(old.figure.value * by)), None)
    if not factor:
        return None
    sizes = [(old.figure.s, new.figure.s)]
    if old.run.record.recipe.rows_per_case == 1:
        before, after = ([size for size, _ in uncertainty.spreads(side)] for side in (old, new))
        sizes += list(zip(before, after, strict=False))[: None if len(before) == len(after) else 2]
    fits = (
        now for then, now in sizes if then is not None and now is not None and spread.rounds(then * factor)
    )
    return next((in_form_of(spread, now * factor) for now in fits), None)
