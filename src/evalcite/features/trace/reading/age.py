"""Whether a number is allowed to be old: it is in a changelog, in a dated note, or said to be past."""

import re
from collections.abc import Sequence

from evalcite.core.language import Phrase
from evalcite.documents.clauses import FLAGS
from evalcite.documents.document import Document
from evalcite.documents.sentences import Sentence
from evalcite.documents.text import MARKER
from evalcite.features.trace import words
from evalcite.features.trace.reading.mentions import Group, Mention

# "2026-03", "20260302", "2026 年 3 月", "March 2, 2026"
_DATE = (
    r"(?<!\d)20\d\d ?[-_./年]? ?(?:0[1-9]|1[0-2]|[1-9](?= ?[-./月]))(?![4-9])"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (?:\d\d?,? )?20\d\d"
)
_VERSION = r"v?\d+\.\d+\.\d+|v\d+(?:\.\d+)?\b"
_RETIRED = r"historical|archived|superseded|outdated|obsolete|deprecated"
_RECORD = r"change ?logs?|history|news|release.notes?|archives?|legacy|old|previous|post-?mortems?"
_RECORD_IN_CHINESE = r"更新(?:日志|记录)|变更|历史|归档|旧版|已过时|已废弃|日志|周报|日报"

_PATH = re.compile(
    rf"{_DATE}|(?:^|/)(?:{_VERSION})|{_RECORD_IN_CHINESE}|(?<![a-z])(?:{_RECORD}|{_RETIRED}"
    r"|changes|releases?|blogs?|posts|adrs?|(?:dev|work)?logs?|journal|diary|plans?|reviews?|handoffs?|sessions?)(?![a-z])",
    FLAGS,
)
_HEADING = re.compile(
    rf"{_DATE}|^\W*(?:version |release )?(?:{_VERSION})|{_RECORD_IN_CHINESE}|示例"
    rf"|(?:^\W*|[(:–—] ?)(?:{_RETIRED})|\b(?:{_RECORD}|version|before|earlier|initial|original|examples?)\b",
    FLAGS,
)
# "Archived.", "These results are out of date", "kept for reference"; but not "historical maps"
_BANNER = re.compile(
    rf"(?:^\W*|[:：] ?)(?:{_RETIRED})(?: by| (?:note|record|results?|data|snapshot)|\W*$|[:.,;—]| [-–—(])"
    rf"|\b(?:is|are|been|now|partly) (?:an? )?(?:{_RETIRED}|out of date|stale|no longer|(?:\w+ )?snapshot)\b"
    r"|\b(?:preserve[sd]|kept|retained) (?:the (?:numbers|results)|(?:here )?for (?:the record|reference))"
    r"|已过时|已废弃|已归档|历史(?:记录|版本|数据|结果)",
    FLAGS,
)
_PAST = re.compile(
    rf"\b(?:{_RETIRED}|previous(?:ly)?|earlier|formerly|original(?:ly)?|initial(?:ly)?|before|old"
    r"|prior|used to|stale|legacy|pre-\w+|e\.g|for example|such as)\b"
    r"|之前|此前|原(?:[来先为文版]|论文|项目|报告)|曾|旧|例如|[复化进整]前",
    FLAGS,
)
_STARTING_POINT = re.compile(r"(?:\bfrom|\(was|, was|从|由) ?~?$", FLAGS)
_ARROW = re.compile(rf"{MARKER}?\)? ?(?:→|->|=>|⇒|➜)")
_OPENING = 8
"""So many sentences at the top of a document may hold a banner."""


def why_old(path: str, document: Document, group: Group, mention: Mention) -> Phrase | None:
    sentence, number = mention.sentence, mention.quantity
    if _PATH.search(path):
        return words.OLD_FILE
    if group.is_listing:
        return words.OLD_OUTPUT
    if _says(_BANNER, [each.text for each in document.sentences[:_OPENING]]):
        return words.OLD_BANNER
    if _says(_HEADING, [*sentence.outline.headings, mention.row, mention.column if mention.cell else ""]):
        return words.OLD_SECTION
    told = [each.text for each in group.introduction]
    if (
        speaks_of_past(sentence)
        or _says(_BANNER, told)
        or re.match(rf"\W*(?:{_DATE})", sentence.text, FLAGS)
        or _STARTING_POINT.search(sentence.text, 0, number.start)
        or _ARROW.match(sentence.text, number.end)
    ):
        return words.OLD_SENTENCE
    return None


def speaks_of_past(sentence: Sentence) -> bool:
    return _says(_PAST, [sentence.text, *sentence.outline.leads[:1]])


def _says(pattern: re.Pattern[str], texts: Sequence[str]) -> bool:
    return any(map(pattern.search, texts))
