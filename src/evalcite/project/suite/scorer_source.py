"""The source that defines each custom metric, found without running it.

A metric is defined by its function and all that it can reach, so adding or editing another metric
leaves its runs comparable.
"""

import ast
import re
from collections.abc import Collection
from typing import NamedTuple

from evalcite.core.errors import InputError, Place
from evalcite.core.identity import content_hash, digest
from evalcite.core.language import worded
from evalcite.files.text import decode
from evalcite.project.layout import SUITE
from evalcite.project.suite.records import content_files
from evalcite.scoring.custom import SCORERS
from evalcite.vcs.tree import Tree

_NOT_HELPERS = {"cases", "corpus", "world", "scorers.py", "suite.yaml"}
_DYNAMIC = {"globals", "eval", "exec", "vars", "modules"}
_REMEMBERING = {"cache", "lru_cache", "global"}


class _Statement(NamedTuple):
    text: str
    defines: set[str]
    """Empty for a statement that is run for its effects, which any metric may depend on."""
    words: set[str]


class ScorerSource:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self.text = decode(tree.read(SCORERS) or b"", SCORERS)
        try:
            module = ast.parse(self.text)
        except (SyntaxError, ValueError) as error:
            place = Place(SCORERS, getattr(error, "lineno", None))
            raise InputError(
                worded(
                    f"not valid Python: {error.args[0]}. Mend the scorer.",
                    f"不是有效的 Python：{error.args[0]}。请修正评分器。",
                ),
                place,
            ) from error
        lines = self.text.split("\n")
        self._statements = [_statement(node, lines) for node in module.body if not _is_docstring(node)]
        self.names = sorted({name for statement in self._statements for name in statement.defines})

    def whole_hash(self) -> str | None:
        return self._hash([self.text.strip()]) if self.text.strip() else None

    def hash_of(self, name: str) -> str:
        return self._hash(self._reached(name))

    def helpers_of(self, name: str | None) -> Collection[str]:
        """The files in suite/ that are part of a metric's definition, or of any metric's."""
        return self._helpers(self._reached(name) if name else [self.text])

    def share_memory(self, one: str, other: str) -> bool:
        """Whether two metrics reach one cached helper, which loads its files only for the first to ask."""
        shared = {*self._reached(one)}.intersection(self._reached(other))
        return any(
            _words(text) & _REMEMBERING and not text.startswith(("import ", "from ")) for text in shared
        )

    def _reached(self, name: str) -> list[str]:
        wanted, reached = {name}, set[int]()
        while more := {
            index
            for index, statement in enumerate(self._statements)
            if index not in reached
            and (not statement.defines or statement.defines & wanted or wanted & _DYNAMIC)
        }:
            reached |= more
            wanted.update(*(self._statements[index].words for index in more))
        return [self._statements[index].text for index in sorted(reached)]

    def _hash(self, texts: list[str]) -> str:
        return digest({"source": texts, "files": self._helpers(texts)})

    def _helpers(self, texts: list[str]) -> dict[str, str]:
        """The hash of each other file in suite/ that the source names, and of those that they name."""
        waiting = [
            path for path in content_files(self._tree, SUITE) if path.split("/")[1] not in _NOT_HELPERS
        ]
        helpers, words = {}, _words("\n".join(texts))
        while named := [path for path in waiting if path not in helpers and _stem(path) <= words]:
            for path in named:
                data = self._tree.read(path) or b""
                helpers[path] = content_hash(data)
                words |= _words(decode(data, path)) if path.endswith(".py") else set()
        return helpers


def _statement(node: ast.stmt, lines: list[str]) -> _Statement:
    decorators: Collection[ast.expr] = getattr(node, "decorator_list", ())
    first = min([node.lineno, *(decorator.lineno for decorator in decorators)])
    text = "\n".join(line.rstrip() for line in lines[first - 1 : node.end_lineno])
    defines = _defined(node)
    # A decorator may register the function somewhere, so whatever uses the decorator's name depends on it.
    registers = {word for decorator in decorators for word in _words(ast.unparse(decorator))}
    return _Statement(text, defines | registers, _words(text))


def _defined(node: ast.stmt) -> set[str]:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {node.name}
        case ast.Import() | ast.ImportFrom() if getattr(node, "module", "") != "__future__":
            return {(alias.asname or alias.name).partition(".")[0] for alias in node.names} - {"*"}
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return {name}
    return set()


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _stem(path: str) -> set[str]:
    return _words(path.split("/")[1].partition(".")[0])
