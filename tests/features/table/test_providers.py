"""Models that are each served at an address of their own."""

import pytest

from support.project import numbered_cases
from support.service import Service, completion


@pytest.fixture
def tracks(project):
    project.set_cases([{"id": case["id"], "input": "?", "answer": "ok"} for case in numbered_cases(12)])
    project.set_suite(metrics=["pass"])
    with Service() as good, Service() as bad:
        good.always(completion("ok"))
        bad.always(completion("no"))
        same = {"kind": "qa", "code": "prompts"}
        yield {
            "good": same | {"model": "a", "target": f"openai:{good.url}/v1", "api_key_env": "none"},
            "bad": same | {"model": "b", "target": f"openai:{bad.url}/v1", "headers": {"x-team": "b"}},
            "told": same | {"model": "c", "target": f"openai:{bad.url}/v1", "request": {"top_k": 1}},
        }


def test_the_address_goes_with_the_model_and_the_request_does_not(project, tracks):
    project.set_params(tracks=tracks)
    assert "Start with `evalcite run " in project.cli("table", code=2).text
    project.stages(*tracks)
    found = project.cli("table", "--json").json
    assert {name: row["rank"] for name, row in found["rows"].items()} == {
        "good": [1, 1],
        "bad": [2, 2],
        "told": None,
    }
    assert (found["metrics"], found["apart"]["told"]["differs"]) == ({"qa": "pass"}, ["code"])
    assert "served at different addresses" in project.cli("table", "-o", "table.md").text
    project.cli("audit", "table.md", "--strict")
    assert "--vary model" in project.cli("diff", "workspace:bad", "workspace:good", code=3).text
    project.cli("diff", "workspace:bad", "workspace:good", "--vary", "model")


def test_a_run_from_before_addresses_were_told_apart_only_needs_scoring(project, tracks, monkeypatch):
    project.set_params(tracks=tracks)
    with monkeypatch.context() as older:
        older.setattr("evalcite.execution.score.client_hash", lambda *_: None)
        project.stages("good", "bad")
    before = project.cli("table", "--json").json
    for track in ("good", "bad"):
        project.cli("stage", "score", track)
    after = project.cli("table", "--json").json
    assert (len(before["apart"]), after["apart"]) == (1, {})
    assert before["rows"]["bad"]["overall"]["run"] == after["rows"]["bad"]["overall"]["run"]


def test_one_model_at_two_addresses_is_no_experiment_on_its_prompt(project, tracks):
    project.set_params(tracks={"good": tracks["good"], "bad": tracks["bad"] | {"model": "a", "prompt": "v2"}})
    project.stages("good", "bad")
    found = project.cli("diff", "workspace:bad", "workspace:good", "--vary", "prompt", "--json", code=3).json
    assert found["tracks"]["good"]["differs"] == ["code"]
