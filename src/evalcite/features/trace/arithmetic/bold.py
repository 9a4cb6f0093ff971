"""Where a table sets its best figures in bold, a bold figure must not be beaten."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evalcite.core.language import Phrase
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw
from evalcite.features.trace.arithmetic.grid import Entry, Grid, Series, grids
from evalcite.features.trace.arithmetic.headings import CHANGE, LOWER_IS_BETTER, SUMMARY

_LEAST, _SHARE = 3, 0.75
_BEATEN = Phrase(
    "{name}: {bold} is bold, but {rival} has {better}. In {fits} other cases here, bold is best.",
    "{name}：加粗的是 {bold}，但 {rival} 为 {better}。此表另有 {fits} 处加粗均为最优值。",
)


class Contest(NamedTuple):
    """The entries of a series, within one section, of which one value is bold."""

    series: Series
    bold: Entry
    entries: Sequence[tuple[Series, Entry]]

    def beating(self, sign: int) -> list[tuple[Series, Entry]]:
        bold = self.bold.quantity
        return [
            (rival, entry)
            for rival, entry in self.entries
            if (entry.quantity.value - bold.value) * sign > max(bold.step, entry.quantity.step) / 2
        ]

    @property
    def sign(self) -> int:
        return -1 if LOWER_IS_BETTER.search(self.series.name) else 1

    @property
    def is_won(self) -> bool:
        """At either end, since a name does not always say which is better."""
        return not self.beating(1) or not self.beating(-1)


def check(document: Document) -> Iterator[Flaw]:
    for table in document.tables:
        readings = [list(_contests(grid)) for grid in grids(table)]
        contests = max(readings, key=lambda each: sum(contest.is_won for contest in each))
        won = [contest for contest in contests if contest.is_won]
        if len(won) < max(_LEAST, _SHARE * len(contests)):
            continue
        winners = {rival for each in won for rival, entry in each.entries if entry is each.bold}
        for contest in contests:
            if not contest.is_won and (found := _rival(contest, winners)):
                rival, better = found
                fields = {"name": contest.series.name, "bold": contest.bold.text, "better": better.text}
                yield contest.bold.flaw(_BEATEN(**fields, rival=rival.name, fits=len(won)))


def _contests(grid: Grid) -> Iterator[Contest]:
    rivals = [
        (at, each)
        for at, each in enumerate(grid.across)
        if not SUMMARY.search(each.name) and not CHANGE.search(each.name)
    ]
    for series in grid.series:
        sections: dict[str, list[tuple[Series, Entry]]] = {}
        for at, rival in rivals:
            if entry := series.entries[at]:
                sections.setdefault(rival.section, []).append((rival, entry))
        for entries in sections.values():
            bold = {entry.quantity.value: entry for _, entry in entries if entry.number.is_bold}
            if len(bold) == 1 and len(entries) > 2 and len({entry.unit for _, entry in entries}) == 1:
                yield Contest(series, bold.popitem()[1], entries)


def _rival(contest: Contest, winners: set[Series]) -> tuple[Series, Entry] | None:
    """The best of those that beat it. One that is bold nowhere may be there for reference only."""
    own = next(rival for rival, entry in contest.entries if entry is contest.bold)
    # A row that is bold throughout, such as the authors' own, is only being pointed out.
    if all(entry.number.is_bold for entry in own.entries if entry and entry.quantity.step < 1):
        return None
    better = [
        (rival, entry)
        for rival, entry in contest.beating(contest.sign)
        if rival in winners and not entry.is_noted
    ]
    return max(better, key=lambda each: each[1].quantity.value * contest.sign, default=None)
