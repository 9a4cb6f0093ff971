"""The audit works a table's ranks out again."""

import re

import pytest

from support.tables import audited, entered, passing


@pytest.fixture
def three(repo):
    for name, count in {"ant": 62, "bee": 60, "cat": 20}.items():
        entered(repo, name, passing(count))
    return repo


def findings(repo, name="table.md"):
    found = repo.cli("audit", name, "--json", code=None).json["findings"]
    return [each["message"] for each in found if each["code"] == "wrong-rank"]


@pytest.mark.parametrize(
    ("lang", "name", "by_kind"),
    [
        ("en", "table.md", False),
        ("zh", "table.csv", False),
        ("en", "table.tex", True),
        ("zh", "table.md", True),
    ],
)
def test_a_tie_cannot_be_edited_into_a_lead(three, lang, name, by_kind):
    if by_kind:
        entered(three, "other", passing(9, 10), kind="other")
    audited(three, name=name, lang=lang)
    three.write(name, re.sub(r"\b1(–|--|\\textendash\{\})2\b", "1", three.read(name), count=1))
    (message,) = findings(three, name)
    assert "1–2" in message


def test_a_refreshed_table_must_be_ranked_anew(three):
    audited(three)
    entered(three, "cat", passing(100))
    three.cli("refresh", "table.md", code=None)
    assert "given as 3, but among the runs of this column it is 1." in findings(three)[-1]


def test_rows_may_be_dropped_and_plain_places_given(three):
    audited(three)
    whole = three.read("table.md")
    for dropped in ("ant", "cat"):
        three.write("table.md", re.sub(rf"\| `{dropped}` .*\n", "", whole))
        assert findings(three) == []
    three.write("table.md", whole.replace("| 1–2 |", "| 1 |", 1).replace("| 1–2 |", "| 2 |"))
    assert findings(three) == []
