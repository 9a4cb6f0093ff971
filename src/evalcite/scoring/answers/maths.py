"""An answer that is mathematics, which math-verify compares in a process of its own."""

import atexit
import json
import re
import subprocess
import sys
import threading
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.packages import how_to_install
from evalcite.scoring.answers import numbers
from evalcite.scoring.answers.given import Given, ending
from evalcite.scoring.declared import Declared, first_sentence, without_contrast
from evalcite.scoring.matching import HAN
from evalcite.scoring.patterns import lazy

SECONDS = 10
"""The longest that one comparison may take."""

_LONGEST = 2000
_WORD = lazy(rf"(?<![\\A-Za-z])(?!(?:sqrt|sin|cos|tan|log|exp)[xyz]?(?![a-z]))[a-zA-Z][a-z]{{2,}}|[{HAN}]")
_NOT_PROSE = lazy(r"\\(?:text\w*|mathrm|mbox|begin|end|operatorname) ?\{[^{}]*\}|\b(?:or|and)\b|[或和]")
_FORMULA = lazy(r"\$\$?([^$]{1,2000})\$|\\[(\[]((?:[^\\]|\\[^()\[\]]){1,2000}+)\\[)\]]")
_AS_LATEX = [
    (lazy(r"(?:√|根号|(?<!\\)sqrt)(?:\(([^()]*)\)|(\d+(?:\.\d+)?|[a-z]))"), r"\\sqrt{\1\2}"),
    (lazy(r"π|(?<![\\a-z])pi\b"), r"\\pi "),
    # With the ANTLR that DVC needs, the library cannot parse a percentage.
    (lazy(r"(?<![\d.])(\d+(?:\.\d+)?) ?\\?%"), r"\\frac{\1}{100}"),
    (lazy(r"°|\\degree\b"), r"^\\circ "),
    (lazy("²"), "^2"),
    (lazy("³"), "^3"),
    (lazy("，|、|或者?|和"), ","),
]
_turn = threading.Lock()


def library() -> dict[str, str]:
    """What a metric's definition says of math-verify, since another version may decide otherwise."""
    from importlib.metadata import PackageNotFoundError, version

    try:
        return {"math_verify": version("math-verify")}
    except PackageNotFoundError:
        raise InputError(
            worded(
                f"`answer_match: math` needs the math-verify library. {how_to_install('math')}",
                f"`answer_match: math` 需要 math-verify 库。{how_to_install('math')}",
            )
        ) from None


def is_formula(text: str) -> bool:
    """Whether a text is mathematics with no words around it."""
    return len(text) <= _LONGEST and bool(text.strip()) and not _WORD.search(_NOT_PROSE.sub("", text))


def declared(said: Declared, wanted: str) -> Given | None:
    if said.kind == "box":
        return _given(said.text, wanted)
    if said.kind in ("line", "phrase"):
        return by_position(without_contrast(first_sentence(said.text), wanted), wanted)
    return by_position(said.text, wanted)


def by_position(text: str, wanted: str) -> Given | None:
    """The text if it is one formula. Otherwise its last formula, unless a plain value comes after that."""
    text = ending(text).strip().rstrip(".。").replace("**", "")
    if "\n" not in text and is_formula(text):
        return _given(text, wanted)
    formulas = [found for found in _FORMULA.finditer(text) if is_formula(found[1] or found[2])]
    if value := numbers.last_expression(text[formulas[-1].end() :] if formulas else text):
        return _given(value, wanted)
    return _given(formulas[-1][1] or formulas[-1][2], wanted) if formulas else None


def _given(text: str, wanted: str) -> Given:
    values = [numbers.value_of(re.sub(r"\\?%$", "", each)) for each in (text, wanted)]
    if values[0] is not None and values[0] == values[1]:
        return Given(text, True)
    # The library rounds to six places, which suits 1/3 and 0.333333, but would make 1e-7 equal 2e-7.
    if None not in values and not re.search("/|frac|%", text + wanted):
        return Given(text, False)
    ours, theirs = _latex(text), _latex(wanted)
    return Given(text, ours.split() == theirs.split() or _are_equal(ours, theirs))


def _latex(text: str) -> str:
    text = re.sub(r"(?<!\\)(?:\$|\\[()\[\]])", "", text)
    for pattern, replacement in _AS_LATEX:
        text = pattern.sub(replacement, text)
    return text.strip()


@lru_cache(maxsize=4096)
def _are_equal(given: str, wanted: str) -> bool | None:
    """None if either does not parse, or if the library takes too long. It is not asked that twice."""
    with _turn:
        worker = _worker()
        assert worker.stdin and worker.stdout
        with suppress(OSError, ValueError):
            print(json.dumps([given, wanted]), file=worker.stdin, flush=True)
            verdict: bool | None = json.loads(worker.stdout.readline())
            return verdict
        _end(worker)
        return None


@cache
def _worker() -> subprocess.Popen[str]:
    command = [sys.executable, "-P", str(Path(__file__).with_name("maths_worker.py")), str(SECONDS)]
    pipe = subprocess.PIPE
    worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True)
    atexit.register(_end, worker)
    assert worker.stdout
    if (greeting := worker.stdout.readline().strip()) != "ready":
        raise InputError(
            worded(
                f"math-verify did not start ({greeting or 'it gave no reason'}). {how_to_install('math')}",
                f"math-verify 未能启动（{greeting or '未给出原因'}）。{how_to_install('math')}",
            )
        )
    return worker


def _end(worker: subprocess.Popen[str]) -> None:
    _worker.cache_clear()
    with suppress(OSError), worker:
        worker.kill()
