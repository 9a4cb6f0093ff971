"""A document as LaTeX that `evalcite audit` can check: a whole one, or a fragment to `\\input`."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from evalcite.core.escape import latex
from evalcite.core.identity import digest
from evalcite.output import blocks as b
from evalcite.output.citation import Citation
from evalcite.output.columns import fitted, natural_widths
from evalcite.output.latex import text
from evalcite.output.latex.preamble import fragment_opening, preamble
from evalcite.output.lines import Line, Name, Piece, Strong, as_text, pieces
from evalcite.output.printed import Grid, Item, Items, Printed, Title, is_short, printed

_ROOM = 50.5
"""The width of the text, in ems of a table's type."""


def write(document: b.Document) -> str:
    writer = _Whole("")
    title = rf"\title{{{text.prose(as_text(document.title))}}}" + "\n\\maketitle"
    subtitle = writer.block(b.Text(document.subtitle, "dim"))
    body = _paragraphs([title, subtitle, *writer.blocks(document)])
    return _paragraphs([preamble(body), r"\begin{document}", body, r"\end{document}"]) + "\n"


def fragment(document: b.Document, name: str) -> str:
    """Without the title. The file's `name` keeps its labels apart from those of other fragments."""
    writer = _Fragment(name)
    body = [writer.block(b.Text(document.subtitle)), *writer.blocks(document)]
    return _paragraphs([fragment_opening(), *body, r"\endgroup"]) + "\n"


class _Writer(ABC):
    def __init__(self, name: str) -> None:
        self._name, self._labels = name, set[str]()

    def blocks(self, document: b.Document) -> Iterator[str]:
        yield from (_comment(silence, "-file") for silence in document.silences)
        for block, silences in printed(document):
            yield self.block(block, [_comment(silence) for silence in silences])

    def block(self, block: Printed, comments: Sequence[str] = ()) -> str:
        """The comments stand before each part of it, as each silences only one."""
        match block:
            case Items(items):
                return self._items(items, comments)
            case Grid():
                return _paragraphs(text for table in self._tables(block) for text in (*comments, table))
            case _:
                return _paragraphs([*comments, self._passage(block)])

    def _passage(self, block: Title | b.Text | b.Command) -> str:
        match block:
            case Title(line, level):
                return rf"\{'sub' * (level - 1)}section*{{{self._line(line)}}}"
            case b.Caution(line, tone):
                return _environment("quote", [self._toned(line, tone)])
            case b.Caption(line, tone):
                return rf"{{\footnotesize {self._toned(line, 'dim' if tone == 'plain' else tone)}\par}}"
            case b.Text(line, tone):
                return self._toned(line, tone)
            case b.Command(lead, command):
                return _paragraphs([text.prose(lead), _environment("quote", [text.code(command)])])

    @abstractmethod
    def _tables(self, grid: Grid) -> Iterator[str]:
        """The table, in parts if it is too wide."""

    @abstractmethod
    def _footnote(self, label: str, note: str) -> str:
        """What follows the value at a citation's first use."""

    def _toned(self, line: Line, tone: b.Tone) -> str:
        return self._line(line)

    def _items(self, items: Sequence[Item], comments: Sequence[str]) -> str:
        lines, opened = [], 0
        for line, depth in items:
            lines += [r"\end{itemize}"] * (opened - depth - 1) + [r"\begin{itemize}"] * (depth >= opened)
            opened = min(opened + 1, depth + 1)
            lines += [*comments, rf"{'  ' * opened}\item {_guarded(self._line(line))}"]
        return "\n".join([*lines, *[r"\end{itemize}"] * opened])

    def _rows(self, grid: Grid) -> list[str]:
        return [_row([self._cell(cell) for cell in row]) for row in grid.rows]

    def _cell(self, cell: b.Cell) -> str:
        written = self._toned(cell.text, cell.tone)
        return rf"\textbf{{{written}}}" if cell.strong else written

    def _line(self, line: Line) -> str:
        written = ""
        for part in map(self._piece, pieces(line)):
            # Two pieces must not form a ligature, as `-` and `-0.1` would.
            written += "{}" * (part[:1] in "-'," and part[:1] == written[-1:] != "") + part
        return written

    def _piece(self, piece: Piece) -> str:
        match piece:
            case Citation():
                label = f"evalcite-{digest([self._name, piece.text, piece.tag])[:8]}"
                is_new = label not in self._labels
                self._labels.add(label)
                mark = self._footnote(label, text.note(piece)) if is_new else rf"\footref{{{label}}}"
                return latex(piece.value) + mark
            case Name(name):
                return text.code(name)
            case Strong(words):
                return rf"\textbf{{{text.prose(words)}}}"
            case _:
                return text.prose(as_text(piece))


class _Whole(_Writer):
    """A short table stays on one page, and a long one goes on over pages. Both pass their footnotes on."""

    def _tables(self, grid: Grid) -> Iterator[str]:
        for part, widths in fitted(grid, _ROOM):
            columns = "".join(f"P{{{width:.1f}em}}" for width in widths)
            head, body = _header(map(text.prose, part.header)), [*self._rows(part), r"\bottomrule"]
            if is_short(part):
                table = _environment("tabular", [*head, *body], f"{{@{{}}{columns}@{{}}}}")
                table = _environment("savenotes", [table])
            else:
                table = _environment("longtable", [*head, r"\endhead", *body], f"{{@{{}}{columns}@{{}}}}")
            yield f"{{\\small\n{table}\\par\\smallskip}}"

    def _footnote(self, label: str, note: str) -> str:
        return rf"\footnote{{\label{{{label}}}{note}}}"

    def _toned(self, line: Line, tone: b.Tone) -> str:
        written = self._line(line)
        return rf"\textcolor{{{tone}}}{{{written}}}" if written and tone != "plain" else written


class _Fragment(_Writer):
    """It may stand in a float or a narrow column. So a table shrinks to fit, and its notes come after it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._notes: list[str] = []

    def block(self, block: Printed, comments: Sequence[str] = ()) -> str:
        return self._with_notes(super().block(block, comments))

    def _tables(self, grid: Grid) -> Iterator[str]:
        box = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
        for part, widths in fitted(grid, _ROOM):
            names = map(_stacked, part.header, widths, natural_widths(part))
            lines = [*_header(names), *self._rows(part), r"\bottomrule"]
            table = _environment("tabular", lines, f"{{@{{}}{'l' * len(widths)}@{{}}}}")
            yield self._with_notes(f"\\smallskip\\noindent{box}{{\\small\n{table}}}\\par\\smallskip")

    def _with_notes(self, written: str) -> str:
        notes, self._notes = self._notes, []
        return "\n".join([written, *notes])

    def _footnote(self, label: str, note: str) -> str:
        self._notes.append(rf"\refstepcounter{{footnote}}\footnotetext{{\label{{{label}}}{note}}}%")
        return rf"\footref{{{label}}}"


def _comment(silence: b.Silence, scope: str = "") -> str:
    """Standing alone, it silences a finding in the next block."""
    return f"% {silence.comment(scope)}"


def _header(names: Iterable[str]) -> list[str]:
    cells = [rf"\textbf{{{name}}}" for name in names]
    return [r"\toprule", *([_row(cells), r"\midrule"] if cells else [])]


def _stacked(heading: str, width: float, natural: float) -> str:
    """A plain column breaks no line, so a heading that is too wide is set in two."""
    first, second = re.split(r" (?=[^ ]*$)|(?=（)|$", heading, maxsplit=1)
    if width >= natural or not (first and second):
        return text.prose(heading)
    return rf"\shortstack[l]{{{text.prose(first)}\\{_guarded(text.prose(second))}}}"


def _row(cells: Sequence[str]) -> str:
    return _guarded(" & ".join(cells)) + r" \\"


def _guarded(written: str) -> str:
    """After `\\item` or the end of a row, a bracket or a star would be taken for an option."""
    return "{}" * written.lstrip().startswith(("[", "*")) + written


def _environment(name: str, lines: Iterable[str], arguments: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}{arguments}", *lines, rf"\end{{{name}}}"])


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))
