"""Make a LaTeX document print the footnotes of its tables, which it otherwise drops."""

import re

from evalcite.files.splice import Edit

_COMMENT = re.compile(r"(?<!\\)%.*")
_FLOAT = re.compile(r"\\begin\{(table\*?)\}.*?\\end\{\1\}", re.DOTALL)
_TABULAR = re.compile(r"\\begin\{(tabular\*?)\}")
# These classes have their own way with footnotes, and the old package `footnote` would clash.
_LEFT_ALONE = re.compile(r"\\documentclass[^{]*\{(?:beamer|revtex)|\\usepackage[^{]*\{[^}]*\bfootnote\b")


def saving_notes(text: str) -> list[Edit]:
    """What adds to the preamble a line for each kind of table that the text has. Empty if none is lacking."""
    code = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
    if (start := code.find(r"\begin{document}")) < 0 or _LEFT_ALONE.search(code):
        return []
    used = dict.fromkeys([*_FLOAT.findall(code, start), *_TABULAR.findall(_FLOAT.sub("", code[start:]))])
    lines = [line for name in used if (line := rf"\makesavenoteenv{{{name}}}") not in code]
    if lines and "footnotehyper" not in code:
        # English: markup.
        lines.insert(0, r"\usepackage{footnotehyper} % So that footnotes in tables are printed.")
    return [Edit(start, start, "".join(f"{line}\n" for line in lines))] if lines else []
