"""With --replay, a cited run should be one that can be run again here."""

from collections.abc import Iterator

from evalcite.core.errors import EvalciteError
from evalcite.documents.findings import Flaw
from evalcite.features.audit.rules.page import Page, flaw, rule


@rule("not-replayed", "warning")
def check(page: Page) -> Iterator[Flaw]:
    for quote, _, outcome in page.replays():
        if isinstance(outcome, EvalciteError):
            yield flaw(quote, " ".join(str(outcome).split()))
