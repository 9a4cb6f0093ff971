"""A text document with edits that are not saved, and a way to find its numbers again in it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from evalcite.documents.document import Document
from evalcite.documents.find import DocumentPath
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.sentences import Sentence
from evalcite.documents.text import MARKER
from evalcite.files.splice import Edit, splice

FIRST_PROBE = 0xF0000
"""Characters from here on are private, so that no markup or text has them."""

Edits = Mapping[str, Sequence[Edit]]
"""By file, as `Passage.file` names it."""


class DigitSpot(NamedTuple):
    """A digit of a document. It stays the same when markers are added."""

    file: str
    line: int
    digit: int
    """How many digits the reader has met on that line, with this one."""


class DigitIndex:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.lines: dict[tuple[str, int], str] = defaultdict(str)
        """What is read on each line, without spaces, markers and probes."""
        self.probes: dict[int, list[DigitSpot]] = defaultdict(list)
        self.marked: dict[DigitSpot, Sentence] = {}
        """The last digit before each marker."""
        self._spots: dict[tuple[Sentence, int], DigitSpot] = {}
        self._counts: dict[tuple[str, int], int] = defaultdict(int)
        for sentence in document.sentences:
            self._read(sentence)

    def spot(self, sentence: Sentence, end: int) -> DigitSpot:
        """The last digit before this offset."""
        return next(self._spots[sentence, at] for at in reversed(range(end)) if (sentence, at) in self._spots)

    def _read(self, sentence: Sentence) -> None:
        last = None
        for found in re.finditer(r"\S", sentence.text):
            letter, line = found[0], (sentence.file, sentence.line(found.start()))
            if letter == MARKER:
                self.marked |= {last: sentence} if last else {}
            elif ord(letter) >= FIRST_PROBE:
                self.probes[ord(letter) - FIRST_PROBE] += filter(None, [last])
            else:
                self.lines[line] += letter
                if letter.isdecimal():
                    self._counts[line] += 1
                    last = self._spots[sentence, found.start()] = DigitSpot(*line, self._counts[line])


class Draft:
    def __init__(self, source: DocumentPath) -> None:
        self.source, self._raw = source, source.read()
        self.raw = cache(self._file)

    def _file(self, file: str) -> RawDocument:
        return RawDocument(self._raw.beside(file) or b"", file) if file else self._raw

    def read(self, edits: Edits) -> DigitIndex:
        def beside(file: str) -> bytes | None:
            return self._edited(file, edits[file]) if file in edits else self._raw.beside(file)

        raw = replace(self._raw, data=self._edited("", edits.get("", ())), beside=beside)
        return DigitIndex(self.source.format.read(raw))

    def contents(self, edits: Edits) -> dict[Path, bytes]:
        """Of each file that the edits change, as it is to be saved."""
        path, raws = self.source.path, {file: self.raw(file) for file in edits if edits[file]}
        return {
            (path.parent / file).resolve() if file else path: splice(
                raw.data, raw.text, edits[file], raw.name
            )
            for file, raw in raws.items()
        }

    def _edited(self, file: str, edits: Sequence[Edit]) -> bytes:
        text, pieces, done = self.raw(file).text, list[str](), 0
        for start, end, new in sorted(edits, key=lambda edit: edit.start):
            pieces += [text[done:start], new]
            done = end
        return "".join([*pieces, text[done:]]).encode()
