"""Bind each marker in a sentence to the number that it backs."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from evalcite.core.usage import COST, PER_SUCCESS, amount_named
from evalcite.documents.numbers.quantities import Quantity, with_role
from evalcite.documents.numbers.roles import CURRENCY
from evalcite.documents.sentences import Marker, Sentence
from evalcite.documents.text import MARKER
from evalcite.features.audit.evidence.backing import Backing
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange, Source, sides_of
from evalcite.features.audit.prose.values import could_state, states, states_an_end

# What may stand between a number and the marker that touches it, and between the markers of a group
_TIGHT = re.compile(rf"[ $\"'”」)\]分{MARKER}]*")
_GROUPED = re.compile(rf"[ ,，{MARKER}]*")
# What may follow a number: "(205/220)", "of 220", ", n = 220"
_BRACKET = re.compile(rf"[ {MARKER}]*[(\[]([^()]*?)(?:[)\]]|$)")
_COUNT_FOLLOWS = re.compile(rf"[ {MARKER}]*(?:of (?:the |all )?|[,，] ?n ?= ?)")
_SPREAD_FOLLOWS = re.compile(rf"[ ({MARKER}]*(?:±|\+/-) ?")
_ALONE = re.compile(rf"[ {MARKER}]*(?:[,，;；)\]]|$)")
# What joins a marker to a number after it, as in "Recall[^x] is 0.932"
_COPULA = re.compile(rf"[ {MARKER}]*(?:[:：=为是]|达到?|(?:is|was|of|at|stands at|reached)\b)(?: now)? *")


@dataclass(frozen=True, eq=False)
class Quote:
    """One use of a citation."""

    sentence: Sentence
    marker: Marker
    backing: Backing | None
    """None if the marker has no definition."""
    number: Quantity | None = None
    companions: Sequence[Quantity] = ()
    """The counts and bounds that are given with the number."""

    @property
    def source(self) -> Source | None:
        return self.backing.source if self.backing else None

    @property
    def sides(self) -> list[Measured]:
        return sides_of(self.source)

    @property
    def start(self) -> int:
        return self.number.start if self.number else self.marker.at

    @property
    def end(self) -> int:
        return self.number.end if self.number else self.marker.at + 1


@dataclass(frozen=True, eq=False)
class Statement:
    """A sentence with its citations."""

    sentence: Sentence
    quotes: Sequence[Quote]

    @cached_property
    def loose(self) -> list[Quantity]:
        """The numbers that belong to no citation."""
        unclaimed = _unclaimed(self.sentence.numbers, self.quotes)
        return [number for number in unclaimed if not self.sentence.in_code(number.start)]

    @property
    def loose_results(self) -> list[Quantity]:
        """The loose numbers that may be the size of a change: no counts, bounds, settings or fractions."""
        return [number for number in self.loose if number.role == "value" and not number.of]


def read(sentence: Sentence, backings: Mapping[str, Backing | None]) -> Statement:
    """`backings` has each footnote by its folded label, with None for an ordinary one."""
    text, numbers = sentence.text, sentence.numbers
    markers = [marker for marker in sentence.markers if backings.get(marker.label.casefold(), True)]
    quotes: list[Quote] = []
    floor = 0
    for group in _groups(markers, text):
        before = [number for number in _unclaimed(numbers, quotes) if floor <= number.start < group[0].at]
        for marker in group:
            backing = backings.get(marker.label.casefold())
            source = backing.source if backing else None
            number = _number_before(text, before, group, source) or _number_after(sentence, group, source)
            companions = list(_companions(text, number, numbers, marker)) if number else []
            quotes.append(Quote(sentence, marker, backing, number, companions))
        floor = group[-1].at
    return Statement(sentence, quotes)


def quotes_in(statements: Iterable[Statement]) -> list[Quote]:
    return [quote for statement in statements for quote in statement.quotes]


def _unclaimed(numbers: Iterable[Quantity], quotes: Iterable[Quote]) -> list[Quantity]:
    taken = {number for quote in quotes for number in (quote.number, *quote.companions)}
    return [number for number in numbers if number not in taken]


def _groups(markers: Sequence[Marker], text: str) -> list[list[Marker]]:
    groups: list[list[Marker]] = []
    for marker in markers:
        if not (groups and _GROUPED.fullmatch(text, groups[-1][-1].at, marker.at)):
            groups.append([])
        groups[-1].append(marker)
    return groups


def _number_before(
    text: str, before: list[Quantity], group: list[Marker], source: Source | None
) -> Quantity | None:
    """Which of the numbers before a group of markers the citation backs.

    It is the one that touches the marker, or else the last that agrees with the source, or else the last that
    is of the source's kind.
    """
    if isinstance(source, MeasuredChange):  # The ends in "up 12.5%, from 80% to 90%[^x]" are not its size.
        before = [number for number in before if states(number, source) or not states_an_end(number, source)]
    if not before:
        return None
    last = before[-1]
    touching = [last] if _TIGHT.fullmatch(text, last.end, group[0].at) else []
    values = (number for number in before if number.role == "value" or _is_its_money(text, number, source))
    results = [number for number in values if not source or could_state(number, source)]
    if outer := _before_bracket(text, results, group[0].at):
        return outer
    if not source or (touching and last in results and len(group) == 1):
        return next(reversed(results or touching), None)
    if agreeing := [number for number in (*results, *touching) if states(number, source)]:
        return agreeing[-1]
    if isinstance(source, MeasuredChange) and len(group) > 1:
        return None
    if isinstance(source, Measured) and source.subject.case:
        return last if touching and last.role == "value" else None
    may_be_meant = last.role != "count" or (isinstance(source, Measured) and _miscounts(last, source))
    return next(reversed(results or (touching if may_be_meant else [])), None)


def _is_its_money(text: str, number: Quantity, source: Source | None) -> bool:
    """A sum of money is an aside, unless a cost is what is cited."""
    metrics = [side.subject.metric for side in sides_of(source)]
    is_cost = any((amount_named(metric) or metric) in (COST, PER_SUCCESS) for metric in metrics)
    return (
        is_cost
        and number.role == "aside"
        and bool(re.fullmatch(CURRENCY, text[: number.start].rstrip()[-1:]))
    )


def _number_after(sentence: Sentence, group: list[Marker], source: Source | None) -> Quantity | None:
    """The 0.932 of "Recall[^x] is 0.932", unless it has a marker of its own."""
    joint = _COPULA.match(sentence.text, group[-1].at)
    if not (joint and source and len(group) == 1) or (isinstance(source, Measured) and source.subject.case):
        return None
    following = (number for number in sentence.numbers if number.start == joint.end())
    number = next((number for number in following if could_state(number, source)), None)
    gap = number and _TIGHT.match(sentence.text, number.end)
    return number if gap and MARKER not in gap[0] else None


def _miscounts(count: Quantity, source: Measured) -> bool:
    """Whether `15 cases` counts neither the figure's failures nor all of its cases."""
    figure = source.figure
    if source.scale.is_reported:
        return figure.n is not None and count.value != figure.n
    return count.value not in (figure.n, figure.cases - (figure.passed or 0))


def _before_bracket(text: str, results: list[Quantity], marker: int) -> Quantity | None:
    """In `0.932 [0.890–0.961] (205/220)[^x]` the marker backs the number before the brackets."""
    for number in reversed(results):
        ends = (bracket.end() for bracket in _brackets(text, number))
        if any(end <= marker and _TIGHT.fullmatch(text, end, marker) for end in ends):
            return number
    return None


def _brackets(text: str, number: Quantity) -> Iterator[re.Match[str]]:
    """The one that follows a number, and a round one after that, if it was square."""
    if first := _BRACKET.match(text, number.end):
        yield first
        if first[0].endswith("]") and (second := _BRACKET.match(text, first.end())):
            yield second


def _companions(text: str, number: Quantity, numbers: list[Quantity], marker: Marker) -> Iterator[Quantity]:
    later = [other for other in numbers if other.start >= number.end]
    for joint, role in ((_COUNT_FOLLOWS, "count"), (_SPREAD_FOLLOWS, "aside")):
        yield from (o for o in later[:1] if o.role == role and joint.fullmatch(text, number.end, o.start))
    for bracket in _brackets(text, number):
        if bracket[1].count(MARKER) <= (bracket.start(1) <= marker.at < bracket.end(1)):
            inside = (other for other in later if bracket.start(1) <= other.start < bracket.end(1))
            yield from (other for other in inside if _restates(other, number, text))
    for other in with_role("value", numbers):  # The 0.932 of "0.932 (205/220[^x])", and the other way round
        if (
            bool(number.of) != bool(other.of)
            and not other.is_whole
            and text[other.end : number.start].strip() == "("
        ):
            yield other


def _restates(quantity: Quantity, number: Quantity, text: str) -> bool:
    before = text[: quantity.start].rstrip()
    if quantity.role == "bound" or (quantity.role == "count" and before.endswith("=")):
        return True
    alone = before[-1:] in "([,，;；" and bool(_ALONE.match(text, quantity.end)) and not quantity.signed
    return alone and bool(quantity.of or quantity.role == "count" or (number.of and not quantity.is_whole))
