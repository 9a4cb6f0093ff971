"""Both sides' replies to a case, with the words that differ marked."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from evalcite.core.language import LABELLED
from evalcite.core.readable import laid_out
from evalcite.features.cases import view as case_view
from evalcite.features.cases import words as case_words
from evalcite.features.cases.model import CaseReplies, Reply
from evalcite.features.diff import words
from evalcite.features.diff.result import CaseDiff
from evalcite.features.show.words import CASE
from evalcite.output.blocks import Block, Fold, Quote, Text
from evalcite.output.lines import Strong

_LONGEST_EXCERPT = 1000
_BEFORE_FIRST_MARK = 200


def whole(case: CaseDiff, varied: bool) -> Iterator[Block]:
    """In an experiment nothing broke or was fixed: the sides only differ."""
    sides = {words.BASE(): case.base, words.HEAD(): case.head}
    if not (shown := case.head or case.base):
        return
    title = CASE(case=case_view.title(shown))
    change = words.CASE_CHANGES[case.change]() if case.change and not varied else ""
    yield Text(Strong(LABELLED(label=title, text=change) if change else title))
    yield from _question(case.base, case.head)
    for label, side in sides.items():
        yield from (
            case_view.note_blocks(side.notes, label) if side else [Text(words.CASE_ABSENT(side=label), "dim")]
        )
    repeats = [case_view.by_repeat(side) for side in sides.values()]
    for (base, head), numbers in case_view.alike(*repeats):
        numbers = numbers if max(map(len, repeats)) > 1 else []
        before, after = (attempts[-1] if attempts else None for attempts in (base, head))
        yield from case_view.attempt_blocks(words.BASE(), base, numbers, after, "del")
        yield from case_view.attempt_blocks(words.HEAD(), head, numbers, before, "ins")


def excerpts(cases: Sequence[CaseDiff], broke: int) -> Iterator[Block]:
    """For a comment: the question and the two replies, cut short, without reasoning, context or passages."""
    if blocks := [block for case in cases for block in _excerpt(case)]:
        yield Fold(words.BROKEN_REPLIES(count=len(cases), total=broke), [*_missing(cases), *blocks])


def _missing(cases: Sequence[CaseDiff]) -> Iterator[Block]:
    """What is said of a side's replies is said once, and not at each case."""
    sides = {words.BASE(): [case.base for case in cases], words.HEAD(): [case.head for case in cases]}
    for label, own in sides.items():
        notes = (note for case in reversed(own) if case for note in case.notes if note.about == "replies")
        yield from case_view.note_blocks({note.text: note for note in notes}.values(), label)


def _question(base: CaseReplies | None, head: CaseReplies | None) -> Iterator[Block]:
    known = [side for side in (head, base) if side and side.input is not None]
    if len(known) == 2 and len({repr((side.input, side.context, side.expected)) for side in known}) == 2:
        yield Text(words.CASE_EDITED(), "warn")
        if (before := laid_out(known[1].input)) != (after := laid_out(known[0].input)):
            yield from (Text(words.QUESTION_IN_BASE(), "dim"), case_view.marked(before, after, "del"))
    yield from case_view.question_blocks(known[0]) if known else ()


def _excerpt(case: CaseDiff) -> Iterator[Block]:
    if not (case.base and case.head):
        return
    after = case.head.telling
    before = next((reply for reply in case.base.scored if reply.repeat == after.repeat), case.base.telling)
    yield Text(Strong(CASE(case=case_view.title(case.head))))
    if case.head.input is not None:
        yield from (Text(case_words.QUESTION()), _cut(Quote([(laid_out(case.head.input), False)])))
    yield from _side(words.BASE(), before, after, "del")
    yield from _side(words.HEAD(), after, before, "ins")
    yield from case_view.assertion_table([each for each in after.assertions if each.held is False])
    for block in case_view.judgement_blocks(after):
        yield _cut(block) if isinstance(block, Quote) else block


def _side(label: str, reply: Reply, other: Reply, mark: case_view.Mark) -> Iterator[Block]:
    """An error's message may hold paths and addresses, and stays out."""
    yield case_view.outcome(label, reply)
    if said := _said(reply):
        yield _cut(case_view.marked(said, _said(other), mark))


def _said(reply: Reply) -> str:
    return "\n".join(filter(None, [case_view.written_calls(reply.tool_calls), reply.text]))


def _cut(quote: Quote) -> Quote:
    """A long text is shown from shortly before its first mark."""
    length = sum(len(text) for text, _ in quote.spans)
    first, is_marked = quote.spans[0] if quote.spans else ("", True)
    unmarked = 0 if is_marked or len(quote.spans) == 1 else len(first)
    start = max(min(unmarked - _BEFORE_FIRST_MARK, length - _LONGEST_EXCERPT), 0)
    spans, at = [("…" * bool(start), False)], 0
    for text, marked in quote.spans:
        spans.append((text[max(start - at, 0) : max(start + _LONGEST_EXCERPT - at, 0)], marked))
        at += len(text)
    spans.append(("…" * (length > start + _LONGEST_EXCERPT), False))
    return replace(quote, spans=[span for span in spans if span[0]])
