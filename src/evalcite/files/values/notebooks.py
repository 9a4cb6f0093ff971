"""The numbers in a notebook's printed outputs, each at its line of the file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.files.values.base import Values
from evalcite.files.values.logs import Line, from_lines

_HEADING = re.compile(r"^#+ +(.{1,100})", re.MULTILINE)


def read(text: str, path: str) -> Values:
    try:
        return from_lines(_lines(json.loads(text), text))
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(
            worded(
                "this is not a notebook as Jupyter saves it. Open it and save it again.",
                "这不是 Jupyter 保存的笔记本。请打开后重新保存。",
            ),
            path,
        ) from error


def _lines(notebook: Any, text: str) -> Iterator[Line]:
    topic, offset, number, outputs = "", 0, 1, 0
    for cell in notebook.get("cells", ()):
        if cell.get("cell_type") == "markdown":
            topic = [topic, *_HEADING.findall("".join(cell.get("source", "")))][-1]
        # A Markdown cell before it may quote the very same text.
        if "outputs" in cell and (found := text.find('"outputs":', offset)) >= 0:
            number, offset = number + text.count("\n", offset, found), found + 1
        for output in cell.get("outputs", ()):
            outputs += 1
            printed = output.get("text") or output.get("data", {}).get("text/plain") or []
            for piece in [printed] if isinstance(printed, str) else printed:
                # The longest plain run is written alike by every tool, whatever else it escapes.
                plain = max(re.findall(r"[\w .,:%|+-]+", piece, re.ASCII), key=len, default="")
                if plain.strip() and (found := _find(text, plain, offset)) >= 0:
                    number, offset = number + text.count("\n", offset, found), found + len(plain)
                # A progress bar writes over itself, and only its last state is seen.
                yield from (
                    Line(number, line.rpartition("\r")[2], topic, outputs)
                    for line in piece.rstrip().split("\n")
                )


def _find(text: str, plain: str, offset: int) -> int:
    """Where an output's text stands, past any copy of it in an HTML table."""
    found = text.find(plain, offset)
    while found > 0 and text[found - 1] == ">" and text.startswith("</t", found + len(plain)):
        found = text.find(plain, found + 1)
    return found
