"""The spans of a workbook's cell. A generated footnote in the cell's note backs its figure."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from evalcite.documents.blocks import Span
from evalcite.documents.document import Definition
from evalcite.documents.formats.spans import TAG_END
from evalcite.documents.formats.typeset import MONOSPACE

_NOTE = re.compile(r"(?:(?P<mark>\[\d+\]) |\[\^[^\]]*\]: )?(?P<words>.*)")
_LEADING_NUMBER = re.compile(r"[-+−]?\d[\d,]*(?:\.\d+)?%?")
_SILENCE = re.compile(r"^(?=evalcite-ignore)", re.MULTILINE)


def read_cell(cell: Any, shown: str, sheet: str) -> tuple[list[Span], list[Definition]]:
    # Excel starts a note with its author's name.
    lines = cell.comment.text.removeprefix(f"{cell.comment.author}:").splitlines() if cell.comment else []
    spans, definitions = with_notes(list(_runs(cell, shown)), lines, f"{sheet}!{cell.coordinate}", cell.row)
    if cell.hyperlink and cell.hyperlink.target:
        spans.append(Span("link", cell.hyperlink.target, cell.row))
    return spans, definitions


def with_notes(
    spans: list[Span], lines: Sequence[str], place: str, row: int
) -> tuple[list[Span], list[Definition]]:
    """A note that starts with `[1]` belongs to that mark in the text, and any other to the leading number."""
    notes = [found for line in lines if TAG_END.search(line) and (found := _NOTE.match(line.strip()))]
    remarks = _SILENCE.split("\n".join(line for line in lines if not TAG_END.search(line)))
    comments = [Span("comment", remark.strip(), row) for remark in remarks if remark.strip()]
    definitions = []
    for number, note in enumerate(notes, 1):
        label = f"{place}-{number}"
        definitions.append(Definition(label, row, None, note["words"]))
        spans = _with_marker(spans, note["mark"], [Span("marker", label, row), *comments])
    return spans if notes else [*spans, *comments], definitions


def _runs(cell: Any, shown: str) -> Iterator[Span]:
    """A cell that is wholly in a typewriter font is no code, since some sheets are set in one."""
    from openpyxl.utils.escape import unescape

    is_bold = bool(cell.font and cell.font.b)
    if not isinstance(cell.value, list):
        yield Span("text", " ".join(shown.split()), cell.row, is_bold=is_bold)
        return
    for run in cell.value:
        font = getattr(run, "font", None)
        in_code = bool(font and MONOSPACE.search(font.rFont or ""))
        yield Span(
            "text",
            re.sub(r"\s+", " ", unescape(str(run))),
            cell.row,
            in_code,
            bool(font.b) if font else is_bold,
        )


def _with_marker(spans: list[Span], mark: str | None, marker: list[Span]) -> list[Span]:
    for at, span in enumerate(spans):
        if mark and span.kind == "text" and not span.in_code and mark in span.text:
            before, _, after = span.text.partition(mark)
        elif not (mark or at) and (number := _LEADING_NUMBER.match(span.text)):
            before, after = number[0], span.text[number.end() :]
        else:
            continue
        return [*spans[:at], span._replace(text=before), *marker, span._replace(text=after), *spans[at + 1 :]]
    return [*spans, *marker]
