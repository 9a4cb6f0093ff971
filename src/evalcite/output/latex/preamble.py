"""What stands before the text of a whole LaTeX document, and before that of a fragment."""

import re
from pathlib import Path

from evalcite.core.language import current

_CHINESE = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_UNUSUAL = re.compile("[^\x00-\xff—‘’“”…]")


def preamble(body: str) -> str:
    """It loads only what this text needs, so that an English document compiles with any engine."""
    is_chinese = bool(_CHINESE.search(body))
    lines = [_source("preamble.tex")]
    if is_chinese:
        scheme = "" if current() == "zh" else ", scheme=plain"
        lines = ["% !TeX program = xelatex", *lines]
        lines.append(
            rf"\usepackage[fontset=fandol, zihao=false, linespread=1.15, autoindent=false{scheme}]{{ctex}}"
        )
    if unusual := sorted(set(_UNUSUAL.findall(_CHINESE.sub("", body)))):
        lines += [
            _source("missing.tex"),
            *(rf"\ifmissing{{{ord(letter):04X}}}{{{letter}}}" for letter in unusual),
        ]
    return "\n".join(lines)


def fragment_opening() -> str:
    return _source("fragment.tex")


def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8").rstrip()
