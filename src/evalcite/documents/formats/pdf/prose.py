"""Join the lines of a PDF into paragraphs, and tell its headings by their type."""

import re
from collections import Counter
from collections.abc import Sequence

from evalcite.documents.blocks import Block, DataTable, Paragraph, Role, Span
from evalcite.documents.formats.pdf.furniture import ticks
from evalcite.documents.formats.pdf.geometry import Line, wrapped
from evalcite.documents.formats.pdf.tables import has_figures
from evalcite.documents.formats.spans import words
from evalcite.documents.formats.typeset import CAPTION

_NUMBERED = re.compile(r"(?:\d{1,2}|[A-Z])((?:\.\d{1,2})*)\.? +[^\W\d]|[IVX]+\. |[一二三四五六七八九十]+、")
_ITEM = re.compile(r"[•◦▪●■‣·\ufffc] ?|[-–*] |\(?\d{1,2}[.)、] ")
_OPENING = re.compile(r"abstract|contents|摘 ?要|目 ?录", re.IGNORECASE)
_LONGEST_HEADING = 100


def blocks_of(found: Sequence[Line | DataTable]) -> list[Block]:
    lines = [each for each in found if isinstance(each, Line)]
    sizes = Counter[float]()
    for line in lines:
        sizes[line.size] += len(line.text)
    usual, dropped = max(sizes, key=sizes.__getitem__, default=0), ticks(lines)
    groups: list[list[Line] | DataTable] = []
    for each in (each for each in found if each not in dropped):
        if isinstance(each, DataTable):
            groups.append(each)
        elif groups and isinstance(last := groups[-1], list) and _goes_on(last, each):
            last.append(each)
        else:
            groups.append([each])
    ranks = [_rank(group, usual) if isinstance(group, list) else None for group in groups]
    levels = sorted(set(filter(None, ranks)))
    first = 1 if levels and ranks.count(levels[0]) == 1 else 2
    return [
        group
        if isinstance(group, DataTable)
        else _paragraph(group, levels.index(rank) + first if rank else 0)
        for group, rank in zip(groups, ranks, strict=True)
    ]


def _role(line: Line) -> Role:
    if line.widest_gap > 2 or (has_figures(line) and (line.widest_gap > 1 or len(line.chunks) > 2)):
        return "row"
    if all(word.in_code for word in line.words) and len(line.words) > 1:
        return "code"
    return "item" if _ITEM.match(line.text) else "body"


def _goes_on(paragraph: Sequence[Line], line: Line) -> bool:
    last = paragraph[-1]
    if _role(last) in ("row", "code") or _role(line) in ("row", "code") or abs(line.size - last.size) > 0.6:
        return False
    has_ended = re.search(r"[.:!?。：！？]$", last.text) is not None
    if (last.is_figure and not has_ended) or (
        _role(line) == "item" and (has_ended or not line.text[0].isdigit())
    ):
        return False
    if line.page != last.page or line.y < last.y:  # At the top of a column
        return (
            not has_ended
            and len(last.text) > 20
            and last.is_bold == line.is_bold
            and not CAPTION.match(line.text)
        )
    if line.y - last.y > 2.3 * line.size or line.left > last.right or line.right < last.left:
        return False
    is_full = last.right + line.words[0].right - line.left + line.size > max(
        each.right for each in (*paragraph[-3:], line)
    )
    if last.is_bold != line.is_bold and (
        _NUMBERED.match(line.text if line.is_bold else last.text) or not is_full
    ):
        return False
    is_set_off = (
        line.y - last.y > 1.5 * line.size or line.left > last.left + line.size / 2 or CAPTION.match(line.text)
    )
    return (is_full or line.text[0].islower()) and not (has_ended and is_set_off)


def _rank(lines: Sequence[Line], usual: float) -> tuple[float, int] | None:
    """For a heading, what sorts it after those of a higher rank."""
    text, first = " ".join(line.text for line in lines), lines[0]
    if len(text) > _LONGEST_HEADING or CAPTION.match(text) or has_figures(first) or first.is_figure:
        return None
    numbered = _NUMBERED.match(text)
    is_bold = all(line.is_bold for line in lines) and first.size > 0.95 * usual
    if not re.search(r"[^\W\d_]{2}", text) or not (first.size > 1.15 * usual or (numbered and is_bold)):
        return None
    if _OPENING.fullmatch(text):  # It is often set larger than the sections, which do not stand under it.
        return 0, 0
    return -round(first.size), (numbered[1] or "").count(".") if numbered else 0


def _paragraph(lines: Sequence[Line], level: int) -> Paragraph:
    role, page = "heading" if level else _role(lines[0]), lines[0].page
    spans = wrapped(lines)
    if role == "row":
        cells = (span for chunk in lines[0].chunks for span in (Span("text", " | ", page), *chunk.spans))
        spans = tuple(cells)[1:]
    return Paragraph(words(spans), role, level, line=page, spans=spans)
