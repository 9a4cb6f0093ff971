"""The archive of a Word file. A part that was not changed is saved byte for byte."""

import posixpath
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from lxml import etree

from evalcite.output.archive import zipped
from evalcite.output.word.markup import Element, W, element

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

_OPC = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.{}+xml"
_TYPES = "[Content_Types].xml"
_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)


class Package:
    def __init__(self, members: Mapping[str, bytes]) -> None:
        self._members = dict(members)
        self._parsed: dict[str, Element] = {}
        self._main = self._target("", "officeDocument") or ""
        self.document = self._xml(self._main)

    @classmethod
    def blank(cls) -> "Package":
        main = element("document", element("body"))
        roots = {_TYPES: template("types"), "_rels/.rels": template("links"), "word/document.xml": main}
        return cls({name: _bytes(root) for name, root in roots.items()})

    @property
    def tracks_changes(self) -> bool:
        settings = self.part("settings")
        tracking = None if settings is None else settings.find(f"{W}trackRevisions")
        return tracking is not None and tracking.get(f"{W}val") not in ("0", "false", "off")

    def part(self, kind: str) -> Element | None:
        """The root of a part such as `styles`. Changes to it are saved."""
        name = self._target(self._main, kind)
        return self._xml(name) if name else None

    def part_or_new(self, kind: str) -> Element:
        """An empty part is added if the document has none of this kind."""
        if (root := self.part(kind)) is None:
            self.add(kind, root := element(kind))
        return root

    def add(self, kind: str, root: Element) -> str:
        """Returns the id by which the document refers to the new part."""
        folder, taken = posixpath.dirname(self._main), {name.lower() for name in self._members}
        names = (posixpath.join(folder, f"{kind}{number or ''}.xml") for number in count())
        name = next(name for name in names if name.lower() not in taken)
        self._members[name] = _bytes(root)
        self._parsed[name] = root
        types, links = self._xml(_TYPES), self._links(self._main)
        etree.SubElement(
            types, f"{{{_OPC}/content-types}}Override", PartName=f"/{name}", ContentType=_TYPE.format(kind)
        )
        key = next(key for number in count(1) if (key := f"rId{number}") not in links.xpath("*/@Id"))
        link = {"Id": key, "Type": f"{RELATIONSHIPS}/{kind}", "Target": posixpath.basename(name)}
        etree.SubElement(links, f"{{{_OPC}/relationships}}Relationship", link)
        return key

    def saved(self) -> bytes:
        written = {name: _bytes(root) for name, root in self._parsed.items()}
        changed = {name: xml for name, xml in written.items() if xml != _bytes(_parse(self._members[name]))}
        return zipped(self._members | changed)

    def _xml(self, name: str) -> Element:
        if name not in self._parsed:
            self._parsed[name] = _parse(self._members[name])
        return self._parsed[name]

    def _links(self, source: str) -> Element:
        name = posixpath.join(posixpath.dirname(source), "_rels", f"{posixpath.basename(source)}.rels")
        self._members.setdefault(name, f'<Relationships xmlns="{_OPC}/relationships"/>'.encode())
        return self._xml(name)

    def _target(self, source: str, kind: str) -> str | None:
        targets = self._links(source).xpath("*[@Type=$kind]/@Target", kind=f"{RELATIONSHIPS}/{kind}")
        folder = f"/{posixpath.dirname(source)}"
        return posixpath.normpath(posixpath.join(folder, targets[0]))[1:] if targets else None


def template(kind: str) -> Element:
    """A part of the documents that evalcite writes."""
    xml = (Path(__file__).with_name("parts") / f"{kind}.xml").read_bytes()
    return etree.fromstring(xml, etree.XMLParser(remove_blank_text=True))


def _parse(xml: bytes) -> Element:
    return etree.fromstring(xml, _PARSER)


def _bytes(root: Element) -> bytes:
    xml: bytes = etree.tostring(root.getroottree(), xml_declaration=True, encoding="UTF-8", standalone=True)
    return xml
