"""Which documents an audit reads, and what it says of the rest."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from pathlib import Path

from evalcite.core.errors import InputError, Problems
from evalcite.documents.document import Definition, Document
from evalcite.documents.find import DocumentPath
from evalcite.documents.findings import Unread, included
from evalcite.documents.formats.markdown import FORMAT as MARKDOWN
from evalcite.documents.formats.markdown import MarkdownDocument
from evalcite.documents.pasted import GENERATED_LABEL, TAG_END
from evalcite.documents.sentences import Sentence
from evalcite.features.audit import words
from evalcite.features.audit.evidence.archive import Archive
from evalcite.features.audit.evidence.backing import backings_of
from evalcite.features.audit.rules.page import Page
from evalcite.features.cite import notes


def opened(
    sources: Iterable[DocumentPath], problems: Problems
) -> Iterator[tuple[DocumentPath, Document | Unread]]:
    """Markdown and named files are read. Any other must hold a citation, and is otherwise unread.

    A file that another includes is a part of that one, and no document by itself.
    """
    found: list[tuple[DocumentPath, Document | Unread]] = []
    parts: dict[str, bool] = {}  # Whether each is audited with a document that includes it
    for source in sources:
        with problems.caught():
            document, inputs = _open(source)
            found.append((source, document))
            for part in (included(source.name, part) for part in inputs):
                parts[part] = parts.get(part) or isinstance(document, Document)
    while found:  # Each is let go once it has been audited.
        source, document = found.pop(0)
        if not (parts.get(source.name) or (source.in_folder and source.name in parts)):
            yield source, document


def page_of(path: Path, document: Document, archive: Archive, day: date) -> Page:
    """The document with each of its footnotes followed to a run or a claim."""
    nearest, is_markdown = archive.nearest(path), isinstance(document, MarkdownDocument)
    backings = backings_of(document.definitions if is_markdown else _whole_notes(document), archive, nearest)
    return Page(document, backings, nearest[0], day, is_markdown=is_markdown)


def _whole_notes(document: Document) -> Sequence[Definition]:
    """Where tags stand apart from their notes, as in an HTML report, a note without one was not edited."""
    if not _loose_tag(document):
        return document.definitions
    return [note for note in document.definitions if TAG_END.search(notes.squash(note.text))]


def unchecked(page: Page, name: str) -> Iterator[Unread]:
    """What the reader could not read, and notes that are tied to no number, as in a PDF made by LaTeX."""
    for part in page.document.unread:
        yield Unread(included(name, part.file), part.reason)
    if not page.is_markdown and (loose := _loose_tag(page.document)):
        yield Unread(included(name, loose.file), words.UNTIED(line=loose.line()))


def _open(source: DocumentPath) -> tuple[Document | Unread, list[str]]:
    if source.format is MARKDOWN:
        return source.format.read(source.read()), []
    try:
        document = source.open()
    except InputError as error:
        if not source.in_folder:
            raise InputError(str(error), source.name) from error
        return Unread(source.name, str(error)), []
    inputs = [part for part in document.included if included(source.name, part) != source.name]
    if source.in_folder and not _holds_a_citation(document):
        loose = _loose_tag(document)
        return Unread(source.name, words.UNTIED(line=loose.line()) if loose else words.UNCITED()), inputs
    return document, inputs


def _holds_a_citation(document: Document) -> bool:
    defined = {note.label for note in document.definitions}
    labels = {marker.label for sentence in document.sentences for marker in sentence.markers}
    return any(map(notes.read, _whole_notes(document))) or any(
        map(GENERATED_LABEL.fullmatch, labels - defined)
    )


def _loose_tag(document: Document) -> Sentence | None:
    return next((sentence for sentence in document.sentences if TAG_END.search(sentence.text)), None)
