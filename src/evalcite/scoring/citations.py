"""The citations in a reply's text."""

import re
import sys
import unicodedata
from collections.abc import Container
from typing import NamedTuple

from evalcite.scoring.matching import substitute
from evalcite.scoring.patterns import lazy
from evalcite.scoring.response import Response

_BRACKETS = lazy(r"[\[［【]\^?([^\[\]［］【】\n]{1,200})[\]］】]")
_SOURCE = r"(?:\^|(?:id|doc(?:ument)?|source|ref|citation|chunk|来源|文档|资料|引用|参考)[\s:：_#-]{0,2})"
# `[1]`, `[1, 3]`, `[ID:2]`, `[source: hr 7]`, `【4:0†a.pdf】`, `[1](url)` and `##2$$`
_MARK = lazy(
    rf"[\[［【]{{1,2}}(?:{_SOURCE}?\d{{1,3}}(?:[-–,，、;]\s?{_SOURCE}?\d{{1,3}}){{0,20}}"
    rf"|{_SOURCE}[^\[\]【】\n]{{0,80}}?\d[^\[\]【】\n]{{0,80}}+(?<=\w)|[\d:]{{1,9}}†[^\[\]【】\n]{{0,80}})"
    r"[\]］】]{1,2}(?!\{)(?:\([^()\s]{1,500}\))?"
    r"|##\d{1,3}\$\$|<sup>\[\d{1,3}\]</sup>",
    re.IGNORECASE,
)
_ONLY_A_BRACKET = lazy(r"[\s*]*+[\[［【]++[^\[\]【】]*+[\]］】]++[ *]*+(?:[.,。，\n]|$)")


class Citations(NamedTuple):
    response: Response
    chunks: Container[str] = ()
    """The ids that a citation may name."""
    numbered: bool = False
    """Whether marks such as `[1]` and `[ID:2]` are citations, though they name no chunk."""

    def cited(self) -> list[str]:
        brackets = _BRACKETS.finditer(self.response.text)
        names = (name for bracket in brackets for name in self._names(bracket))
        return [sys.intern(name) for name in names if self._is_chunk(name) or (name and " " not in name)]

    def removed_from(self, text: str) -> str:
        """So that `[hr_012]` is never the answer 12. A text that is only `[42]` keeps its number."""
        text = substitute(_BRACKETS, self._unless_cited, text)
        if not self.numbered:
            return text
        kept = alone.end() if (alone := _ONLY_A_BRACKET.match(text)) else 0
        return substitute(_MARK, lambda mark: mark[0] if mark.start() < kept else " ", text)

    def _unless_cited(self, bracket: re.Match[str]) -> str:
        return " " if any(map(self._is_chunk, self._names(bracket))) else bracket[0]

    def _names(self, bracket: re.Match[str]) -> list[str]:
        inside = unicodedata.normalize("NFKC", bracket[1]).strip()
        whole = [name for name in (bracket[1], inside) if self._is_chunk(name)][:1]
        return whole or [name.strip() for name in re.split("[,;、]", inside)]

    def _is_chunk(self, name: str) -> bool:
        """Without a corpus the suite knows only the gold ids, and the response names the others."""
        return name in self.chunks or name in self.response.retrieved or name in (self.response.cited or ())
