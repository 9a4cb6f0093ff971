"""An average or a total must follow the rule that the table's other rows or columns obey."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from statistics import median
from typing import NamedTuple

from evalcite.core.language import Phrase
from evalcite.documents.clauses import FLAGS
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw
from evalcite.documents.tables import ParsedCell, ParsedTable
from evalcite.features.trace.arithmetic.grid import Grid, Series, grids
from evalcite.features.trace.arithmetic.headings import AGGREGATE, CHANGE, NOT_ADDITIVE, TOTAL
from evalcite.features.trace.arithmetic.inference import EntryFit, Hypothesis, Outcome, Working, infer
from evalcite.features.trace.arithmetic.ranges import ends_in_zero, like, weighted_sum
from evalcite.features.trace.arithmetic.weights import fitted

_SIZE = re.compile(r"(?:\bn ?= ?|\()(\d[\d,]*)(?![\d.%a-z-])", FLAGS)

_MEAN = Phrase(
    "{name} is {stated}, but the mean of {parts} is {result}.",
    "{name} 为 {stated}，但 {parts} 的平均值为 {result}。",
)
_SUM = Phrase(
    "{name} is {stated}, but {parts} add up to {result}.", "{name} 为 {stated}，但 {parts} 之和为 {result}。"
)
_WEIGHTED = Phrase(
    "{name} is {stated}, but the mean of {parts}, weighted {weights}, is {result}.",
    "{name} 为 {stated}，但 {parts} 按 {weights} 加权的平均值为 {result}。",
)
_MANY = Phrase("the {count} figures from {first} to {last}", "从 {first} 到 {last} 的 {count} 个数")


class Averaging(NamedTuple):
    words: Phrase
    parts: Sequence[Series]
    weights: Sequence[float]
    is_fitted: bool = False


def check(document: Document) -> Iterator[Flaw]:
    for table in document.tables:
        for grid, series, outcomes in _aggregates(table):
            for miss in _exceptions(grid, series, outcomes):
                yield miss.stated.flaw(
                    f"{_message(grid, series, outcomes[0], miss)} {outcomes[0].evidence(grid)}"
                )


def averaged(table: ParsedTable) -> Mapping[ParsedCell, Sequence[ParsedCell]]:
    """The cells that are the average of others, plain or weighted, each with those others."""
    return {
        fit.stated.cell: [part.cell for part in fit.working.parts]
        for _, _, (best, *_) in _aggregates(table)
        if best.formula.kind.words is not _SUM
        and (best.is_beyond_chance() or (best.tried == 1 and not best.misses))
        for fit in best.fits
    }


def _aggregates(table: ParsedTable) -> Iterator[tuple[Grid, Series, list[Outcome[Averaging]]]]:
    for grid in grids(table):
        for series in grid.series:
            if series.has_figures and AGGREGATE.search(series.name):
                formulas = (Hypothesis(each, partial(_work, each)) for each in _methods(grid, series))
                if outcomes := infer(series.entries, formulas):
                    yield grid, series, outcomes


def _methods(grid: Grid, series: Series) -> Iterator[Averaging]:
    choices = _distinct_choices(grid, series)
    for parts in choices:
        yield Averaging(_MEAN, parts, [1 / len(parts)] * len(parts))
        if TOTAL.search(series.name):
            yield Averaging(_SUM, parts, [1] * len(parts))
        for sizes in _sizes(grid, parts):
            if min(sizes) > 0 and len(set(sizes)) > 1:
                yield Averaging(_WEIGHTED, parts, [size / sum(sizes) for size in sizes])
    for parts in choices[:8]:
        if weights := _fitted_weights(series, parts, least=2 * len(parts) + 5, leeway=0.1):
            yield Averaging(_WEIGHTED, parts, weights, is_fitted=True)


def _distinct_choices(grid: Grid, series: Series) -> list[Sequence[Series]]:
    return [parts for parts in dict.fromkeys(map(tuple, _choices(grid, series))) if len(parts) > 1]


def _choices(grid: Grid, series: Series) -> Iterator[Sequence[Series]]:
    """The sets of series that it may be made of, likeliest first."""
    figures = [each for each in grid.series if each.has_figures]
    at = figures.index(series)
    plain = {each for each in figures if not AGGREGATE.search(each.name) and not CHANGE.search(each.name)}
    sides = [figures[:at][::-1], figures[at + 1 :]]
    for side in sides:
        parts = [each for each in side if each in plain]
        end = next((i for i, each in enumerate(side) if each not in plain), len(side))
        yield side[:end]
        yield parts
        yield [
            each for each in parts if each.section == series.section and each.labels[:1] == series.labels[:1]
        ]
        yield [each for each in parts if each.labels[-1:] == series.labels[-1:]]
        yield [each for each in parts if each.section == series.section]
        yield [each for each in side if AGGREGATE.search(each.name)]
    for side in sides:
        parts = [each for each in side if each in plain]
        # Sizes, dates and speeds stand beside the scores, at either end.
        yield from (parts[near : len(parts) - far] for far in range(5) for near in range(3))
        yield from (parts[:count] for count in range(2, min(len(parts), 12)))
        yield from (side[stride - 1 :: stride] for stride in (2, 3))


def _sizes(grid: Grid, parts: Sequence[Series]) -> Iterator[list[float]]:
    """The parts' numbers of cases, as their names or a series of whole numbers across them give them."""
    named = [found for each in parts if (found := _SIZE.search(each.name))]
    if len(named) == len(parts):
        yield [float(found[1].replace(",", "")) for found in named]
    for at in range(min(len(grid.across), 6)):
        numbers = [entry.quantity for each in parts if (entry := each.entries[at])]
        if len(numbers) == len(parts) and all(number.is_whole or number.of for number in numbers):
            yield [number.of or number.value for number in numbers]


def _fitted_weights(series: Series, parts: Sequence[Series], least: int, leeway: float) -> list[float] | None:
    """From at least so many averages, of which the share `leeway` may be left out."""
    records = zip(series.entries, *(each.entries for each in parts), strict=True)
    whole = [[entry.quantity for entry in record if entry] for record in records if all(record)]
    if len(whole) < least:
        return None
    step = median(max(number.step for number in record) for record in whole)
    values = [[number.value for number in record] for record in whole]
    return fitted([each[1:] for each in values], [each[0] for each in values], step, int(len(whole) * leeway))


def _work(method: Averaging, at: int) -> Working | None:
    parts = [entry for each in method.parts if (entry := each.entries[at])]
    if len(parts) < len(method.parts) or len({part.unit for part in parts}) > 1:
        return None
    padded = all(ends_in_zero(part.quantity) for part in parts)
    ranges = [part.padded_range if padded else part.range for part in parts]
    result = weighted_sum(ranges, method.weights)
    if method.words is _SUM:
        return Working(result, parts, abs(result.value) * 4)
    spread = math.dist([each.value for each in ranges], [result.value] * len(parts)) / math.sqrt(len(parts))
    return Working(result, parts, spread / 2)


def _exceptions(grid: Grid, series: Series, outcomes: Sequence[Outcome[Averaging]]) -> Iterator[EntryFit]:
    best, *others = outcomes
    if not grid.is_by_column:
        # In a last row, counts are added up where rates are averaged.
        best = best._replace(misses=[miss for miss in best.misses if not _is_another_kind(miss)])
    # No other weights would come this near in every row, so then fewer rows need show the rule.
    are_near = all(miss.miss < miss.working.scale / 50 for miss in best.misses)
    if best.formula.kind.is_fitted:
        misses = best.exceptions(share=0.9)
    else:
        misses = (
            best.exceptions(share=1 / 3, least=3) if are_near and best.share < 2 / 3 else best.exceptions()
        )
    # Too few rows to prove some weights may be enough to show that nothing need be wrong.
    rivals = [best.formula.kind.parts, *_distinct_choices(grid, series)[:2]] if misses else []
    if any(_fitted_weights(series, parts, least=len(parts) + 2, leeway=0) for parts in rivals):
        return
    for miss in misses:
        place = grid.across[miss.at]
        if not (
            NOT_ADDITIVE.search(place.name)
            or _is_another_kind(miss)
            or not any(grid.across[fit.at].section == place.section for fit in best.fits)
            or any(_explains(other, best, miss) for other in others)
        ):
            yield miss


def _is_another_kind(miss: EntryFit) -> bool:
    """Whether it is in another unit, or too far off to be meant as this result."""
    result = abs(miss.working.result.value)
    return miss.stated.unit != miss.working.parts[0].unit or miss.miss > result / 4


def _explains(other: Outcome[Averaging], best: Outcome[Averaging], miss: EntryFit) -> bool:
    """Whether another formula gives it, and either does as well or gives another of the misses too."""
    explained = {fit.at for fit in other.fits} & {each.at for each in best.misses}
    return miss.at in explained and (len(explained) > 1 or len(other.fits) >= len(best.fits))


def _message(grid: Grid, series: Series, outcome: Outcome[Averaging], miss: EntryFit) -> str:
    method = outcome.formula.kind
    pairs = sorted(
        zip(method.parts, miss.working.parts, method.weights, strict=True),
        key=lambda each: grid.series.index(each[0]),
    )
    texts = [part.text for _, part, _ in pairs]
    many = _MANY(count=len(texts), first=pairs[0][0].name, last=pairs[-1][0].name)
    return method.words(
        name=series.name if grid.is_by_column else f"{series.name} ({grid.across[miss.at].name})",
        stated=miss.stated.text,
        parts=", ".join(texts) if len(texts) < 9 else many,
        weights=" : ".join(f"{weight:.3f}" for _, _, weight in pairs),
        result=like(miss.stated.quantity, miss.working.result.value),
    )
