"""Decide where a fetch may go."""

from collections.abc import Callable, Sequence
from ipaddress import IPv6Address, ip_address, ip_network

from yarl import URL

from evalcite.core.errors import InputError
from evalcite.core.language import worded

Classifier = Callable[[str], bool]

_NAT64 = ip_network("64:ff9b::/96")


def is_public(address: str) -> bool:
    """Whether an IP address is on the internet at large. An IPv4 one inside an IPv6 one is unwrapped."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        ip = ip_address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def may_follow(origins: Sequence[str], targets: Sequence[str], public: Classifier = is_public) -> bool:
    """Once a public host has had a say, every address of the next host must be public."""
    return not any(map(public, origins)) or all(map(public, targets))


def web_address(text: str, base: URL | None = None) -> URL:
    """An http(s) address with no credentials in it. `base` is the address that redirected to it."""
    subject = (
        worded("it redirects to an address that", "它重定向到的地址")
        if base
        else worded("the address", "该地址")
    )
    try:
        url = base.join(URL(text)) if base else URL(text)
        usable = url.scheme in ("http", "https") and url.host and url.port
    except ValueError:
        usable = False
    if not usable:
        raise InputError(
            worded(
                f"{subject} is not http(s). Use a web page, or a file in the project.",
                f"{subject}不是 http(s)。请使用网页，或项目中的文件。",
            )
        )
    if url.user is not None or url.password is not None:
        raise InputError(
            worded(
                f"{subject} holds credentials, which are never sent or stored. "
                "Use a copy of the page saved in the project.",
                f"{subject}含有登录凭据，而凭据从不会被发送或保存。请改用保存在项目中的页面副本。",
            )
        )
    return url.with_fragment(None)
