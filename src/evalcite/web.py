"""The one HTTP client. It keeps no cookies, reads no ~/.netrc, and leaves redirects to its caller."""

import asyncio
import datetime
import ipaddress
import math
import urllib.request
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from email.utils import parsedate_to_datetime
from typing import Any

import aiohttp
import aiohttp_socks
from aiohttp.abc import AbstractResolver
from yarl import URL

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded

UNREACHED = (
    *(aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError),
    *(aiohttp_socks.ProxyError, aiohttp_socks.ProxyConnectionError, aiohttp_socks.ProxyTimeoutError),
    asyncio.IncompleteReadError,
)
"""The errors that mean that a request did not get as far as the server."""

_SOCKS = {"socks": "socks5", "socks5": "socks5", "socks5h": "socks5", "socks4": "socks4"}
BYPASS = Phrase("add the service's host to NO_PROXY", "把该服务的主机加入 NO_PROXY")


class Client:
    """It sets no limit on time or on connections. Those are the caller's."""

    def __init__(self, resolver: AbstractResolver | None = None) -> None:
        self._resolver = resolver
        self._sessions: dict[URL | None, aiohttp.ClientSession] = {}
        """One for each SOCKS proxy, and one for all else."""

    def request(
        self, method: str, url: URL, proxy: URL | None, **options: Any
    ) -> AbstractAsyncContextManager[aiohttp.ClientResponse]:
        """`proxy` is what `proxy_for` gave."""
        socks, http = (proxy, None) if proxy and proxy.scheme in _SOCKS else (None, proxy)
        if socks not in self._sessions:
            self._sessions[socks] = aiohttp.ClientSession(
                connector=self._connector(socks),
                cookie_jar=aiohttp.DummyCookieJar(),  # One case must not see another's session.
                timeout=aiohttp.ClientTimeout(),
            )
        return self._sessions[socks].request(method, url, proxy=http, allow_redirects=False, **options)

    async def aclose(self) -> None:
        for session in self._sessions.values():
            await session.close()

    def _connector(self, socks: URL | None) -> aiohttp.BaseConnector:
        if not socks:
            return aiohttp.TCPConnector(limit=0, resolver=self._resolver)
        address = socks.with_scheme(_SOCKS[socks.scheme]).with_port(socks.port or 1080)
        return aiohttp_socks.ProxyConnector.from_url(str(address), limit=0)


async def chunks(response: aiohttp.ClientResponse, most: int, too_large: Exception) -> AsyncIterator[bytes]:
    """The body as it arrives. `too_large` is raised once it exceeds `most` bytes, unpacked."""
    async for chunk in response.content.iter_any():
        if (most := most - len(chunk)) < 0:
            raise too_large
        yield chunk


def retry_after(headers: Mapping[str, str]) -> float | None:
    """The seconds that a server asks for, as a number or a date. Some give milliseconds as well."""
    for name, unit in (("Retry-After-Ms", 0.001), ("Retry-After", 1)):
        with suppress(ValueError):
            if 0 <= (seconds := float(headers.get(name, "")) * unit) < math.inf:
                return seconds
    with suppress(ValueError):
        then = parsedate_to_datetime(headers.get("Retry-After", ""))
        then = then.replace(tzinfo=then.tzinfo or datetime.UTC)
        return max(0.0, (then - datetime.datetime.now(datetime.UTC)).total_seconds())
    return None


def proxy_for(url: URL) -> URL | None:
    """The proxy for the URL's scheme, or else ALL_PROXY. This machine is always reached directly."""
    host, proxies = url.host or "", urllib.request.getproxies()
    address = proxies.get(url.scheme) or proxies.get("all")
    if not address or _is_this_machine(host) or urllib.request.proxy_bypass(host):
        return None
    with suppress(ValueError):
        proxy = URL(address if "://" in address else f"http://{address}")
        if proxy.host and proxy.scheme in ("http", "https", *_SOCKS):
            return proxy
    raise InputError(
        worded(
            f"the proxy in {url.scheme.upper()}_PROXY or ALL_PROXY is not an http:// or socks5:// URL. "
            f"Correct it, or {BYPASS.en}.",
            f"{url.scheme.upper()}_PROXY 或 ALL_PROXY 中的代理不是 http:// 或 socks5:// 地址。"
            f"请修正，或{BYPASS.zh}。",
        )
    )


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
