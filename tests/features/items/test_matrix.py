import csv
import io
import shutil

import pytest

from support.project import Project, numbered_cases


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Models m1 and m2 in history, and m3 in the workspace. Each fails one more case than the next."""
    project = Project.create(tmp_path_factory.mktemp("matrix") / "project", cases=4)
    project.set_replies({"m1/c00": "no", "m1/c01": "raise", "m2/c00": "no"})
    project.set_params(runner={"max_errors": 0.5})
    for model in ("m1", "m2", "m3"):
        project.commit()
        project.set_params(model=model)
        project.stages()
    return project


@pytest.fixture
def project(history, tmp_path):
    return Project(shutil.copytree(history.path, tmp_path / "copy"))


def rows(result):
    return {
        row[0]: "".join(cell or "." for cell in row[1:])
        for row in list(csv.reader(io.StringIO(result.out)))[1:]
    }


def test_history_and_the_workspace_give_a_row_for_each_run(project):
    assert rows(project.cli("items", "matrix", "offline")) == {"m1": "0011", "m2": "0111", "m3": "1111"}
    project.commit()
    built = project.cli("items", "matrix", "--track", "offline", "-o", "m.csv", "--json").json
    assert built["models"]["m1"]["cells"] == [0, 0, 1, 1]
    assert built["models"]["m3"]["run"] in project.read("m.models.csv")
    stats = project.cli("items", "stats", "m.csv", "--json").json
    assert stats["matrix"] == built["matrix"]
    assert list(stats["scopes"]) == ["even", "odd"]
    assert stats["retire"] == ["c02", "c03"]

    project.edit("m.models.csv", "run\n", "run,family\n")
    assert "would be overwritten" in project.cli("items", "matrix", "-o", "m.csv", code=2).err
    assert "family" in project.read("m.models.csv")
    assert "Did you mean `offline`?" in project.cli("items", "matrix", "ofline", code=2).err
    assert "Did you mean `pass`?" in project.cli("items", "matrix", "--metric", "pas", code=2).err


def test_runs_on_another_ruler_are_refused_with_a_way_forward(project):
    project.commit()
    project.set_cases(numbered_cases(5))
    project.set_suite(version="1.1.0")
    project.stages()
    refused = project.cli("items", "matrix", "-o", "m.csv", code=3)
    assert "differ in dataset" in refused.err
    assert not (project.path / "m.csv").exists()
    assert list(rows(project.cli("items", "matrix", *refused.err.split()[-2:]))) == ["m1", "m2", "m3"]


def test_an_altered_run_is_left_out_aloud(project):
    project.edit("results/offline/scores.csv", "c03,0,odd,,1", "c03,0,odd,,0")
    result = project.cli("items", "matrix")
    assert list(rows(result)) == ["m1", "m2"]
    assert "is altered" in result.err


def test_tracks_of_one_kind_share_a_matrix_and_names_come_back_whole(tmp_path):
    project = Project.create(tmp_path / "project")
    project.set_cases(
        [{"id": name, "input": name, "key_facts": [f"ok {name}"]} for name in ("=a", "b,c", "-1")]
    )
    project.set_replies({"m2/=a": "no"})
    project.set_track("other", kind="offline", model="m2")
    project.set_track("again", kind="offline", seed=7)
    project.stages("offline", "other", "again")
    built = project.cli("items", "matrix", "-o", "m.csv", "--json").json
    assert [name.partition("@")[0] for name in built["models"]] == ["m1", "m1", "m2"]
    assert project.read("m.csv").startswith("model,'-1,'=a,")
    assert project.cli("items", "stats", "m.csv", "--json").json["matrix"] == built["matrix"]


def test_a_case_passes_only_when_every_repeat_does(tmp_path):
    project = Project.create(tmp_path / "project", cases=3)
    project.edit(
        "app/system.py",
        "    return reply",
        '    return "no" if run["repeat"] and case["id"] == "c01" else reply',
    )
    project.set_params(repeats=2)
    project.stages()
    assert rows(project.cli("items", "matrix")) == {"m1": "101"}


def test_imported_tracks_share_a_matrix_once_they_are_of_one_kind(repo):
    def bring(model, passes, *options):
        repo.write("r.csv", "id,pass\n" + "".join(f"q{n},{cell}\n" for n, cell in enumerate(passes)))
        recipe = ["--model", model, "--prompt", "none", "--dataset", "quiz", "--seed", "none"]
        repo.cli("import", "csv", "r.csv", "--track", model, *recipe, *options)

    bring("a", "101")
    bring("b", "001")
    assert "--kind" in repo.cli("items", "matrix", code=3).err
    bring("b", "001", "--kind", "a")
    assert rows(repo.cli("items", "matrix")) == {"a": "101", "b": "001"}


def test_the_statistics_of_a_corpus_metric_are_not_offered_as_metrics(tmp_path):
    project = Project.create(tmp_path / "project")
    project.set_cases([{"id": "c", "input": "q", "answer": "ok c"}])
    project.set_suite(metrics=["pass", "bleu"])
    project.stages()
    said = project.cli("items", "matrix", "--metric", "length of bleu", code=2).text
    assert "Choose from: bleu, pass." in said


def test_a_folder_without_runs_is_told_how_to_get_some(folder):
    assert "evalcite import" in folder.cli("items", "matrix", code=2).err
