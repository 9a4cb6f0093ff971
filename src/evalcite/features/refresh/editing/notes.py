"""Where a document's generated notes and their markers stand, and the edits that renew them."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, count

from evalcite.core.identity import short
from evalcite.documents.document import LAST_FIELD, Definition
from evalcite.documents.pasted import GENERATED_LABEL
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.audit.rules.page import Page
from evalcite.features.cite.markup import words
from evalcite.features.cite.notes import generated_length
from evalcite.features.cite.placing import place
from evalcite.features.refresh.editing.drafts import TextDraft
from evalcite.features.refresh.move import Move
from evalcite.features.refresh.words import LeftError
from evalcite.files.splice import Edit
from evalcite.output.citation import Citation
from evalcite.output.latex.text import note as latex_note

_TAG_END = re.compile(rf"{LAST_FIELD}(?:\\?\]|\{{\]\}})")
_LATEX_NOTE = re.compile(r"\\(?:table)?footnote(?:text)?\s*(?:\[[^\]]*\])?\s*\{\s*(?:\\label\{[^}]*\}\s*)?")
_LATEX_COMMENT = re.compile(r"(?<!\\)%")
_MARKER = re.compile(r"(?<=\[\^)[^\]\[\n]+(?=\](?!:))|(?<=href=[\"']#)[^\"'\n]+")
_LONGEST_NOTE = 4000


class Notes:
    def __init__(self, draft: TextDraft, page: Page) -> None:
        self._draft, self._page = draft, page
        self._starts = cache(
            lambda file: [0, *accumulate(len(line) + 1 for line in self._text(file).split("\n"))]
        )
        self._bodies = {each.definition: self._body(each.definition) for each in page.backings}
        self._uses = defaultdict[Definition, list[Quote]](list)
        for quote in page.quotes:
            if quote.backing:
                self._uses[quote.backing.definition].append(quote)
        self._markers = defaultdict[str, list[range]](list)
        """By label, where the document itself refers to it."""
        for found in _MARKER.finditer(self._text("")):
            self._markers[html.unescape(found[0]).casefold()].append(range(*found.span()))

    @property
    def spans(self) -> dict[str, list[range]]:
        """By file, all that is generated."""
        found = defaultdict[str, list[range]](list)
        for note, body in self._bodies.items():
            found[note.file] += filter(None, [body])
            labels = filter(None, [*self._markers[note.label.casefold()], self._own_label(note)])
            found[""] += (range(label.start, label.stop + 1) for label in labels)
        return found

    def edits(self, moves: Sequence[Move]) -> tuple[dict[str, list[Edit]], dict[Quote, LeftError]]:
        """A note is rewritten in its place. If a figure that stays shares it, the others get a new one."""
        edits, refused = defaultdict[str, list[Edit]](list), dict[Quote, LeftError]()
        by_note = defaultdict[Definition, list[Move]](list)
        for move in moves:
            by_note[move.backing.definition].append(move)
        parted = [move for note, own in by_note.items() if len(own) < len(self._uses[note]) for move in own]
        labels = {note.label.casefold() for note in self._page.document.definitions}
        if unfit := [move.quote for move in parted if not self._can_part(move.quote)]:
            return edits, dict.fromkeys(unfit, LeftError("shared"))
        edits[""] += self._parting(parted, labels) if parted else ()
        for note, own in by_note.items():
            if own[0] in parted:
                continue
            if body := self._bodies[note]:
                edits[note.file].append(Edit(body.start, body.stop, self._written(own[0].citation, note)))
                edits[""] += self._renaming(note, own[0], labels)
            else:
                refused |= {move.quote: LeftError("not-located") for move in own}
        return edits, refused

    def _can_part(self, quote: Quote) -> bool:
        return self._draft.format in ("markdown", "text", "html") and bool(self._marker(quote))

    def _parting(self, moves: Sequence[Move], labels: set[str]) -> Iterator[Edit]:
        placed = place([move.citation for move in moves], self._draft.raw(""))
        yield from placed.edits
        for move, written in zip(moves, placed.citations, strict=True):
            if (marker := self._marker(move.quote)) and (label := _MARKER.search(written.marker)):
                labels.add(label[0].casefold())
                yield Edit(marker.start, marker.stop, label[0])

    def _renaming(self, note: Definition, move: Move, labels: set[str]) -> Iterator[Edit]:
        """A label that names the old run comes to name the new one. The author's own label stays."""
        markers, own = self._markers[note.label.casefold()], self._own_label(note)
        is_ours = GENERATED_LABEL.fullmatch(note.label) and short(move.heads[0].run.digest) in note.label
        if is_ours and own and not note.file and len(markers) == len(self._uses[note]):
            names = (f"{move.citation.label}-{n}" if n > 1 else move.citation.label for n in count(1))
            label = next(name for name in names if name.casefold() not in labels)
            labels.add(label.casefold())
            yield from (Edit(span.start, span.stop, label) for span in (*markers, own))

    def _marker(self, quote: Quote) -> range | None:
        """None if its line has the label elsewhere too, as in code."""
        line, starts = quote.sentence.line(quote.marker.at), self._starts("")
        spans = self._markers[quote.marker.label.casefold()]
        there = [span for span in spans if starts[line - 1] <= span.start < starts[line]]
        uses = self._uses[quote.backing.definition] if quote.backing else []
        alike = [other for other in uses if other.sentence.line(other.marker.at) == line]
        return there[alike.index(quote)] if len(there) == len(alike) else None

    def _own_label(self, note: Definition) -> range | None:
        label = re.escape(note.label)
        found = list(re.finditer(rf"(?<=\[\^){label}(?=\]:)|(?<=\bid=[\"']){label}(?=[\"'])", self._text("")))
        return range(*found[0].span()) if len(found) == 1 else None

    def _body(self, note: Definition) -> range | None:
        """From the note's first word to the end of its tag. What follows that is the author's."""
        if note.start is not None:
            return range(note.start, note.start + generated_length(note))
        text = self._text(note.file)
        opening = self._opening(note, text)
        if not (opening and (end := _TAG_END.search(text, opening.end(), opening.end() + _LONGEST_NOTE))):
            return None
        body = text[opening.end() : end.end()]
        has_markup = {"html": "<" in body, "latex": bool(_LATEX_NOTE.search(body))}.get(self._draft.format)
        return None if has_markup or re.search(r"\n\[\^", body) else range(opening.end(), end.end())

    def _opening(self, note: Definition, text: str) -> re.Match[str] | None:
        label = re.escape(note.label)
        if found := re.search(rf"\[\^{label}\]:\s*(?:\[\^[^\]]*\]:\s*)?", text):
            return found
        if self._draft.format == "html":
            return re.search(rf"\bid=[\"']?{label}[\"'\s][^<>]*>(?:\s|<\w[^<>]*>)*", text)
        starts = self._starts(note.file)
        if self._draft.format != "latex" or not 0 < note.line < len(starts):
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

    def _written(self, cited: Citation, note: Definition) -> str:
        match self._draft.format:
            case "markdown":
                return cited.footnote.removeprefix(f"{cited.marker}:")
            case "latex":
                return latex_note(cited)
            case "html":
                return html.escape(words(cited))
            case _:
                return " " * (note.start is not None) + words(cited)

    def _text(self, file: str) -> str:
        return self._draft.raw(file).text
