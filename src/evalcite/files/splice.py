"""Change parts of a user's text file, and keep every other byte of it as it was saved."""

import codecs
import re
from collections.abc import Sequence
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.files.encodings import encoding_of

_NEWLINE = re.compile(r"\r\r\n|\r\n|\r|\n")


class Edit(NamedTuple):
    """Offsets are into the text that `text.decode` gives."""

    start: int
    end: int
    text: str


def splice(data: bytes, text: str, edits: Sequence[Edit], name: str) -> bytes:
    """New text takes the file's encoding and line endings, with `&#…;` for what the encoding lacks."""
    encoding = _exact_encoding(data)
    saved = data.decode(encoding)
    if len(saved.encode(encoding)) != len(data):
        raise InputError(
            worded(
                "its encoding cannot be written back unchanged. Save it as UTF-8.",
                "无法按原编码原样写回。请另存为 UTF-8。",
            ),
            name,
        )
    # An editor that saved GBK may not read the longer sequences of its superset.
    narrowest = "gbk" if encoding == "gb18030" else encoding
    newlines = _NEWLINE.findall(saved)
    mark = len(saved) - len(saved.lstrip("\ufeff"))

    def position(offset: int) -> int:
        wider = sum(len(newline) - 1 for newline in newlines[: text.count("\n", 0, offset)])
        return len(saved[: mark + offset + wider].encode(encoding))

    for start, end, new in sorted(edits, reverse=True):
        written = new.replace("\n", newlines[0] if newlines else "\n").encode(narrowest, "xmlcharrefreplace")
        data = data[: position(start)] + written + data[position(end) :]
    return data


def _exact_encoding(data: bytes) -> str:
    """With the byte order spelt out, so that encoding a part adds no byte order mark to it."""
    encoding = encoding_of(data) or "utf-8"
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be")
    return encoding
