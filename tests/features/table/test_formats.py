"""Every format of a table passes the audit, in both languages."""

import csv

import openpyxl
import pytest

from support.published import claimed
from support.tables import audited, entered, passing


@pytest.fixture(params=["stratum", "kind"])
def tracks(request, repo):
    """With a lead, a tie, a claim, one that stands apart, and one whose recipe has since changed."""
    entered(repo, "old", passing(30), model="m-0")
    repo.commit()
    for name, count in {"ant": 90, "bee": 60, "old": 58}.items():
        entered(repo, name, passing(count), model=f"{name}-1.5_模型")
    entered(repo, "ace", passing(9, 10))
    claimed(repo, "vendor", "bee", "pass")
    if request.param == "kind":
        for name, count in {"ant": 3, "bee": 4}.items():
            entered(repo, f"few-{name}", passing(count, 12), kind="few", model=f"{name}-1.5_模型")
    return repo


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_each_passes_the_audit_with_every_citation(tracks, lang):
    names = ["t.md", "t.tex", "t.docx", "t.xlsx", "t.csv"]
    counts = {audited(tracks, "HEAD", "workspace", name=name, lang=lang)["citations"] for name in names}
    assert counts in ({18}, {8})


def test_a_sheet_holds_numbers_and_csv_names_each_run(repo):
    runs = [entered(repo, name, passing(count)) for name, count in {"ant": 90, "bee": 60}.items()]
    for name in ("t.csv", "t.xlsx"):
        repo.cli("table", "--metric", "pass", "-o", name)
    rows = list(csv.DictReader((repo.path / "t.csv").read_text("utf-8-sig").splitlines(keepends=True)))
    assert [
        (row["track"], row["rank"], row["pooled (n = 100)"], row["source"][-len(runs[0].tag) :])
        for row in rows
    ] == [
        ("ant", "1", "0.900", runs[0].tag),
        ("bee", "2", "0.600", runs[1].tag),
    ]
    cells = [
        cell for row in openpyxl.load_workbook(repo.path / "t.xlsx").active for cell in row if cell.comment
    ]
    assert [(cell.value, cell.font.b) for cell in cells] == [(0.9, True)] * 4 + [(0.6, False)] * 4


def test_csv_is_audited_after_a_spreadsheet_has_sorted_and_saved_it(repo):
    for name, count in {"ant": 90, "bee": 60}.items():
        entered(repo, name, passing(count))
    repo.cli("table", "--metric", "pass", "-o", "t.csv")
    header, *rows = csv.reader((repo.path / "t.csv").read_text("utf-8-sig").splitlines(keepends=True))
    for value, code in (("0.6", 0), ("0.7", 1)):
        rows[1][2] = value
        with (repo.path / "t.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=";").writerows([header, *reversed(rows)])
        found = repo.cli("audit", "t.csv", "--strict", "--json", code=code).json
        assert (found["citations"], [each["code"] for each in found["findings"]]) == (
            8,
            ["value-mismatch"] * code,
        )


def test_csv_says_when_a_footnote_has_lost_its_column(repo):
    entered(repo, "ant", passing(90))
    repo.cli("table", "--metric", "pass", "-o", "t.csv")
    repo.edit("t.csv", "easy (n = 50)", "simple")
    assert "1 of its footnotes name no column" in repo.cli("audit", "t.csv", code=None).text
