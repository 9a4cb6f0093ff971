"""A report's table of the tracks of one kind, and its plot of quality against cost."""

import re
from itertools import combinations

import pytest

from support.project import Project
from support.tables import audited, entered, passing, ranks

SYSTEM = """\
def answer(case, run):
    number, rate = int(case["id"][1:]), {"small": 12, "large": 38}[run["model"]] + run["params"]["bonus"]
    text = "ok " + case["id"] if number < rate else "no"
    return {"text": text, "usage": {"input_tokens": 1000, "output_tokens": 100 + 10 * number}}
"""
BOXES = "(labels) => labels.map((label) => label.getBoundingClientRect().toJSON())"


@pytest.fixture(scope="module")
def priced(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("choice") / "project", cases=40)
    project.write("app/system.py", SYSTEM)
    project.set_params(tracks={})
    matrix = {"model": ["small", "large"], "params": {"v1": {"bonus": 0}, "v2": {"bonus": 1}}}
    price = {"small": {"input": 0.1, "output": 0.4}, "large": {"input": 3, "output": 15}}
    project.set_track("qa", matrix=matrix, price=price)
    project.stages(*(f"qa-{model}-{version}" for model in matrix["model"] for version in matrix["params"]))
    return project


def test_a_matrix_is_ranked_on_quality_and_on_cost_whatever_it_varies(priced):
    assert list(ranks(priced).values()) == [[1, 2], [1, 2], [3, 4], [3, 4]]
    assert {name: rank for name, rank in ranks(priced, metric="cost").items() if "v1" in name} == {
        "qa-small-v1": [1, 2],
        "qa-large-v1": [3, 4],
    }


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_table_has_the_cost_and_passes_the_audit(priced, lang):
    priced.cli("report", "-o", "report.md", "--lang", lang)
    assert re.search(
        r"\| `qa-large-v2` \| `large` \| 1–2 \| 0.975\[.* 0.007\d*\[\^qa-large-v2-cost-",
        priced.read("report.md"),
    )
    assert not priced.cli("audit", "report.md", "--strict", "--json", code=None).json["findings"]
    assert audited(priced, metric="cost", lang=lang)["citations"] == 16


def test_the_plot_names_each_track_where_it_can_be_read(priced, page):
    priced.cli("report", "-o", "report.html")
    page.goto((priced.path / "report.html").as_uri())
    plot = page.locator("#kind-qa figure")
    assert "cost per case, on a logarithmic scale" in plot.text_content()
    labels = plot.locator(".label")
    assert labels.all_text_contents() == ["large-v2", "large-v1", "small-v2", "small-v1"]
    for one, other in combinations(labels.evaluate_all(BOXES), 2):
        assert (
            min(one["right"], other["right"]) <= max(one["left"], other["left"])
            or abs(one["y"] - other["y"]) > 12
        )
    large, _, small, _ = plot.locator(".dot").evaluate_all(BOXES)
    assert (large["x"] > small["x"], large["y"] < small["y"]) == (True, True)


def test_without_a_cost_there_is_a_table_and_no_plot(repo):
    for name, count in {"ant": 90, "bee": 60}.items():
        entered(repo, name, passing(count))
    entered(repo, "alone", passing(5), kind="other")
    repo.cli("report", "-o", "report.html")
    page = repo.read("report.html")
    assert (page.count('class="choice"'), "leads beyond noise" in page, "<figure>" in page) == (
        1,
        True,
        False,
    )
