"""`matrix` on a track: the tracks that it makes, and their stages, states and gates."""

import pytest
import yaml

from evalcite.features.run.dvc_yaml.rewrite import rewritten_pipelines
from evalcite.features.run.track_inputs import TrackInputs
from evalcite.project.params.read import read_params
from evalcite.vcs.tree import WorkTree
from support.tables import ranks


def tracks(project):
    return read_params(WorkTree(project.path)).tracks


def rewrite(project):
    for file, data in rewritten_pipelines(TrackInputs(WorkTree(project.path))).items():
        project.write(file, data)


def test_it_makes_a_track_of_one_kind_for_each_combination(project):
    project.write("prompts/v2.txt", "Say: {input}\n")
    project.set_track(
        "qa", matrix={"model": ["a", "org/b-1.5"], "prompt": ["prompts/v1.txt", "prompts/v2.txt"]}
    )
    assert {name: (own.kind, own.model, own.prompt.label) for name, own in tracks(project).items()} == {
        "offline": ("offline", "m1", "v1"),
        "qa-a-v1": ("qa", "a", "v1"),
        "qa-a-v2": ("qa", "a", "v2"),
        "qa-org-b-1-5-v1": ("qa", "org/b-1.5", "v1"),
        "qa-org-b-1-5-v2": ("qa", "org/b-1.5", "v2"),
    }


def test_a_mapping_names_the_values(project):
    project.set_track("qa", "live", kind="k", matrix={"sampling": {"cold": {"temperature": 0}}, "seed": [1]})
    made = tracks(project)["qa-cold-1"]
    assert (made.kind, made.live, made.sampling, made.seed) == ("k", True, {"temperature": 0}, 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"matrix": ["a"]}, "must list the values of a setting"),
        ({"matrix": {"model": []}}, "needs values that have names"),
        ({"matrix": {"sampling": [{"temperature": 0}]}}, "needs values that have names"),
        ({"matrix": {"target": ["a"]}}, "cannot vary `target`"),
        ({"matrix": {"model": ["a"]}, "model": "b"}, "Keep one"),
        ({"matrix": {"model": ["a.b", "a/b"]}}, "a track `qa-a-b` twice"),
        ({"matrix": {"model": ["a" * 70]}}, "more than 64 characters"),
        ({"matrix": {"model": ["taken"]}}, "two tracks are named `qa-taken`"),
        ({"matrix": {"model": ["a", "b"], "prompt": ["prompts/v9.txt"]}}, "no prompt file `prompts/v9.txt`"),
        ({"matrx": {"model": ["a"]}}, "Did you mean `matrix`?"),
    ],
)
def test_a_bad_matrix_is_named_once_with_its_line(project, settings, message):
    project.set_track("qa-taken")
    project.set_track("qa", **settings)
    said = project.cli("status", code=2).text
    assert said.count(message) == 1
    assert "params.yaml:" in said


def test_gates_under_its_name_hold_for_each_track(project):
    project.set_params(tracks={}, gates={"qa": [{"metric": "pass", "min": 0.3}]})
    project.set_track("qa", matrix={"model": ["a", "b"]})
    project.set_replies({f"b/c0{n}": "no" for n in range(6)})
    project.stages("qa-a", "qa-b")
    assert project.cli("gate", "--json", code=1).json["gated"] == {"qa-a": "PASS", "qa-b": "FAIL"}
    assert "Name one of its tracks: qa-a, qa-b" in project.cli("stage", "plan", "qa", code=2).text


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_its_stages_come_and_go_with_it(project, ending):
    project.with_dvc().edit("dvc.yaml", "foreach: ${tracks}", "foreach: ${tracks} # mine")
    project.write("dvc.yaml", project.read("dvc.yaml").replace("\n", ending))
    before = {
        name: (project.path / name).read_bytes() for name in ("params.yaml", "dvc.yaml", "live/dvc.yaml")
    }
    for models in (["a", "b", "c"], ["a"]):
        project.set_track("qa", matrix={"model": models})
        project.set_track("123", "live", matrix={"model": models})
        rewrite(project)
        stages = yaml.safe_load(project.read("dvc.yaml"))["stages"]
        assert [list(stages[name]["foreach"]) for name in ("plan", "run", "score")] == [
            ["offline", *(f"qa-{model}" for model in models)]
        ] * 3
        assert not rewritten_pipelines(TrackInputs(WorkTree(project.path)))
    project.write("params.yaml", before["params.yaml"])
    rewrite(project)
    assert {name: (project.path / name).read_bytes() for name in before} == before


def test_run_and_then_plain_dvc_work_on_its_tracks(project):
    project.with_dvc().set_track("qa", matrix={"model": ["a", "b"]})
    assert list(project.cli("run", "qa", "--json").json["tracks"]) == ["qa-a", "qa-b"]
    assert len(project.take_calls()) == 12
    assert ranks(project) == {"qa-a": [1, 2], "qa-b": [1, 2]}
    project.set_replies({"b/c00": "no"})
    assert project.cli("status", "--json", code=1).json["tracks"]["qa-b"]["state"] == "stale"
    assert "evalcite run qa-b" in project.cli("table", "--metric", "pass").text
    project.dvc("repro", "score@qa-b")
    assert project.cli("show", "workspace:qa-b", "--json").json["tracks"]["qa-b"]["state"] == "fresh"
