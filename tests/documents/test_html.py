"""HTML is read with the lines of its source."""

import pytest

from evalcite.core.errors import InputError
from evalcite.documents import formats
from evalcite.documents.formats.base import RawDocument
from support.documents import figures, numbers


def read(text):
    return formats.read(RawDocument(text.encode(), "page.html"))


def test_lines_survive_tags_scripts_and_entities_that_span_them():
    document = read(
        '<!doctype html>\n<script>\nlet a = 1 > 0.5\n</script><p\nclass="a\nb">It is&#10;9<b>3</b>% and\n'
        "<i hidden>7\n</i>0.4 > 0.3.<svg><text>0.2</text></svg>"
    )
    assert numbers(document) == [(6, "93%"), (8, "0.4"), (8, "0.3")]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("93.1<sup>2</sup> and F<sub>1</sub>", ["93.1² and F1"]),
        ("64.9<sub>±0.1</sub> at 3×10<sup>-4</sup>", ["64.9 ±0.1 at 3e-4"]),
        ("<div><div>0.81</div><div>Recall</div></div><p>Next", ["Recall: 0.81", "Next"]),
        ("<dl><dt>Recall<dd>81%<dt>F1<dd>0.9</dl>", ["Recall: 81%", "F1: 0.9"]),
        ("<span>12</span><span>34</span><span>%</span>", ["12 34%"]),
        ("<div>" * 3000 + "0.5", ["0.5"]),
    ],
    ids=range(6),
)
def test_what_shows(html, expected):
    assert [sentence.text.strip() for sentence in read(html).sentences] == expected


def test_a_table_with_its_caption_and_the_comment_before_it():
    document = read(
        "<!-- whole -->\n<html><body><h1>A</h1><!-- pinned -->\n<figure><table>\n"
        "<tr><th rowspan=2>Model<th colspan=2>Test\n<tr><th>Acc<th>F1\n"
        '<tr><td>Ours<td><strong>0.9</strong>\n<td style="font-weight: 700">0.8\n<tr><td>Base<td>0.7<td>'
        "</table>\n<figcaption>Scores</figcaption></figure>"
    )
    (table,) = document.tables
    assert (table.caption[0].text, table.columns) == ("Scores", [("Model",), ("Test", "Acc"), ("Test", "F1")])
    assert figures(table) == [(6, "0.9", True), (7, "0.8", True), (8, "0.7", False)]
    assert [(each.text, each.line) for each in document.comments] == [("whole", 1), ("pinned", 2)]
    assert document.comments[1].lines == range(4, 10)


def test_links_footnotes_and_listings():
    document = read(
        '<p><a href="out/a.json">We</a> pass 93%<sup id="r"><a href="#n">1</a></sup>.</p>\n'
        "<pre><code>\nacc: <span>0.5</span>\n</code></pre>\n"
        '<ol><li id="n"><p>On a subset. <a href="#r">↩</a></p></li></ol>'
    )
    sentence = document.sentences[0]
    assert (sentence.links, sentence.markers[0].label) == (["out/a.json"], "n")
    assert numbers(document) == [(1, "93%")]
    assert [note[:4] for note in document.definitions] == [("n", 5, None, "On a subset.")]
    assert [(line.line(), line.text) for line in document.listings] == [(3, "acc: 0.5")]


def test_a_table_that_spans_without_end_is_listed_and_the_rest_is_read():
    document = read("<table>" + "<tr><td colspan=200>1" * 3000 + "</table>0.5")
    assert numbers(document) == [(1, "0.5")]
    assert "over 500,000 cells" in document.unread[0].reason


def test_endless_nesting_is_refused():
    with pytest.raises(InputError, match="Add their end tags"):
        read("<div>" * 100_000)


def test_a_cell_that_spans_rows_does_not_give_them_its_line():
    (table,) = read(
        "<table><tr><th>A<th>B<th>C\n<tr><td>x<td>0.1<td rowspan=2>z\n<tr><td>y<td>0.2</table>"
    ).tables
    assert [row.line for row in table.rows] == [2, 3]
