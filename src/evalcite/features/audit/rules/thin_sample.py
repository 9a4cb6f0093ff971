"""A figure whose evidence is insufficient should be quoted with its denominator."""

from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.evidence.sources import Measured
from evalcite.features.audit.rules.page import Page, flaw, rule
from evalcite.output import figures

_MESSAGE = Phrase(
    "this figure rests on too few cases to stand alone. Give its count: {figure}.",
    "该数字的样本不足，请写明用例数：{figure}。",
)


@rule("thin-sample", "warning")
def check(page: Page) -> Iterator[Flaw]:
    for quote, source in page.citing(Measured):
        is_thin = source.figure.evidence == "insufficient" and not source.subject.case
        if is_thin and source.figure.n and not page.gives_count(quote.sentence, source.figure.n):
            yield flaw(quote, _MESSAGE(figure=figures.brief(source.figure, source.scale)))
