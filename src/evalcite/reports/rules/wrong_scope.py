"""The figure of one stratum or case must not be given to another."""

from collections.abc import Iterator

from evalcite.reports.page import Flaw, Page, flaw
from evalcite.reports.prose.attribution import misnamed
from evalcite.reports.prose.names import Names
from evalcite.reports.prose.quotes import Quote
from evalcite.wording.language import Phrase

_MESSAGE = Phrase(
    'the text says "{said}", but this figure is for {scope}.', "文中写的是“{said}”，但该数字属于 {scope}。"
)


def check(page: Page) -> Iterator[Flaw]:
    for statement, quote, measured, project in page.measured():
        subject, run = measured.subject, measured.run
        if subject.case:
            words = page.words_beside(quote.sentence)
            names = Names({row.case: () for row in run.rows if row.case in words and not row.case.isdigit()})
        elif subject.stratum:
            names = Names(
                {**dict.fromkeys(run.strata, ()), **(project.settings.strata if project.settings else {})}
            )
        else:
            continue
        if mention := misnamed(statement, quote, names.find, _scopes):
            yield flaw(quote, _MESSAGE(said=mention.text, scope=subject.case or subject.stratum))


def _scopes(quote: Quote) -> set[str]:
    return {side.subject.case or side.subject.stratum or "" for side in quote.sides}
