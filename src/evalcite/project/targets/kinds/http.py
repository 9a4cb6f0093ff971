"""`http:URL`: an existing service, with a template for its requests and paths into its replies."""

import re
from pathlib import Path
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.project.layout import PARAMS
from evalcite.project.params.track import Track
from evalcite.project.targets import fields
from evalcite.project.targets.answer import Answer, ReportedError
from evalcite.project.targets.base import CONVERSATION_ID, CallError, Data, Stopwatch, Target, parse_json
from evalcite.project.targets.kinds import URL, Kind
from evalcite.project.targets.secrets import Secrets
from evalcite.project.targets.streams.reply import StreamedReply
from evalcite.project.targets.streams.settings import StreamSettings
from evalcite.project.targets.templates import MEMORY, SESSION, fill_request, names_in, values_of

_METHODS = ("POST", "PUT", "GET")
_OPENAI_BASE = re.compile(r"/v1/?$")
_JSON_OBJECT = re.compile(r"\s*\{")


class HttpTarget(Target):
    def __init__(self, track: Track, root: Path, secrets: Secrets) -> None:
        from evalcite.project.targets.service import Service

        self._service, self._secrets = Service(track, secrets), secrets
        self._method = str(track.options.get("method", "POST")).upper()
        self._request = track.options.get("request", {"case": "{case}", "run": "{run}"})
        self._paths = track.options.get("response", {})
        if self._method not in _METHODS:
            raise track.error(
                worded(
                    f"`method` must be one of {', '.join(_METHODS)}.",
                    f"`method` 必须是 {', '.join(_METHODS)} 之一。",
                )
            )
        if problem := fields.problem_with(self._paths):
            raise track.error(problem)
        self._stream_settings, self._expects_stream = StreamSettings.of(track), "stream" in track.options
        self._track, self._sent = track, names_in(self._request)
        if any(SESSION in text for text in (track.address, *self._service.headers.values())):
            self._sent.add("session")

    async def call(self, case: Data, run: Data, timer: Stopwatch) -> Any:
        if case.get("history"):
            self._require_memory(case, run)
        body = fill_request(self._request, values_of(case, run), self._secrets)
        if self._method == "GET" and not isinstance(body, dict):
            raise InputError(
                worded(
                    "with `method: GET`, `request` must be a mapping of query parameters.",
                    "使用 `method: GET` 时，`request` 必须是查询参数的映射。",
                ),
                PARAMS,
            )
        stream = StreamedReply(self._paths, self._stream_settings)
        try:
            answer = await self._service.send(body, timer, stream.add, self._method, run.get("session", ""))
        except ReportedError as error:
            error.raise_as_status(self._service.check)
        if answer.status == 404 and _OPENAI_BASE.search(self._track.address):
            remedy = worded(
                "If it is an OpenAI-compatible server, write `openai:` in front of its URL.",
                "如果它是兼容 OpenAI 的服务，请在其 URL 前写上 `openai:`。",
            )
            raise self._service.refusal(str(answer), remedy)
        self._service.check(answer)
        if answer.is_stream:
            return stream.response(answer)
        if self._paths:
            return fields.picked(self._paths, parse_json(answer.text))
        return answer.text if _is_text(answer) and not self._expects_stream else parse_json(answer.text)

    async def close(self) -> None:
        await self._service.close()

    def _require_memory(self, case: Data, run: Data) -> None:
        """Or else each turn would begin a conversation, and the service be blamed for forgetting."""
        if self._sent.isdisjoint({*MEMORY, "case", "run"}):
            fields = ", ".join(f"`{{{name}}}`" for name in MEMORY)
            raise self._track.error(
                worded(
                    f"case {case['id']} has turns, but `request` tells the service nothing of the earlier "
                    f"ones. Put one of {fields} in it.",
                    f"用例 {case['id']} 有多个轮次，但 `request` 没有把先前的轮次告诉服务。"
                    f"请在其中加入 {fields} 之一。",
                )
            )
        if CONVERSATION_ID in self._sent and run[CONVERSATION_ID] is None:
            raise CallError(
                "bad_reply",
                f"no earlier reply had a `{CONVERSATION_ID}` to send back. Say where it is in the track's "
                f"`response`, as `{CONVERSATION_ID}: PATH`.",
            )


def _is_text(answer: Answer) -> bool:
    return answer.content_type in ("text/plain", "text/markdown") and not _JSON_OBJECT.match(answer.text)


KIND = Kind(
    HttpTarget,
    "http:https://HOST/PATH",
    URL,
    is_local=False,
    is_remote=True,
    options=("method", "headers", "request", "response", "stream"),
)
