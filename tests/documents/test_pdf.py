"""A PDF is read from where its words stand, and a table only where its columns are certain."""

import io

import pypdf
import pytest

from evalcite.core.errors import InputError
from support.office import numbers, opened, texts
from support.pages import drawn, put, row, rule

HEADER = row(100, "Model", "DocQA", "MathQA") + rule(105)
BODY = row(118, "Falcon", "*92.1", "71.0") + row(132, "Kite", "", "70.2")


def test_a_table_has_its_heading_caption_blanks_and_bold():
    above = put(50, 50, "3 Results", "B", 14) + put(50, 80, "Table 1: Accuracy.") + rule(88)
    document = opened(drawn(put(50, 50, "A Study", "B", 20), above + HEADER + BODY))
    [table] = document.tables
    assert texts(table) == [["Model", "DocQA", "MathQA"], ["Falcon", "92.1", "71.0"], ["Kite", "", "70.2"]]
    assert (table.caption[0].text, table.outline.headings) == ("Table 1: Accuracy.", ("3 Results",))
    assert [(each.line, each.is_bold) for cell in table.rows[0].cells for each in cell.numbers] == [
        (2, True),
        (2, False),
    ]


@pytest.mark.parametrize("lines", ["", rule(90, 128, 240) + rule(90, 288, 400)])
def test_a_heading_over_several_columns_is_told_by_its_rule_or_its_centre(lines):
    header = put(170, 86, "en") + put(330, 86, "zh") + lines + row(100, "Model", "EM", "F1", "EM", "F1")
    body = row(118, "Falcon", "1.1", "2.5", "3.2", "4.9") + row(132, "Kite", "5.3", "6.1", "7.7", "8.0")
    [table] = opened(drawn(header + rule(105) + body)).tables
    assert table.columns == [("Model",), ("en", "EM"), ("en", "F1"), ("zh", "EM"), ("zh", "F1")]


def test_a_label_beside_several_rows_names_those_between_its_rules():
    first = put(50, 125, "Open") + row(118, "", "Falcon", "92.1") + row(132, "", "Kite", "88.0") + rule(137)
    second = put(50, 157, "Closed") + row(150, "", "Owl", "93.5") + row(164, "", "Wren", "80.4")
    [table] = opened(drawn(row(100, "Kind", "Model", "DocQA") + rule(105) + first + second)).tables
    assert [each.labels for each in table.rows] == [
        ["Open", "Falcon"],
        ["Open", "Kite"],
        ["Closed", "Owl"],
        ["Closed", "Wren"],
    ]


def test_headings_need_not_stand_over_their_figures_and_may_be_numbers():
    centred = put(85, 100, "Model") + put(165, 100, "EM") + put(245, 100, "F1")
    second = row(155, "*k", "*1", "*5") + row(169, "Owl", "50.5", "61.0") + row(183, "Wren", "4.5", "6.0")
    first, other = opened(drawn(centred + BODY + second)).tables
    assert (texts(first)[0], texts(other)[0]) == (["Model", "EM", "F1"], ["k", "1", "5"])


def test_a_table_under_another_has_its_own_header():
    second = (
        row(155, "Model", "Code", "Chat") + row(169, "Owl", "50.5", "61.0") + row(183, "Wren", "4.5", "6.0")
    )
    first, other = opened(drawn(HEADER + BODY + second)).tables
    assert (first.columns[1], other.columns[1]) == (("DocQA",), ("Code",))


@pytest.mark.parametrize("header", ["", row(100, "Model", "F1", "F1"), row(100, "Model", "DocQA")])
def test_columns_that_their_headings_do_not_tell_apart_stay_text(header):
    document = opened(drawn(header + BODY))
    assert not document.tables
    assert [block.text for block in document.blocks[-2:]] == ["Falcon | 92.1 | 71.0", "Kite | 70.2"]


def test_a_sentence_runs_from_one_column_into_the_next():
    left = put(50, 100, "We tried it on all of the cases, and") + put(
        50, 112, "found that the larger model's accu-"
    )
    right = put(320, 100, "racy is 92.1% on the first split and") + put(320, 112, "88.0% on the second.")
    [sentence] = opened(drawn(left + right)).sentences
    assert "model's accuracy is 92.1% on the first split and 88.0%" in sentence.text


def test_marks_ticks_and_the_numbers_of_pages_and_lines_are_no_numbers():
    marked = put(50, 100, "Pass is 92.1") + put(104, 96, "3", size=7)
    axis = row(200, "0.2", "0.4", "0.6", "0.8")
    margin = "".join(
        put(20, 300 + 12 * at, 10 + at, size=6) + put(50, 300 + 12 * at, "words") for at in range(12)
    )
    assert numbers(opened(drawn(marked + axis + margin + put(300, 760, "1")))) == [(1, "92.1")]


def test_a_page_on_its_side_is_read_upright():
    [table] = opened(drawn(f"0 1 -1 0 792 0 cm {HEADER}{BODY}")).tables
    assert texts(table)[1] == ["Falcon", "92.1", "71.0"]


def test_a_page_without_text_and_a_number_with_an_unknown_sign_are_unread():
    document = opened(drawn(put(50, 50, "Pass is 92.1"), rule(50), "", put(50, 50, "The gain is \\0010.53")))
    assert numbers(document) == [(1, "92.1")]
    assert "page 2, 4 " in document.unread[0].reason


def test_a_scan_and_an_encrypted_file_say_so():
    with pytest.raises(InputError, match="may be a scan"):
        opened(drawn(rule(50)))
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(drawn(HEADER)))
    writer.encrypt("secret")
    writer.write(locked := io.BytesIO())
    with pytest.raises(InputError, match="is encrypted"):
        opened(locked.getvalue())


def test_an_endless_font_size_or_row_is_read_as_text():
    huge = opened(drawn(put(50, 60, "It is 5%.") + put(50, 100, "Vast", size="9" * 400)))
    assert "5%" in str(huge.blocks)  # Whether the vast word is kept varies with PDFium's version.
    nowhere = put(50, 700, "1 It ", size="9" * 400) + put(50, 60, "It is 5%.")
    assert "5%" in str(opened(drawn(nowhere)).blocks)
    wide = opened(drawn(HEADER + BODY + put(50, 146, "Gull" + "    0.5" * 300)))
    assert [len(table.cells[0]) for table in wide.tables if len(table.cells[0]) > 3] == []
    assert "Gull" in str(wide.blocks)


def test_the_footer_that_a_browser_prints_holds_no_fraction():
    footer = put(50, 760, "file:///a.html") + put(500, 760, "1/1")
    assert numbers(opened(drawn(put(50, 80, "It passes 92% of them.") + footer))) == [(1, "92%")]
