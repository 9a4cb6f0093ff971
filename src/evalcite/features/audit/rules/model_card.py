"""A model card's `model-index` must give what its text cites. The findings are `value-mismatch`'s."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from evalcite.documents.formats.markdown.model_card import COLUMNS
from evalcite.documents.tables import Number, ParsedRow
from evalcite.features.audit.evidence.sources import Measured
from evalcite.features.audit.prose.metric_names import MetricNames
from evalcite.features.audit.prose.names import Names, key
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.audit.prose.values import states
from evalcite.features.audit.rules.page import Page
from evalcite.features.cite.subject import Subject
from evalcite.output.figures import MACRO

_FINEST_STEP = 1e-6


def listed(page: Page) -> Sequence[ParsedRow]:
    """The results in the front matter, which its reader gives as a table at the top."""
    tables, sentences = page.document.tables, page.document.sentences
    if not tables or tables[0].columns != [(name,) for name in COLUMNS]:
        return []
    return tables[0].rows if sentences[0].cell else []


def contradicted(page: Page) -> Iterator[tuple[Number, Measured]]:
    """Each listed value that no citation of its metric and dataset bears out, with one that says otherwise.

    A dataset may be listed once for each split, and the text cite only one of those.
    """
    rows = [row for row in listed(page) if row.cells[-1].numbers]
    for row in rows:
        cited = [source for quote, source in page.citing(Measured) if is_about(row, quote, source, page)]
        alike = [
            other.cells[-1].numbers[0].quantity
            for other in rows
            if _subject(other) == _subject(row)
            and any(_scope(other, source) == source.subject for source in cited)
        ]
        values = [replace(value, step=max(value.step, _FINEST_STEP)) for value in alike]
        if cited and not any(states(value, source) for value in values for source in cited):
            yield row.cells[-1].numbers[0], cited[0]


def _subject(row: ParsedRow) -> tuple[str, ...]:
    model, dataset, metric, _ = (cell.text for cell in row.cells)
    return model, dataset.partition(" (")[0], metric


def _scope(row: ParsedRow, source: Measured) -> Subject:
    """A dataset's configuration may name a stratum of the run, or their mean, as `table` writes it."""
    part = row.cells[1].text.partition(" (")[2].removesuffix(")")
    return Subject(source.subject.metric, part if part in source.run.strata else None, macro=part == MACRO.en)


def is_about(row: ParsedRow, quote: Quote, source: Measured, page: Page) -> bool:
    model, dataset, metric = _subject(row)
    words = page.words_beside(quote.sentence)
    if source.subject != _scope(row, source):
        return False
    known = {name for mention in page.models.find(model) for name in mention.names}
    may_be_a_rival = known or page.models.find(words) or _cites_several_models(page)
    if source.model not in known and may_be_a_rival:
        return False
    datasets = Names({name.rpartition("/")[2]: () for name in dataset.split(", ")})
    label = source.run.record.labels.dataset
    if not datasets.find(" | ".join([label, label.rpartition("-")[0], source.track, words])):
        return False
    metrics = MetricNames(dict.fromkeys(source.run.record.metrics, ()))
    meant = [mention.names for mention in metrics.find(metric)]
    is_only_one = {source.subject.metric} in meant or (
        source.subject.metric == source.run.record.headline and any(source.subject.metric in m for m in meant)
    )
    return is_only_one or key(source.subject.metric) in map(key, metric.split(", "))


def _cites_several_models(page: Page) -> bool:
    return len({source.model for _, source in page.citing(Measured)}) > 1
