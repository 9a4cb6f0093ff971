"""Rows that take no part in the ranks: refused, stale, altered or reported ones, and claims."""

import shlex

import pytest

from evalcite.core.aggregators.reported import Reported, row
from evalcite.core.scale import Scale
from support.published import AWKWARD, claimed
from support.tables import audited, entered, passing, ranks, tabled


@pytest.fixture
def pair(repo):
    entered(repo, "ant", passing(80))
    entered(repo, "bee", passing(40))
    return repo


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_other_cases_stand_apart_however_good_the_figure(pair, lang):
    entered(pair, "ace", passing(90, 90))
    found = tabled(pair)
    assert {name: row["rank"] for name, row in found["rows"].items()} == {
        "ant": [1, 1],
        "bee": [2, 2],
        "ace": None,
    }
    assert found["apart"] == {"ace": {"differs": ["dataset"], "differs_from": "ant"}}
    audited(pair, lang=lang)
    ranked, apart = pair.read("table.md").split("\n### ")
    assert "`ace`" not in ranked
    assert "1.000[^ace-pass-" in apart
    assert {"en": "import it again", "zh": "再次导入"}[lang] in apart


def test_the_command_that_it_gives_for_another_setup_works(pair):
    entered(pair, "cat", passing(10), sampling={"temperature": 1})
    assert ranks(pair)["cat"] is None
    audited(pair)
    command = next(line for line in pair.read("table.md").splitlines() if line.startswith("evalcite "))
    assert pair.cli(*shlex.split(command)[1:], "--json").json["rows"]["cat"]["rank"] == [3, 3]
    assert "The rows also differ in sampling." in pair.cli(*shlex.split(command)[1:]).text


def test_another_scale_under_the_same_name_stands_apart(pair):
    entered(pair, "cat", [50] * 100, scale=Scale((0, 100)))
    assert tabled(pair)["apart"]["cat"]["differs"] == ["scoring"]


def test_one_that_stands_apart_in_a_column_of_kinds(pair):
    entered(pair, "ace", passing(90, 90))
    entered(pair, "other", passing(9, 10), kind="other", model="ace")
    audited(pair)
    assert "stands apart" in pair.read("table.md")
    assert tabled(pair)["rows"]["ace"]["columns"]["qa"]["rank"] is None


def test_an_altered_run_is_withheld(pair):
    entered(pair, "cat", passing(10))
    pair.edit("results/cat/scores.csv", ",0", ",1")
    found = tabled(pair, code=3)
    assert (list(found["rows"]), found["apart"]["cat"]["differs"]) == (["ant", "bee"], ["altered"])
    audited(pair, code=3)


def test_sides_name_their_rows_and_a_shared_run_enters_once(pair):
    pair.commit()
    entered(pair, "bee", passing(99), model="wasp")
    assert ranks(pair, "HEAD", "workspace") == {"workspace:bee": [1, 1], "ant": [2, 2], "HEAD:bee": [3, 3]}
    audited(pair, "HEAD", "workspace")
    assert "The recipe has changed since this run, in `model`." in pair.read("table.md")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_claim_stands_beside_and_is_not_ranked(pair, lang):
    claimed(pair, "vendor", "bee", "pass")
    found = tabled(pair)
    assert (found["rows"]["bee"]["rank"], found["reported_by_others"]["bee"][0]["value"]) == ([2, 2], "98.5%")
    audited(pair, lang=lang)
    assert "98.5%[^claim-vendor" in next(
        line for line in pair.read("table.md").splitlines() if "| `bee`" in line
    )
    entered(pair, "other", passing(9, 10), kind="other")
    audited(pair, lang=lang)
    assert "98.5%[^claim-vendor" in pair.read("table.md")


def test_reported_figures_are_listed_and_not_ranked(repo):
    for name, value in {"ant": 0.2, "bee": 0.9}.items():
        scores = [dict(row({"acc": Reported(value, 1000)}).scores)]
        entered(repo, name, scores, scale=Scale(aggregator="reported"), metric="acc", strata=())
    assert list(ranks(repo, metric="acc").items()) == [("bee", None), ("ant", None)]
    audited(repo, metric="acc")
    assert "these values were reported" in repo.read("table.md")


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_awkward_names_stay_text(repo, lang):
    for number, name in enumerate(AWKWARD[:5]):
        entered(repo, f"t{number}", passing(20 * number), model=name, prompt=AWKWARD[-number], strata=AWKWARD)
    audited(repo, lang=lang)
    assert "<img" not in repo.read("table.md").replace(f"`{AWKWARD[0]}`", "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--metric", "pas"], "Did you mean `pass`?"),
        (["--metric", "pass", "-o", "t.pdf"], "the ending chooses the format"),
        (["--metric", "pass", "--vary", "dataset"], "part of the ruler"),
        (["--metric", "pass", "--format", "yaml"], "Give `model-index`"),
        (["--metric", "pass", "ant"], "`workspace:ant`"),
    ],
)
def test_bad_usage(pair, options, message):
    assert message in pair.cli("table", *options, code=2).text
