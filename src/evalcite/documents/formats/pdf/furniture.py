"""Numbers that say nothing: those of pages and lines, running titles, contents, and the ticks of axes."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from statistics import median

from evalcite.documents.formats.pdf.geometry import Line, Page, Word, by_baseline

_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:page |第 ?)?(\d{1,4})(?: ?页)?(?: ?(?:/|of|，?共) ?\d+(?: ?页)?)?[-–— ]*", re.I
)
_TICK = re.compile(r"-?\d+(?:\.\d+)?")
_CONTENTS_ENTRY = re.compile(r"(?:[.…] ?){5}\d+$")
_FEWEST_ENTRIES = 5
_FEWEST_TICKS = 4
_FEWEST_NUMBERED_LINES = 10


def without_furniture(pages: Sequence[Page]) -> list[Page]:
    pages = [_without_contents(_without_line_numbers(page)) for page in pages]
    edges = {line: is_clear for page in pages for line, is_clear in _edges(page)}
    counts = Counter(map(_running, edges))
    titles = {line for line in edges if edges[line] and counts[_running(line)] > 2 and len(line.chunks) < 4}
    numbers = {line for line in edges if _PAGE_NUMBER.fullmatch(line.text)}
    own = {
        line
        for line in numbers
        if counts[_running(line)] > 1 or (edges[line] and _running(line) == ("#0", 0))
    }
    # A browser prints the address and `1/2` on one line.
    printed = {line for line in edges if edges[line] and line.chunks[-1].text == f"{line.page}/{len(pages)}"}
    dropped = titles | own | {line for line in printed if re.match(r"\w+://", line.text)}
    return [page._replace(lines=[line for line in page.lines if line not in dropped]) for page in pages]


def is_axis(chunks: Iterable[Line]) -> bool:
    """Whether they are all numbers, in equal steps."""
    texts = [chunk.text.replace("−", "-").removesuffix("%") for chunk in chunks]
    if len(texts) < _FEWEST_TICKS or not all(map(_TICK.fullmatch, texts)):
        return False
    steps = [float(after) - float(before) for before, after in pairwise(texts)]
    return steps[0] != 0 and all(math.isclose(step, steps[0]) for step in steps)


def ticks(lines: Sequence[Line]) -> set[Line]:
    """The lines that number an axis, across or down."""
    found = {line for line in lines if is_axis(line.chunks)}
    for _, group in groupby((line for line in lines if line not in found), lambda line: line.is_figure):
        run = list(group)
        for at in range(len(run)):
            found.update(run[at : at + _FEWEST_TICKS] if is_axis(run[at : at + _FEWEST_TICKS]) else ())
    return found


def _edges(page: Page) -> list[tuple[Line, bool]]:
    """The lines of its first and last rows, each with whether it stands clear of the text."""
    rows = by_baseline(page.lines)
    ends = [(rows[0], rows[1]), (rows[-1], rows[-2])] if len(rows) > 1 else []
    return [(line, abs(line.y - inner[0].y) > 1.6 * line.size) for row, inner in ends for line in row]


def _running(line: Line) -> tuple[str, int]:
    """What stays the same from page to page. A whole number counts as its distance from the page's."""
    numbered = _PAGE_NUMBER.fullmatch(line.text)
    text = re.sub(r"^\d+ | \d+$", "", line.text)
    return (f"#{int(numbered[1]) - line.page}", 0) if numbered else (text, round(line.y / 3))


def _without_contents(page: Page) -> Page:
    entries = [at for at, line in enumerate(page.lines) if _CONTENTS_ENTRY.search(line.text)]
    among = page.lines[entries[0] : entries[-1] + 1] if len(entries) >= _FEWEST_ENTRIES else ()
    dropped = {line for line in among if line.words[-1].text.lstrip(".…").isdecimal()}
    return page._replace(lines=[line for line in page.lines if line not in dropped])


def _without_line_numbers(page: Page) -> Page:
    """A paper under review counts its lines in small figures down the margin."""
    words = [word for line in page.lines for word in line.words]
    text = [word for word in words if not word.text.isdecimal()]
    usual = median(word.size for word in text) if text else 0
    margins: dict[int, list[Word]] = {}
    for word in words:
        if word.text.isdecimal() and len(word.text) < 5 and word.size < 0.9 * usual:
            margins.setdefault(round(word.right), []).append(word)
    dropped = {
        word
        for column in margins.values()
        if sum(int(b.text) - int(a.text) == 1 for a, b in pairwise(column)) >= _FEWEST_NUMBERED_LINES
        and not any(each.left < column[0].right and each.right > column[0].left for each in text)
        for word in column
    }
    kept = ([word for word in line.words if word not in dropped] for line in page.lines)
    return page._replace(lines=[Line(own, page.number) for own in kept if own]) if dropped else page
