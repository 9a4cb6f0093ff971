"""A number must not be given to another model than the one that its footnote names."""

from collections.abc import Iterator

from evalcite.core.language import Phrase
from evalcite.core.pipeline import UNRECORDED
from evalcite.core.recipe import NONE
from evalcite.documents.findings import Flaw
from evalcite.features.audit.prose.attribution import is_an_object, misnamed
from evalcite.features.audit.prose.names import NameInText, key
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.audit.rules.page import Page, flaw, rule

_MESSAGE = Phrase(
    'the text says "{said}", but this figure is of the model {model}. Cite that model, or name this one.',
    "文中写的是“{said}”，但该数字来自模型 {model}。请改为引用所说的模型，或写明 {model}。",
)


@rule("wrong-model", "error")
def check(page: Page) -> Iterator[Flaw]:
    """Another model may be named as a judge, a rival or a starting point.

    So it must open the sentence or label the cell, unless the document is seen to call this one by its name.
    """
    cited = list(page.measured())
    sentences = page.document.sentences if cited else ()
    named = {name for each in sentences for mention in page.models.find(each.text) for name in mention.names}
    for statement, quote, measured, _ in cited:
        mention = misnamed(statement, quote, page.models.find, _models, carries=False)
        if not mention or measured.model in (NONE, UNRECORDED) or measured.subject.is_called(mention.text):
            continue
        if key(mention.text) == key(measured.track):
            continue
        if key(mention.text) in key(measured.model) and measured.model not in named:
            continue
        is_meant = measured.model in named or _stands_alone(mention, quote)
        is_a_rival = len(statement.quotes) == 1 and any(
            is_an_object(text, text.find(mention.text))
            for text in (quote.sentence.text, *quote.sentence.headings)
            if mention.text in text
        )
        if is_meant and not is_a_rival and not page.is_of_its_head(mention, quote, _models):
            yield flaw(quote, _MESSAGE(said=mention.text, model=measured.model))


def _stands_alone(mention: NameInText, quote: Quote) -> bool:
    if cell := quote.sentence.cell:
        return [label.strip() for label in cell.labels] == [mention.text]
    return mention.start == 0


def _models(quote: Quote) -> set[str]:
    return {side.model for side in quote.sides}
