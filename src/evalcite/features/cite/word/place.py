"""Find the one place in a Word document that the user means."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.documents.text import MARKER, OPAQUE
from evalcite.features.cite.word.paragraphs import Character, WordParagraph, takes_a_footnote, typed
from evalcite.output.word.markup import Element

_AROUND, _MOST_LISTED = 30, 5
_MARKS = re.compile(rf"(?:\[{MARKER}\]|{MARKER})*")


class TextRange(NamedTuple):
    paragraph: WordParagraph
    start: int
    end: int

    @property
    def characters(self) -> list[Character]:
        return self.paragraph.characters[self.start : self.end]

    @property
    def notes(self) -> list[Element]:
        """The references of the footnotes whose marks follow it."""
        marks = _MARKS.match(self.paragraph.text, self.end)
        following = self.paragraph.characters[self.end : marks.end() if marks else 0]
        return [each.note for each in following if each.note is not None]

    def quoted(self, instead: str | None = None) -> str:
        text, start = self.paragraph.text, max(self.start - _AROUND, 0)
        own = text[self.start : self.end] if instead is None else instead
        words = "…" * bool(start) + text[start : self.start] + own + text[self.end : self.end + _AROUND]
        return re.sub(f"[{MARKER}{OPAQUE}]", "", words) + "…" * (len(text) > self.end + _AROUND)


def places(paragraphs: Sequence[WordParagraph], words: str) -> list[TextRange]:
    """A number is found only whole: `0.93` is not in `0.932`, nor `5` in `-5` or `5%`."""
    words = typed(words).strip()
    pattern = "".join(
        [
            r"(?<![0-9A-Za-z.+@-])(?<!\d,)" * words[0].isdigit(),
            r"(?<![0-9A-Za-z])" * words[0].isalpha() * words[0].isascii(),
            " +".join(map(re.escape, words.split())),
            r"(?![\d%]|[.,/]\d)" * words[-1].isdigit(),
            r"(?![0-9A-Za-z])" * words[-1].isalpha() * words[-1].isascii(),
        ]
    )
    return [
        TextRange(each, *found.span()) for each in paragraphs for found in re.finditer(pattern, each.text)
    ]


def only(found: Sequence[TextRange], words: str, remedy: str) -> TextRange:
    """`remedy` says how to choose among several."""
    fit = [place for place in found if all(map(takes_a_footnote, place.characters[-1:]))]
    if not fit:
        raise InputError(
            worded(
                f"`{words}` stands in a text box, a field or a form's control, where Word keeps no footnote "
                f"(paragraph {found[0].paragraph.number}). Move it into the text, "
                "or give --after some words beside it.",
                f"`{words}` 位于文本框、域或表单控件中，Word 不允许在那里加脚注（第 "
                f"{found[0].paragraph.number} 段）。请把它移到正文中，或为 --after 给出它旁边的文字。",
            )
        )
    if len(fit) > 1:
        listed = "".join(
            worded(
                f"\n  paragraph {each.paragraph.number}: {each.quoted()}",
                f"\n  第 {each.paragraph.number} 段：{each.quoted()}",
            )
            for each in fit[:_MOST_LISTED]
        )
        raise InputError(
            worded(
                f"`{words}` stands in {len(fit)} places. {remedy}{listed}",
                f"`{words}` 出现了 {len(fit)} 处。{remedy}{listed}",
            )
        )
    return fit[0]
