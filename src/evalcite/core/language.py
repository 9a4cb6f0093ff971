"""Phrases that exist in both languages, and the choice between them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal, NamedTuple

Language = Literal["en", "zh"]

VARIABLE = "EVALCITE_LANG"

_chosen: ContextVar[str | None] = ContextVar("language", default=None)
_for_programs: ContextVar[bool] = ContextVar("for_programs", default=False)


class Phrase(NamedTuple):
    """Call it with its fields to get it in the current language."""

    en: str
    zh: str

    def __call__(self, **fields: object) -> str:
        return (self.zh if current() == "zh" else self.en).format(**fields)


def worded(en: str, zh: str) -> str:
    """An error or a warning, or a part of one, in the current language. Not for use at import."""
    return zh if messages_are_chinese() else en


def messages_are_chinese() -> bool:
    return _code() == "zh" and not _for_programs.get()


def current() -> Language:
    if (code := _code()) not in ("en", "zh"):
        from evalcite.core.errors import InputError  # That module imports this one.

        # English: nothing says what else the user reads.
        raise InputError(f"there is no language `{_name()}`. Give --lang or EVALCITE_LANG as `en` or `zh`.")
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


def write_for_programs(is_wanted: bool) -> bool:
    """Keep errors and warnings in English for the rest of this context, since JSON quotes them."""
    _for_programs.set(is_wanted)
    return is_wanted


@contextmanager
def storing_errors() -> Iterator[None]:
    """Likewise within a block whose errors are stored. Its progress is still in the current language."""
    token = _for_programs.set(True)
    try:
        yield
    finally:
        _for_programs.reset(token)


def _name() -> str:
    return _chosen.get() or os.environ.get(VARIABLE) or "en"


def _code() -> str:
    return _name().lower().replace("_", "-").partition("-")[0]


COMMA = Phrase(", ", "，")
SPACE = Phrase(" ", "")
"""Between two sentences."""
SEMICOLON = Phrase("; ", "；")
LABELLED = Phrase("{label}: {text}", "{label}：{text}")
ASIDE = Phrase(" ({text})", "（{text}）")
