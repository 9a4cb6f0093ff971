"""Trace one document: a verdict on each of its numbers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from evalcite.core.language import Phrase
from evalcite.documents.document import Document
from evalcite.documents.findings import Flaw, included
from evalcite.documents.sentences import Sentence
from evalcite.features.cite import notes
from evalcite.features.trace import names, words
from evalcite.features.trace.matching.averages import with_averages
from evalcite.features.trace.matching.context import Aliases, Context
from evalcite.features.trace.matching.decide import decide
from evalcite.features.trace.matching.namesakes import with_namesakes
from evalcite.features.trace.matching.verdict import Verdict
from evalcite.features.trace.reading import hints
from evalcite.features.trace.reading.age import why_old
from evalcite.features.trace.reading.mentions import Group, Mention, groups
from evalcite.features.trace.sources.store import Store


class Traced(NamedTuple):
    mention: Mention
    verdict: Verdict
    may_be_old: bool = False
    is_cited: bool = False

    @property
    def is_error(self) -> bool:
        return self.verdict.differs and not self.may_be_old


@dataclass(frozen=True)
class TracedDocument:
    path: str
    document: Document
    numbers: Sequence[Traced]
    bad_pins: Sequence[Flaw]

    def file_of(self, sentence: Sentence | None) -> str:
        """The included file in which a sentence stands, or else the document."""
        return included(self.path, sentence.file if sentence else "")


def is_cited(mention: Mention, labels: Collection[str]) -> bool:
    """Whether its sentence has one of these footnotes."""
    return any(marker.label.casefold() in labels for marker in mention.sentence.markers)


class Tracer:
    def __init__(self, store: Store, aliases: Sequence[tuple[str, str]], all_named: bool) -> None:
        """With `all_named` the user chose the store's files, so each is as good as named in the text."""
        self._store, self._aliases, self._all_named = store, aliases, all_named
        self._file_names = hints.FileNames(store.files)

    def trace(self, path: str, document: Document) -> TracedDocument:
        pairs = [*self._aliases, *hints.aliases(document)]
        aliases = [(names.words(said), names.words(stored)) for said, stored in pairs if names.words(said)]
        pins = {pin: pin.files(self._store.files) for pin in hints.pins(path, document)}
        cited = {note.label.casefold() for note in document.definitions if notes.read(note)}
        numbers = [
            traced
            for group in groups(document)
            if group.mentions
            for traced in self._group(path, document, group, aliases, pins, cited)
        ]
        bad = [
            Flaw(pin.comment.line, words.BAD_PIN(path=pin.paths[-1]), pin.comment.sentence)
            for pin, files in pins.items()
            if pin.paths and not files
        ]
        return TracedDocument(path, document, numbers, bad)

    def _group(
        self,
        path: str,
        document: Document,
        group: Group,
        aliases: Aliases,
        pins: Mapping[hints.Pin, list[str]],
        cited: Collection[str],
    ) -> Iterator[Traced]:
        cells = (
            [each for row in group.table.cells for cell in row for each in cell.sentences]
            if group.table
            else []
        )
        named = (
            self._store.files if self._all_named else self._file_names.named(path, [*group.around, *cells])
        )
        context = Context(path, group, self._store, aliases, frozenset(named))
        for pin in sorted(pins, key=lambda pin: not pin.whole_file):
            context.pinned |= {
                each: (frozenset(pins[pin]), pin.key) for each in group.mentions if pin.covers(group, each)
            }
        for mention, verdict in with_namesakes(with_averages(decide(context), context), context).items():
            old: Phrase | None = None
            if mention in context.pinned and not context.pinned[mention][0]:
                verdict = replace(verdict, evidence=[words.NO_SOURCE()])
            elif (verdict.differs or verdict.namesake) and mention not in context.pinned:
                old = why_old(path, document, group, mention)
            if verdict.differs and is_cited(mention, cited):
                old = words.OLD_CITED
            if old and verdict.status == "contradicted":
                verdict = verdict.withdrawn(words.NOT_HELD_TO, self._store)
            if old:
                verdict = replace(verdict, evidence=[*verdict.evidence, old()])
            if verdict.status != "untraced" or not mention.is_optional:
                yield Traced(mention, verdict, bool(old), is_cited(mention, cited))
