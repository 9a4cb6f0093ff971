"""One citation's move to today's run."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from evalcite.core.rule import obstacles
from evalcite.features.audit.evidence.backing import Backing
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange, head_of
from evalcite.features.audit.prose.quotes import Quote, quotes_in
from evalcite.features.audit.rules.page import Page
from evalcite.features.refresh import numbers
from evalcite.features.refresh.form import with_numerals
from evalcite.features.refresh.numbers import Rewrite
from evalcite.features.refresh.result import Rewritten
from evalcite.output.citation import Citation


@dataclass(frozen=True, eq=False)
class Move:
    quote: Quote
    backing: Backing
    old: Measured | MeasuredChange
    new: Measured | MeasuredChange
    citation: Citation
    rewrites: list[Rewrite] = field(default_factory=list)

    @property
    def project(self) -> AuditedProject:
        return self.backing.project

    @property
    def heads(self) -> tuple[Measured, Measured]:
        """The old figure and the new. Of a difference, those that it ends at."""
        return head_of(self.old), head_of(self.new)

    @property
    def differs(self) -> list[str]:
        old, new = self.heads
        return obstacles(old.run.record, new.run.record)

    @property
    def changes_value(self) -> bool:
        """Whether the figure is another, even if its number reads the same."""
        return self.heads[0].figure != self.heads[1].figure or any(each.numerals for each in self.rewrites)

    @property
    def untold(self) -> list[str]:
        """Its own number and its fractions, where today's run does not tell what they should be."""
        return [
            number.text
            for _, number, numerals in self.rewrites
            if numerals is None and (number.of or number is self.quote.number)
            if number in (self.quote.number, *self.quote.companions)
            and not (number.limit or number.is_spelled)
        ]

    @property
    def rewritten(self) -> list[Rewritten]:
        return [
            Rewritten(number.text, with_numerals(number.text, numerals, number.start))
            for _, number, numerals in self.rewrites
            if numerals
        ]


def with_numbers(page: Page, moves: Mapping[Quote, Move]) -> None:
    """Give each move its rewrites. A number that several citations could mean moves only if all agree."""
    votes = defaultdict(list)
    for move in moves.values():
        move.rewrites.clear()
    touched = dict.fromkeys(other for quote in moves for other in quotes_in(page.beside[quote.sentence]))
    for quote in touched:
        if isinstance(old := quote.source, Measured | MeasuredChange):
            new = moves[quote].new if quote in moves else old
            found = [*numbers.own(quote, old, new), *numbers.restatements(page, quote, old, new)]
            for rewrite in (
                *found,
                *(numbers.in_model_card(page, quote, old, new) if quote in moves else ()),
            ):
                votes[rewrite.sentence, rewrite.number].append((quote, rewrite))
    for quote in page.quotes:
        if isinstance(old := quote.source, Measured | MeasuredChange):
            for rewrite in numbers.in_heading(page, quote, old, moves[quote].new if quote in moves else old):
                votes[rewrite.sentence, rewrite.number].append((quote, rewrite))
    for cast in votes.values():
        if owner := next((moves[quote] for quote, _ in cast if quote in moves), None):
            first = cast[0][1]
            is_agreed = all(rewrite.numerals == first.numerals for _, rewrite in cast)
            owner.rewrites.append(first if is_agreed else first._replace(numerals=None))
