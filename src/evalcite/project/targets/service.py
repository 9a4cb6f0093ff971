"""Send JSON to a service, and sort its failures: resend, count against the system, or stop the run."""

import asyncio
import logging
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any
from urllib.parse import quote

import aiohttp
from yarl import URL

from evalcite import web
from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, speaking, worded
from evalcite.core.secrets import VARIABLE, is_secret_name, without_credentials
from evalcite.files import jsonio
from evalcite.files.jsonio import text_or_json
from evalcite.project.params.track import Track
from evalcite.project.targets.answer import Answer, Listener, read_answer
from evalcite.project.targets.base import LONGEST_REPLY, OUT_OF_QUOTA, CallError, Stopwatch, TransportError
from evalcite.project.targets.secrets import Secrets
from evalcite.project.targets.templates import SESSION
from evalcite.web import proxies

log = logging.getLogger(__name__)

_REMEDIES = {
    401: Phrase("Check the key.", "请检查密钥。"),
    402: Phrase("Check the account's balance.", "请检查账户余额。"),
    405: Phrase("Check the URL.", "请检查 URL。"),
    407: Phrase("Check the proxy's credentials.", "请检查代理的用户名和密码。"),
}
_TRANSIENT = (408, 425, 429)


class Service:
    def __init__(self, track: Track, secrets: Secrets) -> None:
        self._track = track
        self.url = _url(track, secrets)
        self.headers = _headers(track, secrets)
        self._client, self._proxy = web.Client(), proxies.proxy_for(self.url)
        secrets.add_from_url(str(self._proxy or ""))

    async def send(
        self, body: Any, timer: Stopwatch, listener: Listener, method: str = "POST", session: str = ""
    ) -> Answer:
        """The timeout covers a stream to its end, so keep-alives cannot prolong it."""
        timer.restart()
        try:
            async with asyncio.timeout(self._track.timeout) as limit:
                async with self._request(method, body, session) as response:
                    too_large = CallError("bad_reply", f"the reply is longer than {LONGEST_REPLY >> 20} MB")
                    return await read_answer(
                        response, web.chunks(response, LONGEST_REPLY, too_large), listener
                    )
        except (aiohttp.ClientError, OSError, *web.UNREACHED) as error:
            if remedy := web.lasting_fault(error, self.url, self._proxy):
                raise self.refusal(str(error), remedy) from None
            if isinstance(error, web.UNREACHED):
                raise TransportError("unreachable", self._unreached(error)) from None
            if limit.expired():
                raise timer.timed_out(self._track.timeout) from None
            said = error.message if isinstance(error, aiohttp.ClientResponseError) else error
            raise TransportError("connection", f"the connection failed: {said}") from None
        except ValueError as error:
            raise self.refusal(
                str(error), worded("Check the URL, the key and `headers`.", "请检查 URL、密钥和 `headers`。")
            ) from None

    def check(self, answer: Answer) -> None:
        """Raise the error that the answer's status calls for, if any."""
        status, kind = answer.status, f"http_{answer.status}"
        if status == proxies.WANTS_LOGIN and self._proxy and (remedy := proxies.refusal(self._proxy, status)):
            raise self.refusal(f"HTTP {status}", remedy)
        if status in _REMEDIES:
            raise self.refusal(str(answer), worded(*_REMEDIES[status]))
        if 300 <= status < 400:  # Following it could hand the key to another host.
            place = answer.headers.get("Location", "").partition("?")[0]
            raise self.refusal(
                worded(f"HTTP {status}: it has moved to {place}", f"HTTP {status}：它已迁移到 {place}"),
                worded("Give the new URL as the target.", "请把新的 URL 设为目标。"),
            )
        if status == 429 and answer.is_out_of_quota:
            kind = OUT_OF_QUOTA
        if status in _TRANSIENT or status >= 500:
            raise TransportError(kind, str(answer), web.retry_after(answer.headers) or 0.0)
        if status >= 400:
            raise CallError(kind, str(answer))

    def refusal(self, cause: str, remedy: str) -> InputError:
        target = without_credentials(self._track.target)
        return InputError(
            worded(
                f"track `{self._track.name}` cannot use {target}. {remedy}\n  {cause}",
                f"轨道 `{self._track.name}` 无法使用 {target}。{remedy}\n  {cause}",
            )
        )

    async def close(self) -> None:
        await self._client.aclose()

    def _unreached(self, error: Exception) -> str:
        with speaking("en"):  # It is stored in runs.
            return f"{error}. {proxies.went_through(self._proxy)}" if self._proxy else str(error)

    def _request(
        self, method: str, body: Any, session: str
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        url, headers, data = self.url, self.headers, None
        if session:
            url = URL(str(url).replace(quote(SESSION), session), encoded=True)
            headers = {name: value.replace(SESSION, session) for name, value in headers.items()}
        if method == "GET":
            url = url.update_query({key: text_or_json(value) for key, value in body.items()})
        else:
            data = aiohttp.BytesPayload(jsonio.line(body), content_type="application/json")
        return self._client.request(method, url, self._proxy, data=data, headers=headers)


def _url(track: Track, secrets: Secrets) -> URL:
    if without_credentials(track.target) != track.target:
        _warn_of_written_secret(track, "target")
    expanded = secrets.expand(track.address)
    secrets.add_from_url(expanded)
    with suppress(ValueError):
        if (url := URL(expanded)).scheme in ("http", "https") and url.host and url.port:
            return url
    target = without_credentials(track.target)
    raise track.error(
        worded(
            f"{target} does not give an http:// or https:// URL.",
            f"{target} 没有给出 http:// 或 https:// 地址。",
        )
    )


def _headers(track: Track, secrets: Secrets) -> dict[str, str]:
    written = track.options.get("headers", {})
    if not isinstance(written, dict):
        raise track.error(
            worded(
                "write `headers` as a mapping of names to values.", "请把 `headers` 写成从名称到值的映射。"
            )
        )
    headers = {}
    for name, value in written.items():
        if is_secret_name(name) and not VARIABLE.search(text_or_json(value)):
            _warn_of_written_secret(track, name)
            secrets.add(text_or_json(value))
        headers[name] = secrets.expand(text_or_json(value))
    return headers


def _warn_of_written_secret(track: Track, where: str) -> None:
    log.warning(
        worded(
            "track `%s` seems to have a secret in `%s`, which git and dvc.lock will keep. "
            "Export it, and write $NAME in its place.",
            "轨道 `%s` 的 `%s` 中似乎有密钥，它会被保存到 git 和 dvc.lock 中。"
            "请把它设为环境变量，并在原处写 $NAME。",
        ),
        *(track.name, where),
    )
