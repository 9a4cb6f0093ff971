"""Read a PDF from where its words stand. A line is a page.

The text is taken in the order in which the file stores it, which for typeset columns is the reading order.
"""

from evalcite.core.errors import InputError
from evalcite.core.names import listing
from evalcite.documents.document import Document
from evalcite.documents.findings import Unread
from evalcite.documents.formats.base import Format, RawDocument
from evalcite.documents.formats.pdf.furniture import without_furniture
from evalcite.documents.formats.pdf.prose import blocks_of
from evalcite.documents.formats.pdf.tables import with_tables
from evalcite.documents.formats.typeset import captioned

NO_TEXT = "the PDF has no text, so it may be a scan. Use a copy that has been through OCR."


def is_pdf(raw: RawDocument) -> bool:
    return b"%PDF-" in raw.data[:1024] and not raw.data[:1024].lstrip().startswith((b"<", b"#", b"PK"))


def _read(raw: RawDocument) -> Document:
    from evalcite.documents.formats.pdf.pages import read_pages

    pages = without_furniture(read_pages(raw.data))
    if not any(page.lines for page in pages):
        raise InputError(NO_TEXT)
    blocks = captioned(blocks_of([found for page in pages for found in with_tables(page)]))
    lost = [str(page.number) for page in pages if page.is_unread]
    reason = f"text on page {listing(lost)} is only a picture, or has no known letters. Run OCR on the PDF."
    return Document(blocks, unread=[Unread("", reason)] if lost else [])


FORMAT = Format((".pdf",), is_pdf, _read, most_bytes=300 * 2**20)
