"""A PDF as sentences to quote from, since each new version of one breaks its lines elsewhere.

Ledgers hold hashes of this reading, so it cannot change. Cells are found in the reading that goes by layout.
"""

import io
import logging
import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.blocks import Paragraph
from evalcite.documents.document import Document
from evalcite.documents.formats import pdf
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.formats.html.inline import tidy
from evalcite.documents.text import ANCHOR_STOPS, sentence_spans
from evalcite.documents.tokens import tokens

logging.getLogger("pypdf").addHandler(logging.NullHandler())

_FULL_LINE = 0.6


class PdfPage(Document):
    def __init__(self, raw: RawDocument) -> None:
        super().__init__(list(_paragraphs(_sentences(_paged_lines(raw)))))
        self._raw = raw

    @cached_property
    def with_tables(self) -> Document:
        try:
            return pdf.FORMAT.read(self._raw)
        except InputError as error:
            return Document([], obstacle=str(error))


def _paged_lines(raw: RawDocument) -> list[tuple[str, int]]:
    from pypdf import PdfReader

    try:
        pages = [page.extract_text() for page in PdfReader(io.BytesIO(raw.data)).pages]
    except Exception as error:  # pypdf raises nearly anything on a damaged file.
        raise InputError(
            worded(
                f"the PDF is damaged or locked ({error}). Save it again without a password, and use that "
                "copy.",
                f"该 PDF 已损坏或已加密（{error}）。请另存一份不带密码的副本并改用该副本。",
            )
        ) from error
    if not (lines := [(line, number) for number, page in enumerate(pages, 1) for line in _lines(page)]):
        raise InputError(worded(*pdf.NO_TEXT))
    return lines


def _paragraphs(sentences: Iterable[tuple[str, int]]) -> Iterator[Paragraph]:
    """A table's header is the last line above its rows that is no sentence and holds no score."""
    header = ""
    for text, page in sentences:
        yield Paragraph(text, header=header if _is_row(text) else "", line=page)
        if text.endswith((".", "。")):
            header = ""
        elif not (_is_row(text) or re.search(r" \d+\.\d+\b", text)):
            header = text


def _lines(page: str) -> list[str]:
    """A page's lines without its number."""
    lines = list(filter(None, map(tidy, page.splitlines())))
    return [line for at, line in enumerate(lines) if not (at in (0, len(lines) - 1) and line.isdigit())]


def _sentences(paged: list[tuple[str, int]]) -> Iterator[tuple[str, int]]:
    """The sentences of the joined lines, each with its first page. Titles and table rows stand alone."""
    lines = [line for line, _ in paged]
    full = _FULL_LINE * sorted(map(len, lines))[len(lines) * 9 // 10]
    run, pages = "", list[int]()
    for (line, page), following in zip(paged, [*lines[1:], ""], strict=True):
        if re.search(r"[a-z]-$", run) and line[0].islower():
            run = run[:-1] + line
        else:
            run = f"{run} {line}" if run and not run.endswith("-") else run + line
        pages += [page] * (len(run) - len(pages))
        ends = len(line) < full or _is_row(line) or _is_row(following)
        if not following or (ends and not following[0].islower() and not _is_unfinished(line)):
            yield from ((run[at:end].strip(), pages[at]) for at, end in sentence_spans(run, ANCHOR_STOPS))
            run, pages = "", []


def _is_row(line: str) -> bool:
    return [token.is_number for token in tokens(line) if token.key != "%"][-2:] == [True, True]


def _is_unfinished(line: str) -> bool:
    return re.search(r"(?:[,(-]|\b(?:a|an|and|at|by|for|from|in|is|of|on|the|to|with))$", line) is not None
