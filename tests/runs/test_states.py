import json
import re
from dataclasses import replace

import pytest

from evalcite.core.identity import digest
from evalcite.core.run import Run
from evalcite.runs import stored
from evalcite.vcs.tree import WorkTree
from support.prebuilt import built_once
from support.project import Project, numbered_cases


@built_once
def project(folder):
    project = Project.create(folder / "project")
    project.write_lines("suite/corpus/kb.jsonl", [{"id": "k", "text": "old"}])
    project.stages()
    project.commit()
    return project


def status(project, side="workspace", cwd="."):
    return project.cli("status", side, "--json", code=None, cwd=cwd).json["tracks"]["offline"]


def refusal(project, *sides):
    track = project.cli("diff", *sides, "--json", code=3).json["tracks"]["offline"]
    assert list(track) == ["comparable", "differs", "base", "head"]
    return track["differs"]


def edit_suite(project, file, old, new):
    project.edit(f"suite/{file}", old, new)
    project.set_suite(version="1.1.0")


CHANGES = [
    ("model", lambda project: project.set_params(model="m2")),
    ("prompt", lambda project: project.write("prompts/v1.txt", "Reply: {input}")),
    ("seed", lambda project: project.set_params(seed=7)),
    ("sampling", lambda project: project.set_params(sampling={"temperature": 1})),
    ("retries", lambda project: project.set_params(retries=1)),
    ("dataset", lambda project: edit_suite(project, "cases/all.jsonl", "question c01", "query c01")),
    ("dataset", lambda project: edit_suite(project, "corpus/kb.jsonl", "old", "new")),
    ("scoring", lambda project: project.set_suite(version="2", scoring={"refusal_markers": ["no"]})),
]


@pytest.mark.parametrize(("field", "change"), CHANGES)
def test_a_changed_recipe_is_stale_until_rerun_and_then_refused_by_name(project, field, change):
    change(project)
    assert (status(project)["state"], status(project)["changed"]) == ("stale", [field])
    assert refusal(project) == ["stale"]
    project.stages()
    assert refusal(project) == [field]
    text = project.cli("diff", code=3).text
    assert f"not comparable {field} " in text
    assert not any(word in text for word in ("+0.", "-0.", "improved", "regressed", "unchanged"))


def test_a_code_change_is_stale_until_rerun_and_then_gives_a_delta(project):
    project.set_replies({"c01": "wrong"})
    stale = project.commit()
    assert status(project, stale)["changed"] == ["code"]
    project.cli("status", code=1)
    project.stages()
    track = project.cli("diff", "HEAD~1", "--json").json["tracks"]["offline"]
    assert (track["changes"]["pass"]["delta"], track["broke"]) == (pytest.approx(-1 / 6), ["c01"])
    assert refusal(project, stale) == ["stale"]


def test_labels_and_form_change_nothing(project):
    before = status(project)["run"]
    (project.path / "prompts/v1.txt").rename(project.path / "prompts/renamed.txt")
    project.set_params(prompt="prompts/renamed.txt")
    project.set_suite(version="2.0.0")
    project.set_cases(numbered_cases(6)[::-1])
    for name in (
        "app/system.py",
        "prompts/renamed.txt",
        "results/offline/scores.csv",
        "results/offline/run.json",
    ):
        project.write(name, project.read(name).replace("\n", "\r\n"))
    project.write("app/__pycache__/system.pyc", "x")
    assert status(project)["state"] == "fresh"
    tag = project.stages()["tag"]
    assert "p=renamed·d=demo-2.0.0+" in tag
    assert tag.endswith(f"{before[-8:]}]")
    project.cli("diff")


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("metrics.json", '"value": 1.0', '"value": 0.999999'),
        ("metrics.json", '"low": 0.5', '"low": 0.9'),
        ("metrics.json", "{", "<<<<<<< HEAD\n=======\n>>>>>>> other\n{"),
        ("scores.csv", "c01,0,odd,,1", "c01,0,odd,,0"),
        ("strata.csv", "even,pass,1", "even,pass,0.5"),
        ("run.json", '"model": "m1"', '"model": "m2"'),
        ("run.json", '"time": "2', '"time": "1'),
        ("run.json", "{", "["),
    ],
)
def test_a_result_edited_by_hand_is_altered_and_withheld(project, file, old, new):
    project.edit(f"results/offline/{file}", old, new)
    assert status(project)["state"] == "altered"
    assert file in status(project)["fault"]
    assert refusal(project) == ["altered"]
    assert project.cli("show", "--json", code=3).json["tracks"]["offline"]["metrics"] == {}
    assert project.stages()["state"] == status(project)["state"] == "fresh"


def test_scores_that_were_edited_with_every_checksum_redone_do_not_give_the_run_id(project):
    run = stored.read(WorkTree(project.path), "results/offline").run
    forged = stored.encode(Run(run.record, [replace(row, scores={"pass": 0.0}) for row in run.rows]))
    record = json.loads(forged["run.json"]) | {"run": run.id, "digest": run.digest}
    del record["checksum"]
    for name, data in (forged | {"run.json": json.dumps(record | {"checksum": digest(record)})}).items():
        project.write(f"results/offline/{name}", data)
    assert status(project)["fault"] == "the recipe and scores.csv do not give the run id"
    assert refusal(project) == ["altered"]


def test_a_manifest_spliced_by_a_merge_is_not_believed(project):
    old = json.loads(project.read("results/_suite/manifest.json"))
    edit_suite(project, "corpus/kb.jsonl", "old", "new")
    project.cli("freeze")
    new = json.loads(project.read("results/_suite/manifest.json"))
    project.write("results/_suite/manifest.json", json.dumps(old | {"sources": new["sources"]}))
    assert status(project)["changed"] == ["dataset"]


@pytest.mark.parametrize("file", ["offline/run.json", "_suite/manifest.json"])
def test_a_newer_format_is_refused_and_never_overwritten(project, file):
    project.write(
        f"results/{file}", re.sub(r'"format": \d+', '"format": 99', project.read(f"results/{file}"))
    )
    assert "format 99, from a newer evalcite" in project.cli("show", code=2).err
    project.cli("freeze", code=None)
    project.cli("stage", "score", "offline", code=2)
    assert '"format": 99' in project.read(f"results/{file}")


def test_a_run_named_by_its_id_is_never_stale(project):
    first = status(project)["run"]
    project.set_replies({"c01": "wrong"})
    project.stages()
    project.commit()
    assert status(project, first)["state"] == "fresh"
    assert project.cli("diff", first, "--json").json["tracks"]["offline"]["broke"] == ["c01"]


def test_a_live_track_may_lag_unless_it_is_gated(project):
    project.set_track("runtime", "live")
    project.cli("status")
    project.stages("runtime")
    project.commit()
    project.set_track("runtime", "live", model="m2")
    project.cli("status")
    assert project.cli("diff", "--json").json["tracks"]["runtime"]["head"]["state"] == "stale"
    project.set_params(gates={"runtime": [{"metric": "pass", "min": 0.5}]})
    assert project.cli("diff", "--json", code=3).json["tracks"]["runtime"]["differs"] == ["stale"]


def test_a_new_or_gone_track_is_no_refusal(project):
    project.set_params(tracks={})
    project.set_track("second")
    project.stages("second")
    tracks = project.cli("diff", "--json").json["tracks"]
    assert (tracks["second"]["base"], tracks["offline"]["head"]) == (None, None)


def test_history_reads_in_a_clone_of_a_monorepo_from_a_subfolder(tmp_path):
    project = Project.create(tmp_path / "mono", folder="评测 one")
    project.stages()
    project.commit()
    project.set_replies({"c02": "wrong"})
    project.stages()
    project.commit()
    clone = Project(tmp_path / "mono").clone(tmp_path / "clone", "-c", "core.autocrlf=true")
    inside = "评测 one/suite/cases"
    assert [status(clone, side, inside)["state"] for side in ("workspace", "HEAD", "HEAD~1")] == ["fresh"] * 3
    assert clone.cli("diff", "HEAD~1", "--json", cwd=inside).json["tracks"]["offline"]["broke"] == ["c02"]


@pytest.mark.parametrize("side", ["nowhere", "HEAD:../x", "20260101-0000-00000000", "--output=x"])
def test_an_unknown_side_is_bad_input(project, side):
    assert project.cli("show", "--", side, code=2).err.startswith("error: ")
    assert project.git("status", "--porcelain") == ""
