"""The text of HTML elements as a reader sees it, with footnote marks kept apart from numbers."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Literal

from selectolax.lexbor import LexborNode

from evalcite.documents.tokens import MARK

Step = Literal["open", "close"]

BLOCKS = frozenset(
    "address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure "  # noqa: SIM905
    "footer form h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table td th tr ul".split()
)
_UNSEEN = frozenset(
    "head script style template noscript nav iframe select del s strike annotation -comment".split()  # noqa: SIM905
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff↩]")
# CommonMark leaves these in place when Chinese text follows them without a space.
_LEFTOVER_BOLD = re.compile(r"(?<![\d*])\*{2,3}(?=\S)([^*]+)\*{2,3}")
_RAISED_MARK = re.compile(r"\[?(\d{1,3}|[a-z])\]?|\((\d{1,3}|[a-z])\)")
_BASE = r"(?:^|(?<=[^\d.,A-WYZa-wyz@-]))10"
_POWER = re.compile(rf"{_BASE}(⁻?[⁰¹²³⁴-⁹]+)")
_LONGEST_FOOTNOTE = 2000


class InlineText:
    """Gathers one paragraph or cell at a time."""

    def __init__(self, targets: Mapping[str, LexborNode]) -> None:
        self._targets = targets
        self._parts: list[str] = []
        self._footnotes: list[str] = []

    def add(self, node: LexborNode) -> None:
        if node.tag == "-text":
            self._parts.append(node.text_content or "")
        elif _is_raised(node):
            self._add_raised(node)
        elif node.tag in BLOCKS or node.tag in ("br", "sub", "button", "text"):
            self._parts.append(" ")

    def take(self) -> tuple[str, tuple[str, ...]]:
        """The text so far with its linked footnotes. The next text starts afresh."""
        text, footnotes = tidy("".join(self._parts)), tuple(self._footnotes)
        self._parts, self._footnotes = [], []
        return text, footnotes

    def read(self, root: LexborNode) -> tuple[str, tuple[str, ...]]:
        for step, node in walk(root):
            if step == "open" or node.tag in BLOCKS:
                self.add(node)
        return self.take()

    def _add_raised(self, node: LexborNode) -> None:
        text = tidy(node.text())
        numbered = [_RAISED_MARK.fullmatch(part.strip()) for part in text.split(",")]
        if note := self._linked_note(node):
            self._footnotes.append(note)
            self._parts.append(" ")
        elif re.fullmatch(r"[-−–]?\d+", text) and re.search(f"{_BASE}$", "".join(self._parts[-3:])):
            self._parts.append(f"^{text}")
        elif all(numbered):
            self._parts += [f"[^{found[1] or found[2]}]" for found in numbered if found]
        else:
            self._parts.append(text if re.fullmatch(f"(?:{MARK})*|st|nd|rd|th|%", text) else f" {text} ")

    def _linked_note(self, node: LexborNode) -> str:
        link = node if node.tag == "a" else node.css_first("a")
        target = self._targets.get((link.attributes.get("href") or "").removeprefix("#")) if link else None
        while target and target.tag not in BLOCKS:
            target = target.parent
        text = InlineText({}).read(target)[0] if target else ""
        return text if len(text) <= _LONGEST_FOOTNOTE else ""


def walk(root: LexborNode, whole: str = "") -> Iterator[tuple[Step, LexborNode]]:
    """Each visible node as it opens and closes. Raised text and tables of data are not entered.

    It keeps its own stack, because tags that are never closed nest deeper than Python recurses.
    """
    stack: list[tuple[Step, LexborNode]] = [("open", root)]
    while stack:
        step, node = stack.pop()
        if step == "open" and not is_visible(node):
            continue
        yield step, node
        if step == "open" and not _is_raised(node) and not (node.tag == whole and holds_data(node)):
            stack.append(("close", node))
            stack += [("open", child) for child in reversed(list(node.iter(include_text=True)))]


def is_visible(node: LexborNode) -> bool:
    """A hidden table or tab counts as visible, since a click would show it."""
    if node.tag == "-text":
        return True
    if not node.is_element_node or node.tag in _UNSEEN or node.attributes.get("role") == "navigation":
        return False
    hidden = "hidden" in node.attributes or _HIDDEN.search(node.attributes.get("style") or "")
    return not hidden or node.attributes.get("role") == "tabpanel" or node.css_first("table") is not None


def _is_raised(node: LexborNode) -> bool:
    return node.tag == "sup" or (node.tag == "a" and node.child is not None and node.child.tag == "sup")


def holds_data(table: LexborNode) -> bool:
    """False for a table that only lays out a page."""
    is_layout = any(part.css_first("table, h1, h2") for part in table.iter() if part.is_element_node)
    return table.attributes.get("role") != "presentation" and not is_layout


def tidy(text: str) -> str:
    """A power of ten is written with `^`, so that it does not pass for a footnote mark."""
    text = _POWER.sub(lambda power: f"10^{unicodedata.normalize('NFKC', power[1])}", text)
    return " ".join(_LEFTOVER_BOLD.sub(r"\1", _INVISIBLE.sub("", text)).split())
