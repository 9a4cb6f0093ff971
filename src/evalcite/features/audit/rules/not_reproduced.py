"""With --replay, a cited run must reproduce."""

from collections.abc import Iterator

from evalcite.core.errors import EvalciteError
from evalcite.core.language import Phrase
from evalcite.core.names import listing
from evalcite.documents.findings import Flaw
from evalcite.features.audit.rules.page import Page, flaw, rule

_MESSAGE = Phrase(
    "run {run} does not reproduce. What moved: {moved}. `evalcite replay {run}` shows how.",
    "运行 {run} 无法复现，有变化的是：{moved}。详情见 `evalcite replay {run}`。",
)


@rule("not-reproduced", "error")
def check(page: Page) -> Iterator[Flaw]:
    for quote, run, outcome in page.replays():
        if not isinstance(outcome, EvalciteError) and not outcome.reproduces:
            yield flaw(quote, _MESSAGE(run=run.id, moved=listing(outcome.differs or outcome.moved)))
