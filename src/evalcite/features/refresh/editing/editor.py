"""The edits that move citations in a document's source."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from evalcite.documents.document import Document
from evalcite.documents.find import DocumentPath
from evalcite.documents.numbers.quantities import Quantity
from evalcite.documents.sentences import Sentence
from evalcite.documents.text import normalised
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.audit.rules.page import Page
from evalcite.features.refresh.editing.drafts import draft_of
from evalcite.features.refresh.editing.note_places import NotePlaces
from evalcite.features.refresh.editing.notes import renew
from evalcite.features.refresh.form import Numeral
from evalcite.features.refresh.move import Move
from evalcite.features.refresh.words import LeftError
from evalcite.features.trace.citing.draft import DigitIndex, DigitSpot, Edits
from evalcite.features.trace.citing.places import locate
from evalcite.files.splice import Edit

_SIGN = re.compile(r"(?:\\?[-+]|[−＋－]|&minus;|\\textminus(?:\{\})?)(?=(?:[$ {}*]|<[^<>]*>)*\Z)")
_WIDE = {ord(letter): ord(letter) + 0xFEE0 for letter in "0123456789."}
_REACH = 80


class Editor:
    """Raises LeftError if the document cannot be edited at all."""

    def __init__(self, source: DocumentPath, page: Page) -> None:
        self._draft = draft_of(source)
        self._places = NotePlaces(self._draft, page)
        self._labels = {note.label.casefold() for note in page.document.definitions}
        self._draft.unprobed = self._places.generated
        self._reading = DigitIndex(page.document)
        self._ends: dict[DigitSpot, int | None] = {}

    def edits(self, moves: Sequence[Move]) -> tuple[Edits, dict[Quote, LeftError]]:
        """With the moves that cannot be made. If there are any, the edits are of no use."""
        edits, refused = renew(moves, self._draft, self._places, set(self._labels))
        numerals = [
            (move.quote, each.sentence, numeral)
            for move in moves
            for each in move.rewrites
            for numeral in each.numerals or ()
        ]
        self._locate((sentence, numeral) for _, sentence, numeral in numerals)
        for quote, sentence, numeral in numerals:
            if found := self._replacing(sentence, numeral):
                edits[sentence.file] += found
            else:
                refused[quote] = LeftError("not-located")
        return edits, refused

    def read(self, edits: Edits) -> Document:
        return self._draft.read(edits).document

    def contents(self, edits: Edits) -> dict[Path, bytes]:
        return self._draft.contents(edits)

    def _locate(self, numerals: Iterable[tuple[Sentence, Numeral]]) -> None:
        spots = {self._reading.spot(sentence, each.end): each for sentence, each in numerals}
        if new := {
            spot: Quantity(0, 0, each.old, 0, 0) for spot, each in spots.items() if spot not in self._ends
        }:
            self._ends |= dict.fromkeys(new) | locate(self._draft, self._reading, new)

    def _replacing(self, sentence: Sentence, numeral: Numeral) -> list[Edit]:
        """The digits keep their width, and LaTeX its `{,}`. Empty if markup stands among them."""
        if (end := self._ends[self._reading.spot(sentence, numeral.end)]) is None:
            return []
        text = self._draft.raw(sentence.file).text
        floor = max(end - _REACH, 0)
        pattern = "".join(
            r"\d" if sign.isdigit() else rf"(?:[{sign}．]|\{{[{sign}]\}}|\\,)" for sign in numeral.old
        )
        if not (found := re.compile(rf"{pattern}\Z").search(text, floor, end)):
            return []
        new = numeral.new.translate(_WIDE) if normalised(found[0]) != found[0] else numeral.new
        if separator := re.search(r"\{,\}|\\,", found[0]):
            new = new.replace(",", separator[0])
        if not numeral.old_sign or numeral.old_sign == numeral.new_sign:
            return [Edit(found.start(), end, ("" if numeral.old_sign else numeral.new_sign) + new)]
        if not (sign := _SIGN.search(text, floor, found.start())):
            return []
        return [Edit(*sign.span(), numeral.new_sign), Edit(found.start(), end, new)]
