"""The comparisons that the sentences of a paragraph or a cell make."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from evalcite.documents.clauses import (
    BREAK,
    CONTRAST,
    FLAGS,
    RESPECTIVELY,
    TARGET,
    clause_end,
    clause_start,
    ends_with,
)
from evalcite.documents.numbers.quantities import CASES, PERCENT, POINTS, TIMES, Quantity, with_role
from evalcite.documents.sentences import Sentence
from evalcite.features.audit.evidence.sources import MeasuredChange
from evalcite.features.audit.prose import joins
from evalcite.features.audit.prose.comparisons import (
    PlacedFigure,
    StatedComparison,
    comparison,
    connecting_words,
    figures_in,
    is_bare_remark,
    order,
)
from evalcite.features.audit.prose.cues import DISCLAIMER, Cue, cues
from evalcite.features.audit.prose.joins import FigurePair, Head, Join
from evalcite.features.audit.prose.quotes import Statement
from evalcite.features.audit.prose.values import states

# Where the remark on a pair of figures ends
_NEW_THOUGHT = re.compile(
    rf"(?![;；])(?:{CONTRAST})|\b(?:and|with|as|because|since|thanks|when|both|each)\b|[均都]", FLAGS
)
# A remark that is about something else, as in "a 50% drop in errors" or "lower than we hoped"
_ELSEWHERE = re.compile(
    r"\b(?:in|of) (?:the )?(?:errors?|failures?|latency|cost|time|tokens?)\b|\b(?:errors|failures|latency)\b"
    rf"|\b(?:than|from|over|since|on|vs|versus|against)\b(?! (?:before|that|it)\b)|{TARGET}",
    FLAGS,
)
# What makes a number the size of a change: "by about 8%", or a word of direction next to it
_BY = re.compile(r"(?:\b(?:by|of)|[了约近达])(?: (?:about|roughly|nearly|almost|some|just|only))? ?$", FLAGS)
_NEXT_TO = re.compile(r"[ 的]*(?:幅度?[为达约]*|relative|absolute|net)? *", FLAGS)
_BOUNDED = re.compile(r"(?:\b(?:than|over|least|most|under)|[>≥<≤]|超过|至少|不到|逾) ?$", FLAGS)


def in_sentences(statements: Sequence[Statement]) -> Iterator[StatedComparison]:
    """The comparisons that each sentence makes, by itself or with the one before."""
    for before, statement in zip([None, *statements], statements, strict=False):
        figures = figures_in(statement)
        earlier = figures_in(before) if before and _goes_on(before.sentence, statement.sentence) else []
        if len(earlier) == len(figures) == 1:
            figures.insert(0, earlier[0]._replace(span=range(0)))
        if not DISCLAIMER.search(statement.sentence.text):
            yield from _joined(statement, figures)
        if before and len(earlier) == 2 and not statement.quotes:
            yield from _summed_up(before, statement, *earlier)
        yield from _cited(statement)


def _goes_on(before: Sentence, sentence: Sentence) -> bool:
    """Whether a comparison may span the two: in one paragraph or cell, or after a "Before:" line."""
    if before.passage == sentence.passage:
        return True
    label, *rest = re.split("[:：]", before.text)
    is_prose = not (before.cell or sentence.cell) and before.outline == sentence.outline
    return bool(rest and before.markers and sentence.markers and is_prose) and order(label, "") == "second"


def _summed_up(
    before: Statement, remark: Statement, first: PlacedFigure, second: PlacedFigure
) -> Iterator[StatedComparison]:
    """A sentence such as "That is 10 points more", after one that gives a figure at two times."""
    if not (first.is_same_series(second) and is_bare_remark(remark)):
        return
    said = cues(connecting_words(remark))
    amounts = [number for number in with_role("value", remark.loose) if number.unit in (POINTS, PERCENT)]
    if said and all(cue.asserted for cue in said) and not DISCLAIMER.search(before.sentence.text):
        # With no subject, a word of direction can only speak of time.
        is_in_order = first.time < second.time
        is_timed = is_in_order and all(cue.form == "change" for cue in said)
        yield comparison(first, second, "second" if is_timed else "unsaid", said, amounts)


def _joined(statement: Statement, figures: Sequence[PlacedFigure]) -> Iterator[StatedComparison]:
    if len(figures) < 2 or (len(figures) > 2 and RESPECTIVELY.search(statement.sentence.text)):
        return
    text = connecting_words(statement)
    said = cues(text)
    ends = [0, *(figure.span.stop for figure in figures)]
    starts = [*(figure.span.start for figure in figures), len(text)]
    pairs = [
        FigurePair(text, said, ends[at], one.span, other.span, starts[at + 2], one.is_same_series(other))
        for at, (one, other) in enumerate(pairwise(figures))
    ]
    for at, pair in enumerate(pairs):
        opens_next = any(map(joins.from_to, pairs[at + 1 : at + 2]))
        if not (opens_next and BREAK.search(pair.between)):
            yield from _compared(statement, pair, figures[at], figures[at + 1])


def _compared(
    statement: Statement, pair: FigurePair, first: PlacedFigure, second: PlacedFigure
) -> Iterator[StatedComparison]:
    join = joins.join(pair)
    if not first.span and not (
        pair.same_series or (join and join.cue and pair.has_no_subject_before(join.cue.start))
    ):
        return
    end, trailing = _remark(statement, pair)
    amounts = _amounts(statement, pair, join.start if join else second.span.stop, end)
    is_about_both = pair.same_series or _is_their_gap(first, second, trailing, amounts)
    if not join and (trailing or amounts) and is_about_both:
        join = Join("unsaid", None, second.span.stop)
    if not join and _is_their_gap(first, second, [], _points_before(statement, pair)):
        join = Join("unsaid", None, pair.floor)
    if not join:
        return
    said = list(dict.fromkeys([*filter(None, [join.cue]), *trailing]))
    if all(cue.asserted for cue in said or pair.cues):
        yield comparison(first, second, _head(join, trailing, pair, first), said, amounts)


def _head(join: Join, trailing: Sequence[Cue], pair: FigurePair, first: PlacedFigure) -> Head:
    """Which figure the words speak of, the other being the base.

    A closing ", 10 points lower" fits either, so it is `unsaid` unless the sentence runs from old to new.
    """
    if join.head == "second" or (
        join.head == "first" and ((join.cue and join.cue.has_direction) or not trailing)
    ):
        return join.head
    text, start, end = pair.text, pair.first.stop, pair.second.start
    parting = clause_end(text, start, end) if BREAK.search(pair.between) and first.span else start
    words = text[pair.lead : parting] if first.span else first.quote.sentence.text
    head = order(words, text[parting : pair.tail])
    return "unsaid" if head == "first" and any(cue.form == "adjective" for cue in trailing) else head


def _remark(statement: Statement, pair: FigurePair) -> tuple[int, list[Cue]]:
    """The end and the cues of a remark after the second figure, such as ", up 8 points"."""
    text, start = pair.text, pair.second.stop
    limit = pair.ceiling if pair.ceiling == len(text) else clause_start(text, pair.ceiling, start)
    limit = clause_end(text, start, limit, _NEW_THOUGHT)
    end, found = start, list[Cue]()
    for part in re.finditer(r"(?:[^,，;；(:：—]|,\d)+", text[start:limit]):
        left, right = start + part.start(), start + part.end()
        inside = [cue for cue in pair.cues if left <= cue.start < right]
        marks = [number.start for number in statement.loose if left <= number.start < right]
        marks += [cue.start for cue in inside]
        if marks and (_ELSEWHERE.search(part[0]) or not joins.is_filler(text[left : min(marks)])):
            break
        end, found = right, found + [cue for cue in inside if cue.form != "rank"]
    return end, found


def _amounts(statement: Statement, pair: FigurePair, start: int, end: int) -> list[Quantity]:
    text = pair.text
    found: list[Quantity] = []
    for number in statement.loose_results:
        if not start <= number.start < end or number.unit == CASES:
            continue
        if found and number.unit == TIMES and _is_of_another(text, number):
            continue
        gaps = (text[min(cue.end, number.end) : max(cue.start, number.start)] for cue in pair.cues)
        is_marked = number.signed or (number.unit in (POINTS, TIMES) and not number.is_spelled)
        is_worded = any(map(_NEXT_TO.fullmatch, gaps)) or ends_with(_BY, text, number.start)
        is_count = number.is_whole and number.unit in ("", "other")
        is_checkable = number.limit or not ends_with(_BOUNDED, text, number.start)
        if (is_marked or (is_worded and not is_count)) and is_checkable:
            found.append(number)
    return found


def _is_of_another(text: str, multiple: Quantity) -> bool:
    """After the size of a gap, "3x the noise" and "是噪声的 3 倍" set that gap against something else."""
    return text[: multiple.start].rstrip().endswith("的") or text.startswith((" the ", " its "), multiple.end)


def _points_before(statement: Statement, pair: FigurePair) -> list[Quantity]:
    """The amounts before the first figure, as in "it costs 35 points: A offline, B at runtime"."""
    before = (number for number in statement.loose if pair.floor <= number.start < pair.first.start)
    return [number for number in before if number.unit == POINTS and not number.limit]


def _is_their_gap(
    first: PlacedFigure, second: PlacedFigure, said: Sequence[Cue], amounts: Sequence[Quantity]
) -> bool:
    """Whether a remark is about the gap between the two figures.

    After two tracks' figures, "up 3 points" may instead be the second track's own progress.
    """
    names_a_gap = any(cue.form in ("gap", "adjective") for cue in said)
    return names_a_gap or any(states(amount, first.change_to(second)) for amount in amounts)


def _cited(statement: Statement) -> Iterator[StatedComparison]:
    """A cited difference, with the word of direction that stands nearest in its clause."""
    for quote in statement.quotes:
        if isinstance(quote.source, MeasuredChange):
            text = connecting_words(statement)
            start, end = clause_start(text, quote.start), clause_end(text, quote.end)
            near = [cue for cue in cues(text) if start <= cue.start < end]
            near.sort(key=lambda cue: min(abs(cue.end - quote.start), abs(cue.start - quote.end)))
            amounts = [quote.number] if quote.number and quote.number.signed else []
            said = [cue for cue in near[:1] if cue.asserted]
            yield StatedComparison(quote, quote.source, cues=said, amounts=amounts)
