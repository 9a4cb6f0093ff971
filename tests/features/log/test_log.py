from itertools import pairwise

import pytest

from evalcite.features.log.log import log
from evalcite.vcs.tree import WorkTree
from support.project import numbered_cases
from support.scored import scored, served_by


def publish(project, replies=None, name="offline"):
    if replies is not None:
        project.set_replies(replies)
    return scored(project, name).id, project.commit()


def entries(project, *arguments, name="offline"):
    return project.cli("log", *arguments, "--json").json["tracks"][name]


def test_series_split_at_each_change_of_recipe(project):
    made = [publish(project, {"c00": "no"}), publish(project, {})]
    project.write("README.md", "No result changes here.")
    project.commit()
    project.set_params(model="m2")
    project.set_cases(numbered_cases(8))
    project.set_suite(version="1.1.0")
    made.append(publish(project))
    found = entries(project)
    assert [(entry["run"], entry["commit"]) for entry in found] == made[::-1]
    assert [entry["series"] for entry in found] == [2, 1, 1]
    assert [entry["differs"] for entry in found] == [["dataset", "model"], [], []]
    assert [entry["baseline"] for entry in found] == [None, made[0][0], None]
    assert [bool(entry["changes"]) for entry in found] == [False, True, False]
    assert found[1]["changes"]["pass"]["delta"] == pytest.approx(1 / 6)
    assert found[0]["metrics"] == project.cli("show", "--json").json["tracks"]["offline"]["metrics"]
    shown = project.cli("log")
    assert "1.000 (8/8) no baseline Not comparable with the run before it" in shown.text
    assert "(cases added: 2) model m1 → m2" in shown.text
    assert max(len(line) for line in shown.out.splitlines() if "evalcite diff" not in line) <= 80
    assert len(entries(project, "HEAD~1")) == 2


def test_each_run_of_a_long_series_is_set_against_the_one_before(project):
    failures = [0, 3, 1, 2, 0, 4, 1, 5, 2, 3]
    for count in failures:
        publish(project, {f"c{number:02}": "no" for number in range(count)})
    moves = [entry["changes"]["pass"]["delta"] for entry in entries(project)[-2::-1]]
    assert moves == pytest.approx([(before - after) / 6 for before, after in pairwise(failures)])


def test_a_run_that_reports_no_served_model_does_not_bridge_two_that_do(project):
    for replies in (served_by("march"), {}, served_by("june")):
        publish(project, replies)
    assert [entry["series"] for entry in entries(project)] == [2, 1, 1]


def test_a_reverted_run_and_an_uncommitted_one_come_first(project):
    first, _ = publish(project, {})
    second, _ = publish(project, {"c00": "no"})
    project.git("revert", "--no-edit", "HEAD")
    project.set_replies({"c01": "no"})
    latest = scored(project).id
    found = entries(project)
    assert [entry["run"] for entry in found] == [latest, first, second, first]
    assert found[0]["commit"] is None


def test_an_altered_run_has_no_figures_and_is_no_baseline(project):
    first, _ = publish(project, {"c00": "no"})
    project.edit("results/offline/metrics.json", "0.833", "0.933")
    project.commit()
    publish(project, {})
    newest, altered, _ = entries(project)
    assert (altered["metrics"], altered["series"], newest["baseline"]) == ({}, None, first)
    text = project.cli("log").text
    assert "metrics.json is not as the run wrote it" in text
    assert "0.933" not in text


@pytest.mark.parametrize("altered", [None, 0, 1, 2, 3, 4])
def test_the_newest_runs_are_listed_as_they_are_among_all(project, altered):
    for number, seed in enumerate([1, 2, 2, 3, 3, 3]):
        project.set_params(seed=seed)
        project.set_replies({f"c0{number}": "no"})
        scored(project, "offline")
        if number == altered:
            project.edit("results/offline/metrics.json", "0.833", "0.933")
        project.commit()
    every = log(WorkTree(project.path)).tracks["offline"]
    for most in (1, 2, 3):
        newest = log(WorkTree(project.path), most=most)
        assert newest.histories == [("offline", every[:most], 6 - most)]


def test_a_merge_does_not_repeat_a_run(project):
    project.set_track("probe")
    scored(project, "probe")
    publish(project)
    project.git("switch", "-qc", "side")
    project.set_track("probe", seed=7)
    _, on_side = publish(project, name="probe")
    project.git("switch", "-q", "main")
    _, on_main = publish(project, {"c00": "no"})
    project.git("merge", "-q", "--no-edit", "side")
    for name, commit in (("probe", on_side), ("offline", on_main)):
        assert [entry["commit"] == commit for entry in entries(project, name=name)] == [True, False]


def test_a_run_is_never_set_against_one_from_a_branch_beside_it(project):
    first, _ = publish(project)
    sides = {}
    for name, seed, replies in (("a", 42, {"c00": "no"}), ("b", 7, {}), ("c", 42, {"c01": "no"})):
        project.git("switch", "-qc", name, "main")
        project.set_params(seed=seed)
        sides[name], _ = publish(project, replies)
    for name in "ab":
        project.git("merge", "-q", "--no-commit", "-s", "ours", name)
        sides[f"with {name}"], _ = publish(project, {"c01": "no", name: "merged"})
    found = {
        entry["run"]: (entry["baseline"], entry["series"], entry["differs"]) for entry in entries(project)
    }
    assert found[sides["a"]] == found[sides["c"]] == (first, 1, [])
    assert found[sides["b"]] == (None, 2, ["seed"])
    assert found[sides["with a"]] == (sides["c"], 1, [])
    assert f"The baseline of {sides['a'][-8:]} is {first[-8:]}" in project.cli("log").text


def test_a_shallow_clone_says_that_runs_are_missing(project, tmp_path):
    publish(project, {})
    publish(project, {"c00": "no"})
    assert "git fetch --unshallow" in project.clone(tmp_path / "clone", "--depth=1").cli("log").err


def test_unknown_names_are_errors_and_no_history_is_not(project):
    assert "no runs yet" in project.cli("log").out
    publish(project)
    assert "Did you mean `offline`?" in project.cli("log", "--track", "ofline", code=2).err
    assert "Did you mean `pass`?" in project.cli("log", "--metric", "pas", code=2).err
    assert "not a revision" in project.cli("log", "nowhere", code=2).err
