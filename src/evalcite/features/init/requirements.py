"""The line of requirements.txt through which CI installs the evalcite that is running now."""

import ipaddress
import json
import re
from importlib import metadata
from urllib.parse import urlsplit

REQUIREMENTS = "requirements.txt"
PLACEHOLDER = "evalcite @ git+https://HOST/OWNER/evalcite.git@COMMIT"

_BY_ADDRESS = re.compile(r"(?im)^\ufeff?[ \t]*[^#\s](?:(?!\s#).)*?(?:[/=]evalcite(?:\.git|-\d|[@#&\[\s]|$))")
_BY_NAME = re.compile(r"(?im)^\ufeff?[ \t]*evalcite(?![\w.-])[ \t]*(?:\[[^]\n]*\])?[ \t]*(@?)")
_URL = re.compile(r"(\w+)://(?:[^/\s]*@)?([^\s?#]+)")
_PRIVATE_DOMAINS = (".corp", ".home.arpa", ".internal", ".intranet", ".lan", ".local", ".localhost")


def own_requirement() -> str | None:
    """`evalcite @ git+URL@COMMIT`, or None unless it came from a git URL that another machine can reach."""
    try:
        origin = json.loads(metadata.distribution("evalcite").read_text("direct_url.json") or "")
        url, vcs = urlsplit(origin["url"]), origin["vcs_info"]
        if vcs["vcs"] != "git" or url.scheme not in ("https", "http", "ssh", "git") or _is_here(url.hostname):
            return None
        # Over SSH the user is part of the address. Anywhere else it may be a token.
        user = "git@" if url.scheme == "ssh" and url.username == "git" else ""
        address = f"{url.scheme}://{user}{url.netloc.rpartition('@')[2]}{url.path}@{vcs['commit_id']}"
    except (metadata.PackageNotFoundError, ValueError, KeyError, TypeError):
        return None
    folder = origin.get("subdirectory")
    return f"evalcite @ git+{address}" + (f"#subdirectory={folder}" if folder else "")


def has_source(text: str) -> bool:
    """Whether a requirements file says where evalcite comes from."""
    return any(_BY_NAME.findall(text)) or bool(_BY_ADDRESS.search(text))


def address_in(text: str) -> str | None:
    """The URL from which a requirements file installs evalcite, without any login."""
    lines = (line for line in text.splitlines() if has_source(line))
    found = next(filter(None, map(_URL.search, lines)), None)
    return f"{found[1]}://{found[2]}" if found else None


def is_private(address: str) -> bool:
    """Whether a hosted CI runner surely cannot install from it. Any other address may still need a login."""
    scheme, _, rest = address.partition("://")
    host = re.sub(r":\d*$", "", rest.partition("/")[0]).strip("[]")
    if scheme in ("ssh", "file"):
        return True
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_PRIVATE_DOMAINS)


def can_extend(text: str) -> bool:
    """Whether a line can be added: the file is not UTF-16, needs no hashes and lacks a bare `evalcite`."""
    return "\0" not in text and "--hash" not in text and not _BY_NAME.search(text)


def _is_here(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return not host or host.rpartition(".")[2] == "localhost"
