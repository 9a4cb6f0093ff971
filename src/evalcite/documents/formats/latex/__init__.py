"""LaTeX, with the files that it includes and its simple macros."""

import re

from evalcite.documents.document import Document
from evalcite.documents.formats.base import Format, RawDocument

_OPENING = re.compile(rb"(?:\s|%[^\n]*)*+\\documentclass\b")


def _read(raw: RawDocument) -> Document:
    from evalcite.documents.formats.latex.reader import LatexReader

    return LatexReader(raw).document()


FORMAT: Format = Format(
    endings=(".tex", ".ltx"),
    recognises=lambda raw: raw.ending in FORMAT.endings or bool(_OPENING.match(raw.data)),
    read=_read,
    most_bytes=5 * 2**20,
)
