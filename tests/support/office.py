"""Small Word, PowerPoint and Excel files."""

import io
import zipfile

import docx
import openpyxl
import pptx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from evalcite.documents import formats
from evalcite.documents.formats.base import RawDocument

_SPACES = f'{nsdecls("w", "r", "m")} xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def saved(file):
    file.save(data := io.BytesIO())
    return data.getvalue()


def opened(data, name="unnamed"):
    return formats.read(RawDocument(data, name))


def numbers(document):
    return [(each.line(number.start), number.text) for each in document.sentences for number in each.numbers]


def texts(table):
    return [[cell.text for cell in row] for row in table.cells]


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs, style="Normal"):
    content = "".join(each if each.startswith("<") else run(each) for each in runs)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{content}</w:p>'


def table(*rows):
    """A cell is its text, or its XML from the properties on."""
    cells = ([each if each.startswith("<") else paragraph(each) for each in row] for row in rows)
    lines = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in cells)
    return f"<w:tbl>{''.join(f'<w:tr>{line}</w:tr>' for line in lines)}</w:tbl>"


def word(*blocks, **parts):
    """`parts` are such as `footnotes`. The link `site` leads to results.json."""
    file = docx.Document()
    file.element.body[:] = parse_xml(f"<w:body {_SPACES}>{''.join(blocks)}</w:body>")
    file.part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, "results.json", "site", is_external=True)
    for kind, xml in parts.items():
        blob = f"<w:{kind} {_SPACES}>{xml}</w:{kind}>".encode()
        part = Part(PackURI(f"/word/{kind}.xml"), "application/xml", blob, file.part.package)
        file.part.relate_to(part, getattr(RELATIONSHIP_TYPE, kind.upper()))
    return saved(file)


def deck(title, rows):
    """A presentation whose one slide has a table."""
    file = pptx.Presentation()
    slide = file.slides.add_slide(file.slide_layouts[5])
    slide.shapes.title.text = title
    grid = slide.shapes.add_table(len(rows), len(rows[0]), 0, 0, 900, 900).table
    for cell, text in zip(grid.iter_cells(), (text for row in rows for text in row), strict=True):
        cell.text = text
    return file


def book(title, rows):
    file = openpyxl.Workbook()
    file.active.title = title
    for row in rows:
        file.active.append(row)
    return file


def rewritten(data, change):
    """The archive with `change` made to each member's bytes."""
    source = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(changed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            archive.writestr(name, change(name, source.read(name)))
    return changed.getvalue()
