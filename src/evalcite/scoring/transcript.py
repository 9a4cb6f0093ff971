"""Several replies as one response: the steps of a tool loop, or the turns of a conversation."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import dropwhile
from typing import Any

from evalcite.core.errors import InputError
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import TRANSCRIPT, TURNS, Response
from evalcite.scoring.tools import as_json

Message = Mapping[str, Any]


def joined(replies: Sequence[Response], **extra: Any) -> Response:
    """The last reply, with the calls, the usage and the models of them all."""
    last = replies[-1]
    counted = [key for key in last.usage if all(key in reply.usage for reply in replies)]
    return last._replace(
        tool_calls=[call for reply in replies for call in reply.tool_calls],
        usage={key: math.fsum(reply.usage[key] for reply in replies) for key in counted},
        model=", ".join(sorted({reply.model for reply in replies} - {""})),
        extra={**last.extra, **extra},
    )


def conversation(inputs: Sequence[Any], replies: Sequence[Response]) -> Response:
    """There are fewer replies than inputs if the agent ran out of steps.

    A turn keeps its own messages only where they say more than its text.
    """
    turns = [
        {
            key: value
            for key, value in reply.as_reply().items()
            if key != TRANSCRIPT or not is_messages(value) or asides(reply)
        }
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
        own = _own(reply, said)
        if own and own[-1]["role"] != "assistant" and answer["content"] not in ("", *_texts(own)):
            own.append({"role": "assistant", "content": answer["content"]})
        found += [*user_messages(said), *(own or [answer])]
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


def with_own_work(reply: Response, said: Any) -> Response:
    """Its `transcript` as far as it follows the input, and that one's calls if the reply lists none."""
    if not (own := _own(reply, said)):
        return reply
    made = reply.tool_calls or [call for message in own for call in _calls_in(message)]
    return reply._replace(tool_calls=made, extra={**reply.extra, TRANSCRIPT: own})


def asides(reply: Response) -> list[str]:
    """What else than its text a reply said on the way, such as beside a call."""
    last = without_reasoning(reply.text).text
    return [text for text in _texts(_own(reply, None)) if text != last]


def _own(reply: Response, said: Any) -> list[Message]:
    """The messages that a reply says it added. A framework's list mostly begins with the earlier ones."""
    if not is_messages(given := reply.extra.get(TRANSCRIPT, [])):
        return []
    asked = str(user_messages(said)[-1].get("content")).strip()
    heard = {
        at: str(each.get("content")).strip() for at, each in enumerate(given, 1) if each["role"] == "user"
    }
    start = max((at for at, text in heard.items() if text == asked), default=0)
    return list(dropwhile(lambda message: message["role"] in ("system", "user"), given[start:]))


def _texts(own: Sequence[Message]) -> list[str]:
    spoken = (message for message in own if message["role"] == "assistant")
    texts = (
        text
        for each in spoken
        for text in (each.get("content"), *(part.get("text") for part in _parts(each)))
    )
    return [said for text in texts if isinstance(text, str) and (said := without_reasoning(text).text)]


def _calls_in(message: Message) -> Iterator[Mapping[str, Any]]:
    """As OpenAI lists them, or among the content as Anthropic does."""
    listed = calls if isinstance(calls := message.get("tool_calls"), list) else []
    for call in [*listed, *(part for part in _parts(message) if part.get("type") == "tool_use")]:
        with suppress(InputError):
            yield from Response.parse({"tool_calls": [call]}).tool_calls


def _parts(message: Message) -> list[Mapping[str, Any]]:
    content = message.get("content")
    return [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []
