"""Text and footnotes as LaTeX, in commands that need no package."""

import re

from evalcite.core.escape import latex, one_line
from evalcite.output.citation import Citation

_LONG_WORD = re.compile(r"[!-~]{22,}")
# Never beside a digit's own sign or point, where the halves would read as other numbers.
_PLACE_TO_BREAK = re.compile(r"(?<=[/_=])(?=[^/])|(?<=[-.,+:])(?=[A-Za-z])|(?=\+)")
_LONGEST_PART = 22
_BREAK = r"\allowbreak{}"


def prose(text: str) -> str:
    """A long word, such as a model's name or an address, may break at the end of a line."""
    text, written, at = one_line(text), [], 0
    for word in _LONG_WORD.finditer(text):
        parts = [
            part[start : start + _LONGEST_PART]
            for part in _PLACE_TO_BREAK.split(word[0])
            for start in range(0, len(part), _LONGEST_PART)
        ]
        written += [latex(text[at : word.start()]), _BREAK.join(map(latex, parts))]
        at = word.end()
    return "".join([*written, latex(text[at:])])


def code(text: str) -> str:
    """A typewriter font has no ligature for a dash."""
    return r"\texttt{" + r"\textendash{}".join(map(prose, text.split("–"))) + "}"


def note(cited: Citation) -> str:
    """The words of a footnote."""
    tag = latex(cited.tag).replace("·", r" \textperiodcentered{} ")  # The spaces let the line break.
    return f"{latex(cited.text)} {tag}"
