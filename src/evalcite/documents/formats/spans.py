"""Gather the spans of a paragraph, a cell or a note, for formats in which spaces and line ends are alike."""

import re
from collections.abc import Iterable, Sequence

from evalcite.documents.blocks import Paragraph, Role, Span, TableCell
from evalcite.documents.document import LAST_FIELD, Definition
from evalcite.documents.text import OPAQUE

_SPACES = re.compile(r"\s+")
TAG_END = re.compile(rf"{LAST_FIELD}\]")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_TEN = re.compile(r"(?:(?P<times>(?<=\d) ?[×·x] ?)|(?<![\w.,]))10$")
_LONGEST_SPAN, _LONGEST_SCRIPT = 1000, 24


class Spans:
    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.line = 0
        """Where the first visible text stands. 0 while there is none."""
        self.file = ""
        self.tail = ""
        """The last few characters."""

    def write(self, text: str, line: int, in_code: bool = False, is_bold: bool = False) -> None:
        text = _SPACES.sub(" ", text)
        if not (text := text.lstrip() if self.tail[-1:] in ("", " ") else text):
            return
        self.line, self.tail = self.line or line, (self.tail + text)[-12:]
        last = self.spans[-1] if self.spans else None
        if last and last.kind == "text" and last[2:] == (line, in_code, is_bold):
            text = self.spans.pop().text + text if len(last.text) < _LONGEST_SPAN else text
        self.spans.append(Span("text", text, line, in_code, is_bold))

    def add(self, span: Span) -> None:
        if span.kind == "text":
            self.write(*span[1:])
        elif span.kind in ("wrap", "break"):
            if self.line and (span.kind == "break" or self.tail[-1:] != " "):
                self.spans.append(span)
                self.tail += " "
        else:
            self.spans.append(span)
            if span.kind in ("literal", "marker"):
                self.line, self.tail = self.line or span.line, OPAQUE

    def extend(self, spans: Iterable[Span]) -> None:
        for span in spans:
            self.add(span)

    def paragraph(self, role: Role, level: int = 0, depth: int = 0) -> Paragraph:
        line, spans = self.line or next((span.line for span in self.spans), 0), self._trimmed()
        return Paragraph(words(spans), role, level, depth, line=line, spans=spans, file=self.file)

    def cell(self, is_header: bool, line: int, file: str = "") -> TableCell:
        """`line` and `file` are the place of a cell that has no text."""
        spans, file = self._trimmed(), self.file if self.line else file
        return TableCell(words(spans), is_header, line=self.line or line, spans=spans, file=file)

    def _trimmed(self) -> tuple[Span, ...]:
        """Without the white space at the end."""
        spans, unseen = list(self.spans), []
        while spans and (spans[-1].kind in ("comment", "link") or not spans[-1].text.strip()):
            unseen += [span] if (span := spans.pop()).text.strip() else []
        last = [spans.pop()] if spans else []
        return (*spans, *(span._replace(text=span.text.rstrip()) for span in last), *reversed(unseen))

    def add_script(self, spans: Sequence[Span], is_raised: bool) -> None:
        """A superscript or subscript never runs into the number before it, and an index is no number."""
        if not (text := words(spans)) or any(span.kind == "marker" for span in spans):
            self.extend(spans)
            return
        is_alone = not self.tail.strip() and not (is_raised and len(text) < 3)
        if is_alone or len(text) > _LONGEST_SCRIPT:  # It is only small print.
            self.extend([Span("wrap", "", spans[0].line), *spans])
            return
        first = next(span for span in spans if span.kind in ("text", "literal"))._replace(kind="text")
        follows_number = bool(re.search(r"[\d%] ?$", self.tail))
        if is_raised and re.fullmatch(r"[-−+]?\d\d?", text) and (ten := _TEN.search(self.tail)):
            self.erase(len(ten[0]))
            self.add(first._replace(text=f"{'' if ten['times'] else 1}e{text}"))
        elif text.startswith("±") or re.search(r"\d[.%]\d?", text) or (follows_number and not is_raised):
            self.add(first._replace(text=f" {text}" if text[0] in "±([" else f" ({text})"))
        elif not is_raised and re.search("[A-Za-z]$", self.tail) and text.isalnum():
            self.add(first._replace(text=text if text.isdigit() else f"_{text}"))
        else:
            gap = " " if text[0].isalpha() and text not in ("st", "nd", "rd", "th") else ""
            self.add(first._replace(text=gap + text.translate(_RAISED if is_raised else _LOWERED)))

    def erase(self, count: int) -> None:
        """Take back the last characters."""
        self.tail = self.tail[: len(self.tail) - count]
        while count > 0 and self.spans:
            last = self.spans.pop()
            if len(last.text) > count:
                self.spans.append(last._replace(text=last.text[:-count]))
            count -= len(last.text) or 1


def words(spans: Iterable[Span]) -> str:
    """The plain text."""
    shown = (span for span in spans if span.kind not in ("marker", "link", "comment"))
    return " ".join("".join(span.text or " " for span in shown).replace(OPAQUE, "").split())


def footnote(label: str, line: int, prose: Sequence[Paragraph]) -> tuple[Definition, Sequence[Paragraph]]:
    """The note, and its prose. A generated note has none, because it is checked field by field."""
    text, file = " ".join(each.text for each in prose).strip(), prose[0].file if prose else ""
    return Definition(label, line, None, text, file), () if TAG_END.search(text) else prose
