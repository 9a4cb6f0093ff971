"""A Jupyter notebook's Markdown cells, on the lines of its JSON. Its code and outputs are not prose."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeGuard

from evalcite.core.errors import InputError, Place
from evalcite.core.language import Phrase, worded
from evalcite.documents.blocks import Block, Paragraph, Passage, with_passages
from evalcite.documents.document import Definition, Document
from evalcite.documents.findings import Unread
from evalcite.documents.formats.base import Format, RawDocument
from evalcite.documents.formats.html.nesting import refuse_deep
from evalcite.documents.formats.markdown import MarkdownDocument
from evalcite.documents.formats.markdown.written import WrittenMarkdown
from evalcite.documents.formats.spans import words
from evalcite.documents.sentences import Comment
from evalcite.files.json_strings import StringFinder
from evalcite.files.text import refuse_conflict, unify_newlines

_REMEDY = Phrase(
    "Restore it from git, or open it in Jupyter and save it again.",
    "请从 git 恢复，或在 Jupyter 中打开后重新保存。",
)


class _Notebook(Document):
    def __init__(self, raw: RawDocument) -> None:
        self._blocks: list[Block] = []
        self._definitions: list[Definition] = []
        self._comments: list[Comment] = []
        unread: list[Unread] = []
        for text, lines in _markdown_cells(raw):
            refuse_deep(text, raw.name)
            self._add(cell := WrittenMarkdown(text), lines)
            unread += [
                Unread(
                    "",
                    worded(
                        f"in the cell on line {lines[0]}, {each.reason}",
                        f"在第 {lines[0]} 行的单元格中，{each.reason}",
                    ),
                )
                for each in cell.unread
            ]
        super().__init__(self._blocks, self._definitions, unread=unread)

    @property
    def comments(self) -> Sequence[Comment]:
        return [*self._prose.comments, *self._comments]

    def _add(self, cell: WrittenMarkdown, lines: Sequence[int]) -> None:
        """`lines` has the file's line for each of the cell's."""

        def in_file(line: int) -> int:
            return lines[min(line, len(lines)) - 1] if line else 0

        def moved(passage: Passage) -> Passage:
            spans = tuple(span._replace(line=in_file(span.line)) for span in passage.spans)
            return replace(
                passage, text=passage.text or words(spans), line=in_file(passage.line), spans=spans
            )

        self._blocks += [*(with_passages(block, moved) for block in cell.blocks), Paragraph()]
        for label, line, _, text, *_ in cell.definitions:
            shown = (block.text for block in MarkdownDocument(text).blocks if isinstance(block, Paragraph))
            self._definitions.append(Definition(label, in_file(line), None, " ".join(shown)))
        for comment in cell.comments:
            about = comment.lines and range(in_file(comment.lines[0]), in_file(comment.lines[-1]) + 1)
            self._comments.append(comment._replace(line=in_file(comment.line), lines=about))


FORMAT = Format((".ipynb",), lambda raw: raw.ending == ".ipynb", _Notebook)


def _markdown_cells(raw: RawDocument) -> Iterator[tuple[str, list[int]]]:
    """Each one's text, and the file's line for each of its lines."""
    finder = StringFinder(raw.text, "source")
    for cell in _cells(raw):
        if not _is_text(source := cell.get("source")):
            continue
        try:
            strings = finder.locate(source)
        except LookupError:
            raise InputError(
                worded(
                    f"a cell's `source` is not written as Jupyter writes it. {_REMEDY.en}",
                    f"有单元格的 `source` 不是 Jupyter 写出的形式。{_REMEDY.zh}",
                ),
                raw.name,
            ) from None
        if cell.get("cell_type") != "markdown":
            continue
        text, lines = "", list[int]()
        for line, string in strings:
            if part := unify_newlines(string):
                starts_line = text[-1:] in ("", "\n")
                lines += [line] * (starts_line + part.count("\n", 0, -1))
                text += part
        if text:
            yield text.encode(errors="replace").decode(), lines


def _cells(raw: RawDocument) -> list[dict[str, Any]]:
    refuse_conflict(raw.text, raw.name)
    try:
        match json.loads(raw.text, strict=False, parse_int=float):
            case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}]}:
                return [cell for cell in cells if isinstance(cell, dict)]
    except json.JSONDecodeError as error:
        raise InputError(
            worded(
                f"not valid JSON: {error.msg}. {_REMEDY.en}", f"不是有效的 JSON：{error.msg}。{_REMEDY.zh}"
            ),
            Place(raw.name, error.lineno),
        ) from error
    except RecursionError as error:
        raise InputError(
            worded(f"its values are nested too deeply. {_REMEDY.en}", f"值的嵌套层数过多。{_REMEDY.zh}"),
            raw.name,
        ) from error
    raise InputError(
        worded(
            f"it has no list of cells, so it is no notebook. {_REMEDY.en}",
            f"它没有单元格列表，因此不是笔记本。{_REMEDY.zh}",
        ),
        raw.name,
    )


def _is_text(source: object) -> TypeGuard[str | list[str]]:
    return isinstance(source, str) or (isinstance(source, list) and all(isinstance(s, str) for s in source))
