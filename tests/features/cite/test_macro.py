"""The mean over strata: its value and interval, its citation, and the audit of that."""

import pytest

from evalcite.core.change import change
from evalcite.core.figure import measure
from evalcite.core.run import Row
from evalcite.core.scale import Scale
from support.published import imported

SIZES = {"large": (90, 100), "small": (10, 20)}
SCORES = {f"{name}{n}": n < passed for name, (passed, size) in SIZES.items() for n in range(size)}
STRATA = {case: case[:5] for case in SCORES}


def rows(sizes, group=lambda name, n: ""):
    return [
        Row(f"{name}{n}", {"m": float(n < passed)}, stratum=name, group=group(name, n))
        for name, (passed, size) in sizes.items()
        for n in range(size)
    ]


def audited(project, text, *options, lang="en", code=0):
    cited = project.cli("cite", "qa", "pass", *options, "--json", "--lang", lang).json
    project.write("doc.md", f"{text.format(cited['value'] + cited['marker'])}\n\n{cited['footnote']}\n")
    return [
        found["code"]
        for found in project.cli("audit", "doc.md", "--strict", "--json", code=code).json["findings"]
    ]


@pytest.mark.parametrize("group", [lambda name, n: "", lambda name, n: str(n // 2)])
def test_strata_of_one_size_give_the_pooled_intervals(group):
    base, head = (rows({"a": (a, 40), "b": (b, 40)}, group) for a, b in ((30, 10), (35, 12)))
    pooled, macro = (measure(base, "m", Scale(), macro=flag) for flag in (False, True))
    assert (macro.value, macro.low, macro.high) == pytest.approx((pooled.value, pooled.low, pooled.high))
    pooled, macro = (change(base, head, "m", Scale(), macro=flag) for flag in (False, True))
    assert (macro.delta, macro.low, macro.high) == pytest.approx((pooled.delta, pooled.low, pooled.high))


def test_a_small_stratum_that_all_passed_still_leaves_doubt():
    figure = measure(rows({"a": (1000, 1000), "b": (5, 5)}), "m", Scale(), macro=True)
    assert figure.value == 1
    assert figure.low < (1 + 0.025 ** (1 / 5)) / 2


def test_a_metric_without_a_range_has_a_value_and_no_interval():
    figure = measure(rows(SIZES), "m", Scale(None), macro=True)
    assert (figure.value, figure.low, figure.no_interval) == (pytest.approx(0.7), None, "macro")


@pytest.mark.parametrize(
    ("lang", "words"), [("en", "mean over strata, pass = 0.700"), ("zh", "各分层均值，pass = 0.700")]
)
def test_it_is_cited_and_audited(repo, lang, words):
    imported(repo, "qa", SCORES | {"loose": 0}, strata=STRATA)
    assert audited(repo, "It is {}.", "--macro", lang=lang) == []
    assert words in repo.read("doc.md")
    assert "n = 120" in repo.read("doc.md")
    repo.edit("doc.md", words, words.replace("0.700", "0.826"))
    assert "footnote-edited" in repo.cli("audit", "doc.md", code=1).text
    repo.cli("audit", "doc.md", "--fix")
    assert words in repo.read("doc.md")


def test_one_mean_is_not_passed_off_as_the_other(repo):
    imported(repo, "qa", SCORES, strata=STRATA)
    assert audited(repo, "The pooled rate is {}.", "--macro", code=1) == ["wrong-scope"]
    assert audited(repo, "The macro average is {}.", code=1) == ["wrong-scope"]
    assert audited(repo, "The macro average is {}.", "--macro") == []


def test_its_change_is_cited_and_audited(repo):
    imported(repo, "qa", SCORES, strata=STRATA)
    repo.commit()
    imported(repo, "qa", SCORES | {f"small{n}": 1 for n in range(20)}, strata=STRATA)
    assert audited(repo, "The change is {}.", "--macro", "--base", "HEAD") == []
    assert "+0.250" in repo.read("doc.md")


def test_it_needs_strata(repo):
    imported(repo, "qa", SCORES)
    assert "has no strata" in repo.cli("cite", "qa", "pass", "--macro", code=2).text
    assert "Drop it" in repo.cli("cite", "qa", "pass", "--macro", "--stratum", "a", code=2).text
