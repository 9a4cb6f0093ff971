"""WordprocessingML's elements."""

from typing import Any, TypeAlias

from lxml import etree

Element: TypeAlias = Any
"""A node of lxml's."""

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
KEEP_SPACES = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


def element(tag: str, /, *children: Element | None, **attributes: object) -> Element:
    """`element("b", val=0)` is `<w:b w:val="0"/>`. Word wants the children in its schema's order."""
    node = etree.Element(
        W + tag, {W + name: str(value) for name, value in attributes.items()}, {"w": NAMESPACE}
    )
    node.extend(child for child in children if child is not None)
    return node


def run(content: str | Element, *looks: Element | None) -> Element:
    properties = element("rPr", *looks)
    return element(
        "r", properties if len(properties) else None, text(content) if isinstance(content, str) else content
    )


def text(words: str, tag: str = "t") -> Element:
    node = element(tag)
    node.text = words
    node.attrib.update(KEEP_SPACES)
    return node


def paragraph(style: str, *content: Element, setting: Element | None = None) -> Element:
    return element("p", element("pPr", element("pStyle", val=style), setting), *content)


def free_id(root: Element) -> int:
    """Bookmarks and tracked changes share one series of ids."""
    ids = root.xpath("//@w:id", namespaces={"w": NAMESPACE})
    return 1 + max((int(each) for each in ids if each.isdigit()), default=0)
