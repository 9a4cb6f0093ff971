"""From a source's name to its page: on the web, or in the project and nowhere else."""

import asyncio
import os
import re
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.documents import formats
from evalcite.documents.document import Document
from evalcite.documents.formats import latex, markdown, notebook
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.formats.pdf import is_pdf
from evalcite.features.claims.model import Anchor
from evalcite.features.claims.sources.addresses import web_address
from evalcite.features.claims.sources.fetch import Download, Limits, download, too_large
from evalcite.features.claims.sources.pdf import PdfPage
from evalcite.files import explained
from evalcite.files.encodings import codec
from evalcite.files.text import decode

_SCHEME = re.compile(r"[a-z][a-z\d+.-]*://|(?:file|data|javascript):", re.IGNORECASE)
_OUTSIDE = Phrase(
    "the file is outside the project, so it is not read. Copy it into the project.",
    "该文件在项目之外，因此不会读取。请把它复制到项目中。",
)
_PRIVATE_FOLDERS = {".git", ".dvc"}
_CHARSET = re.compile(r"charset\s*=\s*[\"']?([\w-]+)", re.IGNORECASE)
# Servers and templates name these without looking.
_UNTRUSTED = ("utf-8", "utf-16", "iso8859-1", "cp1252", "ascii")


class _RawPage(RawDocument):
    """A page may name its own encoding, or its server may."""

    @cached_property
    def text(self) -> str:
        labels = _CHARSET.findall(f"{self.content_type} {self.data[:4096].decode('latin-1')}")
        declared = next((name for name in map(codec, labels) if name and name not in _UNTRUSTED), None)
        try:
            return decode(self.data, self.name, declared)
        except InputError as error:
            raise InputError(
                worded(
                    "it is not PDF, .docx, .pptx, .xlsx, or text in an encoding that can be recognised. "
                    "Save a copy as one of those, or as UTF-8, into the project, and use that as the source.",
                    "它不是 PDF、.docx、.pptx、.xlsx，也不是可识别编码的文本。请以其中一种格式或 UTF-8 "
                    "文本另存一份到项目中，并以它为来源。",
                )
            ) from error


class LaterPage(Document):
    """Of a kind that release 0.1.0 could not read as such."""

    def __init__(self, page: Document) -> None:
        super().__init__(page.blocks, page.definitions, page.obstacle, page.unread)


class TwiceRead(LaterPage):
    """Release 0.1.0 read LaTeX and notebooks as Markdown, and its claims quote what that gave."""

    def __init__(self, page: Document, as_markdown: Document) -> None:
        super().__init__(page)
        self.as_markdown = as_markdown


def is_later_reading(page: Document | InputError, anchor: Anchor) -> bool:
    """Whether 0.1.0 would miss this place, and record that the source has changed."""
    return isinstance(page, LaterPage) or (isinstance(page, PdfPage) and bool(anchor.row or anchor.column))


def source_name(root: Path, typed: str) -> str:
    """What the ledger calls a source: its address, or its path from the project's folder."""
    if _SCHEME.match(typed):
        web_address(typed)
        return typed
    if not (name := _name_within(root, Path.cwd() / typed)):
        raise InputError(worded(*_OUTSIDE), typed)
    return name


def load(root: Path, sources: Iterable[str], limits: Limits) -> dict[str, Document | InputError]:
    """Each source's page, or why there is none. A source that several claims share is fetched once."""
    names = list(dict.fromkeys(sources))
    fetched = asyncio.run(download([name for name in names if _SCHEME.match(name)], limits))
    pages: dict[str, Document | InputError] = {}
    for name in names:
        try:
            got = fetched[name] if name in fetched else _read_file(root, name, limits)
            pages[name] = read_page(got.data, name, got.content_type) if isinstance(got, Download) else got
        except InputError as error:
            pages[name] = error
    return pages


def read_page(data: bytes, source: str, content_type: str = "") -> Document:
    raw = _RawPage(data, source, content_type)
    page = PdfPage(raw) if is_pdf(raw) else formats.read(raw)
    if not page.blocks:
        cause = page.obstacle or " ".join(part.reason for part in page.unread)
        raise InputError(
            cause
            or worded(
                "it is empty. Check the address, or try again later.", "内容为空。请检查地址，或稍后重试。"
            )
        )
    if latex.FORMAT.recognises(raw) or notebook.FORMAT.recognises(raw):
        return TwiceRead(page, markdown.FORMAT.read(raw))
    return LaterPage(page) if data.startswith(b"PK\x03\x04") else page  # Word, slides and workbooks.


def _read_file(root: Path, name: str, limits: Limits) -> Download:
    if not (inside := _name_within(root, root / name)):
        raise InputError(worded(*_OUTSIDE))
    if not os.path.isfile(root / inside):  # noqa: PTH113 - never raises
        raise InputError(
            worded(
                "there is no such file. Give a file in the project, or an http(s) address.",
                "没有这个文件。请给出项目中的文件，或 http(s) 地址。",
            )
        )
    with explained(inside, "read"), (root / inside).open("rb") as file:
        data = file.read(limits.size + 1)
    if len(data) > limits.size:
        raise too_large(limits.size)
    return Download(data)


def _name_within(root: Path, path: Path) -> str | None:
    """The path from the root once links are followed. None if that is not a file of the project's own."""
    try:
        name = Path(os.path.realpath(path)).relative_to(root.resolve())
    except ValueError:
        return None
    return name.as_posix() if _PRIVATE_FOLDERS.isdisjoint(part.lower() for part in name.parts) else None
