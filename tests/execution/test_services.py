"""The manual's settings read what Dify, FastGPT and RAGFlow send."""

import re

import pytest
import yaml

from support.repo import ROOT, THOROUGH
from support.service import Stream, chunk, event
from support.streams import (
    ANSWER,
    DIFY,
    DONE,
    FASTGPT,
    OPENAI,
    PIECES,
    RAGFLOW,
    RAGFLOW_END,
    THOUGHT,
    dify,
    ragflow,
)

MANUAL = (ROOT / "docs/services.md").read_text(encoding="utf-8")
STREAMS = {"dify": DIFY, "fastgpt": FASTGPT, "ragflow": RAGFLOW}
QUESTION = [{"role": "user", "content": "年假几天？"}]


@pytest.fixture
def aim(project, service, monkeypatch):
    def aim(name, **changes):
        block = re.search(rf"(?s)```yaml\n({name}:.*?)```", MANUAL)[1]
        track = yaml.safe_load(block.replace(f"https://{name}.example.com", service.url))[name]
        monkeypatch.setenv(f"{name.upper()}_KEY", "app-0123456789")
        project.aim(**track | {"runner": {"max_errors": 1, "resends": 0}} | changes)

    project.set_cases([{"id": "a", "input": "年假几天？", "key_facts": [ANSWER], "forbidden": [THOUGHT]}])
    return aim


@pytest.mark.parametrize(
    ("name", "content_type", "path", "asked"),
    [
        ("dify", "text/event-stream", "/v1/chat-messages", {"query": "年假几天？"}),
        ("fastgpt", "text/plain", "/api/v1/chat/completions", {"messages": QUESTION}),
        ("ragflow", "text/event-stream; charset=utf-8", "/api/v1/chat/completions", {"messages": QUESTION}),
    ],
)
def test_the_manuals_setting_works_on_a_stream_that_comes_byte_by_byte(
    project, service, aim, name, content_type, path, asked
):
    service.always(Stream([bytes([byte]) for byte in b"".join(STREAMS[name])], content_type))
    aim(name)
    assert project.stages()["metrics"]["pass"]["value"] == 1
    response, (request,) = project.attempts()[0]["response"], service.requests
    assert (response["text"], response["reasoning"], response["retrieved"]) == (ANSWER, THOUGHT, ["k1", "k2"])
    assert (request.path, request.headers["Authorization"]) == (path, "Bearer app-0123456789")
    assert asked.items() <= request.body.items()


@pytest.mark.sampled
@pytest.mark.parametrize("name", [*STREAMS, "openai"])
def test_a_stream_cut_at_any_byte_is_the_whole_reply_or_an_error(project, service, aim, name):
    whole = b"".join(STREAMS.get(name, OPENAI))
    types, endings = ("text/event-stream", "text/plain"), ("chunked", "dropped", "closed")
    cuts = range(0, len(whole), 1 if THOROUGH else 7)
    streams = [Stream([whole[:end]], types[end % 2], endings[end % 3]) for end in cuts]
    streams += [Stream([whole[:end]]) for end in range(len(whole) + 1) if whole[:end].endswith(b"\n\n")]
    service.answer = lambda request: streams[request.body["cut"]]
    settings = {"request": {"cut": "{context.n}"}, "runner": {"max_errors": 1, "resends": 0}}
    project.set_cases(
        [{"id": str(n), "input": str(n), "context": {"n": n}, "answer": ANSWER} for n in range(len(streams))]
    )
    if name == "openai":
        project.aim(f"openai:{service.url}", stream=True, **settings)
    else:
        aim(name, **settings)
    project.call()
    responses = {int(it["case"]): it.get("response") for it in project.attempts()}
    assert responses[len(streams) - 1]["text"] == ANSWER
    assert all(response in (None, responses[len(streams) - 1]) for response in responses.values())
    assert set(project.outcomes().values()) <= {ANSWER, "incomplete", "connection", "bad_reply"}


DIFY_END = DIFY[-2]
VARIANTS = {
    "dify": {
        "an agent": (ANSWER, [*(dify("agent_message", answer=it) for it in PIECES), DIFY_END]),
        "which repeats itself": (
            ANSWER,
            [*(dify("agent_message", answer=it) for it in PIECES), dify("message", answer=ANSWER), DIFY_END],
        ),
        "moderated": ("无可奉告", [*DIFY[:-2], dify("message_replace", answer="无可奉告"), DIFY_END]),
        "an error": ("http_400", [*DIFY[:4], dify("error", status=400, code="provider_quota_exceeded")]),
        "a failed node": ("model_error", [*DIFY[:-1], dify("workflow_finished", data={"status": "failed"})]),
        "paused": ("model_error", [*DIFY[:4], dify("workflow_paused", data={})]),
    },
    "fastgpt": {
        "nodes after the end": (ANSWER, [*FASTGPT[:-2], FASTGPT[-1], FASTGPT[-2]]),
        "which never came": ("bad_reply", [*FASTGPT[:-2], FASTGPT[-1]]),
        "an error": ("model_error", [*FASTGPT[:3], event({"message": "余额不足"}, "error")]),
        "a failed node": ("model_error", [*FASTGPT[:3], event([{"errorText": "x"}], "flowResponses"), DONE]),
        "paused": ("model_error", [FASTGPT[0], event({"interactive": {}}, "interactive"), *FASTGPT[-3:]]),
        "aborted": ("aborted", [*FASTGPT[:3], event(chunk("abort"), "answer"), DONE]),
    },
    "ragflow": {
        "up to 0.23": (ANSWER, [*map(ragflow, ["年假", "年假是5", ANSWER, ANSWER]), RAGFLOW_END]),
        "nothing found": ("无", [ragflow("无", final=False), ragflow("无", final=True), RAGFLOW_END]),
        "deep research": (
            ANSWER,
            [*(ragflow(it, final=False) for it in ("<retrieving>", "搜索", "</retrieving>")), *RAGFLOW[3:]],
        ),
        "the model failed": ("model_error", [ragflow("年假\n**ERROR**: busy", final=False), RAGFLOW_END]),
        "an error": ("http_500", [*RAGFLOW[:4], event({"code": 500, "data": {"answer": ""}}), RAGFLOW_END]),
    },
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_services_other_streams(project, service, aim, name):
    project.set_cases([{"id": it, "input": it, "answer": ANSWER} for it in VARIANTS[name]])
    service.answer = lambda request: Stream(VARIANTS[name][request.body["id"]][1])
    aim(name, request={"id": "{id}"})
    project.call()
    assert project.outcomes() == {case: outcome for case, (outcome, _) in VARIANTS[name].items()}
    reasons = {it["case"]: it.get("response", {}).get("finish_reason") for it in project.attempts()}
    assert name != "dify" or reasons["moderated"] == "content_filter"


def test_a_dify_workflows_output_is_not_joined_to_its_nodes(project, service, aim):
    service.always(Stream([DIFY[0], DIFY[-3], DIFY[-1]]))
    aim("dify", response={"text": "data.outputs.answer"})
    project.call()
    assert project.outcomes() == {"a": ANSWER}


def test_a_ragflow_agent_is_read_to_its_last_message(project, service, aim):
    events = [
        each
        for piece in PIECES
        for each in (dify("message", data={"content": piece}), dify("message_end", data={}))
    ]
    service.answer = lambda _: Stream(events[:2] if len(service.requests) == 1 else [*events, DONE])
    aim("ragflow", response={"text": "data.content"}, stream={"end": "[DONE]"}, runner={})
    project.call()
    assert project.outcomes() == {"a": ANSWER}
