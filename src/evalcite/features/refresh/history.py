"""The citations that are old on purpose."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence

from evalcite.core import usage
from evalcite.documents.clauses import FLAGS
from evalcite.documents.document import Document
from evalcite.documents.sentences import Sentence
from evalcite.documents.silences import silences
from evalcite.documents.tokens import DATE
from evalcite.features.audit.evidence.sources import Measured, MeasuredChange
from evalcite.features.audit.prose.comparisons import order
from evalcite.features.audit.prose.cues import cues
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.audit.rules.page import Page, flaw
from evalcite.features.audit.rules.superseded import is_a_base
from evalcite.runs.plain import unstaged

_MONTH = "(?-i:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
DATED = re.compile(
    rf"{DATE}|(?<![-/])\b(?:v\d+(?:\.\d+)*|(?:version|release|week|sprint|round) \d+(?:\.\d+)*|Q[1-4]"
    r"|as of|last (?:week|month|year|quarter|release)|previously|originally|initially|used to"
    rf"|(?:in|since) (?:20\d\d|{_MONTH}))\b|\d+ ?月|20\d\d ?年|第 ?[\d一二三四五六七八九十]+ ?[周轮期版]"
    r"|截至|上[周月]|上个[月版]|上一?版|去年|此前|最初",
    FLAGS,
)
_PAST = re.compile(
    r"\b(?:last (?:week|month|year|quarter|release)|previously|originally|initially|used to|at launch)\b"
    r"|上[周月]|上个[月版]|上一?版|去年|此前|最初|当时",
    FLAGS,
)
_AGAINST = re.compile(
    r"\b(?:than|from|since|over|vs|versus|against|compared|now)\b|[较比自从]|以来|[现目]", FLAGS
)
_ENTRY = re.compile(rf"{DATE}|^\W*v\d+\.\d", FLAGS)
_LOG = re.compile(
    r"\W*(?:change ?log|release notes|(?:version )?history|news|更新(?:日志|记录)|变更记录|版本历史)\W*",
    FLAGS,
)


def kept_as_history(page: Page, current: Collection[Quote]) -> dict[Quote, str]:
    """Each with its reason. The audit takes `silenced` and `base` for history, but not `earlier`."""
    quotes, quiet = [quote for quote in page.quotes if quote.sides], silences(page.document)
    kept = {quote: "base" for quote in quotes if is_a_base(page, quote)}
    kept |= {q: "silenced" for q in quotes if any(each.covers("superseded", flaw(q, "")) for each in quiet)}
    series = defaultdict(list)
    for quote in quotes:
        if quote not in kept:
            series[quote.sides[-1].track, quote.sides[-1].subject].append(quote)
    bases = {stated.sides[0] for stated in page.comparisons if stated.sides and stated.ordered}

    def recency(quote: Quote) -> tuple[object, ...]:
        """A plain DVC run has no time, so there the words decide."""
        newer = order(" ".join(quote.sentence.headings) or quote.sentence.text, "")
        return quote in current, quote.sides[-1].time, quote not in bases, newer != "second"

    for members in series.values():
        kept |= dict(_earlier(page, members, recency))
    logged = _in_logs(page.document)
    return {q: "earlier" for q in quotes if q.sentence in logged or _is_of_the_past(q)} | kept


def _in_logs(document: Document) -> set[Sentence]:
    """Those under a heading such as "Changelog", or under one of several that are dated."""
    titles: dict[int, str] = {}
    under = {}
    for sentence in document.sentences:
        if level := getattr(sentence.origin, "level", 0):
            titles = {rank: title for rank, title in titles.items() if rank < level} | {level: sentence.text}
        under[sentence] = titles
    dated = {each for titles in under.values() for each in titles.items() if _ENTRY.search(each[1])}
    ranks = Counter(rank for rank, _ in dated)
    entries = {each for each in dated if ranks[each[0]] > 1}
    return {
        sentence
        for sentence, titles in under.items()
        if any(each in entries or _LOG.fullmatch(each[1]) for each in titles.items())
    }


def _is_of_the_past(quote: Quote) -> bool:
    """As in "last week it scored 80%", but not in "up on last week, to 90%"."""
    sentence = quote.sentence
    own = sentence.text[sentence.marker_before(quote.start) : quote.start]
    words = " | ".join([own, *sentence.headings])
    return len(quote.sides) == 1 and bool(_PAST.search(words)) and not (_AGAINST.search(words) or cues(words))


def _earlier(
    page: Page, series: Sequence[Quote], recency: Callable[[Quote], tuple[object, ...]]
) -> Iterator[tuple[Quote, str]]:
    """Where one figure is cited from several runs, only the latest in each place stands for today."""
    for quote in series:
        later = [
            other
            for other in series
            if _version(other) != _version(quote) and recency(other) >= recency(quote)
        ]
        heads = (
            other for other in page.set_against(quote) if other in later and recency(other) > recency(quote)
        )
        if any(head.sides[-1].time >= quote.sides[-1].time for head in heads):
            yield quote, "base"
        elif later and (_is_dated(quote) or any(_are_together(quote.sentence, o.sentence) for o in later)):
            yield quote, "earlier"


def _version(quote: Quote) -> object:
    """The run of a mere file also holds whatever else was cited from it."""
    side: Measured = quote.sides[-1]
    if unstaged.is_of_a_file(side.run.record):
        return side.figure.value
    return side.run.digest, usage.proof(side.run.record, side.subject.metric)


def _is_dated(quote: Quote) -> bool:
    sentence = quote.sentence
    words = " | ".join(
        [sentence.text, *sentence.headings, *sentence.outline.leads[:1], *sentence.outline.headings[:1]]
    )
    return (
        isinstance(quote.source, MeasuredChange) or bool(DATED.search(words)) or order(words, "") == "second"
    )


def _are_together(one: Sentence, other: Sentence) -> bool:
    """In one table, one paragraph or one list."""
    if one.cell or other.cell:
        return bool(one.cell and other.cell and one.cell.table == other.cell.table)
    is_listed = all(getattr(each.origin, "depth", 0) for each in (one, other))
    return one.passage == other.passage or (is_listed and one.outline == other.outline)
