"""Give a document the notes of its citations."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import PurePath
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.document import Definition
from evalcite.documents.find import format_of
from evalcite.documents.formats.base import RawDocument
from evalcite.features.cite.markup import CitationMarkup, format_for, words, written
from evalcite.features.cite.notes import squash
from evalcite.files.splice import Edit
from evalcite.output.citation import Citation

_END_OF_PAGE = re.compile(
    r"(?:</body\s*>|</html\s*>)(?:\s|</html\s*>|<!--.*?-->)*\Z", re.IGNORECASE | re.DOTALL
)
_CANNOT_EDIT = {".ipynb": "markdown"}


class Placed(NamedTuple):
    citations: list[CitationMarkup]
    """In the order given. Each `marker` goes right after its number."""
    edits: list[Edit]
    """What adds the notes that the document lacks. Offsets are into `RawDocument.text`."""


def place(citations: Sequence[Citation], document: RawDocument) -> Placed:
    """Write citations in the document's format, each under a label that is free or already its own."""
    if not (format_ := format_for(document.name)):
        paste = _CANNOT_EDIT.get(document.ending, "text")
        advice = worded(
            f"Run `evalcite cite` with --format {paste} and without --into, and paste what it prints.",
            f"请用 --format {paste} 运行 `evalcite cite`，不加 --into，再粘贴它的输出。",
        )
        message = worded(
            f"only Markdown, LaTeX, HTML, Word and plain text can be edited. {advice}",
            f"只能编辑 Markdown、LaTeX、HTML、Word 和纯文本。{advice}",
        )
        raise InputError(message, document.name)
    if format_ == "latex":
        return Placed([written(citation, format_) for citation in citations], [])
    known = {note.label: squash(note.text) for note in _definitions(document)}
    placed, new = [], []
    for citation in citations:
        own = squash(words(citation))
        label = next((label for label, text in known.items() if text.startswith(own)), None)
        placed.append(written(replace(citation, label=label or free_label(citation.label, known)), format_))
        if not label:
            known[free_label(citation.label, known)] = own
            new.append(placed[-1].note)
    if not new:
        return Placed(placed, [])
    text, edit = document.text, _addition(document.text, new, format_)
    edited = RawDocument((text[: edit.start] + edit.text + text[edit.end :]).encode(), document.name)
    if len({note.label for note in _definitions(edited)}) < len(known):
        message = worded(
            "it ends inside a code block or comment, which would hide the footnote. Close that.",
            "它结束于未闭合的代码块或注释中，脚注会被隐藏。请先闭合。",
        )
        raise InputError(message, document.name)
    return Placed(placed, [edit])


def free_label(label: str, taken: Iterable[str]) -> str:
    """The label itself, or else the first of `label-2`, `label-3` and so on that is not taken."""
    folded = {other.casefold() for other in taken}
    labels = (f"{label}-{number}" if number > 1 else label for number in count(1))
    return next(label for label in labels if label.casefold() not in folded)


def _definitions(document: RawDocument) -> Sequence[Definition]:
    return format_of(PurePath(document.name)).read(document).definitions


def _addition(text: str, notes: Sequence[str], format_: str) -> Edit:
    if format_ == "html":
        at = found.start() if (found := _END_OF_PAGE.search(text)) else len(text)
        gap = "\n" if text[:at].strip(" \t")[-1:] not in ("", "\n") else ""
        return Edit(at, at, gap + "".join(f"{note}\n" for note in notes))
    gap = "\n\n"[len(text) - len(text.rstrip("\n")) :] if text else ""
    return Edit(len(text), len(text), gap + "\n\n".join(notes) + "\n")
