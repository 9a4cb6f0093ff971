"""`openai:BASE_URL`: chat completions, on any compatible server."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.core.recipe import NONE
from evalcite.project.layout import PARAMS
from evalcite.project.params.track import Track
from evalcite.project.targets.answer import Answer, ReportedError
from evalcite.project.targets.base import CallError, Data, Stopwatch, Target, clipped, parse_json
from evalcite.project.targets.chat import assistant_message, failure_in, first_choice, messages, response_of
from evalcite.project.targets.kinds import URL, Kind, kind_of
from evalcite.project.targets.rejections import remedy_for_rejection
from evalcite.project.targets.secrets import Secrets
from evalcite.project.targets.streams.completion import StreamedCompletion
from evalcite.project.targets.templates import fill_request, values_of
from evalcite.scoring.response import TRANSCRIPT

if TYPE_CHECKING:
    from evalcite.project.targets.local.environment import Environment

_KEY_VARIABLE = "OPENAI_API_KEY"
_ENDPOINT = "/chat/completions"
_UNKNOWN_MODEL = re.compile(
    r"(?i)model_not_found|(unknown|invalid|no such|not a valid) model\b|模型不存在"
    r"|\bmodel\b:?( \S+)? (is |was |does )?not (found|exist)"
)


class OpenAITarget(Target):
    def __init__(self, track: Track, root: Path, secrets: Secrets) -> None:
        from evalcite.project.targets.service import Service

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
            raise track.error(
                worded(
                    "write `request` as a mapping of further fields.", "请把 `request` 写成附加字段的映射。"
                )
            )
        if not isinstance(track.options.get("stream", False), bool):
            raise track.error(worded("`stream` must be true or false.", "`stream` 必须是 true 或 false。"))
        self._was_accepted = False
        self._environment = _environment(track, root, self._tools)
        self.watch = self._environment.watch if self._environment else None

    async def open(self) -> None:
        if self._environment:
            await self._environment.open()

    async def call(self, case: Data, run: Data, timer: Stopwatch) -> Any:
        body, stream = self._body(values_of(case, run)), StreamedCompletion()
        try:
            answer = await self._service.send(body, timer, stream.add, session=run.get("session", ""))
            self._check(answer, body)
            response = stream.response() if answer.is_stream else _response(answer)
        except ReportedError as error:
            error.raise_as_status(lambda failure: self._check(failure, body))
        self._was_accepted = True
        if not self._environment:
            return response
        fields = stream.fields if answer.is_stream else first_choice(parse_json(answer.text)).get("message")
        try:
            return {**response, TRANSCRIPT: [assistant_message(response, fields or ())]}
        except (LookupError, AttributeError):
            raise CallError("bad_reply", f"a tool call has no name: {response['tool_calls']}") from None

    async def act(self, case: Data, run: Data, timer: Stopwatch) -> Any:
        return self._environment and await self._environment.call(case, run, timer)

    async def end(self, session: str) -> None:
        if self._environment:
            await self._environment.end(session)

    async def environment(self) -> Data:
        return await self._environment.environment() if self._environment else {}

    async def close(self) -> None:
        await self._service.close()
        if self._environment:
            await self._environment.close()

    def _body(self, values: Data) -> Data:
        body = {
            "model": None if values["model"] == NONE else values["model"],
            "messages": messages(self._track.prompt, values),
            "seed": values["seed"],
            "tools": self._tools,
            "stream": self._track.options.get("stream") or None,
            **values["sampling"],
            **{key: fill_request(value, values, self._secrets) for key, value in self._extra.items()},
        }
        if body.get("n", 1) not in (1, None):
            raise InputError(
                worded(
                    "a call reads one reply. Remove `n`, and use `repeats`.",
                    "每次调用只读取一条回复。请删去 `n`，改用 `repeats`。",
                ),
                PARAMS,
            )
        if body["stream"]:
            body.setdefault("stream_options", {"include_usage": True})
        return {key: value for key, value in body.items() if value is not None}

    def _check(self, answer: Answer, body: Data) -> None:
        if remedy := self._remedy(answer, body):
            raise self._service.refusal(str(answer), remedy)
        self._service.check(answer)

    def _remedy(self, answer: Answer, body: Data) -> str | None:
        """What to do about a failure that every other call would meet as well."""
        if answer.status < 400:
            return None
        if answer.status == 401:  # Not 403, with which moderation and firewalls refuse a single input.
            name = _KEY_VARIABLE if self._key_variable == NONE else self._key_variable
            return (
                worded(f"Check the key in {name}.", f"请检查 {name} 中的密钥。")
                if os.environ.get(name)
                else worded(f"Export its key as {name}.", f"请把它的密钥设为环境变量 {name}。")
            )
        if _UNKNOWN_MODEL.search(f"{answer} {answer.text}"):  # In the raw text, Chinese may be escaped.
            return worded(
                f"It does not serve `{self._track.model}`. Check `model`.",
                f"它不提供 `{self._track.model}`。请检查 `model`。",
            )
        if answer.status == 404:
            return worded(
                f"Check `model` ({self._track.model}) and the URL, which usually ends in /v1.",
                f"请检查 `model`（{self._track.model}）和 URL，URL 通常以 /v1 结尾。",
            )
        if answer.is_out_of_quota and answer.status != 429:
            return worded("Check the account's balance and limits.", "请检查账户的余额和限额。")
        return None if self._was_accepted else remedy_for_rejection(answer, body, self._track)


def _response(answer: Answer) -> Data:
    try:
        if failure := failure_in(completion := parse_json(answer.text)):
            raise ReportedError(failure)
        return response_of(completion)
    except (LookupError, TypeError, AttributeError):
        raise CallError("bad_reply", f"the reply is not a chat completion: {clipped(answer.text)}") from None


def _key_variable(track: Track) -> str:
    name = str(track.options.get("api_key_env", _KEY_VARIABLE)).strip("${}")
    if not (re.fullmatch(r"[A-Z_][A-Z0-9_]*", name) or name == NONE or name in os.environ):
        # Not quoted back, since this is most likely the key itself.
        raise track.error(
            worded(
                "`api_key_env` takes the name of an environment variable, not a key.",
                "`api_key_env` 应填环境变量的名称，而不是密钥本身。",
            )
        )
    return name


def _environment(track: Track, root: Path, tools: list[Any] | None) -> "Environment | None":
    steps = track.options.get("max_steps", 1)
    if not track.environment:
        if "max_steps" in track.options:
            raise track.error(
                worded(
                    "`max_steps` limits a tool loop, which needs an `environment`. Add one.",
                    "`max_steps` 用于限制工具调用循环，而这需要 `environment`。请添加。",
                )
            )
        return None
    if not re.fullmatch(f"python:{kind_of('python').pattern}", track.environment):
        raise track.error(
            worded(
                "write `environment` as python:MODULE:FACTORY.",
                "请把 `environment` 写成 python:MODULE:FACTORY。",
            )
        )
    if type(steps) is not int or steps < 1:
        raise track.error(
            worded("`max_steps` must be a whole number, 1 or more.", "`max_steps` 必须是不小于 1 的整数。")
        )
    specs = (tool.get(str(tool.get("type", "function"))) for tool in tools or ())
    if not (names := [str(spec["name"]) for spec in specs if isinstance(spec, dict) and "name" in spec]):
        raise track.error(
            worded(
                "an `environment` needs `tools`, which tell the model of its methods. List them.",
                "`environment` 需要 `tools`，以便向模型说明它的方法。请列出它们。",
            )
        )
    from evalcite.project.targets.local.environment import Environment

    return Environment(track, root, names)


def _tools(track: Track) -> list[Any] | None:
    tools = track.options.get("tools", [])
    if not isinstance(tools, list) or not all(isinstance(tool, dict) for tool in tools):
        raise track.error(
            worded("write `tools` as a list of function definitions.", "请把 `tools` 写成函数定义的列表。")
        )
    return [_wrapped(tool) for tool in tools] or None


def _wrapped(tool: dict[str, Any]) -> dict[str, Any]:
    """A bare definition is put in the wrapper that the API wants."""
    if "name" not in tool:
        return tool
    kind = str(tool.get("type", "function"))
    return {"type": kind, kind: {key: value for key, value in tool.items() if key != "type"}}


KIND = Kind(
    OpenAITarget,
    "openai:https://HOST/v1",
    URL,
    is_local=False,
    is_remote=False,  # The model is, but a checkout holds all that is asked of it.
    options=("api_key_env", "headers", "tools", "request", "stream", "environment", "max_steps"),
    address_options=("api_key_env", "headers", "stream"),
    is_one_completion=True,
    unmarked_stream_remedy=Phrase(
        "To be sure, call the service without `stream`.", "若要确保完整，请不带 `stream` 调用该服务。"
    ),
)
