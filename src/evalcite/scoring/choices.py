"""The option that a reply chooses, in a multiple-choice case."""

import re
import unicodedata

# A capital that stands alone, and is not the word "A" or "I".
_LETTER = r"(?<![A-Za-z0-9'’])(?![AI] (?!is\b|or\b|and\b|because\b)[a-z])([A-Z])(?![A-Za-z0-9'’]|\.[A-Z]\.)"
_ALSO = r"(\)?\s*(?:or|and|/|、|或者?|和)\s*\(?[A-Z](?![A-Za-z0-9]))?"
_DECLARED = re.compile(
    r"(?:(?i:\banswer(?: is| would be)?(?: option)?)|答案(?:应该?)?[是为]?(?:选项)?"
    r"|(?<!不)(?<!不能|不应)选择?|\\boxed)"
    rf"[\s:*(\[{{【]*{_LETTER}{_ALSO}(?!\)?\s*(?:is (?:wrong|incorrect|not)|是?[错不]))"
)
_LEADING = re.compile(r"\W*([A-Za-z])[ \t]*(?:[):*\n]|\.(?![A-Za-z]\.)|$)")
_ANYWHERE = re.compile(_LETTER + _ALSO)


def choice(text: str) -> str:
    """In lower case. Empty if there is none, or if the reply hedges between two."""
    text = unicodedata.normalize("NFKC", text).strip()
    found = _DECLARED.findall(text)
    if not found and (leading := _LEADING.match(text)):
        return leading[1].lower()
    letter, another = (found or _ANYWHERE.findall(text) or [("", "")])[-1]
    return "" if another else str(letter).lower()
