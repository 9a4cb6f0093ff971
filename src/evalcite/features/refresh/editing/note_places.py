"""Where a document's generated notes and their markers stand in its source."""

import html
import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from evalcite.documents.document import Definition
from evalcite.documents.pasted import TAG_END
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.audit.rules.page import Page
from evalcite.features.cite.notes import generated_length
from evalcite.features.refresh.editing.drafts import TextDraft
from evalcite.files.text import line_starts

LABEL = re.compile(r"""(?<=\[\^)[^\]\[\n]+(?=\])|(?<=href=["']#)[^"'\n]+""")

_PASTED = re.compile(r"\[\^(?P<label>[^\]\[\n]+)\]:\s*(?:\[\^[^\]]*\]:\s*)?")
_ELEMENT = re.compile(r"""\bid=["']?(?P<label>[^"'\s<>]+)[^<>]*>(?:\s|<\w[^<>]*>)*""")
_LATEX_NOTE = re.compile(r"\\(?:table)?footnote(?:text)?\s*(?:\[[^\]]*\])?\s*\{\s*(?:\\label\{[^}]*\}\s*)?")
_LATEX_COMMENT = re.compile(r"(?<!\\)%")
_NOT_IN_A_NOTE = {"html": re.compile(r"<|\[\^"), "latex": re.compile(rf"{_LATEX_NOTE.pattern}|\[\^")}
_LONGEST_NOTE = 4000


class NotePlace(NamedTuple):
    body: range
    """From its first word to the end of its tag. What follows that is the author's."""
    label: range | None = None


class NotePlaces:
    def __init__(self, draft: TextDraft, page: Page) -> None:
        self._draft, self._page = draft, page
        self._starts = cache(lambda file: line_starts(self._text(file)))
        self._labelled = cache(self._by_label)
        self.notes = {each.definition: self._place(each.definition) for each in page.backings}
        self.uses = defaultdict[Definition, list[Quote]](list)
        for quote in page.quotes:
            if quote.backing:
                self.uses[quote.backing.definition].append(quote)
        self._markers = defaultdict[str, list[range]](list)
        own = {place.label for place in self.notes.values() if place}
        for found in LABEL.finditer(self._text("")):
            if (span := range(*found.span())) not in own:
                self._markers[html.unescape(found[0]).casefold()].append(span)

    @property
    def generated(self) -> dict[str, list[range]]:
        """By file, the notes and all of their labels."""
        found = defaultdict[str, list[range]](list)
        for note, place in self.notes.items():
            found[note.file] += (range(span.start, span.stop + 1) for span in place or () if span)
            found[""] += (range(span.start, span.stop + 1) for span in self.markers(note))
        return found

    def markers(self, note: Definition) -> list[range]:
        """Wherever the document refers to its label, in code and comments too."""
        return self._markers[note.label.casefold()]

    def marker(self, quote: Quote, note: Definition) -> range | None:
        """None if its line has the label elsewhere too."""
        line, starts = quote.sentence.line(quote.marker.at), self._starts("")
        there = [span for span in self.markers(note) if starts[line - 1] <= span.start < starts[line]]
        alike = [other for other in self.uses[note] if other.sentence.line(other.marker.at) == line]
        return there[alike.index(quote)] if len(there) == len(alike) else None

    def _place(self, note: Definition) -> NotePlace | None:
        if note.start is not None:
            end = note.start - len("]:")
            return NotePlace(
                range(note.start, note.start + generated_length(note)), range(end - len(note.label), end)
            )
        if place := self._labelled(note.file).get(note.label):
            return place
        body = self._body(note.file, self._command(note)) if self._draft.format == "latex" else None
        return NotePlace(body) if body else None

    def _by_label(self, file: str) -> dict[str, NotePlace]:
        """The notes that were pasted as text, and those that are elements of a page."""
        patterns = [_PASTED, *[_ELEMENT] * (self._draft.format == "html")]
        openings = (found for pattern in patterns for found in pattern.finditer(self._text(file)))
        return {
            found["label"]: NotePlace(body, range(*found.span("label")))
            for found in openings
            if (body := self._body(file, found))
        }

    def _command(self, note: Definition) -> re.Match[str] | None:
        """LaTeX's notes have no names, so the second on a line is that line's second command."""
        text, starts = self._text(note.file), self._starts(note.file)
        if not 0 < note.line < len(starts):
            return None
        start, end = starts[note.line - 1], starts[note.line]
        end = comment.start() if (comment := _LATEX_COMMENT.search(text, start, end)) else end
        commands = [
            each for each in _LATEX_NOTE.finditer(text, start, end + _LONGEST_NOTE) if each.start() < end
        ]
        notes = [
            each
            for each in self._page.document.definitions
            if (each.file, each.line) == (note.file, note.line)
        ]
        return commands[notes.index(note)] if len(commands) == len(notes) else None

    def _body(self, file: str, opening: re.Match[str] | None) -> range | None:
        text, foreign = self._text(file), _NOT_IN_A_NOTE.get(self._draft.format, re.compile(r"\[\^"))
        if not (opening and (end := TAG_END.search(text, opening.end(), opening.end() + _LONGEST_NOTE))):
            return None
        return None if foreign.search(text, opening.end(), end.end()) else range(opening.end(), end.end())

    def _text(self, file: str) -> str:
        return self._draft.raw(file).text
