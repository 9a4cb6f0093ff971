"""One case with its replies side by side, as both a report and the viewer show it."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from markupsafe import Markup

from evalcite.core.readable import laid_out
from evalcite.core.run import Run
from evalcite.features.cases import words as usual
from evalcite.features.cases.listing import CaseList
from evalcite.features.cases.model import CaseReplies, Message, Reply
from evalcite.features.cases.view import written_calls
from evalcite.features.cases.word_diff import Span, word_diff
from evalcite.features.diff.words import BASE, HEAD
from evalcite.features.report import case_words as words
from evalcite.features.report import styles
from evalcite.output import figures
from evalcite.output.blocks import Text
from evalcite.output.replies import KINDS

if TYPE_CHECKING:
    from evalcite.output.html.writer import Html

_LONGEST_TEXT = 200_000


class _Said(NamedTuple):
    message: Message
    text: Sequence[Span]
    calls: Sequence[Span]


class _Column(NamedTuple):
    """One side's reply in one repeat."""

    title: str
    run: Run
    reply: Reply
    said: Sequence[_Said]
    earlier: Sequence[Reply]
    is_base: bool


def style(_: "Html") -> Markup:
    return Markup(f"<style>\n{styles.CASE.read_text('utf-8')}</style>")


def draw(
    html: "Html",
    cases: CaseList,
    id_: str,
    names: Sequence[str] = ("", ""),
    *,
    varied: bool,
    flips: bool = True,
) -> Markup:
    """`names` are those of the base and the head. Without `flips` the case is not said to have changed."""
    titles = [
        f"{side().capitalize()} · {name}".removesuffix(" · ")
        for side, name in zip((BASE, HEAD), names, strict=True)
    ]
    books = zip(titles if cases.base else ["", names[1]], (cases.base, cases.head), strict=True)
    having = [(title, book) for title, book in books if book and id_ in book] or [("", cases.head)]
    read = [(title, book.run, book.case(id_)) for title, book in having]
    change, case = cases.change(id_), read[-1][2]
    return html.render(
        Path(__file__).with_name("templates") / "case.jinja",
        words=words,
        usual=usual,
        case=case,
        change=changed(change, varied) if flips or change not in ("broke", "fixed") else None,
        questions=_questions(read),
        notes={note: title for title, _, each in read for note in each.notes},
        repeats=list(_repeats(read)),
        outcome=outcome,
        readable=readable,
        laid_out=laid_out,
        number=figures.number,
    )


def changed(change: str, varied: bool) -> Text | None:
    """An experiment gets no word or colour of direction."""
    if varied and change in words.VARIED_CHANGES:
        return Text(words.VARIED_CHANGES[change]())
    if not change:
        return None
    return Text(
        words.CHANGES[change](), "bad" if change == "broke" else "good" if change == "fixed" else "warn"
    )


def outcome(passed: bool | None, status: str = "") -> list[Text]:
    marks = [] if passed is None else [Text(usual.OUTCOMES[passed](), "good" if passed else "bad")]
    return [*marks, Text(KINDS.get(status, usual.ERROR)(), "warn")] if status else marks


def readable(value: Any, indent: int | None = None) -> str:
    """Any JSON as text, cut where a browser would labour."""
    if isinstance(value, list | tuple) and all(isinstance(each, str) for each in value):
        value = "\n".join(value)
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=indent)
    cut = len(text) - _LONGEST_TEXT
    return f"{text[:_LONGEST_TEXT]}\n\n{words.CUT(count=cut)}" if cut > 0 else text


def _questions(read: Sequence[tuple[str, Run, CaseReplies]]) -> Mapping[str, CaseReplies]:
    """The case once, or as each side has it where it was edited."""
    known = {title: case for title, _, case in read if case.input is not None}
    asked = [(case.input, case.context, case.expected) for case in known.values()]
    return {"": next(iter(known.values()))} if asked and asked[0] == asked[-1] else known


def _repeats(read: Sequence[tuple[str, Run, CaseReplies]]) -> Iterator[list[_Column]]:
    """Each side's telling reply first, then the others in their order."""
    sides = [[case.telling, *(each for each in case.scored if each is not case.telling)] for *_, case in read]
    for at in range(max(map(len, sides))):
        having = [(side, own[at]) for side, own in zip(read, sides, strict=True) if at < len(own)]
        said = _said([_messages(reply) for _, reply in having])
        yield [
            _Column(title, run, reply, own, _earlier(case, reply), case is not read[-1][2])
            for ((title, run, case), reply), own in zip(having, said, strict=True)
        ]


def _earlier(case: CaseReplies, reply: Reply) -> list[Reply]:
    return [each for each in case.replies if each.repeat == reply.repeat and not each.scored]


def _messages(reply: Reply) -> Sequence[Message]:
    if reply.transcript or reply.text is None:
        return reply.transcript
    return [Message("", reply.text, reply.reasoning, reply.tool_calls)]


def _said(sides: Sequence[Sequence[Message]]) -> list[list[_Said]]:
    texts = _marked(sides, lambda message: message.text)
    calls = _marked(sides, lambda message: written_calls(message.tool_calls))
    return [list(map(_Said, *own)) for own in zip(sides, texts, calls, strict=True)]


def _marked(sides: Sequence[Sequence[Message]], part: Callable[[Message], str]) -> list[list[list[Span]]]:
    """Messages are paired within a turn and a role, so that one more tool call shifts no later turn."""
    texts = [dict(zip(_places(side), (readable(part(each)) for each in side), strict=True)) for side in sides]
    if len(texts) < 2 or not all(texts):
        return [[[Span(text, False)] for text in own.values()] for own in texts]
    base, head = texts
    diffs = {place: word_diff(base.get(place, ""), head.get(place, "")) for place in base | head}
    return [[diffs[place].base for place in base], [diffs[place].head for place in head]]


def _places(messages: Sequence[Message]) -> Iterator[tuple[int, str, bool, int]]:
    turn, seen = 0, dict[tuple[int, str, bool], int]()
    for message in messages:
        turn += message.role == "user"
        kind = turn, message.role, bool(message.role and message.tool_calls)
        seen[kind] = seen.get(kind, 0) + 1
        yield *kind, seen[kind]
