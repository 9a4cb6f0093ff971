"""Decide which of the names in a sentence or a cell's headings is given to a cited number."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from evalcite.documents.clauses import (
    BREAK,
    CONTRAST,
    FLAGS,
    RESPECTIVELY,
    clause_end,
    clause_start,
    ends_with,
    is_denied,
)
from evalcite.documents.sentences import Sentence
from evalcite.documents.text import MARKER
from evalcite.features.audit.prose.joins import is_filler
from evalcite.features.audit.prose.names import NameInText
from evalcite.features.audit.prose.quotes import Quote, Statement

Find = Callable[[str], list[NameInText]]
Cited = Callable[[Quote], set[str]]
"""The names that are right for a quote."""

# Words that set one thing against another. The exceptions, such as 比例 and 较好, do not.
_AGAINST = (
    r"\b(?:than|vs|versus|against|compar(?:ed|able) (?:with|to)|above|below|behind|ahead of|beats"
    r"|exceeds|outperforms|trails|before|until)\b|[高低优好差]于|不如|超过|领先|落后|相比|对比"
    r"|(?<![占分])比(?![例率较如])|(?<!比)较(?![好高低差大小为])"
)
_REASON = r"\b(?:because|despite|thanks to|due to|although)\b|因为|由于|尽管|虽然"
_PARTING = re.compile(rf"{BREAK.pattern}|{_AGAINST}|{_REASON}|\bwith\b|[和与]", FLAGS)
_TURNING = re.compile(f"{CONTRAST}|{_REASON}", FLAGS)
_COMPARING = re.compile(_AGAINST, FLAGS)
# The "runtime" of "higher than the runtime track"
_OBJECT = re.compile(rf"(?:{_AGAINST})\.?(?: ?[a-z]+){{0,3}} ?$", FLAGS)
_DENIED_LATER = re.compile(r"\b(?:not?|never|pending|unknown|unmeasured|untested)\b|n't|[不未没待]", FLAGS)
_LABELLED_NUMBER = re.compile(rf"[^:：]+[:：] ?[\d./%]+ ?{MARKER}.*")
_AROUND_A_NAME = re.compile(
    r"(?:[\d. ]+|各\S{0,4})? ?(?:(?:by|per) [\w ]+|results|对比|结果|如下)?[ :：]*", FLAGS
)
_PRONOUN = re.compile(r"\s*(?:its?\b|它|其(?![他它余中次实]))", FLAGS)


def misnamed(
    statement: Statement,
    quote: Quote,
    find: Find,
    cited: Cited,
    *,
    afterwards: bool = False,
    carries: bool = True,
) -> NameInText | None:
    """The name that contradicts the citation. With `afterwards`, it may stand in a later clause.

    Unless it `carries`, a name in an earlier clause does not hold in one that has a subject of its own.
    """
    sentence, right = statement.sentence, cited(quote)
    mentions = _mentions(sentence, find)
    attributed = _attributed(statement, quote, mentions, cited)
    start = _clause(statement, quote)[0]
    if not carries and not is_filler(sentence.text[start : quote.start]):
        attributed = [mention for mention in attributed if mention.start >= start or mention.names & right]
    if not attributed and afterwards:
        attributed = [mention for mention in mentions if _applies_backwards(statement, quote, mention)]
    if attributed:
        return contradiction(attributed, right)
    headed = [mention for heading in sentence.headings for mention in find(heading.strip())]
    return contradiction(headed or find(sentence.cell.corner if sentence.cell else ""), right)


def inherited(sentences: Sequence[Sentence], find: Find) -> Iterator[tuple[Sentence, list[NameInText]]]:
    """The names that a sentence takes from around it, should it have none of its own.

    The nearest holds: what "it" refers to, then the line that leads into a list or table, then the
    headings. A heading is the weakest. It gives way to any other name in its section, unless that comes
    later and has a figure of its own.
    """
    for _, group in groupby(sentences, key=lambda sentence: sentence.outline.section):
        section = list(group)
        heading = next(filter(find, section[0].outline.headings), "")
        titled = _topics(heading, find)
        uncited = (sentence for sentence in section if titled and not sentence.markers)
        named = {mention.names: mention for sentence in uncited for mention in find(sentence.text)}
        for before, sentence in zip([None, *section], section, strict=False):
            named |= {mention.names: mention for mention in find(sentence.text) if titled}
            if sentence.markers:
                goes_on = before and before.passage == sentence.passage and _PRONOUN.match(sentence.text)
                near = [*([before.text] if before and goes_on else []), *sentence.outline.leads]
                topics = (_topics(text, find) for text in near)
                yield sentence, next(filter(None, topics), [*titled, *named.values()])


def captioned(sentence: Sentence, find: Find) -> list[NameInText]:
    """The name in the caption of the sentence's table or list, if it says no more than "Recall by track"."""
    outline = sentence.outline
    if not (sentence.cell or _LABELLED_NUMBER.fullmatch(sentence.text)):
        return []
    caption = next(iter((*outline.leads, *outline.headings)), "")
    return [
        mention
        for mention in find(caption)
        if _AROUND_A_NAME.fullmatch(caption[: mention.start] + caption[mention.end :])
    ]


def _topics(text: str, find: Find) -> list[NameInText]:
    return [] if _DENIED_LATER.search(text) or _COMPARING.search(text) else find(text)


def contradiction(mentions: Sequence[NameInText], right: set[str]) -> NameInText | None:
    """The first certain mention, unless one of them names what is cited."""
    if any(mention.names & right for mention in mentions):
        return None
    return next((mention for mention in mentions if mention.certain), None)


def _mentions(sentence: Sentence, find: Find) -> list[NameInText]:
    """The sentence's names but those within longer code, such as a path. A denied one is not certain."""
    return [
        mention._replace(certain=mention.certain and not is_denied(sentence.text, mention.start))
        for mention in find(sentence.text)
        if sentence.in_code(mention.start) in (None, range(mention.start, mention.end))
    ]


def _attributed(
    statement: Statement, quote: Quote, mentions: list[NameInText], cited: Cited
) -> list[NameInText]:
    text, right = statement.sentence.text, cited(quote)
    quotes = [other for other in statement.quotes if other.sides]
    confirming = [mention for mention in mentions if mention.names & right]
    if RESPECTIVELY.search(text) and len(mentions) == len(quotes):
        return [mentions[quotes.index(quote)]]
    if _in_step(mentions, [cited(other) for other in quotes]):
        return confirming
    start, end = _clause(statement, quote)
    telling = [mention for mention in mentions if mention.certain or mention in confirming]
    if local := [mention for mention in telling if start <= mention.start < end]:
        return local
    earlier = (mention for mention in telling if mention.start < start)
    return confirming or [mention for mention in earlier if _applies_forwards(text, mention, quote)][-1:]


def _in_step(mentions: Sequence[NameInText], cited: Sequence[set[str]]) -> bool:
    """Whether several things are named in the order in which they are cited."""
    named = [names for names, _ in groupby(mention.names for mention in mentions if mention.certain)]
    meant = [names for names, _ in groupby(cited)]
    return len(named) == len(meant) > 1 and all(map(set.intersection, meant, named))


def _clause(statement: Statement, quote: Quote) -> tuple[int, int]:
    """The start and end of a citation's own words. Those between two in one clause go to the later."""
    text = statement.sentence.text
    floor = max((other.marker.at for other in statement.quotes if other.marker.at < quote.start), default=0)
    floor = max([floor, *(other.end for other in statement.quotes if other.end <= quote.start)])
    ceiling = min((other.start for other in statement.quotes if other.start > quote.start), default=len(text))
    end = clause_end(text, quote.end, ceiling, _PARTING)
    if end == ceiling < len(text):
        goes_on = re.search(r"\bto\b|[→(]", text[quote.end : ceiling])
        end = quote.end + (goes_on.start() if goes_on else 0)
    elif floor and (goes_on := re.search(r"\bto\b|→", text[floor : quote.start])):
        floor += goes_on.end()
    return clause_start(text, quote.start, floor, _PARTING), end


def _applies_forwards(text: str, mention: NameInText, quote: Quote) -> bool:
    """Whether a name in an earlier clause still applies, with no "but" or "than" to change the subject."""
    own_clause = max(clause_start(text, quote.start, mention.end), text.rfind(":", 0, quote.start))
    turns = _TURNING.search(text, mention.end, quote.start) or _COMPARING.search(
        text, own_clause, quote.start
    )
    return not (turns or is_an_object(text, mention.start))


def is_an_object(text: str, at: int) -> bool:
    return bool(ends_with(_OBJECT, text, at))


def _applies_backwards(statement: Statement, quote: Quote, mention: NameInText) -> bool:
    """Whether a name in a later clause speaks of the number, as in "0.9, our end-to-end score".

    It does not if its clause has a number or a negation, or is set against the citation's.
    """
    text = statement.sentence.text
    start, end = clause_start(text, mention.start), clause_end(text, mention.end)
    others = [
        *(number.start for number in statement.sentence.numbers),
        *(other.marker.at for other in statement.quotes),
    ]
    return mention.start > quote.end and not (
        _TURNING.search(text, quote.end, mention.start)
        or _COMPARING.search(text, quote.end, mention.start)
        or _DENIED_LATER.search(text, start, end)
        or any(start <= at < end for at in others)
    )
