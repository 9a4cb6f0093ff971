"""A table's differences must follow its own rule: between two columns, or from a baseline row.

The same holds with rows and columns exchanged, and for a difference in brackets, as in `85.2 (+3.1)`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from evalcite.core.language import Phrase
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw
from evalcite.features.trace.arithmetic.differences import ABSOLUTE, IN_POINTS, READINGS, Distance, may_be
from evalcite.features.trace.arithmetic.grid import Entry, Grid, Series, grids
from evalcite.features.trace.arithmetic.headings import AGGREGATE, BASELINE, CHANGE, SUMMARY
from evalcite.features.trace.arithmetic.inference import EntryFit, Hypothesis, Outcome, Working, infer
from evalcite.features.trace.arithmetic.ranges import like

_Operands: TypeAlias = Callable[[int], tuple[Entry | None, Entry | None]]
"""The old and the new value at a place in a series."""

_ARROW = re.compile("[↑↓▲▼]")
_WRONG = Phrase("{name} says {stated}, but {working}.", "{name} 写的是 {stated}，但 {working}。")
_BASELINE = Phrase("The table marks {name} as the baseline.", "表中标明的基线是 {name}。")


class Differencing(NamedTuple):
    reading: Distance
    compared: Series | None = None
    """The series whose entries are set against each other, if it is not one series against another."""


def check(document: Document) -> Iterator[Flaw]:
    for table in document.tables:
        for grid in grids(table):
            for series in filter(lambda each: each.has_figures, grid.series):
                if CHANGE.search(series.name) or _is_of_changes(grid, series):
                    yield from _of_series(grid, series)
                if any(stated := [_in_brackets(entry) for entry in series.entries]):
                    yield from _of_brackets(grid, series, stated)


def _is_signed(series: Series) -> bool:
    return sum(entry.text.startswith("+") for entry in series.entries if entry) > 1


def _is_of_changes(grid: Grid, series: Series) -> bool:
    """A row that only crosses some signed columns is no row of differences."""
    crossed = (grid.across[at] for at, entry in enumerate(series.entries) if entry and entry.quantity.signed)
    return _is_signed(series) and any(_signed_share(each) <= _signed_share(series) for each in crossed)


def _signed_share(series: Series) -> float:
    signs = [bool(entry.quantity.signed) for entry in series.entries if entry]
    return sum(signs) / max(len(signs), 1)


def _in_brackets(entry: Entry | None) -> Entry | None:
    if not entry or len(entry.cell.numbers) != 2 or entry.quantity.signed:
        return None
    second = entry.cell.numbers[1]
    return Entry(entry.cell, second) if second.quantity.signed or _ARROW.search(entry.cell.text) else None


def _of_series(grid: Grid, series: Series) -> Iterator[Flaw]:
    sources = [each for each in grid.nearest(series, 7) if not _is_signed(each)]
    formulas: list[Hypothesis[Differencing]] = []
    for at, source in enumerate(sources):
        for nearer in sources[:at]:
            formulas += [*_formulas(_between(source, nearer)), *_formulas(_between(nearer, source))]
        for operands in _baselines(source, series.entries):
            formulas += _formulas(operands, source)
    marked = [at for at, cell in enumerate(series.cells) if BASELINE.fullmatch(cell.text.strip("()"))]
    for best in infer(series.entries, formulas)[:1]:
        if len(marked) == 1 and best.misses:
            yield from _from_marked(grid, series, sources, marked[0])
        else:
            yield from _exceptions(grid, series, best)


def _from_marked(grid: Grid, series: Series, sources: Sequence[Series], marked: int) -> Iterator[Flaw]:
    """Where the differences say "baseline" in one place, one close fit is enough to show the rule."""
    formulas = [each for source in sources for each in _formulas(_from(source, marked), source)]
    for best in infer(series.entries, formulas)[:1]:
        evidence = _BASELINE(name=grid.across[marked].labels[0]) if grid.across[marked].labels else ""
        if min(fit.chance for fit in best.fits) < 0.01 and len(best.misses) <= 2 * len(best.fits):
            for miss in best.misses:
                if not _is_excused(grid, best, miss):
                    yield _flaw(series, best, miss, evidence)


def _of_brackets(grid: Grid, series: Series, stated: Sequence[Entry | None]) -> Iterator[Flaw]:
    formulas = [each for operands in _baselines(series, stated) for each in _formulas(operands, series)]
    for old in dict.fromkeys(
        [*grid.nearest(series, 4), *[each for each in grid.series if each.has_figures][:2]]
    ):
        formulas += _formulas(_between(old, series))
    for best in infer(stated, formulas)[:1]:
        yield from _exceptions(grid, series, best)


def _between(old: Series, new: Series) -> _Operands:
    return lambda at: (old.entries[at], new.entries[at])


def _from(source: Series, base: int) -> _Operands:
    return lambda at: (source.entries[base], source.entries[at])


def _baselines(source: Series, stated: Sequence[Entry | None]) -> Iterator[_Operands]:
    """Each entry against the last one that states no difference, the one before it, the first or the last."""
    entries = source.entries
    bases: list[Entry | None] = []
    base = next((entry for entry, change in zip(entries, stated, strict=True) if entry and not change), None)
    for entry, change in zip(entries, stated, strict=True):
        base = entry if entry and not (change and change.quantity.value) else base
        bases.append(base)
    yield lambda at: (bases[at], entries[at])
    yield lambda at: (entries[at - 1] if at else None, entries[at])
    yield _from(source, 0)
    yield _from(source, -1)


def _formulas(operands: _Operands, compared: Series | None = None) -> list[Hypothesis[Differencing]]:
    return [
        Hypothesis(Differencing(each, compared), partial(_work, operands, each), True) for each in READINGS
    ]


def _work(operands: _Operands, reading: Distance, at: int) -> Working | None:
    old, new = operands(at)
    if not old or not new or old is new or old.unit != new.unit or old.quantity.of != new.quantity.of:
        return None
    result = reading.of(old.range, new.range)
    return Working(result, (old, new), abs(result.value) * 4)


def _exceptions(grid: Grid, series: Series, best: Outcome[Differencing]) -> Iterator[Flaw]:
    reading, compared = best.formula.kind
    for miss in best.exceptions():
        # A row may have a baseline of its own.
        said, new = miss.stated.range.size(), miss.working.parts[1]
        bases = (compared or grid.across[miss.at]).entries
        others = (base for base in bases if base and base.cell not in (new.cell, miss.stated.cell))
        results = (reading.of(base.range, new.range).size() for base in others)
        if not _is_excused(grid, best, miss) and not any(
            said.meets(each) and each.is_bounded for each in results
        ):
            yield _flaw(series, best, miss, best.evidence(grid))


def _is_excused(grid: Grid, outcome: Outcome[Differencing], miss: EntryFit) -> bool:
    """The median of the changes is not the change of the medians, and so for the mean of relative ones."""
    reading, compared = outcome.formula.kind
    name, (old, new) = grid.across[miss.at].name, miss.working.parts
    is_linear = not compared and reading in (ABSOLUTE, IN_POINTS) and AGGREGATE.search(name)
    return bool(SUMMARY.search(name) and not is_linear) or may_be(
        miss.stated.quantity, old.quantity, new.quantity
    )


def _flaw(series: Series, outcome: Outcome[Differencing], miss: EntryFit, evidence: str) -> Flaw:
    old, new = miss.working.parts
    result = like(miss.stated.quantity, abs(miss.working.result.value))
    working = outcome.formula.kind.reading.words(old=old.text, new=new.text, result=result)
    return miss.stated.flaw(
        f"{_WRONG(name=series.name, stated=miss.stated.text, working=working)} {evidence}"
    )
