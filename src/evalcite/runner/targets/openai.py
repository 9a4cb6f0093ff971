"""`openai:BASE_URL`: chat completions, on any compatible server."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from evalcite.core.errors import InputError
from evalcite.core.recipe import NONE
from evalcite.params.track import Track
from evalcite.runner.secrets import Secrets
from evalcite.runner.targets.base import CallError, Data, Stopwatch, parse_json
from evalcite.runner.targets.chat import failure_in, messages, response_of
from evalcite.runner.targets.templates import as_text, fill_request, values_of
from evalcite.runner.targets.web import Answer, Service
from evalcite.store.layout import PARAMS

_KEY_VARIABLE = "OPENAI_API_KEY"
_ENDPOINT = "/chat/completions"
_UNKNOWN_MODEL = re.compile(
    r"(?i)model_not_found|(unknown|invalid|no such|not a valid) model\b|模型不存在"
    r"|\bmodel\b:?( \S+)? (is |was |does )?not (found|exist)"
)
_NO_CREDIT = "insufficient_quota"


class OpenAITarget:
    def __init__(self, track: Track, root: Path, secrets: Secrets) -> None:
        self._track, self._secrets = track, secrets
        self._service = service = Service(track, secrets)
        path = service.url.path.rstrip("/").removesuffix(_ENDPOINT) + _ENDPOINT
        service.url = service.url.with_path(path).with_query(service.url.query)
        self._key_variable = _key_variable(track)
        is_needed = "api_key_env" in track.options or os.environ.get(self._key_variable, "").strip()
        is_authorised = service.url.user or "authorization" in map(str.lower, service.headers)
        if is_needed and self._key_variable != NONE and not is_authorised:
            service.headers["Authorization"] = f"Bearer {secrets.variable(self._key_variable)}"
        self._tools, self._extra = _tools(track), track.options.get("request", {})
        if not isinstance(self._extra, dict):
            raise InputError(f"track `{track.name}`: write `request` as a mapping of further fields.", PARAMS)

    async def open(self) -> None:
        """The first call connects."""

    async def call(self, case: Data, run: Data, watch: Stopwatch) -> Any:
        answer = await self._service.send(self._body(values_of(case, run)), watch)
        self._check(answer)
        try:
            if failure := failure_in(completion := parse_json(answer.text)):
                self._fail(answer, failure)
            return response_of(completion)
        except (LookupError, TypeError, AttributeError):
            raise CallError("bad_reply", f"the reply is not a chat completion: {answer.text}") from None

    async def environment(self) -> Data:
        return {}

    async def close(self) -> None:
        await self._service.close()

    def _body(self, values: Data) -> Data:
        body = {
            "model": None if values["model"] == NONE else values["model"],
            "messages": messages(self._track.prompt, values),
            "seed": values["seed"],
            "tools": self._tools,
            **values["sampling"],
            **{key: fill_request(value, values, self._secrets) for key, value in self._extra.items()},
        }
        if body.get("stream") or body.get("n", 1) not in (1, None):
            raise InputError(
                "a call reads one whole reply. Remove `stream`, and use `repeats` for `n`.", PARAMS
            )
        return {key: value for key, value in body.items() if value is not None}

    def _check(self, answer: Answer) -> None:
        if remedy := self._remedy(answer):
            raise self._service.refusal(str(answer), remedy)
        self._service.check(answer)

    def _fail(self, answer: Answer, failure: Any) -> NoReturn:
        """A failure under HTTP 200 is sorted by the status that it gives, if it gives one."""
        code = str(failure.get("code")) if isinstance(failure, dict) else ""
        if re.fullmatch(r"[45][0-9][0-9]", code):
            self._check(replace(answer, status=int(code), text=as_text(failure)))
        raise CallError("model_error", f"the service reports an error: {as_text(failure)}")

    def _remedy(self, answer: Answer) -> str | None:
        """What to do about a failure that every other call would meet as well."""
        if answer.status < 400:
            return None
        if answer.status == 401:  # Not 403, with which moderation and firewalls refuse a single input.
            name = _KEY_VARIABLE if self._key_variable == NONE else self._key_variable
            return f"Check the key in {name}." if os.environ.get(name) else f"Export its key as {name}."
        if _UNKNOWN_MODEL.search(f"{answer} {answer.text}"):  # In the raw text, Chinese may be escaped.
            return f"It does not serve `{self._track.model}`. Check `model`."
        if answer.status == 404:
            return f"Check `model` ({self._track.model}) and the URL, which usually ends in /v1."
        return "Check the account's balance and limits." if _NO_CREDIT in answer.text else None


def _key_variable(track: Track) -> str:
    name = str(track.options.get("api_key_env", _KEY_VARIABLE)).strip("${}")
    if not (re.fullmatch(r"[A-Z_][A-Z0-9_]*", name) or name == NONE or name in os.environ):
        # Not quoted back, since this is most likely the key itself.
        raise InputError(
            f"track `{track.name}`: `api_key_env` takes the name of an environment variable, not a key.",
            PARAMS,
        )
    return name


def _tools(track: Track) -> list[Any] | None:
    tools = track.options.get("tools", [])
    if not isinstance(tools, list) or not all(isinstance(tool, dict) for tool in tools):
        raise InputError(f"track `{track.name}`: write `tools` as a list of function definitions.", PARAMS)
    return [_wrapped(tool) for tool in tools] or None


def _wrapped(tool: dict[str, Any]) -> dict[str, Any]:
    """A bare definition is put in the wrapper that the API wants."""
    if "name" not in tool:
        return tool
    kind = str(tool.get("type", "function"))
    return {"type": kind, kind: {key: value for key, value in tool.items() if key != "type"}}


create = OpenAITarget
