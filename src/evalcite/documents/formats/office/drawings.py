"""The text of shapes, the data of charts, and SmartArt. All three programs store them alike."""

from collections.abc import Iterator
from datetime import datetime
from itertools import zip_longest
from typing import Any

from evalcite.core.language import worded
from evalcite.documents.blocks import MOST_COLUMNS, Block, DataTable, Paragraph, Span, TableCell
from evalcite.documents.findings import Unread
from evalcite.documents.formats.office.equations import as_text
from evalcite.documents.formats.office.package import YES, Element, attribute, children, name_of
from evalcite.documents.formats.spans import words
from evalcite.documents.formats.typeset import MOST_ROWS, SetSpan, gathered
from evalcite.files.number_formats import shown

_EPOCH = datetime(1899, 12, 30)


def paragraphs(body: Element | None, part: Any, line: int) -> Iterator[Paragraph]:
    """The paragraphs of a shape or a cell. `part` is the library's object for the file that holds it."""
    for node in () if body is None else body.iterfind("{*}p"):
        if text := words(spans := gathered(_runs(node, part, line))):
            depth = int(attribute(node.find("{*}pPr"), "lvl") or 0)
            is_item = depth or node.xpath("*/*[local-name()='buChar' or local-name()='buAutoNum']")
            yield Paragraph(text, "item" if is_item else "body", depth=depth, line=line, spans=spans)


def graphic(node: Element, part: Any, line: int, place: str) -> Iterator[Block | Unread]:
    """What a chart, a diagram or an embedded file holds. `place` is where it stands, such as `slide 3`."""
    match name_of(node):
        case "chart" if "chartex" in node.tag:
            yield Unread(
                "",
                worded(
                    f"a chart in {place} is of a kind that is not read. Add its data as a table.",
                    f"{place} 中有一张图表的类型无法读取。请以表格形式附上它的数据。",
                ),
            )
        case "chart":
            yield from _chart(_related(part, attribute(node, "id")), line, place)
        case "relIds":
            for body in _related(part, attribute(node, "dm")).iterfind(".//{*}pt/{*}t"):
                yield from paragraphs(body, None, line)
        case "oleObj" | "OLEObject" if attribute(node, "progId") or attribute(node, "ProgID"):
            program = attribute(node, "progId") or attribute(node, "ProgID")
            if program.startswith(("Excel.", "Word.", "MSGraph.", "ET.")):
                yield Unread(
                    "",
                    worded(
                        f"a file embedded in {place} is not read. Paste its content as a table.",
                        f"未读取 {place} 中嵌入的文件。请把其内容粘贴为表格。",
                    ),
                )


def _related(part: Any, key: str) -> Element:
    from lxml import etree

    return etree.fromstring(part.rels[key].target_part.blob, etree.XMLParser(resolve_entities=False))


def _runs(paragraph: Element, part: Any, line: int) -> Iterator[SetSpan]:
    for run in children(paragraph):
        look, kind = run.find("{*}rPr"), name_of(run)
        if kind == "br":
            yield Span("break", "", line), 0
        elif kind == "m":
            yield Span("text", as_text(run), line), 0
        elif kind == "r" and attribute(look, "strike") in ("", "noStrike"):
            span = Span("text", run.findtext("{*}t") or "", line, is_bold=attribute(look, "b") in YES)
            yield span, float(attribute(look, "baseline").strip("%") or 0)
            link = part and part.rels.get(attribute(run.find("{*}rPr/{*}hlinkClick"), "id"))
            if link and link.is_external:
                yield Span("link", link.target_ref, line), 0


def _chart(chart: Element, line: int, place: str) -> Iterator[Block | Unread]:
    """A row for each category and a column for each series. Series with other categories stand apart."""
    title = " ".join(each.text for each in paragraphs(chart.find("{*}chart/{*}title//{*}rich"), None, line))
    tables: dict[tuple[str, ...], list[list[str]]] = {}
    for series in chart.iter("{*}ser"):
        name = " ".join(node.text or "" for node in series.iterfind("{*}tx//{*}v"))
        values = _points(series, "val") or _points(series, "yVal")
        categories = _points(series, "cat") or _points(series, "xVal")
        if values:
            names = tuple(categories.get(at, "") for at in _span(categories or values))
            tables.setdefault(names, []).append([name, *(values.get(at, "") for at in _span(values))])
    for names, columns in tables.items():
        if max(map(len, columns)) > MOST_ROWS or len(columns) > MOST_COLUMNS:
            yield Unread(
                "",
                worded(
                    f"a chart in {place} has too many points to be a report, so it is taken for data.",
                    f"{place} 中有一张图表的数据点过多，因此被视为数据而非报告。",
                ),
            )
            continue
        rows = enumerate(zip_longest(["", *names], *columns, fillvalue=""))
        yield DataTable([[TableCell(text, not at, line=line) for text in row] for at, row in rows], title)


def _span(points: dict[int, str]) -> range:
    return range(min(max(points), MOST_ROWS) + 1)


def _points(series: Element, name: str) -> dict[int, str]:
    """The values that the chart keeps of its sheet, as they are shown. Categories may have several levels."""
    if (data := series.find(f"{{*}}{name}")) is None:
        return {}
    if levels := data.findall(".//{*}lvl"):
        inner, *outer = [_level(level, "") for level in levels]
        groups = ([level[max(key for key in level if key <= at)] for level in outer[::-1]] for at in inner)
        return {at: " / ".join([*group, inner[at]]) for at, group in zip(inner, groups, strict=True)}
    label = series.find("{*}dLbls/{*}numFmt") if name == "val" else None
    code = attribute(label, "formatCode") if attribute(label, "sourceLinked") not in YES else ""
    is_numeric = data.find(".//{*}numCache") is not None or data.find("{*}numLit") is not None
    return _level(data, (code or data.findtext(".//{*}formatCode") or "General") if is_numeric else "")


def _level(data: Element, code: str) -> dict[int, str]:
    return {int(point.get("idx")): _shown(point.findtext("{*}v") or "", code) for point in data.iter("{*}pt")}


def _shown(text: str, code: str) -> str:
    try:
        return (shown(float(text), code, _EPOCH) or f"{float(text):.15g}") if code else text
    except ValueError:  # Such as #N/A.
        return text
