"""A number must not be given to another track than the one that it was measured on."""

from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.prose.attribution import contradiction, inherited, misnamed
from evalcite.features.audit.prose.names import Names
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.audit.rules.page import Page, flaw, rule

_MESSAGE = Phrase(
    'the text says "{said}", but this figure is from the {track} track. Cite that track, or name this one.',
    "文中写的是“{said}”，但该数字来自 {track} 轨道。请改为引用所说的轨道，或写明 {track}。",
)


@rule("wrong-track", "error")
def check(page: Page) -> Iterator[Flaw]:
    cited = list(page.measured())
    tracks = dict.fromkeys((measured.track for _, _, measured, _ in cited), ())
    projects = {project for *_, project in cited}
    names = {project: Names({**tracks, **project.track_aliases}) for project in projects}
    around = {project: dict(inherited(page.document.sentences, names[project].find)) for project in projects}
    for statement, quote, measured, project in cited:
        find, topics = names[project].find, around[project][quote.sentence]
        mention = misnamed(statement, quote, find, _tracks, afterwards=True)
        if mention and page.is_of_its_head(mention, quote, _tracks):
            continue
        if topics and not mention and not find(page.words_beside(quote.sentence)):
            mention = contradiction(topics, _tracks(quote))
        if mention and not measured.subject.is_called(mention.text):
            yield flaw(quote, _MESSAGE(said=mention.text, track=measured.track))


def _tracks(quote: Quote) -> set[str]:
    return {side.track for side in quote.sides}
