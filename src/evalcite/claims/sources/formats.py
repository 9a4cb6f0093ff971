"""Tell a source's format and encoding from its bytes, since servers mislabel both."""

import codecs
import re
from contextlib import suppress
from pathlib import PurePosixPath
from urllib.parse import urlsplit

from evalcite.claims.sources.markup import read_html, read_markdown
from evalcite.claims.sources.page import Page, UnreachableError
from evalcite.core.errors import InputError
from evalcite.store.text import decode

_WHOLE_PAGE = re.compile(
    r"\s*(?:<\?xml[^>]*>\s*|<!--.*?-->\s*)*+<(?:!doctype html|html|head|body)\b", re.I | re.S
)
_PIPE_TABLE = re.compile(r"^[ |:]*-[-: ]*\|[-:| ]*$", re.MULTILINE)
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
# Servers send these without looking, and any bytes at all fit the first.
_UNTRUSTED = ("iso8859-1", "cp1252", "ascii")


def read_page(data: bytes, source: str, content_type: str = "") -> Page:
    if b"%PDF-" in data[:1024] and not data.lstrip().startswith((b"<", b"#")):
        from evalcite.claims.sources.pdf import read_pdf

        return read_pdf(data)
    text = _text(data, source, content_type)
    page = read_html(text) if _is_html(text, source, content_type) else read_markdown(text)
    if not page.blocks:
        raise UnreachableError(page.obstacle or "it is empty. Check the address, or try again later.")
    return page


def _is_html(text: str, source: str, content_type: str) -> bool:
    suffix = PurePosixPath(urlsplit(source).path).suffix.lower()
    if _WHOLE_PAGE.match(text):
        return True
    if suffix in (".md", ".markdown") or _PIPE_TABLE.search(text):
        return False
    return suffix in (".html", ".htm") or ("html" in content_type and "</" in text)


def _text(data: bytes, source: str, content_type: str) -> str:
    """Bytes that are valid UTF-8 are UTF-8, whatever the label. Next comes a label that fits the bytes."""
    if b"\0" not in data:
        for encoding in ("utf-8", *_declared(content_type + data[:4096].decode("latin-1"))):
            with suppress(UnicodeError, LookupError):
                data = data.decode(encoding).encode()
                break
    try:
        return decode(data, source)
    except InputError as error:
        raise UnreachableError(
            "it is not HTML, Markdown, PDF or text in an encoding that can be recognised. "
            "Save a copy as UTF-8 into the project, and use that file as the source."
        ) from error


def _declared(head: str) -> list[str]:
    names = []
    for label in _CHARSET.findall(head):
        with suppress(LookupError):
            names.append(codecs.lookup(label).name)
    trusted = (name for name in names if not name.startswith("utf") and name not in _UNTRUSTED)
    return ["gb18030" if name in ("gb2312", "gbk") else name for name in trusted]
