"""A row on which the grader failed is outside the value, and is never lost from sight."""

import json

import pytest

from evalcite.core.change import change
from evalcite.core.run import Row
from evalcite.core.scale import Scale
from support.imports import figure, import_text, shown


def grade(repo, good=0, bad=0, unjudged=0, **keywords):
    cells = ["1"] * good + ["0"] * bad + ["unjudged"] * unjudged
    rows = "".join(f"c{n:02},{cell},1\n" for n, cell in enumerate(cells))
    return import_text(repo, "csv", f"case,pass,tone\n{rows}", **keywords)


def test_unjudged_rows_are_outside_the_value_and_printed_beside_it(repo):
    result = grade(repo, good=3, unjudged=5)
    assert (figure(result), figure(result, "tone")) == ((1.0, 3, 0), (1.0, 8, 0))
    assert [each["unjudged"] for each in shown(result)["metrics"].values()] == [5, 0]
    assert json.loads((repo.path / "results/t/run.json").read_text())["format"] == 2
    assert "3/3, 5 unjudged" in repo.cli("show").text
    assert "3/3，未评判 5 条" in repo.cli("show", "--lang", "zh").text
    repo.commit()
    repo.cli("report", "--output", "report.md")
    assert "3/3, 5 unjudged" in (repo.path / "report.md").read_text()
    repo.cli("audit", "report.md")


def test_an_empty_score_is_an_error_of_its_own_metric_alone(repo):
    result = import_text(repo, "csv", "case,f1,f1_all\na,1,\nb,1,1\n")
    assert (figure(result, "f1"), figure(result, "f1_all")) == ((1.0, 2, 0), (0.5, 2, 1))


def test_a_metric_with_no_judged_row_is_named(repo):
    assert "pass" not in shown(grade(repo, unjudged=4))["metrics"]
    assert "4 on pass" in repo.cli("show").text


@pytest.mark.parametrize(("lang", "count"), [("en", ", unjudged = 5"), ("zh", "，未评判 = 5")])
def test_the_audit_checks_the_count_in_a_footnote(repo, lang, count):
    grade(repo, good=3, unjudged=5)
    repo.commit()
    cited = repo.cli("cite", "t", "pass", "--lang", lang).out
    assert count in cited
    for text, code in ((count, 0), ("", 1), (count.replace("5", "1"), 1)):
        repo.write("README.md", "It scores " + cited.replace(count, text))
        repo.cli("audit", "README.md", code=code)


def test_a_diff_pairs_the_rows_that_both_judged(repo):
    grade(repo, good=30, bad=10)
    repo.commit()
    grade(repo, good=30, unjudged=10)
    change = repo.cli("diff", "--json").json["tracks"]["t"]["changes"]["pass"]
    assert (change["delta"], change["n"]) == (0, 30)
    assert "0→10 unjudged" in repo.cli("diff").text


@pytest.mark.parametrize("rule", ["min: 0.8", "margin: 0.1", "no_new_failures: true"])
def test_a_gate_does_not_pass_because_its_failures_went_unjudged(repo, rule):
    repo.write("params.yaml", f"gates:\n  t:\n    - {{metric: pass, {rule}}}\n")
    grade(repo, good=80)
    repo.commit()
    grade(repo, good=50, unjudged=30)
    (check,) = repo.cli("gate", "main", "--strict", "--json", code=1).json["checks"]
    assert (check["verdict"], check["unjudged"]) == ("INCONCLUSIVE", 30)
    assert "Grade them again" in repo.cli("gate", "main").text
    grade(repo, unjudged=80)
    assert "80 unjudged" in repo.cli("gate", "main", code=3).text


def test_a_gate_passes_where_the_unjudged_rows_could_not_matter(repo):
    repo.write("params.yaml", "gates:\n  t:\n    - {metric: pass, min: 0.5}\n")
    grade(repo, good=78, unjudged=2)
    repo.commit()
    assert "78/78, 2 unjudged" in repo.cli("gate", "main", "--strict").text


@pytest.mark.parametrize(("withheld", "verdict"), [(2, "improved"), (40, "inconclusive")])
def test_a_gain_stands_only_if_the_unjudged_rows_could_not_undo_it(withheld, verdict):
    base = [Row(f"c{n}", {"good": float(n >= 20)}) for n in range(100)]
    head = [Row(f"c{n}", {"good": 1.0}) for n in range(100 - withheld)]
    head += [Row(f"c{n}", {}, unjudged=("good",)) for n in range(100 - withheld, 100)]
    assert change(base, head, "good", Scale()).verdict == verdict
    assert change(head, head, "good", Scale()).verdict == "unchanged"
