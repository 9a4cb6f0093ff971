import pytest

from evalcite.core.errors import InputError
from evalcite.documents.blocks import DataTable
from evalcite.documents.formats.base import RawDocument
from evalcite.documents.formats.rst import FORMAT
from support.tracing import store, traced

TABLES = {
    "simple": "=====  =========\nModel  F1\n=====  =========\nBERT   **0.812**\n"
    "LSTM   0.701\n=====  =========",
    "grid": "+-------+-----------+\n| Model | F1        |\n+=======+===========+\n| BERT  | **0.812** |\n"
    "+-------+-----------+\n| LSTM  | 0.701     |\n+-------+-----------+",
    "csv": '.. csv-table:: Scores\n   :header: "Model", "F1"\n\n   BERT, **0.812**\n   LSTM, 0.701',
    "list": ".. list-table::\n   :header-rows: 1\n\n   * - Model\n     - F1\n   * - BERT\n     - **0.812**\n"
    "   * - LSTM\n     - 0.701",
    "html": ".. raw:: html\n\n   <table><tr><th>Model<th>F1\n   <tr><td>BERT<td><b>0.812</b>\n"
    "   <tr><td>LSTM<td>0.701</table>",
}
PROSE = """\
Title
=====

.. |best| replace:: 91.2%

See :ref:`the set-up <setup-1.5>` [#]_ and https://example.com/0.5.
It reaches |best| in all.

- One item
  of 0.25.

.. code-block:: text
   :caption: Output

   loss 0.31

.. note:: A note of 0.75.

.. [#] A footnote of 0.5.
"""


def read(text):
    return FORMAT.read(RawDocument(text.encode(), "a.rst"))


@pytest.mark.parametrize("kind", TABLES)
def test_each_kind_of_table_has_its_cells_and_their_rows_lines(kind):
    text = f"Results\n=======\n\nBERT and LSTM, by Model.\n\n{TABLES[kind]}\n"
    (table,) = [block for block in read(text).blocks if isinstance(block, DataTable)]
    cells = [[cell.text for cell in row] for row in table.rows]
    assert cells == [["Model", "F1"], ["BERT", "0.812"], ["LSTM", "0.701"]]
    for name, _ in table.rows:
        assert name.line > 5 and name.text in text.split("\n")[name.line - 1]
    assert [row[1].spans[0].is_bold for row in table.rows[1:]] == [True, False]


def test_a_cell_that_spans_is_one_cell():
    text = "+---+---+---+\n| a | b     |\n|   +---+---+\n|   | 1 | 2 |\n+---+---+---+\n"
    (top, bottom) = read(text).blocks[0].rows
    assert (top[0], top[1]) == (bottom[0], top[2]) and [cell.text for cell in bottom] == ["a", "1", "2"]


def test_prose_keeps_its_lines_and_listings_stay_apart():
    document = read(PROSE)
    spans = [span for block in document.blocks for span in block.spans if span.kind == "text"]
    lines = {
        value: span.line
        for value in ("91.2%", "0.25", "0.75", "0.5.", "1.5")
        for span in spans
        if value in span.text
    }
    assert lines == {"91.2%": 7, "0.25": 10, "0.75": 17, "0.5.": 19}
    assert document.listings[-1].text.strip() == "loss 0.31" and not document.unread


def test_what_is_not_parsed_is_counted_and_no_file_is_opened(tmp_path):
    (other := tmp_path / "other.txt").write_text("0.123")
    text = f".. only:: html\n\n   It has 0.9.\n\n.. csv-table::\n   :file: {other}\n\n.. include:: {other}\n"
    document = read(text + "\n.. toctree::\n   :maxdepth: 2\n")
    assert [each.reason.partition(":")[0] for each in document.unread] == ["line 1", "line 5"]
    assert not document.sentences
    for text in ("a" * 10_001, "".join(f"{'  ' * depth}- a\n\n" for depth in range(400))):
        with pytest.raises(InputError):
            read(text)


def test_a_stale_number_is_found_and_the_file_is_never_edited(repo):
    store(repo, "results.json", {"bert": {"f1": 0.8123}, "lstm": {"f1": 0.7011}})
    repo.write("README.rst", text := f".. evalcite-source results.json\n\n{TABLES['simple']}\n")
    repo.commit()
    store(repo, "results.json", {"bert": {"f1": 0.8123}, "lstm": {"f1": 0.7455}})
    found = traced(repo, "--cite", code=1)
    assert [(each["line"], each["status"]) for each in found["numbers"]] == [(6, "current"), (7, "stale")]
    assert "pins" in found["numbers"][0]["evidence"][0] and repo.read("README.rst") == text
