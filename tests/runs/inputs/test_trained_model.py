"""examples/trained_model, as its README tells it."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from support.gates import branch, verdicts
from support.inputs import passed, state
from support.project import Project
from support.repo import ROOT, THOROUGH

pytest.importorskip("sklearn")

EXAMPLE = ROOT / "examples/trained_model"


@pytest.mark.sampled
def test_the_example(tmp_path, monkeypatch):
    """One project serves both stories, since each of its stages takes seconds to import scikit-learn."""
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    project = Project(shutil.copytree(EXAMPLE, tmp_path / "digits")).with_dvc()
    project.dvc("remote", "add", "--default", "store", tmp_path / "store")
    project.cli("run")
    project.commit()
    each_queued_experiment_records_its_own_score(project)
    a_worse_depth_fails_the_gate_in_a_fresh_clone(project, tmp_path)


def a_worse_depth_fails_the_gate_in_a_fresh_clone(project, tmp_path):
    assert passed(project) > 0.9
    branch(project)
    project.edit("params.yaml", "depth: 10", "depth: 2")
    assert state(project) == "stale"
    project.dvc("repro")
    project.commit()
    project.dvc("push", "--all-commits")
    clone = project.clone(tmp_path / "clone")
    failed = clone.cli("gate", "origin/main", "--align", "--json", code=1)
    assert failed.json["tracks"]["offline"]["upstream"] == [{"name": "train.depth", "base": 10, "head": 2}]

    # With one more case the base has to be run again, on weights that only the remote has.
    case = json.loads(clone.read("suite/cases/held_out.jsonl").splitlines()[0])
    clone.write_lines("suite/cases/more.jsonl", [case | {"id": "blank", "input": [0] * 64}])
    clone.set_suite(version="1.1.0")
    clone.cli("run")
    aligned = clone.cli("gate", "origin/main", "--align", "--json", code=1)
    assert verdicts(aligned) == verdicts(failed) == ["FAIL"]
    assert aligned.json["tracks"]["offline"]["base"]["metrics"]["pass"]["value"] > 0.9


def each_queued_experiment_records_its_own_score(project):
    depths = (1, 3) if THOROUGH else (3,)
    for depth in depths:
        project.dvc(
            "exp", "run", "--queue", "--name", f"depth-{depth}", "--set-param", f"train.depth={depth}"
        )
    project.dvc("exp", "run", "--run-all")
    sides = [*(f"depth-{depth}" for depth in depths), "HEAD"]
    shown = [project.cli("show", side, "--json").json["tracks"]["offline"] for side in sides]
    scores = [track["metrics"]["pass"]["value"] for track in shown]
    assert [track["state"] for track in shown] == ["fresh"] * len(sides)
    assert scores == sorted(set(scores))
