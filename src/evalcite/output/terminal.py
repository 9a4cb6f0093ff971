"""Blocks as terminal text: within the width, with wide characters aligned."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from msgspec import Struct
from msgspec.structs import replace
from rich.cells import cell_len, chop_cells

from evalcite.core.escape import one_line, printable
from evalcite.output import blocks as b
from evalcite.output.citation import Notes
from evalcite.output.lines import as_text

_COLOURS: dict[b.Tone, str] = {"plain": "", "good": "32", "bad": "31", "warn": "33", "dim": "2"}
_MARKS = {"del": ("[-{}-]", "1;4;31"), "ins": ("{{+{}+}}", "1;4;32")}
"""Without colour, as git writes them, and with it."""
_GAP = "  "
_NARROWEST_COLUMN = 8
_LONGEST_NAME = 20
_CLAUSE = re.compile(r" *(?:[^ ，。；：、]+(?: = [^ ，。；：、]+)?[，。；：、]*|[，。；：、]+)")
_COMMAND = re.compile(r"(`[^`]+`|(?:(?<=: )|(?<=：))(?:git|dvc|evalcite|--\w+) .*)")
_WORD = r" *(?:[\u2e80-\u9fff][，。；：、）]?|[^ \u2e80-\u9fff]+(?: = [^ \u2e80-\u9fff]+)?)"
"""Compiling it takes a fiftieth of a `diff`, so that waits until a text needs it."""


class Terminal(Struct, frozen=True):
    width: int = 80
    colour: bool = False

    def render(self, blocks: Sequence[b.Block]) -> str:
        notes = Notes()
        lines = list(self._lines(blocks, notes))
        lines += self._lines([b.Footnote(one.label, one.text, one.tag) for one in notes.citations()], notes)
        return "\n".join(lines).strip("\n")

    def _lines(self, blocks: Sequence[b.Block], notes: Notes) -> Iterator[str]:
        for block in blocks:
            match block:
                case b.Heading(text, tone):
                    lines = ["", *wrap(as_text(text, notes), self.width)]
                    yield from (self._paint(line, tone, bold=True) for line in lines)
                case b.Text(text, tone):
                    yield from (self._paint(line, tone) for line in wrap(as_text(text, notes), self.width))
                case b.Command(lead, command):
                    line = one_line((lead + command if lead.endswith("：") else f"{lead} {command}").strip())
                    fits = cell_len(line) <= self.width
                    yield from [line] if fits else [*wrap(lead, self.width), _GAP + one_line(command)]
                case b.Quote():
                    yield from self._quote(block)
                case b.Bullets(items):
                    for item in items:
                        if isinstance(item, b.Bullets):
                            yield from (_GAP + line for line in self._inset()._lines([item], notes))
                        else:
                            yield from self._hanging("  - ", as_text(item, notes))
                case b.Footnote(label, text, tag):
                    # A tag is never broken, so that it can be copied and searched for.
                    lines = [*self._hanging("", f"[^{label}]: {text}"), f"    {one_line(tag)}"]
                    yield from (self._paint(line, "dim") for line in lines)
                case b.Table():
                    yield from (_GAP + line for line in self._inset()._table(block, notes))
                case b.Fold(summary, inner):
                    title = summary if isinstance(summary, b.Heading) else b.Text(summary)
                    yield from self._lines([title, *inner], notes)
                case b.Section(text, inner):
                    yield from self._lines([b.Heading(text), *inner], notes)
                case b.Widget(_, instead):
                    yield from self._lines(instead, notes)

    def _quote(self, quote: b.Quote) -> Iterator[str]:
        """The bar keeps a line of it from passing for one of ours, or for a command to a CI runner."""
        brackets, codes = _MARKS[quote.mark]
        spans = quote.spans
        if not self.colour:
            spans = [(brackets.format(text) if marked else text, False) for text, marked in spans]
        for line in quoted_lines(spans, self.width - 4):
            parts = (
                f"\x1b[{codes}m{text}\x1b[0m" if marked else self._paint(text, quote.tone)
                for text, marked in line
            )
            yield f"{_GAP}{self._paint('│', 'dim')} {''.join(parts)}".rstrip()

    def _inset(self) -> "Terminal":
        return replace(self, width=self.width - len(_GAP))

    def _hanging(self, lead: str, text: str) -> list[str]:
        first, *rest = wrap(text, self.width - 4)
        return [lead + first, *(f"    {line}" for line in rest)]

    def _table(self, table: b.Table, notes: Notes) -> Iterator[str]:
        header = [[b.Cell(name, "dim") for name in table.header]] if table.header else []
        rows = [[b.as_cell(cell) for cell in row] for row in (*header, *table.rows)]
        texts = [[as_text(cell.text, notes) for cell in row] for row in rows]
        columns = zip_longest(*texts, fillvalue="")
        widths = [max(cell_len(one_line(text)) for text in column) for column in columns]
        while sum(widths) + len(_GAP) * (len(widths) - 1) > self.width and max(widths) > _NARROWEST_COLUMN:
            widths[widths.index(max(widths))] = min(max(widths) - 1, self.width)
        for row, row_texts in zip(rows, texts, strict=True):
            wrapped = [wrap(text, width) for text, width in zip(row_texts, widths, strict=False)]
            for parts in zip_longest(*wrapped, fillvalue=""):
                yield _GAP.join(
                    self._paint(part, cell.tone, cell.strong) + " " * (width - cell_len(part))
                    for part, cell, width in zip(parts, row, widths, strict=False)
                ).rstrip()

    def _paint(self, text: str, tone: b.Tone, bold: bool = False) -> str:
        codes = ";".join(filter(None, ["1" if bold else "", _COLOURS[tone]]))
        return f"\x1b[{codes}m{text}\x1b[0m" if self.colour and codes and text else text


def wrap(text: str, width: int) -> list[str]:
    """Lines of at most `width` columns, broken at spaces or between Chinese characters."""
    text = one_line(text)
    if cell_len(text) <= width:
        return [text]
    lines = [""]
    for word in _words(text):
        if cell_len(lines[-1] + word) <= width:
            lines[-1] += word
        else:
            lines += chop_cells(word.lstrip(), width)
    return [line for line in lines if line] or [""]


def quoted_lines(spans: Sequence[tuple[str, bool]], width: int) -> Iterator[list[tuple[str, bool]]]:
    """A quote's lines, wrapped and printable, each as spans."""
    spans = [(printable(text.replace("\r\n", "\n")), marked) for text, marked in spans]
    whole = "".join(text for text, _ in spans).strip("\n")
    # Wrapping drops only spaces, so the other characters keep their order.
    marks = (marked for text, marked in spans for character in text if not character.isspace())
    for line in (line for paragraph in whole.split("\n") for line in wrap(paragraph, width)):
        pieces, was_marked = [], False
        for space, character in re.findall(r"(\s*)(\S)", line.rstrip()):
            marked = next(marks)
            pieces += [(space, marked and was_marked), (character, marked)]
            was_marked = marked
        runs = groupby((piece for piece in pieces if piece[0]), lambda piece: piece[1])
        yield [("".join(text for text, _ in run), marked) for marked, run in runs]


def wrap_message(message: str, width: int) -> str:
    """Broken at spaces and Chinese stops, and never within a command, so that what it names can be copied."""
    lines = []
    for line in message.split("\n"):
        glued = _COMMAND.sub(lambda command: command[0].replace(" ", "\0"), line)
        first, *rest = re.findall(r" *(?:[^ ，。；：]+[，。；：]*|[，。；：]+)", glued) or [""]
        lines.append(first.replace("\0", " "))
        for word in (word.replace("\0", " ") for word in rest):
            if cell_len(lines[-1] + word) <= width:
                lines[-1] += word
            else:
                lines.append(_GAP + word.lstrip())
    return "\n".join(lines)


def _words(text: str) -> Iterator[str]:
    """A short stretch between spaces or stops may be a name, such as 用例-01, and is kept whole."""
    for clause in _CLAUSE.findall(text):
        is_whole = clause.isascii() or cell_len(clause) <= _LONGEST_NAME
        yield from [clause] if is_whole else re.findall(_WORD, clause)
