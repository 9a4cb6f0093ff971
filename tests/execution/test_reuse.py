"""Only new calls are made, and no response is mixed in that another system may have given."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest

import evalcite
from evalcite.core.clock import stored_time
from support.judging import Judged, replies
from support.project import numbered_cases
from support.service import Reply, correct

RESPONSES = "results/offline/responses.jsonl"


@pytest.fixture
def served(project, service):
    project.aim(service.url, runner={"max_errors": 1, "resends": 0})
    return project


def called(service):
    return sorted(request.case for request in service.take())


def rerun(project, service, cases):
    """The cases that are called once the suite has so many, and the run."""
    service.take()
    project.set_cases(numbered_cases(cases))
    track = project.stages()
    return called(service), track


def by_model(choose):
    return lambda request: {"text": correct(request), "model": choose(request.case)}


def dry(project, *options):
    return project.cli("run", "--dry-run", "--json", *options).json


def time_of(project):
    return json.loads(project.read("results/offline/run.json"))["time"]


def age(project, days):
    """Move every stored time back."""

    def earlier(found):
        return stored_time(datetime.fromisoformat(found[0]) - timedelta(days=days))

    project.write(RESPONSES, re.sub(r"\d{4}-\d\d-\d\dT[\d:]{8}Z", earlier, project.read(RESPONSES)))


def test_three_cases_more_than_two_thousand_are_three_calls_and_the_forced_runs_digest(project, monkeypatch):
    project.set_cases(numbered_cases(2000))
    project.set_replies({"c07": "no", "c2001": "no"})
    project.stages()
    then = time_of(project)
    project.take_calls()
    project.set_cases(numbered_cases(2003))
    expected = dry(project)["tracks"]["offline"]
    assert (expected["calls"], expected["reused"], project.take_calls()) == (3, 2000, [])
    track, scores = project.stages(), project.scores()
    assert project.take_calls() == [[f"c{number}", 0, 0] for number in (2000, 2001, 2002)]
    assert track["origin"]["reused"] == {"responses": 2000, "of": 2003, "oldest": then, "newest": then}
    assert f"2000 of 2003 responses were reused from earlier runs, the oldest from {then[:10]}" in (
        project.cli("show").text
    )

    monkeypatch.setenv("EVALCITE_FORCE", "1")
    again = project.stages()
    assert (len(project.take_calls()), again["run"], project.scores()) == (2003, track["run"], scores)
    assert "reused" not in again["origin"]


def test_another_served_model_has_everything_called_again_and_nothing_twice(served, service):
    service.answer = lambda request: (
        Reply(status=400) if request.case == "c03" else by_model(lambda _: "a")(request)
    )
    served.stages()
    service.answer = by_model(lambda _: "b")
    cases, track = rerun(served, service, 7)
    assert (cases, track["recipe"]["served_model"]) == ([f"c0{number}" for number in range(7)], "b")
    assert "reused" not in track["origin"]


def test_a_system_that_chooses_its_model_by_the_case_costs_one_call_for_each_unseen_model(served, service):
    service.answer = by_model(lambda case: "large" if case in ("c01", "c04") else "small")
    served.stages()
    assert rerun(served, service, 7)[0] == ["c01", "c06"]
    service.answer = by_model(lambda case: "large-2" if case in ("c01", "c04") else "small")
    cases, track = rerun(served, service, 8)
    assert (cases, track["recipe"]["served_model"]) == (["c01", "c04", "c07"], ["large-2", "small"])


def test_a_stopped_run_is_not_finished_by_another_model(served, service):
    served.aim(service.url, runner={"concurrency": 1})
    service.answer = lambda request: (
        Reply(status=401) if request.case == "c03" else by_model(lambda _: "a")(request)
    )
    served.call(code=2)
    service.answer = by_model(lambda _: "b")
    assert served.stages()["recipe"]["served_model"] == "b"


def test_a_live_tracks_responses_keep_their_own_age_and_are_not_mixed_in_after_thirty_days(served, service):
    served.set_params(tracks={}, live={"offline": {"target": service.url, "code": "prompts"}})
    served.stages()
    age(served, 20)
    assert rerun(served, service, 7)[0] == ["c06"]
    age(served, 11)
    served.set_cases(numbered_cases(8))
    assert dry(served, "offline")["calls"] == 7
    cases, track = rerun(served, service, 8)
    assert cases == ["c00", "c01", "c02", "c03", "c04", "c05", "c07"]
    assert track["origin"]["reused"]["responses"] == 1

    age(served, 40)  # With nothing new beside them they are still one run, of that date.
    cases, track = rerun(served, service, 5)
    assert (cases, time_of(served)[:10]) == ([], str((datetime.now(UTC) - timedelta(days=40)).date()))


@pytest.mark.parametrize(
    ("lang", "words"), [("en", "reused = 6/7, oldest = "), ("zh", "沿用 = 6/7，最早 = ")]
)
def test_a_footnote_says_that_responses_are_older_than_its_date(served, service, lang, words):
    served.stages()
    rerun(served, service, 7)
    assert words not in served.cli("show", "--lang", lang).text
    rerun(served, service, 6)
    age(served, 20)
    oldest = rerun(served, service, 7)[1]["origin"]["reused"]["oldest"][:10]
    cited = served.cli("cite", "offline", "pass", "--lang", lang).out
    assert f"{words}{oldest}" in cited
    for text, code in (
        (cited, 0),
        (cited.replace(f"{words}{oldest}", ""), 1),
        (cited.replace(oldest, "2020-01-01"), 1),
    ):
        served.write("README.md", text)
        assert ("footnote-edited" in served.cli("audit", "README.md", code=code).text) == bool(code)


def test_the_systems_own_errors_stand_and_calls_that_never_got_through_are_made(served, service):
    statuses = {"c01": 400, "c02": 503, "c03": 429}
    service.answer = lambda request: Reply(correct(request), statuses.get(request.case, 200))
    served.stages()
    service.answer = correct
    cases, track = rerun(served, service, 7)
    assert (cases, track["metrics"]["pass"]["errors"]) == (["c02", "c03", "c06"], 1)


def test_a_raised_timeout_calls_what_timed_out_and_a_lowered_one_keeps_no_slower_reply(served, service):
    service.answer = lambda request: service.hang() if request.case == "c02" else correct(request)
    served.outcomes_with_one_hang()
    served.set_params(timeout=100)
    service.answer = correct
    assert rerun(served, service, 6)[0] == ["c02"]
    served.set_params(timeout=50)
    assert rerun(served, service, 6)[0] == []
    served.write(RESPONSES, re.sub(r'"latency":[^,]+', '"latency":45', served.read(RESPONSES), count=1))
    served.set_params(timeout=40)
    assert len(rerun(served, service, 6)[0]) == 6


def test_a_stopped_run_is_taken_over_after_an_edit_and_a_forced_one_stays_forced(
    served, service, monkeypatch
):
    def stop_at(case, text):
        service.answer = lambda request: Reply(status=401) if request.case == case else text
        served.call(code=2)
        service.always("last")

    served.aim(service.url, runner={"concurrency": 1})
    stop_at("c04", "first")
    served.set_params(timeout=100)
    cases = numbered_cases(7)
    served.set_cases([cases[0] | {"input": "edited"}, *cases[1:]])
    assert dry(served)["calls"] == 4
    served.stages()
    assert list(served.outcomes().values()) == ["last", *["first"] * 3, *["last"] * 3]
    assert served.journals() == []

    served.set_cases(numbered_cases(8))
    with monkeypatch.context() as patch:
        patch.setenv("EVALCITE_FORCE", "1")
        stop_at("c02", "forced")
    assert dry(served)["calls"] == 6
    assert rerun(served, service, 9)[0] == [f"c0{number}" for number in range(2, 9)]


@pytest.mark.parametrize(
    ("reads", "edit"),
    [
        ("suite/cases/all.jsonl", lambda project: None),
        ("params.yaml", lambda project: project.set_params(timeout=100)),
        ("ignored.txt", lambda project: (project.path / "ignored.txt").unlink()),
    ],
)
def test_a_system_that_read_what_has_changed_is_called_on_every_case(project, reads, edit):
    project.write(".gitignore", "ignored.txt\n")
    project.write("ignored.txt", "local")
    project.edit(
        "app/system.py", "REPLIES =", f"Path({reads!r}).exists() and open({reads!r}).read()\nREPLIES ="
    )
    project.stages()
    project.take_calls()
    edit(project)
    project.set_cases(numbered_cases(7))
    project.stages()
    assert len(project.take_calls()) == 7


def test_responses_of_an_unwatched_run_are_not_mixed_in_if_the_system_reads_more_than_its_code(project):
    project.write("data/faq.txt", "old")
    project.edit("app/system.py", "REPLIES =", "open('data/faq.txt').read()\nREPLIES =")
    project.cli("freeze")
    project.cli("stage", "plan", "offline")
    project.call()
    plan = json.loads(project.read("results/offline/plan.json"))
    header = {"format": plan.pop("format"), "plan": plan, "time": "2026-01-01T00:00:00Z", "environment": {}}
    project.write_lines(
        RESPONSES, [header, *(it | {"asked": ""} for it in project.attempts())]
    )  # As 0.1.0 did.
    project.cli("stage", "score", "offline")
    unwatched = project.read(RESPONSES)
    project.take_calls()
    project.write("data/faq.txt", "new")
    project.set_cases(numbered_cases(7))
    assert "uses data/faq.txt, which the older run did not record" in project.call().err
    assert len(project.take_calls()) == 7
    assert project.cli("stage", "score", "offline", "--json").json["tracks"]["offline"]["unwatched"] == []

    project.write(f".evalcite/backups/offline/{RESPONSES}", unwatched)
    project.set_cases(numbered_cases(6))
    project.write("data/faq.txt", "newer")
    assert dry(project)["calls"] == 6


def test_responses_made_with_another_version_of_a_library_are_not_mixed_in(project):
    project.edit("app/system.py", "import os", "import os, yaml")
    project.stages()
    project.take_calls()
    project.write(
        RESPONSES, re.sub(r'"PyYAML":"[^"]+"', '"PyYAML":"1.0"', project.read(RESPONSES), flags=re.I)
    )
    project.set_cases(numbered_cases(7))
    assert "PyYAML 1.0 → " in project.call().err
    assert len(project.take_calls()) == 7


def test_a_kill_before_dvc_has_recorded_the_new_calls_repeats_none(served, service, monkeypatch):
    served.stages()
    served.set_cases(numbered_cases(7))
    monkeypatch.setenv("DVC_STAGE", "run@offline")
    monkeypatch.setenv("EVALCITE_QUIET", "1")
    service.take()
    served.call()
    served.call()
    assert called(service) == ["c06"]


def test_a_new_case_does_not_hide_how_often_the_others_were_run(served, service):
    served.call()
    served.call()
    assert rerun(served, service, 7)[1]["origin"]["tries"] == 2


def test_a_dry_run_prices_the_system_and_its_judge_and_calls_neither(project, service):
    project = Judged(project.path).judge_by(service)
    used = {"usage": {"input_tokens": 1000, "output_tokens": 100}}
    project.set_replies({case["id"]: {"text": f"ok {case['id']}", **used} for case in numbered_cases(9)})
    project.set_track("offline", price={"input": 1, "output": 10})
    text = project.cli("run", "--dry-run").text
    assert "No run of offline has reported its tokens" in text
    assert "No price for offline, judge of good" in text
    assert (dry(project)["calls"], dry(project)["cost"], project.take_calls()) == (12, None, [])

    first = project.stages()["run"]
    project.set_judge(price={"input": 100, "output": 1000})
    assert dry(project)["calls"] == 0
    project.cli("freeze")
    assert project.cli("stage", "score", "offline", "--json").json["tracks"]["offline"]["run"] == first
    project.take_calls(), service.take()
    project.set_cases(numbered_cases(9))
    found = dry(project)
    assert found["tracks"]["offline"] == {
        "calls": 3,
        "reused": 6,
        "most_calls": 3,
        "cost": 0.006,
        "upstream": [],
        "judges": {"good": {"calls": 3, "reused": 6, "cost": 0.0081}},
    }
    assert (found["calls"], found["cost"], project.take_calls(), service.take()) == (6, 0.0141, [], [])
    assert evalcite.Project(project.path).dry_run(force=True).tracks["offline"].calls == 9
    assert "预计费用" in project.cli("run", "--dry-run", "--lang", "zh").out
    assert "do not go together" in project.cli("run", "--dry-run", "--limit", "1", code=2).err
    project.stages()
    assert (len(project.take_calls()), replies(service)) == (3, ["ok c06", "ok c07", "ok c08"])


def test_a_dry_run_counts_every_call_while_a_stage_that_makes_the_system_is_due(project):
    project.write("dvc.yaml", "stages:\n  train: {cmd: train, outs: [weights.bin]}\n")
    project.set_track("offline", code=["app", "weights.bin"], retries=2)
    found = dry(project)["tracks"]["offline"]
    assert (found["calls"], found["most_calls"], found["upstream"]) == (6, 18, ["train"])
    assert "6 (up to 18 with retries)" in project.cli("run", "--dry-run").text
