"""A traced document as a page lays it out: paragraphs, lists, listings and tables, with their findings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from evalcite.documents.blocks import DataTable, Paragraph, Passage, TableCell
from evalcite.documents.findings import Finding, included
from evalcite.documents.sentences import Sentence
from evalcite.features.trace.document import TracedDocument
from evalcite.features.trace.page.text import Fragment, runs

_KINDS = {"code": "listing", "row": "listing", "heading": "heading", "break": "rule", "aside": "aside"}


@dataclass
class PageCell:
    runs: Sequence[Fragment]
    width: int = 1
    is_header: bool = False


@dataclass(eq=False)
class PageLine:
    """A paragraph or a table's row, under which findings are shown."""

    passages: Sequence[Passage]
    cells: Sequence[PageCell]
    findings: list[Finding] = field(default_factory=list)


@dataclass
class Part:
    kind: str
    lines: list[PageLine]


class PageLayout:
    def __init__(self, traced: TracedDocument, cards: Mapping[int, int], findings: Sequence[Finding]) -> None:
        """`cards` goes by the `id` of a quantity."""
        self._path, self._cards, document = traced.path, cards, traced.document
        self._sentences: dict[int, list[Sentence]] = defaultdict(list)
        for sentence in (*document.sentences, *document.listings):
            self._sentences[id(sentence.origin)].append(sentence)
        self._captions = [each.origin for table in document.tables for each in table.caption[:1]]
        self._titled: set[int] = set()
        self.parts: list[Part] = []
        for block in document.written:
            for part in self._table(block) if isinstance(block, DataTable) else self._paragraph(block):
                if self.parts and self.parts[-1].kind == part.kind and part.kind in ("list", "listing"):
                    self.parts[-1].lines += part.lines
                else:
                    self.parts.append(part)
        self.unplaced: list[Finding] = []
        self._place(findings)

    def _paragraph(self, paragraph: Paragraph, kind: str = "") -> Iterator[Part]:
        kind = (
            kind
            or _KINDS.get(paragraph.role)
            or ("list" if paragraph.role == "item" or paragraph.depth else "body")
        )
        text = self._runs(paragraph)
        if kind in ("rule", "listing") or any(run.text.strip() and run.style != "opaque" for run in text):
            yield Part(kind, [PageLine([paragraph], [PageCell(text)])])

    def _table(self, table: DataTable) -> Iterator[Part]:
        """A cell that spans rows is written in the first, so that a finding can stand between any two."""
        untitled = (each for each in self._captions if each and each.text == table.caption)
        title = table.title or next((each for each in untitled if id(each) not in self._titled), None)
        if isinstance(title, Paragraph) and id(title) not in self._titled:
            self._titled.add(id(title))
            yield from self._paragraph(title, "caption")
        seen, lines = set[TableCell](), list[PageLine]()
        for row in table.rows:
            cells = [
                PageCell(
                    [] if cell in seen else self._runs(cell), len(list(places)), cell.is_header or not lines
                )
                for cell, places in groupby(row)
            ]
            lines.append(PageLine([cell for cell in row if cell not in seen], cells))
            seen.update(row)
        if seen:
            yield Part("table", lines)

    def _runs(self, passage: Passage) -> list[Fragment]:
        return runs(passage, self._sentences[id(passage)], self._cards)

    def _place(self, findings: Sequence[Finding]) -> None:
        """A page or a slide is one `line`, so a finding goes to the part of it whose numbers it quotes."""
        places: dict[tuple[str, int], dict[PageLine, None]] = defaultdict(dict)
        for line in (line for part in self.parts for line in part.lines) if findings else ():
            for passage in line.passages:
                for number in {passage.line, *(span.line for span in passage.spans)}:
                    places[included(self._path, passage.file), number][line] = None
        for finding in findings:
            if lines := places.get((finding.file, finding.line)):
                max(lines, key=lambda line: self._quoted(line, finding.message)).findings.append(finding)
            else:
                self.unplaced.append(finding)

    def _quoted(self, line: PageLine, message: str) -> int:
        sentences = (each for passage in line.passages for each in self._sentences[id(passage)])
        return sum(map(len, {n.text for each in sentences for n in each.numbers if n.text in message}))
