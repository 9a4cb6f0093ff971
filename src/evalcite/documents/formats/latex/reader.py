"""Turn expanded LaTeX into paragraphs, tables and footnotes."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from evalcite.core.language import worded
from evalcite.documents.blocks import MOST_PLACES, TOO_MANY_PLACES, Paragraph, Passage, Span, with_passages
from evalcite.documents.document import Definition, Document
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.formats.captions import with_captions
from evalcite.documents.formats.latex import commands, footnotes
from evalcite.documents.formats.latex.layout import Layout
from evalcite.documents.formats.latex.macros import Expander, Macro
from evalcite.documents.formats.latex.tabular import OpenCell, Tabular
from evalcite.documents.formats.latex.tokens import Token, tokenize, written
from evalcite.documents.formats.spans import Spans, footnote
from evalcite.documents.text import OPAQUE

_LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘", "+-": "±"}
_LIGATURE = re.compile("|".join(map(re.escape, _LIGATURES)))
_LENGTH = r"[-+]?[\d.]+(?: ?(?:pt|em|ex|cm|mm|bp|pc|mu|fill?)|in)\b"
_ASSIGNMENT = re.compile(rf" *(?:=? *{_LENGTH}(?: *(?:plus|minus) *{_LENGTH})*|= *-?[\d.]+)")
_LOOSE_SIGN = re.compile(r"^ *([-+]) +")
_NO_TEXT = re.compile(rf"{_LENGTH}|[\d.]*\\\w*(?:width|height)|\w+!\d+(?:!\w+)?|!")
_OPENING_BRACE = re.compile(r"\{")
_REFERENCE = "footref:"
_INLINE_CODE = re.compile(r"\\(?:verb\*?|lstinline(?:\[.*?\])?)(\W)(.*)\1", re.DOTALL)


class LatexReader:
    def __init__(self, raw: RawDocument) -> None:
        self._source = Expander(raw)
        self._stream = self._source.stream
        self._layout = Layout(self._stream, raw.name)
        self._captions: dict[int, Paragraph] = {}
        self._definitions: list[Definition] = []
        self._notes: list[Paragraph] = []
        """The prose of the footnotes, which follows that of the document."""
        self._marks = 0
        self._waiting_marks: list[str] = []
        self._keys: dict[str, str] = {}
        """For each `\\label` in a footnote, that footnote's own label."""
        self._texts = 0

    def document(self) -> Document:
        for token in self._source:
            self._layout.at = token
            self._take(token)
        blocks = [*self._layout.finish(), *([Paragraph("", "break"), *self._notes] if self._notes else [])]
        if self._keys:
            blocks = [with_passages(block, self._with_references) for block in blocks]
        unread = list(dict.fromkeys(self._stream.unread))
        return Document(blocks, self._definitions, unread=unread, included=self._source.inputs.included)

    def _take(self, token: Token) -> None:
        text, group = token.text, self._layout.group
        match text[0]:
            case "\\":
                self._command(text[1:])
            case "{":
                self._layout.open("}")
            case "}" | "\0":
                self._layout.close(text)
            case "\n" if text.count("\n") > 1 or group.role == "code":
                self._layout.end_paragraph()
            case "\n":
                self._layout.add(Span("wrap", "", token.line))
            case "%":
                self._comment(text.lstrip("%").strip())
            case "$":
                self._math(text)
            case "&" if group.tabular and group.closer.startswith("end{"):
                group.tabular.rows[-1].append(OpenCell(token))
                self._start_cell(group.tabular)
            case "&" | "~":
                self._layout.write(" ")
            case "^" | "_" if group.in_math:
                self._script(text == "^")
            case _ if group.in_math:
                is_operand = re.search(r"[\w)%] ?$", self._layout.out().tail[-2:].replace(" ", "|"))
                self._layout.write(text if is_operand else _LOOSE_SIGN.sub(r"\1", text))
            case _:
                self._layout.write(
                    text if group.in_code else _LIGATURE.sub(lambda at: _LIGATURES[at[0]], text)
                )

    def _command(self, name: str) -> None:
        group, arguments = self._layout.group, self._source.arguments
        if name in commands.TEMPLATES:
            self._source.use(_template(name), self._layout.at._replace(depth=self._layout.at.depth - 1))
        elif name in commands.SETTINGS:
            arguments(commands.SETTINGS[name])
            if name in footnotes.BOXES and self._stream.match(_OPENING_BRACE):
                self._layout.open("}").environment = name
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
            self._layout.write(
                unicodedata.normalize("NFC", letter + commands.ACCENTS[name]) if letter else name
            )
        elif name.startswith(("begin{", "begin {")):
            self._begin(name.partition("{")[2][:-1])
        elif name.startswith(("end{", "end {")):
            self._layout.close(name.replace(" {", "{"))
        elif name.startswith(("url{", "href{", "path{", "nolinkurl{")):
            self._link(name.partition("{")[2][:-1], is_shown=not name.startswith("href"))
        elif code := _INLINE_CODE.fullmatch(self._layout.at.text):
            self._layout.add(Span("literal", code[2], self._layout.at.line, in_code=True))
        elif commands.CITE.fullmatch(name):
            for key in written(arguments("*[[{")[2]).split(","):
                self._layout.add(Span("link", f"cite:{key.strip()}", self._layout.at.line))
        else:
            self._structure(name)

    def _structure(self, name: str) -> None:
        group, arguments = self._layout.group, self._source.arguments
        match name:
            case "\\" | "tabularnewline" | "cr":
                self._new_line()
            case "newline":
                self._layout.add(Span("break", "", self._layout.at.line))
            case "par":
                self._layout.end_paragraph()
            case "item":
                self._layout.end_paragraph()
                if label := self._stream.optional():
                    self._stream.push(
                        [*map(self._layout.at.saying, "{"), *label, *map(self._layout.at.saying, "}~")]
                    )
            case "(" | ")" | "[" | "]":
                self._math("$" if name in "()" else "$$")
            case "ensuremath":
                self._layout.read(self._stream.argument(), in_math=True)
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
            case "label":
                key = self._source.name(arguments("[{")[1])
                self._keys |= {_REFERENCE + key: self._layout.note} if self._layout.note else {}
            case "footref":
                key = self._source.name(self._stream.argument())
                self._layout.add(Span("marker", _REFERENCE + key, self._layout.at.line))
            case "multicolumn" | "multirow" | "multirowcell":
                self._spanning(name)
            case "endfirsthead" | "endhead" | "endfoot" | "endlastfoot" if group.tabular:
                group.tabular.end_part(name)
                self._start_cell(group.tabular)
            case "," if self._layout.out().tail[-1:].isdigit() and re.match(
                r"\d{3}(?!\d)", self._stream.peek()
            ):
                self._layout.write(",")
            case "xspace" | "left" | "right" | "fi":
                pass
            case _ if name in commands.symbols():
                self._layout.write(commands.symbols()[name])
            case _:
                self._unknown(name)

    def _unknown(self, name: str) -> None:
        """Its options and lengths are dropped. Its other arguments are text, kept apart from each other."""
        if name in commands.LENGTHS and (factor := re.search(r"-?[\d.]+$", self._layout.out().tail)):
            self._layout.out().erase(len(factor[0]))
        if self._layout.group.in_math or self._stream.match(_ASSIGNMENT):
            return
        if self._stream.peek() == "[" and name != "twocolumn":
            self._stream.optional()
        shown: list[Token] = []
        while self._stream.peek() == "{":
            if not _NO_TEXT.fullmatch(written(argument := self._stream.argument())):
                shown += [
                    *map(self._layout.at.saying, " {" if shown else "{"),
                    *argument,
                    self._layout.at.saying("}"),
                ]
        self._stream.push(shown)

    # Formulas and environments

    def _math(self, sign: str) -> None:
        """A displayed formula is a listing, since its numbers are mostly not results."""
        group = self._layout.group
        if group.closer in ("$", "$$"):
            self._layout.close(group.closer)
            self._stream.push([self._layout.at.saying("$")] if len(sign) > len(group.closer) else [])
        elif sign == "$":
            self._layout.open(sign).in_math = True
        elif not group.out:
            self._layout.end_paragraph()
            group = self._layout.open(sign)
            group.in_math, group.role = True, "code"

    def _script(self, is_raised: bool) -> None:
        around = self._layout.group
        group = self._layout.read_apart(
            self._stream.argument(), lambda it: self._layout.out().add_script(it.spans, is_raised)
        )
        group.in_math, group.is_bold = around.in_math, around.is_bold

    def _begin(self, name: str) -> None:
        kind, closer = name.rstrip("*"), f"end{{{name}}}"
        if name in commands.UNSEEN or name in self._source.listings:
            self._verbatim(name)
            return
        is_inline = self._layout.group.in_math
        if not is_inline:
            self._layout.end_paragraph()
        if name in commands.ENVIRONMENTS or not (is_inline or kind in commands.FORMULAS):
            self._source.arguments(commands.ENVIRONMENTS.get(name, "["))
        start = len(self._layout.blocks)
        group = self._layout.open(closer, lambda: self._give_captions(start))
        group.tabular, group.environment = None, name
        if name in commands.TABULARS or (name == "array" and group.role != "code"):
            tabular = group.tabular = Tabular(self._layout.at)
            group.then, group.in_math = lambda: self._end_tabular(tabular, start), name == "array"
            self._start_cell(tabular)
        elif kind in commands.LISTS:
            group.role, group.depth = "item", group.depth + 1
        elif kind in commands.FORMULAS or kind in commands.PSEUDOCODE:
            group.role, group.in_math = "code", kind in commands.FORMULAS
        elif kind == "abstract":
            self._layout.blocks.append(
                Paragraph("Abstract", "heading", 2, line=self._layout.at.line, file=self._layout.at.file)
            )

    def _verbatim(self, name: str) -> None:
        opening, end = self._layout.at, f"\\end{{{name}}}"
        if name in ("lstlisting", "Verbatim", "minted") or self._stream.peek() == "[":
            self._source.arguments(commands.ENVIRONMENTS.get(name, "[" * (self._stream.peek() == "[")))
        body = self._stream.before(end)
        if self._stream.peek() != end:
            self._stream.report(
                opening,
                worded(
                    f"`{opening.text}` never ends. Add `{end}`.",
                    f"`{opening.text}` 没有结束。请加上 `{end}`。",
                ),
            )
        if name not in commands.UNSEEN and body:
            self._layout.end_paragraph()
            lines = enumerate("".join(token.text for token in body).split("\n"), body[0].line)
            file = opening.file
            self._layout.blocks += [
                Paragraph(text, "code", line=at, file=file) for at, text in lines if text.strip()
            ]

    # Text

    def _link(self, address: str, is_shown: bool) -> None:
        address = address.replace("\\", "")
        self._layout.add(Span("link", address, self._layout.at.line))
        if is_shown:
            self._layout.add(Span("text", address or OPAQUE, self._layout.at.line, in_code=True))

    def _comment(self, text: str) -> None:
        """One that follows a row's `\\\\` belongs to that row."""
        if not text or self._layout.at.file.endswith(".sty"):
            return
        span, tabular = Span("comment", text, self._layout.at.line), self._layout.group.tabular
        if tabular and len(tabular.rows) > 1 and tabular.rows[-1][0].start.line == span.line:
            is_new_row = len(tabular.rows[-1]) == 1
            (tabular.rows[-2][-1] if is_new_row else tabular.entry).content.add(span)
        else:
            self._layout.add(span)

    def _heading(self, level: int, tokens: Sequence[Token]) -> None:
        self._layout.end_paragraph()
        self._layout.read_apart(tokens, lambda it: self._layout.blocks.append(it.paragraph("heading", level)))

    def _footnote(self, command: str) -> None:
        label, line = written(self._stream.optional()), self._layout.at.line
        if command == "footnotetext":
            self._texts += 1
            label = label or (self._waiting_marks.pop(0) if self._waiting_marks else f"text-{self._texts}")
        else:
            self._marks += not label
            self._waiting_marks += [str(self._marks)] if command == "footnotemark" and not label else []
            label = label or str(self._marks)
            self._layout.add(Span("marker", label, line))

        is_printed = command != "footnote" or footnotes.is_printed(
            self._layout.environments, self._source.saving_notes
        )

        def define(note: Spans) -> None:
            definition, prose = footnote(label, line, [note.paragraph("aside")])
            self._definitions.append(definition._replace(is_printed=is_printed))
            self._notes += prose

        if command != "footnotemark":
            self._layout.read_apart(self._stream.argument(), define).note = label

    def _with_references(self, passage: Passage) -> Passage:
        """A `\\footref` may come before its footnote, so it gets that one's label when all is read."""
        spans = tuple(
            span._replace(text=self._keys.get(span.text, span.text)) if span.kind == "marker" else span
            for span in passage.spans
        )
        return passage if spans == passage.spans else replace(passage, spans=spans)

    # Tables

    def _start_cell(self, tabular: Tabular) -> None:
        group = self._layout.group
        group.out, group.is_bold, group.in_code = tabular.entry.content, False, False

    def _new_line(self) -> None:
        if self._stream.peek().startswith("*"):
            self._source.arguments("*")
        if (option := self._stream.optional()) and not _NO_TEXT.search(written(option)):
            self._stream.push([option[0].saying("["), *option, option[-1].saying("]")])
        group = self._layout.group
        if group.tabular and group.closer.startswith("end{"):
            group.tabular.rows.append([OpenCell(self._layout.at)])
            self._start_cell(group.tabular)
        else:
            self._layout.add(Span("break", "", self._layout.at.line))

    def _spanning(self, command: str) -> None:
        signature = {"multicolumn": "[{{", "multirow": "[{[{[", "multirowcell": "[{["}[command]
        count = re.match(r"-?\d{1,4}", self._source.name(self._source.arguments(signature)[1]))
        if count and (tabular := self._layout.group.tabular):
            setattr(tabular.entry, "columns" if command == "multicolumn" else "rows", int(count[0]))

    def _end_tabular(self, tabular: Tabular, start: int) -> None:
        """A table of one column is only a way to break lines, often within a cell."""
        if len(tabular.rows) * tabular.width > MOST_PLACES:
            self._stream.report(self._layout.at, worded(*TOO_MANY_PLACES))
            return
        table = tabular.table(self._layout.group.depth)
        if table.rows and len(table.rows[0]) > 1:
            self._layout.blocks.append(table)
            self._give_captions(start)
            return
        for (cell,) in table.rows:
            self._layout.out().extend([*cell.spans, Span("break", "", cell.line)])

    def _caption(self, tokens: Sequence[Token]) -> None:
        def keep(caption: Spans) -> None:
            if caption.line:
                self._layout.blocks.append(paragraph := caption.paragraph("aside"))
                self._captions[id(paragraph)] = paragraph

        self._layout.end_paragraph()
        self._layout.read_apart(tokens, keep)

    def _give_captions(self, start: int) -> None:
        self._layout.blocks[start:] = with_captions(self._layout.blocks[start:], self._captions)


@cache
def _template(name: str) -> Macro:
    signature, body = commands.TEMPLATES[name]
    return Macro(signature, list(tokenize(body)))
