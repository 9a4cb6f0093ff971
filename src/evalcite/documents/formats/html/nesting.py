"""Refuse HTML or Markdown that nests so deeply that parsing it would seem to hang."""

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
    long_lines = (line for line in html.split("\n") if len(line) > _MOST_OPEN)
    # A terminal's colour code has a bracket too.
    if any(line.count("[") - line.count("]") - line.count("\x1b[") > _MOST_OPEN for line in long_lines):
        raise InputError(
            worded(
                f"a line leaves over {_MOST_OPEN:,} square brackets open. Close or remove them.",
                f"有一行未闭合的方括号超过 {_MOST_OPEN:,} 个。请闭合或删除它们。",
            ),
            name,
        )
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
