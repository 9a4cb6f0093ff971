"""`turns`, `tools`, `state` and `checks` as a suite's files have them."""

import json

import pytest

CHECKS = """\
from pathlib import Path

def polite(case, response):
    assert "rude" not in response["text"], "it was rude"
    return Path("word.txt").read_text() in response["text"]

"""
TURN = {"input": "q", "key_facts": ["a"]}


def frozen(project):
    project.cli("freeze")
    return json.loads(project.read("results/_suite/cases.jsonl").splitlines()[0])


@pytest.mark.parametrize(
    ("case", "problem"),
    [
        ({"turns": [TURN], "input": "q"}, "both `input` and `turns`"),
        ({"turns": "3"}, "must be a list"),
        ({"turns": [TURN, {"key_facts": "a"}]}, "turn 2: `input` is missing"),
        ({"turns": [{"input": "q", "key_fact": "a"}]}, "Did you mean `key_facts`?"),
        ({"turns": [TURN], "key_facts": "b"}, "both the case and its last turn"),
        ({"turns": ["q", "r"]}, "an empty answer passes"),
        ({"turns": [{"input": "q", "must_cite": True}]}, "turn 1: `must_cite` needs `gold`"),
        ({"turns": [TURN, TURN], "reference": "a"}, "a list of 2 responses"),
        ({"turns": [TURN, TURN], "reference": ["a", "b"]}, "the reference fails (turn 2 broke"),
        ({"turns": [{"input": "q", "tool": "pay"}], "tools": {"forbidden": "pay"}}, "wanted and forbidden"),
        (TURN | {"tools": {"call": ["pay"]}}, "Did you mean `calls`?"),
        (TURN | {"tools": {"calls": [{"name": "pay", "arguments": {}}]}}, "each call must be"),
        (TURN | {"tools": {"allowed": ["find"]}}, "Add `only: true`"),
        (TURN | {"state": "Ohio"}, "write `meta.state`"),
        (TURN | {"check": "polite"}, "Did you mean `checks`?"),
        (TURN | {"checks": "polit"}, "Did you mean `polite`?"),
    ],
)
def test_a_fault_is_named_with_its_place(project, case, problem):
    project.write("suite/scorers.py", CHECKS)
    project.set_cases([{"id": "x", **case}])
    said = project.cli("freeze", code=2).text
    assert problem in said
    assert "all.jsonl:1: case x" in said


def test_a_sheet_holds_the_same_conversation(project):
    turns = ["hi", {"input": "pay", "state": {"paid": True}}]
    project.set_cases([{"id": "x", "turns": turns, "tools": {"calls": ["find", "pay"]}}])
    expected = frozen(project)
    (project.path / "suite/cases/all.jsonl").unlink()
    cell = json.dumps(turns).replace('"', '""')
    project.write("suite/cases/all.csv", f'ID,Turns,Tools\r\nx,"{cell}",find|pay\r\n')
    assert frozen(project) == expected


def test_an_older_suite_keeps_its_own_state_column_and_kept_metric(project):
    project.set_suite(scoring={"rules": 1}, metrics=["pass", "kept"])
    project.write(
        "suite/scorers.py", "def kept(case, response):\n    return case['meta']['state'] == 'Ohio'\n"
    )
    project.set_cases([{"id": "x", "state": "Ohio", **TURN}])
    assert frozen(project)["meta"] == {"state": "Ohio"}
    assert project.stages()["metrics"]["kept"]["value"] == 1


def test_checks_decide_retries_and_are_part_of_the_ruler(project):
    project.write("suite/scorers.py", CHECKS)
    project.write("word.txt", "please")
    project.set_cases([{"id": name, "input": name, "checks": "polite"} for name in "ab"])
    project.set_replies({"a": ["no", "please"], "b": "please, rude one"})
    project.set_params(retries=1)
    assert project.stages()["metrics"]["pass"]["value"] == 0.5
    assert len(project.take_calls()) == 4
    assert "checks: polite gave it was rude" in project.read("results/offline/scores.csv")
    project.commit()
    for name, old, new in (("word.txt", "please", "pleas"), ("suite/scorers.py", "was rude", "was curt")):
        project.git("checkout", ".")
        project.edit(name, old, new)
        if name.startswith("suite"):
            project.set_suite(version="1.1.0")
        project.stages()
        assert project.cli("diff", "--json", code=3).json["tracks"]["offline"]["differs"] == ["scoring"]


@pytest.mark.parametrize(
    ("body", "problem"), [("return 'no'", "must return True or False"), ("1 / 0", "ZeroDivisionError")]
)
def test_a_broken_check_is_no_verdict(project, body, problem):
    project.write("suite/scorers.py", f"def fine(case, response):\n    {body}\n")
    project.set_cases([{"id": "a", "input": "q", "key_facts": "ok", "checks": "fine"}])
    project.cli("freeze")
    project.cli("stage", "run", "offline")
    said = project.cli("stage", "score", "offline", code=2).text
    assert problem in said
    assert "suite/scorers.py:" in said
