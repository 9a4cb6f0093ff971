"""Answer one request: choose the view, and turn its errors and warnings into part of the page."""

import json
import logging
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from evalcite.core.errors import EvalciteError, InputError
from evalcite.core.language import current, speaking
from evalcite.features.view import words
from evalcite.features.view.address import Address
from evalcite.features.view.page import Page, Pages
from evalcite.features.view.reader import Reader

log = logging.getLogger(__name__)

_VIEWS = {
    "tracks": ("figures", "tracks_page"),
    "figures": ("figures", "figures_page"),
    "trend": ("history", "trend_page"),
    "history": ("history", "history_page"),
    "compare": ("compare", "compare_page"),
    "cases": ("cases", "cases_page"),
    "case": ("cases", "case_page_of"),
    "label": ("labelling", "label_page"),
}
"""Each is loaded when it is first asked for, which keeps the first page quick."""


class Answer(NamedTuple):
    status: int
    text: str
    """For a redirection, the address."""
    type: str = "text/html"


class Site:
    def __init__(self, root: Path, side: str) -> None:
        """Raises InputError if there is no such side."""
        self.reader, self._pages, self._language = Reader(root), Pages(), current()
        with self.reader.reading():
            track = self.reader.side(side).track
        self._start = Address("figures" if track else "tracks", track or "", side)

    def answer(self, view: str, query: Mapping[str, str], form: Mapping[str, str] | None) -> Answer:
        """Only a request with a form writes."""
        at = Address(lang="zh" if query.get("lang") == "zh" else "en" if query.get("lang") == "en" else None)
        with speaking(at.lang or self._language), self.reader.reading(), _warnings() as warnings:
            try:
                at = Address.read(view, query)
                if form is not None and "about" in form:
                    return self._citation(at, form, warnings)
                return self._show(self._view(at, form), at, warnings)
            except EvalciteError as error:
                return self._show(_failure(str(error)), at, [])._replace(status=400)
            except Exception:
                log.error("%s%s", traceback.format_exc(), words.BUG())
                return self._show(_failure(words.BUG()), at, [])._replace(status=500)

    def _view(self, at: Address, form: Mapping[str, str] | None) -> Page | Address:
        if not at.view:
            return self._start.but(lang=at.lang)
        if at.view not in _VIEWS or (form is not None and at.view != "label"):
            raise InputError(words.NO_VIEW(view=at.view))
        if form is not None:
            saved: Address = _load("labelling", "save")(self.reader, at, form)
            return saved
        found: Page | Address = _load(*_VIEWS[at.view])(self.reader, at)
        return found

    def _show(self, found: Page | Address, at: Address, warnings: list[str]) -> Answer:
        if isinstance(found, Address):
            return Answer(303, str(found))
        project, stamp = self.reader.root.name, self.reader.read_at
        return Answer(200, self._pages.whole(found, at, project, stamp, list(dict.fromkeys(warnings))))

    def _citation(self, at: Address, form: Mapping[str, str], warnings: list[str]) -> Answer:
        try:
            found = _load("citing", "cited")(self.reader, at, form) | {
                "warnings": list(dict.fromkeys(warnings))
            }
        except EvalciteError as error:
            found = {"error": str(error)}
        return Answer(200, json.dumps(found), "application/json")


def _load(module: str, name: str) -> Callable[..., Any]:
    function: Callable[..., Any] = getattr(import_module(f"evalcite.features.view.{module}"), name)
    return function


def _failure(message: str) -> Page:
    return Page(words.CANNOT_SHOW(), "failure", {"message": message})


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.messages, self._thread = list[str](), threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self.messages.append(record.getMessage())


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """Those that a command would print."""
    logger, collector = logging.getLogger("evalcite"), _Collector()
    logger.addHandler(collector)
    try:
        yield collector.messages
    finally:
        logger.removeHandler(collector)
