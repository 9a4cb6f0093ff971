"""Where a sentence's clauses part, and whether a word in one is denied."""

import re

from evalcite.reports.prose.quantities import ends_with

FLAGS = re.IGNORECASE | re.ASCII

CONTRAST = r"[;；]|\b(?:but|while|whereas|whilst|though|although|yet|however)\b|而|但|不过|至于"
BREAK = re.compile(rf"{CONTRAST}|,(?!\d)|[，、]|\band\b|并且|以及", FLAGS)
RESPECTIVELY = re.compile(r"\brespectively\b|分别|依次", FLAGS)

_DENIAL = re.compile(
    r"(?:\b(?:not(?! only)|no|never|neither|nor|without|hardly|cannot|fail(?:s|ed)? to|rather than|instead of"
    r"|unlike)\b|n't)(?: +(?!(?:and|but|that|surpris\w+|doubt|wonder)\b)[\w%.'-]+){0,4} +$|\bnon-$"
    r"|(?:(?<!不得)不(?![断少仅但错过同得]|到 ?\d)|不同于|未(?!来)|没(?!想到)|无(?![论需疑])|(?<!除)非(?!常))"
    r"[^，。；：、,;\d]{0,6}$",
    FLAGS,
)


def is_denied(text: str, at: int) -> bool:
    """Whether a negation comes shortly before the offset, in the same clause."""
    return bool(ends_with(_DENIAL, text, at))


def clause_start(text: str, at: int, floor: int = 0, breaks: re.Pattern[str] = BREAK) -> int:
    return max((found.end() for found in breaks.finditer(text, floor, at)), default=floor)


def clause_end(text: str, at: int, ceiling: int, breaks: re.Pattern[str] = BREAK) -> int:
    found = breaks.search(text, at, ceiling)
    return found.start() if found else ceiling
