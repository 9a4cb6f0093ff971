"""The lines of a JSON file on which its strings stand, which the parser does not tell."""

import json
import re
from collections.abc import Sequence

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"')


class StringFinder:
    """Finds values of one key that are text, or lists of text, in the order in which the file has them."""

    def __init__(self, text: str, key: str) -> None:
        """`key` is a pattern."""
        string = _STRING.pattern
        self._values = re.finditer(rf'"{key}"\s*:\s*({string}|\[(?:\s*{string}\s*,?)*+\s*\])', text)
        self._text, self._line, self._counted = text, 1, 0

    def locate(self, value: str | Sequence[str]) -> list[tuple[int, str]]:
        """Each string of the next value that equals this one, after its line. LookupError if none does."""
        found = next((each for each in self._values if json.loads(each[1], strict=False) == value), None)
        if not found:
            raise LookupError(value)
        lines = []
        for string in _STRING.finditer(self._text, *found.span(1)):
            self._line += self._text.count("\n", self._counted, string.start())
            self._counted = string.start()
            lines.append(self._line)
        return list(zip(lines, [value] if isinstance(value, str) else value, strict=True))
