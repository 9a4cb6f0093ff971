"""A case for a terminal or Markdown."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any, Literal

from evalcite.core.language import ASIDE, COMMA, LABELLED
from evalcite.core.readable import laid_out
from evalcite.features.cases import words
from evalcite.features.cases.model import Assertion, CaseReplies, Message, Note, Passage, Reply, ToolCall
from evalcite.features.cases.word_diff import word_diff
from evalcite.files.jsonio import text_or_json
from evalcite.output import replies
from evalcite.output.blocks import Block, Cell, Command, Fold, Quote, Table, Text, Tone

Mark = Literal["del", "ins"]

TONES: dict[bool | None, Tone] = {True: "good", False: "bad", None: "plain"}
_LONGEST_PASSAGE = 240


def case_blocks(case: CaseReplies) -> list[Block]:
    """All but a heading. Repeats that went alike are shown once."""
    blocks = [*question_blocks(case), *note_blocks(case.notes)]
    has_repeats = len(case.scored) > 1
    for (attempts,), repeats in alike(by_repeat(case)):
        blocks += attempt_blocks(words.REPLY(), attempts, repeats if has_repeats else ())
    return blocks


def title(case: CaseReplies) -> str:
    return case.id + (ASIDE(text=case.stratum) if case.stratum else "")


def question_blocks(case: CaseReplies) -> Iterator[Block]:
    """What the replies will not show: a transcript has the inputs, and the assertions what is wanted."""
    turns = [turn["input"] for turn in case.expected.get("turns", ())]
    if not all(reply.transcript for reply in case.scored):
        yield from _quoted(words.QUESTION(), *(turns or [case.input]))
    yield from _quoted(words.CONTEXT(), case.context or None)
    if not any(each.name == "answer" for reply in case.scored for each in reply.assertions):
        yield from _quoted(words.EXPECTED(), *case.expected.get("answer", ()))
    reference = case.expected.get("reference")
    yield from _quoted(words.REFERENCE(), reference.get("text") if isinstance(reference, dict) else reference)


def note_blocks(notes: Iterable[Note], side: str = "") -> Iterator[Block]:
    for note in notes:
        yield Text(LABELLED(label=side, text=note.text) if side else note.text, "warn")
        yield from [Command(words.FETCH(), note.command)] if note.command else []


def by_repeat(case: CaseReplies | None) -> list[list[Reply]]:
    found: dict[int, list[Reply]] = {}
    for reply in case.replies if case else ():
        found.setdefault(reply.repeat, []).append(reply)
    return list(found.values())


def alike(*sides: Sequence[list[Reply]]) -> list[tuple[tuple[list[Reply], ...], list[int]]]:
    """Each side's attempts at a repeat, with the numbers of all the repeats that went the same way."""
    found: dict[str, tuple[tuple[list[Reply], ...], list[int]]] = {}
    for together in zip_longest(*sides, fillvalue=list[Reply]()):
        seen = [[replace(reply, repeat=0, latency=None, usage={}) for reply in side] for side in together]
        found.setdefault(repr(seen), (together, []))[1].append(
            next(side for side in together if side)[0].repeat
        )
    return list(found.values())


def attempt_blocks(
    label: str,
    attempts: Sequence[Reply],
    repeats: Sequence[int],
    other: Reply | None = None,
    mark: Mark = "ins",
) -> Iterator[Block]:
    """The scored attempt has the words marked in which it differs from the other side's."""
    for reply in attempts:
        place = [words.REPEATS(numbers=", ".join(map(str, repeats)))] * bool(repeats)
        place += [words.ATTEMPT(number=reply.attempt + 1)] * (len(attempts) > 1)
        yield Text("")
        yield outcome(COMMA().join([label, *place]), reply)
        yield from said_blocks(reply, other if reply.scored else None, mark)
        yield from _evidence(reply, other if reply.scored and mark == "ins" else None)


def outcome(label: str, reply: Reply) -> Text:
    verdict = (
        "" if reply.passed is None else (words.OUTCOMES[reply.passed] if reply.scored else words.RETRIED)()
    )
    status = replies.KINDS.get(reply.status, words.ERROR)() if reply.status else ""
    text = COMMA().join(filter(None, [verdict, status]))
    return Text(LABELLED(label=label, text=text) if text else label, TONES[reply.passed])


def said_blocks(reply: Reply, other: Reply | None, mark: Mark) -> Iterator[Block]:
    yield from _transcript(reply.transcript, other.transcript if other else (), mark)
    if reply.status == "error":
        yield from [Text(words.ERROR(), "dim")] if reply.transcript else []
        yield Quote([(reply.message or reply.error, False)], tone="bad")
    elif reply.transcript and not any(message.reasoning for message in reply.transcript):
        yield from _reasoning(reply.reasoning)
    elif reply.text is not None and not reply.transcript:
        yield from _reasoning(reply.reasoning)
        if reply.text.strip():
            yield from [Text(words.AFTER_REASONING(), "dim")] if reply.reasoning else []
            yield marked(reply.text, other.text if other else None, mark)
        elif not reply.tool_calls:
            yield Text(words.EMPTY(), "dim")
        if reply.tool_calls:
            yield Text(words.TOOL_CALLS(), "dim")
            yield marked(
                written_calls(reply.tool_calls), written_calls(other.tool_calls if other else ()), mark
            )
    if reply.state is not None:
        yield Text(words.STATE(), "dim")
        yield marked(text_or_json(reply.state), text_or_json(other.state if other else None), mark)


def marked(text: str, other: str | None, mark: Mark) -> Quote:
    """`del` is for the base, and `ins` for the head. With no text on the other side, nothing is marked."""
    if not other:
        return Quote([(text, False)])
    spans = word_diff(text, other).base if mark == "del" else word_diff(other, text).head
    return Quote([(span.text, span.changed) for span in spans], mark)


def assertion_table(assertions: Sequence[Assertion]) -> Iterator[Table]:
    rows = [
        [
            Cell(words.RESULTS[each.held](), "dim" if each.held is None else TONES[each.held]),
            Cell(words.IN_TURN(turn=each.turn, name=each.name) if each.turn else each.name),
            Cell(_reason(each) or each.wanted),
        ]
        for each in assertions
    ]
    yield from [Table([], rows)] if rows else []


def judgement_blocks(reply: Reply) -> Iterator[Block]:
    for each in reply.judgements:
        phrase = words.NO_VERDICT if each.score is None else words.JUDGED
        yield Text(phrase(metric=each.metric, score=f"{each.score or 0:g}"), TONES[each.passed])
        yield from [Quote([(each.reason, False)])] if each.reason else []


def _reason(assertion: Assertion) -> str:
    """Without the name, which stands beside it."""
    return assertion.why.removeprefix(LABELLED(label=assertion.name, text=""))


def _evidence(reply: Reply, above: Reply | None) -> Iterator[Block]:
    yield from assertion_table(reply.assertions)
    yield from judgement_blocks(reply)
    if reply.passages and above and above.passages == reply.passages:
        yield Text(words.SAME_PASSAGES(), "dim")
    elif reply.passages:
        yield Text(words.PASSAGES(), "dim")
        yield Table([], list(map(_passage, reply.passages)))
    if scores := [f"{name} = {score:.6g}" for name, score in reply.scores.items()]:
        yield Text(LABELLED(label=words.SCORES(), text=COMMA().join(scores)), "dim")


def _passage(passage: Passage) -> list[Cell]:
    marks = (
        [words.GOLD()] * passage.gold
        + [words.MISSED()] * (not passage.rank)
        + [words.CITED()] * passage.cited
    )
    text = " ".join(
        (LABELLED(label=passage.title, text=passage.text) if passage.title else passage.text).split()
    )
    tone: Tone = "bad" if not passage.rank else "good" if passage.gold else "plain"
    return [
        Cell(str(passage.rank or "")),
        Cell(passage.id, tone),
        Cell(COMMA().join(marks), tone),
        Cell(text if len(text) <= _LONGEST_PASSAGE else f"{text[:_LONGEST_PASSAGE]}…", "dim"),
    ]


def _transcript(messages: Sequence[Message], others: Sequence[Message], mark: Mark) -> Iterator[Block]:
    for message, other in zip(messages, _counterparts(messages, others), strict=True):
        role = words.ROLES[message.role]() if message.role in words.ROLES else message.role
        yield from _reasoning(message.reasoning)
        if message.text or not message.tool_calls:
            yield Text(role, "dim")
            yield marked(message.text, other.text if other else None, mark)
        if message.tool_calls:
            yield Text(words.CALLS(role=role), "dim")
            yield marked(
                written_calls(message.tool_calls), written_calls(other.tool_calls if other else ()), mark
            )


def _counterparts(messages: Sequence[Message], others: Sequence[Message]) -> list[Message | None]:
    """One side may take more steps in a turn, so messages pair by turn, kind and order."""

    def places(transcript: Sequence[Message]) -> Iterator[tuple[int, str, bool, int]]:
        turn, seen = 0, Counter[tuple[int, str, bool]]()
        for message in transcript:
            turn += message.role == "user"
            seen[kind := (turn, message.role, bool(message.tool_calls))] += 1
            yield *kind, seen[kind]

    known = dict(zip(places(others), others, strict=True))
    return [known.get(place) for place in places(messages)]


def _reasoning(text: str) -> Iterator[Block]:
    yield from [Fold(words.REASONING(), [Quote([(text, False)], tone="dim")])] if text else []


def written_calls(calls: Sequence[ToolCall]) -> str:
    return "\n".join(f"{call.name} {text_or_json(call.args)}".strip() for call in calls)


def _quoted(label: str, *values: Any) -> Iterator[Block]:
    if texts := [laid_out(value) for value in values if value is not None]:
        yield Text(label, "dim")
        yield from (Quote([(text, False)]) for text in texts)
