"""Read a PDF from where its words stand. A line is a page.

The text is taken in the order in which the file stores it, which for typeset columns is the reading order.
"""

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded
from evalcite.core.names import listing
from evalcite.documents.document import Document
from evalcite.documents.findings import Unread
from evalcite.documents.formats.base import Format, RawDocument
from evalcite.documents.formats.pdf.furniture import without_furniture
from evalcite.documents.formats.pdf.prose import blocks_of
from evalcite.documents.formats.pdf.tables import with_tables
from evalcite.documents.formats.typeset import captioned

NO_TEXT = Phrase(
    "the PDF has no text, so it may be a scan. Use a copy that has been through OCR.",
    "该 PDF 没有文本，可能是扫描件。请使用经过 OCR 的副本。",
)


def is_pdf(raw: RawDocument) -> bool:
    return b"%PDF-" in raw.data[:1024] and not raw.data[:1024].lstrip().startswith((b"<", b"#", b"PK"))


def _read(raw: RawDocument) -> Document:
    from evalcite.documents.formats.pdf.pages import read_pages

    pages = without_furniture(read_pages(raw.data))
    if not any(page.lines for page in pages):
        raise InputError(worded(*NO_TEXT))
    blocks = captioned(blocks_of([found for page in pages for found in with_tables(page)]))
    lost = [str(page.number) for page in pages if page.is_unread]
    reason = worded(
        f"text on page {listing(lost)} is only a picture, or has no known letters. Run OCR on the PDF.",
        f"第 {listing(lost)} 页的文字只是图片，或无法识别。请对该 PDF 进行 OCR。",
    )
    return Document(blocks, unread=[Unread("", reason)] if lost else [])


FORMAT = Format((".pdf",), is_pdf, _read, most_bytes=300 * 2**20)
