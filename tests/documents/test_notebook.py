"""A notebook's Markdown cells are read on the lines of its JSON."""

import json

import pytest

from evalcite.core.errors import InputError
from evalcite.documents import formats
from evalcite.documents.formats.base import RawDocument
from support.documents import numbers

CELLS = [
    {"cell_type": "markdown", "source": ["# 结果\n", "It is 0.11 and\n", "0.22[^a].\n", "```"]},
    {"cell_type": "code", "outputs": [{"data": {"source": "0.99"}}], "source": ["x = 0.98"]},
    {"cell_type": "markdown", "source": "<!-- pinned -->\n| A | B |\n|-|-|\n| x | 0.33 |\n\n[^a]: A *note*."},
]


def read(text):
    return formats.read(RawDocument(text.encode(), "a.ipynb"))


@pytest.mark.parametrize("indent", [1, None])
def test_each_number_has_the_line_of_the_file(indent):
    text = json.dumps({"cells": CELLS}, indent=indent)
    lines = {n: text.count("\n", 0, text.index(n)) + 1 for n in ("0.11", "0.22", "0.33")}
    document = read(text)
    assert numbers(document) == [(line, number) for number, line in lines.items()]
    assert document.tables[0].outline.headings == ("结果",)
    assert list(document.comments[0].lines) == [lines["0.33"]]
    assert document.definitions[0][:4] == ("a", lines["0.33"], None, "A note.")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"cells": [\n{', "a.ipynb:2: not valid JSON"),
        ("[]", "no list of cells"),
        ("[" * 99999, "too deeply"),
    ],
    ids=range(3),
)
def test_a_damaged_notebook_is_refused(text, cause):
    with pytest.raises(InputError, match=f"{cause}.*Restore it"):
        read(text)
