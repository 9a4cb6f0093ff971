import re
import shlex
import shutil
import signal
from datetime import date

import pytest

from evalcite.core.errors import InputError
from evalcite.core.scale import Scale
from evalcite.execution.journal import Journal
from evalcite.features.claims.model import Claim, Reading
from evalcite.features.reconcile.gap import on_scale
from support.repo import ROOT, Repo

EXAMPLE = ROOT / "examples/retries"
SYSTEM = """
def answer(case, run):
    number, cold = int(case["input"]), run["sampling"].get("temperature") == 0
    if run["params"].get("broken"):
        raise RuntimeError("no such mode")
    return "yes" if number < 20 or (number < 28 and cold) or (number >= 32 and run["attempt"]) else "no"
"""
PARAMS = """model: m
prompt: none
seed: 1
sampling: {temperature: 1, top_p: 0.9}
tracks: {offline: {target: "python:system:answer", code: system.py}}
"""


@pytest.fixture(scope="module")
def scored(tmp_path_factory):
    """Of 40 cases, 20 pass. Temperature 0 adds 8, and a retry 8 others."""
    repo = Repo.create(tmp_path_factory.mktemp("reconcile") / "repo")
    repo.write("suite/suite.yaml", "name: desk\nversion: 1.0.0\n")
    repo.write("suite/cases/all.csv", "id,input,answer\n" + "".join(f"c{n},{n},yes\n" for n in range(40)))
    repo.write("system.py", SYSTEM)
    repo.write("params.yaml", PARAMS)
    for command in ("freeze", "stage run offline", "stage score offline"):
        repo.cli(*command.split())
    return repo


@pytest.fixture
def project(scored, tmp_path):
    return Repo(shutil.copytree(scored.path, tmp_path / "copy"))


def reconcile(repo, value, settings, *options, code=0):
    repo.write("page.md", f"It scores {value} overall.")
    sets = [word for setting in settings.split() for word in ("--set", setting)]
    repo.cli(
        "claim", "add", "c", "page.md", "--quote", f"scores {value}", "--value", value, "--replace", *sets
    )
    return repo.cli("reconcile", "c", "offline", "pass", *options, code=code)


def published(repo):
    return {path: path.read_bytes() for path in repo.path.glob("results/**/*.*")}


def test_the_example_traces_its_gap_to_the_retries(repo):
    shutil.copytree(EXAMPLE, repo.path, dirs_exist_ok=True)
    script, shown = re.findall(r"```\w+\n(.*?)```", repo.read("README.md"), re.DOTALL)
    *setup, last = (shlex.split(line)[1:] for line in script.replace("\\\n", "").splitlines()[1:])
    for command in setup:
        repo.cli(*command)
    before = published(repo)
    assert shown in repo.cli(*last).out
    assert "The difference in retries" in shown
    assert published(repo) == before
    found = repo.cli(*last[:-1], "--json").json
    assert (found["claimed"], found["ours"]["value"]) == (0.985, pytest.approx(0.83, abs=0.03))


def test_a_narrow_gap_is_held_against_our_interval_and_not_walked(project):
    said = reconcile(project, "55%", "retries=4").text
    assert "0.500 (20/40), lower bound 0.338" in said
    assert "within our 95% interval" in said
    assert "retries" not in said
    assert "retries 4 0 different" in reconcile(project, "55%", "retries=4", "--threshold", 4.9).text


def test_the_walk_marks_each_condition_in_order(project):
    found = reconcile(project, "90", "judge=human retries=0 top_p=0.90 dataset=other model=M", "--json").json
    assert (found["gap"], found["within_interval"], found["reruns"]) == (0.4, False, None)
    assert [(step["condition"], step["status"]) for step in found["conditions"]] == [
        ("dataset", "different"),
        ("sampling", "same"),
        ("retries", "same"),
        ("timeout", "not stated"),
        ("judge", "unknown"),
        ("model", "same"),
    ]


def test_a_dataset_is_ours_by_the_suites_name_and_not_by_how_an_imports_begins(project):
    assert reconcile(project, "90", "dataset=desk", "--json").json["conditions"][0]["status"] == "same"
    project.write("r.csv", "id,pass\nq1,1\nq2,0\n")
    for dataset, status in (("Desk", "same"), ("desk-pro", "different")):
        recipe = ["--model", "m", "--prompt", "none", "--seed", "none", "--dataset", dataset]
        project.cli("import", "csv", "r.csv", "--track", "other", *recipe)
        found = project.cli("reconcile", "c", "other", "pass", "--json").json
        assert found["conditions"][0]["status"] == status
    assert "--rerun" in reconcile(project, "90", "retries=2").text
    assert "--rerun" not in project.cli("reconcile", "c", "other", "pass").text  # It would be refused.
    reconcile(project, "90", "retries=2 temperature=0")
    found = project.cli("reconcile", "c", "other", "pass", "--json").json["conditions"]
    assert [(each["condition"], each["ours"], each["status"]) for each in found[1:]] == [
        ("sampling", {}, "unknown"),
        ("retries", None, "unknown"),
        ("timeout", None, "not stated"),
    ]


def test_reruns_take_one_condition_at_a_time_and_then_all(project):
    before = published(project)
    found = reconcile(project, "0.9", "retries=1 sampling=greedy dataset=other", "--rerun", "--json").json
    assert [(each["conditions"], each["ours"]["value"], each["explained"]) for each in found["reruns"]] == [
        (["sampling"], 28 / 40, 0.5),
        (["retries"], 28 / 40, 0.5),
        (["sampling", "retries"], 36 / 40, 1),
    ]
    assert published(project) == before


def test_an_interrupted_rerun_pays_for_no_call_twice(project, monkeypatch):
    added, add = [], Journal.add

    def add_then_interrupt(journal, key, attempt):
        add(journal, key, attempt)
        added.append((journal.path, key))
        if len(added) == 50:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Journal, "add", add_then_interrupt)
    reconcile(project, "0.9", "retries=1 sampling=greedy", "--rerun", code=130)
    result = project.cli("reconcile", "c", "offline", "pass", "--rerun", "--json")
    assert [each["ours"]["value"] for each in result.json["reruns"]] == [28 / 40, 28 / 40, 36 / 40]
    assert len(added) == len(set(added)) == 40 + 60 + 52
    assert not list(project.path.glob(".evalcite/journals/_rerun/*.*"))


def test_a_stale_run_is_never_the_base_of_a_rerun(project):
    project.edit("system.py", "number < 20", "number < 30")
    assert "stale" in reconcile(project, "90%", "timeout=5").text
    found = reconcile(project, "90%", "timeout=5", "--rerun", "--json").json
    assert (found["state"], found["ours"]["value"], found["reruns"][0]["explained"]) == (
        "unpublished",
        30 / 40,
        0,
    )


def test_a_rerun_that_fails_is_reported_and_explains_nothing(project):
    said = reconcile(project, "90%", "params.broken=true", "--rerun", "--lang", "zh").text
    assert "no such mode" in said
    assert "仍可能是原因：dataset，sampling，retries，timeout，params" in said


def test_an_altered_run_and_unknown_names_are_refused(project):
    reconcile(project, "90%", "")
    assert "no claim `d`" in project.cli("reconcile", "d", "offline", "pass", code=2).err
    assert "Did you mean `pass`" in project.cli("reconcile", "c", "offline", "pas", code=2).err
    project.write("results/offline/scores.csv", "")
    assert "altered" in reconcile(project, "90%", "", "--rerun", code=3).err


@pytest.mark.parametrize(
    ("value", "scale", "expected"),
    [
        ("98.5%", Scale(), 0.985),
        ("0.9%", Scale(), 0.009),
        ("98.5", Scale(), 0.985),
        ("0.985", Scale(), 0.985),
        ("41%", Scale((0, 100)), 41),
        ("8.3", Scale((1, 10)), 8.3),
        ("2.5s", Scale(None, "lower", "s"), 2.5),
        ("250ms", Scale(None, "lower", "s"), None),
        ("83%", Scale((1, 10)), None),
        ("2029", Scale(), None),
    ],
)
def test_a_claimed_value_is_put_on_our_scale_or_refused(value, scale, expected):
    claim = Claim("c", "page.md", Reading(value, "", ()), date.max)
    if expected is None:
        with pytest.raises(InputError, match="does not fit"):
            on_scale(claim, scale)
    else:
        assert on_scale(claim, scale) == expected
