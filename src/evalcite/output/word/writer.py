"""A document as a Word file that `evalcite audit` can check. The same document gives the same bytes."""

from collections.abc import Iterator, Sequence

from evalcite.core.escape import one_line
from evalcite.output import blocks as b
from evalcite.output.citation import Citation
from evalcite.output.columns import GAP, fitted
from evalcite.output.lines import Line, Name, Strong, as_text, pieces
from evalcite.output.printed import COLOURS, Grid, Items, Printed, Title, is_short, printed
from evalcite.output.word.footnotes import Footnotes
from evalcite.output.word.markup import Element, element, paragraph, run
from evalcite.output.word.package import RELATIONSHIPS, Package, template

# In twentieths of a point
_A4, _MARGIN, _EM = (11906, 16838), 1247, 180
_ROOM = (_A4[0] - 2 * _MARGIN) / _EM - GAP


def write(document: b.Document) -> bytes:
    return _Writer().whole(document)


class _Writer:
    def __init__(self) -> None:
        self._package = Package.blank()
        for kind in ("styles", "settings", "numbering"):
            self._package.add(kind, template(kind))
        self._footnotes = Footnotes(self._package)
        self._first: dict[tuple[str, str], Element] = {}
        """The run that refers to each footnote."""

    def whole(self, document: b.Document) -> bytes:
        body = self._package.document[0]
        body.append(self._paragraph("Title", as_text(document.title)))
        body.extend([self._paragraph("Subtitle", document.subtitle)] if document.subtitle else [])
        body.extend(self._comments(document.silences, "-file"))
        for block, silences in printed(document):
            body.extend(self._block(block, silences))
        body.append(self._section())
        self._footnotes.renumber()
        return self._package.saved()

    def _block(self, block: Printed, silences: Sequence[b.Silence]) -> Iterator[Element]:
        match block:
            case Grid():
                for part, widths in fitted(block, _ROOM):
                    yield from self._comments(silences)
                    yield self._table(part, [round((width + GAP) * _EM) for width in widths])
                    yield paragraph("Gap")  # Word joins two tables that touch.
            case Items(items):
                for line, depth in items:
                    yield from self._comments(silences)
                    level = element("numPr", element("ilvl", val=min(depth, 2)), element("numId", val=1))
                    yield self._paragraph("ListBullet", line, setting=level)
            case b.Command(lead, command):
                yield from [self._paragraph("Normal", lead)] if lead else []
                yield self._paragraph("SourceCode", command)
            case Title(line, level):
                yield from self._comments(silences)
                yield self._paragraph(f"Heading{level}", line)
            case b.Text(line, tone):
                yield from self._comments(silences)
                style = {b.Caution: "Caution", b.Caption: "SmallPrint"}.get(type(block), "Normal")
                yield self._paragraph(style, line, tone)

    def _table(self, grid: Grid, widths: Sequence[int]) -> Element:
        def row(cells: Sequence[b.Cell], style: str, stays: bool) -> Element:
            is_header = style == "TableHeading"
            node = element(
                "tr", element("trPr", element("cantSplit"), element("tblHeader") if is_header else None)
            )
            for cell, width in zip(cells, widths, strict=True):
                content = self._paragraph(
                    style, cell.text, cell.tone, cell.strong, element("keepNext") if stays else None
                )
                node.append(element("tc", element("tcPr", element("tcW", w=width, type="dxa")), content))
            return node

        together = len(grid.rows) - 1 if is_short(grid) else 0
        header = [row([b.Cell(name) for name in grid.header], "TableHeading", True)] if grid.header else []
        properties = element(
            "tblPr",
            element("tblStyle", val="Figures"),
            element("tblW", w=sum(widths), type="dxa"),
            element("tblLayout", type="fixed"),
            element("tblLook", val="0620" if header else "0600"),  # Whether the first row has its own look.
        )
        columns = element("tblGrid", *(element("gridCol", w=width) for width in widths))
        rows = [row(cells, "TableText", at < together) for at, cells in enumerate(grid.rows)]
        return element("tbl", properties, columns, *header, *rows)

    def _paragraph(
        self,
        style: str,
        line: Line,
        tone: b.Tone = "plain",
        bold: bool = False,
        setting: Element | None = None,
    ) -> Element:
        node = paragraph(style, setting=setting)
        for piece in pieces(line):
            if words := one_line(as_text(piece)):
                looks = [
                    element("rStyle", val="Code") if isinstance(piece, Name) else None,
                    element("b") if bold or isinstance(piece, Strong) else None,
                    element("color", val=COLOURS[tone]) if tone in COLOURS else None,
                ]
                node.append(run(words, *looks))
            if isinstance(piece, Citation):
                self._cite(node, piece)
        return node

    def _cite(self, node: Element, cited: Citation) -> None:
        """The mark has brackets, since a bare raised number after a figure would read as an exponent."""
        node.append(self._footnotes.mark("["))
        if (key := (cited.text, cited.tag)) in self._first:
            node.extend(self._footnotes.again(self._first[key]))
        else:
            node.append(self._first.setdefault(key, self._footnotes.add(one_line(" ".join(key)))))
        node.append(self._footnotes.mark("]"))

    def _comments(self, silences: Sequence[b.Silence], scope: str = "") -> Iterator[Element]:
        """In a paragraph of its own, a comment silences a finding in the next block."""
        for silence in silences:
            comments = self._package.part_or_new("comments")
            key = self._footnotes.new_id()
            comments.append(
                element(
                    "comment", paragraph("Normal", run(silence.comment(scope))), id=key, author="evalcite"
                )
            )
            marks = (element(f"commentRange{end}", id=key) for end in ("Start", "End"))
            yield paragraph(
                "Gap", *marks, run(element("commentReference", id=key)), setting=element("keepNext")
            )

    def _section(self) -> Element:
        footer = element("footerReference", type="default")
        footer.set(f"{{{RELATIONSHIPS}}}id", self._package.add("footer", template("footer")))
        margins = dict.fromkeys(("top", "right", "bottom", "left"), _MARGIN)
        return element(
            "sectPr",
            footer,
            element("pgSz", w=_A4[0], h=_A4[1]),
            element("pgMar", **margins, header=_MARGIN // 2, footer=_MARGIN // 2, gutter=0),
        )
