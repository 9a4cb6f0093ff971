"""Keep users' text as text, wherever it is shown."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+#=]|(?<=^\d)[.)](?= )")
# GitHub links these after it has parsed the Markdown, so only an invisible joiner stops it.
_AUTOLINK = re.compile(
    r"(?<![A-Za-z0-9])@(?=\w)|@(?=[\w-]+\.[A-Za-z])|#(?=\d)|:(?=//|[a-z_+-][\w+-]*:)|\bwww(?=\.)"
)
_TEX = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    '"': r'\texttt{"}',  # The default font encoding has it only in this face.
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "→": r"\textrightarrow{}",
    "–": "--",
    "−": r"\textminus{}",
    "\N{NO-BREAK SPACE}": "~",
    "≥": r"\ensuremath{\geq}",
    "≤": r"\ensuremath{\leq}",
    "≈": r"\ensuremath{\approx}",
    "Δ": r"\ensuremath{\Delta}",
}
_TEX_SIGN = re.compile(rf"[{re.escape(''.join(_TEX))}]|(?<=[-+–])(?=-)|(?<=')(?=')|(?<=,)(?=,)")


def printable(text: str) -> str:
    """Control codes spelled out, so that they cannot steer a terminal. Line breaks are kept."""
    return _CONTROL.sub(lambda found: " " if found[0] == "\t" else ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def shell(words: Iterable[str]) -> str:
    """A command for this machine's shell: cmd.exe on Windows. Letters of any script need no quotes."""
    if sys.platform == "win32":
        quoted = (subprocess.list2cmdline([word]) for word in words)  # It knows nothing of cmd's own signs.
        return " ".join(
            f'"{word}"' if word[0] != '"' and set(word) & set("&|<>^()") else word for word in quoted
        )
    return " ".join(word if re.fullmatch(r"[\w@%+=:,./-]+", word) else shlex.quote(word) for word in words)


def markdown(text: str) -> str:
    """One line of Markdown that renders as this text, with no markup, link or mention taking effect."""
    inert = _AUTOLINK.sub(lambda found: f"{found[0]}\u2060", one_line(text))
    inert = _MARKUP.sub(lambda found: f"\\{found[0]}", inert)
    return inert.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def latex(text: str) -> str:
    """One line of LaTeX that prints this text. `{}` parts what would form a ligature."""
    return _TEX_SIGN.sub(lambda found: _TEX.get(found[0], "{}"), one_line(text))
