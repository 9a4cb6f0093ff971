"""The numbers of a document that look like results, each with the words that say what it is."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from evalcite.documents.clauses import BREAK, FLAGS, TARGET, clause_end, clause_start
from evalcite.documents.document import Document
from evalcite.documents.numbers.quantities import PERCENT, POINTS, TIMES, Quantity
from evalcite.documents.sentences import Sentence
from evalcite.documents.tables import ParsedCell, ParsedRow, ParsedTable
from evalcite.documents.text import MARKER, OPAQUE
from evalcite.features.trace.names import words

_CLAUSE = re.compile(rf"{BREAK.pattern}|[()|·]", FLAGS)
_PROGRAM = re.compile(r"[{};$]|\w\(|--\w|\w=|==|=>|^\s*(?:import|pip|npm|python\d?)\b")
_SETTING = re.compile(
    rf"{TARGET}|\b(?:version|default|temperature|params|parameters|price)\b|版本|默认|参数", FLAGS
)
_REMARK = re.compile(r"[†‡§~≈]|[(（][^()]*[^\W\d_]{3}")
_SIZE = re.compile(r" ?(?:[mb]illion|[万亿])", FLAGS)
_DOI = re.compile(r"\b10\.\d{4,5}/(?:[A-Za-z]|\d{4})\S*")
_SLASHED = re.compile(r"(?<![^\s/(])[^\s/()]+(?: ?/ ?[^\s/()]+)+")
_LONGEST_LABEL = 80
_CHANGE = re.compile(
    r"[Δ∆]|\b(?:delta|diff(?:erence)?|gain|gap|change|improve\w*|increase\w*|reduc\w+|drop\w*|speed-?up|by|lift)\b"
    r"|提[升高]|下降|降低|增[长加]|减少|差[值距]",
    FLAGS,
)


@dataclass(eq=False)
class Mention:
    sentence: Sentence
    quantity: Quantity
    column: str
    """Its column's heading. In prose, the words of its clause."""
    row: str = ""
    """What names its row."""
    section: str = ""
    """What names its group of rows."""
    is_optional: bool = False
    """It may be no result at all, so it is listed only if it has a source."""
    cell: ParsedCell | None = None
    twins: list[Quantity] = field(default_factory=list)
    """The same figure written another way, as in `9/15 (60%)`."""
    lines: list["Line"] = field(default_factory=list, repr=False)
    """Its row and its column, or its sentence and its section."""

    @property
    def quantities(self) -> tuple[Quantity, ...]:
        return (self.quantity, *self.twins)

    @property
    def is_qualified(self) -> bool:
        """Whether its cell adds a remark, as in `93.7 (Redux)` or `80.1†`."""
        return bool(self.cell and (_REMARK.search(self.cell.text) or self.sentence.markers))

    @cached_property
    def is_change(self) -> bool:
        """Whether it may be a difference or a bound, which a name alone must not tie to a stored value."""
        number = self.quantity
        is_relative = number.unit in (POINTS, TIMES) or number.text.startswith("+") or bool(number.limit)
        return is_relative or bool(_CHANGE.search(f"{self.column} {self.row}"))


Line = list[Mention]


@dataclass(eq=False)
class Group:
    """Numbers that are traced together: a table's, or those of a section's prose or of its listings."""

    mentions: list[Mention]
    around: Sequence[Sentence]
    """A table's caption, and the prose of its section."""
    table: ParsedTable | None = None
    is_listing: bool = False

    @property
    def introduction(self) -> list[Sentence]:
        """A table's caption, and the paragraph before it."""
        if not self.table:
            return []
        first = self.mentions[0].sentence.passage
        before = [each for each in self.around if each.passage < first and each not in self.table.caption]
        return [*(each for each in before if each.passage == before[-1].passage), *self.table.caption]


def groups(document: Document) -> Iterator[Group]:
    prose: dict[int, list[Sentence]] = defaultdict(list)
    for sentence in document.sentences:
        if not sentence.cell:
            prose[sentence.outline.section].append(sentence)
    for table in document.tables:
        yield Group(_in_table(table), [*table.caption, *prose[table.outline.section]], table)
    for sentences in prose.values():
        yield Group(_in_prose(sentences), sentences)
    for section, lines in groupby(document.listings, key=lambda line: line.outline.section):
        mentions = _in_prose(list(lines))
        for mention in mentions:
            mention.is_optional = mention.is_optional or bool(_PROGRAM.search(mention.sentence.text))
        yield Group(mentions, prose.get(section, []), is_listing=True)


def _in_table(table: ParsedTable) -> list[Mention]:
    columns: dict[tuple[int, int], Line] = defaultdict(list)
    found, seen = [], set()
    for row in table.rows:
        line: Line = []
        for at, cell in enumerate(row.cells):
            if cell not in seen:
                seen.add(cell)
                for slot, mention in enumerate(_in_cell(cell, row, " ".join(table.columns[at]), at)):
                    mention.lines = [line, columns[at, slot]]
                    line.append(mention)
                    columns[at, slot].append(mention)
        found += line
    return found


def _in_cell(cell: ParsedCell, row: ParsedRow, heading: str, column: int) -> Iterator[Mention]:
    labels = (text for text in row.labels if text != cell.text or not column)
    label = " ".join(text for text in labels if len(text) <= _LONGEST_LABEL)
    for sentence in cell.sentences:
        found = _in_sentence(sentence, with_whole=cell.is_figure and column > 0)
        for mention, own in zip(found, _headings(heading, sentence.text, len(found)), strict=True):
            number = mention.quantity
            if not cell.is_figure and not (number.of or number.unit or number.step < 0.05):
                continue  # The 2.5 of "Gemini 2.5"
            mention.cell, mention.row = cell, "" if label == cell.text else label
            mention.section = row.section
            mention.column = own if cell.is_figure else f"{own} {mention.column}"
            mention.is_optional = number.is_whole or bool(_SETTING.search(heading)) or not column
            yield mention


def _headings(heading: str, text: str, count: int) -> list[str]:
    """One for each number of a cell. Under `dev EM / F1`, the second of `80.1 / 88.4` has `dev F1`."""
    for found in _SLASHED.finditer(heading) if text.count("/") == count - 1 > 0 else ():
        if len(names := found[0].split("/")) == count:
            return [f"{heading[: found.start()]}{name.strip()}{heading[found.end() :]}" for name in names]
    return [heading] * count


def _in_prose(sentences: Sequence[Sentence]) -> list[Mention]:
    section: Line = []
    for sentence in sentences:
        line = [mention for mention in _in_sentence(sentence) if not _is_numbering(mention)]
        for mention in line:
            mention.lines = [line, section]
        section += line
    return section


def _in_sentence(sentence: Sentence, with_whole: bool = False) -> list[Mention]:
    numbers = [
        number
        for number in sentence.numbers
        if number.unit != "other" and not number.is_spelled and not _is_size_or_doi(number, sentence.text)
        if with_whole or not number.is_whole
    ]
    found: list[Mention] = []
    for at, number in enumerate(numbers):
        if found and _are_twins(found[-1].quantity, number):
            found[-1].twins.append(number)
        elif number.role != "aside":
            floor = numbers[at - 1].end if at else 0
            ceiling = next((n.start for n in numbers[at + 1 :] if not _are_twins(number, n)), None)
            # The ends of an interval go by the name of the figure before them.
            name = f"{found[-1].column} CI" if found and number.role == "bound" else ""
            found.append(Mention(sentence, number, name or _clause(sentence.text, number, floor, ceiling)))
    return found


def _is_size_or_doi(number: Quantity, text: str) -> bool:
    return bool(_SIZE.match(text, number.end)) or any(
        each.start() <= number.start < each.end() for each in _DOI.finditer(text)
    )


def _clause(text: str, number: Quantity, floor: int, ceiling: int | None) -> str:
    before = text[clause_start(text, number.start, floor, _CLAUSE) : number.start]
    after = text[number.end : clause_end(text, number.end, ceiling, _CLAUSE)]
    if not words(before + after):  # "accuracy (0.91)"
        before = text[clause_start(text, max(number.start - 2, floor), floor, _CLAUSE) : number.start]
    elif words(before) and after.rstrip().endswith((":", "=", "：")):  # The next number's name
        after = ""
    return " ".join(re.sub(f"[{MARKER}{OPAQUE}:：=()]", " ", f"{before} {after}").split())


def _are_twins(one: Quantity, other: Quantity) -> bool:
    fraction, share = (one, other) if one.of else (other, one)
    if not fraction.of or share.of or other.start - one.end > 4:
        return False
    return share.rounds(fraction.value / fraction.of * (100 if share.unit == PERCENT else 1))


def _is_numbering(mention: Mention) -> bool:
    """The 3.1 of "3.1 Results"."""
    number = mention.quantity
    return number.start == 0 and not (number.unit or number.of) and number.value >= 1 and number.step >= 0.01
