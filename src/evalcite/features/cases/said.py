"""What one attempt said, taken apart for a reader: text, reasoning, passages, calls and turns."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from evalcite.core.errors import InputError
from evalcite.execution.responses import Attempt
from evalcite.features.cases.model import Message, Passage, Reply, ToolCall
from evalcite.project.suite.corpus import Chunk
from evalcite.project.targets.templates import as_text
from evalcite.scoring.case import Case
from evalcite.scoring.citations import Citations
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import TRANSCRIPT, Response, unfinished
from evalcite.scoring.transcript import is_messages

Chunks = Callable[[str], Chunk | None]


def said(attempt: Attempt, case: Case | None, chunk: Chunks) -> Reply:
    """Without its scores."""
    if not (response := attempt.response):
        return Reply(
            status="error", error=attempt.error, message=attempt.message, latency=attempt.latency or None
        )
    text, reasoning = _apart(response.text, response.extra)
    messages = response.extra.get(TRANSCRIPT)
    return Reply(
        text=text,
        reasoning=reasoning,
        status=unfinished(response.finish_reason),
        passages=list(_passages(response, case, chunk)),
        tool_calls=[ToolCall(**call) for call in response.tool_calls],
        transcript=[_message(each) for each in messages or ()] if is_messages(messages) else (),
        state=response.state,
        latency=attempt.latency or None,
        usage=response.usage,
        model=response.model,
    )


def _apart(text: str, others: Mapping[str, Any]) -> tuple[str, str]:
    """The text and the reasoning, which a server may give in a field of its own."""
    within = without_reasoning(text)
    given = as_text(others.get("reasoning") or others.get("reasoning_content")).strip()
    return within.text, "\n\n".join(dict.fromkeys(filter(None, [given, within.reasoning])))


def _passages(response: Response, case: Case | None, chunk: Chunks) -> Iterator[Passage]:
    gold = ((case.by_turn() or [case])[-1].relevant) if case else []
    cited = Citations(response, gold).cited() if response.cited is None else response.cited
    given = response.extra.get("passages") or []
    texts = [as_text(each) for each in (given if isinstance(given, list) else [given])]

    def passage(id_: str, rank: int | None, text: str = "") -> Passage:
        known = chunk(id_) or {}
        return Passage(
            id_, rank, id_ in gold, id_ in cited, known.get("title", ""), text or known.get("text", "")
        )

    is_paired = len(texts) == len(response.retrieved)
    for rank, id_ in enumerate(response.retrieved, 1):
        yield passage(id_, rank, texts[rank - 1] if is_paired else "")
    if not response.retrieved:
        yield from (Passage("", rank, False, False, "", text) for rank, text in enumerate(texts, 1))
    yield from (passage(id_, None) for id_ in gold if id_ not in response.retrieved)


def _message(message: Mapping[str, Any]) -> Message:
    role, text, reasoning = as_text(message["role"]), as_text(message.get("content")), ""
    if role == "assistant":
        text, reasoning = _apart(text, message)
    calls = message.get("tool_calls") or []
    return Message(
        role, text, reasoning, [_call(call) for call in (calls if isinstance(calls, list) else [calls])]
    )


def _call(call: Any) -> ToolCall:
    """A system writes its own transcript, so a call there may have any shape."""
    with suppress(InputError):
        return ToolCall(**Response.parse({"tool_calls": [call]}).tool_calls[0])
    return ToolCall("", call)
