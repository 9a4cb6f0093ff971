"""Phrases that exist in both languages, and the choice between them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple

from evalcite.core.errors import InputError

Language = Literal["en", "zh"]

VARIABLE = "EVALCITE_LANG"

_chosen: ContextVar[str | None] = ContextVar("language", default=None)


class Phrase(NamedTuple):
    """Call it with its fields to get it in the current language."""

    en: str
    zh: str

    def __call__(self, **fields: object) -> str:
        return (self.zh if current() == "zh" else self.en).format(**fields)


def worded(en: str, zh: str) -> str:
    """An error or a warning, or a part of one, in the current language. Not for use at import."""
    return zh if current() == "zh" else en


def current() -> Language:
    name = _chosen.get() or os.environ.get(VARIABLE) or "en"
    code = name.lower().replace("_", "-").partition("-")[0]
    if code not in ("en", "zh"):
        raise InputError(f"there is no language `{name}`. Give --lang or EVALCITE_LANG as `en` or `zh`.")
    return "zh" if code == "zh" else "en"


def choose(language: str | None) -> str | None:
    """Use a language for the rest of this context. None keeps the current one."""
    if language:
        _chosen.set(language)
        current()
    return language


@contextmanager
def speaking(language: str | None) -> Iterator[None]:
    """Use a language within the block. None keeps the current one."""
    token = _chosen.set(language or _chosen.get())
    try:
        current()
        yield
    finally:
        _chosen.reset(token)


COMMA = Phrase(", ", "，")
SPACE = Phrase(" ", "")
"""Between two sentences."""
SEMICOLON = Phrase("; ", "；")
LABELLED = Phrase("{label}: {text}", "{label}：{text}")
ASIDE = Phrase(" ({text})", "（{text}）")
