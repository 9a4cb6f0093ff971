"""Expand a document's own macros, conditions and inputs, and pass over its preamble."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from evalcite.core.language import worded
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.formats.latex import commands
from evalcite.documents.formats.latex.inputs import IncludedFiles
from evalcite.documents.formats.latex.tokens import END_OF_FILE, MOST_TOKENS, Stream, Token, tokenize, written

_MOST_DEPTH = 40
_STAR = re.compile(r"\*")
_EQUALS = re.compile(" *=")
_FILE_NAME = re.compile(r" *[\w./-]+")
_COMPARISON = re.compile(r"[-\d\s.<=>]*(?:pt)?")
# A macro that computes is read as an unknown command is: its arguments are shown as they stand.
_COMPUTES = re.compile(r"\\(?:if(?!csname|defined|mmode|f$)|pgf|fp|FP|the$|\w*expr$|[egx]?def$|tikz|.*@)")
_CONDITION = re.compile(r"\\if(?:x|num|dim|odd|case|cat|[hv]mode|pdf|(?:xe|lua|pdf)tex|[A-Z@].*)?")


class Macro(NamedTuple):
    signature: str
    """`{` for each argument, `[` for an optional one, `*` for a star and `(` for one in round brackets."""
    body: Sequence[Token]
    default: Sequence[Token] = ()


class Expander:
    def __init__(self, raw: RawDocument) -> None:
        self.stream = Stream(raw.name)
        self.inputs = IncludedFiles(raw, self.stream)
        self.listings = set(commands.LISTINGS)
        self.saving_notes: set[str] = set()
        """The environments that the document has made pass their footnotes on."""
        self._macros: dict[str, Macro] = {}
        self._conditions = {"\\iftrue": True, "\\iffalse": False, "\\ifmmode": False}
        self._in_preamble = False
        self._front: list[Token] = []
        """The title and abstract, which some classes want in the preamble."""

    def __iter__(self) -> Iterator[Token]:
        while token := self.stream.pop():
            if token.text == END_OF_FILE:
                self.inputs.close()
            elif token.text[0] == "\\" and (self._expand(token) or self._obey(token)):
                continue
            elif token.text[0] == "%" or not (self._in_preamble or token.file.endswith(".sty")):
                yield token

    def arguments(self, signature: str, default: Sequence[Token] = ()) -> list[Sequence[Token]]:
        """Stars and round brackets are taken, but not returned."""
        found: list[Sequence[Token]] = []
        for kind in signature:
            if kind == "{":
                found.append(self.stream.argument())
            elif kind == "[":
                found.append(default if (given := self.stream.optional()) is None else given)
            else:
                self.stream.match(_STAR if kind == "*" else commands.TRIM)
        return found

    def use(self, macro: Macro, at: Token) -> None:
        """The body stands at the line of use, and each argument where it is written."""
        at = at._replace(depth=at.depth + 1)
        arguments = self.arguments(macro.signature, [at.saying(token.text) for token in macro.default])
        numbered = {f"#{number}": tokens for number, tokens in enumerate(arguments, 1)}
        body = (token for part in macro.body for token in numbered.get(part.text, [at.saying(part.text)]))
        self.stream.push(list(islice(body, MOST_TOKENS)))

    def name(self, tokens: Sequence[Token]) -> str:
        """The name of a file or a command, in which plain macros may stand."""
        plain = (self._macros[each.text].body if each.text in self._macros else [each] for each in tokens)
        return re.sub('[{}"]', "", written([token for body in plain for token in body]))

    def _expand(self, token: Token) -> bool:
        if not (macro := self._macros.get(token.text)) or self._in_preamble:
            return False
        if token.depth > _MOST_DEPTH:
            del self._macros[token.text]
            self.stream.report(
                token,
                worded(
                    f"`{token.text}` expands without end. Mend its definition.",
                    f"`{token.text}` 会无限展开。请修正它的定义。",
                ),
            )
        else:
            self.use(macro, token)
        return True

    def _obey(self, token: Token) -> bool:
        """False if the command is not one of those that only steer the reading."""
        stream = self.stream
        match command := token.text[1:]:
            case "documentclass":
                self._in_preamble = True
            case "begin{document}":
                stream.push(self._front)
                self._in_preamble, self._front = False, []
            case "title" | "abstract" if self._in_preamble and not token.file.endswith(".sty"):
                self._front += [token, token.saying("{"), *self.arguments("[{")[1], token.saying("}")]
            case "end{document}" | "endinput":
                stream.before(END_OF_FILE)
            case "input" | "include" | "subfile" | "@@input":
                name = stream.match(_FILE_NAME).strip() or self.name(stream.argument())
                if "#" not in name and not token.file.endswith(".sty") and name != "glyphtounicode":
                    self.inputs.include(name, token)
            case "import" | "subimport":
                self.inputs.include("/".join(filter(None, map(self.name, self.arguments("*{{")))), token)
            case "usepackage":
                for name in self.name(self.arguments("[{")[1]).split(","):
                    self.inputs.include(f"{name.strip()}.sty", token, is_package=True)
            case "newcommand" | "renewcommand" | "providecommand" | "DeclareRobustCommand":
                self._new_command(token)
            case "def" | "gdef" | "edef" | "xdef":
                name, parameters = self._defined_name(), written(stream.before("{"))
                is_simple = re.fullmatch(r"(?:#\d)*", parameters)
                body = stream.argument()
                self._define(token, name, Macro("{" * parameters.count("#"), body) if is_simple else None)
            case "NewDocumentCommand" | "RenewDocumentCommand":
                name, kinds, body = self._defined_name(), written(stream.argument()), stream.argument()
                self._define(token, name, None if kinds.strip("m ") else Macro("{" * kinds.count("m"), body))
            case "let":
                self._let(token)
            case "newenvironment" | "renewenvironment":
                self._new_environment(token)
            case "lstnewenvironment" | "newtcblisting" | "DefineVerbatimEnvironment":
                self.listings.add(written(self.arguments("[{")[1]))
                self.arguments("[[{{" if command != "newtcblisting" else "[[{")
            case "makesavenoteenv":
                self.saving_notes.add(next(filter(None, map(written, self.arguments("[{"))), ""))
            case "csname":
                stream.push([token.saying(self._spelled_name())])
            case _:
                return self._branch(token)
        return True

    def _new_command(self, token: Token) -> None:
        self.stream.match(_STAR)
        name, macro = self._defined_name(), self._macro()
        if token.text != "\\providecommand" or name not in self._macros:
            self._define(token, name, macro)

    def _new_environment(self, token: Token) -> None:
        name, opening = written(self.arguments("*{")[0]), self._macro()
        closing = Macro("", self.stream.argument())
        if name not in commands.ENVIRONMENTS and not (_computes(opening) or _computes(closing)):
            self._define(token, f"\\begin{{{name}}}", opening._replace(body=[*tokenize("{"), *opening.body]))
            self._define(token, f"\\end{{{name}}}", closing._replace(body=[*closing.body, *tokenize("}")]))

    def _macro(self) -> Macro:
        digit, default = written(self.stream.optional()), self.stream.optional()
        count = int(digit) if re.fullmatch("[1-9]", digit) else 0
        signature = "{" * count if default is None else "[" + "{" * (count - 1)
        return Macro(signature, self.stream.argument(), default or ())

    def _let(self, token: Token) -> None:
        name = self._defined_name()
        self.stream.match(_EQUALS)
        meaning = self.stream.argument()
        if written(meaning) in self._conditions:
            self._conditions[name] = self._conditions[written(meaning)]
        else:
            self._define(token, name, self._macros.get(written(meaning), Macro("", meaning)))

    def _define(self, at: Token, name: str, macro: Macro | None) -> None:
        """A document may restyle `\\section` or `\\caption`, but they mean what they did."""
        restyles = at.file.endswith(".sty") or at.text not in ("\\newcommand", "\\def")
        if name[1:] in (commands.known() if restyles else commands.STRUCTURE):
            return
        if macro and not _computes(macro):
            self._macros[name] = macro._replace(body=[token for token in macro.body if token.text[0] != "%"])
        else:
            self._macros.pop(name, None)

    def _defined_name(self) -> str:
        name = written(self.stream.argument())
        return self._spelled_name() if name == "\\csname" else name

    def _spelled_name(self) -> str:
        name = self.name(self.stream.before("\\endcsname"))
        if self.stream.peek() != END_OF_FILE:
            self.stream.pop()
        return f"\\{name or 'relax'}"

    def _branch(self, token: Token) -> bool:
        """Of a condition that cannot be worked out here, the first branch is read."""
        command, holds = token.text, True
        if command == "\\newif":
            self._conditions[written(self.stream.argument())] = False
        elif (flag := re.fullmatch(r"\\(.+)(true|false)", command)) and f"\\if{flag[1]}" in self._conditions:
            self._conditions[f"\\if{flag[1]}"] = flag[2] == "true"
        elif command in ("\\ifdefined", "\\ifcsname"):
            name = self._spelled_name() if command == "\\ifcsname" else self._defined_name()
            holds = name in self._macros
        elif command in self._conditions or command == "\\else":
            holds = self._conditions.get(command, False)
        elif _CONDITION.fullmatch(command):
            self.arguments("{{") if command == "\\ifx" else self.stream.match(_COMPARISON)
        else:
            return False
        if not holds:
            self._skip_branch()
        return True

    def _skip_branch(self) -> None:
        skipped, depth = [], 0
        while self.stream.peek() != END_OF_FILE and (token := self.stream.pop()):
            if not depth and token.text in ("\\fi", "\\else"):
                return
            skipped.append(token)
            opens = token.text in (*self._conditions, "\\ifdefined", "\\ifcsname")
            depth += bool(opens or _CONDITION.fullmatch(token.text)) - (token.text == "\\fi")
        self.stream.push(skipped)


def _computes(macro: Macro) -> bool:
    commands_ = (token.text for token in macro.body if token.text[0] == "\\" and token.text != "\\@")
    return any(_COMPUTES.match(command) for command in commands_ if not command.endswith("}"))
