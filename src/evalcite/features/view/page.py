"""What a view gives, and the frame around it."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from markupsafe import Markup

from evalcite.core.language import current
from evalcite.features.view import words
from evalcite.features.view.address import Address
from evalcite.features.view.reader import Chosen
from evalcite.output.citation import About, Citation
from evalcite.output.html.svg import element
from evalcite.output.html.writer import Html, language_tag

_TEMPLATES = Path(__file__).with_name("templates")


class Page(NamedTuple):
    title: str
    template: str
    values: Mapping[str, Any]
    about: Chosen | None = None
    is_part: bool = False
    """It goes into another page, and has no frame."""


class Pages(Html):
    """Here a cited figure is a button, and has no footnote."""

    def markup(self, value: Any) -> Markup:
        if isinstance(value, Citation):
            return citable(value.value, value.about) if value.about else super().markup(value.value)
        return super().markup(str(value) if isinstance(value, Address) else value)

    def whole(self, page: Page, at: Address, project: str, stamp: str, warnings: Sequence[str]) -> str:
        at = at.but(track=page.about.result.track) if page.about else at
        body = self.render(_TEMPLATES / f"{page.template}.jinja", words=words, at=at, **page.values)
        if page.is_part:
            return body
        return self.render(
            _TEMPLATES / "frame.jinja",
            words=words,
            at=at,
            page=page,
            body=body,
            project=project,
            stamp=stamp,
            warnings=warnings,
            tabs=_tabs(at, page.about) if page.about else [],
            language=language_tag(),
            other_language=at.but(lang="en" if current() == "zh" else "zh"),
        )


def citable(text: str, about: About) -> Markup:
    data = json.dumps(about)
    return element("button", text, type="button", class_="cite", title=words.CITE(), data_about=data)


def _tabs(at: Address, about: Chosen) -> list[tuple[str, str, Address]]:
    """Each with its key."""
    keys = {"figures": "f", "history": "h", "compare": "c"}
    if (run := about.result.run) and not run.record.is_reported:
        keys |= {"cases": "a", "label": "l"} if about.to_label else {"cases": "a"}
    return [(words.TABS[view](), key, at.to(view)) for view, key in keys.items()]
