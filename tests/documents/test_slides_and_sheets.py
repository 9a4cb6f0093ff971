"""PowerPoint and Excel files, and Office files that cannot be read."""

import pytest
from openpyxl.styles import Font
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from evalcite.core.errors import InputError
from evalcite.documents.formats import csv
from evalcite.documents.formats.base import RawDocument
from support.office import book, deck, numbers, opened, paragraph, rewritten, saved, texts, word

ROWS = [["Track", "Pass"], ["offline", "0.91"]]


def test_a_line_is_a_slide_with_its_groups_and_notes():
    file = deck("Results", ROWS)
    slide = file.slides.add_slide(file.slide_layouts[6])
    slide.shapes.add_group_shape().shapes.add_textbox(0, 500, 9, 9).text = "Recall is 85%"
    slide.shapes.add_textbox(0, 0, 9, 9).text = "Retrieval"
    slide.notes_slide.notes_text_frame.text = "It was 80%"
    document = opened(saved(file))
    assert numbers(document) == [(1, "0.91"), (2, "85%"), (2, "80%")]
    assert texts(document.tables[0]) == ROWS
    assert (document.headings[1], document.headings[-1]) == (("Results",), ("Retrieval",))


def test_a_slides_merged_cells_head_each_of_their_columns():
    file = deck("Results", [["Track", "Pass", ""], ["", "en", "zh"], ["offline", "0.9", "0.8"]])
    grid = file.slides[0].shapes[1].table
    grid.cell(0, 1).merge(grid.cell(0, 2))
    grid.cell(0, 0).merge(grid.cell(1, 0))
    assert opened(saved(file)).tables[0].columns == [("Track",), ("Pass", "en"), ("Pass", "zh")]


def test_a_chart_is_a_table_of_its_values_as_they_are_shown():
    file, data = deck("Results", ROWS), CategoryChartData(number_format="0.0%")
    data.categories = ["offline", "live"]
    data.add_series("Pass", [0.9124, 0.8])
    data.add_series("Recall", [None, 0.75])
    file.slides[0].shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, 0, 0, 9, 9, data)
    chart = opened(saved(file)).tables[1]
    assert texts(chart) == [["", "Pass", "Recall"], ["offline", "91.2%", ""], ["live", "80.0%", "75.0%"]]


def test_a_sheet_is_its_blocks_of_cells_as_they_are_shown():
    rows = [
        ["Table 1: Pass"],
        ["Track", "Pass", None, "Seed", "Loss"],
        ["offline", 0.9124, None, "a", 0.5],
        [],
    ]
    file = book("Results", [*rows, ["live", 0.8], ["hidden", 0.1], [], ["Track", "Recall"], ["live", 0.7]])
    file.active["B3"].number_format, file.active["B3"].font = "0.0%", Font(b=True)
    file.active.row_dimensions[6].hidden = True
    document = opened(saved(file))
    assert list(map(texts, document.tables)) == [
        [["Track", "Pass"], ["offline", "91.2%"], ["live", "0.8"]],
        [["Seed", "Loss"], ["a", "0.5"]],
        [["Track", "Recall"], ["live", "0.7"]],
    ]
    first = document.tables[0]
    assert (first.outline.headings, first.caption[0].text) == (("Results",), "Table 1: Pass")
    assert [(row.line, row.cells[1].numbers[0].is_bold) for row in first.rows] == [(3, True), (5, False)]


def test_a_sheets_merged_cells_head_each_of_their_columns():
    file = book("Results", [[None, "Pass"], ["Track", "en", "zh"], ["offline", 0.9, 0.8]])
    file.active.merge_cells("B1:C1")
    assert opened(saved(file)).tables[0].columns == [("Track",), ("Pass", "en"), ("Pass", "zh")]


def test_a_sheet_of_data_and_a_formula_without_a_value_are_named():
    file = book("Cases", [["a", 0.5]] * 1001)
    file.create_sheet("Summary").append(["Pass", 0.91, "=AVERAGE(Cases!B:B)"])
    document = opened(saved(file))
    assert numbers(document) == [(1, "0.91")]
    data, formula = (each.reason for each in document.unread)
    assert "`Cases` has over 1,000 rows" in data
    assert "such as C1" in formula


SOUND = {
    "a.docx": word(paragraph("Pass is 0.91")),
    "a.pptx": saved(deck("Results", ROWS)),
    "a.xlsx": saved(book("Results", ROWS)),
}


@pytest.mark.parametrize("name", SOUND)
@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: data[:2000], "damaged or cut short"),
        (lambda data: rewritten(data, lambda _, xml: xml[:-9]), "damaged|not a readable"),
        (
            lambda data: rewritten(data, lambda name, xml: b" " * 6 * 10**7 if "app" in name else xml),
            "too large",
        ),
        (lambda _: b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (lambda _: b"\xd0\xcf\x11\xe0", "Office 2003"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(name, spoil, reason):
    with pytest.raises(InputError, match=reason):
        opened(spoil(SOUND[name]), name)


def test_a_link_to_a_lost_picture_does_no_harm():
    lost = b'<Relationship Id="x" Type="image" Target="../NULL"/></Relationships>'
    data = rewritten(SOUND["a.docx"], lambda _, xml: xml.replace(b"</Relationships>", lost))
    assert numbers(opened(data)) == [(1, "0.91")]


def test_a_decimal_comma_is_a_point_and_a_failed_formula_is_no_zero():
    text = "Track;ms\na;980,25\nb;1.204,5\nc;1 100,75\nd;#DIV/0!\n"
    found = numbers(csv.FORMAT.read(RawDocument(text.encode(), "a.csv")))
    assert found == [(2, "980.25"), (3, "1204.5"), (4, "1100.75")]
    assert numbers(opened(saved(book("S", [*ROWS, ["live", "#DIV/0!"]])))) == [(2, "0.91")]


def test_an_empty_row_ends_a_table_only_if_other_headings_follow():
    text = "Track,Pass,F1\n\na,0.9,0.8\n,,\nb,0.7,0.6\n\nModel,2025,2026\nc,0.5,0.4\n"
    first, second = csv.FORMAT.read(RawDocument(text.encode(), "a.csv")).tables
    assert texts(first) == [["Track", "Pass", "F1"], ["a", "0.9", "0.8"], ["b", "0.7", "0.6"]]
    assert texts(second) == [["Model", "2025", "2026"], ["c", "0.5", "0.4"]]
