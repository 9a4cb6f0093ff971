"""What a format declares, and what its reader is given."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import urlsplit

from evalcite.documents.document import Document
from evalcite.files.text import decode


@dataclass(frozen=True)
class RawDocument:
    data: bytes
    name: str
    """Its path or address."""
    content_type: str = ""
    beside: Callable[[str], bytes | None] = field(default=lambda _: None, compare=False)
    """Reads a file by its path from the document's folder. None if absent, InputError if refused."""

    @property
    def ending(self) -> str:
        return PurePosixPath(urlsplit(self.name).path).suffix.lower()

    @cached_property
    def text(self) -> str:
        return decode(self.data, self.name)


class Format(NamedTuple):
    endings: tuple[str, ...]
    recognises: Callable[[RawDocument], bool]
    read: Callable[[RawDocument], Document]
    """Raises InputError for a damaged file. All formats are loaded, so import a heavy library in here."""
    most_bytes: int = 50 * 2**20
    """A larger file is not opened."""
