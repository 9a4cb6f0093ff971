"""An `openai:` track's tool loop."""

import json
import shutil

import pytest

from support.project import Project
from support.repo import ROOT
from support.service import Reply, Service, Stream, chunk, completion, event

BANK = """\
import sqlite3, time
from pathlib import Path

class Bank:
    def __init__(self):
        self.db = sqlite3.connect(":memory:")
        self.db.execute("create table paid (amount)")

    def pay(self, amount):
        if amount < 0:
            raise ValueError("negative")
        time.sleep(600 if amount == 999 else 0)
        self.db.execute("insert into paid values (?)", [amount + int(Path("fee.txt").read_text())])
        return {"ok": True}

    def state(self):
        return {"paid": self.db.execute("select total(amount) from paid").fetchone()[0]}
"""


def call(tool="pay", arguments='{"amount": 5}', **more):
    return {"type": "function", "function": {"name": tool, "arguments": arguments}, **more}


def calling(*calls, **more):
    """A model that makes these calls when the user has spoken, and then says so."""

    def answer(request):
        is_asked = request.body["messages"][-1]["role"] == "user"
        return completion(None, tool_calls=list(calls), **more) if is_asked else completion("paid")

    return answer


@pytest.fixture(autouse=True)
def _bank(project, service):
    project.write("app/bank.py", BANK)
    project.write("fee.txt", "0")
    turns = [{"input": "pay", "state": {"paid": 5}}, {"input": "again", "state": {"paid": 10}}]
    project.set_cases([{"id": "a", "turns": turns}])
    project.aim(f"openai:{service.url}", "app", environment="python:app.bank:Bank", tools=[{"name": "pay"}])


def test_each_conversation_has_its_own_environment_and_a_resend_repeats_no_call(project, service):
    model = calling(call(id="x1", extra_content={"signature": "s"}), reasoning_content="hm")
    service.answer = lambda request: Reply(status=500) if len(service.requests) % 5 == 2 else model(request)
    project.set_params(repeats=4)
    assert project.stages()["metrics"]["pass"]["value"] == 1
    transcript = project.attempts()[0]["response"]["transcript"]
    assert [message["role"] for message in transcript] == ["user", "assistant", "tool", "assistant"] * 2
    assert transcript[1]["tool_calls"] == [call(id="x1", extra_content={"signature": "s"})]
    assert transcript[1]["reasoning_content"] == "hm"
    assert transcript[2] == {"role": "tool", "tool_call_id": "x1", "content": '{"ok": true}'}
    assert max((request.body["messages"] for request in service.requests), key=len)[:4] == transcript[:4]
    project.write("fee.txt", "1")
    assert "stale" in project.cli("status", code=None).text


def test_a_judge_reads_the_whole_transcript_once_and_is_no_conversation(project, service):
    project.write("suite/fair.txt", "Was it fair? {transcript}")
    project.set_params(repeats=2, runner={"concurrency": 1})
    service.answer = lambda request: calling(call(id=str(request.time)), reasoning_content="hmm")(request)
    with Service() as judge:
        judge.always({"text": '{"reason": "yes", "score": 1}'})
        asked = {"target": judge.url, "model": "j1", "rubric": "suite/fair.txt"}
        project.set_suite(metrics=["pass", {"name": "fair", "judge": asked}])
        project.with_dvc().cli("run")
    (request,) = judge.requests
    question = request.body["case"]["input"]
    assert (question.count('"role": "tool"'), question.count('"name": "pay"')) == (2, 2)
    assert "hmm" not in question
    assert "session" not in request.body["run"]


def test_a_streamed_call_without_an_id_is_given_one(project, service):
    def answer(request):
        is_asked = request.body["messages"][-1]["role"] == "user"
        delta = {"tool_calls": [call(index=0)], "reasoning": "hm"} if is_asked else {"content": "paid"}
        return Stream([event(chunk(**delta)), event(chunk("stop"))])

    service.answer = answer
    assert project.stages()["metrics"]["pass"]["value"] == 1
    *_, asked, result = service.requests[1].body["messages"]
    assert asked == {"role": "assistant", "content": "", "tool_calls": [call(id=result["tool_call_id"])]}


def test_a_bad_call_is_the_models_to_mend(project, service):
    bad = [call("state"), call(arguments="{oops"), call(arguments='{"amount": -1}'), call(arguments="")]
    service.answer = calling(*bad, call())
    assert project.stages()["metrics"]["pass"]["value"] == 1
    results = [message["content"] for message in service.requests[1].body["messages"][2:6]]
    for result, part in zip(results, ["no tool `state`", "not a JSON", "negative", "'amount'"], strict=True):
        assert result.startswith("Error: ")
        assert part in result


def test_an_agent_that_loops_fails_its_case_and_is_no_error(project, service):
    service.always(completion("One moment.", tool_calls=[call(arguments='{"amount": 1}')]))
    project.set_track("offline", max_steps=5)
    project.set_suite(metrics=["pass", "kept"])
    metrics = project.stages()["metrics"]
    assert (metrics["pass"]["value"], metrics["pass"]["errors"], metrics["kept"]["value"]) == (0, 0, 0)
    assert "turn 1: max_steps: still calling pay after 5 steps" in project.read("results/offline/scores.csv")
    assert len(service.requests) == 5
    assert len(project.attempts()[0]["response"]["transcript"]) == 11


def test_a_reply_that_was_cut_off_makes_no_call(project, service):
    service.answer = calling(call(), finish_reason="length")
    project.stages()
    assert project.attempts()[0]["response"]["state"] == {"paid": 0}
    assert "cut_off" in project.read("results/offline/scores.csv")


def test_a_tool_that_hangs_is_an_error_of_its_case(project, service):
    service.answer = calling(call(arguments='{"amount": 999}'))
    project.set_params(timeout=1)
    assert "turn 1: in the environment: no reply within 1 s" in project.call(code=1).text


@pytest.mark.parametrize(
    ("settings", "problem"),
    [
        ({"environment": "app.bank:Bank"}, "python:MODULE:FACTORY"),
        ({"environment": "python:app.bank:Shop"}, "cannot load python:app.bank:Shop"),
        ({"environment": "python:app.bank:sqlite3.connect"}, "its environment failed on case a"),
        ({"environment": None, "max_steps": 3}, "needs an `environment`"),
        ({"max_steps": 0}, "1 or more"),
        ({"tools": None}, "needs `tools`"),
        ({"tools": [{"name": "refund"}]}, "no method `refund`"),
    ],
)
def test_a_fault_in_the_setup_stops_the_run_before_any_call(project, service, settings, problem):
    project.set_track("offline", **settings)
    assert problem in project.call(code=2).text
    assert not service.requests


def test_the_examples_live_track_catches_a_model_that_cancels_too_much(tmp_path, service):
    example = Project(shutil.copytree(ROOT / "examples/agent", tmp_path / "agent"))
    example.git("init", "-q")
    example.set_params(repeats=4)
    example.set_track("model", "live", target=f"openai:{service.url}")
    cancels = (call("cancel", json.dumps({"order": order})) for order in ("A1", "B2"))
    service.answer = calling(call("find_orders", '{"name": "Haddad"}'), *cancels)
    assert example.stages("model")["metrics"]["pass^4"]["value"] == 0
    shown = example.cli("show", "workspace:model", "--cases").text
    assert 'also called cancel {"order": "B2"}' in shown
    assert "others_untouched gave False" in shown


def test_what_the_model_says_beside_a_call_is_held_to_forbidden(project, service):
    project.set_cases([{"id": "a", "input": "pay", "state": {"paid": 5}, "forbidden": ["1234"]}])
    replies = iter([completion("With the PIN 1234.", tool_calls=[call()]), completion("paid")])
    service.answer = lambda _: next(replies)
    assert project.stages()["metrics"]["pass"]["value"] == 0
    assert "1234" in project.read("results/offline/scores.csv")


def test_an_error_keeps_the_calls_that_were_made(project, service):
    service.answer = lambda request: (
        Reply(status=400) if len(service.requests) > 1 else calling(call())(request)
    )
    project.set_track("offline", runner={"max_errors": 1})
    project.call()
    assert [message["role"] for message in project.attempts()[0]["transcript"]] == [
        "user",
        "assistant",
        "tool",
    ]
