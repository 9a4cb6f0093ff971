"""The function of a user's own corpus metric. It is arithmetic and no code, so a run can hold it.

That is how an audit works the figure out again without running anything of the repository's.
"""

import ast
import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase, worded

_Term = Callable[[Sequence[float]], float]

_LONGEST = 500
_OPERATORS: Mapping[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
}
_OF_ONE: Mapping[str, Callable[..., float]] = {
    "abs": abs,
    "exp": math.exp,
    "log": math.log,
    "sqrt": math.sqrt,
}
_OF_MANY: Mapping[str, Callable[..., float]] = {"max": max, "min": min}
_ALLOWED = Phrase(
    "Write it with names of statistics, numbers, + - * / ** and abs, exp, log, sqrt, max, min.",
    "公式只能包含统计量的名称、数字、+ - * / ** 以及 abs、exp、log、sqrt、max、min。",
)


class Formula:
    def __init__(self, text: str) -> None:
        self.names: list[str] = []
        """The statistics that it reads, in the order in which it takes their sums."""
        if len(text) > _LONGEST:
            raise InputError(
                worded(
                    f"the formula has more than {_LONGEST} characters. Shorten it.",
                    f"公式超过 {_LONGEST} 个字符。请缩短。",
                )
            )
        try:
            tree = ast.parse(" ".join(text.split()), mode="eval").body
            self.text = ast.unparse(tree)
            """The same however it was spaced."""
            self._term = self._compiled(tree)
            self.divisors = [places for node in _divisors(tree) if (places := self._places(node))]
            """For each sum that it divides by, the places of that sum's statistics in `names`."""
        except (SyntaxError, ValueError, OverflowError, RecursionError, MemoryError):
            raise InputError(
                worded(
                    f"the formula `{text}` cannot be read. {_ALLOWED.en}",
                    f"无法解析公式 `{text}`。{_ALLOWED.zh}",
                )
            ) from None
        if not self.names:
            raise InputError(
                worded(
                    f"the formula `{text}` names no statistic. {_ALLOWED.en}",
                    f"公式 `{text}` 没有用到任何统计量。{_ALLOWED.zh}",
                )
            )
        self.is_ratio = self.text == " / ".join(self.names) and len(self.names) == 2

    def __call__(self, sums: Sequence[float]) -> float | None:
        """None where it is not defined, as when it divides by 0."""
        try:
            return value if math.isfinite(value := self._term(sums)) else None
        except (ArithmeticError, ValueError):
            return None

    def _compiled(self, node: ast.expr) -> _Term:
        match node:
            case ast.Constant(value=int() | float() as written):
                number = float(written)
                return lambda sums: number
            case ast.Name(id=name):
                self.names += [name] * (name not in self.names)
                return operator.itemgetter(self.names.index(name))
            case ast.UnaryOp(op=ast.USub()):
                return self._applied(operator.neg, [node.operand])
            case ast.BinOp() if type(node.op) in _OPERATORS:
                return self._applied(_OPERATORS[type(node.op)], [node.left, node.right])
            case ast.Call(func=ast.Name(id=name), args=[_], keywords=[]) if name in _OF_ONE:
                return self._applied(_OF_ONE[name], node.args)
            case ast.Call(func=ast.Name(id=name), args=[_, _, *_], keywords=[]) if name in _OF_MANY:
                return self._applied(_OF_MANY[name], node.args)
        raise InputError(
            worded(
                f"a formula cannot hold `{ast.unparse(node)}`. {_ALLOWED.en}",
                f"公式中不能出现 `{ast.unparse(node)}`。{_ALLOWED.zh}",
            )
        )

    def _places(self, node: ast.expr) -> list[int]:
        named = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        return [place for place, name in enumerate(self.names) if name in named]

    def _applied(self, function: Callable[..., Any], nodes: Sequence[ast.expr]) -> _Term:
        terms = [self._compiled(node) for node in nodes]
        return lambda sums: function(*[term(sums) for term in terms])


def _divisors(node: ast.expr, is_below: bool = False) -> Iterator[ast.expr]:
    """Those of `a / sqrt((a + b) * c)` are `a + b` and `c`."""
    match node:
        case ast.BinOp(op=ast.Add() | ast.Sub()) | ast.Name() if is_below:
            yield node
            is_below = False
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.expr):
            divides = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and child is node.right
            yield from _divisors(child, is_below or divides)


read_formula = lru_cache(64)(Formula)
