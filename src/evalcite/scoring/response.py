"""What the system under test said."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Self

from evalcite.core.errors import InputError
from evalcite.core.identity import canonical
from evalcite.core.language import worded
from evalcite.core.names import closest, suggestion
from evalcite.core.numbers import as_written, is_number
from evalcite.scoring.case import ACTIONS

KEYS = ("text", "retrieved", "cited", "action", "tool_calls", "usage", "model")
NOTES = ("reasoning", "finish_reason")
"""These stay among the `extra` keys, where stored responses have them with values of any type."""
STATE, TURNS, TRANSCRIPT, OUT_OF_STEPS = "state", "turns", "transcript", "out_of_steps"
"""So do these, which tell of an agent's work."""
TOKENS = ("input_tokens", "output_tokens")
_MOST_USED = 1e100
"""More counts nothing real, and a sum of such numbers may overflow."""
_ARGUMENTS = ("args", "arguments", "input", "parameters")

Unfinished = Literal["", "cut_off", "filtered"]

_REASONS: dict[Unfinished, str] = {
    "cut_off": "length max_tokens max_output_tokens model_length model_context_window_exceeded token_limit",
    "filtered": "content_filter content_filtered guardrail_intervened refusal sensitive safety image_safety "
    "recitation blocklist prohibited_content spii error_toxic",
}
_BY_REASON = {reason: kind for kind, reasons in _REASONS.items() for reason in reasons.split()}


class Response(NamedTuple):
    text: str = ""
    retrieved: Sequence[str] = ()
    cited: Sequence[str] | None = None
    """None leaves it to be read from the text, as does an `action` of None."""
    action: str | None = None
    tool_calls: Sequence[Mapping[str, Any]] = ()
    usage: Mapping[str, float] = {}
    model: str = ""
    extra: Mapping[str, Any] = {}
    """Other keys of the reply, kept for custom scorers."""

    @property
    def finish_reason(self) -> str:
        """Why the model stopped, in its provider's own word."""
        return as_written(self.extra.get("finish_reason")) or ""

    @property
    def state(self) -> Mapping[str, Any] | None:
        return state if isinstance(state := self.extra.get(STATE), dict) else None

    @classmethod
    def parse(cls, reply: Any) -> Self:
        """Check a target's reply: a string, or a mapping with any of `KEYS`."""
        if (text := as_written(reply)) is not None:
            return cls(text)
        if not isinstance(reply, dict):
            raise InputError(
                worded(
                    f"a response must be a string or a mapping, not {_kind(reply)}.",
                    f"回复必须是字符串或映射，而不是 {_kind(reply)}。",
                )
            )
        _check_keys(reply)
        action, cited = reply.get("action"), reply.get("cited")
        if action is not None and action not in ACTIONS:
            raise InputError(
                worded(
                    f"`{action}` is not an action. {suggestion(str(action), ACTIONS)}",
                    f"`{action}` 不是有效的动作。{suggestion(str(action), ACTIONS)}",
                )
            )
        return cls(
            text=_text(reply, "text"),
            retrieved=_ids(reply.get("retrieved"), "retrieved"),
            cited=None if cited is None else _ids(cited, "cited"),
            action=action,
            tool_calls=[_tool_call(call) for call in _list(reply.get("tool_calls"), "tool_calls")],
            usage=_usage(reply.get("usage") or {}),
            model=_text(reply, "model"),
            extra={key: value for key, value in reply.items() if key not in KEYS},
        )

    def as_reply(self) -> dict[str, Any]:
        """The shortest mapping that parses back to this response."""
        given = {key: value for key in KEYS if (value := getattr(self, key))}
        if self.cited is not None:
            given["cited"] = self.cited
        return {"text": self.text, **given, **self.extra}


def unfinished(finish_reason: object) -> Unfinished:
    """Empty for an ordinary end, and for a reason that is missing or unknown."""
    # An SDK's enum prints as `FinishReason.MAX_TOKENS`.
    return _BY_REASON.get(str(finish_reason).rpartition(".")[2].strip().lower().replace("-", "_"), "")


def _tool_call(call: Any) -> dict[str, Any]:
    """A call as `{name, args}`. OpenAI's shape, with JSON text, and Anthropic's are read too."""
    if isinstance(call, dict) and isinstance(call.get("function"), dict):
        call = call["function"]
    if not isinstance(call, dict) or not isinstance(call.get("name"), str):
        raise InputError(
            worded(
                "a tool call must be a mapping with `name` and `args`.",
                "工具调用必须是含有 `name` 和 `args` 的映射。",
            )
        )
    args = next((call[key] for key in _ARGUMENTS if key in call), None) or {}
    if isinstance(args, str):
        with suppress(ValueError, RecursionError):  # Malformed arguments are a wrong answer, not a fault.
            canonical(parsed := json.loads(args))  # This refuses NaN, which Python reads and JSON lacks.
            args = parsed
    return {"name": call["name"], "args": args}


def _check_keys(reply: dict[str, Any]) -> None:
    others = [key for key in reply if key not in KEYS]
    for key in others:
        if meant := closest(key, set(KEYS) - set(reply), cutoff=0.85):
            raise InputError(
                worded(
                    f"a response has no key `{key}`. Did you mean `{meant}`?",
                    f"回复中不应有键 `{key}`。是不是想写 `{meant}`？",
                )
            )
    ended_before_its_text = "finish_reason" in reply and reply.keys() <= set(NOTES)
    acted_silently = others == [STATE] and isinstance(reply[STATE], dict)
    if others and len(others) == len(reply) and not (ended_before_its_text or acted_silently):
        raise InputError(
            worded(
                f"the response has only {', '.join(others)}. Give it any of {', '.join(KEYS)}.",
                f"回复中只有 {', '.join(others)}。请至少给出 {', '.join(KEYS)} 之一。",
            )
        )


def _text(reply: dict[str, Any], key: str) -> str:
    text = "" if reply.get(key) is None else as_written(reply[key])
    if text is None:
        raise InputError(
            worded(
                f"a response's `{key}` must be a string, not {_kind(reply[key])}.",
                f"回复的 `{key}` 必须是字符串，而不是 {_kind(reply[key])}。",
            )
        )
    return text


def _list(value: Any, key: str) -> list[Any]:
    if value is not None and not isinstance(value, list | tuple):
        raise InputError(
            worded(
                f"a response's `{key}` must be a list, not {_kind(value)}.",
                f"回复的 `{key}` 必须是列表，而不是 {_kind(value)}。",
            )
        )
    return list(value or [])


def _ids(value: Any, key: str) -> list[str]:
    ids = [as_written(item.get("id") if isinstance(item, dict) else item) for item in _list(value, key)]
    if None in ids:
        raise InputError(
            worded(f"a response's `{key}` must list chunk ids.", f"回复的 `{key}` 必须是片段 id 的列表。")
        )
    return [chunk for chunk in ids if chunk is not None]


def _usage(usage: Any) -> dict[str, float]:
    if not isinstance(usage, dict) or any(not is_number(usage.get(key) or 0) for key in TOKENS):
        raise InputError(
            worded(
                f"a response's `usage` must give {' and '.join(TOKENS)} as numbers.",
                f"回复的 `usage` 必须以数字给出 {' 和 '.join(TOKENS)}。",
            )
        )
    return {key: value for key, value in usage.items() if is_number(value) and abs(value) < _MOST_USED}


def _kind(value: Any) -> str:
    return (
        worded("nothing", "None")
        if value is None
        else worded(f"a {type(value).__name__}", type(value).__name__)
    )
