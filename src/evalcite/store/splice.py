"""Change parts of a user's text file, and keep every other byte of it as it was saved."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.store.text import unify_newlines

# GBK comes before its superset, so that a GBK file gets no sequence that its editor cannot read.
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", "gbk", "gb18030", "big5", "cp1252")
_NEWLINE = re.compile(r"\r\r\n|\r\n|\r|\n")


class Edit(NamedTuple):
    """Offsets are into the text that `text.decode` gives."""

    start: int
    end: int
    text: str


def splice(data: bytes, text: str, edits: Sequence[Edit], name: str) -> bytes:
    """New text takes the file's encoding and line endings, with `&#…;` for what the encoding lacks."""
    encoding, saved = _as_saved(data, text, name)
    newlines = _NEWLINE.findall(saved)
    mark = len(saved) - len(saved.lstrip("\ufeff"))

    def position(offset: int) -> int:
        wider = sum(len(newline) - 1 for newline in newlines[: text.count("\n", 0, offset)])
        return len(saved[: mark + offset + wider].encode(encoding))

    for start, end, new in sorted(edits, reverse=True):
        written = new.replace("\n", newlines[0] if newlines else "\n").encode(encoding, "xmlcharrefreplace")
        data = data[: position(start)] + written + data[position(end) :]
    return data


def _as_saved(data: bytes, text: str, name: str) -> tuple[str, str]:
    for encoding in _ENCODINGS:
        saved = data.decode(encoding, "replace")
        if unify_newlines(saved.lstrip("\ufeff")) == text:
            return encoding, saved
    raise InputError("its encoding cannot be written back unchanged. Save it as UTF-8.", name)
