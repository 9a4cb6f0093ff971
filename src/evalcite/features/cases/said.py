"""What one attempt said, taken apart for a reader: text, reasoning, passages, calls and turns."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from evalcite.core.errors import InputError
from evalcite.execution.responses import Attempt
from evalcite.features.cases.model import Message, Passage, Reply, ToolCall
from evalcite.files.jsonio import text_or_json
from evalcite.project.suite.corpus import Chunk
from evalcite.scoring.case import Case
from evalcite.scoring.citations import Citations
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import TRANSCRIPT, Response, unfinished
from evalcite.scoring.transcript import is_messages, messages, with_own_work

Chunks = Callable[[str], Chunk | None]


def said(attempt: Attempt, case: Case | None, chunk: Chunks) -> Reply:
    """Without its scores."""
    if not (response := attempt.response):
        return Reply(
            status="error",
            error=attempt.error,
            message=attempt.message,
            transcript=list(map(_message, attempt.transcript)),
            latency=attempt.latency or None,
        )
    text, reasoning = _apart(response.text, text_or_json(response.extra.get("reasoning")))
    calls = with_own_work(response, case.input).tool_calls if case and not case.turns else response.tool_calls
    return Reply(
        text=text,
        reasoning=reasoning,
        status=unfinished(response.finish_reason),
        passages=list(_passages(response, case, chunk)),
        tool_calls=[ToolCall(**call) for call in calls],
        transcript=_transcript(response, case, text),
        state=response.state,
        latency=attempt.latency or None,
        usage=response.usage,
        model=response.model,
    )


def _apart(text: str, *given: str) -> tuple[str, str]:
    """The text and all the reasoning: that which was given beside it, and that within it."""
    within = without_reasoning(text)
    thoughts = dict.fromkeys(thought.strip() for thought in (*given, within.reasoning))
    return within.text, "\n\n".join(filter(None, thoughts))


def _passages(response: Response, case: Case | None, chunk: Chunks) -> Iterator[Passage]:
    gold = ((case.by_turn() or [case])[-1].relevant) if case else []
    cited = Citations(response, gold).cited() if response.cited is None else response.cited
    given = response.extra.get("passages") or []
    texts = [text_or_json(each) for each in (given if isinstance(given, list) else [given])]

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


def _transcript(response: Response, case: Case | None, text: str) -> list[Message]:
    """A system's own account may lack the input, and even the text that was scored."""
    if not is_messages(given := response.extra.get(TRANSCRIPT, [])):
        return []
    found = list(
        map(
            _message,
            messages([case.input], [response], with_calls=True) if case and not case.turns else given,
        )
    )
    is_there = not text.strip() or any(
        each.role == "assistant" and each.text.strip() == text.strip() for each in found
    )
    return found if is_there else [*found, Message("assistant", text)]


def _message(message: Mapping[str, Any]) -> Message:
    """Its content may be a list of typed parts, as Anthropic's is."""
    role, content = text_or_json(message.get("role")), message.get("content")
    calls = list(made) if isinstance(made := message.get("tool_calls") or [], list) else [made]
    texts, thoughts = [], [text_or_json(message.get("reasoning") or message.get("reasoning_content"))]
    for part in content if isinstance(content, list) else [content]:
        match part:
            case {"type": "tool_use"}:
                calls.append(part)
            case {"type": "thinking", "thinking": thought}:
                thoughts.append(text_or_json(thought))
            case {"type": "text", "text": text} | {"type": "tool_result", "content": text} | text:
                texts.append(text_or_json(text))
    text = "\n".join(texts)
    text, reasoning = _apart(text, *thoughts) if role == "assistant" else (text, "")
    return Message(role, text, reasoning, list(map(_call, calls)))


def _call(call: Any) -> ToolCall:
    """A system writes its own transcript, so a call there may have any shape."""
    with suppress(InputError):
        return ToolCall(**Response.parse({"tool_calls": [call]}).tool_calls[0])
    return ToolCall("", call)
