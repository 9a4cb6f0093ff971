"""The text of a Word document as lines that can be edited, with all of its formatting left in place."""

import io
import re
import zipfile
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from evalcite.documents.formats.office.package import Element, attribute, name_of
from evalcite.documents.text import OPAQUE
from evalcite.features.refresh.words import LeftError
from evalcite.files.splice import Edit

_BODY, _SETTINGS = "word/document.xml", "word/settings.xml"
_NOTES = {"word/footnotes.xml": "", "word/endnotes.xml": "end-"}
_GUARDED = re.compile(
    rb"""<\w+:(?:trackRevisions(?![^>]*=["'](?:0|false|off))|documentProtection[^>]*enforcement=["'](?:1|true|on))"""
)
# Word would compute such text again, holds a second copy of it, or credits it to a reviewer.
_NOT_OURS = ("fldSimple", "AlternateContent", "ins", "moveTo", "moveFrom", "del")
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class WordText:
    """A line is a paragraph, as the reader counts them. The notes follow, each after its `[^label]:`."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        names = self._archive.namelist()
        if _BODY not in names:
            raise LeftError("format")
        is_signed = any(name.startswith("_xmlsignatures/") for name in names)
        if is_signed or (_SETTINGS in names and _GUARDED.search(self._archive.read(_SETTINGS))):
            raise LeftError("protected")
        self._parts = {name: _parse(self._archive.read(name)) for name in (_BODY, *_NOTES) if name in names}
        self._nodes: list[tuple[int, Element, str]] = []
        """Each piece of text that may be edited, after its offset."""
        pieces, size = [], 0
        for node, text in self._pieces():
            self._nodes += [(size, node, text)] * (node is not None)
            pieces.append(text)
            size += len(text)
        self.text = "".join(pieces)

    def edited(self, edits: Sequence[Edit]) -> bytes:
        """New text takes the look of the first character that it replaces."""
        starts = [start for start, _, _ in self._nodes]
        for _, node, text in self._nodes:
            node.text = text
        for start, end, new in sorted(edits, reverse=True):
            first = max(bisect_right(starts, start - (start == end)) - 1, 0)
            for at in range(first, max(bisect_right(starts, end - 1), first + 1)):
                offset, node, _ = self._nodes[at]
                node.text = (
                    node.text[: max(start - offset, 0)] + new * (at == first) + node.text[end - offset :]
                )
                node.set(_SPACE, "preserve")
        with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
            for member in self._archive.infolist():
                part = self._parts.get(member.filename)
                data = self._archive.read(member.filename) if part is None else _serialised(part)
                copy = zipfile.ZipInfo(member.filename, member.date_time)
                archive.writestr(copy, data, member.compress_type)
        return saved.getvalue()

    def _pieces(self) -> Iterator[tuple[Element | None, str]]:
        yield from _paragraphs(self._parts[_BODY])
        for name, prefix in _NOTES.items():
            for note in self._parts.get(name, ()):
                yield None, f"[^{prefix}{attribute(note, 'id')}]:"
                yield from _paragraphs(note)


def _paragraphs(root: Element) -> Iterator[tuple[Element | None, str]]:
    fields = 0
    for paragraph in root.iter("{*}p"):
        if next(paragraph.iterancestors("{*}Fallback"), None) is not None:
            continue
        for node in paragraph.iter(
            "{*}t", "{*}fldChar", "{*}tab", "{*}br", "{*}footnoteReference", "{*}endnoteReference"
        ):
            if next(node.iterancestors("{*}p")) is not paragraph:
                continue
            if name_of(node) == "fldChar":
                fields += {"begin": 1, "end": -1}.get(attribute(node, "fldCharType"), 0)
            elif name_of(node) != "t":
                yield None, " "
            elif (
                fields or re.search("[\r\n]", node.text or "") or any(map(_is_not_ours, node.iterancestors()))
            ):
                yield None, OPAQUE
            elif node.text:
                yield node, node.text
        yield None, "\n"


def _is_not_ours(node: Element) -> bool:
    return name_of(node) in _NOT_OURS or (
        name_of(node) == "sdt" and node.find("{*}sdtPr/{*}dataBinding") is not None
    )


def _parse(xml: bytes) -> Element:
    from docx.oxml.parser import parse_xml

    return parse_xml(xml)


def _serialised(part: Element) -> bytes:
    from docx.opc.oxml import serialize_part_xml

    return serialize_part_xml(part)
