"""Several replies as one response: the steps of a tool loop, or the turns of a conversation."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import TRANSCRIPT, TURNS, Response
from evalcite.scoring.tools import as_json

Message = Mapping[str, Any]


def joined(replies: Sequence[Response], **extra: Any) -> Response:
    """The last reply, with the calls, the usage and the models of them all."""
    last = replies[-1]
    counted = [key for key in last.usage if all(key in reply.usage for reply in replies)]
    return replace(
        last,
        tool_calls=[call for reply in replies for call in reply.tool_calls],
        usage={key: math.fsum(reply.usage[key] for reply in replies) for key in counted},
        model=", ".join(sorted({reply.model for reply in replies} - {""})),
        extra={**last.extra, **extra},
    )


def conversation(inputs: Sequence[Any], replies: Sequence[Response]) -> Response:
    """There are fewer replies than inputs if the agent ran out of steps."""
    turns = [
        {key: value for key, value in reply.as_reply().items() if key != TRANSCRIPT or not _own(reply)}
        for reply in replies
    ]
    return joined(replies, **{TURNS: turns, TRANSCRIPT: messages(inputs, replies, with_calls=True)})


def messages(inputs: Sequence[Any], replies: Sequence[Response], *, with_calls: bool) -> list[Message]:
    """As chat messages. A chat API rejects a call without its result, so a history goes without those."""
    found: list[Message] = []
    for said, reply in zip(inputs, replies, strict=False):
        answer: dict[str, Any] = {"role": "assistant", "content": without_reasoning(reply.text).text}
        if with_calls and reply.tool_calls:
            answer["tool_calls"] = [function_call(call) for call in reply.tool_calls]
        found += [*user_messages(said), *(_own(reply) or [answer])]
    return found


def as_spoken(message: Message) -> Message:
    """Without its reasoning, and without the ids that would make two equal conversations differ."""
    content = message.get("content")
    if message["role"] == "assistant" and isinstance(content, str):
        content = without_reasoning(content).text
    calls = message.get("tool_calls")
    made = [
        call.get("function", call) if isinstance(call, dict) else call
        for call in (calls if isinstance(calls, list) else ())
    ]
    return {"role": message["role"], "content": content} | ({"tool_calls": made} if made else {})


def user_messages(said: Any) -> list[Message]:
    return list(said) if is_messages(said) else [{"role": "user", "content": said}]


def function_call(call: Mapping[str, Any]) -> dict[str, Any]:
    """A call in the shape that chat messages have. Arguments that were not JSON stay as they came."""
    arguments = call["args"] if isinstance(call["args"], str) else as_json(call["args"])
    return {"type": "function", "function": {"name": call["name"], "arguments": arguments}}


def is_messages(value: Any) -> bool:
    items = value if isinstance(value, list) else []
    return bool(items) and all(isinstance(item, dict) and "role" in item for item in items)


def _own(reply: Response) -> list[Message]:
    """The messages that a reply says it added, such as its calls and their results."""
    return reply.extra[TRANSCRIPT] if is_messages(reply.extra.get(TRANSCRIPT)) else []
