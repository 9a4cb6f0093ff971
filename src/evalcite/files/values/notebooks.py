"""The numbers in a notebook's printed outputs, each at its line of the file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.files.json_strings import StringFinder
from evalcite.files.values.base import Values
from evalcite.files.values.logs import PrintedLine, from_lines

_HEADING = re.compile(r"^#+ +(.{1,100})", re.MULTILINE)


def read(text: str, path: str) -> Values:
    try:
        return from_lines(_lines(json.loads(text), text))
    except (ValueError, TypeError, AttributeError, LookupError) as error:
        raise InputError(
            worded(
                "this is not a notebook as Jupyter saves it. Open it and save it again.",
                "这不是 Jupyter 保存的笔记本。请打开后重新保存。",
            ),
            path,
        ) from error


def _lines(notebook: Any, text: str) -> Iterator[PrintedLine]:
    topic, outputs, finder = "", 0, StringFinder(text, r"text(?:\\?/plain)?")
    for cell in notebook.get("cells", ()):
        if cell.get("cell_type") == "markdown":
            topic = [topic, *_HEADING.findall("".join(cell.get("source", "")))][-1]

        for output in cell.get("outputs", ()):
            outputs += 1
            printed = output.get("text") or output.get("data", {}).get("text/plain")
            for number, piece in finder.locate(printed) if printed else ():
                # A progress bar writes over itself, and only its last state is seen.
                yield from (
                    PrintedLine(number, line.rpartition("\r")[2], topic, outputs)
                    for line in piece.rstrip().split("\n")
                )
