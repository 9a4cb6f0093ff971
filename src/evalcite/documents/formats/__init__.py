"""The formats of documents. A format is a module with a `FORMAT`, and a line in this table."""

from importlib import import_module

from evalcite.documents.document import Document
from evalcite.documents.formats.base import Format, RawDocument

# They are asked in this order. HTML needs the file to be text, and Markdown takes any, so those stay last.
_MODULES = (
    "word",
    "slides",
    "workbook",
    "pdf",
    "latex",
    "notebook",
    "rst",
    "html",
    "markdown",
)
FORMATS: list[Format] = [import_module(f"{__name__}.{module}").FORMAT for module in _MODULES]
BY_ENDING = {ending: format_ for format_ in FORMATS for ending in format_.endings}


def read(raw: RawDocument) -> Document:
    """Read a file of any format, even under a wrong name or content type."""
    return next(format_ for format_ in FORMATS if format_.recognises(raw)).read(raw)
