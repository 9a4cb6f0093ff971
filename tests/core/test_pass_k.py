from itertools import combinations

import pytest

from evalcite.core import pass_k
from support.imports import figure, import_text, run_import, shown

ALL = ("pass^1", "pass^2", "pass^3", "pass^4", "pass@4")


def table(verdicts):
    rows = (f"{case},{at},{each}" for case, own in verdicts.items() for at, each in enumerate(own.split()))
    return "\n".join(["case,repeat,pass", *rows, ""])


@pytest.mark.parametrize("passed", range(6))
@pytest.mark.parametrize("k", range(1, 6))
def test_the_estimate_is_the_share_of_all_choices(passed, k):
    choices = list(combinations([True] * passed + [False] * (5 - passed), k))
    assert pass_k.estimate(f"pass@{k}", passed, 5) == pytest.approx(sum(map(any, choices)) / len(choices))
    assert pass_k.estimate(f"pass^{k}", passed, 5) == pytest.approx(sum(map(all, choices)) / len(choices))


def test_tau_bench_gives_its_published_figures(repo, reference):
    fields = ["--case", "task", "--field", "repeat=trial", "--score", "pass=reward"]
    named = [word for name in ALL for word in ("--metric", name)]
    found = shown(run_import(repo, "csv", reference / "tau-bench/airline_gpt4o.jsonl", *fields, *named))
    assert [round(found["metrics"][name]["value"], 3) for name in ALL[:4]] == [0.420, 0.273, 0.220, 0.200]
    twice = found["metrics"]["pass^2"]
    assert [round(twice[key], 4) for key in ("value", "low", "high", "n")] == [0.2733, 0.1700, 0.4012, 50]


def test_an_error_is_a_failed_repeat_and_an_unjudged_one_is_none(repo):
    text = table({"a": "1 1 ERROR", "b": "1 1 unjudged", "c": "1 unjudged unjudged"})
    result = import_text(repo, "csv", text, "--metric", "pass^2")
    assert figure(result, "pass^2") == (round((1 / 3 + 1) / 2, 4), 2, 1)
    assert shown(result)["metrics"]["pass^2"]["unjudged"] == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (table({"a": "1 0 1", "b": "1 1"}), "needs 3 repeats of every case, and case b has 2"),
        (table({"a": "1 0.5 1", "b": "1 1 1"}), "needs a `pass` of 0 or 1, not 0.5"),
        ("case,repeat,ok\na,0,1\nb,0,1\n", "--score pass=FIELD"),
    ],
)
def test_an_import_that_cannot_give_it_is_refused(repo, text, message):
    assert message in " ".join(import_text(repo, "csv", text, "--metric", "pass@3", code=2).err.split())


def test_a_column_of_that_name_is_read_as_it_is(repo):
    result = import_text(repo, "csv", "case,pass@5,pass\na,0.25,1\nb,0.75,1\n", "--metric", "pass@5")
    assert list(shown(result)["metrics"]) == ["pass@5"]
    assert figure(result, "pass@5") == (0.5, 2, 0)


def test_a_track_reports_them_and_each_is_cited_apart(project):
    project.write(
        "app/system.py", "def answer(case, run):\n    return f\"ok {case['id']}\" * (run['repeat'] > 0)"
    )
    project.set_suite(metrics=["pass@2", "pass^2"])
    project.cli("freeze")
    assert "Set `repeats: 2`" in " ".join(project.cli("stage", "run", "offline", code=2).err.split())
    project.set_params(repeats=3)
    metrics = project.stages()["metrics"]
    assert {name: round(each["value"], 3) for name, each in metrics.items()} == {
        "pass": 0.667,
        "pass@2": 1,
        "pass^2": 0.333,
    }
    some, every = (project.cli("cite", "offline", name, "--json").json for name in ("pass@2", "pass^2"))
    assert some["marker"] != every["marker"]
    text = f"pass@2 is 1.000{some['marker']} and pass^2 is 0.333{every['marker']}.\n\n"
    project.write("a.md", f"{text}{some['footnote']}\n\n{every['footnote']}\n")
    codes = {each["code"] for each in project.cli("audit", "a.md", "--json").json["findings"]}
    assert codes == {"thin-sample"}
    project.commit()
    assert project.cli("explain", "HEAD", "workspace", "--json").json["a"]["responses"]
