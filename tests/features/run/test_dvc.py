"""The pipeline under real DVC. These are the slow tests, so each follows a whole story."""

import pytest

from support.prebuilt import built_once
from support.project import Project


@built_once
def project(folder):
    """A project after `dvc repro` and a commit."""
    project = Project.create(folder / "project").with_dvc()
    project.dvc("repro")
    project.commit()
    project.take_calls()
    return project


def state(project, side="workspace"):
    return project.cli("status", side, "--json", code=None).json["tracks"]["offline"]["state"]


def test_edits_that_leave_the_calls_alone_call_nothing(project):
    assert "up to date" in project.dvc("status").out
    project.edit("suite/cases/all.jsonl", "ok c00", "something else")
    project.set_suite(version="1.1.0")
    project.write("prompts/unused.txt", "new")
    project.set_track("other", "live", model="m2")
    project.set_params(gates={"offline": [{"metric": "pass", "min": 0.5}]}, runner={"concurrency": 2})
    out = project.dvc("repro").out
    assert project.take_calls() == []
    assert "5/6" in out
    assert "d=demo-1.1.0+" in out
    assert "pass.value" in project.dvc("metrics", "show").out
    assert '"stratum": "even"' in project.process("plots", "show", "--json", module="dvc").out


def test_dvc_commit_launders_nothing_and_run_mends_it(project):
    project.edit("results/offline/metrics.json", '"n": 6', '"n": 60')
    project.dvc("commit", "-f")
    assert state(project) == state(project, project.commit()) == "altered"
    project.set_replies({"c00": "wrong"})
    project.dvc("commit", "-f")
    track = project.process("run", "--json").json["tracks"]["offline"]
    assert (track["state"], track["metrics"]["pass"]["value"]) == ("fresh", pytest.approx(5 / 6))


def test_a_clone_without_the_cache_reproduces_the_committed_bytes(project, tmp_path):
    clone = project.clone(tmp_path / "clone", "-c", "core.autocrlf=true")
    assert state(clone) == "fresh"
    clone.process("run", env={"PATH": "/usr/bin:/bin"})
    assert len(project.take_calls()) == 6
    assert clone.git("status", "--porcelain", "results") == ""


def test_bad_input_through_dvc_is_one_message_and_harms_no_result(project):
    project.write("suite/cases/more.jsonl", "{")
    result = project.process("run", code=2)
    assert result.err.count("\n") == 1
    assert "suite/cases/more.jsonl:1" in result.err
    assert project.git("status", "--porcelain", "results") == ""


def test_two_branches_that_both_reran_merge_with_one_run(project):
    project.git("switch", "-c", "other")
    project.set_replies({"c00": "wrong"})
    project.cli("run")
    project.commit()
    project.git("switch", "main")
    project.set_params(seed=7)
    project.cli("run")
    project.commit()
    project.git("merge", "other", check=False)
    assert state(project) == "altered"
    track = project.cli("run", "--json").json["tracks"]["offline"]
    assert (track["recipe"]["seed"], track["metrics"]["pass"]["value"]) == (7, pytest.approx(5 / 6))
    assert state(project, project.commit()) == "fresh"
    assert "up to date" in project.dvc("status", "dvc.yaml").out


def test_a_live_track_runs_only_by_name_in_a_subproject_with_its_corpus_in_dvc(tmp_path):
    project = Project.create(tmp_path / "mono", folder="evals").with_dvc()
    project.write_lines("suite/corpus/kb.jsonl", [{"id": "k", "text": "old"}])
    project.dvc("add", "suite/corpus")
    project.set_track("runtime", "live")
    assert list(project.cli("run", "--json").json["tracks"]) == ["offline"]
    project.cli("run", "runtime")
    project.commit()
    clone = Project(Project(tmp_path / "mono").clone(tmp_path / "clone").path / "evals")
    assert state(clone) == state(clone, "HEAD") == "fresh"
    assert "Run `dvc pull`" in clone.cli("freeze", code=2).err
    project.edit("suite/corpus/kb.jsonl", "old", "new")
    assert state(project) == "stale"
    project.dvc("add", "suite/corpus")
    assert state(project, project.commit()) == "stale"
