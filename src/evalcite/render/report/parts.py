"""What a report is made of. Unlike a block's text, a line can hold names and citations."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from string import Formatter
from typing import TypeAlias

from evalcite.render.blocks import Command, Tone
from evalcite.reports.citation import Citation
from evalcite.wording.figures import COMMA
from evalcite.wording.language import Phrase, current


@dataclass(frozen=True)
class Name:
    """A user's own word, set off as code so that no reader or audit takes it for ours."""

    text: str


Piece: TypeAlias = str | Name | Citation
Line: TypeAlias = list[Piece]


@dataclass(frozen=True)
class Words:
    """A paragraph, a cell or a badge."""

    line: Line
    tone: Tone = "plain"


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[Words]]


Part: TypeAlias = Words | Grid | Command


def say(*pieces: Piece, tone: Tone = "plain") -> Words:
    return Words([piece for piece in pieces if piece], tone)


def fill(phrase: Phrase, **fields: Piece | Line) -> Line:
    """Call a phrase, keeping the fields as pieces of their own."""
    line: Line = []
    for text, name, _, _ in Formatter().parse(getattr(phrase, current())):
        field = fields[name] if name else []
        line += [text, *(field if isinstance(field, list) else [field])]
    return [piece for piece in line if piece]


def joined(lines: Iterable[Line], separator: str) -> Line:
    return [piece for line in lines for piece in (separator, *line)][1:]


def names(texts: Iterable[str]) -> Line:
    return joined(([Name(text)] for text in texts), COMMA())


class Notes:
    """The footnotes of one document, in the order in which they are first cited."""

    def __init__(self) -> None:
        self._by_label: dict[str, Citation] = {}
        self._numbers: dict[tuple[str, str], tuple[int, Citation]] = {}

    def add(self, cited: Citation) -> tuple[int, Citation]:
        """The note's number, and the citation under a label of its own: `f1` and `F1` would share one."""
        if (key := (cited.text, cited.tag)) not in self._numbers:
            number = len(self._numbers) + 1
            if cited.label.casefold() in self._by_label:
                cited = replace(cited, label=f"{cited.label}-{number}")
            self._by_label[cited.label.casefold()] = cited
            self._numbers[key] = number, cited
        return self._numbers[key]

    def numbered(self) -> list[tuple[int, Citation]]:
        return list(self._numbers.values())
