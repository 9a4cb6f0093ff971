"""The number before a marker, with the counts and bounds beside it, must be the cited one."""

from collections.abc import Iterator
from dataclasses import replace

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.documents.numbers.quantities import Quantity
from evalcite.documents.sentences import Sentence
from evalcite.features.audit.evidence.sources import Claimed, Measured, MeasuredChange, Source
from evalcite.features.audit.prose.outcomes import wrong_outcome
from evalcite.features.audit.prose.restated import is_wrong_total, wrong_interval, wrong_restatements
from evalcite.features.audit.prose.values import states
from evalcite.features.audit.rules.model_card import contradicted
from evalcite.features.audit.rules.page import Page, flaw, rule
from evalcite.output import figures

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
_WORDS = Phrase(
    '"{word}", but {metric} on the {track} track is {value}.',
    "文中称“{word}”，但 {track} 轨道的 {metric} 为 {value}。",
)


@rule("value-mismatch", "error")
def check(page: Page) -> Iterator[Flaw]:
    for quote in page.quotes:
        source = quote.source
        if source and quote.number and not states(quote.number, source):
            yield flaw(quote, _message(replace(quote.number, role="value"), source))
        elif isinstance(source, Measured | MeasuredChange) and (bound := wrong_interval(quote, source)):
            yield flaw(quote, _message(bound, source))
        elif isinstance(source, Measured):
            if other := next(wrong_restatements(quote, source, page.beside[quote.sentence]), None):
                yield flaw(quote, _message(other, source))
            elif words := wrong_outcome(quote, source):
                yield flaw(quote, _outcome_message(words, source))
    yield from _wrong_headings(page)
    for number, cited in contradicted(page):
        yield Flaw(number.line, _message(number.quantity, cited), number.sentence)


def _wrong_headings(page: Page) -> Iterator[Flaw]:
    """Once for each column, at the first figure that has another count."""
    flaws: dict[Sentence, Flaw] = {}
    for quote in page.quotes:
        if isinstance(source := quote.source, Measured) and (found := page.column_count(quote)):
            heading, count = found
            if not source.subject.case and is_wrong_total(count, source):
                message = _message(replace(count, text=f"n = {count.text}"), source)
                flaws.setdefault(heading, Flaw(heading.line(count.start), message, heading))
    yield from flaws.values()


def _outcome_message(words: str, source: Measured) -> str:
    subject, figure = source.subject, source.figure
    if subject.case:
        return (_PASSES if source.scale.passes(figure.value) else _FAILS)(word=words, case=subject.case)
    value = figures.brief(figure, source.scale)
    return _WORDS(word=words, metric=subject.metric, track=source.track, value=value)


def _message(written: Quantity, source: Source) -> str:
    match source:
        case Measured(_, subject, figure):
            value = figures.brief(figure, source.scale)
            if written.role in ("bound", "aside") and figure.low is not None:
                value = f"{value}, 95% CI {figures.interval(figure, source.scale)}"
            text = f"± {written.text}" if written.role == "aside" else written.text
            return _FIGURE(written=text, metric=subject.metric, track=source.track, value=value)
        case MeasuredChange(_, head) if written.role == "bound" and source.paired:
            return _DIFFERENCE(written=written.text, value=figures.delta(source.paired, head.scale))
        case MeasuredChange(_, head):
            value = figures.number(source.delta, head.scale, signed=True)
            return _DIFFERENCE(written=written.text, value=value)
        case Claimed(claim):
            return _CLAIM(written=written.text, name=claim.name, value=claim.value)
