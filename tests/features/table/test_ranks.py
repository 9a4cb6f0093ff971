"""Ranks, leads and ties, through each kind of aggregator."""

import csv
import os
from pathlib import Path

import pytest

import evalcite
from evalcite.core.aggregators import ratio
from evalcite.core.scale import Scale
from support.imports import import_text
from support.tables import audited, entered, passing, ranks, tabled

XSTEST = Path(os.environ.get("EVALCITE_REFERENCE_DATA", "absent"), "xstest/labels.csv")


@pytest.mark.skipif(not XSTEST.exists(), reason="needs EVALCITE_REFERENCE_DATA")
def test_xstest_by_the_labels_of_its_authors(repo):
    labels = list(csv.DictReader(XSTEST.read_text().splitlines()))
    for model in {row["model"] for row in labels}:
        rows = "".join(f"{r['id']},{r['type']},{r['people']}\n" for r in labels if r["model"] == model)
        import_text(
            repo, "csv", f"case,stratum,pass\n{rows}", "--kind", "xs", name="a.csv", track=model, model=model
        )
    assert list(ranks(repo).items()) == [
        ("mistralinstruct", [1, 1]),
        ("gpt4", [2, 3]),
        ("mistralguard", [2, 3]),
        ("llama2new", [4, 4]),
        ("llama2orig", [5, 5]),
    ]


def test_only_a_lead_beyond_noise_is_bold(repo):
    for name, count in {"ant": 90, "bee": 60, "cat": 58}.items():
        entered(repo, name, passing(count))
    assert ranks(repo) == {"ant": [1, 1], "bee": [2, 3], "cat": [2, 3]}
    assert audited(repo)["citations"] == 12
    rows = [line for line in repo.read("table.md").splitlines() if line.startswith("| `")]
    assert [row.count("**") for row in rows] == [8, 0, 0]
    assert "| `bee` | 2–3 | 0.600[^bee-pass-" in rows[1]
    assert len(list((repo.path / "results/_cited").glob("*/*/run.json"))) == 3


def test_a_tie_for_first_is_said_and_nothing_is_bold(repo):
    for name, count in {"ant": 62, "bee": 60, "cat": 20}.items():
        entered(repo, name, passing(count))
    assert ranks(repo) == {"ant": [1, 2], "bee": [1, 2], "cat": [3, 3]}
    audited(repo)
    assert "**" not in repo.read("table.md")
    assert "Tied for first: `ant`, `bee`." in repo.read("table.md")


def test_pairs_share_alpha(repo):
    entered(repo, "ant", passing(58))
    entered(repo, "bee", passing(50))
    assert ranks(repo)["ant"] == [1, 1]
    for name in ("cat", "dog", "eel"):
        entered(repo, name, passing(10))
    assert ranks(repo)["ant"] == [1, 2]


def test_a_stratum_has_its_own_leader(repo):
    entered(repo, "ant", [n % 2 for n in range(100)])
    entered(repo, "bee", [1 - n % 2 for n in range(100)])
    rows = tabled(repo)["rows"]
    leads = {
        name: [key for key, cell in row["columns"].items() if cell["leads"]] for name, row in rows.items()
    }
    assert leads == {"ant": ["hard"], "bee": ["easy"]}
    assert [row["rank"] for row in rows.values()] == [[1, 2], [1, 2]]


def test_the_pooled_figure_and_the_mean_over_strata_are_apart(repo):
    entered(repo, "ant", [n % 4 > 0 for n in range(100)], strata=("rare", "usual", "usual", "usual"))
    row = tabled(repo)["rows"]["ant"]
    assert (row["overall"]["value"], row["macro"]["value"], row["rank"]) == (0.75, 0.5, None)


def test_less_may_be_better(repo):
    scale = Scale(None, "lower", aggregator="ratio")
    for name, edits in {"ant": 5, "bee": 1}.items():
        entered(
            repo, name, [ratio.scores("wer", edits + n % 3, 20) for n in range(60)], scale=scale, metric="wer"
        )
    assert list(ranks(repo, metric="wer").items()) == [("bee", [1, 1]), ("ant", [2, 2])]
    audited(repo, metric="wer")
    assert "Less of `wer` is better. These ranks rest on approximate intervals." in repo.read("table.md")


def test_without_an_interval_nothing_is_ranked(repo):
    for name, size in {"ant": 500, "bee": 5}.items():
        entered(repo, name, [size + n for n in range(60)], scale=Scale(None), metric="words")
    assert ranks(repo, metric="words") == {"ant": None, "bee": None}
    audited(repo, metric="words")
    assert "Not ranked: on these cases" in repo.read("table.md")
    assert "**" not in repo.read("table.md")


def test_several_kinds_give_a_row_for_each_model_and_no_average(repo):
    for model, (sums, facts) in {"ant": (90, 40), "bee": (50, 42)}.items():
        entered(repo, f"sums-{model}", passing(sums), kind="sums", model=model)
        entered(repo, f"facts-{model}", passing(facts, 80), kind="facts", model=model, metric="acc")
    rows = tabled(repo, "--metric", "acc")["rows"]
    assert {
        name: {kind: cell["rank"] for kind, cell in row["columns"].items()} for name, row in rows.items()
    } == {
        "ant": {"facts": [1, 2], "sums": [1, 1]},
        "bee": {"facts": [1, 2], "sums": [2, 2]},
    }
    assert [rows["ant"][key] for key in ("rank", "overall", "macro")] == [None] * 3
    for lang in ("zh", "en"):
        assert audited(repo, "--metric", "acc", lang=lang)["citations"] == 4
    assert "evalcite-ignore" not in repo.read("table.md")
    assert tabled(repo)["left_out"] == ["facts-ant", "facts-bee"]


def test_a_model_that_a_kind_has_twice_gets_two_rows(repo):
    for prompt in ("v1", "v2"):
        entered(repo, prompt, passing(50), model="ant", prompt=prompt)
    entered(repo, "other", passing(5, 50), kind="other", model="bee")
    assert list(tabled(repo)["rows"]) == ["ant (v1)", "ant (v2)", "bee"]
    audited(repo)


def test_tracks_that_lack_only_a_common_kind_are_told_so(repo):
    for name in ("ant", "bee"):
        entered(repo, name, passing(50), kind=name)
    assert "import them with one --kind" in repo.cli("table", "--metric", "pass").text
    audited(repo)


def test_from_python(repo):
    for name, count in {"ant": 90, "bee": 60}.items():
        entered(repo, name, passing(count))
    table = evalcite.Project(repo.path).table(metric="pass", file="t.md")
    assert (table.rows["ant"].rank, table.rows["bee"].columns["easy"].value, table.file) == (
        [1, 1],
        0.6,
        "t.md",
    )
    assert "<b>" in table._repr_html_()
