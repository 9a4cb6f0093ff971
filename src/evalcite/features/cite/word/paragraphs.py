"""The text of a Word document's paragraphs, with the way back from each character to its run."""

from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

from evalcite.documents.formats.word.body import paragraph_numbers
from evalcite.documents.text import MARKER, OPAQUE, normalised
from evalcite.output.word.footnotes import cross_references
from evalcite.output.word.markup import KEEP_SPACES, Element, W, element

_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-", "footnoteReference": MARKER}
_CHARACTERS |= dict.fromkeys(["drawing", "pict", "object", "sym", "endnoteReference"], OPAQUE)
_QUOTES = str.maketrans("“”‘", '""\'')
_PLAIN_CONTROL = f"{W}sdtPr/{W}text", f"{W}sdtPr/{W}dataBinding", f"{W}sdtPr/{W}comboBox"


class Character(NamedTuple):
    text: str
    node: Element
    """A child of a run."""
    offset: int
    in_field: bool
    note: Element | None = None
    """For a footnote's mark or a cross-reference to it, the footnote's reference."""


class WordParagraph(NamedTuple):
    number: int
    """As in the audit's findings."""
    characters: list[Character]

    @property
    def text(self) -> str:
        return "".join(each.text for each in self.characters)


def typed(text: str) -> str:
    """The same for what a user types and for what Word's autocorrection made of it."""
    return normalised(text).translate(_QUOTES)


def paragraphs(document: Element) -> list[WordParagraph]:
    """As they stand once changes are accepted."""
    found = {node: WordParagraph(number, []) for node, number in paragraph_numbers(document).items()}
    notes, depth = {shown: reference for reference, shown in cross_references(document)}, 0
    for run in document.iter(f"{W}r"):
        paragraph = found.get(next(run.iterancestors(f"{W}p"), None))
        for node in run if paragraph and _is_seen(run) else run.iterfind(f"{W}fldChar"):
            depth += {"begin": 1, "end": -1}.get(node.get(f"{W}fldCharType"), 0)
            if paragraph:
                in_field = depth > 0 or run.getparent().tag == f"{W}fldSimple"
                paragraph.characters.extend(_characters(node, in_field, notes.get(node)))
    return list(found.values())


def takes_a_footnote(character: Character) -> bool:
    """A text box takes none, nor does a control for plain text, and a field would lose it when updated."""
    controls = character.node.iterancestors(f"{W}sdt")
    return not (
        character.in_field
        or next(character.node.iterancestors(f"{W}txbxContent"), None) is not None
        or any(control.find(path) is not None for control in controls for path in _PLAIN_CONTROL)
    )


def cut(character: Character, *, after: bool) -> Element:
    """Splits its run just before or after it, and returns the part that holds it."""
    node, offset = character.node, character.offset + after
    run = node.getparent()
    content = [child for child in run if child.tag != f"{W}rPr"]
    moved = content[content.index(node) + bool(offset) :]
    if node.tag == f"{W}t" and 0 < offset < len(node.text):
        moved.insert(0, rest := element("t"))
        node.text, rest.text = node.text[:offset], node.text[offset:]
        for each in (node, rest):
            each.attrib.update(KEEP_SPACES)
    if not moved or moved == content:
        return run
    run.addnext(second := element("r", deepcopy(run.find(f"{W}rPr")), *moved))
    return run if after else second


def _is_seen(run: Element) -> bool:
    hidden = run.find(f"{W}rPr/{W}vanish")
    is_hidden = hidden is not None and hidden.get(f"{W}val") not in ("0", "false")
    return not is_hidden and next(run.iterancestors(f"{W}del", f"{W}moveFrom"), None) is None


def _characters(node: Element, in_field: bool, note: Element | None) -> Iterator[Character]:
    name = str(node.tag).removeprefix(W)
    if note is not None:
        yield Character(MARKER, node, 0, in_field, note)
    elif name == "t":
        letters = enumerate(map(typed, node.text or ""))
        yield from (Character(letter, node, at, in_field) for at, letter in letters if letter)
    elif name in _CHARACTERS:
        yield Character(_CHARACTERS[name], node, 0, in_field, node if name == "footnoteReference" else None)
