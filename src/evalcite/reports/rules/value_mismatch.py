"""The number before a marker, with the counts and bounds beside it, must be the cited one."""

import re
from collections.abc import Iterator

from evalcite.reports.evidence.sources import Claimed, Difference, Measured, Source
from evalcite.reports.page import Flaw, Page, flaw
from evalcite.reports.prose.clauses import FLAGS, clause_end, is_denied
from evalcite.reports.prose.quantities import Quantity
from evalcite.reports.prose.quotes import Quote
from evalcite.reports.prose.values import states, states_number
from evalcite.wording import figures
from evalcite.wording.language import Phrase

_FIGURE = Phrase(
    "{written} is not what the run measured: {metric} on the {track} track is {value}.",
    "{written} 与运行结果不符：{track} 轨道的 {metric} 为 {value}。",
)
_DIFFERENCE = Phrase(
    "{written} is not the cited difference, which is {value}.", "{written} 与所引用的差值不符，应为 {value}。"
)
_CLAIM = Phrase(
    "{written} is not what `{name}` claims: {value}.", "{written} 与声明 `{name}` 不符，应为 {value}。"
)
_PASSES = Phrase(
    '"{word}", but case {case} passes in the cited run.',
    "文中称“{word}”，但用例 {case} 在所引用的运行中已通过。",
)
_FAILS = Phrase(
    '"{word}", but case {case} fails in the cited run.',
    "文中称“{word}”，但用例 {case} 在所引用的运行中未通过。",
)

_OUTCOME = re.compile(
    r"(\b(?:pass(?:es|ed|ing)?|fixed|resolved|works|succeed(?:s|ed)?|green)\b|通过|修复|修好|解决|[✅✓✔])"
    r"|\b(?:fail(?:s|ed|ing)?|broken?|regressed|unfixed|unresolved)\b|失败|[❌✗✘]",
    FLAGS,
)
_COUNT_COLUMN = re.compile(r"n|cases|count|passed|用例数?|样本[量数]", FLAGS)
_INTERVAL_COLUMN = re.compile(r"(?:95% ?)?(?:CI|(?:confidence )?interval|(?:置信)?区间)", FLAGS)


def check(page: Page) -> Iterator[Flaw]:
    for quote in page.quotes:
        if not (source := quote.source):
            continue
        wrong = [quote.number] if quote.number and not states(quote.number, source) else []
        if isinstance(source, Measured):
            wrong += _wrong_companions([*quote.companions, *_in_later_cells(page, quote)], source)
        if wrong:
            yield flaw(quote, _message(wrong[0], source))
        elif isinstance(source, Measured) and source.subject.case:
            yield from _check_outcome(quote, source)


def _wrong_companions(companions: list[Quantity], source: Measured) -> Iterator[Quantity]:
    figure = source.figure
    bounds = [its for its in companions if its.role == "bound"]
    for bound, exact in zip(bounds, (figure.low, figure.high), strict=False):
        if exact is not None and not states_number(bound, exact, source.scale):
            yield bound
    for other in (its for its in companions if its.role != "bound"):
        if not (other.value in (figure.n, figure.passed) if other.is_whole else states(other, source)):
            yield other


def _in_later_cells(page: Page, quote: Quote) -> Iterator[Quantity]:
    """In a row with one figure, the columns for its count and its interval."""
    row = page.beside(quote.sentence)
    if sum(bool(its.measured) for statement in row for its in statement.quotes) > 1:
        return
    for statement in row:
        cell, own = statement.sentence.cell, quote.sentence.cell
        if cell and own and cell.column > own.column:
            if _COUNT_COLUMN.fullmatch(cell.heading.strip()):
                yield from statement.loose[:1]
            elif _INTERVAL_COLUMN.fullmatch(cell.heading.strip()):
                yield from (its for its in statement.loose if its.role == "bound")


def _check_outcome(quote: Quote, source: Measured) -> Iterator[Flaw]:
    text, at = quote.sentence.text, quote.marker.at
    floor = max((its.at for its in quote.sentence.markers if its.at < at - 1), default=0)
    later = _OUTCOME.search(text, at, clause_end(text, at, len(text)))
    word = next(reversed([*_OUTCOME.finditer(text, floor, at)]), later)
    if word and source.scale.range and not quote.number:
        passes = source.scale.passes(source.figure.value)
        if (bool(word[1]) != is_denied(text, word.start())) != passes:
            said = (
                text[max(word.start() - 20, floor) : word.end()] if is_denied(text, word.start()) else word[0]
            )
            yield flaw(quote, (_PASSES if passes else _FAILS)(word=said.strip(), case=source.subject.case))


def _message(written: Quantity, source: Source) -> str:
    match source:
        case Measured(_, subject, figure):
            value = figures.brief(figure, source.scale)
            if written.role == "bound":
                value = f"{value}, 95% CI {figures.interval(figure, source.scale)}"
            return _FIGURE(written=written.text, metric=subject.metric, track=source.track, value=value)
        case Difference(_, head):
            return _DIFFERENCE(
                written=written.text, value=figures.number(source.delta, head.scale, signed=True)
            )
        case Claimed(claim):
            return _CLAIM(written=written.text, name=claim.name, value=claim.value)
