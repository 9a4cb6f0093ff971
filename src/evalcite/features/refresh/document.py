"""Refresh one document: choose the citations to move, edit a draft, and read that back as the audit would."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from evalcite.core.language import COMMA
from evalcite.documents.document import Document
from evalcite.documents.find import DocumentPath
from evalcite.documents.findings import included
from evalcite.documents.sentences import Sentence
from evalcite.features.audit.draft import DraftArchive
from evalcite.features.audit.evidence.sources import Claimed, Measured, MeasuredChange
from evalcite.features.audit.prose.quotes import Quote
from evalcite.features.audit.prose.values import states
from evalcite.features.audit.reading import unchecked
from evalcite.features.audit.rules.page import Page
from evalcite.features.cite.markup import words
from evalcite.features.refresh.editing.editor import Editor
from evalcite.features.refresh.form import Numeral, with_numerals
from evalcite.features.refresh.history import kept_as_history
from evalcite.features.refresh.move import Move, with_numbers
from evalcite.features.refresh.result import Doubt, Left, Moved
from evalcite.features.refresh.review import doubts
from evalcite.features.refresh.today import Today
from evalcite.features.refresh.words import LeftError

_TO_PASTE = ("format", "protected", "tracked", "not-located", "shared", "misread", "beside")


class Refresher:
    """It saves nothing, but leaves the `contents` of the files that change."""

    def __init__(self, source: DocumentPath, document: Document, archive: DraftArchive, today: Today) -> None:
        self.contents: dict[Path, bytes] = {}
        self.review: list[Doubt] = []
        self.current = 0
        self._source, self._archive, self._today = source, archive, today
        self._page = archive.page(source.path, document)
        self._left: dict[Quote, LeftError] = {}
        self._wanted = {move.quote: move for move in self._choose()}
        with_numbers(self._page, self._wanted)
        for quote, move in self._wanted.items():
            if move.untold:
                self._left[quote] = LeftError(
                    "untold", text=COMMA().join(move.untold), value=move.citation.value
                )
        self._to_paste = {quote: move.rewritten for quote, move in self._wanted.items()}
        self.moves = self._edit() if self._wanted else []
        self.changes = [self._moved(move) for move in self.moves]
        self.left = [self._stays(quote) for quote in self._page.quotes if quote in self._left]
        self.unread = [] if self._page.is_markdown else list(unchecked(self._page, source.name))

    def _choose(self) -> Iterator[Move]:
        current = set(filter(self._is_current, self._page.quotes))
        history = kept_as_history(self._page, current)
        for quote in self._page.quotes:
            with self._leaving(quote):
                if quote in current:
                    self.current += 1
                elif quote in history:
                    raise LeftError(history[quote])
                elif not isinstance(quote.source, Claimed):
                    yield self._move(quote)

    def _is_current(self, quote: Quote) -> bool:
        with suppress(LeftError):
            if quote.backing and isinstance(source := quote.source, Measured | MeasuredChange):
                return self._today.of(source, quote.backing.project) is source
        return False

    def _move(self, quote: Quote) -> Move:
        backing, old = quote.backing, quote.source
        if not (backing and isinstance(old, Measured | MeasuredChange)) or backing.disagreements:
            raise LeftError("unsound")
        new = self._today.of(old, backing.project)
        citation = replace(backing, source=new).regenerated()
        if not citation or (quote.number and not any(states(quote.number, each) for each in (old, new))):
            raise LeftError("unsound")
        move = Move(quote, backing, old, new, citation)
        before, after = (side.model for side in move.heads)
        around = " | ".join([self._page.words_beside(quote.sentence), *quote.sentence.outline.headings[:1]])
        if before != after and any(before in name.names for name in self._page.models.find(around)):
            raise LeftError("model", old=before, new=after)
        if move.heads[0].run.record.pipeline and move.heads[0].figure != move.heads[1].figure:
            self._today.identities.check(move.heads[0], backing.project, around)
        return move

    def _edit(self) -> list[Move]:
        """Each round leaves out the moves that the last one showed to be unsafe."""
        try:
            editor = Editor(self._source, self._page)
        except LeftError as error:
            self._left |= dict.fromkeys(self._wanted, error)
            return []
        for move in self._wanted.values():
            self._archive.add(move.citation.runs, move.project)
        while moves := self._remaining():
            with_numbers(self._page, moves)
            edits, refused = editor.edits(list(moves.values()))
            if not refused:
                after = self._archive.page(self._source.path, editor.read(edits))
                refused = _unsafe(self._page, after, moves)
                if not refused:
                    self.contents = editor.contents(edits)
                    self.review = list(doubts(self._source.name, self._page, after, list(moves.values())))
                    return list(moves.values())
            self._left |= refused
        return []

    def _remaining(self) -> dict[Quote, Move]:
        """A figure and its change, in one sentence or row, move together or not at all."""
        for quote, move in self._wanted.items():
            own = move.heads[0]
            staying = (
                other for other in self._page.set_against(quote) if other in self._left and other.sides
            )
            if any(
                (other.sides[-1].run.digest, other.sides[-1].subject) == (own.run.digest, own.subject)
                for other in staying
            ):
                self._left.setdefault(quote, LeftError("beside"))
        return {quote: move for quote, move in self._wanted.items() if quote not in self._left}

    def _moved(self, move: Move) -> Moved:
        old, new = move.heads
        return Moved(
            *self._place(move.quote),
            old.track,
            old.subject.metric,
            old.run.id,
            new.run.id,
            move.rewritten,
            move.differs,
        )

    def _stays(self, quote: Quote) -> Left:
        error, text = self._left[quote], quote.number.text if quote.number else f"[^{quote.marker.label}]"
        left = Left(*self._place(quote), text, error.reason, str(error))
        if error.reason not in _TO_PASTE:
            return left
        return replace(left, numbers=self._to_paste[quote], footnote=words(self._wanted[quote].citation))

    def _place(self, quote: Quote) -> tuple[str, int]:
        return included(self._source.name, quote.sentence.file), quote.sentence.line(quote.start)

    @contextmanager
    def _leaving(self, quote: Quote) -> Iterator[None]:
        try:
            yield
        except LeftError as error:
            self._left[quote] = error


def _unsafe(before: Page, after: Page, moves: dict[Quote, Move]) -> dict[Quote, LeftError]:
    """The moves that are not read back as they were meant, or that join incomparable runs."""
    everything = dict.fromkeys(moves, LeftError("misread"))
    if (len(before.statements), len(before.quotes)) != (len(after.statements), len(after.quotes)):
        return everything
    owners: dict[Sentence, list[tuple[Quote, Numeral]]] = {each: [] for each in before.document.sentences}
    for move in moves.values():
        for rewrite in move.rewrites:
            owners[rewrite.sentence] += [(move.quote, numeral) for numeral in rewrite.numerals or ()]
    refused: dict[Quote, LeftError] = {}
    for (sentence, own), read in zip(owners.items(), after.document.sentences, strict=True):
        if read.text != with_numerals(sentence.text, [numeral for _, numeral in own]):
            refused |= {quote: everything[quote] for quote, _ in own} or everything
    was = dict(zip(after.quotes, before.quotes, strict=True))
    for read_quote, quote in was.items():
        if quote in moves and not _is_as_meant(read_quote, moves[quote]):
            refused[quote] = everything[quote]
        elif quote not in moves and _ids(read_quote) != _ids(quote):
            return everything
    already = {stated.quote for stated in before.comparisons if stated.difference.obstacles}
    for stated in after.comparisons:
        if stated.difference.obstacles and was[stated.quote] not in already:
            error = LeftError("incomparable", fields=COMMA().join(stated.difference.obstacles))
            refused |= {was[side]: error for side in stated.sides if was[side] in moves}
    return refused


def _is_as_meant(read: Quote, move: Move) -> bool:
    if not (read.backing and read.source) or read.backing.disagreements:
        return False
    is_rewritten = any(each.number is move.quote.number and each.numerals for each in move.rewrites)
    is_stated = not is_rewritten or bool(read.number and states(read.number, read.source))
    return is_stated and _ids(read) == [run.id for run in move.citation.runs]


def _ids(quote: Quote) -> list[str]:
    return [side.run.id for side in quote.sides]
