"""The page around a report."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from evalcite.render.html.blocks import Part, render
from evalcite.wording.escape import one_line
from evalcite.wording.language import current


def page(title: str, parts: Sequence[Part]) -> str:
    """A whole document in the current language. The same report always gives the same bytes."""
    templates = Environment(
        loader=PackageLoader("evalcite.render.html"),
        autoescape=True,
        undefined=StrictUndefined,
        keep_trailing_newline=True,
    )
    language = {"en": "en", "zh": "zh-Hans"}[current()]
    return templates.get_template("page.html").render(
        language=language, title=one_line(title), body=render(parts)
    )
