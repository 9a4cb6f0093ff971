"""Find the names of tracks, metrics and strata in text, under any of their aliases."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from evalcite.documents.text import normalised

_JOINT = re.compile(r"[\s_-]+")


class NameInText(NamedTuple):
    start: int
    end: int
    text: str
    names: frozenset[str]
    """What it may stand for."""
    certain: bool = True
    """False for an everyday word, which can confirm a citation but not contradict one."""


class Names:
    """Case, and the choice of space, hyphen or underscore, make no difference. The longest name wins."""

    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        self._meanings: dict[str, set[str]] = {}
        spellings = set()
        for name, others in aliases.items():
            for spelling in filter(key, map(normalised, (name, *others))):
                self._meanings.setdefault(key(spelling), set()).add(name)
                spellings.add(spelling)
        ordered = sorted(spellings, key=lambda spelling: (-len(spelling), spelling))
        self._keys = {spelling: key(spelling) for spelling in ordered}
        self.find = cache(self._find)

    def _find(self, text: str) -> list[NameInText]:
        """Only the names that may occur go into the pattern, as a metrics file can have very many."""
        letters = key(text)
        if not (present := [spelling for spelling, own in self._keys.items() if own in letters]):
            return []
        return [
            NameInText(*found.span(), found[0], frozenset(self._meanings[key(found[0])]))
            for found in re.finditer("|".join(map(_pattern, present)), text, re.IGNORECASE | re.ASCII)
            if not _is_article(found[0], text, found.start())
        ]


def key(name: str) -> str:
    return _JOINT.sub("", name).lower()


def _pattern(spelling: str) -> str:
    """Chinese has no word boundaries, so only a name's Latin ends need one."""
    body = r"[\s_-]?".join(map(re.escape, filter(None, _JOINT.split(spelling))))
    before = r"(?<![\w@.])" if spelling[0].isascii() else ""
    after = r"(?![\w@]|[.-]\d)" if spelling[-1].isascii() else ""
    return before + body + after


def _is_article(word: str, text: str, at: int) -> bool:
    """Tracks are sometimes called `a` and `b`."""
    return word.lower() == "a" and text[at + 1 : at + 2] == " " and (word == "a" or at == 0)
