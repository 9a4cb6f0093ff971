"""The one HTTP client. It keeps no cookies, reads no ~/.netrc, and leaves redirects to its caller."""

import asyncio
import datetime
import math
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any

import aiohttp
import aiohttp_socks
from aiohttp.abc import AbstractResolver
from yarl import URL

from evalcite.web import proxies, tls

UNREACHED = (
    *(aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError),
    *(aiohttp_socks.ProxyError, aiohttp_socks.ProxyConnectionError, aiohttp_socks.ProxyTimeoutError),
    asyncio.IncompleteReadError,
)
"""The errors that mean that a request did not get as far as the server."""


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
        socks, http = (proxy, None) if proxy and proxy.scheme in proxies.SOCKS else (None, proxy)
        if socks not in self._sessions:
            self._sessions[socks] = aiohttp.ClientSession(
                connector=self._connector(socks),
                cookie_jar=aiohttp.DummyCookieJar(),  # One case must not see another's session.
                timeout=aiohttp.ClientTimeout(),
            )
        if http:  # In a tunnel, the request's own headers would reach the server.
            where = "proxy_headers" if url.scheme == "https" else "headers"
            options[where], http = {**options.get(where, {}), **proxies.login(http)}, http.origin()
        if url.scheme == "https" or (http and http.scheme == "https"):
            options["ssl"] = self._trust
        return self._sessions[socks].request(method, url, proxy=http, allow_redirects=False, **options)

    async def aclose(self) -> None:
        for session in self._sessions.values():
            await session.close()

    @cached_property
    def _trust(self) -> ssl.SSLContext:
        return tls.context()

    def _connector(self, socks: URL | None) -> aiohttp.BaseConnector:
        if not socks:
            return aiohttp.TCPConnector(limit=0, resolver=self._resolver)
        address = socks.with_scheme(proxies.SOCKS[socks.scheme]).with_port(socks.port or 1080)
        return aiohttp_socks.ProxyConnector.from_url(str(address), limit=0)


def lasting_fault(error: Exception, url: URL, proxy: URL | None) -> str | None:
    """What is wrong and what to do, if sending the request again could not help."""
    if proxy and isinstance(error, aiohttp.ClientHttpProxyError):
        return proxies.refusal(proxy, error.status)
    host = error.host if isinstance(error, aiohttp.ClientConnectorError) else url.host
    return tls.fault(error, host or "", in_handshake=isinstance(error, aiohttp.ClientSSLError))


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
