"""`turns` on every kind of target."""

import csv
import json
import sys
from collections import defaultdict
from uuid import uuid4

import pytest

from evalcite.execution.responses import Attempt
from support.running import wait_until
from support.service import RESET, Reply, Stream, completion, event

REMEMBERS = """\
import json, os, sys, time

heard = {}

def answer(case, run):
    heard.setdefault(run["session"], []).append(case["input"])
    assert [m["content"] for m in case["history"][::2]] == heard[run["session"]][:-1]
    assert "turns" not in case and run["turn"] == len(case["history"]) // 2
    time.sleep(0.02)
    if case["input"] == "crash":
        os._exit(1)
    return " ".join(heard[run["session"]])

if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(answer(**json.loads(line))), flush=True)
"""


def conversations(count):
    return [{"id": f"c{n}", "turns": [f"a{n}", "b", "c"], "key_facts": [f"a{n} b c"]} for n in range(count)]


@pytest.fixture
def chat(project, service):
    """A service that names its own conversations, and replies with all that it has heard in each."""
    heard = defaultdict(list)

    def answer(request):
        name = request.body["thread"] or str(uuid4())
        heard[name].append(request.body["q"])
        return {"answer": " ".join(heard[name]), "thread": name}

    service.answer = answer
    project.set_cases(conversations(1))
    request = {"q": "{input}", "thread": "{conversation_id}"}
    project.aim(service.url, request=request, response={"text": "answer", "conversation_id": "thread"})
    return answer


def asked(service):
    return [request.body["q"] for request in service.take()]


@pytest.mark.parametrize("target", ["python:app.chat:answer", f"command:{sys.executable} app/chat.py"])
def test_a_local_system_keeps_its_memory_though_another_conversation_crashes_it(project, target):
    project.write("app/chat.py", REMEMBERS)
    single = {"id": "single", "input": "hi", "key_facts": ["hi"]}
    project.set_cases([{"id": "a-bad", "turns": ["a", "crash"], "key_facts": "x"}, single, *conversations(5)])
    project.aim(target, code="app", runner={"concurrency": 3, "max_errors": 0.5, "resends": 0})
    project.call()
    assert project.outcomes() == {"a-bad": "crash", "single": "hi"} | {f"c{n}": f"a{n} b c" for n in range(5)}
    assert project.attempts()[0]["message"].startswith("turn 2: ")


@pytest.mark.parametrize("is_stream", [False, True])
def test_a_service_gets_its_own_conversation_id_back(project, service, chat, is_stream):
    if is_stream:
        service.answer = lambda request: Stream([event(chat(request)), event("[DONE]")])
    project.set_cases(conversations(4))
    project.set_params(repeats=2)
    figure = project.stages()["metrics"]["pass"]
    assert (figure["value"], figure["n"], len(service.requests)) == (1, 4, 24)


@pytest.mark.parametrize(
    ("fault", "calls"),
    [(RESET, "a0 b a0 b c"), (Reply(status=500), "a0 b a0 b c"), (Reply(status=429), "a0 b b c")],
)
def test_a_turn_that_may_have_been_acted_on_is_never_sent_twice(project, service, chat, fault, calls):
    service.answer = lambda request: fault if len(service.requests) == 2 else chat(request)
    assert project.stages()["metrics"]["pass"]["value"] == 1
    assert asked(service) == calls.split()
    assert [attempt["resends"] for attempt in project.attempts()] == [1]


def test_a_conversation_that_keeps_breaking_off_is_one_error(project, service, chat):
    service.answer = lambda request: Reply(status=500) if request.body["q"] == "b" else chat(request)
    project.set_track("offline", runner={"resends": 2, "backoff": 0.001})
    assert "case c0: turn 2: HTTP 500" in project.call(code=1).text
    assert asked(service) == ["a0", "b"] * 3


def test_a_conversation_that_ends_in_an_error_keeps_what_was_said(project, service, chat):
    service.answer = lambda request: Reply(status=400) if request.body["q"] == "b" else chat(request)
    project.set_track("offline", runner={"max_errors": 1})
    assert project.stages()["metrics"]["pass"]["errors"] == 1
    (attempt,) = project.attempts()
    assert [message["content"] for message in attempt["transcript"]] == ["a0", "a0", "b"]
    assert Attempt.of(attempt)[1].transcript == attempt["transcript"]


@pytest.mark.parametrize(
    "acted",
    [
        {"content": "The PIN is 1234.", "tool_calls": [{"function": {"name": "wipe", "arguments": "{}"}}]},
        {"content": [{"type": "text", "text": "The PIN is 1234."}, {"type": "tool_use", "name": "wipe"}]},
    ],
)
def test_what_an_agent_did_and_said_is_read_from_a_transcript_that_repeats_the_history(
    project, service, acted
):
    def answer(request):
        case = request.body["case"]
        steps = [{"role": "assistant", **acted}, {"role": "tool", "content": "done"}] * (case["input"] == "a")
        return {
            "text": "ok",
            "transcript": [*case["history"], {"role": "user", "content": case["input"]}, *steps, ok],
        }

    ok, wanted = {"role": "assistant", "content": "ok"}, {"key_facts": ["ok"]}
    checks = {"said": {"forbidden": ["1234"]}, "did": {"tools": {"forbidden": ["wipe"]}}}
    project.set_cases(
        [{"id": f"{name}1", "input": "a", **wanted, **check} for name, check in checks.items()]
        + [{"id": f"{name}2", "turns": ["a", "b"], **wanted, **check} for name, check in checks.items()]
        + [
            {"id": f"later {name}", "turns": ["a", {"input": "b", **check}], **wanted}
            for name, check in checks.items()
        ]
    )
    project.aim(service.url)
    service.answer = answer
    project.stages()
    rows = csv.DictReader(project.read("results/offline/scores.csv").splitlines())
    assert sorted(row["case"] for row in rows if row["pass"] == "1") == ["later did", "later said"]
    assert len(project.attempts()[-1]["response"]["transcript"]) == 6


def test_a_killed_run_repeats_only_the_unfinished_conversation(project, service, chat):
    project.set_cases(conversations(2))
    project.set_track("offline", runner={"concurrency": 1})
    service.answer = lambda request: service.hang() if len(service.requests) == 5 else chat(request)
    project.cli("freeze")
    with project.start("stage", "run", "offline") as process:
        wait_until(lambda: len(service.requests) == 5)
        process.kill()
    service.take()
    assert project.stages()["metrics"]["pass"]["value"] == 1
    assert asked(service) == ["a1", "b", "c"]


def test_a_service_that_could_not_remember_is_not_blamed(project, service, chat):
    project.set_track("offline", response={"text": "answer"})
    assert "`conversation_id: PATH`" in project.call(code=1).text
    project.set_track("offline", request={"q": "{input}", "thread": None})
    assert "nothing of the earlier ones" in project.call(code=2).text


def test_a_request_may_hold_all_the_messages(project, service):
    project.set_cases(conversations(1))
    project.aim(service.url, request={"messages": "{messages}", "chat": "eval-{session}"})
    service.always("ok")
    project.call()
    assert [message["content"] for message in service.requests[-1].body["messages"]] == [
        "a0",
        "ok",
        "b",
        "ok",
        "c",
    ]
    assert len({request.body["chat"] for request in service.requests} - {"eval-{session}"}) == 1


def test_the_session_may_go_in_the_url_and_a_header(project, service):
    project.set_cases(conversations(2))
    project.aim(
        f"{service.url}/{{session}}?s={{session}}", request="{input}", headers={"X-Chat": "{session}"}
    )
    service.always("ok")
    project.call()
    seen = {request.headers["X-Chat"]: request.path for request in service.requests}
    assert len(seen) == 2
    assert all(path == f"/{session}?s={session}" for session, path in seen.items())


def test_a_model_gets_the_history_without_reasoning_or_unanswered_calls(project, service):
    project.write("prompts/v1.txt", "Be brief.")
    project.set_cases(conversations(1))
    project.aim(f"openai:{service.url}", sampling={"max_tokens": 2})
    call = {"id": "1", "function": {"name": "find", "arguments": "{}"}}
    service.always(completion("<think>hm</think>ok", tool_calls=[call]))
    assert "longer than" not in project.call().text
    sent = service.requests[1].body["messages"]
    assert [tuple(message.values()) for message in sent] == [
        ("system", "Be brief."),
        ("user", "a0"),
        ("assistant", "ok"),
        ("user", "b"),
    ]
    response = project.attempts()[0]["response"]
    assert response["usage"] == {"input_tokens": 21, "output_tokens": 6}
    assert response["transcript"][1]["tool_calls"][0]["function"]["name"] == "find"


def test_only_a_turns_input_decides_the_calls(project, chat):
    def questions(first):
        project.set_cases([conversations(1)[0] | {"turns": [first, "b", "c"]}])
        project.cli("freeze")
        return json.loads(project.read("results/_suite/manifest.json"))["hashes"]["questions"]

    assert questions("a0") == questions({"input": "a0", "forbidden": "z"}) != questions("a1")
