"""The spans of one paragraph of a Word document."""

import re

from evalcite.documents.blocks import Span
from evalcite.documents.formats.office.equations import around
from evalcite.documents.formats.office.package import Element, attribute, children, name_of
from evalcite.documents.formats.typeset import MONOSPACE, SetSpan, gathered
from evalcite.documents.formats.word.parts import Parts
from evalcite.documents.text import OPAQUE

_UNSEEN = ("del", "moveFrom", "rt", "pPr", "rPr", "sdtPr")
_FLOATING = ("drawing", "pict", "object")
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_SYMBOLS = {"B1": "±", "2D": "-", "25": "%", "B4": "×", "A3": "≤", "B3": "≥", "BB": "≈", "AE": "→"}
_HEIGHTS = {"superscript": 1, "subscript": -1}
_LINK = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
_NOTE_AGAIN = re.compile(r"\s*(?:NOTE)?REF\s+(\S+)")
_CODE = re.compile(r"\bcode\b|verbatim|preformatted|代码")


class InlineSpans:
    def __init__(self, paragraph: Element, parts: Parts, line: int) -> None:
        self.floating: list[Element] = []
        """Drawings, which may hold text boxes and charts."""
        self.referred: dict[Span, Element] = {}
        """The note or comment that a span stands for. Such a span's text is only its id."""
        self._paragraph, self._parts, self._line = paragraph, parts, line
        self._runs: list[SetSpan] = []
        self._instruction = ""
        self._in_note_number = False
        """Within a field that shows the number of a note."""
        self._walk(paragraph)
        self.spans = gathered(_without_brackets(self._runs))

    def _walk(self, node: Element) -> None:
        for child in children(node):
            name = name_of(child)
            if name == "r":
                self._run(child)
            elif name == "fldSimple" and self._refer_again(attribute(child, "instr")):
                continue
            elif name not in _UNSEEN and not is_placeholder(child):
                before, after = around(child)
                if before:
                    self._add(Span("text", before, self._line))
                self._walk(child)
                if after:
                    self._add(Span("text", after, self._line))
                if name == "hyperlink" and (address := self._parts.address(attribute(child, "id"))):
                    self._add(Span("link", address, self._line))
                self._field(attribute(child, "instr"))

    def _run(self, run: Element) -> None:
        if any(self._parts.is_on(name, run, self._paragraph) for name in ("vanish", "strike", "dstrike")):
            return
        for child in children(run):
            match name := name_of(child):
                case "t":
                    self._text(child.text or "", run)
                case "sym":
                    is_known = attribute(child, "font") == "Symbol"
                    self._text(_SYMBOLS.get(attribute(child, "char")[-2:].upper() * is_known, OPAQUE), run)
                case "br" | "cr":
                    self._add(Span("break", "", self._line))
                case "instrText":
                    self._field(child.text or "")
                    self._instruction += child.text or ""
                case "fldChar":
                    is_note = self._refer_again(self._instruction)
                    self._in_note_number = is_note and attribute(child, "fldCharType") == "separate"
                    self._instruction = ""
                case "ruby":
                    self._walk(child)
                case "footnoteReference" | "endnoteReference" | "commentReference":
                    self._refer(name, attribute(child, "id"))
                case _ if name in _CHARACTERS:
                    self._text(_CHARACTERS[name], run)
                case _ if name in _FLOATING:
                    self.floating.append(child)

    def _text(self, text: str, run: Element) -> None:
        if self._in_note_number:
            return
        parts, paragraph = self._parts, self._paragraph
        height = _HEIGHTS.get(attribute(parts.setting("{*}rPr/{*}vertAlign", run)), 0)
        font = attribute(parts.setting("{*}rPr/{*}rFonts", run), "ascii")
        names = " ".join(parts.style_names(run)[:1] + parts.style_names(paragraph)[:1])
        in_code = bool(MONOSPACE.search(font) or _CODE.search(names))
        self._runs.append((Span("text", text, self._line, in_code, parts.is_on("b", run, paragraph)), height))

    def _add(self, span: Span) -> None:
        self._runs.append((span, 0))

    def _field(self, instruction: str) -> None:
        if link := _LINK.match(instruction):
            self._add(Span("link", link[1], self._line))

    def _refer_again(self, instruction: str) -> bool:
        """Whether the field is a cross-reference to a note. It then stands for that note's marker."""
        field = _NOTE_AGAIN.match(instruction)
        if (reference := self._parts.bookmarked_notes.get(field[1]) if field else None) is not None:
            self._refer(name_of(reference), attribute(reference, "id"))
        return reference is not None

    def _refer(self, tag: str, key: str) -> None:
        if (target := self._parts.referred[tag].get(key)) is not None:
            label = f"end-{key}" if tag == "endnoteReference" else key
            self._add(span := Span("comment" if tag == "commentReference" else "marker", label, self._line))
            self.referred[span] = target


def _without_brackets(runs: list[SetSpan]) -> list[SetSpan]:
    """Raised brackets around a note's number are part of its marker."""
    dropped = set[int]()
    for at, ((before, height), (span, _), (after, _)) in enumerate(
        zip(runs, runs[1:], runs[2:], strict=False)
    ):
        if span.kind == "marker" and height > 0 and (before.text, after.text) == ("[", "]"):
            dropped |= {at, at + 2}
    return [run for at, run in enumerate(runs) if at not in dropped]


def is_placeholder(node: Element) -> bool:
    """A content control that nobody has filled in shows a prompt."""
    return name_of(node) == "sdt" and node.find("{*}sdtPr/{*}showingPlcHdr") is not None
