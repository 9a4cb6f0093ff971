"""The text of a Word document as lines that can be edited, with all of its formatting left in place."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.core.language import Phrase
from evalcite.documents.text import OPAQUE
from evalcite.features.cite.word.opening import opened
from evalcite.features.cite.word.paragraphs import Character, paragraphs
from evalcite.features.refresh.words import LeftError
from evalcite.files.splice import Edit
from evalcite.output.word.markup import KEEP_SPACES, Element, W

# Word holds a second copy of such text, or credits it to a reviewer.
_NOT_OURS = ("{*}AlternateContent", f"{W}ins", f"{W}moveTo")


class WordText:
    """A line is a paragraph, as the reader counts them. The notes follow, each after its `[^label]:`."""

    def __init__(self, path: Path) -> None:
        try:
            self._package = opened(path, Phrase("Or edit it by hand.", "也可以手动编辑。"))
        except InputError as error:
            raise LeftError("protected", why=error.message) from error
        if self._package.tracks_changes:
            raise LeftError("tracked")
        letters = list(self._letters())
        self.text = "".join(letter for letter, _ in letters)
        self._characters = [character for _, character in letters]
        self._texts = {each.node: each.node.text for each in self._characters if each}

    def edited(self, edits: Sequence[Edit]) -> bytes:
        """New text takes the look of the first character that it replaces, or else of the one before it."""
        touched = []
        for start, end, new in sorted(edits, reverse=True):
            own = filter(None, self._characters[start:end] or self._characters[start - 1 : start])
            for at, (node, group) in enumerate(groupby(own, key=lambda character: character.node)):
                offsets = [character.offset for character in group]
                before, after = node.text[: offsets[0] + (start == end)], node.text[offsets[-1] + 1 :]
                node.text = before + new * (at == 0) + after
                node.attrib.update(KEEP_SPACES if node.text != node.text.strip() else {})
                touched.append(node)
        saved = self._package.saved()
        for node in touched:
            node.text = self._texts[node]
        return saved

    def _letters(self) -> Iterator[tuple[str, Character | None]]:
        """Each with its place, if it may be edited."""
        yield from _lines(self._package.document)
        for kind, prefix in (("footnotes", ""), ("endnotes", "end-")):
            part = self._package.part(kind)
            for note in () if part is None else part:
                yield from ((letter, None) for letter in f"[^{prefix}{note.get(f'{W}id')}]:")
                yield from _lines(note)


def _lines(root: Element) -> Iterator[tuple[str, Character | None]]:
    for paragraph in paragraphs(root):
        for node, group in groupby(paragraph.characters, key=lambda character: character.node):
            is_text = node.tag == f"{W}t"
            is_ours = is_text and _is_ours(node)
            for each in group:
                if is_ours and not each.in_field and each.note is None:
                    yield node.text[each.offset].replace("\n", " ").replace("\r", " "), each
                else:
                    yield OPAQUE if is_text else " ", None
        yield "\n", None


def _is_ours(node: Element) -> bool:
    is_bound = any(
        each.find(f"{W}sdtPr/{W}dataBinding") is not None for each in node.iterancestors(f"{W}sdt")
    )
    return not is_bound and next(node.iterancestors(*_NOT_OURS), None) is None
