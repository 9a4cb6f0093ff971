"""A case as chat messages, and a chat completion as a response."""

from collections.abc import Container
from typing import Any

from evalcite.files.jsonio import text_or_json
from evalcite.project.params.track import Prompt
from evalcite.project.targets.base import Data
from evalcite.project.targets.templates import fill_prompt, mentions_input
from evalcite.scoring.transcript import is_messages, user_messages

BACKEND_KEYS = ("provider", "system_fingerprint")
"""What tells apart the deployments that serve under one model's name."""

_TOKENS = {"input_tokens": "prompt_tokens", "output_tokens": "completion_tokens"}


def messages(prompt: Prompt, values: Data) -> list[Data]:
    """A prompt with `{input}` wraps what the user said last. One without is the system message."""
    history = [_sendable(message) for message in values.get("history", ())]
    turns, steps = user_messages(values["input"]), values.get("steps", ())
    if mentions_input(prompt.text):
        last = max((index for index, turn in enumerate(turns) if turn["role"] == "user"), default=-1)
        turns[last] = {**turns[last], "content": _wrapped(prompt.text, turns[last].get("content"), values)}
        return [*history, *turns, *steps]
    turns = [*history, *(turns if is_messages(values["input"]) else map(_sendable, turns)), *steps]
    system = fill_prompt(prompt.text, values) if prompt.file_hash else ""
    return [{"role": "system", "content": system}, *turns] if system.strip() else turns


def assistant_message(response: Data, fields: Container[str]) -> Data:
    """A response as the message to send back beside its calls' results.

    Calls go as they came, since Gemini signs them. DeepSeek wants its `reasoning_content` back, and
    other servers reject one, so it goes only if it was among the `fields` of the server's message.
    """
    calls = [_sendable_call(call) for call in response.get("tool_calls", ())]
    message = {"role": "assistant", "content": response["text"]} | ({"tool_calls": calls} if calls else {})
    if calls and "reasoning_content" in fields:
        message["reasoning_content"] = response.get("reasoning", "")
    return message


def response_of(completion: Any) -> Data:
    choice = completion["choices"][0]
    is_withheld = choice.get("finish_reason") not in (None, "stop") and not choice.get("message")
    message, usage = {} if is_withheld else choice["message"], completion.get("usage") or {}
    refusal = message.get("refusal")
    calls = message.get("tool_calls") or [message.get("function_call")]
    response = {
        "text": content_of(message) or refusal or "",
        "reasoning": reasoning_of(message) or None,
        "action": "refuse" if refusal else None,
        "tool_calls": [_tool_call(call) for call in calls if call] or None,
        "usage": {ours: usage[theirs] for ours, theirs in _TOKENS.items() if usage.get(theirs) is not None},
        "model": completion.get("model"),
        "finish_reason": choice.get("finish_reason"),
        **{key: completion.get(key) for key in BACKEND_KEYS},
    }
    return {key: value for key, value in response.items() if value is not None}


def content_of(message: Data) -> Any:
    content = message.get("content")
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return content


def reasoning_of(message: Data) -> str:
    """A server that gives both names gives the same text under each."""
    texts = (message.get("reasoning_content"), message.get("reasoning"))
    return next((text for text in texts if text and isinstance(text, str)), "")


def first_choice(completion: Data) -> Data:
    """The first choice. Empty if there is none, as in a chunk that holds only the usage."""
    choices = completion.get("choices")
    return choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}


def failure_in(completion: Any) -> Any:
    """A gateway that has already sent its status reports a failure in the body, beside any partial text."""
    choice = first_choice(completion)
    # English: stored in runs.
    unexplained = "the model ended with an error" if choice.get("finish_reason") == "error" else None
    return completion.get("error") or choice.get("error") or unexplained


def _tool_call(call: Any) -> Any:
    """A custom tool takes free text where a function takes arguments."""
    custom = call.get("custom")
    return {"name": custom["name"], "args": {"input": custom["input"]}} if custom else call


def _sendable(message: Data) -> Data:
    content = message.get("content")
    return message if content is None or _is_parts(content) else {**message, "content": text_or_json(content)}


def _sendable_call(call: Data) -> Data:
    """A stream's calls, and the old `function_call`, lack the wrapper."""
    function = call.get("function", call)
    arguments = text_or_json(function.get("arguments", function.get("args"))) or "{}"
    outer = call if "function" in call else {"id": call.get("id")}
    return {**outer, "type": "function", "function": {"name": function["name"], "arguments": arguments}}


def _wrapped(prompt: str, content: Any, values: Data) -> Any:
    if not _is_parts(content):
        return fill_prompt(prompt, {**values, "input": content})
    text = "\n".join(part.get("text", "") for part in content if part["type"] == "text")
    others = [part for part in content if part["type"] != "text"]
    return [{"type": "text", "text": fill_prompt(prompt, {**values, "input": text})}, *others]


def _is_parts(value: Any) -> bool:
    """Text mixed with images or sound, in which each part has its content under its type."""
    parts = value if isinstance(value, list) else []
    return bool(parts) and all(isinstance(part, dict) and str(part.get("type")) in part for part in parts)
