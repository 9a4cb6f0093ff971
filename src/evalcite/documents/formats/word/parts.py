"""What the text of a Word document refers to: its styles, notes and comments, and its links."""

import io
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from evalcite.documents.formats.office.package import Element, attribute, name_of

_OFF = ("0", "false", "off")


class Parts:
    def __init__(self, data: bytes) -> None:
        from docx.oxml.parser import parse_xml
        from docx.package import Package

        self.main: Any = Package.open(io.BytesIO(data)).main_document_part
        self._parse = parse_xml
        self.body: Element = parse_xml(self.main.blob).find("{*}body")
        self._styles = self._by_id("styles", "styleId")

    @cached_property
    def referred(self) -> dict[str, dict[str, Element]]:
        """Footnotes, endnotes and comments, by the tag that refers to one and then by id."""
        return {
            f"{kind}Reference": self._by_id(f"{kind}s", "id") for kind in ("footnote", "endnote", "comment")
        }

    @cached_property
    def bookmarked_notes(self) -> dict[str, Element]:
        """By its name, the reference to a note that is all that a bookmark holds."""
        found, opened = dict[str, Element](), dict[str, str]()
        tags = ("bookmarkStart", "bookmarkEnd", "t", "footnoteReference", "endnoteReference")
        for node in self.body.iter(*(f"{{*}}{tag}" for tag in tags)):
            match name_of(node):
                case "bookmarkStart":
                    opened[attribute(node, "id")] = attribute(node, "name")
                case "bookmarkEnd":
                    opened.pop(attribute(node, "id"), None)
                case "t":
                    opened.clear()
                case _:
                    found |= dict.fromkeys(opened.values(), node)
                    opened.clear()
        return found

    def address(self, key: str) -> str:
        return self.main.rels[key].target_ref if key in self.main.rels else ""

    def style_names(self, node: Element) -> list[str]:
        """That of a paragraph's or a run's style, and those that it is based on."""
        return [attribute(style.find("{*}name")).lower() for style in self._lineage(node)]

    def setting(self, path: str, *nodes: Element) -> Element | None:
        """A property such as `{*}rPr/{*}b`: the first of these nodes' own, or else that of their styles."""
        holders = (holder for node in nodes for holder in (node, *self._lineage(node)))
        return next((found for holder in holders if (found := holder.find(path)) is not None), None)

    def is_on(self, name: str, run: Element, paragraph: Element) -> bool:
        found = self.setting(f"{{*}}rPr/{{*}}{name}", run, paragraph)
        return found is not None and attribute(found) not in _OFF

    def _lineage(self, node: Element) -> Iterator[Element]:
        path = "{*}rPr/{*}rStyle" if node.tag.endswith("}r") else "{*}pPr/{*}pStyle"
        key, seen = attribute(node.find(path)), set[str]()
        while key in self._styles and key not in seen:
            seen.add(key)
            yield self._styles[key]
            key = attribute(self._styles[key].find("{*}basedOn"))

    def _by_id(self, kind: str, key: str) -> dict[str, Element]:
        parts = [each.target_part for each in self.main.rels.values() if each.reltype.endswith(f"/{kind}")]
        nodes = (node for part in parts for node in self._parse(part.blob))
        return {name: node for node in nodes if (name := attribute(node, key))}
