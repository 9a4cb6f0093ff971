"""Prose that quotes a cell of the document's table by name must give the cell's figure."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evalcite.core.language import Phrase
from evalcite.documents.clauses import BREAK, FLAGS, clause_end, clause_start
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw
from evalcite.documents.numbers.quantities import PERCENT, Quantity
from evalcite.documents.sentences import Sentence
from evalcite.features.trace.arithmetic.grid import Entry, grids
from evalcite.features.trace.arithmetic.headings import CHANGE
from evalcite.features.trace.reading.age import speaks_of_past

_NEAR = 0.1
_REACH = 4
"""In `Outline.section`, which a heading moves by two."""
_OTHER_VALUE = re.compile(
    rf"{CHANGE.pattern}|\b(?:from|than|by|was|previous\w*|without)\b|[从比→~≈约]|[高低]于|之前|此前", FLAGS
)
_DIFFERS = Phrase(
    "The text gives {stated} for {name}, but the table on line {line} has {value}.",
    "正文中 {name} 为 {stated}，但第 {line} 行的表格中为 {value}。",
)


class Named(NamedTuple):
    """An entry, and the names that it takes to single it out."""

    entry: Entry
    names: Sequence[str]


def check(document: Document) -> Iterator[Flaw]:
    if not document.tables:
        return
    by_name: dict[str, list[Named]] = {}
    for each in _named(document):
        by_name.setdefault(each.names[0], []).append(each)
    tabled = {abs(number.value) for each in document.sentences if each.cell for number in each.numbers}
    for sentence, near in _with_neighbours(document):
        for number in filter(_is_result, sentence.numbers):
            if number.value in tabled or not (clause := _clause(sentence, number)):
                continue
            text = sentence.text.casefold()
            quoted = [
                each
                for name in by_name
                if name in text
                for each in by_name[name]
                if _is_named(each, clause, sentence.text[: number.end].casefold())
            ]
            if len(quoted) != 1 or not _is_in_reach(quoted[0], sentence, near) or speaks_of_past(sentence):
                continue
            if _is_other_figure(number, (entry := quoted[0].entry).quantity):
                name = " / ".join(_as_written(sentence, name) for name in quoted[0].names)
                file = entry.number.sentence.file
                line = (
                    f"{entry.number.line} ({file})" if file not in ("", sentence.file) else entry.number.line
                )
                message = _DIFFERS(stated=number.text, name=name, line=line, value=entry.text)
                yield Flaw(sentence.line(number.start), message, sentence)


def _with_neighbours(document: Document) -> Iterator[tuple[Sentence, set[int]]]:
    """Each sentence of prose, with the tables just before and after it."""
    waiting: list[Sentence] = []
    before: set[int] = set()
    for sentence in document.sentences:
        if sentence.cell:
            yield from ((each, {*before, sentence.cell.table}) for each in waiting)
            waiting, before = [], {sentence.cell.table}
        else:
            waiting.append(sentence)
    yield from ((each, before) for each in waiting)


def _is_in_reach(named: Named, sentence: Sentence, tables: set[int]) -> bool:
    """Further off, a name may well be that of another run. One name alone says less than two."""
    there = named.entry.number.sentence
    is_close = len(named.names) > 1 or abs(there.outline.section - sentence.outline.section) <= _REACH
    return is_close and there.cell is not None and there.cell.table in tables


def _named(document: Document) -> Iterator[Named]:
    for table in document.tables:
        columns, rows, _ = grids(table)[0]
        figures = [(at, column) for at, column in enumerate(columns) if column.has_figures]
        for row in filter(lambda each: each.labels, rows):
            for at, column in figures:
                names = [row.labels[0], *(column.labels[-1:] if len(figures) > 1 else ())]
                if (entry := row.entries[at]) and min(len(name.encode()) for name in names) > 2:
                    yield Named(entry, [name.casefold() for name in names])


def _is_result(number: Quantity) -> bool:
    is_plain = number.role == "value" and not (number.signed or number.limit or number.of)
    return is_plain and number.unit in ("", PERCENT) and number.step < 1 and number.value >= 100 * number.step


def _clause(sentence: Sentence, number: Quantity) -> str:
    """The words around a number. Empty if they hold another result, or speak of a change."""
    start, end = (
        clause_start(sentence.text, number.start, breaks=BREAK),
        clause_end(sentence.text, number.end),
    )
    is_alone = sum(start <= each.start < end and each.step < 1 for each in sentence.numbers) == 1
    clause = sentence.text[start:end]
    return clause.casefold() if is_alone and not _OTHER_VALUE.search(clause) else ""


def _is_named(named: Named, clause: str, so_far: str) -> bool:
    """One of its names stands by the number, and any other there or earlier in the sentence."""
    by_it = [_has(clause, name) for name in named.names]
    return any(by_it) and all(
        near or _has(so_far, name) for near, name in zip(by_it, named.names, strict=True)
    )


def _has(text: str, name: str) -> bool:
    return name in text and bool(re.search(rf"(?<![\w@.-]){re.escape(name)}(?![\w@+-]|\.\d)", text, FLAGS))


def _as_written(sentence: Sentence, name: str) -> str:
    found = re.search(re.escape(name), sentence.text, re.IGNORECASE)
    return found[0] if found else name


def _is_other_figure(number: Quantity, cell: Quantity) -> bool:
    """Written alike and close in size, as another measurement of the same thing would be."""
    return number.step == cell.step and 1.5 * cell.step < abs(number.value - cell.value) < _NEAR * cell.value
