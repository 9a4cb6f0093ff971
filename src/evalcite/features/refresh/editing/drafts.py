"""A document with edits that are not saved, in each format that can take them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from evalcite.documents.find import DocumentPath
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.formats.markdown import FORMAT as MARKDOWN
from evalcite.documents.formats.word import FORMAT as WORD
from evalcite.documents.pasted import with_pasted_notes
from evalcite.features.cite.markup import format_for
from evalcite.features.refresh.words import LeftError
from evalcite.features.trace.citing.draft import FIRST_PROBE, DigitIndex, Draft, Edits
from evalcite.files.splice import Edit


class TextDraft(Draft):
    def __init__(self, source: DocumentPath, format_: str) -> None:
        super().__init__(source)
        self.format = format_
        self.unprobed: Mapping[str, Sequence[range]] = {}
        """By file, the notes and labels, which a probe among their digits would undo."""

    def read(self, edits: Edits) -> DigitIndex:
        reading = self._read(
            {file: [each for each in own if self._takes(file, each)] for file, own in edits.items()}
        )
        return reading if self.source.format is MARKDOWN else DigitIndex(with_pasted_notes(reading.document))

    def _read(self, edits: Edits) -> DigitIndex:
        return super().read(edits)

    def _takes(self, file: str, edit: Edit) -> bool:
        is_probe = len(edit.text) == 1 and ord(edit.text) >= FIRST_PROBE
        return not (is_probe and any(edit.start in span for span in self.unprobed.get(file, ())))


class WordDraft(TextDraft):
    def __init__(self, source: DocumentPath) -> None:
        from evalcite.features.refresh.editing.word import WordText  # It loads lxml.

        super().__init__(source, "word")
        self._word = WordText(source.path)

    def contents(self, edits: Edits) -> dict[Path, bytes]:
        return {self.source.path: self._word.edited(edits.get("", ()))}

    def _file(self, file: str) -> RawDocument:
        return RawDocument(self._word.text.encode(), self.source.name)

    def _read(self, edits: Edits) -> DigitIndex:
        return DigitIndex(WORD.read(RawDocument(self._word.edited(edits.get("", ())), self.source.name)))


def draft_of(source: DocumentPath) -> TextDraft:
    if source.format is WORD:
        return WordDraft(source)
    if not (format_ := format_for(source.name)):
        raise LeftError("format")
    return TextDraft(source, format_)
