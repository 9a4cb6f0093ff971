"""A scorer's files are part of its definition, and a scorer that moves by itself is found out."""

import pytest

from support.gates import MARGIN, branch, verdicts, wrong
from support.inputs import passed, state, status, with_scorer
from support.project import Project

GATES = [MARGIN | {"metric": "judged"}, {"metric": "judged", "min": 0.8}]


@pytest.fixture
def project(tmp_path):
    project = Project.create(tmp_path / "project", 40)
    project.set_params(gates={"offline": GATES})
    return project


@pytest.fixture
def drifted(project, monkeypatch):
    """The scorer asks something outside the repository, which has turned against ten replies."""
    with_scorer(project, "case['id'] >= os.environ.get('LEAST', '')", "import os")
    project.stages()
    branch(project)
    monkeypatch.setenv("LEAST", "c10")
    project.write("app/notes.txt", "a harmless change")
    project.stages()
    project.commit()
    return project


@pytest.mark.parametrize(
    ("path", "head", "body"),
    [
        ("prompts/judge.txt", "", "'lenient' in open('prompts/judge.txt').read()"),
        ("rubrics/a.txt", "RUBRIC = open('rubrics/a.txt').read()", "'lenient' in RUBRIC"),
        ("grading.py", "import grading", "grading.MODE == 'lenient'"),
    ],
)
def test_an_edited_rubric_is_another_scoring_and_calls_nothing(project, path, head, body):
    project.write(path, "MODE = 'strict'")
    with_scorer(project, body, head)
    project.with_dvc().cli("run")
    project.commit()
    project.take_calls()
    project.write(path, "MODE = 'lenient'")
    assert (status(project)["changed"], status(project)["causes"]) == (["scoring"], [path])
    project.dvc("repro")
    assert (state(project), passed(project, "judged")) == ("fresh", 1)
    assert f"defined differently: judged; files differ: {path}" in project.cli("diff", code=3).text
    aligned = project.cli("diff", "--align", "--json").json["tracks"]["offline"]
    assert aligned["changes"]["judged"]["delta"] == 0
    causes = project.cli("explain", "HEAD", "workspace", "--json").json["metrics"]["judged"]["causes"]
    assert list(causes) == ["rescored"]
    assert project.take_calls() == []
    assert project.cli("replay", "HEAD", "--json").json["verdict"] == "identical"


def test_other_scores_for_the_same_replies_are_charged_to_the_scorer_even_without_the_responses(
    drifted, tmp_path
):
    for project, base in ((drifted, "main"), (drifted.clone(tmp_path / "clone"), "origin/main")):
        said = project.cli("diff", base, code=3).text
        assert "the scorer moved: judged gave other scores to the same replies (10: c00" in said
        assert verdicts(project.cli("gate", base, "--json", code=3)) == ["REFUSED", "REFUSED"]
        gap = project.cli("explain", base, "workspace", "--json").json["metrics"]["judged"]
        assert (list(gap["causes"]), gap["semantics"], gap["capability"]) == (["scorer"], -0.25, 0)
    assert "so the scorer moved" in drifted.cli("replay", "main", code=1).text
    assert [entry["series"] for entry in drifted.cli("log", "--json").json["tracks"]["offline"]] == [2, 1]


def test_aligning_scores_both_sides_by_todays_scorer(drifted):
    drifted.set_replies(wrong(1, start=20))
    drifted.stages()
    changes = drifted.cli("diff", "main", "--align", "--json").json["tracks"]["offline"]["changes"]
    assert (changes["judged"]["delta"], changes["pass"]["delta"]) == (0, -1 / 40)


def test_a_scorer_that_stays_flaky_is_named_with_what_to_do(project):
    with_scorer(project, "secrets.randbelow(2)", "import secrets")
    project.stages()
    project.commit()
    project.write("app/notes.txt", "a harmless change")
    project.stages()
    assert "Make the scorer deterministic" in project.cli("diff", "--align", code=3).text


def test_other_scores_for_other_replies_are_the_systems(project):
    with_scorer(project, "response['text'].startswith('ok')")
    project.stages()
    branch(project)
    project.set_replies(wrong(20))
    project.stages()
    assert verdicts(project.cli("gate", "main", "--json", code=1)) == ["FAIL", "FAIL"]


def test_a_scorer_of_latency_may_score_one_reply_in_two_ways(project):
    with_scorer(project, "1 / (1 + 1000 * response['latency'])")
    project.stages()
    project.commit()
    project.write("app/notes.txt", "a harmless change")
    project.stages()
    assert project.cli("diff", "--json").json["tracks"]["offline"]["comparable"]


def test_a_file_that_a_scorer_looked_for_is_another_scoring_once_it_appears(project):
    with_scorer(project, "not os.path.exists('strict.txt')", "import os")
    project.with_dvc().cli("run")
    project.commit()
    project.write("strict.txt", "")
    assert (status(project)["changed"], status(project)["causes"]) == (["scoring"], ["strict.txt"])
    project.dvc("repro")
    assert (state(project), passed(project, "judged")) == ("fresh", 0)
    assert "files differ: strict.txt" in project.cli("diff", code=3).text
