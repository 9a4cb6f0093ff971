"""What `code` names counts, whether git, Git LFS, a submodule or DVC holds it."""

import json
import shutil

import pytest
import yaml

from support.gates import MARGIN, branch, verdicts
from support.inputs import change_cases, passed, reading, state, status, with_training
from support.project import Project, numbered_cases
from support.repo import Repo

needs_lfs = pytest.mark.skipif(not shutil.which("git-lfs"), reason="needs Git LFS")


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path / "project", 40)
    project.set_params(gates={"offline": [MARGIN]})
    return project


def test_a_retrained_model_is_stale_then_fails_and_each_side_keeps_its_weights(project, tmp_path):
    with_training(project).dvc("repro")
    branch(project)
    project.set_params(train={"good": False})
    assert (status(project)["changed"], status(project)["causes"]) == (["upstream"], ["train.good"])
    project.cli("gate", "main", code=3)
    assert "0/40" in project.dvc("repro").out
    gated = project.cli("gate", "main", "--json", code=1).json["tracks"]["offline"]
    assert gated["upstream"] == [{"name": "train.good", "base": True, "head": False}]
    assert [each["name"] for each in gated["artifacts"]] == ["app/weights.bin"]
    assert "upstream train.good true → false" in project.cli("diff", "main").text

    change_cases(project, numbered_cases(41))
    project.cli("run")
    assert verdicts(project.cli("gate", "main", "--align", "--json", code=1)) == ["FAIL"]
    assert project.cli("replay", "main", "--json").json["verdict"] == "identical"
    culprit = project.commit()
    assert culprit[:7] in project.cli("blame", "main", "--track", "offline", code=None).text

    clone = project.clone(tmp_path / "clone")
    assert state(clone) == state(clone, "origin/main") == "fresh"
    assert "dvc fetch --all-commits" in clone.cli("gate", "origin/main", "--align", code=3).text


def test_an_output_that_was_not_declared_is_made_first_once_a_run_has_seen_it(project):
    with_training(project, "models/weights.bin").dvc("repro", "train")
    assert "Updated evalcite's stages in dvc.yaml" in project.process("run").err
    assert project.read("dvc.yaml").startswith("# Ours.\n")
    assert len(project.take_calls()) == 40
    assert "up to date" in project.dvc("status").out
    project.set_params(train={"good": False})
    assert state(project) == "stale"
    project.dvc("repro", "score@offline")
    assert (state(project), passed(project)) == ("fresh", 0)


@pytest.mark.parametrize("added", ["app/index/a.txt", "app/index"])
def test_an_edit_to_what_dvc_tracks_is_stale_before_and_after_it_is_added(project, added):
    reading(project, "app/index/a.txt")
    project.with_dvc().dvc("add", added)
    project.stages()
    base = project.commit()
    project.write("app/index/a.txt", "no")
    assert (state(project, base), state(project)) == ("fresh", "stale")
    assert project.stages()["metrics"]["pass"]["value"] == 0
    project.dvc("add", added)
    assert project.stages()["state"] == state(project, project.commit()) == "fresh"


def test_an_uncommitted_edit_in_a_submodule_is_stale(project, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.write("word.txt", "ok")
    library.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.path), "app/lib")
    reading(project, "app/lib/word.txt", None)
    project.stages()
    base = project.commit()
    assert state(project.clone(tmp_path / "clone")) == "fresh"
    project.write("app/lib/word.txt", "no")
    assert (state(project, base), state(project)) == ("fresh", "stale")
    assert project.cli("replay", base, "--json").json["verdict"] == "identical"


@needs_lfs
def test_cases_and_weights_in_git_lfs_are_fresh_with_or_without_their_content(project, tmp_path):
    project.git("lfs", "install", "--local")
    project.git("lfs", "track", "*.bin", "suite/cases/*")
    reading(project, "app/weights.bin")
    project.stages()
    branch(project)
    assert "git-lfs" in project.git("show", "HEAD:app/weights.bin")
    assert state(project) == state(project, "main") == "fresh"
    clone = project.clone(tmp_path / "clone")
    assert state(clone) == state(clone, "HEAD") == "fresh"
    assert "git lfs" in clone.cli("replay", "HEAD", code=2).text
    project.write("app/weights.bin", "no")
    assert state(project) == "stale"
    change_cases(project, numbered_cases(41))
    project.stages()
    assert verdicts(project.cli("gate", "main", "--align", "--json", code=1)) == ["FAIL"]


def test_an_import_is_stale_when_the_stage_that_writes_it_is(repo, tmp_path):
    harness = "import yaml\nprint('case,pass\\na,1\\nb,%d' % yaml.safe_load(open('params.yaml'))['b'])\n"
    repo.write("harness.py", harness)
    repo.write("params.yaml", json.dumps({"b": 1, "gates": {"ext": [{"metric": "pass", "min": 0.1}]}}))
    command = "evalcite import csv out.csv --track ext --model m --prompt p --seed 1 --dataset d"
    outs = [{f"results/ext/{name}": {"cache": False}} for name in ("run.json", "scores.csv")]
    stages = {
        "harness": {"cmd": "python harness.py > out.csv", "params": ["b"], "outs": ["out.csv"]},
        "bring_in": {"cmd": command, "deps": ["out.csv"], "outs": outs},
    }
    repo.write("dvc.yaml", yaml.safe_dump({"stages": stages}))
    repo.dvc("init")
    repo.dvc("repro")
    repo.commit()
    assert state(repo, track="ext") == "fresh"
    repo.edit("params.yaml", '"b": 1', '"b": 0')
    assert "dvc repro bring_in" in repo.cli("gate", code=3).text
    repo.commit()
    assert state(repo.clone(tmp_path / "clone"), track="ext") == "stale"
    repo.dvc("repro")
    assert state(repo, track="ext") == "fresh"


def test_cases_that_a_stage_makes_are_stale_when_that_stage_is(project):
    project.write("source.jsonl", project.read("suite/cases/all.jsonl"))
    stage = {"cmd": "cp source.jsonl suite/cases/all.jsonl", "deps": ["source.jsonl"]}
    stage["outs"] = [{"suite/cases/all.jsonl": {"cache": False}}]
    project.write("dvc.yaml", yaml.safe_dump({"stages": {"cases": stage}}))
    project.with_dvc().cli("run")
    project.edit("source.jsonl", "ok c00", "other")
    assert status(project)["causes"] == ["source.jsonl"]
