"""Which proxy a URL goes through, and what to say when that proxy is in the way."""

import base64
import ipaddress
import urllib.request
from contextlib import suppress

from yarl import URL

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded

SOCKS = {"socks": "socks5", "socks5": "socks5", "socks5h": "socks5", "socks4": "socks4"}
WANTS_LOGIN = 407

_WENT = Phrase(
    "The call went to the proxy {proxy}. To do without it, add the service's host to NO_PROXY.",
    "该请求经由代理 {proxy}。若不想使用代理，请把服务的主机名加入 NO_PROXY。",
)
_LOGIN = Phrase(
    "The proxy {proxy} wants credentials, or other ones. Give them in its variable as "
    "{scheme}://user:password@{place}, with any @, / or # in them percent-encoded.",
    "代理 {proxy} 需要凭据，或所给的凭据不对。请在其环境变量中写成 {scheme}://user:password@{place}，"
    "其中的 @、/ 和 # 须作百分号编码。",
)
_FORBIDDEN = Phrase(
    "The proxy {proxy} does not allow this host or port (HTTP {status}). Have it allowed, or add the host to "
    "NO_PROXY.",
    "代理 {proxy} 不允许访问该主机或端口（HTTP {status}）。请申请放行，或把该主机加入 NO_PROXY。",
)


def proxy_for(url: URL) -> URL | None:
    """The proxy for the URL's scheme, or else ALL_PROXY. This machine is always reached directly."""
    proxies = urllib.request.getproxies()
    address = proxies.get(url.scheme) or proxies.get("all")
    if not address or _is_this_machine(url.host or "") or _is_exempt(url, proxies.get("no", "")):
        return None
    with suppress(ValueError):
        proxy = URL(address if "://" in address else f"http://{address}")
        if (
            proxy.host
            and proxy.scheme in ("http", "https", *SOCKS)
            and "@" not in proxy.path_qs + proxy.fragment
        ):
            return proxy
    variable = f"{url.scheme.upper()}_PROXY"
    raise InputError(
        worded(
            f"the proxy in {variable} or ALL_PROXY is not an http:// or socks5:// URL. Correct it, with any "
            "@, / or # in its password percent-encoded, or add the service's host to NO_PROXY.",
            f"{variable} 或 ALL_PROXY 中的代理不是 http:// 或 socks5:// 地址。"
            "请改正它（密码中的 @、/ 和 # 须作百分号编码），或把服务的主机名加入 NO_PROXY。",
        )
    )


def login(proxy: URL) -> dict[str, str]:
    """The header for the credentials in an HTTP proxy's URL. aiohttp would send only those in Latin-1."""
    if proxy.user is None and proxy.password is None:
        return {}
    token = base64.b64encode(f"{proxy.user or ''}:{proxy.password or ''}".encode())
    return {"Proxy-Authorization": f"Basic {token.decode()}"}


def went_through(proxy: URL) -> str:
    return _WENT(proxy=proxy.origin())


def refusal(proxy: URL, status: int) -> str | None:
    """For a proxy's own answer. None if it may answer otherwise next time."""
    origin = proxy.origin()
    if status == WANTS_LOGIN:
        return _LOGIN(proxy=origin, scheme=origin.scheme, place=origin.raw_authority)
    return _FORBIDDEN(proxy=origin, status=status) if status in (403, 405) else None


def _is_exempt(url: URL, no_proxy: str) -> bool:
    """Beyond the names and ports that Python reads, NO_PROXY often has `*.example.com` and `10.0.0.0/8`."""
    host = url.host or ""
    for entry in map(str.strip, no_proxy.lower().split(",")):
        if entry.startswith("*.") and host.endswith(entry[1:]):
            return True
        with suppress(ValueError):
            if ipaddress.ip_address(host) in ipaddress.ip_network(entry, strict=False):
                return True
    return bool(urllib.request.proxy_bypass(f"{host}:{url.port}"))


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified
