"""Hugging Face's `model-index`."""

import re

import pytest
import yaml

from support.tables import audited, entered, passing

FORMAT = ("--format", "model-index")


@pytest.fixture
def one(repo):
    entered(repo, "ant", passing(41, 60), model="1e3")
    return repo


def test_it_prints_each_figure_with_its_interval_and_run(one):
    printed = one.cli("table", "--metric", "pass", *FORMAT, "--task", "question-answering").out
    (model,) = yaml.safe_load(printed)["model-index"]
    assert "name: '1e3'" in printed
    assert [result["dataset"].get("config") for result in model["results"]] == [
        None,
        "mean over strata",
        "easy",
        "hard",
    ]
    first = model["results"][0]
    assert (first["task"], first["dataset"]["type"]) == ({"type": "question-answering"}, "public")
    assert first["metrics"][0]["value"] == pytest.approx(41 / 60)
    assert first["metrics"][0]["args"].keys() == {"n", "low", "high", "tag"}


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_a_new_card_passes_the_audit_until_a_value_is_edited(one, lang):
    audited(one, *FORMAT, name="README.md", lang=lang)
    card = one.read("README.md")
    for value in re.finditer(r"value: \S+", card):
        one.write("README.md", f"{card[: value.start()]}value: 0.9{card[value.end() :]}")
        assert "value-mismatch" in one.cli("audit", "README.md", code=1).text


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_card_keeps_all_but_our_index(one, ending):
    before, after = (
        "---\nlicense: mit\n".replace("\n", ending),
        "# mine\ntags: [a]\n---\nText\n".replace("\n", ending),
    )
    one.write("README.md", f"{before}model-index: []{ending}{after}")
    for count in (41, 30):
        entered(one, "ant", passing(count, 60))
        audited(one, *FORMAT, name="README.md")
    card = (one.path / "README.md").read_bytes().decode()
    assert card.startswith(f"{before}model-index:{ending}- name: ant")
    assert card.endswith(after)
    assert (card.count("model-index"), card.count("value: 0.5" + ending), card.count("\n")) == (
        1,
        4,
        card.count(ending),
    )


def test_other_peoples_results_are_not_replaced(one):
    card = "---\nmodel-index:\n- name: x\n  results:\n  - metrics: [{type: acc, value: 1}]\n---\n"
    one.write("README.md", card)
    assert "Drop -o" in one.cli("table", "--metric", "pass", *FORMAT, "-o", "README.md", code=2).text
    assert one.read("README.md") == card
