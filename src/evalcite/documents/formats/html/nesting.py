"""Refuse HTML that nests so deeply that parsing it would seem to hang."""

import re

from evalcite.core.errors import InputError
from evalcite.core.language import worded

_MOST_OPEN = 5000
# Those whose end tag may be left out, such as `p` and `td`, close each other and do not nest.
_NESTING = re.compile(
    r"<(/?)(?:div|table|[uod]l|pre|section|article|figure|blockquote|center|details|su[bp])\b",
    re.IGNORECASE,
)


def refuse_deep(html: str, name: str) -> None:
    depth = 0
    for closes in _NESTING.findall(html):
        depth = max(depth + (-1 if closes else 1), 0)
        if depth > _MOST_OPEN:
            raise InputError(
                worded(
                    f"over {_MOST_OPEN:,} elements are open at once. Add their end tags.",
                    f"同时未闭合的元素超过 {_MOST_OPEN:,} 个。请补上结束标签。",
                ),
                name,
            )
