"""What Markdown holds beside CommonMark: HTML, Chinese emphasis and a model card's results."""

import pytest

from evalcite.documents.formats.markdown import MarkdownDocument
from support.documents import figures, numbers

TABLE = """Intro.

<!-- pinned -->
<div align="center">
<table>
  <tr><th rowspan="2">Model</th><th colspan="2">Test</th></tr>
  <tr><th>Acc</th><th>F1</th></tr>

    <tr><td>Ours</td><td>**0.9**[^a]</td>
    <td><b>0.8</b></td></tr>

<tr><td>Base</td><td>0.7</td><td>0.6</td></tr>
</table>
</div>

Then 0.5.
"""


def test_an_html_table_is_one_table_across_blank_lines():
    document = MarkdownDocument(TABLE)
    (table,) = document.tables
    assert table.columns == [("Model",), ("Test", "Acc"), ("Test", "F1")]
    assert figures(table) == [(9, "0.9", True), (10, "0.8", True), (12, "0.7", False), (12, "0.6", False)]
    assert numbers(document)[4:] == [(16, "0.5")]
    assert [marker.label for sentence in document.sentences for marker in sentence.markers] == ["a"]
    assert (document.comments[0].lines, document.listings) == (range(4, 14), [])


def test_a_table_that_lays_out_markdown_leaves_it_as_markdown():
    document = MarkdownDocument("<table><tr><td>\n\n| A | B |\n|---|---|\n| x | 0.5 |\n\n</td></tr></table>")
    assert [figures(table) for table in document.tables] == [[(5, "0.5", False)]]


def test_bold_may_touch_chinese_text():
    (sentence,) = MarkdownDocument(
        "达到**93.1%**的准确率，基线为80%，而**召回率：**70%，F1为**(0.5)**"
    ).sentences
    assert [sentence.is_bold(number.start) for number in sentence.numbers] == [True, False, False, True]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is 93.1<sup>2</sup>, or 64.9<sub>0.1</sub>", ["93.1", "64.9", "0.1"]),
        ("Note: <sub>on 0.5 of the cases, all of which are long</sub>", ["0.5"]),
        ('![a](b.png){width=50%} 0.5 {/* 0.6 */}\n\n::: {.column width="40%"}', ["0.5"]),
        ("At 224*224, or 2**16", ["224×", "224", "2", "16"]),
        (r"At 448\*448", ["448×", "448"]),
        ("<pre>\nacc 0.4\n</pre>", []),
    ],
)
def test_markup_makes_no_number(text, expected):
    assert [text for _, text in numbers(MarkdownDocument(text))] == expected


CARD = """---
license: mit
model-index:
- name: tiny
  results:
  - dataset: {name: GLUE, type: glue, config: sst2, split: validation}
    metrics:
    - type: accuracy
      name: Accuracy
      value: 0.910
    - {type: f1, value: 88}
---
"""


def test_a_model_cards_results_are_a_table():
    (table,) = MarkdownDocument(CARD).tables
    assert [row.labels for row in table.rows] == [
        ["tiny", "glue (sst2, validation)", "accuracy"],
        ["tiny", "glue (sst2, validation)", "f1"],
    ]
    assert figures(table) == [(10, "0.910", False), (11, "88", False)]


def test_damaged_front_matter_is_listed_and_the_rest_is_read():
    document = MarkdownDocument(CARD.replace("88}", "88") + "It is 0.5.")
    assert numbers(document) == [(13, "0.5")]
    assert "not valid YAML" in document.unread[0].reason


@pytest.mark.parametrize("deep", ["".join(f"{'  ' * at}- a\n" for at in range(12)), "> " * 30 + "a\n"])
def test_deep_nesting_hides_no_number(deep):
    document = MarkdownDocument(f"{deep.rstrip()} 0.25\n\nThen 0.5.\n")
    assert [number.text for each in document.sentences for number in each.numbers] == ["0.25", "0.5"]
