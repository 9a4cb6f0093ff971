"""A suite that 0.1.0 froze stays on rules 1 until it opts in."""

import json

import pytest

from support.releases import check_out

MANIFEST = "results/_suite/manifest.json"


@pytest.fixture
def old(repo):
    return check_out("0.1.0", repo)


def rules_of(repo):
    return json.loads(repo.read(MANIFEST))["scoring"]["pass"]["version"]


@pytest.mark.parametrize("manifest", ["kept", "deleted", "conflicted", "deleted in a commit"])
def test_freezing_again_gives_the_same_manifest(old, manifest):
    before = old.read(MANIFEST)
    if manifest == "conflicted":
        old.write(MANIFEST, f"<<<<<<< ours\n{before}=======\n")
    elif manifest != "kept":
        (old.path / MANIFEST).unlink()
    if manifest == "deleted in a commit":
        old.commit()
    old.cli("freeze")
    assert old.read(MANIFEST) == before


def test_new_cases_and_a_new_name_leave_the_rules_alone(old):
    old.write("suite/cases/new.csv", "id,input,answer\nnew,How many?,7\n")
    old.edit("suite/suite.yaml", "name: starter", "name: helpdesk")
    old.cli("freeze")
    assert rules_of(old) == 1


@pytest.mark.parametrize("word", ["工会", "Debian 软件包"])
def test_a_word_of_gbk_is_read_as_it_was(old, word):
    old.write("suite/cases/new.csv", f"id,input,answer\nnew,Which one?,{word}\n".encode("gbk"))
    old.edit("suite/suite.yaml", "\nversion: 0.", "\nversion: 1.")
    assert "was read as gb18030" in old.cli("freeze").text
    assert word in old.read("results/_suite/cases.jsonl")


def test_a_new_suite_is_on_rules_2_and_stays_there(project):
    for _ in range(2):
        project.cli("freeze")
        assert rules_of(project) == 2
        project.commit()


@pytest.mark.parametrize(
    ("option", "remedy"),
    [
        ("extract: 'FINAL: (.*)'", "Put `rules: 2` under `scoring`"),
        ("answer_match: math", "Put `rules: 2` under `scoring`"),
        ("rules: 3", "upgrade evalcite"),
        ("rules: true", "Write 2"),
        ("extract: 'FINAL: (.*'", "not a regular expression"),
        ("extract: [a]", "must be text"),
    ],
)
def test_a_bad_option_is_refused_with_its_line_and_remedy(old, option, remedy):
    old.edit("suite/suite.yaml", "scoring:\n", f"scoring:\n  {option}\n")
    refusal = old.cli("freeze", code=2).text
    assert "suite/suite.yaml:6" in refusal
    assert remedy in refusal


def test_opting_in_rescores_and_calls_nothing(project):
    project.set_suite(scoring={"rules": 1})
    project.set_replies({name: f"<think>ok {name}?</think>No." for name in ("c00", "c01")})
    before = project.with_dvc().cli("run", "--json")
    assert before.json["tracks"]["offline"]["metrics"]["pass"]["value"] == 1
    assert "On rules 2, 2 of 6 verdicts would differ. To opt in" in before.text
    project.commit()
    assert project.cli("replay", "HEAD:offline", "--json").json["verdict"] == "identical"
    project.take_calls()
    project.set_suite(scoring={"rules": 2}, version="1.1.0")
    after = project.cli("run", "--json")
    assert after.json["tracks"]["offline"]["metrics"]["pass"]["value"] == pytest.approx(4 / 6)
    assert "would differ" not in after.text
    assert project.cli("diff", "--json", code=3).json["tracks"]["offline"]["differs"] == ["scoring"]
    aligned = project.cli("diff", "--align", "--json").json["tracks"]["offline"]
    assert aligned["changes"]["pass"]["verdict"] == "unchanged"
    assert project.take_calls() == []


def test_there_is_no_warning_while_no_verdict_would_differ(old):
    assert "rules" not in old.cli("stage", "score", "retrying").err


def test_the_warning_covers_retries_and_the_suites_own_scorers(project):
    project.set_suite(scoring={"rules": 1}, metrics=["pass", "short"])
    project.write("suite/scorers.py", "def short(case, response):\n    return len(response['text']) < 9\n")
    project.set_cases({"id": name, "input": name, "answer": "7"} for name in "abc")
    project.set_replies({"a": ["7 [1]", "8"], "b": ["7 [1]", "7"], "c": "<think>Hm.</think>7"})
    project.set_track("offline", retries=1)
    project.stages()
    warning = project.cli("stage", "score", "offline").text
    assert (
        "1 of 3 verdicts would differ, and its own scorers would no longer see the reasoning in 1" in warning
    )


def test_rules_1_count_cut_off_replies_without_changing_a_score(project):
    project.set_suite(scoring={"rules": 1})
    project.set_cases([{"id": "a", "input": "Half of 14?", "answer": "14"}])
    project.set_replies({"a": {"text": "Take 14 and", "finish_reason": "length"}})
    track = project.stages()
    assert (track["metrics"]["pass"]["value"], track["replies"]["cut_off"]) == (1, 1)
