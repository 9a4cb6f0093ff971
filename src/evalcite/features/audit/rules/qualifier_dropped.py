"""A sentence that cites a claim should keep the conditions that the claim marks as essential."""

from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.documents.tokens import contains
from evalcite.features.audit.evidence.sources import Claimed
from evalcite.features.audit.rules.page import Page, flaw, rule

_MESSAGE = Phrase(
    'the sentence omits "{qualifier}", without which `{name}` misleads.',
    "句中漏掉了“{qualifier}”，而这是声明 `{name}` 的必要限定。",
)


@rule("qualifier-dropped", "warning")
def check(page: Page) -> Iterator[Flaw]:
    for quote, claimed in page.citing(Claimed):
        for qualifier in claimed.current.essential:
            if not contains(page.words_beside(quote.sentence), qualifier):
                yield flaw(quote, _MESSAGE(qualifier=qualifier, name=claimed.current.name))
