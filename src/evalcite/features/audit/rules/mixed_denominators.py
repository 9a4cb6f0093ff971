"""Rates over different sets of cases should not be lined up in a sentence without their counts."""

from collections.abc import Iterator

from evalcite.core.language import COMMA, Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.evidence.sources import Measured
from evalcite.features.audit.rules.page import Page, flaw, rule
from evalcite.output import figures

_MESSAGE = Phrase(
    "these rates are over different cases. Give each its count: {counts}.",
    "这些比率的用例集合不同，请分别写明用例数：{counts}。",
)


@rule("mixed-denominators", "warning")
def check(page: Page) -> Iterator[Flaw]:
    for statement in page.statements:
        rates = {
            quote: source
            for quote in statement.quotes
            if quote.number and isinstance(source := quote.source, Measured)
            if source.scale.is_rate and source.figure.n and not source.subject.case
        }
        if len({(rate.cases, rate.figure.n) for rate in rates.values()}) < 2:
            continue
        uncounted = [
            quote for quote, rate in rates.items() if not page.gives_count(quote.sentence, rate.figure.cases)
        ]
        if uncounted:
            counts = (figures.brief(rate.figure, rate.scale) for rate in rates.values())
            yield flaw(uncounted[0], _MESSAGE(counts=COMMA().join(counts)))
