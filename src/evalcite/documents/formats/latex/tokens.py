"""LaTeX as a stream of tokens, from which a command takes its arguments as it does in TeX.

A macro may open what another closes, so there is no tree to parse before the macros are expanded.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.findings import Unread, on_line

MOST_TOKENS = 2_000_000
END_OF_FILE = "\0"

_TOKEN = re.compile(
    r"[^\\{}\[\]$%&#^_~\n]+"
    r"|\\(?:begin|end) ?\{[\w*@ -]{1,40}\}"
    r"|\\(?:verb\*?|lstinline(?:\[[^\]\n]{0,200}\])?)([^\w\s{\[]).{0,400}?\1"
    r"|\\(?:url|href|path|nolinkurl)\{[^{}\n#]{0,2000}(?:#[^\d{}\n][^{}\n]{0,400})?\}"
    r"|\\(?:[a-zA-Z@]+|.)"
    r"|%[^\n]*(?:\n[ \t]*+(?!\n))?"
    r"|\n\s*|\$\$|#+\d?|.",
    re.DOTALL,
)
_SPECIAL = frozenset("\\{}[]$%&#^_~\n\0")


class Token(NamedTuple):
    text: str
    """As it is written, so that the tokens of a listing add up to the listing."""
    line: int
    file: str
    depth: int = 0
    """How many macros, one within another, produced it."""

    @property
    def is_text(self) -> bool:
        return self.text[0] not in _SPECIAL

    @property
    def is_blank(self) -> bool:
        """True for spaces, comments and the end of a line, but not for the end of a paragraph."""
        return self.text[0] == "%" or (self.text.isspace() and self.text.count("\n") < 2)

    def saying(self, text: str) -> "Token":
        return Token(text, self.line, self.file, self.depth)


def tokenize(text: str, file: str = "") -> Iterator[Token]:
    line = 1
    for found in _TOKEN.finditer(text):
        yield Token(piece := found[0], line, file)
        line += piece.count("\n")


def written(tokens: Sequence[Token] | None) -> str:
    return "".join(token.text for token in tokens or () if token.text[0] != "%").strip()


class Stream:
    def __init__(self, name: str) -> None:
        self.unread: list[Unread] = []
        self._name = name
        self._ahead: list[Token] = []
        """The next token is the last."""
        self._count = 0

    def push(self, tokens: Sequence[Token]) -> None:
        self._count += len(tokens) + 1
        if self._count > MOST_TOKENS:
            raise self.too_large()
        self._ahead += reversed(tokens)

    def too_large(self) -> InputError:
        message = worded(
            f"with its macros and inputs it comes to over {MOST_TOKENS:,} tokens.",
            f"展开宏和所包含的文件后，它超过 {MOST_TOKENS:,} 个记号。",
        )
        return InputError(
            worded(
                f"{message} Name its parts one by one, or mend what repeats itself.",
                f"{message}请逐个指定它的各部分，或修正不断重复的内容。",
            ),
            self._name,
        )

    def pop(self) -> Token | None:
        return self._ahead.pop() if self._ahead else None

    def peek(self) -> str:
        return self._ahead[-1].text if self._ahead else END_OF_FILE

    def report(self, at: Token, problem: str) -> None:
        """Note a part that is not read."""
        self.unread.append(Unread(at.file, on_line(at.line, problem)))

    def match(self, pattern: re.Pattern[str]) -> str:
        """Takes what the pattern finds at the start of the text that comes next, even after spaces."""
        blanks = self._blanks()
        if not (found := pattern.match(self.peek())) or not found[0]:
            self._ahead += reversed(blanks)
            return ""
        token = self._ahead.pop()
        if rest := token.text[found.end() :]:
            self._ahead.append(token.saying(rest))
        return found[0]

    def argument(self) -> list[Token]:
        """A group without its braces, or else one command or character."""
        self._blanks()
        if self.peek() == "{":
            opening = self._ahead.pop()
            if (group := self._until("}")) is None:
                self.report(
                    opening,
                    worded(
                        "a `{` is never closed, so what follows may be misread. Close it.",
                        "有一个 `{` 没有闭合，其后的内容可能读错。请闭合它。",
                    ),
                )
            return group or []
        if self.peek()[0] in "}&\n\0":
            return []
        token = self._ahead.pop()
        if not token.is_text:
            return [token]
        text = token.text.lstrip()
        self._ahead += [token.saying(text[1:])] if text[1:] else []
        return [token.saying(text[0])]

    def optional(self) -> list[Token] | None:
        blanks = self._blanks()
        if self.peek() == "[":
            blanks.append(self._ahead.pop())
            if (group := self._until("]")) is not None:
                return group
        self._ahead += reversed(blanks)
        return None

    def before(self, end: str) -> list[Token]:
        """All up to a token that starts with `end`, which is left, as is the end of the file."""
        taken = []
        while self.peek() != END_OF_FILE and not self.peek().startswith(end):
            taken.append(self._ahead.pop())
        return taken

    def _blanks(self) -> list[Token]:
        taken = []
        while self._ahead and self._ahead[-1].is_blank:
            taken.append(self._ahead.pop())
        return taken

    def _until(self, closer: str) -> list[Token] | None:
        """Takes nothing if the closer does not come."""
        taken, depth = list[Token](), 0
        while depth >= 0 and (text := self.peek()) != END_OF_FILE:
            token = self._ahead.pop()
            if text == closer and not depth:
                return taken
            taken.append(token)
            depth += (text == "{") - (text == "}")
        self.push(taken)
        return None
