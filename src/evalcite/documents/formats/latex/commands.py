"""What LaTeX's commands and environments take, and what of it is text.

A signature has `{` for each argument, `[` for an optional one, `*` for a star and `(` for round brackets.
"""

import re
from functools import cache

from pylatexenc import latex2text

from evalcite.documents.text import OPAQUE


def _each(names: dict[str, str]) -> dict[str, str]:
    return {name: value for value, listed in names.items() for name in listed.split()}


TRIM = re.compile(r" *\([lr]*\)")
HEADINGS = {
    "title": 1,
    "icmltitle": 1,
    "part": 1,
    "chapter": 1,
    "section": 2,
    "subsection": 3,
    "subsubsection": 4,
}
HEADINGS |= {"paragraph": 5, "subparagraph": 6}
BOLD = {"bf", "bfseries", "boldmath"}
NOT_BOLD = {"normalfont", "mdseries", "unboldmath"}
RULES = _each({"[": "midrule", "": "hline", "{": "Xhline", "{{{": "specialrule"})
LENGTHS = {"textwidth", "linewidth", "columnwidth", "baselineskip", "textheight", "hsize", "tabcolsep"}
CITE = re.compile(r"(?:paren|text|auto|foot|short|new|online|up|super)?[cC]ite[a-zA-Z]*")

SETTINGS = _each(
    {
        "": "allowbreak",
        "[": "lipsum toprule bottomrule addlinespace linebreak pagebreak nopagebreak printbibliography",
        "{": "bibentry mspace tablecolumns "
        "cline hhline pagestyle thispagestyle bibliography bibliographystyle phantom hphantom "
        "vphantom index thanks email institute address date keywords noalign "
        "graphicspath hypersetup sisetup lstset tikzset pgfplotsset tcbset geometry linespread setstretch "
        "stepcounter refstepcounter nocite pagenumbering tnote orcid hypertarget hyperlink rowfont "
        "newlength newcounter usetikzlibrary fontfamily fontseries fontshape icmlkeywords enlargethispage "
        "IEEEauthorblockA IEEEauthorblockN CJKfamily zihao markright acmDOI acmISBN acmYear copyrightyear",
        "*{": "vspace hspace",
        "*[{[": "author",
        "[{": "color textcolor colorbox cellcolor arrayrulecolor affil affiliation ccsdesc Description "
        "rotatebox captionsetup setlist todo marginpar pagecolor lstinputlisting tikz SetCell SetRow",
        "[{[[": "rowcolor columncolor",
        "*[[{": "includegraphics includepdf includesvg",
        "[({": "cmidrule",
        "{[": "scalebox cdashline",
        "{[[": "raisebox",
        "[[[{": "parbox",
        "[[": "makebox framebox",
        "{{": "setlength addtolength setcounter addtocounter fontsize fcolorbox markboth icmlauthor "
        "icmlaffiliation numberwithin DeclareMathOperator",
        "*{{": "resizebox",
        "[{{": "rule inputminted",
        "[{{{": "definecolor rowcolors addcontentsline acmConference",
        "{[{": "newcolumntype",
    }
) | {"adjustbox": "{", "colorlet": "{{", "hyperref": "[", "newtheorem": "*{[{[", "ding": "{"}
"""These arguments are no text. A group after them, such as the words of `\\textcolor`, is read as usual."""

TEMPLATES = {
    name: tuple(template.split(" ", 1))
    for name, template in _each(
        {
            r"{ {\bfseries#1}": "textbf mathbf bm boldsymbol pmb",
            r"{ {\ttfamily#1}": "texttt mathtt",
            r"[{ {\ttfamily#2}": "lstinline",
            r"[{{ {\ttfamily#3}": "mintinline",
            "{ {#1}": "text textrm textit textsc textsf textsl textup textnormal emph underline uline mbox "
            "hbox mathrm mathit mathsf mathcal mathbb operatorname hl fbox bar hat tilde overline",
            "{ ": "sout st cancel",
            f"*{{ {OPAQUE}": "ref eqref autoref cref Cref pageref nameref vref subref",
            "[{ {#2}": "num numprint si unit tablenum makecell thead shortstack Gape",
            "[{{ {#2}~{#3}": "SI qty",
            "[{{ {#2}--{#3}": "numrange",
            "[{{{ {#2}--{#3}~{#4}": "SIrange qtyrange",
            "{{ {#1}/{#2}": "frac dfrac tfrac nicefrac sfrac",
            "{{ {#1}": "texorpdfstring",
            "{{{ #2": "IfFileExists",
            r"[{ \caption[]{#2}": "subcaption",
            r"*{[{ \caption[]{#3}": "captionof",
            r"[[{ \begin{subtable}{}\caption[]{#1}#3\end{subtable}": "subfloat subfigure",
            r"{ \begin{abstract}#1\end{abstract}": "abstract",
            "[{ √{#2}": "sqrt",
        }
    ).items()
}
"""Each command's signature, and the LaTeX that it comes to."""

_OWN_SYMBOLS = {
    "%": "%",
    "&": "&",
    "#": "#",
    "percent": "%",
    "pm": " ± ",
    "textpm": " ± ",
    "sim": "~",
    "S": "§",
    "textless": "<",
    "textgreater": ">",
    "textminus": "-",
    "textunderscore": "_",
    "textbar": "|",
    "textperiodcentered": "·",
    "textasciicircum": "^",
    "textasciigrave": "`",
    "textquotedbl": '"',
    "checkmark": "✓",
    "LaTeX": "LaTeX",
    "TeX": "TeX",
    "slash": "/",
    "textbackslash": "\\",
    "-": "",
    "milli": "m",
    "micro": "µ",
    "kilo": "k",
    "mega": "M",
    "giga": "G",
    "second": "s",
    "byte": "B",
    "minute": "min",
    "hour": "h",
    "hertz": "Hz",
    "per": "/",
    "ast": "*",
    "textdagger": "†",
    "@": "",
    **dict.fromkeys([" ", "\n", "hfill", "enspace", "space", "thinspace", "and"], " "),
}
ACCENTS = dict(
    zip("'`^\"~=.cvuH", "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0327\u030c\u0306\u030b", strict=True)
)

TABULARS = _each(
    {
        "[{": "tabular longtable tblr longtblr supertabular xtabular tabu",
        "{[{": "tabular* tabularx tabulary xltabular",
        "[{[": "NiceTabular",
    }
)
LISTS = {"itemize", "enumerate", "description", "compactitem", "compactenum", "tablenotes"}
LISTINGS = {"verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "alltt", "spverbatim"}
FORMULAS = {"equation", "align", "gather", "multline", "eqnarray", "displaymath", "flalign", "alignat"}
PSEUDOCODE = {"algorithmic", "algorithm"}
UNSEEN = {"tikzpicture", "pgfpicture", "picture", "tikzcd", "forest", "axis", "comment", "CCSXML"}
UNSEEN |= {"thebibliography", "filecontents", "filecontents*"}
ENVIRONMENTS = TABULARS | _each(
    {
        "[": "table table* figure figure* abstract center",
        "[[[{": "minipage subtable subfigure",
        "[{[{": "wraptable wrapfigure",
        "{": "adjustbox multicols spacing array alignat alignat*",
        "[{": "minted column",
        "{{": "CJK CJK* adjustwidth list",
    }
)
ENVIRONMENTS |= dict.fromkeys(LISTS, "[")
"""Their signatures. Any other takes one optional argument."""

STRUCTURE = {*HEADINGS, *BOLD, *RULES, "caption", "footnote", "footnotetext", "footnotemark", "item"}
STRUCTURE |= {"label", "footref", "multicolumn", "multirow", "url", "href", "cite", "citep", "citet"}


@cache
def known() -> frozenset[str]:
    return frozenset([*STRUCTURE, *LENGTHS, *SETTINGS, *TEMPLATES])


@cache
def symbols() -> dict[str, str]:
    """The text of each command that stands for a character or a word."""
    specs = latex2text.get_default_latex_context_db().iter_macro_specs()
    plain = {spec.macroname: spec.simplify_repl for spec in specs if isinstance(spec.simplify_repl, str)}
    return {name: text for name, text in plain.items() if "%" not in text} | _OWN_SYMBOLS
