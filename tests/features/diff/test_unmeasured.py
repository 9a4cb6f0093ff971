"""Responses that stand on both sides are no evidence that nothing changed."""

import os
from unittest import mock

from support.gates import MARGIN, branch, verdicts
from support.project import numbered_cases
from support.refusals import DIRECTION, offered
from support.running import Running
from support.scored import scored
from support.service import Service, completion


def test_a_lagging_live_track_gets_no_verdict_from_its_one_run(project):
    project.set_params(tracks={})
    project.set_track("service", section="live")
    scored(project, "service")
    project.commit()
    project.set_replies({"c00": "no"})
    for command in (["diff"], ["diff", "--md"], ["gate", "HEAD"], ["gate", "HEAD", "--md"]):
        shown = project.cli(*command)
        assert "the change was not measured" in shown.text and "evalcite run service" in shown.text
        assert not DIRECTION.search(shown.out), shown.out
    assert "evalcite: not measured on service" in project.cli("diff", "--md").out
    assert "unchanged" not in project.cli("log").out
    found = project.cli("diff", "--json").json["tracks"]["service"]
    assert found["comparable"] and found["not_measured_again"]
    assert found["changes"]["pass"] == {
        "delta": 0,
        "low": None,
        "high": None,
        "verdict": "inconclusive",
        "n": 6,
    }
    assert found["strata"]["odd"]["pass"]["verdict"] == "inconclusive"

    project.set_replies({"unused": "no"})
    scored(project, "service")
    assert "not_measured_again" not in project.cli("diff", "--json").json["tracks"]["service"]
    project.set_replies({"c00": "no"})
    assert "evalcite: unchanged on service; stale on service" in project.cli("diff", "--md").out


def test_a_new_scoring_needs_the_responses_that_a_service_gave_the_base(project):
    project.set_params(tracks={})
    project.set_track("service", section="live")
    first = scored(project, "service")
    project.commit()
    project.set_suite(scoring={"answer_match": "exact"}, version="1.1.0")
    scored(project, "service")
    shown = project.cli("diff", "--align")
    assert "not measured" in shown.text and offered(shown) == ["diff", "HEAD", "--align", "--pull"]
    assert offered(project.cli(*offered(shown))) == ["replay", first.id]


def test_aligning_does_not_hide_a_fall_in_the_service_itself(tmp_path):
    def answer_from(first):
        service.answer = lambda _: completion(" ".join(f"ok c{n:02}" for n in range(first, 31)))

    def force(day):
        time = mock.patch("evalcite.execution.collect.now", lambda: f"2026-01-{day:02}T00:00:00Z")
        with time, mock.patch.dict(os.environ, EVALCITE_FORCE="1"):
            return project.stages()["run"]

    def gate(*options, code=0):
        return project.cli("gate", "main", "--align", *options, code=code)

    with Service() as service:
        project = Running.create(tmp_path / "project", 30)
        project.aim(f"openai:{service.url}/v1")
        project.set_params(gates={"offline": [MARGIN, {"metric": "pass", "min": 0.1}]})
        answer_from(0)
        first = force(1)
        project.git("add", "--force", "results")
        branch(project)
        answer_from(12)
        assert (
            "only once it is called again: evalcite run --force offline" in project.cli("gate", "main").text
        )

        project.set_cases(numbered_cases(31))
        project.set_suite(version="1.1.0")
        project.stages()
        assert verdicts(gate("--json")) == ["INCONCLUSIVE"] * 2
        assert "To measure it: evalcite run --force offline" in gate("--strict", code=1).text
        for option in ("--align", "--shared"):
            assert not DIRECTION.search(project.cli("diff", "main", option).out)

        force(2)
        assert verdicts(gate("--json")) == ["INCONCLUSIVE", "PASS"]
        assert verdicts(project.cli(*offered(gate()), "--json", code=1)) == ["FAIL", "PASS"]
        shown = project.cli("diff", "main", "--align")
        assert "1.000 (30/30) 0.613 (19/31)" in shown.text and not DIRECTION.search(shown.out)
        assert len(project.cli(*offered(shown), "--json").json["tracks"]["offline"]["broke"]) == 12
        assert "--shared" in project.cli("cite", "offline", "pass", "--base", "main", "--align", code=3).text

        # Where only golds differ, the base's own responses are scored again.
        project.set_cases([case | {"key_facts": [case["id"]]} for case in numbered_cases(30)])
        project.stages()
        assert verdicts(gate("--json", code=1)) == ["FAIL", "PASS"]

        project.set_cases([case | {"input": "reworded"} for case in numbered_cases(30)])
        project.stages()
        assert offered(gate()) == ["replay", first]

        project.git("checkout", "--quiet", "--force", "main")
        assert project.cli("replay", first, code=1).next == "evalcite run offline --force"
