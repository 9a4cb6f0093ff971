"""The edits that give moved citations their new notes."""

import html
from collections import defaultdict
from collections.abc import Iterator, Sequence

from evalcite.core.identity import short
from evalcite.documents.document import Definition
from evalcite.documents.pasted import GENERATED_LABEL
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.cite.markup import words
from evalcite.features.cite.placing import free_label, place
from evalcite.features.refresh.editing.drafts import TextDraft
from evalcite.features.refresh.editing.note_places import LABEL, NotePlaces
from evalcite.features.refresh.move import Move
from evalcite.features.refresh.words import LeftError
from evalcite.files.splice import Edit
from evalcite.output.citation import Citation
from evalcite.output.latex.text import note as latex_note


def renew(
    moves: Sequence[Move], draft: TextDraft, places: NotePlaces, labels: set[str]
) -> tuple[dict[str, list[Edit]], dict[Quote, LeftError]]:
    """A note is rewritten in its place. If a figure that stays shares it, the others get a new one.

    `labels` are those that are taken, folded.
    """
    edits, refused = defaultdict[str, list[Edit]](list), dict[Quote, LeftError]()
    by_note = defaultdict[Definition, list[Move]](list)
    for move in moves:
        by_note[move.backing.definition].append(move)
    shared = [by_note.pop(note) for note, own in list(by_note.items()) if len(own) < len(places.uses[note])]
    parted: dict[Move, range] = {}
    for move in (move for own in shared for move in own):
        if draft.format not in ("latex", "word") and (
            marker := places.marker(move.quote, move.backing.definition)
        ):
            parted[move] = marker
        else:
            refused[move.quote] = LeftError("shared")
    edits[""] += _parting(parted, draft, labels) if parted else ()
    for note, (first, *rest) in by_note.items():
        if at := places.notes[note]:
            edits[note.file].append(
                Edit(at.body.start, at.body.stop, _written(first.citation, note, draft.format))
            )
            edits[""] += _renaming(first, at.label, places, labels) if at.label and not note.file else ()
        else:
            refused |= {move.quote: LeftError("not-located") for move in (first, *rest)}
    return edits, refused


def _parting(markers: dict[Move, range], draft: TextDraft, labels: set[str]) -> Iterator[Edit]:
    placed = place([move.citation for move in markers], draft.raw(""))
    yield from placed.edits
    for marker, written in zip(markers.values(), placed.citations, strict=True):
        for label in LABEL.findall(written.marker):
            labels.add(label.casefold())
            yield Edit(marker.start, marker.stop, label)


def _renaming(move: Move, own: range, places: NotePlaces, labels: set[str]) -> Iterator[Edit]:
    """A label that names the old run comes to name the new one. The author's own label stays."""
    note, wanted = move.backing.definition, move.citation.label
    is_ours = GENERATED_LABEL.fullmatch(note.label) and short(move.heads[0].run.digest) in note.label
    if is_ours and len(markers := places.markers(note)) == len(places.uses[note]):
        label = free_label(wanted, labels)
        labels.add(label.casefold())
        yield from (Edit(span.start, span.stop, label) for span in (*markers, own))


def _written(cited: Citation, note: Definition, format_: str) -> str:
    match format_:
        case "markdown":
            return cited.footnote.removeprefix(f"{cited.marker}:")
        case "latex":
            return latex_note(cited)
        case "html":
            return html.escape(words(cited))
        case _:
            return " " * (note.start is not None) + words(cited)
