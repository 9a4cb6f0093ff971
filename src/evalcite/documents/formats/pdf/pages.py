"""A PDF's pages as words and rules, by PDFium."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, islice
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.formats.pdf.geometry import Line, Page, RuledLine, Word
from evalcite.documents.text import OPAQUE

MOST_PAGES = 1000

_MOST_CHARACTERS = 100_000
_MOST_SHAPES = 5000
"""A page with more is a drawing."""
_BOLD = re.compile(
    r"bold|black|heavy|demi|medi(?!um)|^(?:cm|sf)(?:ss|mi)?bx?|(?-i:[a-z]T?BI?|-B)$", re.IGNORECASE
)
_MONOSPACE = re.compile(r"courier|consol|menlo|mon(?:o(?!type)|l)|^(?:cm|sf|tx)tt", re.IGNORECASE)
_GARBLED = re.compile(rf"{OPAQUE}\d*\.\d|\d{OPAQUE}\d")
_CODES = {"\x02": "-", "\ufffe": "-", "\xad": "-", "\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi"}
"""PDFium's hyphens at the end of a line, and the ligatures of TeX's fonts where those have no names."""


class _Piece(NamedTuple):
    """A word as the page has it, before the page is turned upright."""

    word: Word
    box: tuple[float, float, float, float]
    origin: tuple[float, float]
    turns: int
    """The direction of its writing, in quarter turns."""


def read_pages(data: bytes) -> list[Page]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as file:
            if len(file) > MOST_PAGES:
                raise InputError(
                    worded(
                        f"the PDF has over {MOST_PAGES:,} pages. Save those that matter as a file.",
                        f"该 PDF 超过 {MOST_PAGES:,} 页。请把需要的页面另存为一个文件。",
                    )
                )
            return [_page(page, number) for number, page in enumerate(file, 1)]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise InputError(
                worded(
                    "the PDF is encrypted. Save a copy without a password, and use that.",
                    "该 PDF 已加密。请另存一份不带密码的副本并改用该副本。",
                )
            ) from error
        raise InputError(
            worded(
                "the PDF is damaged or cut short. Copy or produce it again.",
                "该 PDF 已损坏或不完整。请重新复制或生成。",
            )
        ) from error


def _page(page: Any, number: int) -> Page:
    with closing(page), closing(page.get_textpage()) as text:
        if text.count_chars() > _MOST_CHARACTERS:
            raise InputError(
                worded(
                    f"page {number} has over {_MOST_CHARACTERS:,} characters. Save a copy without it.",
                    f"第 {number} 页的字符超过 {_MOST_CHARACTERS:,} 个。请另存一份不含该页的副本。",
                )
            )
        pieces = list(_pieces(text.raw, text.count_chars()))
        written = "".join(piece.word.text for piece in pieces)
        if len(written) <= 4 * written.count(OPAQUE):
            return Page(number, [], is_unread=pdfium.FPDFPage_CountObjects(page) > 0)
        [(turns, _)] = Counter(piece.turns for piece in pieces).most_common(1)
        lines = list(_lines(pieces, turns, number))
        sound = [Line([_unless_garbled(word) for word in line.words], number) for line in lines]
        is_garbled = any(line.words != own.words for line, own in zip(lines, sound, strict=True))
        return Page(
            number, sound, _rules(page, turns), is_garbled or (len(written) < 100 and _is_covered(page))
        )


def _unless_garbled(word: Word) -> Word:
    """A character without a name may be a number's minus sign or its point."""
    return word._replace(text=OPAQUE) if _GARBLED.search(word.text) else word


def _pieces(text: Any, count: int) -> Iterator[_Piece]:
    """A word ends at a space, a gap, or a step up or down."""
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    piece, letters, follows_space = None, "", True
    for at in range(count):
        letter = _letter(pdfium.FPDFText_GetUnicode(text, at))
        if letter.isspace():
            follows_space = True
            continue
        pdfium.FPDFText_GetCharOrigin(text, at, x, y)
        pdfium.FPDFText_GetLooseCharBox(text, at, box)
        if not math.isfinite(x.value + y.value + box.left + box.bottom + box.right + box.top):
            continue  # It is on no page.
        if piece and not follows_space and _goes_on(piece, x.value, y.value):
            left, bottom, right, top = piece.box
            whole = min(left, box.left), min(bottom, box.bottom), max(right, box.right), max(top, box.top)
            piece, letters = _Piece(piece.word, whole, piece.origin, piece.turns), letters + letter
            continue
        if piece:
            yield piece._replace(word=piece.word._replace(text=letters))
        word, turns = _look(text, at, follows_space)
        piece = _Piece(word, (box.left, box.bottom, box.right, box.top), (x.value, y.value), turns)
        letters, follows_space = letter, False
    if piece:
        yield piece._replace(word=piece.word._replace(text=letters))


def _letter(code: int) -> str:
    letter = chr(code) if code < 0x110000 else "\0"
    if letter in _CODES or letter.isspace():
        return _CODES.get(letter, " ")
    if (
        0x2F00 <= code <= 0x2FDF or 0xFB00 <= code <= 0xFB06
    ):  # Radicals that stand for characters, and ligatures
        return unicodedata.normalize("NFKC", letter)
    return OPAQUE if unicodedata.category(letter) in ("Cc", "Co", "Cs", "Cn") else letter


def _goes_on(piece: _Piece, x: float, y: float) -> bool:
    along, across = _turned(x, y, piece.turns)
    left, right, *_ = _extent(piece.box, piece.turns)
    size = piece.word.size
    return (
        abs(across - _turned(*piece.origin, piece.turns)[1]) < 0.08 * size
        and left <= along < right + size / 3
    )


def _look(text: Any, at: int, follows_space: bool) -> tuple[Word, int]:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(256)
    pdfium.FPDFText_GetMatrix(text, at, matrix)
    pdfium.FPDFText_GetFontInfo(text, at, name, len(name), None)
    font = name.value.decode("latin-1").rpartition("+")[2]
    size = abs(pdfium.FPDFText_GetFontSize(text, at)) * math.hypot(matrix.c, matrix.d)
    size = max(size, 0.1) if math.isfinite(size) else 0.1
    # A font without a bold face, as Chinese ones often are, is made bold by drawing its outline too.
    mode = pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(text, at))
    is_bold = bool(_BOLD.search(font)) or mode == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    word = Word("", 0, 0, 0, round(size, 1), is_bold, bool(_MONOSPACE.search(font)), follows_space)
    return word, round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4


def _turned(x: float, y: float, turns: int) -> tuple[float, float]:
    """A point on the page once that is turned upright, with `y` growing downwards."""
    return ((x, -y), (y, x), (-x, y), (-y, -x))[turns]


def _extent(box: Sequence[float], turns: int) -> tuple[float, float, float, float]:
    """Left, right, top and bottom."""
    (x, y), (other_x, other_y) = _turned(box[0], box[1], turns), _turned(box[2], box[3], turns)
    return min(x, other_x), max(x, other_x), min(y, other_y), max(y, other_y)


def _lines(pieces: Sequence[_Piece], upright: int, number: int) -> Iterator[Line]:
    """Text that runs across the rest, as a label beside rows may, is one word at its own middle."""
    for turns, alike in groupby(pieces, lambda piece: piece.turns):
        for words in _runs([_placed(piece, turns) for piece in alike]):
            if turns == upright:
                yield Line(words, number)
                continue
            line = Line(words, number)
            back = (upright - turns) % 4
            corners = line.left, -line.y, line.right, line.size - line.y
            left, right, top, bottom = _extent(corners, back)
            yield Line(
                [words[0]._replace(text=line.text, left=left, right=right, y=(top + bottom) / 2)], number
            )


def _placed(piece: _Piece, turns: int) -> Word:
    left, right, *_ = _extent(piece.box, turns)
    return piece.word._replace(left=left, right=right, y=_turned(*piece.origin, turns)[1])


def _runs(words: Sequence[Word]) -> Iterator[list[Word]]:
    run, main = [words[0]], words[0]
    for word in words[1:]:
        size, last = max(word.size, main.size), run[-1]
        is_index = min(word.size, main.size) < 0.9 * size and word.left - last.right < size
        if abs(word.y - main.y) > (0.6 if is_index else 0.3) * size or word.left < last.left - size / 4:
            yield run
            run, main = [], word
        run.append(word._replace(follows_space=word.follows_space or word.left - last.right > size / 4))
        main = word if word.size >= main.size else main
    yield run


def _rules(page: Any, turns: int) -> list[RuledLine]:
    """Pieces that touch are one rule, since Word draws a border cell by cell."""
    edges = []
    for shape in islice(page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1), _MOST_SHAPES):
        left, right, top, bottom = _extent(shape.get_bounds(), turns)
        if right - left > 4 and math.isfinite(top + bottom):
            edges += [
                RuledLine(round(y), left, right)
                for y in ([top, bottom] if bottom - top > 4 else [(top + bottom) / 2])
            ]
    rules: list[RuledLine] = []
    for edge in sorted(edges):
        if rules and rules[-1].y == edge.y and edge.left < rules[-1].right + 1:
            rules[-1] = rules[-1]._replace(right=max(edge.right, rules[-1].right))
        else:
            rules.append(edge)
    return rules


def _is_covered(page: Any) -> bool:
    """Whether one picture fills most of it, as a scan does under a stamp or a page number."""
    boxes = (image.get_bounds() for image in page.get_objects([pdfium.FPDF_PAGEOBJ_IMAGE], max_depth=1))
    return any(
        (right - left) * (top - low) > 0.8 * math.prod(page.get_size()) for left, low, right, top in boxes
    )
