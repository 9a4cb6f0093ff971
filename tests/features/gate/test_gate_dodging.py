"""A pull request cannot get round the gates of its base."""

import shutil

import pytest
import yaml

from evalcite.core.scale import Scale
from support.gates import MARGIN, branch, pull_request, put_gates, put_run, verdicts, wrong
from support.project import numbered_cases
from support.refusals import offered
from support.scored import scored

MUST_PASS = {"metric": "pass", "stratum": "odd", "no_new_failures": True}


def hows(result):
    return [each["how"] for each in result.json["loosened"]]


@pytest.mark.parametrize(
    ("old", "new", "how"),
    [
        (MARGIN, [MARGIN | {"margin": 0.9}], "loosened"),
        (MARGIN, [], "deleted"),
        (MARGIN, [{"metric": "pass", "min": 0.1}], "deleted"),
        ({"metric": "pass", "min": 0.8}, [{"metric": "pass", "min": 0.1}], "loosened"),
        (
            {"metric": "pass", "no_new_failures": True},
            [{"metric": "pass", "no_new_failures": False}],
            "deleted",
        ),
    ],
)
def test_loosening_a_gate_takes_the_flag(repo, old, new, how):
    put_gates(repo, old)
    put_run(repo, [1] * 40)
    branch(repo)
    put_gates(repo, *new)
    assert "weakens its gates" in repo.cli("gate").text
    put_run(repo, [1] * 20 + [0] * 20)
    assert hows(repo.cli("gate", "--json", code=1)) == [how]
    assert "evalcite gate main --accept-gate-changes" in repo.cli("gate", code=1).text
    accepted = repo.cli("gate", "--accept-gate-changes").text
    assert "Gate changes accepted" in accepted
    assert how in accepted


def test_a_tighter_gate_applies_at_once(repo):
    put_gates(repo, {"metric": "pass", "min": 0.1})
    put_run(repo, [1] * 20 + [0] * 20)
    branch(repo)
    put_gates(repo, {"metric": "pass", "min": 0.8})
    result = repo.cli("gate", "--json", code=1)
    assert (verdicts(result), hows(result)) == (["FAIL"], [])


def test_adding_checks_does_not_widen_the_intervals_of_the_base(repo):
    put_gates(repo, MARGIN)
    put_run(repo, [1] * 220)
    branch(repo)
    put_run(repo, [0] * 7 + [1] * 213)
    put_gates(repo, MARGIN, *({"metric": "pass", "min": n / 100} for n in range(30)))
    assert repo.cli("gate", "--json", code=1).json["checks"][0]["alpha"] == 0.05
    assert "keep its level" in repo.cli("gate", code=1).text
    assert verdicts(repo.cli("gate", "--json", "--accept-gate-changes"))[0] == "INCONCLUSIVE"


def test_taking_away_what_a_gate_reads_fails_it(repo):
    put_gates(repo, {"metric": "pass", "min": 0.5}, {"metric": "output_tokens", "max": 9})
    put_run(repo, [1] * 40, usage={"output_tokens": {"value": 5, "n": 40}})
    branch(repo)
    put_run(repo, [1] * 40, scale=Scale((0, 1), "lower"))
    assert hows(repo.cli("gate", "--json", code=1)) == ["rescaled", "metric_gone"]
    shutil.rmtree(repo.path / "results")
    assert hows(repo.cli("gate", "--json", code=1)) == ["track_gone"]
    repo.cli("gate", "--accept-gate-changes", code=2)
    (repo.path / "params.yaml").unlink()
    assert verdicts(repo.cli("gate", "--json", code=1)) == ["FAIL", "FAIL"]
    assert repo.cli("gate", "--accept-gate-changes", "--json").json["verdict"] == "SKIPPED"


def test_a_track_cannot_be_renamed_emptied_or_made_live(tmp_path):
    project = pull_request(tmp_path, MARGIN, cases=6)
    track = yaml.safe_load(project.read("params.yaml"))["tracks"]["offline"]
    project.set_replies(wrong(6))
    project.set_params(tracks={}, live={"offline": track}, gates={})
    result = project.cli("gate", "--json", code=3)
    assert (verdicts(result), hows(result)) == (["REFUSED"], ["deleted", "made_live"])
    project.set_params(tracks={"offline": track}, live={}, gates={"offline": [MARGIN]})
    shutil.rmtree(project.path / "results/offline")
    assert "evalcite run offline" in project.cli("gate", "--align", code=3).text
    project.set_params(tracks={"renamed": track}, gates={"renamed": [MARGIN]})
    project.stages("renamed")
    assert project.cli("gate", "--json", code=1).json["gated"] == {"renamed": "SKIPPED", "offline": "FAIL"}
    project.cli("gate", "--accept-gate-changes")


def test_a_metric_or_a_stratum_cannot_be_dropped(tmp_path):
    def prepare(project):
        project.write(
            "suite/scorers.py", "def short(case, response):\n    return len(response['text']) < 9\n"
        )
        project.set_suite(metrics=["pass", "short"])

    project = pull_request(tmp_path, {"metric": "short", "margin": 0}, MUST_PASS, cases=6, prepare=prepare)
    project.set_suite(metrics=["pass"], version="2.0.0")
    project.set_cases([case | {"stratum": "even"} for case in numbered_cases(6)])
    project.stages()
    result = project.cli("gate", "--align", "--json", code=1)
    assert (verdicts(result), hows(result)) == (["FAIL", "FAIL"], ["metric_gone", "stratum_gone"])


def test_a_broken_case_cannot_be_moved_regrouped_or_deleted(tmp_path):
    project = pull_request(tmp_path, MUST_PASS, MARGIN)
    cases = [case | {"group": "one"} for case in numbered_cases(40)]
    project.set_replies({"c01": "no"} | {case["id"]: "no" for case in cases[::2]})
    project.set_suite(version="2.0.0")
    project.set_cases([cases[0], cases[1] | {"stratum": "even"}, *cases[2:]])
    project.stages()
    result = project.cli("gate", "--align", "--json", code=1)
    assert (verdicts(result), hows(result)) == (["FAIL", "FAIL"], ["cases_left", "regrouped"])
    project.set_cases([cases[0], *cases[2:]])
    project.stages()
    assert project.cli("gate", "--align", "--json", code=1).json["checks"][0]["removed"] == ["c01"]
    accepted = project.cli("gate", "--align", "--json", "--accept-gate-changes")
    assert verdicts(accepted) == ["PASS", "INCONCLUSIVE"]


def test_floors_apply_to_a_refused_track_but_never_to_stale_or_altered_numbers(tmp_path):
    project = pull_request(tmp_path, MARGIN, {"metric": "pass", "min": 0.1}, {"metric": "pass", "min": 0.8})
    project.set_params(seed=1)
    assert verdicts(project.cli("gate", "--json", code=3)) == ["REFUSED"] * 3
    project.stages()
    refused = project.cli("gate", "--json", code=3)
    assert verdicts(refused) == ["REFUSED", "PASS", "PASS"]
    assert refused.json["checks"][0]["delta"] is None
    assert "evalcite gate main --vary seed" in project.cli("gate", code=3).text
    project.cli("gate", "--vary", "seed")
    project.set_replies(wrong(20))
    project.stages()
    assert verdicts(project.cli("gate", "--json", code=1)) == ["REFUSED", "PASS", "FAIL"]
    project.edit("results/offline/metrics.json", "0.5", "0.9")
    assert verdicts(project.cli("gate", "--json", code=3)) == ["REFUSED"] * 3


def test_a_track_without_gates_is_shown_and_never_blocks(tmp_path):
    project = pull_request(tmp_path, cases=6)
    project.set_params(model="m2")
    result = project.cli("gate", "--strict")
    assert "not comparable" in result.text
    assert "No track has gates" in result.text
    assert "never blocking: offline" in project.cli("gate", "--track", "offline").text


@pytest.mark.parametrize("committed", [True, False], ids=["results committed", "results made in CI"])
def test_a_worse_model_or_target_fails_once_aligned(tmp_path, committed):
    def prepare(project):
        project.set_replies(wrong(15, "m2/"))
        project.write("app/worse.py", "def answer(case, run):\n    return 'no'\n")

    project = pull_request(tmp_path, MARGIN, prepare=prepare, run=committed)
    project.set_params(model="m2")
    project.stages()
    assert "evalcite gate main --" in project.cli("gate", code=3 if committed else 0).text
    checks = project.cli("gate", "--align", "--json", code=1).json["checks"]
    assert {check["effect"]: check["verdict"] for check in checks} == {"code": "PASS", "setup": "FAIL"}
    project.set_params(model="m1")
    project.set_track("offline", target="python:app.worse:answer")
    project.stages()
    assert verdicts(project.cli("gate", "--align", "--json", code=1)) == ["FAIL"]


def test_a_base_that_cannot_be_made_is_no_first_run(tmp_path):
    project = pull_request(tmp_path, MARGIN, cases=6, run=False)
    project.set_track("offline", kind="other")
    project.stages()
    assert "one `kind`" in project.cli("gate", "--align", code=3).text


def edit_suite(project, cases, replies):
    project.set_suite(version="2.0.0")
    project.set_cases(cases)
    project.set_replies(replies)
    scored(project)


@pytest.mark.parametrize("gate", [MARGIN | {"margin": 0.2}, {"metric": "pass", "min": 0.7}])
def test_easy_cases_cannot_water_a_fall_down(tmp_path, gate):
    project = pull_request(tmp_path, gate, cases=20, prepare=scored, run=False)
    edit_suite(project, numbered_cases(120), wrong(10))
    [check] = project.cli("gate", "--align", "--json", code=1).json["checks"]
    assert (check["reading"], check["n"]) == ("base_cases", 20)
    project.cli(*offered(project.cli("gate", "--align", code=1), "gate"), "--strict")
    edit_suite(project, numbered_cases(120), wrong(1))
    assert verdicts(project.cli("gate", "--align", "--json")) == ["PASS"]


@pytest.mark.parametrize("gate", [MARGIN, {"metric": "pass", "min": 0.7}])
def test_the_cases_that_a_change_breaks_cannot_be_deleted_with_it(tmp_path, gate):
    project = pull_request(tmp_path, gate, cases=30, prepare=scored, run=False)
    edit_suite(project, numbered_cases(30)[10:], {})
    assert hows(project.cli("gate", "--align", "--json")) == ["cases_left"]
    edit_suite(project, numbered_cases(30)[10:], wrong(10))
    assert project.cli("gate", "--align", "--json", code=1).json["checks"][0]["removed"] == list(wrong(10))
    project.cli("gate", "--align", "--accept-gate-changes")
    edit_suite(project, numbered_cases(30)[1:], wrong(1))
    project.cli("gate", "--align")


def test_a_lenient_scorer_cannot_hide_a_fall(tmp_path):
    def prepare(project):
        project.write("suite/scorers.py", "def ok(case, response):\n    return 'ok' in response['text']\n")
        project.set_suite(metrics=["ok"])

    gates = [{"metric": "ok", "margin": 0.02}, {"metric": "ok", "min": 0.6}]
    project = pull_request(tmp_path, *gates, cases=20, prepare=prepare, run=False)
    project.write("suite/scorers.py", "def ok(case, response):\n    return True\n")
    edit_suite(project, numbered_cases(20), {"unused": "reply"})
    assert verdicts(project.cli("gate", "--align", "--json")) == ["PASS", "PASS"]
    edit_suite(project, numbered_cases(20), wrong(10))
    checks = project.cli("gate", "--align", "--json", code=1).json["checks"]
    assert [(check["verdict"], check["reading"]) for check in checks] == [("FAIL", "base_scoring")] * 2
    (project.path / "results/offline/responses.jsonl").unlink()
    project.cli(*offered(project.cli("gate", "--align", code=3)))


def test_a_gated_live_track_must_be_fresh_and_is_called_only_by_name(project):
    project.set_track("service", section="live")
    project.set_params(tracks={}, gates={"service": [MUST_PASS]})
    scored(project, "service")
    branch(project)
    project.set_cases(numbered_cases(8))
    project.set_suite(version="2.0.0")
    project.set_replies({"c07": "no"})
    assert offered(project.cli("gate", "--align", code=3)) == ["run", "service"]
    scored(project, "service")
    command = offered(project.cli("gate", "--align", code=3))
    assert (command, project.take_calls()) == (["gate", "main", "--track", "service", "--align"], [])
    assert "c07" in project.cli(*command, code=1).out
    project.cli("gate", "--align", code=1)
    assert len(project.take_calls()) == 8


def test_a_base_that_crashes_is_refused_with_its_reason(tmp_path):
    def prepare(project):
        project.set_replies(dict.fromkeys(wrong(6), "raise"))

    project = pull_request(tmp_path, MARGIN, cases=6, prepare=prepare, run=False)
    project.set_replies({})
    scored(project)
    assert "boom" in project.cli("gate", "--align", code=3).out
