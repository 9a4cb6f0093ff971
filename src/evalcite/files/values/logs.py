"""The numbers of printed output: `acc: 0.91`, or a table laid out with spaces under a line of headings."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.files.values import structured
from evalcite.files.values.base import Values, numbered

_MOST_ALIKE = 100
"""Of more lines than this with the same words, such as a step each, only the last ones are kept."""
_LONGEST_LINE = 2000
_LONGEST_TITLE = 100
_MOST_WORDS = 14

_NOISE = re.compile(
    r"\x1b\[[\d;]*[A-Za-z]|\d{2,4}[-/]\d\d[-/]\d{2,4}(?:[T ]\d\d:)?|\d+:\d\d(?::\d\d)?(?:[.,]\d+)?"
)
_NUMBER = re.compile(
    r"(?<![A-Za-z\d_.@#])(?<![\w][-/])-?(?:\d{1,15}(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d\d?)?(?=%|m?s\b|(?![A-Za-z\d_]|\.\d))"
)
_HAS_FIGURE = re.compile(r"\d\.\d|\d%")
_WORDS = re.compile(r"[^\W_](?:[\w@/.+ -]*\w)?")
_HEADING = re.compile(r"[^\s|│┃]+")
_WIDE_HEADING = re.compile(r"[^\s|│┃]+(?: [^\s|│┃]+)*")
_PLAIN_WORD = re.compile(r" [a-z]+(?= )")
_LETTER = re.compile(r"[^\W\d_]")
_WRAPPER = re.compile(r"(?:np\.)?float\d*\(|tensor\(")


class PrintedLine(NamedTuple):
    number: int
    text: str
    topic: str = ""
    """What a notebook says above the output."""
    output: int = 0
    """Which of a notebook's outputs it is in."""


class _Entry(NamedTuple):
    title: str
    name: str
    line: PrintedLine
    numbers: list[tuple[str, float]]
    """Each with its column."""


def read(text: str, path: str) -> Values:
    if text.lstrip().startswith(("{", "[{", "[\n")):
        with suppress(InputError):
            return structured.from_json(text, path)
    return from_lines(PrintedLine(at, line) for at, line in enumerate(text.split("\n"), 1))


def from_lines(lines: Iterable[PrintedLine]) -> Values:
    values, entries = Values(), list(_entries(lines))
    alike, seen = Counter(entry[:2] for entry in entries), Counter[tuple[str, ...]]()
    for title, name, line, numbers in entries:
        seen[title, name] += 1
        if alike[title, name] - seen[title, name] >= _MOST_ALIKE:
            continue
        row = (title, numbered(name, seen[title, name], alike[title, name]))
        named = Counter(column for column, _ in numbers)
        for at, (column, number) in enumerate(numbers, 1):
            # `acc: 0.91` is a field of its title's record, and no record of its own.
            is_field = len(numbers) == 1 and row[1] == column
            key = row if is_field else (*row, numbered(column, at, named[column]))
            values.numbers[key], values.places[key] = number, f"L{line.number}#{at}"
        for start in (row, row[:1], ()):
            values.sizes[start] = values.sizes.get(start, 0) + len(numbers)
        if line.topic:
            values.labels[row] = (line.topic,)
    return values


def _entries(lines: Iterable[PrintedLine]) -> Iterator[_Entry]:
    """A line with no figure is the heading of a table's columns if one follows, and otherwise a title."""
    title, above, output = "", "", 0
    for line in lines:
        if line.output != output:
            title, above, output = "", "", line.output
        text = _WRAPPER.sub("", _NOISE.sub(lambda found: " " * len(found[0]), line.text[:_LONGEST_LINE]))
        if not _HAS_FIGURE.search(text):
            if _LETTER.search(text) and not re.search(r"[:=：]\s*\d+\s*$", text):
                title, above = _title(above) or title, text
            continue
        if _is_prose(text) or not (found := list(_NUMBER.finditer(text))):
            continue
        before = [
            text[start:end]
            for start, end in zip([0, *(f.end() for f in found)], (f.start() for f in found), strict=False)
        ]
        figures = [float(number[0]) for number in found]
        if columns := _columns(above, found, before):
            # A whole number at the start of a row is its index or its class.
            skip = int(found[0][0].isdigit() and not _LETTER.search(before[0]))
            name = next(filter(None, map(_words, before)), found[0][0] if skip else "")
            yield _Entry(title, name, line, list(zip(columns, figures, strict=True))[skip:])
        else:
            names = [_words(words, last=True) for words in before]
            names = [name or next(filter(None, reversed(names[:at])), "") for at, name in enumerate(names)]
            yield _Entry(
                _title(above) or title, _words(before[0]), line, list(zip(names, figures, strict=True))
            )


def _columns(header: str, found: Sequence[re.Match[str]], before: Sequence[str]) -> list[str] | None:
    """The heading above each number, if the line is a row of a table."""
    is_bare = len(found) > 1 and not _LETTER.search(before[-1]) and not re.search("[:=：]", "".join(before))
    if not is_bare or not re.search(r"\S(?:\s\s|\t|\s*[|│┃])|^\s", header):
        return None
    headings = list(_WIDE_HEADING.finditer(header))
    headings = headings if len(headings) >= len(found) - 1 else list(_HEADING.finditer(header))
    if len(headings) < 2:
        return None

    def distance(heading: re.Match[str], number: re.Match[str]) -> int:
        return min(abs(heading.end() - number.end()), abs(heading.start() - number.start()))

    if "\t" in header:
        return [heading[0] for heading in headings[-len(found) :]] if len(headings) >= len(found) else None
    return [min(headings, key=lambda heading: distance(heading, number))[0] for number in found]


def _is_prose(text: str) -> bool:
    """A text file may as well be a transcript or a corpus."""
    return len(_PLAIN_WORD.findall(text)) > _MOST_WORDS and not re.search(r"[:=]\s*\d", text)


def _title(text: str) -> str:
    return _words(text) if len(text.strip()) <= _LONGEST_TITLE else ""


def _words(text: str, *, last: bool = False) -> str:
    """With `last`, only those after the last comma or bar, which are a number's own."""
    own = re.split(r"[,;|，；\t]| - ", text.rstrip(" \t|,"))[-1] if last else text
    return " ".join(" ".join(_WORDS.findall(own)).split())[-_LONGEST_TITLE:]
