"""Several tracks under real DVC: an edit concerns only its own, and plain DVC misses none."""

import shutil
import subprocess
import sys
import time

import yaml

from support.inputs import replying
from support.prebuilt import built_once
from support.project import Project

PAIR = ("first", "second")


@built_once
def project(folder):
    """Each track has a prompt of its own, and reads a file of its own that `code` does not cover."""
    project = Project.create(folder / "project", cases=2)
    replying(project, "Path('data', run['params']['file']).read_text()")
    project.set_params(tracks={}, params={"file": "first"})
    for name in PAIR:
        project.write(f"data/{name}", "ok")
        project.write(f"prompts/{name}.txt", name)
        project.set_track(name, prompt=f"prompts/{name}.txt", params={"file": name})
    project.with_dvc().cli("run")
    project.commit()
    project.take_calls()
    return project


def lock(project):
    return yaml.safe_load(project.read("dvc.lock"))["stages"]


def touched(project, *command):
    """The tracks whose stages a command changes in dvc.lock."""
    before = lock(project)
    project.dvc("repro") if command == ("repro",) else project.cli(*command)
    return {name.partition("@")[2] for name, entry in lock(project).items() if entry != before.get(name)} - {
        ""
    }


def states(project, side="workspace"):
    tracks = project.cli("status", side, "--json", code=None).json["tracks"]
    return {name: track["state"] for name, track in tracks.items()}


def test_an_edit_touches_its_own_track_and_two_such_edits_merge_cleanly(project):
    project.git("switch", "-c", "other")
    project.write("data/second", "no")
    project.write("prompts/second.txt", "another")
    project.set_track("second", seed=1)
    assert touched(project, "run") == {"second"}
    project.commit()
    project.git("switch", "main")
    project.dvc("checkout")
    project.edit("params.yaml", "prompt: prompts/first.txt\n", "prompt: prompts/first.txt\n    seed: 2\n")
    assert touched(project, "run") == {"first"}
    project.commit()
    project.git("merge", "other")
    project.take_calls()
    assert states(project) == dict.fromkeys(PAIR, "fresh")
    project.cli("run")
    assert (project.take_calls(), project.git("status", "--porcelain")) == ([], "")
    project.set_params(gates={"first": [{"metric": "pass", "min": 0.5}]}, runner={"concurrency": 2})
    assert touched(project, "run") == set()


def test_plain_dvc_sees_a_key_that_is_added_and_tracks_that_come_and_go(project):
    assert "up to date" in project.dvc("status").out
    project.dvc("exp", "run", "-n", "twice", "-S", "+repeats=2")
    assert (states(project, "twice"), len(project.take_calls())) == (dict.fromkeys(PAIR, "fresh"), 4)
    project.edit("params.yaml", "  second:", "  third:")
    shutil.rmtree(project.path / "results/second")
    assert "dvc.yaml lags behind the tracks" in project.dvc("repro").err
    assert (states(project), len(project.take_calls())) == ({"first": "fresh", "third": "fresh"}, 4)
    project.write("data/second", "no")
    project.dvc("repro")
    assert (states(project), len(project.take_calls())) == ({"first": "fresh", "third": "fresh"}, 4)


def test_a_lock_that_lies_hides_no_edit_and_a_failed_run_leaves_it_alone(project):
    project.write("data/first", "no")
    project.dvc("commit", "-f")
    laundered = project.read("dvc.lock")
    project.set_track("second", code="gone")
    assert "`gone` under `code`" in project.cli("run", "second", code=2).text
    assert project.read("dvc.lock") == laundered
    project.git("checkout", "params.yaml")
    tracks = project.cli("run", "--json").json["tracks"]
    assert [(its["state"], its["metrics"]["pass"]["value"]) for its in tracks.values()] == [
        ("fresh", 0),
        ("fresh", 1),
    ]


def test_an_edit_to_a_matrix_touches_only_the_tracks_that_it_changes(project):
    project.set_params(tracks={})
    shutil.rmtree(project.path / "results/first")
    shutil.rmtree(project.path / "results/second")
    project.set_track("qa", "live", matrix={"model": {"a": "m1", "b": "m2"}})
    project.cli("run", "qa")
    before = yaml.safe_load(project.read("live/dvc.lock"))["stages"]
    project.set_track("qa", "live", matrix={"model": {"new": "m0", "a": "m1", "b": "m3"}})
    project.cli("run", "qa")
    after = yaml.safe_load(project.read("live/dvc.lock"))["stages"]
    assert {name.partition("@")[2] for name in after if after[name] != before.get(name)} == {
        "",
        "qa-new",
        "qa-b",
    }
    project.take_calls()
    project.set_track("qa", "live", repeats=2)
    project.dvc("repro", "live/dvc.yaml:score@qa-a")
    assert states(project) == {"qa-new": "stale", "qa-a": "fresh", "qa-b": "stale"}


def test_of_two_tracks_that_start_together_one_waits(project):
    """The stage that both need goes on until the second process has said that it waits."""
    signal = project.path.parent / "go"
    project.write(
        "slow.py", f"import os, time\nwhile not os.path.exists({str(signal)!r}): time.sleep(0.05)\n"
    )
    stage = f"  slow:\n    cmd: {sys.executable} slow.py && echo > app/made\n    outs: [app/made]\n"
    project.edit("dvc.yaml", "stages:\n", f"stages:\n{stage}")
    command = [sys.executable, "-P", "-m", "evalcite", "run"]
    with (project.path.parent / "said").open("w") as said:
        runs = [
            subprocess.Popen([*command, name], cwd=project.path, stdout=said, stderr=said) for name in PAIR
        ]
    while "Waiting for process" not in project.read("../said") and all(run.poll() is None for run in runs):
        time.sleep(0.1)
    signal.touch()
    assert [run.wait() for run in runs] == [0, 0], project.read("../said")
    assert "Waiting for process" in project.read("../said")
    assert (states(project), len(project.take_calls())) == (dict.fromkeys(PAIR, "fresh"), 4)
    assert "up to date" in project.dvc("status").out
