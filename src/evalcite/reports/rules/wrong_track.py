"""A number must not be given to another track than the one that it was measured on."""

from collections.abc import Iterator

from evalcite.reports.page import Flaw, Page, flaw
from evalcite.reports.prose.attribution import misnamed
from evalcite.reports.prose.names import Names
from evalcite.reports.prose.quotes import Quote
from evalcite.wording.language import Phrase

_MESSAGE = Phrase(
    'the text says "{said}", but this figure is from the {track} track. Cite that track, or name this one.',
    "文中写的是“{said}”，但该数字来自 {track} 轨道。请改为引用所说的轨道，或写明 {track}。",
)


def check(page: Page) -> Iterator[Flaw]:
    cited = list(page.measured())
    tracks = dict.fromkeys((measured.track for _, _, measured, _ in cited), ())
    projects = {project for *_, project in cited}
    names = {project: Names({**tracks, **project.track_aliases}) for project in projects}
    for statement, quote, measured, project in cited:
        if mention := misnamed(statement, quote, names[project].find, _tracks, afterwards=True):
            yield flaw(quote, _MESSAGE(said=mention.text, track=measured.track))


def _tracks(quote: Quote) -> set[str]:
    return {side.track for side in quote.sides}
