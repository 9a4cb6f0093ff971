"""A row of a table must have the same figures in a document and in its translation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from evalcite.core.language import Phrase
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw
from evalcite.features.trace.arithmetic.grid import Entry, grids

_LANGUAGE = (
    r"(?:zh|en|cn|ch|ja|jp|ko|kr|fr|de|es|pt|ru|tw|chinese|english|中文)(?:[-_](?:cn|tw|hans|hant|us|br|jp))?"
)
# README_zh.md, README.zh-CN.md, docs/zh/results.md
_TAG = re.compile(rf"[-_.]{_LANGUAGE}(?=\.\w+$)|(?<![^/]){_LANGUAGE}/", re.IGNORECASE)
_LATIN = re.compile(r"[a-z\d]+(?:\.\d+)?")
_LEAST = 3
_DIFFERS = Phrase(
    "{name} is {here} here, but {there} in {path}:{line}, whose row has {same} other figures the same.",
    "此处 {name} 为 {here}，而 {path}:{line} 中为 {there}，该行另有 {same} 个数相同。",
)


class RowOfFigures(NamedTuple):
    """A row of a table."""

    names: frozenset[str]
    """Its labels in Latin letters, which translation leaves alone."""
    headings: Sequence[str]
    entries: Sequence[Entry]
    values: tuple[float, ...]


def originals(paths: Iterable[str]) -> dict[str, list[str]]:
    """For each document, those that it may translate. Of two, the shorter name is the original."""
    found, versions = {}, dict[str, list[str]]()
    for path in sorted(paths, key=lambda path: (len(path), path)):
        earlier = versions.setdefault(_TAG.sub("", path).casefold(), [])
        found[path] = earlier.copy()
        earlier.append(path)
    return found


def check(translation: Document, original: Document, path: str) -> Iterator[Flaw]:
    """`path` is the original's."""
    return _compare(_lines(translation), _lines(original), path)


def _lines(document: Document) -> list[RowOfFigures]:
    lines = []
    for table in document.tables:
        columns, rows, _ = grids(table)[0]
        for row in rows:
            filled = [
                (column.name, entry) for column, entry in zip(columns, row.entries, strict=True) if entry
            ]
            names = frozenset(filter(None, ("".join(_LATIN.findall(each.lower())) for each in row.labels)))
            entries = [entry for _, entry in filled]
            values = tuple(entry.quantity.value for entry in entries)
            lines.append(RowOfFigures(names, [name for name, _ in filled], entries, values))
    return lines


def _compare(here: Sequence[RowOfFigures], there: Sequence[RowOfFigures], path: str) -> Iterator[Flaw]:
    shared = {line.values for line in here} & {line.values for line in there}
    holders: dict[tuple[int, float], list[int]] = {}
    for index, line in enumerate(there):
        for key in enumerate(line.values) if line.values not in shared else ():
            holders.setdefault(key, []).append(index)
    for line in here:
        keys = [key for key in enumerate(line.values) if line.entries[key[0]].quantity.step < 1]
        votes = Counter(index for key in keys for index in holders.get(key, ()))
        for index, same in votes.most_common(1) if line.values not in shared else ():
            if same >= max(_LEAST, len(keys) / 2) and line.names == there[index].names:
                yield from _differences(line, there[index], path)


def _differences(line: RowOfFigures, twin: RowOfFigures, path: str) -> Iterator[Flaw]:
    pairs = list(zip(line.headings, line.entries, twin.headings, twin.entries, strict=False))
    same = sum(ours.range.meets(theirs.range) for _, ours, _, theirs in pairs)
    for heading, ours, their_heading, theirs in pairs:
        is_same_column = len(line.entries) == len(twin.entries) or heading == their_heading
        is_moved = ours.quantity.value in twin.values and theirs.quantity.value in line.values
        if (
            is_same_column
            and not is_moved
            and ours.unit == theirs.unit
            and not ours.range.meets(theirs.range)
        ):
            fields = {"name": heading, "here": ours.text, "there": theirs.text, "same": same}
            yield ours.flaw(_DIFFERS(**fields, path=path, line=theirs.number.line))
