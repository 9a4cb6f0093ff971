"""A citation in each format that it can be written in."""

import html
from collections.abc import Callable
from pathlib import PurePath
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.escape import latex, one_line
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.output.citation import Citation
from evalcite.output.latex.text import note as latex_note


class CitationMarkup(NamedTuple):
    value: str
    marker: str
    """What goes right after the number."""
    note: str
    """What goes elsewhere in the document. Empty in LaTeX, whose marker holds it."""


def _markdown(citation: Citation) -> CitationMarkup:
    return CitationMarkup(citation.value, citation.marker, citation.footnote)


def _latex(citation: Citation) -> CitationMarkup:
    return CitationMarkup(latex(citation.value), rf"\footnote{{{latex_note(citation)}}}", "")


def _html(citation: Citation) -> CitationMarkup:
    value, label, note = map(html.escape, map(one_line, (citation.value, citation.label, words(citation))))
    # English: markup.
    return CitationMarkup(
        value,
        f'<sup><a href="#{label}" role="doc-noteref">†</a></sup>',
        f'<p id="{label}" role="doc-footnote"><small>{note}</small></p>',
    )


def _text(citation: Citation) -> CitationMarkup:
    return CitationMarkup(citation.value, citation.marker, f"{citation.marker}: {words(citation)}")


WRITERS: dict[str, Callable[[Citation], CitationMarkup]] = {
    "markdown": _markdown,
    "latex": _latex,
    "html": _html,
    "text": _text,
}
_BY_ENDING = {".tex": "latex", ".ltx": "latex", ".html": "html", ".htm": "html", ".txt": "text"}


def words(citation: Citation) -> str:
    """The note as plain text."""
    return one_line(f"{citation.text} {citation.tag}")


def written(citation: Citation, format_: str) -> CitationMarkup:
    if format_ not in WRITERS:
        raise InputError(
            worded(
                f"a citation cannot be written as `{format_}`. {suggestion(format_, WRITERS)}",
                f"引用不能写成 `{format_}` 格式。{suggestion(format_, WRITERS)}",
            )
        )
    return WRITERS[format_](citation)


def format_for(name: str) -> str | None:
    """The format in which a file is given citations, by its ending. None if it cannot be edited as text."""
    from evalcite.documents.find import format_of
    from evalcite.documents.formats.markdown import FORMAT as MARKDOWN

    path = PurePath(name)
    return _BY_ENDING.get(path.suffix.lower(), "markdown" if format_of(path) is MARKDOWN else None)
