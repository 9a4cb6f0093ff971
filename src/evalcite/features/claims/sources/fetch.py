"""Fetch pages concurrently and politely, within limits, and with no credentials."""

import asyncio
import socket
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import aclosing, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import NamedTuple

import aiohttp
from aiohttp.abc import ResolveResult
from yarl import URL

from evalcite import web
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.formats.html.obstacles import BOT_WALL, SAVE_A_COPY, is_wall
from evalcite.features.claims.sources.addresses import Classifier, is_public, may_follow, web_address
from evalcite.web import proxies

_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY = (429, 503)
_LONGEST_PAUSE = 10
_MOST_REDIRECTS = 5
_MOST_AT_ONCE = 8
_MOST_PER_HOST = 2
# Stands for a host that only the proxy can look up, which is taken to be public.
_BEYOND_THE_PROXY = "1.0.0.0"


@dataclass(frozen=True)
class Limits:
    seconds: float = 30
    """For one source, with its redirects."""
    size: int = 32 * 2**20
    """In bytes, once unpacked."""
    public: Classifier = is_public

    def __post_init__(self) -> None:
        if not self.seconds > 0:
            raise InputError(
                worded("--timeout must be a number of seconds above 0.", "--timeout 必须是大于 0 的秒数。")
            )


class Download(NamedTuple):
    data: bytes
    content_type: str = ""


async def download(addresses: Sequence[str], limits: Limits) -> dict[str, Download | InputError]:
    resolver = _PinningResolver()
    async with aclosing(web.Client(resolver)) as client:
        fetched = await asyncio.gather(*map(_Fetcher(client, resolver, limits).fetch, addresses))
    return dict(zip(addresses, fetched, strict=True))


class _PinningResolver(aiohttp.ThreadedResolver):
    """Looks each host up once, so that the addresses that were judged are those that are connected to."""

    def __init__(self) -> None:
        super().__init__()
        self._known: dict[tuple[str, int], list[ResolveResult]] = {}

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_UNSPEC
    ) -> list[ResolveResult]:
        key = (host.rstrip("."), port)
        return self._known.get(key) or self._known.setdefault(key, await super().resolve(host, port, family))


class _Fetcher:
    def __init__(self, client: web.Client, resolver: _PinningResolver, limits: Limits) -> None:
        self._client, self._resolver, self._limits = client, resolver, limits
        # English: servers read it.
        self._headers = {"User-Agent": f"evalcite/{version('evalcite')} (checks cited figures)"}
        self._host_slots: dict[str | None, asyncio.Semaphore]
        self._host_slots = defaultdict(lambda: asyncio.Semaphore(_MOST_PER_HOST))
        self._slots = asyncio.Semaphore(_MOST_AT_ONCE)

    async def fetch(self, address: str) -> Download | InputError:
        try:
            url = web_address(address)
            async with self._host_slots[url.host], self._slots, asyncio.timeout(self._limits.seconds):
                return await self._follow(url)
        except InputError as error:
            return error
        except TimeoutError:
            seconds = f"{self._limits.seconds:g}"
            return InputError(
                worded(
                    f"it timed out after {seconds} s. Try again, or raise --timeout.",
                    f"{seconds} 秒后超时。请重试，或调高 --timeout。",
                )
            )

    async def _follow(self, url: URL) -> Download:
        passed: list[str] = []
        for _ in range(_MOST_REDIRECTS + 1):
            with _explained(url):
                addresses = await self._addresses(url)
            if not may_follow(passed, addresses, self._limits.public):
                raise InputError(
                    worded(
                        f"it redirects from a public host to the private address {url.host}, which is "
                        "refused. If that is the page you mean, give its address as the source.",
                        f"它从公网主机重定向到内网地址 {url.host}，已被拒绝。如果那正是你要的页面，"
                        "请直接以它的地址为来源。",
                    )
                )
            passed += addresses
            with _explained(url):
                answer = await self._get(url)
            if isinstance(answer, Download):
                return answer
            url = answer
        raise InputError(
            worded(
                f"it redirects more than {_MOST_REDIRECTS} times. {SAVE_A_COPY.en}",
                f"重定向超过 {_MOST_REDIRECTS} 次。{SAVE_A_COPY.zh}",
            )
        )

    async def _addresses(self, url: URL) -> list[str]:
        try:
            return [
                found["host"] for found in await self._resolver.resolve(url.raw_host or "", url.port or 0)
            ]
        except OSError:
            if proxies.proxy_for(url):
                return [_BEYOND_THE_PROXY]
            raise

    async def _get(self, url: URL, may_wait: bool = True) -> Download | URL:
        proxy = proxies.proxy_for(url)
        async with self._client.request("GET", url, proxy, headers=self._headers) as response:
            if proxy and response.status == proxies.WANTS_LOGIN:
                raise _failed("HTTP 407", proxies.refusal(proxy, response.status))
            if response.status in _REDIRECTS and "Location" in response.headers:
                return web_address(response.headers["Location"], url)
            size = self._limits.size
            data = b"".join([chunk async for chunk in web.chunks(response, size, too_large(size))])
        if response.status in (200, 203):
            return Download(data, response.headers.get("Content-Type", ""))
        pause = web.retry_after(response.headers)
        if may_wait and response.status in _BUSY and pause is not None and pause <= _LONGEST_PAUSE:
            await asyncio.sleep(pause)
            return await self._get(url, may_wait=False)
        raise InputError(
            worded(
                f"the server answered HTTP {response.status}{_advice(response.status, data)}",
                f"服务器返回了 HTTP {response.status}{_advice(response.status, data)}",
            )
        )


@contextmanager
def _explained(url: URL) -> Iterator[None]:
    """For one step of a fetch, since a redirect may lead to another host and another proxy."""
    try:
        yield
    except (aiohttp.ClientError, OSError, ValueError, *web.UNREACHED) as error:
        proxy = proxies.proxy_for(url)
        if remedy := web.lasting_fault(error, url, proxy):
            raise InputError(worded(f"the fetch failed. {remedy}", f"获取失败。{remedy}")) from None
        reason = getattr(error, "message", None) or str(error) or type(error).__name__
        raise _failed(reason, proxies.went_through(proxy) if proxy else None) from None


def _failed(reason: str, remedy: str | None) -> InputError:
    remedy = remedy or worded("Check the address, or try again later.", "请检查地址，或稍后再试。")
    return InputError(worded(f"the fetch failed ({reason}). {remedy}", f"获取失败（{reason}）。{remedy}"))


def too_large(size: int) -> InputError:
    return InputError(
        worded(
            f"it is larger than {size / 2**20:g} MB. Save the part that you cite as a file.",
            f"它超过 {size / 2**20:g} MB。请把要引用的部分另存为文件。",
        )
    )


def _advice(status: int, body: bytes) -> str:
    if status in (401, 403) or is_wall(body[:100_000].decode("utf-8", "replace")):
        return f": {worded(*BOT_WALL)}"
    if status in (404, 410):
        return worded(
            ". If the page has moved, record its new address with `evalcite claim add --replace`.",
            "。如果页面已迁移，请用 `evalcite claim add --replace` 记录新地址。",
        )
    return worded(". Try again later.", "。请稍后重试。")
