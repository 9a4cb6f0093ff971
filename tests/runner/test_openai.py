import pytest

from support.service import Reply, completion

WEATHER = {"name": "weather", "parameters": {"type": "object"}}


@pytest.fixture
def project(project, service):
    project.set_cases([{"id": "a", "input": "Rain?", "key_facts": ["ok"]}])
    project.aim(f"openai:{service.url}/v1")
    service.always(completion())
    return project


def test_the_request_holds_the_prompt_sampling_seed_tools_and_key(project, service, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-test-0123456789\n")
    tools = [WEATHER, {"type": "function", "function": WEATHER}, {"type": "function", **WEATHER}]
    project.set_track(
        "offline", tools=tools, sampling={"temperature": 0}, request={"user": "{id}"}, repeats=2
    )
    track = project.stages()
    first, second = service.requests
    assert (first.path, first.headers["Authorization"]) == (
        "/v1/chat/completions",
        "Bearer sk-test-0123456789",
    )
    assert first.body.pop("seed") != second.body["seed"]
    assert first.body == {
        "model": "m1",
        "messages": [{"role": "user", "content": "Answer: Rain?\n"}],
        "temperature": 0,
        "tools": [{"type": "function", "function": WEATHER}] * 3,
        "user": "a",
    }
    assert track["recipe"]["served_model"] == "m1-0613"
    assert (track["usage"]["input_tokens"]["value"], track["usage"]["output_tokens"]["value"]) == (7, 2)


def test_a_local_server_needs_no_key_and_gets_only_what_was_set(project, service):
    project.aim(f"openai:{service.url}/v1/chat/completions?api-version=1", seed="none", prompt="a-label")
    project.call()
    (request,) = service.requests
    assert request.path == "/v1/chat/completions?api-version=1"
    assert "Authorization" not in request.headers
    assert request.body == {"model": "m1", "messages": [{"role": "user", "content": "Rain?"}]}


def test_a_prompt_without_the_input_is_the_system_message_of_a_conversation(project, service):
    turns = [{"role": role, "content": "{input}"} for role in ("user", "assistant", "user")]
    project.set_cases([{"id": "a", "input": turns, "context": {"role": "hr"}, "key_facts": ["ok"]}])
    project.write("prompts/v1.txt", 'You serve {context.role}. Reply {"a": 1}.')
    project.call()
    system = {"role": "system", "content": 'You serve hr. Reply {"a": 1}.'}
    assert service.requests[0].body["messages"] == [system, *turns]


@pytest.mark.parametrize(
    ("message", "args"),
    [
        (
            {"tool_calls": [{"type": "function", "function": {"name": "f", "arguments": '{"x": 1}'}}]},
            {"x": 1},
        ),
        ({"tool_calls": [{"type": "function", "function": {"name": "f", "arguments": '{"x'}}]}, '{"x'),
        ({"tool_calls": [{"type": "custom", "custom": {"name": "f", "input": "ls"}}]}, {"input": "ls"}),
        ({"function_call": {"name": "f", "arguments": "{}"}}, {}),
    ],
)
def test_tool_calls_are_read(project, service, message, args):
    service.always(completion(None, **message))
    project.call()
    assert project.attempts()[0]["response"]["tool_calls"] == [{"name": "f", "args": args}]


def test_a_refusal_is_an_action(project, service):
    project.set_cases([{"id": "a", "input": "Rain?", "expect": "refuse"}])
    service.always(completion(None, refusal="No."))
    assert project.stages()["metrics"]["pass"]["value"] == 1


@pytest.mark.parametrize(
    ("status", "error", "remedy"),
    [
        (401, {"message": "Incorrect API key provided"}, "Export its key as OPENAI_API_KEY"),
        (404, {"message": "The model `m1` does not exist"}, "does not serve `m1`"),
        (400, {"message": "模型不存在"}, "does not serve `m1`"),
        (403, {"message": "No access", "code": "model_not_found"}, "does not serve `m1`"),
        (404, {"message": "Not Found"}, "usually ends in /v1"),
        (429, {"message": "Quota", "code": "insufficient_quota"}, "balance"),
        (200, {"message": "No credit", "code": 402}, "balance"),
    ],
)
def test_what_every_call_would_meet_stops_the_run_at_once(project, service, status, error, remedy):
    project.set_params(repeats=50)
    project.set_track("offline", runner={"concurrency": 1, "max_errors": 1})
    service.always(Reply({"error": error}, status))
    said = project.call(code=2).err
    assert remedy in said
    assert error["message"] in said
    assert len(service.requests) == 1


@pytest.mark.parametrize(
    ("reply", "error", "requests"),
    [
        (Reply({"error": {"message": "Your input was flagged"}}, 403), "http_403", 1),
        (Reply({"error": {"code": "context_length_exceeded"}}, 400), "http_400", 1),
        ({"error": {"code": 502, "message": "Provider is down"}}, "http_502", 6),
        ({"choices": [{"message": {"content": "ok, so"}, "error": {"code": 429}}]}, "http_429", 6),
        (completion("ok, so", finish_reason="error"), "model_error", 1),
        ({"choices": []}, "bad_reply", 1),
        (["ok"], "bad_reply", 1),
    ],
)
def test_one_failed_call_is_a_counted_error_and_never_an_answer(project, service, reply, error, requests):
    project.set_params(runner={"max_errors": 1})
    service.always(reply)
    project.call()
    assert (project.outcomes(), len(service.requests)) == ({"a": error}, requests)


def test_diff_refuses_a_run_that_another_version_served(project, service):
    project.stages()
    project.commit()
    service.always(completion(model="m1-1106"))
    project.stages()
    assert project.cli("diff", "--json", code=3).json["tracks"]["offline"]["differs"] == ["served_model"]


def test_a_run_that_several_versions_served_says_so(project, service):
    project.set_params(repeats=2, runner={"concurrency": 1})
    service.answer = lambda _: completion(model=f"m1-{len(service.requests)}")
    assert project.stages()["recipe"]["served_model"] == ["m1-1", "m1-2"]
    assert "m1-1, m1-2" in project.cli("show").text
