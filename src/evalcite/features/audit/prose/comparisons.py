"""What a document says about the difference between two cited figures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evalcite.documents.clauses import FLAGS
from evalcite.documents.numbers.quantities import Quantity
from evalcite.documents.text import MARKER
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange
from evalcite.features.audit.prose.cues import Cue, cues, without_idioms
from evalcite.features.audit.prose.joins import Head, is_filler
from evalcite.features.audit.prose.quotes import Quote, Statement

_EARLIER = re.compile(
    r"\b(?:was|were|before|previous(?:ly)?|old|earlier|base(?:line)?|last|prior|original(?:ly)?|used to)\b"
    r"|[之此以]前|前$|前[为是的 ]|原|旧|基线|上[一个次周月版]",
    FLAGS,
)
_LATER = re.compile(
    r"\b(?:now|after|new|current(?:ly)?|today|head|ours)\b|[现目当][在前为]|后|新|本[次周月版]", FLAGS
)


@dataclass(frozen=True)
class StatedComparison:
    quote: Quote
    """The citation at which a finding is reported."""
    difference: MeasuredChange
    ordered: bool = True
    """False if the words leave open which figure is the base."""
    cues: Sequence[Cue] = ()
    amounts: Sequence[Quantity] = ()
    sides: Sequence[Quote] = ()
    """The citations of the base and the head. Empty for a cited difference."""


class PlacedFigure(NamedTuple):
    """A cited figure with its place in the sentence, which is empty if it stands in the one before."""

    quote: Quote
    measured: Measured
    span: range

    @property
    def time(self) -> str:
        return self.measured.time

    @property
    def metric(self) -> str:
        return self.measured.subject.metric

    def change_to(self, head: "PlacedFigure") -> MeasuredChange:
        return MeasuredChange(self.measured, head.measured)

    def is_same_series(self, other: "PlacedFigure") -> bool:
        """Whether the two are one track's metric over one scope, in different runs."""
        one, two = self.measured, other.measured
        return (one.track, one.subject) == (two.track, two.subject) and one.run is not two.run


def figures_in(statement: Statement) -> list[PlacedFigure]:
    found = [
        PlacedFigure(quote, quote.source, range(quote.start, quote.end))
        for quote in statement.quotes
        if isinstance(quote.source, Measured)
    ]
    return sorted(found, key=lambda figure: figure.span.start)


def connecting_words(statement: Statement) -> str:
    """The sentence without its cited numbers, their brackets, its code and its idioms."""
    text = list(without_idioms(statement.sentence.text).replace(MARKER, " "))
    spans = [*statement.sentence.code]
    for quote in statement.quotes:
        spans.append(range(quote.start, quote.end))
        if later := [number.end for number in quote.companions if number.start > quote.start]:
            spans.append(range(quote.end, max(later)))
    for at in (at for span in spans for at in span if 0 <= at < len(text)):
        text[at] = " "
    return "".join(text)


def is_bare_remark(statement: Statement) -> bool:
    """Whether it has only amounts and words of comparison, as "That is 10 points more" has."""
    text = connecting_words(statement)
    for cue in cues(text):
        text = text.replace(cue.text, "")
    return is_filler(re.sub(r"\bof\b", "", text).strip(" .。!！"))


def order(first_words: str, second_words: str) -> Head:
    """Which figure is the newer, told by the words that go with each, such as "before" and "now"."""
    one, other = (
        bool(_LATER.search(words)) - bool(_EARLIER.search(words)) for words in (first_words, second_words)
    )
    return "unsaid" if one == other else "first" if one > other else "second"


def comparison(
    first: PlacedFigure, second: PlacedFigure, head: Head, said: Sequence[Cue], amounts: Sequence[Quantity]
) -> StatedComparison:
    old, new = (second, first) if head == "first" else (first, second)
    sides = old.quote, new.quote
    return StatedComparison(second.quote, old.change_to(new), head != "unsaid", said, amounts, sides)
