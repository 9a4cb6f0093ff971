"""The other numbers that speak of a cited figure: its count, its interval, its value in another cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from evalcite.core.figure import Figure
from evalcite.documents.clauses import FLAGS, TARGET, clause_end, clause_start, ends_with
from evalcite.documents.numbers.quantities import CASES, Quantity, with_role
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange
from evalcite.features.audit.evidence.uncertainty import factors_of, is_wrong_spread, wrong_bound
from evalcite.features.audit.prose.quotes import Quote, Statement, quotes_in
from evalcite.features.audit.prose.values import SUCCESS, could_state, states

# "n = 220", "across 220 cases", "On 220 cases", "共 220 条", "在 220 条"
_DENOMINATOR = re.compile(
    r"(?:\bn ?= ?|(?:\b(?:across|over|out of)|^on) (?:the |all |our )?|[共在] ?)$", FLAGS
)
_COUNT_IN_HEADING = re.compile(r"\bn ?= ?(\d[\d,]*) ?(?:[)\]]|$)")
_FEWEST_CASES = 10
_AT_LEAST = re.compile(r"(\bCI |区间 ?)?(?:at least |至少 ?)$", FLAGS)
_THAT_IS = re.compile(r"(?:\b(?:or|i\.e\.|that is),?|即|也就是) ?$", FLAGS)
_TOTAL_COLUMN = re.compile(r"n|cases|count|total|用例数?|样本[量数]|总数", FLAGS)
_PASSED, _FAILED = "passed|通过", "failed|失败|[未不]通过"
_PASSED_COLUMN = re.compile(rf"(?:{_PASSED})(?:用例)?数?", FLAGS)
# A count's whole clause without the count, or its column's heading
_TALLY = re.compile(rf" ?(?:其中)?(?:(?P<passed>{_PASSED})|{_FAILED})(?:用例)?数?[ :：]*", FLAGS)
_TALLY_ENDS = re.compile(r"[,，、;；()|/。]|\.(?!\d)|\band\b|(?<!ed)(?<![过败数])[:：]", FLAGS)
_INTERVAL_COLUMN = re.compile(r"(?:95% ?)?(?:CI|(?:confidence )?interval|(?:置信)?区间)", FLAGS)
# "97.5% CI", as a gate prints it
OTHER_LEVEL = re.compile(r"(?<![\d.])(?!95 ?%)[\d.]+ ?% ?的?(?:CI\b|confidence|interval|置信|区间)", FLAGS)


def wrong_restatements(quote: Quote, source: Measured, beside: Sequence[Statement]) -> Iterator[Quantity]:
    """The numbers that restate a figure wrongly. `beside` is the quote's sentence, or its table row.

    Loose numbers there are taken to be the figure's only if nothing else is cited beside it, but for an
    interval in the next cell.
    """
    yield from _disagreeing(quote.companions, source)
    if source.subject.case:
        return
    if len(quotes_in(beside)) > 1:
        yield from _in_next_cell(quote, source, beside)
        return
    if source.subject.metric == source.run.record.headline:
        yield from _wrong_tallies(beside, source.figure)
    if quote.sentence.cell:
        yield from _in_row(quote, quote.sentence.cell.column, source, beside)
    else:
        yield from _in_sentence(beside[0], source)


def wrong_interval(quote: Quote, source: Measured | MeasuredChange) -> Quantity | None:
    """The bound or the ± beside a cited number that no usual method gives."""
    number, bounds = quote.number, with_role("bound", quote.companions)[:2]
    if not number or OTHER_LEVEL.search(quote.sentence.text, number.end):
        return None
    if isinstance(source, MeasuredChange):
        return wrong_bound(bounds, source, by_size=number.value * source.delta < 0)
    spreads = (other for other in with_role("aside", quote.companions) if not other.of)
    return wrong_bound(bounds, source) or next(
        (s for s in spreads if is_wrong_spread(s, number, source)), None
    )


def count_in_heading(heading: Statement) -> Quantity | None:
    """The 220 of "pass (n = 220)". A small one, or one beside pass@K, may count seeds or tries."""
    found = _COUNT_IN_HEADING.search(text := heading.sentence.text)
    counts = (each for each in heading.loose if found and each.start == found.start(1))
    return next(
        (each for each in counts if each.value >= _FEWEST_CASES and "pass@" not in text.lower()), None
    )


def is_wrong_total(count: Quantity, source: Measured) -> bool:
    """Whether it counts neither the figure's cases, nor the run's, nor their repeats."""
    run, figure = source.run, source.figure
    if figure.n is None or count.value in (figure.n, figure.cases):
        return False
    each = run.record.recipe.rows_per_case
    cases = len({row.case for row in run.rows})
    return count.value not in (cases, len(run.rows), figure.n * each, each)


def _disagreeing(numbers: Sequence[Quantity], source: Measured) -> Iterator[Quantity]:
    for other in (number for number in numbers if number.of or number.role not in ("bound", "aside")):
        if not (source.counts(other.value) if other.is_whole else states(other, source)):
            yield other


def _wrong_tallies(beside: Sequence[Statement], figure: Figure) -> Iterator[Quantity]:
    """The wrong count in "176 passed, 24 failed", if the other is right or the two add up to n."""
    counts = {
        number: tally_of(statement, number)
        for statement in beside
        for number in statement.loose
        if number.is_whole
    }
    passes = [count for count, tally in counts.items() if tally and tally["passed"]]
    fails = [count for count, tally in counts.items() if tally and not tally["passed"]]
    if figure.passed is None or len(passes) != 1 or len(fails) != 1:
        return
    passed, failed = passes[0], fails[0]
    missing = figure.cases - figure.passed - failed.value
    # Errors and skipped cases may be counted apart from the failures.
    apart = [count.value for count, tally in counts.items() if not tally and count.value != figure.n]
    if passed.value == figure.passed:
        yield from [] if missing in (0, *apart, sum(apart)) else [failed]
    elif not missing or passed.value + failed.value == figure.n:
        yield passed


def tally_of(statement: Statement, count: Quantity) -> re.Match[str] | None:
    text, cell = statement.sentence.text, statement.sentence.cell
    before = text[clause_start(text, count.start, 0, _TALLY_ENDS) : count.start]
    after = text[count.end : clause_end(text, count.end, len(text), _TALLY_ENDS)]
    return _TALLY.fullmatch((before + after).strip() or (cell.heading.strip() if cell else ""))


def _in_sentence(statement: Statement, source: Measured) -> Iterator[Quantity]:
    """Wrong fractions, and denominators that are not the figure's, the whole run's or a stratum's."""
    text, figure = statement.sentence.text, source.figure
    for fraction in (number for number in statement.loose if number.of):
        is_its_count = fraction.of == figure.n and SUCCESS.search(fraction.text)
        if is_its_count or ends_with(_THAT_IS, text, fraction.start):
            yield from _disagreeing([fraction], source)
    if with_role("value", statement.loose) or figure.n is None:
        return
    if any(figure.n in (number.of, number.value) for number in statement.sentence.numbers):
        return
    for count in statement.loose:
        lead = count.is_whole and ends_with(_DENOMINATOR, text, count.start)
        if lead and (count.unit == CASES or "=" in lead[0]):
            sizes = {
                len({row.case for row in rows}) for rows in (source.run.rows, *source.run.strata.values())
            }
            is_known = count.value in {*sizes, figure.cases - (figure.passed or 0)}
            if not (is_known or source.counts(count.value)):
                yield count


def _in_next_cell(quote: Quote, source: Measured, row: Sequence[Statement]) -> Iterator[Quantity]:
    """An interval that fits none of the row's figures. Beside two runs, it may be of their difference."""
    sides = [side for other in quotes_in(row) for side in other.sides]
    if not (own := quote.sentence.cell) or any(side.run.digest != source.run.digest for side in sides):
        return
    for statement in row:
        cell = statement.sentence.cell
        if cell and cell.column == own.column + 1 and _INTERVAL_COLUMN.fullmatch(cell.heading.strip()):
            bounds = _bounds_in(statement)
            wrong = _wrong_in_cell(bounds, source)
            if wrong and all(_wrong_in_cell(bounds, side) for side in sides if side.figure.low is not None):
                yield wrong


def lower_bounds(statement: Statement) -> list[Quantity]:
    """The 1800 of "95% CI at least 1800", or of "at least 1800" in a column of intervals."""
    text, cell = statement.sentence.text, statement.sentence.cell
    in_column = cell and _INTERVAL_COLUMN.fullmatch(cell.heading.strip())
    leads = ((number, ends_with(_AT_LEAST, text, number.start)) for number in statement.loose)
    return [number for number, lead in leads if lead and (in_column or lead[1])]


def _bounds_in(cell: Statement) -> list[Quantity]:
    return with_role("bound", cell.loose)[:2] or [
        replace(each, role="bound") for each in lower_bounds(cell)[:1]
    ]


def _wrong_in_cell(bounds: Sequence[Quantity], source: Measured) -> Quantity | None:
    low = source.figure.low
    if len(bounds) == 1 and low is not None and source.figure.high is None:
        return None if any(bounds[0].rounds(low * by) for by in factors_of(source)) else bounds[0]
    return wrong_bound(bounds, source)


def _in_row(quote: Quote, column: int, source: Measured, row: Sequence[Statement]) -> Iterator[Quantity]:
    results = []
    for statement in row:
        if not (cell := statement.sentence.cell) or cell.column == column:
            continue
        heading, first = cell.heading.strip(), statement.loose[:1]
        if _PASSED_COLUMN.fullmatch(heading) and source.subject.metric == source.run.record.headline:
            yield from _disagreeing(first, source)
        elif _TOTAL_COLUMN.fullmatch(heading) and cell.column > column:
            yield from _disagreeing(first, source)  # To the left, it may count the row's cases in general.
        elif _INTERVAL_COLUMN.fullmatch(heading):
            yield from filter(None, [_wrong_in_cell(_bounds_in(statement), source)])
        elif not re.search(TARGET, heading, FLAGS):
            results += [number for number in first if number.role == "value" and could_state(number, source)]
    # The marker has a cell of its own, as under "Source".
    if not quote.number and not any(states(number, source) for number in results):
        yield from (number for number in results if not number.signed)
