"""Write the sheet that a rater fills in. It shows nothing of the judge's verdict."""

import io
import re
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from evalcite.core.escape import printable
from evalcite.core.language import Phrase, worded
from evalcite.core.readable import laid_out
from evalcite.execution.labelling.replies import RatedReply
from evalcite.files import jsonio
from evalcite.files.tables import to_csv
from evalcite.files.text import unify_newlines
from evalcite.scoring.response import STATE, TRANSCRIPT

ENDINGS = (".csv", ".xlsx")
CASE, REPLY, LABEL, REPLY_ID = "case", "reply", "label", "reply_id"

_WIDTHS = {CASE: 14, "input": 45, "expected": 30, "passages": 60, REPLY: 70, LABEL: 9, REPLY_ID: 20}
_ONLY_IF_FILLED = ("expected", "passages")
_LONGEST_CELL = 32_000
"""In UTF-16 units. Excel holds 32,767."""
_CUT = Phrase(
    " […] (cut here: the track's responses.jsonl has it all)",
    " […]（此处截断，全文见该轨道的 responses.jsonl）",
)


def cells_of(reply: RatedReply) -> dict[str, str]:
    """A conversation is shown whole."""
    read = reply.read
    whole = _as_text(read.get(TRANSCRIPT))
    is_told = bool(whole) and whole.rstrip().endswith(read.get("text", "").strip())
    parts = (TRANSCRIPT, STATE) if is_told else (TRANSCRIPT, "text", "tool_calls", STATE)
    cells = {name: _as_text(read.get(name)) for name in ("input", *_ONLY_IF_FILLED)}
    cells |= {"input": laid_out(asked)} if isinstance(asked := read.get("input"), dict) else {}
    cells[REPLY] = "\n\n".join(_as_text(read[part]) for part in parts if part in read)
    cells |= {CASE: reply.case, LABEL: "", REPLY_ID: reply.id}
    return {name: _fitted(printable(unify_newlines(cells[name]))) for name in _WIDTHS}


def encode(replies: Sequence[RatedReply], file: PurePath) -> bytes:
    cells = list(map(cells_of, replies))
    header = [name for name in _WIDTHS if name not in _ONLY_IF_FILLED or any(own[name] for own in cells)]
    rows = [header, *([own[name] for name in header] for own in cells)]
    return _workbook(rows) if file.suffix.lower() == ".xlsx" else to_csv(rows).encode("utf-8-sig")


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n\n".join(map(_as_text, value))
    if isinstance(value, dict) and "role" in value:
        parts = [
            value.get("content"),
            value.get("tool_calls"),
        ]
        return f"{value['role']}: {_as_text([part for part in parts if part])}"
    return jsonio.text_or_json(value)


def _fitted(text: str) -> str:
    units = text.encode("utf-16-le", "replace")
    kept = units[: 2 * _LONGEST_CELL].decode("utf-16-le", "ignore")
    return kept + worded(*_CUT) if len(units) > 2 * _LONGEST_CELL else kept


def _workbook(rows: Sequence[Sequence[str]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font

    book = Workbook()
    sheet: Any = book.active
    sheet.title, sheet.freeze_panes = "labels", "A2"
    for number, row in enumerate(rows, 1):
        for at, text in enumerate(row, 1):
            cell = sheet.cell(number, at)
            cell.alignment, cell.font = Alignment(vertical="top", wrap_text=True), Font(bold=number == 1)
            sheet.column_dimensions[cell.column_letter].width = _WIDTHS[rows[0][at - 1]]
            if text:  # It is no formula, and does not become one when it is edited.
                cell.value = re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)
                cell.data_type, cell.quotePrefix = "s", True
    book.save(data := io.BytesIO())
    return data.getvalue()
