from math import hypot, sqrt
from statistics import stdev

import pytest
import yaml
from scipy import stats

from evalcite.core.change import change
from evalcite.core.figure import measure
from evalcite.core.run import Row
from evalcite.core.scale import Scale
from support.imports import import_text, shown

N, BASE, HEAD = 200, (150, 160, 170), (160, 174, 176)
"""The cases, and how many of them each copy passes."""


def rows(passed, named=True):
    return [
        Row(f"c{case:03}", {"pass": float(case < count)}, at, replicate=str(at) if named else "")
        for case in range(N)
        for at, count in enumerate(passed)
    ]


def table(passed, column="replicate"):
    lines = (f"{row.case},{row.repeat + 41},{row.scores['pass']:g}" for row in rows(passed))
    return "\n".join([f"case,{column},pass", *lines, ""])


def test_one_runs_bounds_are_widened_at_one_degree_of_freedom_fewer_than_its_replicates():
    plain, wide = (measure(rows(BASE, named), "pass", Scale()) for named in (False, True))
    by = stats.t.ppf(0.975, 2) * 0.05 / sqrt(3)
    assert (wide.value, wide.s, wide.n, plain.s) == (pytest.approx(0.8), pytest.approx(0.05), N, None)
    assert wide.low == pytest.approx(0.8 - hypot(0.8 - plain.low, by))
    assert wide.high == pytest.approx(0.8 + hypot(plain.high - 0.8, by))
    assert measure(rows((20, 200)), "pass", Scale()).high == 1


def test_the_paired_half_width_gains_welchs():
    plain, wide = (change(rows(BASE, named), rows(HEAD, named), "pass", Scale()) for named in (False, True))
    welch = stats.ttest_ind(HEAD, BASE, equal_var=False).confidence_interval()
    half = hypot(plain.high - plain.low, (welch.high - welch.low) / N) / 2
    centre = (plain.low + plain.high) / 2
    assert (wide.low, wide.high) == pytest.approx((centre - half, centre + half))
    assert (plain.verdict, wide.verdict) == ("improved", "inconclusive")


def test_a_single_copy_is_taken_to_vary_as_the_other_side_does():
    plain, wide = (change(rows([140], False), rows(HEAD, named), "pass", Scale()) for named in (False, True))
    by = stats.t.ppf(0.975, 2) * stdev(HEAD) / N * (1 + sqrt(1 / 3))
    assert wide.high - wide.low == pytest.approx(hypot(plain.high - plain.low, 2 * by))


def test_copies_that_agree_add_nothing():
    plain, wide = (measure(rows((150, 150), named), "pass", Scale()) for named in (False, True))
    assert (wide.low, wide.high, wide.s) == (pytest.approx(plain.low), pytest.approx(plain.high), 0)


def test_every_command_allows_for_an_imports_replicates(repo):
    repo.write("params.yaml", yaml.safe_dump({"gates": {"t": [{"metric": "pass", "margin": 0.02}]}}))
    track = shown(import_text(repo, "csv", table(BASE)))
    assert (track["recipe"]["replicates"], track["metrics"]["pass"]["s"]) == (3, pytest.approx(0.05))
    assert "s = 0.050 on pass" in repo.cli("show").out
    repo.commit()
    import_text(repo, "csv", table(HEAD))
    assert "s = 0.050→0.044 on pass" in repo.cli("diff").out
    assert "leaves out s = 0.044" in repo.cli("power", "t", "pass").text
    assert "leaves out how replicates differ" in repo.cli("explain", "HEAD", "workspace").text
    assert repo.cli("gate", "--json").json["verdict"] == "INCONCLUSIVE"
    cited = repo.cli("cite", "t", "pass", "--base", "HEAD", "--json").json
    assert "s = 0.050→0.044, replicates = 3" in cited["footnote"]

    def findings(sentence, footnote=cited["footnote"]):
        repo.write("a.md", f"{sentence}{cited['marker']}.\n\n{footnote}\n")
        return [each["code"] for each in repo.cli("audit", "a.md", "--json", code=None).json["findings"]]

    assert findings("The change in pass is +0.050") == []
    assert findings("Pass improved by 0.050") == ["within-noise"]
    assert findings("It is +0.050", cited["footnote"].replace("→0.044", "→0.004")) == ["footnote-edited"]
    repo.cli("report", "--base", "HEAD", "-o", "report.md")
    assert {each["code"] for each in repo.cli("audit", "report.md", "--json").json["findings"]} == set()


def test_an_interval_over_cases_alone_does_not_pass_beside_a_citation(repo):
    wide = shown(import_text(repo, "csv", table(BASE)))["metrics"]["pass"]
    cited = repo.cli("cite", "t", "pass", "--json").json
    for bounds, code in ((f"{wide['low']:.3f} to {wide['high']:.3f}", 0), ("0.750 to 0.850", 1)):
        repo.write("a.md", f"Pass is 0.800{cited['marker']} (95% CI {bounds}).\n\n{cited['footnote']}\n")
        repo.cli("audit", "a.md", code=code)


def test_a_column_of_seeds_can_name_the_replicates(repo):
    named = shown(import_text(repo, "csv", table(BASE, "seed"), "--field", "replicate=seed"))
    assert named["metrics"] == shown(import_text(repo, "csv", table(BASE)))["metrics"]


def test_one_replicate_is_an_ordinary_run(repo):
    assert "replicates" not in shown(import_text(repo, "csv", table([150])))["recipe"]


def test_replicates_must_answer_the_same_cases(repo):
    result = import_text(repo, "csv", table(BASE).replace("c007,42,1\n", ""), code=2)
    assert "replicate 42 lacks cases that others have: c007" in result.err


def test_tries_are_counted_within_a_replicate(repo):
    text = "case,replicate,repeat,pass\n" + "".join(
        f"{case},{copy},{repeat},{int(copy == 'x')}\n" for case in "ab" for copy in "xy" for repeat in (1, 2)
    )
    track = shown(import_text(repo, "csv", text, "--metric", "pass@2"))
    assert (track["metrics"]["pass@2"]["value"], track["recipe"]["repeats"]) == (0.5, 2)
    import_text(repo, "csv", text, "--metric", "pass@3", code=2)


def test_a_track_tells_the_system_which_copy_to_use(project):
    project.write(
        "app/system.py", "def answer(case, run):\n    return f\"ok {case['id']}\" * run['replicate']"
    )
    project.set_track("offline", replicates=2, repeats=2)
    passed = project.stages()["metrics"]["pass"]
    assert (passed["value"], passed["s"]) == (0.5, pytest.approx(sqrt(0.5)))
    project.commit()
    assert project.cli("replay", "HEAD", "--json").json["verdict"] == "identical"
    project.set_track("offline", replicates=1)
    project.stages()
    assert project.cli("diff", "--json", code=3).json["tracks"]["offline"]["differs"] == ["replicates"]
    project.cli("diff", "--vary", "replicates")
