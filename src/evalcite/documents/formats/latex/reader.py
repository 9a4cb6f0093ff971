"""Turn expanded LaTeX into paragraphs, tables and footnotes."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from evalcite.core.errors import InputError, Place
from evalcite.documents.blocks import Block, Paragraph, Role, Span
from evalcite.documents.document import Definition, Document
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.formats.captions import with_captions
from evalcite.documents.formats.latex import commands
from evalcite.documents.formats.latex.macros import Expander, Macro
from evalcite.documents.formats.latex.tabular import Entry, Tabular
from evalcite.documents.formats.latex.tokens import END_OF_FILE, Token, tokenize, written
from evalcite.documents.formats.spans import Spans, footnote
from evalcite.documents.text import OPAQUE

_MOST_DEPTH = 250
_END_OF_ARGUMENT = "\0}"
_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "+-": "±"}
_LIGATURE = re.compile("|".join(map(re.escape, _LIGATURES)))
_LENGTH = r"[-+]?[\d.]+(?: ?(?:pt|em|ex|cm|mm|bp|pc|mu|fill?)|in)\b"
_ASSIGNMENT = re.compile(rf" *(?:=? *{_LENGTH}(?: *(?:plus|minus) *{_LENGTH})*|= *-?[\d.]+)")
_LOOSE_SIGN = re.compile(r"^ *([-+]) +")
_NO_TEXT = re.compile(rf"{_LENGTH}|[\d.]*\\\w*(?:width|height)|\w+!\d+(?:!\w+)?|!")
_INLINE_CODE = re.compile(r"\\(?:verb\*?|lstinline(?:\[.*?\])?)(\W)(.*)\1", re.DOTALL)


@dataclass(slots=True)
class _Group:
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


class Reader:
    def __init__(self, raw: RawDocument) -> None:
        self._name = raw.name
        self._source = Expander(raw)
        self._stream = self._source.stream
        self._groups = [_Group("")]
        self._paragraph = Spans()
        self._blocks: list[Block] = []
        self._captions: dict[int, Paragraph] = {}
        self._definitions: list[Definition] = []
        self._notes: list[Paragraph] = []
        """The prose of the footnotes, which follows that of the document."""
        self._marks = 0
        self._waiting_marks: list[str] = []
        self._at = Token(END_OF_FILE, 1, "")

    def document(self) -> Document:
        for token in self._source:
            self._at = token
            self._take(token)
        self._close_from(1)
        self._end_paragraph()
        blocks = [*self._blocks, Paragraph("", "break"), *self._notes] if self._notes else self._blocks
        unread = list(dict.fromkeys(self._stream.unread))
        return Document(blocks, self._definitions, unread=unread, included=self._source.inputs.included)

    def _take(self, token: Token) -> None:
        text, group = token.text, self._groups[-1]
        match text[0]:
            case "\\":
                self._command(text[1:])
            case "{":
                self._open("}")
            case "}" | "\0":
                self._close(text)
            case "\n" if text.count("\n") > 1 or group.role == "code":
                self._end_paragraph()
            case "\n":
                self._add(Span("wrap", "", token.line))
            case "%":
                self._comment(text.lstrip("%").strip())
            case "$":
                self._math(text)
            case "&" if group.tabular and group.closer.startswith("end{"):
                group.tabular.rows[-1].append(Entry(token))
                self._start_cell(group.tabular)
            case "&" | "~":
                self._write(" ")
            case "^" | "_" if group.in_math:
                self._script(text == "^")
            case _ if group.in_math:
                is_operand = re.search(r"[\w)%] ?$", self._out().tail[-2:].replace(" ", "|"))
                self._write(text if is_operand else _LOOSE_SIGN.sub(r"\1", text))
            case _:
                self._write(text if group.in_code else _LIGATURE.sub(lambda at: _LIGATURES[at[0]], text))

    def _command(self, name: str) -> None:
        group, arguments = self._groups[-1], self._source.arguments
        if name in commands.TEMPLATES:
            self._source.use(_template(name), self._at._replace(depth=self._at.depth - 1))
        elif name in commands.SETTINGS:
            arguments(commands.SETTINGS[name])
        elif name in commands.BOLD or name in commands.NOT_BOLD:
            group.is_bold = name in commands.BOLD
        elif name in commands.HEADINGS:
            self._heading(commands.HEADINGS[name], arguments("*[{")[1])
        elif name in commands.RULES:
            arguments(commands.RULES[name])
            if group.tabular:
                group.tabular.rule()
        elif name in commands.ACCENTS:
            letter = written(self._stream.argument()).lstrip("\\")
            self._write(unicodedata.normalize("NFC", letter + commands.ACCENTS[name]) if letter else name)
        elif name.startswith(("begin{", "begin {")):
            self._begin(name.partition("{")[2][:-1])
        elif name.startswith(("end{", "end {")):
            self._close(name.replace(" {", "{"))
        elif name.startswith(("url{", "href{", "path{", "nolinkurl{")):
            self._link(name.partition("{")[2][:-1], is_shown=not name.startswith("href"))
        elif code := _INLINE_CODE.fullmatch(self._at.text):
            self._add(Span("literal", code[2], self._at.line, in_code=True))
        elif commands.CITE.fullmatch(name):
            for key in written(arguments("*[[{")[2]).split(","):
                self._add(Span("link", f"cite:{key.strip()}", self._at.line))
        else:
            self._structure(name)

    def _structure(self, name: str) -> None:
        group, arguments = self._groups[-1], self._source.arguments
        match name:
            case "\\" | "tabularnewline" | "cr":
                self._new_line()
            case "newline":
                self._add(Span("break", "", self._at.line))
            case "par":
                self._end_paragraph()
            case "item":
                self._end_paragraph()
                if label := self._stream.optional():
                    self._stream.push([*map(self._at.saying, "{"), *label, *map(self._at.saying, "}~")])
            case "(" | ")" | "[" | "]":
                self._math("$" if name in "()" else "$$")
            case "ensuremath":
                self._read(self._stream.argument(), in_math=True)
            case "textsuperscript" | "textsubscript":
                self._script(name == "textsuperscript")
            case "tt" | "ttfamily":
                group.in_code = True
            case "url" | "href":
                self._link(self._source.name(self._stream.argument()), is_shown=name == "url")
            case "caption":
                self._caption(arguments("*[{")[1])
            case "footnote" | "tablefootnote" | "footnotemark" | "footnotetext":
                self._footnote(name)
            case "multicolumn" | "multirow" | "multirowcell":
                self._spanning(name)
            case "endfirsthead" | "endhead" | "endfoot" | "endlastfoot" if group.tabular:
                group.tabular.end_part(name)
                self._start_cell(group.tabular)
            case "," if self._out().tail[-1:].isdigit() and re.match(r"\d{3}(?!\d)", self._stream.peek()):
                self._write(",")
            case "xspace" | "left" | "right" | "fi":
                pass
            case _ if name in commands.symbols():
                self._write(commands.symbols()[name])
            case _:
                self._unknown(name)

    def _unknown(self, name: str) -> None:
        """Its options and lengths are dropped. Its other arguments are text, kept apart from each other."""
        if name in commands.LENGTHS and (factor := re.search(r"-?[\d.]+$", self._out().tail)):
            self._out().erase(len(factor[0]))
        if self._groups[-1].in_math or self._stream.match(_ASSIGNMENT):
            return
        if self._stream.peek() == "[" and name != "twocolumn":
            self._stream.optional()
        shown: list[Token] = []
        while self._stream.peek() == "{":
            if not _NO_TEXT.fullmatch(written(argument := self._stream.argument())):
                shown += [*map(self._at.saying, " {" if shown else "{"), *argument, self._at.saying("}")]
        self._stream.push(shown)

    # Groups

    def _open(self, closer: str, then: Callable[[], None] | None = None) -> _Group:
        if len(self._groups) > _MOST_DEPTH:
            message = f"over {_MOST_DEPTH} groups are open here. Close the braces and environments above."
            raise InputError(message, Place(self._at.file or self._name, self._at.line))
        at = self._groups[-1]
        group = _Group(
            closer, at.out, at.role, at.depth, at.is_bold, at.in_code, at.in_math, at.tabular, then
        )
        self._groups.append(group)
        return group

    def _close(self, closer: str) -> None:
        """Groups that were left open within it end too. A stray brace ends nothing."""
        for index in range(len(self._groups) - 1, 0, -1):
            if self._groups[index].closer == closer:
                self._close_from(index)
                return
            if closer == "}" and self._groups[index].closer != "$":
                return

    def _close_from(self, index: int) -> None:
        while len(self._groups) > index:
            if self._groups[-1].closer.startswith(("end{", "$$")) and not self._groups[-1].out:
                self._end_paragraph()
            if then := self._groups.pop().then:
                then()

    def _read(self, tokens: Sequence[Token], in_math: bool = False) -> _Group:
        self._stream.push([*tokens, self._at.saying(_END_OF_ARGUMENT)])
        group = self._open(_END_OF_ARGUMENT)
        group.in_math = in_math
        return group

    def _read_apart(self, tokens: Sequence[Token], then: Callable[[Spans], None]) -> _Group:
        group, out = self._read(tokens), Spans()
        group.out, group.tabular, group.then = out, None, lambda: then(out)
        group.is_bold = group.in_code = False
        out.file = self._at.file
        return group

    def _math(self, sign: str) -> None:
        """A displayed formula is a listing, since its numbers are mostly not results."""
        group = self._groups[-1]
        if group.closer in ("$", "$$"):
            self._close(group.closer)
            self._stream.push([self._at.saying("$")] if len(sign) > len(group.closer) else [])
        elif sign == "$":
            self._open(sign).in_math = True
        elif not group.out:
            self._end_paragraph()
            group = self._open(sign)
            group.in_math, group.role = True, "code"

    def _script(self, is_raised: bool) -> None:
        around = self._groups[-1]
        group = self._read_apart(
            self._stream.argument(), lambda it: self._out().add_script(it.spans, is_raised)
        )
        group.in_math, group.is_bold = around.in_math, around.is_bold

    def _begin(self, name: str) -> None:
        kind, closer = name.rstrip("*"), f"end{{{name}}}"
        if name in commands.UNSEEN or name in self._source.listings:
            self._verbatim(name)
            return
        is_inline = self._groups[-1].in_math
        if not is_inline:
            self._end_paragraph()
        if name in commands.ENVIRONMENTS or not (is_inline or kind in commands.FORMULAS):
            self._source.arguments(commands.ENVIRONMENTS.get(name, "["))
        start = len(self._blocks)
        group = self._open(closer, lambda: self._give_captions(start))
        group.tabular = None
        if name in commands.TABULARS or (name == "array" and group.role != "code"):
            tabular = group.tabular = Tabular(self._at)
            group.then, group.in_math = lambda: self._end_tabular(tabular, start), name == "array"
            self._start_cell(tabular)
        elif kind in commands.LISTS:
            group.role, group.depth = "item", group.depth + 1
        elif kind in commands.FORMULAS or kind in commands.PSEUDOCODE:
            group.role, group.in_math = "code", kind in commands.FORMULAS
        elif kind == "abstract":
            self._blocks.append(Paragraph("Abstract", "heading", 2, line=self._at.line, file=self._at.file))

    def _verbatim(self, name: str) -> None:
        opening, end = self._at, f"\\end{{{name}}}"
        if name in ("lstlisting", "Verbatim", "minted") or self._stream.peek() == "[":
            self._source.arguments(commands.ENVIRONMENTS.get(name, "[" * (self._stream.peek() == "[")))
        body = self._stream.before(end)
        if self._stream.peek() != end:
            self._stream.report(opening, f"`{opening.text}` never ends. Add `{end}`.")
        if name not in commands.UNSEEN and body:
            self._end_paragraph()
            lines = enumerate("".join(token.text for token in body).split("\n"), body[0].line)
            file = opening.file
            self._blocks += [
                Paragraph(text, "code", line=at, file=file) for at, text in lines if text.strip()
            ]

    # Text

    def _out(self) -> Spans:
        """A passage stands in one file, so a paragraph ends where another file starts."""
        if not (out := self._groups[-1].out):
            if self._paragraph.file != self._at.file:
                self._end_paragraph()
            out = self._paragraph
        if not out.line:
            out.file = self._at.file
        return out

    def _write(self, text: str) -> None:
        group, out = self._groups[-1], self._out()
        out.write(
            text, self._at.line if out.file == self._at.file else out.line, group.in_code, group.is_bold
        )

    def _add(self, span: Span) -> None:
        self._out().add(span)

    def _link(self, address: str, is_shown: bool) -> None:
        address = address.replace("\\", "")
        self._add(Span("link", address, self._at.line))
        if is_shown:
            self._add(Span("text", address or OPAQUE, self._at.line, in_code=True))

    def _comment(self, text: str) -> None:
        """One that follows a row's `\\\\` belongs to that row."""
        if not text or self._at.file.endswith(".sty"):
            return
        span, tabular = Span("comment", text, self._at.line), self._groups[-1].tabular
        if tabular and len(tabular.rows) > 1 and tabular.rows[-1][0].start.line == span.line:
            is_new_row = len(tabular.rows[-1]) == 1
            (tabular.rows[-2][-1] if is_new_row else tabular.entry).content.add(span)
        else:
            self._add(span)

    def _end_paragraph(self) -> None:
        if self._groups[-1].closer == "$":
            self._groups.pop()
        group = self._groups[-1]
        if group.out:
            group.out.add(Span("wrap", "", self._at.line))
        elif self._paragraph.spans:
            self._blocks.append(self._paragraph.paragraph(group.role, depth=group.depth))
            self._paragraph = Spans()

    def _heading(self, level: int, tokens: Sequence[Token]) -> None:
        self._end_paragraph()
        self._read_apart(tokens, lambda it: self._blocks.append(it.paragraph("heading", level)))

    def _footnote(self, command: str) -> None:
        label, line = written(self._stream.optional()), self._at.line
        if command == "footnotetext":
            label = label or (self._waiting_marks.pop(0) if self._waiting_marks else "")
        else:
            self._marks += not label
            self._waiting_marks += [str(self._marks)] if command == "footnotemark" and not label else []
            label = label or str(self._marks)
            self._add(Span("marker", label, line))

        def define(note: Spans) -> None:
            definition, prose = footnote(label, line, [note.paragraph("aside")])
            self._definitions += [definition] if label else []
            self._notes += prose

        if command != "footnotemark":
            self._read_apart(self._stream.argument(), define)

    # Tables

    def _start_cell(self, tabular: Tabular) -> None:
        group = self._groups[-1]
        group.out, group.is_bold, group.in_code = tabular.entry.content, False, False

    def _new_line(self) -> None:
        if self._stream.peek().startswith("*"):
            self._source.arguments("*")
        if (option := self._stream.optional()) and not _NO_TEXT.search(written(option)):
            self._stream.push([option[0].saying("["), *option, option[-1].saying("]")])
        group = self._groups[-1]
        if group.tabular and group.closer.startswith("end{"):
            group.tabular.rows.append([Entry(self._at)])
            self._start_cell(group.tabular)
        else:
            self._add(Span("break", "", self._at.line))

    def _spanning(self, command: str) -> None:
        signature = {"multicolumn": "[{{", "multirow": "[{[{[", "multirowcell": "[{["}[command]
        count = re.match(r"-?\d{1,4}", self._source.name(self._source.arguments(signature)[1]))
        if count and (tabular := self._groups[-1].tabular):
            setattr(tabular.entry, "columns" if command == "multicolumn" else "rows", int(count[0]))

    def _end_tabular(self, tabular: Tabular, start: int) -> None:
        """A table of one column is only a way to break lines, often within a cell."""
        table = tabular.table(self._groups[-1].depth)
        if table.rows and len(table.rows[0]) > 1:
            self._blocks.append(table)
            self._give_captions(start)
            return
        for (cell,) in table.rows:
            self._out().extend([*cell.spans, Span("break", "", cell.line)])

    def _caption(self, tokens: Sequence[Token]) -> None:
        def keep(caption: Spans) -> None:
            if caption.line:
                self._blocks.append(paragraph := caption.paragraph("aside"))
                self._captions[id(paragraph)] = paragraph

        self._end_paragraph()
        self._read_apart(tokens, keep)

    def _give_captions(self, start: int) -> None:
        self._blocks[start:] = with_captions(self._blocks[start:], self._captions)


@cache
def _template(name: str) -> Macro:
    signature, body = commands.TEMPLATES[name]
    return Macro(signature, list(tokenize(body)))
