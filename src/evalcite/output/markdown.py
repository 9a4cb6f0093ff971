"""Blocks as GitHub's Markdown, which `evalcite audit` can check."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from evalcite.core.escape import markdown as escaped
from evalcite.core.escape import one_line
from evalcite.output import blocks as b
from evalcite.output.citation import Citation, Notes
from evalcite.output.lines import Line, Name, Numbers, Piece, Strong, pieces
from evalcite.output.terminal import quoted_lines

_QUOTE_WIDTH = 96
"""GitHub does not wrap preformatted text."""


def render(blocks: Sequence[b.Block]) -> str:
    return _Writer().whole(blocks)


def write(document: b.Document) -> str:
    writer = _Writer(document.silences_for)
    opening = [f"# {writer.line(document.title)}", writer.line(document.subtitle)]
    silences = [_comment(silence, "-file") for silence in document.silences]
    return _paragraphs([*opening, *silences, writer.whole(document.blocks)]) + "\n"


class _Writer:
    def __init__(self, silences_for: Callable[[Citation], Sequence[b.Silence]] | None = None) -> None:
        self._notes, self._silences_for = Notes(), silences_for
        self._silences: set[b.Silence] = set()
        """Those that the block in hand needs."""

    def whole(self, blocks: Sequence[b.Block]) -> str:
        return _paragraphs([self._blocks(blocks), *(cited.footnote for cited in self._notes.citations())])

    def line(self, line: Line, *, in_cell: bool = False) -> str:
        return "".join(self._piece(piece, in_cell) for piece in pieces(line))

    def _blocks(self, blocks: Sequence[b.Block]) -> str:
        written = []
        for text in map(self._block, blocks):
            written += [*map(_comment, sorted(self._silences)), text]
            self._silences.clear()
        return _paragraphs(written)

    def _block(self, block: b.Block) -> str:
        match block:
            case b.Section(title, inner):
                return _paragraphs([f"## {self.line(title)}", self._blocks(inner)])
            case b.Heading(text):
                return f"### {self.line(text)}"
            case b.Caution(text):
                return f"> {self.line(text)}"
            case b.Text(text, tone):
                return self._cell(b.Cell(text, tone), bold=True)
            case b.Command(lead, command):
                fence = _fence(command, 3)
                return f"{escaped(lead)}\n\n{fence}sh\n{one_line(command)}\n{fence}".lstrip()
            case b.Quote():
                return _quote(block)
            case b.Bullets():
                return "\n".join(self._bullets(block))
            case b.Footnote(label, text, tag):
                return f"[^{label}]: {escaped(text)}\n    [{escaped(tag[1:-1])}]"
            case b.Table():
                return self._table(block)
            case b.Fold(summary, inner):
                if isinstance(summary, b.Heading):
                    return self._blocks([summary, *inner])
                # Markdown is not parsed in here, so what `escaped` did with backslashes is undone.
                title = re.sub(r"\\(.)", r"\1", escaped(summary))
                return f"<details><summary>{title}</summary>\n\n{self._blocks(inner)}\n\n</details>"
            case b.Widget(_, instead):
                return self._blocks(instead)
            case b.Plot():
                return ""

    def _bullets(self, bullets: b.Bullets) -> Iterator[str]:
        for item in bullets.items:
            if isinstance(item, b.Bullets):
                yield from (f"  {line}" for line in self._bullets(item))
            else:
                yield f"- {self.line(item)}"

    def _table(self, table: b.Table) -> str:
        if not table.rows:
            return ""
        header, bold = table.header or [""] * len(table.rows[0]), not isinstance(table, b.FigureTable)
        rows = [
            [self._cell(b.as_cell(cell), bold=bold, in_cell=True) for cell in row]
            for row in (header, *table.rows)
        ]
        rows.insert(1, ["---"] * len(header))
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def _cell(self, cell: b.Cell, *, bold: bool, in_cell: bool = False) -> str:
        """`bold` lets bad news stand out."""
        text = self.line(cell.text.strip() if isinstance(cell.text, str) else cell.text, in_cell=in_cell)
        text = f"**{text}**" if text and (cell.strong or (bold and cell.tone == "bad")) else text
        return f"{text}[^{cell.note}]" if cell.note else text

    def _piece(self, piece: Piece, in_cell: bool) -> str:
        match piece:
            case Citation():
                self._silences.update(self._silences_for(piece) if self._silences_for else ())
                # A sign needs no escape, as a value never starts a line.
                return re.sub(r"^\\([-+])", r"\1", escaped(piece.value)) + self._notes.add(piece).cited.marker
            case Name(text):
                code = one_line(text.replace("|", "\\|") if in_cell else text)
                fence = _fence(code, 1)
                return f"{fence} {code} {fence}" if "`" in code or not code else f"`{code}`"
            case Strong(text):
                return f"**{escaped(text)}**"
            case Numbers(text):
                return text
            case _:
                return escaped(piece)


def _quote(quote: b.Quote) -> str:
    """Nothing in a `pre` is read as Markdown, a link or a mention, and unlike a fence it can hold marks."""

    def written(text: str, marked: bool) -> str:
        text = html.escape(text, quote=False)
        return f"<{quote.mark}>{text}</{quote.mark}>" if marked else text

    lines = ("".join(written(*span) for span in line) for line in quoted_lines(quote.spans, _QUOTE_WIDTH))
    return "\n".join(["<pre>", *lines, "</pre>"])


def _comment(silence: b.Silence, scope: str = "") -> str:
    """Standing alone, it silences a finding in the next block."""
    reason = re.sub("-{2,}", "-", " ".join(silence.reason.split())).replace("|", "/")
    return f"<!-- evalcite-ignore{scope} {silence.code}: {reason} -->"


def _fence(code: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", code))])


def _paragraphs(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))
