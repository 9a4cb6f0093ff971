"""The figure of a stratum, a case or the whole run must not be given to another of them."""

import re
from collections.abc import Iterator
from functools import cache

from evalcite.core.language import Phrase
from evalcite.documents.clauses import FLAGS, clause_start, ends_with, is_denied
from evalcite.documents.findings import Flaw
from evalcite.documents.numbers.quantities import CASE_NOUNS
from evalcite.features.audit.evidence.project import AuditedProject
from evalcite.features.audit.evidence.sources import Measured
from evalcite.features.audit.prose.attribution import misnamed
from evalcite.features.audit.prose.names import Names
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.audit.rules.page import Page, flaw, rule
from evalcite.features.cite.subject import Subject

_MESSAGE = Phrase(
    'the text says "{said}", but this figure is for {scope}.', "文中写的是“{said}”，但该数字属于{scope}。"
)
_STRATUM = Phrase("stratum {name}", "分层 {name}")
_CASE = Phrase("case {name}", "用例 {name}")
_GIVEN = Phrase("the cases that passed {name}", "通过 {name} 的用例")
_SHARED = Phrase("the cases that two runs share", "两次运行共有的用例")
_WHOLE = Phrase("the whole run", "全部用例")
_MISTAKEN = Phrase(
    'the text says "{said}", but this figure is {kind}. `evalcite cite --macro` gives the mean over strata.',
    "文中写的是“{said}”，但该数字是{kind}。`evalcite cite --macro` 给出的是各分层均值。",
)
_KINDS = {
    False: Phrase("pooled over all cases", "全部用例的合并值"),
    True: Phrase("the mean over strata", "各分层均值"),
}

# Strata have everyday names, so a whole run's figure is contradicted only by such as "on acl cases".
_ON = re.compile(r"(?:(?:^|\b(?:on|for|in|among) )(?:the )?|[在于] ?)$", FLAGS)
_SLICE = re.compile(rf" ?(?:stratum\b|slice\b|{CASE_NOUNS}|分层|类|用例)", FLAGS)
_OVERALL = re.compile(r"\boverall\b(?!,)|[整总]体(?![来上而])", FLAGS)
_CALLED = {
    False: re.compile(r"\b(?:pooled|micro[- ]averaged?)\b|合并值|微平均", FLAGS),
    True: re.compile(
        r"\b(?:(?:mean|averaged?) (?:over|across) strata|macro[- ]averaged?)\b|各分层均值|宏平均", FLAGS
    ),
}
"""The names of a pooled figure and of a mean over strata, by `Subject.macro`."""


@rule("wrong-scope", "warning")
def check(page: Page) -> Iterator[Flaw]:
    strata = cache(_strata)
    for statement, quote, measured, project in page.measured():
        subject, run = measured.subject, measured.run
        if subject.case:
            words = page.words_beside(quote.sentence)
            names = Names({row.case: () for row in run.rows if row.case in words and not row.case.isdigit()})
        else:
            names = strata(tuple(run.strata), project)
        overall = (subject.stratum or subject.given or subject.shared) and _called_overall(quote, names)
        if subject.case or subject.stratum:
            mention = misnamed(statement, quote, names.find, _scopes)
            said = mention.text if mention else overall
        else:
            said = overall or _called_a_stratum(quote, names)
        if said:
            yield flaw(quote, _MESSAGE(said=said, scope=_describe(subject)))
        elif said := _called_the_other_mean(quote, measured):
            yield flaw(quote, _MISTAKEN(said=said, kind=_KINDS[subject.macro]()))


def _called_the_other_mean(quote: Quote, measured: Measured) -> str | None:
    """A corpus metric such as macro-F1 is an average of its own, so only plain means are held to this."""
    subject = measured.subject
    if subject.stratum or subject.case or not measured.run.strata or measured.scale.aggregator != "mean":
        return None
    text, start = _own_clause(quote)
    words = " | ".join([text[start : quote.start], *quote.sentence.headings[:1]])
    found = _CALLED[not subject.macro].search(words)
    return found[0] if found and not _CALLED[subject.macro].search(words) else None


def _strata(names: tuple[str, ...], project: AuditedProject) -> Names:
    return Names({**dict.fromkeys(names, ()), **(project.settings.strata if project.settings else {})})


def _scopes(quote: Quote) -> set[str]:
    return {side.subject.case or side.subject.stratum or "" for side in quote.sides}


def _own_clause(quote: Quote) -> tuple[str, int]:
    text = quote.sentence.text
    return text, clause_start(text, quote.start, quote.sentence.marker_before(quote.start))


def _called_overall(quote: Quote, names: Names) -> str | None:
    text, start = _own_clause(quote)
    word = _OVERALL.search(text, start, quote.start)
    is_narrowed = names.find(text) or re.search(r"\b(?:if|when|where|among|given)\b|[中时]，", text, FLAGS)
    return word[0] if word and not is_narrowed and not is_denied(text, word.start()) else None


def _called_a_stratum(quote: Quote, names: Names) -> str | None:
    cell = quote.sentence.cell
    if cell and cell.labels and (label := cell.labels[-1].strip()):
        is_a_name = any(mention.text == label for mention in names.find(label))
        return label if is_a_name and _SLICE.match(cell.corner) else None
    text, start = _own_clause(quote)
    for mention in names.find(text):
        noun = start <= mention.start < quote.start and _SLICE.match(text, mention.end)
        if noun and ends_with(_ON, text, mention.start) and not is_denied(text, mention.start):
            return text[mention.start : noun.end()]
    return None


def _describe(subject: Subject) -> str:
    scopes = ((_CASE, subject.case), (_STRATUM, subject.stratum), (_GIVEN, subject.given))
    return next(
        (phrase(name=name) for phrase, name in scopes if name), (_SHARED if subject.shared else _WHOLE)()
    )
