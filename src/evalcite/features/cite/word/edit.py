"""Add a citation's footnote to a Word document, and leave the rest as it is."""

from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.escape import one_line
from evalcite.core.language import worded
from evalcite.documents.pasted import TAG_END
from evalcite.features.cite.markup import words
from evalcite.features.cite.notes import squash
from evalcite.features.cite.word.opening import opened
from evalcite.features.cite.word.paragraphs import cut, paragraphs, takes_a_footnote
from evalcite.features.cite.word.place import TextRange, only, places
from evalcite.output.citation import Citation
from evalcite.output.word.footnotes import Footnotes
from evalcite.output.word.markup import Element, W, element, text
from evalcite.output.word.package import Package


class Added(NamedTuple):
    paragraph: int
    words: str
    """Those around the footnote's mark."""
    content: bytes | None
    """None if the footnote was there already."""


def add(citation: Citation, path: Path, after: str | None, replace: str | None) -> Added:
    """The footnote follows the words `after`. Or the value and its footnote take the place of `replace`.

    With neither, it follows the value itself.
    """
    try:
        return _Editor(opened(path), citation).add(after, replace)
    except InputError as error:
        raise InputError(error.message, files.shown(path)) from error


class _Editor:
    def __init__(self, package: Package, citation: Citation) -> None:
        self._package, self._footnotes = package, Footnotes(package)
        self._value, self._note = one_line(citation.value), words(citation)
        self._is_tracked = package.tracks_changes

    def add(self, after: str | None, replace: str | None) -> Added:
        place = self._place(after, replace)
        is_there = any(map(self._is_ours, place.notes))
        if is_there and not replace:
            return Added(place.paragraph.number, place.quoted(), None)
        if self._is_cited(place) and not is_there:
            raise InputError(
                worded(
                    f"paragraph {place.paragraph.number} has another citation there. Delete its mark first.",
                    f"第 {place.paragraph.number} 段的该位置已有另一条引用。请先删去它的标记。",
                )
            )
        last = cut(place.characters[-1], after=True)
        new = [] if is_there else self._marks()
        if replace:
            value = element("r", deepcopy(last.find(f"{W}rPr")), text(self._value))
            old = self._runs(place)
            self._insert([value, *new], old[-1])
            for run in old:
                self._remove(run)
        else:
            self._insert(new, last)
        self._footnotes.renumber()
        return Added(
            place.paragraph.number, place.quoted(self._value if replace else None), self._package.saved()
        )

    def _place(self, after: str | None, replace: str | None) -> TextRange:
        wanted = after or replace or self._value
        found = places(paragraphs(self._package.document), wanted)
        if not found and (after or replace):
            raise InputError(
                worded(
                    f"no paragraph has `{wanted}`. Copy the words from one paragraph, with any number whole.",
                    f"没有任何段落含有 `{wanted}`。请从同一个段落中复制文字，其中的数字要完整。",
                )
            )
        if not found:
            raise InputError(
                worded(
                    f"it does not say `{wanted}`. Give --after the words that end in your own rounding of "
                    "it, or --replace a placeholder that you typed.",
                    f"文中没有 `{wanted}`。请为 --after 给出以你自己取整后的数值结尾的文字，或用 --replace "
                    "替换你写下的占位符。",
                )
            )
        if replace:
            return only(
                found,
                wanted,
                worded(
                    "Type a placeholder that stands only once, and give --replace that.",
                    "请写一个只出现一次的占位符，并把它交给 --replace。",
                ),
            )
        # Of several, those that are cited already are not meant.
        found = [each for each in found if not self._is_cited(each)] or found
        found = [each for each in found if any(map(self._is_ours, each.notes))][:1] or found
        return only(
            found,
            wanted,
            worded(
                "Give --after more of the words that lead up to the one you mean.",
                "请为 --after 多给出一些目标位置之前的文字。",
            ),
        )

    def _is_cited(self, place: TextRange) -> bool:
        return any(TAG_END.search(squash(self._footnotes.words(note))) for note in place.notes)

    def _is_ours(self, reference: Element) -> bool:
        return squash(self._footnotes.words(reference)).startswith(squash(self._note))

    def _marks(self) -> list[Element]:
        """A footnote that the document has is referred to, and not set again."""
        marks = (
            each.note for paragraph in paragraphs(self._package.document) for each in paragraph.characters
        )
        first = next((note for note in marks if note is not None and self._is_ours(note)), None)
        if first is not None and self._footnotes.count_plainly:
            return self._footnotes.again(first.getparent())
        return [self._footnotes.add(self._note)]

    def _runs(self, place: TextRange) -> list[Element]:
        """Those that hold the place and nothing else, once its end is cut."""
        if any(each.node.tag != f"{W}t" or not takes_a_footnote(each) for each in place.characters):
            raise InputError(
                worded(
                    "those words hold a field or a break. Give --replace a placeholder of plain text.",
                    "这些文字中含有域或换行。请为 --replace 给出纯文本的占位符。",
                )
            )
        first, *others = place.characters
        rest = [each.node for each in others if each.node is not first.node]
        return list(dict.fromkeys([cut(first, after=False), *(node.getparent() for node in rest)]))

    def _insert(self, runs: list[Element], after: Element) -> None:
        """Past the end of a link, a bookmark or somebody's tracked insertion that ends here."""
        while after.getnext() is None and after.getparent().tag in (
            f"{W}hyperlink",
            f"{W}ins",
            f"{W}smartTag",
        ):
            after = after.getparent()
        while (following := after.getnext()) is not None and following.tag == f"{W}bookmarkEnd":
            after = following
        is_tracked = self._is_tracked and after.getparent().tag != f"{W}ins"
        for node in reversed([self._change("ins", *runs)] if is_tracked else runs):
            after.addnext(node)

    def _remove(self, run: Element) -> None:
        if not self._is_tracked:
            run.getparent().remove(run)
            return
        for node in run.iterfind(f"{W}t"):
            node.tag = f"{W}delText"
        run.addprevious(change := self._change("del"))
        change.append(run)

    def _change(self, kind: str, *runs: Element) -> Element:
        return element(kind, *runs, id=self._footnotes.new_id(), author="evalcite")
