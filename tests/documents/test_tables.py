"""What heads a table's columns, and what names its rows, as people write them in Markdown."""

from evalcite.documents.formats import read
from evalcite.documents.formats.base import RawDocument


def table(head, *body):
    rule = "|".join("-" for _ in head.split("|"))
    text = "".join(f"|{row}|\n" for row in (head, rule, *body))
    return read(RawDocument(text.encode(), "README.md")).tables[0]


def named(found):
    return [(row.section, *row.labels) for row in found.rows]


def test_a_second_line_of_headings_divides_the_first():
    found = table("Model|Law| |Art| ", " |dev|test|dev|test", "ash|1.5|2.5|3.5|4.5")
    assert found.columns == [("Model",), ("Law", "dev"), ("Law", "test"), ("Art", "dev"), ("Art", "test")]
    assert named(found) == [("", "ash")]


def test_headings_under_an_empty_header():
    assert table(" | | ", "Model|Law|Art", "ash|1.5|2.5").columns == [("Model",), ("Law",), ("Art",)]


def test_a_row_without_results_names_no_section():
    found = table("Model|Law|Art", "Open| | ", "ash|-|-", "elm|1.5|2.5", "**Closed**|-|-", "fir|3.5|4.5")
    assert named(found) == [("Open", "ash"), ("Open", "elm"), ("Closed", "fir")]


def test_a_header_part_of_the_way_down_starts_a_section():
    found = table("Small|Law|Art", "ash|1.5|2.5", "**Large**|**Law**|**Art**", "elm|OOM|OOM", "fir|3.5|4.5")
    assert named(found) == [("", "ash"), ("Large", "elm", "OOM"), ("Large", "fir")]


def test_a_row_goes_on_under_the_labels_above():
    found = table("Skill|Set|F1", "Reading|Hotpot|58.3", " |DuReader|28.9")
    assert named(found) == [("", "Reading", "Hotpot"), ("", "Reading", "DuReader")]


def test_figures_are_told_from_names_with_digits():
    cells = table("a|b|c|d|e", "Llama 2|5-shot|0.91|9/15 (60%)|64.9 ± 0.1").rows[0].cells
    assert [cell.is_figure for cell in cells] == [False, False, True, True, True]
