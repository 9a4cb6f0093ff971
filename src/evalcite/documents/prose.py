"""Follow a document's blocks, to give each sentence the headings and labels that it stands under."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from evalcite.documents.blocks import Block, DataTable, Paragraph, TableCell, passages
from evalcite.documents.sentences import CellPosition, Comment, Outline, PassageText, Sentence
from evalcite.documents.tables import ParsedCell, ParsedTable
from evalcite.documents.text import MARKER

# A column that names its row, on whichever side of the figure it stands
_NAMING = re.compile(r"track|metric|轨道|指标", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]")


class Prose:
    def __init__(self, blocks: Iterable[Block]) -> None:
        self.sentences: list[Sentence] = []
        self.comments: list[Comment] = []
        self.tables: list[ParsedTable] = []
        self.listings: list[Sentence] = []
        self._section = Outline()
        self._headings: dict[int, str] = {}
        self._leads: list[str] = []
        """For each open list, the line that led into it."""
        self._lead = ""
        """The unfinished sentence that ends the last block, and so leads into a list or table after it."""
        self._waiting: list[int] = []
        """The places in `comments` of those that stand alone, and whose block has not come."""
        self._captions: dict[int, Sequence[Sentence]] = {}
        """By the `id` of their paragraph, which several tables may share."""
        for index, block in enumerate(blocks):
            start = len(self.comments)
            if isinstance(block, Paragraph) and _is_comment(block):
                self._keep(PassageText(block))
                self._waiting += range(start, len(self.comments))
                continue
            self._refer_to(block)
            self._leads = [*self._leads, self._lead, *[""] * block.depth][: block.depth]
            self._lead = self._table(block, index) if isinstance(block, DataTable) else self._paragraph(block)
            if isinstance(block, Paragraph) and len(self.comments) > start:
                end = max((span.line for span in block.spans if span.kind != "comment"), default=block.line)
                self._waiting += [
                    at for at in range(start, len(self.comments)) if self.comments[at].line > end
                ]

    def _refer_to(self, block: Block) -> None:
        """Gives the waiting comments the lines of the block that follows them."""
        if self._waiting and (placed := [passage for passage in passages(block) if passage.line]):
            for at in self._waiting:
                near = [passage for passage in placed if passage.file == self.comments[at].file]
                if lines := [each.line for each in near] + [
                    span.line for each in near for span in each.spans
                ]:
                    self.comments[at] = self.comments[at]._replace(lines=range(min(lines), max(lines) + 1))
            self._waiting = []

    def _paragraph(self, paragraph: Paragraph) -> str:
        """Returns the lead for the next block."""
        if paragraph.role == "code":
            self.listings += PassageText(paragraph).split(len(self.sentences), self._section, None)[0]
            return ""
        if paragraph.role in ("heading", "break"):
            self._section = Outline(self._section.section + 1)
        sentences = self._keep(PassageText(paragraph))
        if paragraph.level:
            # The document's title says too little about any one of its sections.
            around = {level: title for level, title in self._headings.items() if 1 < level < paragraph.level}
            self._headings = {paragraph.level: " ".join(sentence.text for sentence in sentences), **around}
            self._section = Outline(self._section.section + 1, tuple(self._headings.values()))
            return ""
        text = sentences[-1].text.strip() if sentences else ""
        return "" if MARKER in text or text.endswith(tuple(".!?。！？")) else text

    def _table(self, table: DataTable, index: int) -> str:
        """The first row is taken as the header. A cell that spans is read in the first of its places."""
        first = len(self.sentences)
        line = table.rows[0][0].line if table.rows and table.rows[0] else 0
        if not table.title or id(table.title) not in self._captions:
            self._lead = self._paragraph(table.title or Paragraph(table.caption, line=line)) or self._lead
            self._captions[id(table.title)] = self.sentences[first:]
        caption, read = self._captions[id(table.title)], dict[TableCell, ParsedCell]()
        unread = {cell: PassageText(cell) for row in table.rows for cell in row}
        rows = [[unread[cell].text for cell in row] for row in table.rows]
        for position in _positions(index, *rows) if rows else ():
            if text := unread.pop(cell := table.rows[position.row][position.column], None):
                read[cell] = ParsedCell(self._keep(text, position), cell.line, cell.is_header)
        if read:
            cells = [[read[cell] for cell in row] for row in table.rows]
            self.tables.append(ParsedTable(cells, caption, self._outline(self._lead)))
        return ""

    def _keep(self, text: PassageText, cell: CellPosition | None = None) -> list[Sentence]:
        sentences, comments = text.split(len(self.sentences), self._outline(self._lead if cell else ""), cell)
        self.sentences += sentences
        self.comments += comments
        return sentences

    def _outline(self, lead: str) -> Outline:
        return self._section._replace(leads=tuple(filter(None, [lead, *reversed(self._leads)])))


def _is_comment(paragraph: Paragraph) -> bool:
    return bool(paragraph.spans) and all(span.kind == "comment" for span in paragraph.spans)


def _positions(table: int, header: list[str], *body: list[str]) -> Iterator[CellPosition]:
    yield from (CellPosition(table, 0, column) for column in range(len(header)))
    naming = [column for column, heading in enumerate(header) if _NAMING.fullmatch(heading.strip())]
    texts = [""] * len(header)
    for number, row in enumerate(body, 1):
        # A row that starts with blank cells goes on under the labels of the row above.
        blank = len(list(takewhile(lambda text: not text.strip(), row)))
        texts = texts[:blank] + row[blank:]
        for column, heading in enumerate(header):
            labels = filter(_is_label, [*(texts[at] for at in naming if at > column), *texts[:column]])
            corner = header[0] if column and _is_label(texts[0]) else ""
            yield CellPosition(table, number, column, heading, tuple(labels), corner)


def _is_label(text: str) -> bool:
    return MARKER not in text and bool(_WORD.search(text))
