"""A number must not be given to another metric than the one that it measures."""

from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.documents.findings import Flaw
from evalcite.features.audit.evidence.sources import Measured
from evalcite.features.audit.prose.attribution import Find, captioned, contradiction, misnamed
from evalcite.features.audit.prose.metric_names import MetricNames
from evalcite.features.audit.prose.names import NameInText
from evalcite.features.audit.prose.quotes import Quote, quotes_in
from evalcite.features.audit.rules.page import Page, flaw, rule
from evalcite.features.trace.names import telling, words

_MESSAGE = Phrase(
    'the text says "{said}", but this figure is {metric}. Cite that metric, or name this one.',
    "文中写的是“{said}”，但该数字是 {metric}。请改为引用所说的指标，或写明 {metric}。",
)


@rule("wrong-metric", "error")
def check(page: Page) -> Iterator[Flaw]:
    cited = list(page.measured())
    scales = dict(item for _, _, measured, _ in cited for item in measured.run.record.metrics.items())
    metrics = dict.fromkeys(scales, ())
    unwanted = [name for name in scales if scales[name].better != "higher"]
    reported = [name for name in scales if scales[name].is_reported]
    projects = {project for *_, project in cited}
    names = {
        project: MetricNames({**metrics, **project.metric_aliases}, unwanted, reported)
        for project in projects
    }
    for statement, quote, measured, project in cited:
        if measured.subject.case and not quote.number:
            continue
        find = names[project].find
        mention = misnamed(statement, quote, find, _metrics, carries=False)
        if not mention and _may_take_the_caption(page, quote, find):
            mention = contradiction(captioned(quote.sentence, find), _metrics(quote))
        if mention and (_is_short_for(mention, measured) or _is_spelled_out(mention, measured, quote)):
            continue
        if mention and not (measured.subject.is_called(mention.text) or mention.text in measured.track):
            yield flaw(quote, _MESSAGE(said=mention.text, metric=measured.subject.metric))


def _is_short_for(mention: NameInText, measured: Measured) -> bool:
    """Whether it is part of the cited key, as "ASR" is of `overall_asr`, and no other key of its run."""
    said = words(mention.text)
    is_part = bool(said) and said <= words(measured.subject.metric)
    return measured.scale.is_reported and is_part and mention.names.isdisjoint(measured.run.record.metrics)


def _is_spelled_out(mention: NameInText, measured: Measured, quote: Quote) -> bool:
    """Whether a longer name gives the key, as "correct source citation rate" does `correct_source_rate`."""
    leaf = measured.subject.metric.rpartition(".")[2].replace("_", " ")
    names = (text for text in (quote.sentence.text, *quote.sentence.headings) if mention.text in text)
    return (
        measured.scale.is_reported
        and mention.names.isdisjoint(measured.run.record.metrics)
        and any(len(telling(words(leaf)) & words(text)) > 1 for text in names)
        and not MetricNames({}).find(leaf)
    )


def _may_take_the_caption(page: Page, quote: Quote, find: Find) -> bool:
    """Whether the sentence or row names no metric and cites a single rate, so that a caption speaks of it.

    A row that cites several metrics must tell them apart somehow, if only by words that we do not know.
    """
    sides = [side for other in quotes_in(page.beside[quote.sentence]) for side in other.sides]
    is_one_rate = len({side.subject.metric for side in sides}) == 1 and sides[0].scale.is_rate
    return is_one_rate and not find(page.words_beside(quote.sentence))


def _metrics(quote: Quote) -> set[str]:
    """A conditional rate may name its condition."""
    subjects = [side.subject for side in quote.sides]
    return {name for subject in subjects for name in (subject.metric, subject.given) if name}
