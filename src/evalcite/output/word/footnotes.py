"""Word's own footnotes, and the fields that refer to one again."""

import re
from collections.abc import Iterator
from itertools import count

from evalcite.output.word.markup import Element, W, element, free_id, paragraph, run, text
from evalcite.output.word.package import Package, template

_NOTEREF = re.compile(r"\s*NOTEREF\s+(\S+)")
_COMMENT_TAGS = [f"{W}comment{part}" for part in ("", "Reference", "RangeStart", "RangeEnd")]
# What follows `footnotePr` in the settings.
_LATER_SETTINGS = re.compile(
    "endnotePr|compat|docVars|rsids|mathPr|attachedSchema|themeFontLang|clrSchemeMapping|doNotIncludeSubdocsInStats"
    "|doNotAutoCompressPictures|forceUpgrade|captions|readModeInkLockDown|smartTagType|schemaLibrary"
    "|shapeDefaults|doNotEmbedSmartTags|decimalSymbol|listSeparator"
)


class Footnotes:
    """Those of one document. Call `renumber` once the new references stand in its text."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._root = self._part()
        self.mark_style, self._text_style = map(self._style, ("footnote reference", "footnote text"))
        self._old_numbers = self._numbers()
        self._ids = count(max(free_id(package.document), free_id(self._root)))

    @property
    def count_plainly(self) -> bool:
        """Whether they are numbered 1, 2, 3 through the whole document, so that a number can be foreseen."""
        roots = (self._package.document, self._package.part("settings"))
        settings = (
            node for root in roots if root is not None for node in root.iterfind(f".//{W}footnotePr/*")
        )
        plain = {f"{W}numFmt": "decimal", f"{W}numStart": "1", f"{W}numRestart": "continuous"}
        return all(node.get(f"{W}val") == plain[node.tag] for node in settings if node.tag in plain)

    def new_id(self) -> int:
        return next(self._ids)

    def words(self, reference: Element) -> str:
        notes = (note for note in self._root if note.get(f"{W}id") == reference.get(f"{W}id"))
        return "".join(node.text or "" for note in notes for node in note.iter(f"{W}t")).strip()

    def add(self, words: str) -> Element:
        """Returns the run that refers to the new footnote."""
        key = self.new_id()
        content = paragraph(self._text_style, self.mark(element("footnoteRef")), run(f" {words}"))
        self._root.append(element("footnote", content, id=key))
        return self.mark(element("footnoteReference", id=key))

    def again(self, first: Element) -> list[Element]:
        """The runs of a cross-reference to the footnote of a run, which gets a bookmark."""
        before = first.getprevious()
        is_marked = before is not None and before.tag == f"{W}bookmarkStart"
        if not (is_marked and (name := before.get(f"{W}name")).startswith("_RefEvalcite")):
            key = self.new_id()
            name = f"_RefEvalcite{key}"
            first.addprevious(element("bookmarkStart", id=key, name=name))
            first.addnext(element("bookmarkEnd", id=key))
        begin, separate, end = (element("fldChar", fldCharType=kind) for kind in ("begin", "separate", "end"))
        instruction = text(f" NOTEREF {name} \\f \\h ", "instrText")
        return [self.mark(content) for content in (begin, instruction, separate, "", end)]

    def mark(self, content: str | Element) -> Element:
        return run(content, element("rStyle", val=self.mark_style))

    def renumber(self) -> None:
        """Word updates no cross-reference on opening, and LibreOffice takes the notes in their order."""
        numbers, notes = self._numbers(), {note.get(f"{W}id"): note for note in self._root}
        for reference, shown in cross_references(self._package.document):
            if shown.text in ("", str(self._old_numbers.get(reference))) and reference in numbers:
                shown.text = str(numbers[reference])
        references = list(self._package.document.iter(f"{W}footnoteReference"))
        used = [notes.pop(key) for each in references if (key := each.get(f"{W}id")) in notes]
        free = (key for key in map(str, count(1)) if key not in notes)
        ids = {note.get(f"{W}id"): key for note, key in zip(used, free, strict=False)}
        for node in (*references, *used):
            node.set(f"{W}id", ids.get(node.get(f"{W}id"), node.get(f"{W}id")))
        self._root.extend(used)
        self._move_comments()

    def _move_comments(self) -> None:
        """LibreOffice 7.4 shows the wrong footnotes if a comment has the id of one."""
        if (comments := self._package.part("comments")) is None:
            return
        taken = {note.get(f"{W}id") for note in self._root}
        free = count(max(self.new_id(), free_id(comments), free_id(self._root)))
        ids = {key: str(next(free)) for each in comments if (key := each.get(f"{W}id")) in taken}
        for root in (comments, self._package.document, self._root, self._package.part("endnotes")):
            for node in () if root is None else root.iter(*_COMMENT_TAGS):
                node.set(f"{W}id", ids.get(node.get(f"{W}id"), node.get(f"{W}id")))

    def _numbers(self) -> dict[Element, int]:
        references = self._package.document.iter(f"{W}footnoteReference")
        counted = (each for each in references if each.get(f"{W}customMarkFollows") not in ("1", "true"))
        return {reference: number for number, reference in enumerate(counted, 1)}

    def _part(self) -> Element:
        if (root := self._package.part("footnotes")) is not None:
            return root
        self._package.add("footnotes", root := template("footnotes"))
        settings = self._package.part_or_new("settings")
        if (own := settings.find(f"{W}footnotePr")) is None:
            later = (
                at
                for at, node in enumerate(settings)
                if not str(node.tag).startswith(W) or _LATER_SETTINGS.fullmatch(node.tag.removeprefix(W))
            )
            settings.insert(next(later, len(settings)), own := element("footnotePr"))
        own.extend(element("footnote", id=note.get(f"{W}id")) for note in root)
        return root

    def _style(self, name: str) -> str:
        """A style's id differs with the language of Word, and its name does not."""
        styles = self._package.part_or_new("styles")
        if (style := _named(styles, name)) is None:
            styles.append(style := _named(template("footnote-styles"), name))
        return str(style.get(f"{W}styleId"))


def cross_references(document: Element) -> Iterator[tuple[Element, Element]]:
    """For each NOTEREF field, the footnote's reference and the text that shows its number."""
    targets, waiting = dict[str, Element](), list[str]()
    for node in document.iter(f"{W}bookmarkStart", f"{W}footnoteReference", f"{W}endnoteReference"):
        if node.tag == f"{W}bookmarkStart":
            waiting.append(node.get(f"{W}name"))
        else:
            targets |= dict.fromkeys(waiting, node)
            waiting = []
    instruction = ""
    for node in document.iter(f"{W}instrText", f"{W}fldSimple", f"{W}fldChar", f"{W}t"):
        if node.tag == f"{W}t":
            if instruction and (field := _NOTEREF.match(instruction)) and field[1] in targets:
                yield targets[field[1]], node
            instruction = ""
        elif node.tag == f"{W}fldChar":
            instruction *= node.get(f"{W}fldCharType") == "separate"
        else:
            instruction += node.get(f"{W}instr") or node.text or ""


def _named(styles: Element, name: str) -> Element:
    names = styles.iterfind(f"{W}style/{W}name")
    return next((node.getparent() for node in names if node.get(f"{W}val", "").lower() == name), None)
