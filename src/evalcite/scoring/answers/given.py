"""What each kind of answer shares."""

import re
from typing import NamedTuple

from evalcite.scoring.declared import REACH
from evalcite.scoring.patterns import lazy

BRIEF = 30
"""A clause of up to this many characters is taken for an answer, and a longer one for working."""

_WRAPPER = lazy(r"\\(?:text(?:bf|it|rm)?|math(?:bf|rm)|mbox) ?\{([^{}]*)\}")
_LAYOUT = lazy(r"\*\*|`|\\[()\[\]]|\\(?:left|right|displaystyle)\b|\\(?=[$%])")
_TRAILER = lazy(
    r"(?:\n|(?<=[.。]))[#*\-【 ]{0,6}(?:sources?|references?|confidence"
    r"|(?:参考|引用)(?:资料|文献|来源|文档)?|来源|置信度)"
    r"[* ]{0,3}[:：】\n]",
    re.IGNORECASE,
)


class Given(NamedTuple):
    """An answer as a reply gives it."""

    text: str
    is_right: bool | None
    """None if it cannot be told: `5√3` is no plain number, and `A or B` is no choice."""


def unwrapped(text: str) -> str:
    r"""Without the Markdown and LaTeX that only set type: `**\text{B}**` is `B`."""
    return _LAYOUT.sub("", _WRAPPER.sub(r"\1", _WRAPPER.sub(r"\1", text)))


def ending(text: str) -> str:
    """The end of a text, in which to go by position. A closing list of sources is no part of it."""
    tail = text if len(text) <= REACH else re.sub(r"^[!-~]*", "", text[-REACH:])
    return _TRAILER.split(tail, 1)[0]
