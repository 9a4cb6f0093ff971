"""A rank in a table must be one that the cited runs allow."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from evalcite.core import ranking, usage
from evalcite.core.cases import Cases
from evalcite.core.language import Phrase
from evalcite.core.recipe import SETUP
from evalcite.core.rule import obstacles, varied
from evalcite.documents.findings import Flaw
from evalcite.features.audit.evidence.sources import Measured
from evalcite.features.audit.prose.quotes import Quote, Statement, quotes_in
from evalcite.features.audit.rules.page import Page, flaw, rule
from evalcite.features.cite.subject import Subject
from evalcite.output.figures import rank_range
from evalcite.stats.ranks import Rank

_MESSAGE = Phrase(
    "the rank is given as {said}, but among the runs of this column it is {rank}. "
    "`evalcite table` ranks them anew.",
    "名次写作 {said}，但在本列的各次运行中应为 {rank}。可用 `evalcite table` 重新排名。",
)
_PLACES = r"(\d{1,4})(?: ?[-–] ?(\d{1,4}))?"
_ALONE, _IN_CELL = re.compile(_PLACES), re.compile(rf"[(（,，] ?(?:rank |第 ?){_PLACES} ?名?[)）]")
_RANK_COLUMN = re.compile("rank|名次|排名", re.IGNORECASE)
_RANKED_COLUMN = re.compile("pooled|value|合并值|数值")


class _Placed(NamedTuple):
    quote: Quote
    measured: Measured
    said: Rank


@rule("wrong-rank", "warning")
def check(page: Page) -> Iterator[Flaw]:
    """A range must hold every place that is possible. A table without ranges may give any one of them."""
    columns: dict[tuple[int, int], list[_Placed]] = {}
    for placed in (placed for row in page.groups for placed in _placed(row)):
        if cell := placed.quote.sentence.cell:
            columns.setdefault((cell.table, cell.column), []).append(placed)
    for column in columns.values():
        has_ranges = any(best < worst for _, _, (best, worst) in column)
        for (quote, _, said), (best, worst) in zip(column, _ranks(column) or (), strict=False):
            if not (said[0] <= best and worst <= said[1] if has_ranges else best <= said[0] <= worst):
                yield flaw(quote, _MESSAGE(said=rank_range(said), rank=rank_range((best, worst))))


def _placed(row: Sequence[Statement]) -> Iterator[_Placed]:
    """A rank stands in its figure's cell, or in the column before a figure that it must be of."""
    for before, statement in pairwise(row):
        cell, left = statement.sentence.cell, before.sentence.cell
        if not (cell and left and len(statement.quotes) == 1):
            continue
        found = _IN_CELL.search(statement.sentence.text)
        is_ranked = _RANKED_COLUMN.match(cell.heading.strip()) or len(quotes_in(row)) == 1
        if not found and is_ranked and _RANK_COLUMN.fullmatch(left.heading.strip()):
            found = _ALONE.fullmatch(before.sentence.text.strip())
        if found and isinstance(measured := (quote := statement.quotes[0]).source, Measured):
            yield _Placed(quote, measured, (int(found[1]), int(found[2] or found[1])))


def _ranks(column: Sequence[_Placed]) -> list[Rank] | None:
    """None unless the column holds all that were ranked, as whole runs that may be compared."""
    first = column[0].measured
    metric = first.subject.metric
    runs = [usage.reporting(placed.measured.run, [metric]) for placed in column]
    pairs = combinations((run.record for run in runs), 2)
    if (
        any(placed.measured.subject != Subject(metric) or placed.said[1] > len(column) for placed in column)
        or any(run.record.is_reported for run in runs)
        or any(obstacles(*pair, [name for name in varied(*pair) if name in SETUP]) for pair in pairs)
    ):
        return None
    return ranking.rank([Cases(run.rows) for run in runs], metric, first.scale)
