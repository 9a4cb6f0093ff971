"""The ways in which a sentence joins two cited figures. Figures that are merely listed are not joined."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from evalcite.documents.clauses import BREAK, FLAGS, TARGET, clause_end, clause_start
from evalcite.features.audit.prose.cues import Cue

Head = Literal["first", "second", "unsaid"]
"""Which of the two figures the words speak of, the other being the base."""

_FROM = re.compile(r"\bfrom\b|[从由]|自(?![动己身研])", FLAGS)
_TO = re.compile(r"\bto\b|[到至]|[变降升增减][为成]", FLAGS)
_ARROW = re.compile(r"→|⇒|➜|-+>|=>")
_RANGE = re.compile(r"\b(?:rang(?:e[sd]?|ing)|var(?:y|ies|ied)|spans?)\b|不等|介于|范围", FLAGS)
_THAN = re.compile(r"\b(?:than|as)\b", FLAGS)
_AGAINST = r"\b(?:compared (?:with|to)|relative to|in comparison (?:with|to))\b"
_VERSUS = re.compile(r"\b(?:vs|versus|against|instead of)\b|对比?(?![应于话])", FLAGS)
# What introduces the base, as in "up 8 points on B" and "A (was B)"
_BASE = re.compile(
    rf"\b(?:from|over|on|against|versus|vs|was|previously|since)\b|{_AGAINST}|此前|之前|原[为来先]", FLAGS
)
_COMPARED = re.compile(rf"{_AGAINST}|相比|相较|比起|较之", FLAGS)
# Chinese puts the word of direction last: "A 比 B 高", "A 与 B 相差".
_BI = re.compile(r"[比较]|相对")
_WITH = re.compile(r"[与和跟同]")
_WITH_ENDS = re.compile(r"相比|比|相较|[^，]{0,8}(?:持平|相差|差距)")
_ANOTHER_VERB = re.compile(r"\b(?:\w+[^e\W]ed|got|sent|drove|pushes|made|makes|left|put)\b", FLAGS)
# A comma after which the clause goes on: "worse than offline, at B"
_APPOSITION = re.compile(r",\s*(?:at|which|whose|where|with)\b", FLAGS)
_NO_OBJECT = re.compile(r" ?(?:[,.;:(，。；：]|$|(?:the (?:\w+ ){1,2})?(?:at|with)\b)", FLAGS)
_EACH = re.compile(r"\b(?:both|each|all)\b|[均都各]", FLAGS)
_PRONOUN = re.compile(r"\b(?:it|this|that|then|figure|number)\b|[则却就这]|随后", FLAGS)
# Words that bring in no subject of their own
# A decimal that is no amount of change, as the 3.4 of "up 3.4 points from" is
_ANOTHER_FIGURE = r"\d\.\d++(?! ?(?:%? ?(?:from|over|on|than)\b|percentage|points?|pts?|pp|个))"
_FILLER = re.compile(
    r"(?:[\s\d.%+:()：—–-]|[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]"  # Emoji too
    r"|(?<![a-z])(?:an?|the|is|was|are|which|that|this|it|or|i\.e|so|still|now|well|far|much|only"
    r"|about|roughly|nearly|almost|some|just|slightly|clearly|significantly|not?|net|relative|absolute|clear"
    r"|big|large|small|slight|real|significant|solid|modest|sharp|points?|pp|pts?|percent(?:age)?|ms|s|x|for|by"
    r"|marking|giving|making|represents|means|marks|we)\b|'s"
    r"|[这即也就是共约了有所略仍远已还并不未没的]|足足|整整|明显|显著|大幅|小幅|整体|总体|累计|效果|表现|成绩|相对|绝对|[相环同]比|所以|因此|两者|二者|个?百分点|相当于)*+",
    FLAGS,
)


class Join(NamedTuple):
    head: Head
    cue: Cue | None
    start: int
    """Where the words that join them begin."""


@dataclass(frozen=True)
class FigurePair:
    """Two figures in a text from which every cited number has been blanked."""

    text: str
    cues: Sequence[Cue]
    floor: int
    """The end of the citation before the first."""
    first: range
    second: range
    ceiling: int
    same_series: bool
    """Whether the two are one track's metric at two times."""

    @property
    def lead(self) -> int:
        """The start of the first figure's clause."""
        return clause_start(self.text, self.first.start, self.floor)

    @property
    def between(self) -> str:
        return self.text[self.first.stop : self.second.start]

    @property
    def tail(self) -> int:
        """The end of the second figure's clause."""
        return clause_end(self.text, self.second.stop, self.ceiling)

    def clause_before(self, at: int) -> int:
        """The start of the clause before the one that starts at the offset."""
        return clause_start(self.text, max(at - 1, self.floor), self.floor)

    def last_cue(self, start: int, end: int, *forms: str) -> Cue | None:
        return next(
            (cue for cue in reversed(self.cues) if start <= cue.start < end and cue.form in forms), None
        )

    def has_no_subject_before(self, at: int) -> bool:
        """True in ", which is up" and False in ", and latency is up", where `at` is the offset of "up"."""
        return bool(_FILLER.fullmatch(self.text, clause_start(self.text, at), at))

    def reaches_second(self, at: int) -> bool:
        """Whether the second figure is the object of the word that ends at the offset."""
        rest = _APPOSITION.sub("", self.text[at : self.second.start])
        return not (
            BREAK.search(rest) or re.search(rf"{TARGET}|{_ANOTHER_FIGURE}", rest, FLAGS) or len(rest) > 80
        )

    def speaks_of_first(self, at: int) -> bool:
        """Whether the first figure is the subject of the word at the offset."""
        return (
            self.same_series
            or self.has_no_subject_before(at)
            or not BREAK.search(self.text, self.first.stop, at)
        )


def from_to(pair: FigurePair) -> Join | None:
    """ "rose from A to B", "从 A 提升到 B", "A → B"."""
    text, lead, between = pair.text, pair.lead, pair.between
    origin = [*_FROM.finditer(text, lead, pair.first.start)][-1:]
    if BREAK.search(between) or _WITH.search(between) or _RANGE.search(text, lead, pair.tail):
        return None
    if not origin and _TO.fullmatch(between.strip()) and _FROM.search(text, clause_start(text, lead), lead):
        return Join("second", None, lead)  # The second step of "from A to B to C".
    if not (_ARROW.search(between) or (origin and _TO.search(between))):
        return None
    if not text[lead : origin[0].start() if origin else pair.first.start].strip():
        lead = pair.clause_before(lead)
    cue = pair.last_cue(pair.first.stop, pair.second.start, "change")
    earlier = pair.last_cue(lead, pair.first.start, "change")
    return Join("second", cue or (earlier if earlier and _governs(earlier, pair) else None), lead)


def _governs(cue: Cue, pair: FigurePair) -> bool:
    """Whether the cue is the verb of "from A to B". It is not in "fixing the regression pushed it from"."""
    rest = _FROM.sub("", pair.text[cue.end : pair.first.start])
    if not cue.text.isascii():
        return is_filler(rest.replace("，", "").lstrip("幅"))
    return not (_ANOTHER_VERB.search(rest) or re.search(r"\bto \d", rest))


def _than(pair: FigurePair) -> Join | None:
    """ "A is higher than B", "A, up 8 points on B", "A 高于 B"."""
    cue = pair.last_cue(pair.first.stop, pair.second.start, "rank", "adjective", "change")
    if not (cue and pair.reaches_second(cue.end) and pair.speaks_of_first(cue.start)):
        return None
    if cue.form == "rank" and _NO_OBJECT.match(pair.text, cue.end) and BREAK.search(pair.between):
        return None
    rest = pair.text[cue.end : pair.second.start]
    link = {"adjective": _THAN, "change": _BASE}.get(cue.form)
    if link and (not link.search(rest) or (cue.form == "change" and re.search(r"\bto\b(?<!ed to)", rest))):
        return None
    return Join("first", cue, pair.first.stop)


def _to_from(pair: FigurePair) -> Join | None:
    """ "rose to A from B", "improved to A (was B)"."""
    lead = pair.lead
    if _TO.fullmatch(pair.text[lead : pair.first.start].strip()):
        lead = pair.clause_before(lead)
    cue = pair.last_cue(lead, pair.first.start, "change")
    links = _BASE.finditer(pair.text, pair.first.stop, pair.second.start)
    link = next((found for found in links if found[0].lower() != "on"), None)
    if not (cue and link and pair.reaches_second(link.end())):
        return None
    if pair.same_series or link[0].lower() == "from":
        is_pair = not _TO.search(pair.text, cue.end, pair.first.start) and link[0].lower() != "from"
        return Join("unsaid" if is_pair else "first", cue, lead)
    return None


def _fronted(pair: FigurePair) -> Join | None:
    """ "Compared with A, B is higher", "与 A 相比，B 提升了"."""
    text, lead, first = pair.text, pair.lead, pair.first
    with_ = _WITH.search(text, lead, first.start) and pair.between.lstrip(" )").startswith(("相比", "比"))
    if not (with_ or _COMPARED.search(text, lead, first.start)):
        return None
    start = clause_end(text, first.stop, pair.second.start)
    return Join("second", pair.last_cue(start, pair.tail, "change", "adjective"), start)


def _cue_last(pair: FigurePair) -> Join | None:
    """ "A，比 B 高 8 个百分点", "A 与 B 相差", "A, compared with B"."""
    text, start, end = pair.text, pair.first.stop, pair.second.start
    with_ = _WITH_ENDS.match(text[pair.second.stop :].lstrip(" )")) and _WITH.search(text, start, end)
    link = _COMPARED.search(text, start, end) or with_
    cue = pair.last_cue(pair.second.stop, pair.tail, "change", "adjective", "gap", "rank")
    link = link or (cue and _BI.search(text, start, end))
    return Join("first", cue, start) if link and pair.reaches_second(link.end()) else None


def _sequel(pair: FigurePair) -> Join | None:
    """ "was A, and then rose to B", "原为 A，修复后提升到 B"."""
    text, end = pair.text, pair.second.start
    start = clause_start(text, end, pair.first.stop)
    cue = pair.last_cue(start, end, "change")
    if not (cue and _TO.search(text, cue.start, end)):
        return None
    is_parallel = pair.last_cue(pair.lead, pair.first.start, "change")
    goes_on = (
        pair.has_no_subject_before(cue.start)
        or start == pair.first.stop
        or _PRONOUN.search(text, start, cue.start)
    )
    return Join("second", cue, start) if pair.same_series or (goes_on and not is_parallel) else None


def _announced(pair: FigurePair) -> Join | None:
    """ "Offline beats runtime (A vs B)", "the gap between A and B", "it improved: A before, B after"."""
    text, lead, first = pair.text, pair.lead, pair.first.start
    if not text[lead:first].strip():
        lead = pair.clause_before(lead)
    cue = pair.last_cue(lead, first, "rank", "adjective", "change", "gap")
    versus = _VERSUS.search(pair.between)
    if not cue or _EACH.search(text, lead, first) or re.search(TARGET, text[lead:first]):
        return None
    after_cue = text[cue.end : first]
    if cue.form == "gap" or " between " in after_cue or (cue.form == "change" and pair.same_series):
        is_parallel = pair.last_cue(pair.first.stop, pair.second.start, "change")
        return None if is_parallel else Join("unsaid", cue, lead)
    is_paired = versus or pair.between.strip() in ("and", "to", "和", "与")
    if cue.form == "change" or not (is_paired and re.search("[(:：,，—]", after_cue)):
        return None
    names_both = cue.form == "rank" or _THAN.search(text, cue.end, first)
    return Join("first" if names_both else "unsaid", cue, lead)


def _opposed(pair: FigurePair) -> Join | None:
    """ "(A vs B)", "one leads with A, and the other trails at B". Neither says which is the base.

    "A (was B)" does, though it says nothing of the direction.
    """
    if pair.same_series and _BASE.fullmatch(pair.between.strip(" (,，为")):
        return Join("first", None, pair.lead)
    versus = _VERSUS.search(pair.between) if pair.same_series else _VERSUS.fullmatch(pair.between.strip(" ."))
    ranks = (cue for cue in pair.cues if cue.form == "rank" and cue.sense in ("better", "worse"))
    ranked = any(
        pair.floor <= cue.start < pair.tail and _NO_OBJECT.match(pair.text, cue.end) for cue in ranks
    )
    return Join("unsaid", None, pair.lead) if versus or ranked else None


def join(pair: FigurePair) -> Join | None:
    """The first way that fits, or None if the figures are merely listed."""
    ways = (from_to, _than, _to_from, _fronted, _cue_last, _sequel, _announced, _opposed)
    return next(filter(None, (way(pair) for way in ways)), None)


def is_filler(text: str) -> bool:
    """Whether words such as "which is about 8 points" bring in no subject of their own."""
    return bool(_FILLER.fullmatch(text))
