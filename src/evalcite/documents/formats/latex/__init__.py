"""LaTeX, with the files that it includes and its simple macros."""

import re

from evalcite.documents.blocks import Paragraph, Span
from evalcite.documents.document import Document
from evalcite.documents.formats.base import Format, RawDocument

_OPENING = re.compile(rb"(?:\s|%[^\n]*)*+\\documentclass\b")
_DEFINES = re.compile(r"\\(?:[egx]?def|let|\w*command|\w*environment)(?![a-z])", re.IGNORECASE)


def _read(raw: RawDocument) -> Document:
    from evalcite.documents.formats.latex.reader import LatexReader

    return LatexReader(raw).document()


def formula(tex: str, line: int) -> list[Span]:
    """The spans of a formula within a line of another format, where `%` starts no comment."""
    if _DEFINES.search(tex):  # It might expand without end.
        return [Span("text", tex, line)]
    source = re.sub(r"\\*%", r"\\%", " ".join(tex.split()))
    blocks = _read(RawDocument(f"${source}$".encode(errors="replace"), "")).blocks
    return [span._replace(line=line) for each in blocks if isinstance(each, Paragraph) for span in each.spans]


FORMAT: Format = Format(
    endings=(".tex", ".ltx"),
    recognises=lambda raw: raw.ending in FORMAT.endings or bool(_OPENING.match(raw.data)),
    read=_read,
    most_bytes=5 * 2**20,
)
