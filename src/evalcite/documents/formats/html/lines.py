"""Carry line numbers through a parser that keeps no positions.

Each is written into the source in binary, in tabs and spaces between two form feeds. To an HTML parser that
is white space wherever it stands, so it changes no element's place in the tree.
"""

import re
from collections.abc import Iterator

_EMPTY_COMMENT = re.compile("<!---?>")
_MARK = re.compile("\f([ \t]+)\f")
_TO_BLANKS, _TO_BITS = str.maketrans("01", " \t"), str.maketrans(" \t", "01")


def marked(html: str, first: int) -> str:
    """With a mark at the start of each line and of each comment, and after each tag."""
    lines = []
    for number, line in enumerate(_EMPTY_COMMENT.sub("", html).replace("\f", " ").split("\n"), first):
        mark = f"\f{number:b}\f".translate(_TO_BLANKS)
        lines.append(mark + line.replace(">", f">{mark}").replace("<!--", f"<!--{mark}"))
    return "\n".join(lines)


def pieces(text: str, line: int) -> Iterator[tuple[int, str]]:
    """The text between the marks, with its lines. `line` is that of any text before the first mark."""
    parts = _MARK.split(text)
    if parts[0]:
        yield line, parts[0]
    for bits, part in zip(parts[1::2], parts[2::2], strict=True):
        yield int(bits.translate(_TO_BITS), 2), part


def unmarked(text: str) -> str:
    return _MARK.sub("", text)
