"""A document as one HTML file that loads nothing. The same document always gives the same bytes."""

import base64
import hashlib
import re
from functools import cache
from pathlib import Path
from types import CodeType
from typing import Any

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup, escape

from evalcite.core.escape import one_line, printable
from evalcite.core.language import current
from evalcite.files.text import unify_newlines
from evalcite.output.blocks import Block, Bullets, Cell, Document, Heading, as_cell
from evalcite.output.citation import Notes
from evalcite.output.lines import Name, Piece, as_text, pieces

_TEMPLATES = Path(__file__).with_name("templates")
STYLE = _TEMPLATES / "page.css"
_FIGURE = re.compile(r"[-+−\[(]*\d[-+−–\d\s.,%/()\[\]]*")
_CODE: dict[Path, CodeType] = {}
"""Templates are compiled once, since that takes longer than to render a page."""


def write(document: Document) -> str:
    style = "".join(path.read_text("utf-8") for path in (STYLE, document.style) if path)
    script = document.script.read_text("utf-8") if document.script else ""
    return Html().render(
        _TEMPLATES / "page.html",
        document=document,
        language=language_tag(),
        style=Markup(style),
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def language_tag() -> str:
    return {"en": "en", "zh": "zh-Hans"}[current()]


class Html:
    """Renders the templates of one page.

    In a template, `{{ value }}` takes a block, a line or a list of them. A `str` is always text, and only
    `Markup` is markup. A `.jinja` file's line breaks and indents are dropped; `newline` writes a break.
    Only the filter `lines` keeps the line breaks of a text.
    """

    def __init__(self) -> None:
        self._jinja = Environment(
            autoescape=True, undefined=StrictUndefined, keep_trailing_newline=True, finalize=self.markup
        )
        self._jinja.globals |= {"html": self, "notes": Notes(), "newline": Markup("\n")}
        self._jinja.filters |= {"text": as_text, "cell": as_cell, "lines": _lines}
        self._jinja.tests |= {
            "bullets": lambda item: isinstance(item, Bullets),
            "heading": lambda block: isinstance(block, Heading),
            "figure": lambda cell: bool(_FIGURE.fullmatch(as_text(cell.text))),
            "wrapping": _wraps,
        }
        self._compiled = cache(self._load)
        self.macros = self._compiled(_TEMPLATES / "blocks.jinja").module

    def render(self, template: Path, **values: object) -> Markup:
        return Markup(self._compiled(template).render(values))

    def markup(self, value: Any) -> Markup:
        """A block or a piece of a line is written by the macro that has the name of its class."""
        if isinstance(value, str):
            return value if isinstance(value, Markup) else escape(one_line(value))
        if isinstance(value, Block | Piece):
            return Markup(getattr(self.macros, type(value).__name__)(value))
        return Markup().join(map(self.markup, value)) if hasattr(value, "__iter__") else escape(value)

    def _load(self, template: Path) -> Template:
        if template not in _CODE:
            _CODE[template] = self._jinja.compile(_source(template))
        return Template.from_code(self._jinja, _CODE[template], self._jinja.make_globals(None))


def _lines(text: str) -> Markup:
    return escape(printable(unify_newlines(text).expandtabs(4)))


def _wraps(cell: Cell) -> bool:
    return cell.wraps or any(isinstance(piece, Name) for piece in pieces(cell.text))


def _source(template: Path) -> str:
    text = template.read_text("utf-8")
    return re.sub(r"\n *", "", text) if template.suffix == ".jinja" else text
