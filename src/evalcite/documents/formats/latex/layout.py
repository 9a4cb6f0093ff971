"""The groups that are open at a place in LaTeX, and the paragraph, cell or note that its text goes into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from evalcite.core.errors import InputError, Place
from evalcite.core.language import worded
from evalcite.documents.blocks import Block, Role, Span
from evalcite.documents.formats.latex.tabular import Tabular
from evalcite.documents.formats.latex.tokens import END_OF_FILE, Stream, Token
from evalcite.documents.formats.spans import Spans

_MOST_DEPTH = 250
_END_OF_ARGUMENT = "\0}"


@dataclass(slots=True)
class Group:
    """What holds from an opening brace, `$` or `\\begin` to its end."""

    closer: str
    out: Spans | None = None
    """Where text goes, if not into the running paragraph."""
    role: Role = "body"
    depth: int = 0
    is_bold: bool = False
    in_code: bool = False
    in_math: bool = False
    tabular: Tabular | None = None
    then: Callable[[], None] | None = None
    note: str = ""
    """The label of the footnote that it is the text of."""
    environment: str = ""
    """Its name, if it is an environment or a box."""


class Layout:
    def __init__(self, stream: Stream, name: str) -> None:
        self.blocks: list[Block] = []
        self.at = Token(END_OF_FILE, 1, "")
        """The token that is being read."""
        self._stream, self._name = stream, name
        self._groups = [Group("")]
        self._paragraph = Spans()

    @property
    def group(self) -> Group:
        return self._groups[-1]

    @property
    def note(self) -> str:
        """The label of the footnote that is being read, if any."""
        return next((group.note for group in reversed(self._groups) if group.note), "")

    @property
    def environments(self) -> list[str]:
        """Those that are open, innermost first."""
        return [group.environment for group in reversed(self._groups) if group.environment]

    def finish(self) -> list[Block]:
        self._close_from(1)
        self.end_paragraph()
        return self.blocks

    def open(self, closer: str, then: Callable[[], None] | None = None) -> Group:
        if len(self._groups) > _MOST_DEPTH:
            message = worded(
                f"over {_MOST_DEPTH} groups are open here. Close the braces and environments above.",
                f"此处未闭合的分组超过 {_MOST_DEPTH} 个。请闭合上文的花括号和环境。",
            )
            raise InputError(message, Place(self.at.file or self._name, self.at.line))
        at = self.group
        group = Group(closer, at.out, at.role, at.depth, at.is_bold, at.in_code, at.in_math, at.tabular, then)
        self._groups.append(group)
        return group

    def close(self, closer: str) -> None:
        """Groups that were left open within it end too. A stray brace ends nothing."""
        for index in range(len(self._groups) - 1, 0, -1):
            if self._groups[index].closer == closer:
                self._close_from(index)
                return
            if closer == "}" and self._groups[index].closer != "$":
                return

    def _close_from(self, index: int) -> None:
        while len(self._groups) > index:
            if self.group.closer.startswith(("end{", "$$")) and not self.group.out:
                self.end_paragraph()
            if then := self._groups.pop().then:
                then()

    def read(self, tokens: Sequence[Token], in_math: bool = False) -> Group:
        """Makes an argument the next thing to be read, as a group that a stray brace cannot end."""
        self._stream.push([*tokens, self.at.saying(_END_OF_ARGUMENT)])
        group = self.open(_END_OF_ARGUMENT)
        group.in_math = in_math
        return group

    def read_apart(self, tokens: Sequence[Token], then: Callable[[Spans], None]) -> Group:
        """The same, and its text is given to `then` and not to the paragraph."""
        group, out = self.read(tokens), Spans()
        group.out, group.tabular, group.then = out, None, lambda: then(out)
        group.is_bold = group.in_code = False
        out.file = self.at.file
        return group

    def out(self) -> Spans:
        """A passage stands in one file, so a paragraph ends where another file starts."""
        if not (out := self.group.out):
            if self._paragraph.file != self.at.file:
                self.end_paragraph()
            out = self._paragraph
        if not out.line:
            out.file = self.at.file
        return out

    def write(self, text: str) -> None:
        group, out = self.group, self.out()
        out.write(text, self.at.line if out.file == self.at.file else out.line, group.in_code, group.is_bold)

    def add(self, span: Span) -> None:
        self.out().add(span)

    def end_paragraph(self) -> None:
        if self.group.closer == "$":
            self._groups.pop()
        group = self.group
        if group.out:
            group.out.add(Span("wrap", "", self.at.line))
        elif self._paragraph.spans:
            self.blocks.append(self._paragraph.paragraph(group.role, depth=group.depth))
            self._paragraph = Spans()
