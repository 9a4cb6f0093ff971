"""What a document says about the difference between cited figures."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from evalcite.reports.evidence.sources import Difference, Measured
from evalcite.reports.prose import joins
from evalcite.reports.prose.clauses import BREAK, CONTRAST, FLAGS, RESPECTIVELY, clause_end, clause_start
from evalcite.reports.prose.cues import DISCLAIMER, Cue, cues, without_idioms
from evalcite.reports.prose.document import MARKER
from evalcite.reports.prose.joins import Frame, Head, Join
from evalcite.reports.prose.quantities import CASES, POINTS, TARGET, TIMES, Quantity, ends_with
from evalcite.reports.prose.quotes import Quote, Statement
from evalcite.reports.prose.values import states_amount

_EARLIER = re.compile(
    r"\b(?:was|were|before|previous(?:ly)?|old|earlier|base(?:line)?|last|prior|original(?:ly)?|used to)\b"
    r"|[之此以]前|前$|前[为是的 ]|原|旧|基线|上[一个次周月版]",
    FLAGS,
)
_LATER = re.compile(
    r"\b(?:now|after|new|current(?:ly)?|today|head|ours)\b|[现目当][在前为]|后|新|本[次周月版]", FLAGS
)
_NEW_THOUGHT = re.compile(
    rf"{CONTRAST}|\b(?:and|with|as|because|since|thanks|when|both|each)\b|[均都]", FLAGS
)
_ELSEWHERE = re.compile(
    r"\b(?:in|of) (?:the )?(?:errors?|failures?|latency|cost|time|tokens?)\b|\b(?:errors|failures|latency)\b"
    rf"|\b(?:than|from|over|since|on|vs|versus|against)\b(?! (?:before|that|it)\b)|{TARGET}",
    FLAGS,
)
_BY = re.compile(r"(?:\b(?:by|of)|[了约近达])(?: (?:about|roughly|nearly|almost|some|just|only))? ?$", FLAGS)
_NEXT_TO = re.compile(r"[ 的]*(?:relative|absolute|net)? *", FLAGS)
_BOUNDED = re.compile(r"(?:\b(?:than|over|least|most|under)|[>≥<≤]|超过|至少|不到|逾) ?$", FLAGS)
_CHANGE_COLUMN = re.compile(
    r"\b(?:change|diff(?:erence)?|delta|gain|gap)\b|[Δ∆±]|变化|差[值异距]|提升|[增涨]幅", FLAGS
)


@dataclass(frozen=True)
class Comparison:
    quote: Quote
    """The citation at which a finding is reported."""
    difference: Difference
    ordered: bool = True
    """False if the words leave open which figure is the base."""
    cues: Sequence[Cue] = ()
    amounts: Sequence[Quantity] = ()
    written: tuple[Quantity | None, Quantity | None] = (None, None)
    """The base and the head as the author rounded them."""


class _Figure(NamedTuple):
    quote: Quote
    measured: Measured
    span: range


def in_passage(statements: Sequence[Statement]) -> Iterator[Comparison]:
    """The comparisons of one paragraph or cell."""
    carried: list[_Figure] = []
    for statement in statements:
        figures = _figures(statement)
        if not DISCLAIMER.search(statement.sentence.text):
            # A figure may be compared with the only one in the sentence before.
            yield from _joined(statement, [*carried, *figures] if len(figures) == 1 else figures)
        yield from _cited(statement)
        carried = [its._replace(span=range(0)) for its in figures] if len(figures) == 1 else []


def in_row(row: Sequence[Statement]) -> Iterator[Comparison]:
    """A table row with two figures and a cell that gives their difference."""
    figures = [figure for statement in row for figure in _figures(statement)]
    differences = [quote for its in row for quote in its.quotes if isinstance(quote.source, Difference)]
    remarks = [statement for statement in row if _remarks_on_change(statement, bool(figures or differences))]
    said = [cue for statement in remarks for cue in cues(without_idioms(statement.sentence.text))]
    amounts = [its for statement in remarks for its in statement.loose if its.role == "value" and not its.of]
    if any(DISCLAIMER.search(its.sentence.text) for its in row) or not all(cue.asserted for cue in said):
        return
    if len(differences) == 1 and isinstance(source := differences[0].source, Difference):
        yield Comparison(differences[0], source, cues=said)
    if len(figures) == 2 and (said or amounts) and figures[0].quote.sentence is not figures[1].quote.sentence:
        first, second = figures
        if first.measured.subject.metric == second.measured.subject.metric:
            words = [" ".join(its.quote.sentence.headings[:1]) for its in figures]
            yield _comparison(first, second, _order(first, second, *words), said, amounts)


def _figures(statement: Statement) -> list[_Figure]:
    found = [
        _Figure(quote, quote.source, range(quote.start, quote.end))
        for quote in statement.quotes
        if isinstance(quote.source, Measured)
    ]
    return sorted(found, key=lambda figure: figure.span.start)


def _skeleton(statement: Statement) -> str:
    """The sentence without its cited numbers, their brackets, its code and its idioms."""
    text = list(without_idioms(statement.sentence.text).replace(MARKER, " "))
    spans = [*statement.sentence.code]
    for quote in statement.quotes:
        spans.append(range(quote.start, quote.end))
        if later := [its.end for its in quote.companions if its.start > quote.start]:
            spans.append(range(quote.end, max(later)))
    for at in (at for span in spans for at in span if 0 <= at < len(text)):
        text[at] = " "
    return "".join(text)


def _joined(statement: Statement, figures: Sequence[_Figure]) -> Iterator[Comparison]:
    if len(figures) < 2 or (len(figures) > 2 and RESPECTIVELY.search(statement.sentence.text)):
        return
    text = _skeleton(statement)
    said = cues(text)
    ends = [0, *(its.span.stop for its in figures)]
    starts = [*(its.span.start for its in figures), len(text)]
    frames = [
        Frame(
            text, said, ends[at], one.span, other.span, starts[at + 2], one.measured.continues(other.measured)
        )
        for at, (one, other) in enumerate(pairwise(figures))
    ]
    for at, frame in enumerate(frames):
        opens_next = any(joins.from_to(its) for its in frames[at + 1 : at + 2])
        if not (opens_next and BREAK.search(frame.between)):
            yield from _compared(statement, frame, figures[at], figures[at + 1])


def _compared(statement: Statement, frame: Frame, first: _Figure, second: _Figure) -> Iterator[Comparison]:
    join, text = joins.join(frame), frame.text
    if not first.span and not (frame.same or (join and join.cue and frame.opens(join.cue.start))):
        return
    end, trailing = _remark(statement, frame)
    amounts = _amounts(statement, frame, join.start if join else second.span.stop, end)
    if not join and (trailing or amounts) and (frame.same or _is_their_gap(first, second, trailing, amounts)):
        join = Join("unsaid", None, second.span.stop)
    if not join:
        return
    said = list(dict.fromkeys([*filter(None, [join.cue]), *trailing]))
    if not all(cue.asserted for cue in said or frame.cues):
        return
    before = text[frame.lead : first.span.start] if first.span else first.quote.sentence.text
    parting = clause_end(text, first.span.stop, second.span.start) if first.span else 0
    words = (before + text[first.span.stop : parting], text[parting : frame.tail])
    head = _order(first, second, *words) if join.head == "unsaid" else join.head
    if join.head == "first" and not (join.cue and join.cue.has_direction) and trailing:
        head = _order(first, second, *words)
    yield _comparison(first, second, head, said, amounts)


def _remark(statement: Statement, frame: Frame) -> tuple[int, list[Cue]]:
    """What follows the second figure and has no subject of its own, as in ", up 8 points"."""
    text, start = frame.text, frame.second.stop
    limit = frame.ceiling if frame.ceiling == len(text) else clause_start(text, frame.ceiling, start)
    limit = clause_end(text, start, limit, _NEW_THOUGHT)
    end, found = start, list[Cue]()
    for part in re.finditer(r"(?:[^,，(:：—]|,\d)+", text[start:limit]):
        left, right = start + part.start(), start + part.end()
        inside = [cue for cue in frame.cues if left <= cue.start < right]
        marks = [its.start for its in statement.loose if left <= its.start < right]
        marks += [cue.start for cue in inside]
        if marks and (_ELSEWHERE.search(part[0]) or not joins.is_filler(text[left : min(marks)])):
            break
        end, found = right, found + [cue for cue in inside if cue.form != "rank"]
    return end, found


def _amounts(statement: Statement, frame: Frame, start: int, end: int) -> list[Quantity]:
    text = frame.text
    found = []
    for number in statement.loose:
        if not (start <= number.start < end and number.role == "value") or number.of or number.unit == CASES:
            continue
        gaps = (text[min(cue.end, number.end) : max(cue.start, number.start)] for cue in frame.cues)
        is_marked = number.signed or number.unit in (POINTS, TIMES)
        is_worded = any(map(_NEXT_TO.fullmatch, gaps)) or ends_with(_BY, text, number.start)
        is_plain = number.is_whole and number.unit in ("", "other")
        if (is_marked or (is_worded and not is_plain)) and not ends_with(_BOUNDED, text, number.start):
            found.append(number)
    return found


def _is_their_gap(first: _Figure, second: _Figure, said: Sequence[Cue], amounts: Sequence[Quantity]) -> bool:
    """After two tracks' figures, "up 3 points" may be the second track's own progress."""
    base, head = first.measured, second.measured
    delta = head.figure.value - base.figure.value
    return any(cue.form in ("gap", "adjective") for cue in said) or any(
        states_amount(amount, delta, base.figure.value, head.scale) for amount in amounts
    )


def _order(first: _Figure, second: _Figure, first_words: str, second_words: str) -> Head:
    """By words such as "before" and "now", and failing those by the times of one track's runs."""
    one, other = (
        bool(_LATER.search(its)) - bool(_EARLIER.search(its)) for its in (first_words, second_words)
    )
    times = [its.measured.run.record.time for its in (first, second)]
    if one == other and first.measured.continues(second.measured):
        one, other = times[0] > times[1], times[0] < times[1]
    return "unsaid" if one == other else "first" if one > other else "second"


def _comparison(
    first: _Figure, second: _Figure, head: Head, said: Sequence[Cue], amounts: Sequence[Quantity]
) -> Comparison:
    old, new = (second, first) if head == "first" else (first, second)
    difference, written = Difference(old.measured, new.measured), (old.quote.number, new.quote.number)
    return Comparison(second.quote, difference, head != "unsaid", said, amounts, written)


def _cited(statement: Statement) -> Iterator[Comparison]:
    """A cited difference, with the word of direction that stands nearest in its clause."""
    for quote in statement.quotes:
        if isinstance(quote.source, Difference):
            text = _skeleton(statement)
            start, end = clause_start(text, quote.start), clause_end(text, quote.end, len(text))
            near = [cue for cue in cues(text) if start <= cue.start < end]
            near.sort(key=lambda cue: min(abs(cue.end - quote.start), abs(cue.start - quote.end)))
            amounts = [quote.number] if quote.number and quote.number.signed else []
            yield Comparison(
                quote, quote.source, cues=[its for its in near[:1] if its.asserted], amounts=amounts
            )


def _remarks_on_change(statement: Statement, row_is_cited: bool) -> bool:
    sentence = statement.sentence
    if not (row_is_cited and sentence.cell and sentence.cell.column):
        return False
    text = _skeleton(statement)
    for cue in cues(text):
        text = text.replace(cue.text, "")
    is_bare = joins.is_filler(text.strip(" .。"))
    is_marked = any(its.signed for its in statement.loose) or not statement.loose
    return is_bare and (is_marked or bool(_CHANGE_COLUMN.search(sentence.cell.heading)))


def declared(comparisons: Sequence[Comparison], differences: Sequence[Difference]) -> list[Comparison]:
    """A difference cited with `--vary` declares the experiment on its two runs for the whole document."""
    varied = {_runs(difference): difference.vary for difference in differences if difference.vary}
    return [
        replace(its, difference=replace(its.difference, vary=varied[_runs(its.difference)]))
        if _runs(its.difference) in varied
        else its
        for its in comparisons
    ]


def _runs(difference: Difference) -> frozenset[str]:
    return frozenset(side.run.digest for side in (difference.base, difference.head))
