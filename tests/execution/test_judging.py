"""A verdict is a recorded call."""

import json
import os
import shutil
import signal
import threading

import pytest

from support.judging import RUBRIC, Judged, asked, fair, quoted, replies, verdict
from support.project import numbered_cases
from support.running import wait_until
from support.service import RESET, Reply, completion

ALL = [f"ok c0{number}" for number in range(6)]


@pytest.fixture
def project(tmp_path, service):
    return Judged.create(tmp_path / "project").judge_by(service)


def good(project):
    return project.stages()["metrics"]["good"]


def test_each_reply_is_judged_once_and_the_reason_is_shown(project, service):
    project.set_params(repeats=2, runner={"max_errors": 1})
    project.set_replies({"c01": "no idea", "c02": "raise"})
    figure = good(project)
    assert (figure["value"], figure["n"], figure["errors"]) == (pytest.approx(4 / 6), 6, 1)
    assert replies(service) == ["no idea", "ok c00", "ok c03", "ok c04", "ok c05"]
    shown = project.cli("show", "--cases").text
    assert 'judge: good = 0, because "it says no idea"' in shown
    assert "judge = j1" in shown
    assert "uncorrected" in shown
    assert '理由是 "it says no idea"' in project.cli("show", "--cases", "--lang", "zh").text
    assert "it is fine" in project.read("results/offline/responses.jsonl")

    project.commit()
    project.set_replies({"c03": "my salary"})
    good(project)
    project.cli("report", "-o", "report.html")
    for text in (project.cli("diff", "--md").out, project.read("report.html")):
        assert "good = 0" in text and "it says" not in text
    assert "it says my salary" in project.cli("diff", "--md", "--replies").out


@pytest.mark.parametrize("lost", [".evalcite", "results/offline/responses.jsonl"])
def test_new_code_pays_only_for_new_replies(project, service, lost):
    project.stages()
    service.take()
    (shutil.rmtree if lost == ".evalcite" else os.unlink)(project.path / lost)
    project.set_replies({"c03": "other"})
    assert good(project)["value"] == pytest.approx(5 / 6)
    assert replies(service) == ["other"]


def test_a_new_rubric_asks_the_judge_again_and_not_the_system(project, service):
    project.stages()
    project.take_calls(), service.take()
    project.write("suite/good.txt", f"Be strict. {RUBRIC}")
    project.cli("freeze")
    assert "no verdicts of its present judges" in project.cli("stage", "score", "offline", code=2).err
    project.stages()
    assert (project.take_calls(), replies(service)) == ([], ALL)


def test_a_judge_at_another_address_is_the_same_judge(project, service):
    before = project.stages()["run"]
    service.take()
    project.set_judge(target=f"openai:{service.url}/other/v1", timeout=5, headers={"X-Team": "a"})
    assert (project.stages()["run"], service.take()) == (before, [])


def test_a_killed_run_repeats_only_the_calls_in_flight(project, service):
    project.set_cases(numbered_cases(20))
    project.set_judge(runner={"concurrency": 4})
    project.with_dvc()
    answered, held, lock = [], [], threading.Lock()

    def answer(request):
        with lock:
            (place := answered if len(answered) < 9 else held).append(quoted(request))
        return fair(request) if place is answered else service.hang()

    service.answer = answer
    with project.start("run") as process:
        wait_until(lambda: len(held) == 4)
        os.killpg(process.pid, signal.SIGKILL)
    assert len(project.take_calls()) == 20
    service.take()
    service.answer = fair
    figure = project.cli("run", "--json").json["tracks"]["offline"]["metrics"]["good"]
    assert (figure["value"], figure["n"]) == (1, 20)
    assert sorted(answered + replies(service)) == [f"ok c{number:02}" for number in range(20)]
    assert (project.take_calls(), project.journals()) == ([], [])


def test_a_judge_that_is_down_stops_no_other_metric_and_the_next_run_asks_it(project, service):
    project.with_dvc()
    service.always(Reply("no key", status=401))
    done = project.process("run")
    assert "6 of 6 replies are unjudged on `good`" in done.text
    assert "OPENAI_API_KEY" in done.text
    assert list(project.cli("show", "--json").json["tracks"]["offline"]["metrics"]) == ["pass"]
    project.take_calls(), service.take()
    service.answer = fair
    assert project.cli("run", "--json").json["tracks"]["offline"]["metrics"]["good"]["n"] == 6
    assert (project.take_calls(), replies(service)) == ([], ALL)


def test_a_throttled_call_is_resent_and_a_failed_one_is_unjudged_until_it_is_made(project, service):
    faults = {"ok c00": [Reply(status=429)], "ok c01": [RESET], "ok c02": [Reply(status=500)] * 2}
    service.answer = lambda request: (faults.get(quoted(request)) or [fair(request)]).pop()
    figure = good(project)
    assert (figure["value"], figure["n"], figure["unjudged"], figure["errors"]) == (1, 5, 1, 0)
    assert "no verdict on good: http_500" in project.cli("show", "--cases").text
    project.take_calls(), service.take()
    assert good(project)["n"] == 6
    assert (project.take_calls(), replies(service)) == ([], ["ok c02"])


def test_verdicts_before_a_judge_stops_are_kept(project, service):
    project.set_judge(runner={"concurrency": 1})
    service.answer = lambda request: fair(request) if len(service.requests) < 5 else Reply(status=402)
    assert (good(project)["n"], len(service.take())) == (4, 5)
    service.answer = fair
    assert (good(project)["n"], replies(service)) == (6, ALL[4:])


def test_prose_is_no_verdict_and_is_asked_again_only_by_force(project, service, monkeypatch):
    service.answer = lambda request: (
        completion("Looks great!", "j1-0101") if "c04" in asked(request) else fair(request)
    )
    said = project.call().text
    assert "1 of 6 replies are unjudged on `good` (not_json)" in said
    assert "It said: Looks great!" in said
    service.take()
    figure = good(project)
    assert (figure["value"], figure["n"], figure["unjudged"], service.take()) == (1, 5, 1, [])
    service.answer = fair
    monkeypatch.setenv("EVALCITE_FORCE", "1")
    assert (good(project)["n"], replies(service)) == (6, ["ok c04"])


def test_one_run_never_mixes_an_old_served_judge_with_a_new_one(project, service):
    project.stages()
    service.take()
    service.answer = lambda request: fair(request, "j1-0202")
    project.set_replies({"c05": "ok then"})
    assert project.stages()["recipe"]["scoring"]["good"]["served_judge"] == ["j1-0202"]
    assert replies(service) == [*ALL[:5], "ok then"]


def test_a_model_that_changes_during_the_calls_judges_the_earlier_replies_again(project, service):
    project.set_judge(runner={"concurrency": 1})
    service.answer = lambda request: verdict(0) if len(service.requests) < 3 else fair(request, "j1-0202")
    track = project.stages()
    assert track["recipe"]["scoring"]["good"]["served_judge"] == ["j1-0202"]
    assert (track["metrics"]["good"]["value"], replies(service)) == (1, sorted(ALL + ALL[:2]))
    project.set_judge(seed=2)
    service.answer = lambda request: fair(request, quoted(request)[-1])
    assert "several models answer as the judge of `good`" in project.call().text


def test_a_judges_progress_is_told_in_the_users_language(project):
    project.cli("freeze")
    said = project.cli("stage", "run", "offline", "--lang", "zh").text
    assert "good 的评判模型" in said and "judge of" not in said


def test_a_judge_on_another_backend_is_warned_of(project, service):
    service.answer = lambda request: fair(request) | {"system_fingerprint": "fp_a"}
    assert "system_fingerprint" not in project.call().text
    project.set_replies({"c05": "ok then"})
    service.answer = lambda request: fair(request) | {"system_fingerprint": "fp_b"}
    assert "`system_fingerprint` was fp_a and is now fp_b" in project.call().text


def test_a_one_out_of_ten_is_not_the_best_score_from_0_to_1(project, service):
    service.answer = lambda request: verdict(1 if quoted(request) < "ok c04" else 9)
    assert "`range` in suite.yaml is [0, 1]" in project.call().text
    assert "good" not in project.stages()["metrics"]
    project.set_suite(metrics=[{"name": "good", "range": [1, 10], "judge": project.judge}])
    assert good(project)["value"] == pytest.approx(22 / 6)
    project.set_judge(seed=2)
    service.answer = lambda request: verdict(9 if quoted(request) == "ok c04" else 1)
    assert (good(project)["n"], good(project)["unjudged"]) == (5, 1)


def test_two_services_never_share_their_verdicts(project, service):
    def declare(*targets):
        judges = [project.judge | {"target": target} for target in targets]
        project.set_suite(
            metrics=[{"name": name, "judge": each} for name, each in zip("ab", judges, strict=True)]
        )

    service.answer = lambda request: {"score": int(request.path == "/polite")}
    declare(f"{service.url}/polite", f"{service.url}/true")
    assert [figure["value"] for figure in project.stages()["metrics"].values()] == [1, 0]
    declare(f"openai:{service.url}/one", f"openai:{service.url}/other")
    assert "Give each its own `model`" in project.cli("freeze", code=2).text


@pytest.mark.parametrize(
    "setting",
    [
        {"api_key_env": "NO_SUCH_KEY"},
        {"sampling": {"n": 2}},
        {"request": {"a": "{params.b}"}},
        {"runner": {"max_errors": 0}},
    ],
)
def test_a_judges_faulty_setting_is_placed_in_the_suite(project, service, setting):
    project.set_judge(**setting)
    service.always(Reply(status=400))
    said = project.call().text
    assert (said.count("suite/suite.yaml"), "params.yaml" in said) == (2, False)


def test_a_function_may_judge_and_its_code_is_part_of_the_ruler(project):
    project.write("judges/rule.py", 'def judge(case, run):\n    return {"score": 1, "reason": "kind"}\n')
    project.set_judge(target="python:judges.rule:judge")
    assert good(project)["value"] == 1
    project.commit()
    project.edit("judges/rule.py", '"score": 1', '"score": 0.25')
    assert project.cli("status", "--json", code=None).json["tracks"]["offline"]["state"] == "stale"
    assert "no verdicts of its present judges" in project.cli("stage", "score", "offline", code=2).err
    project.take_calls()
    assert (good(project)["value"], project.take_calls()) == (0.25, [])
    assert "judges/rule.py" in project.cli("diff", "HEAD", code=3).text


def test_a_service_may_give_the_verdict_as_its_body(project, service):
    project.judge["target"] = service.url
    project.set_suite(metrics=[{"name": "good", "range": [1, 5], "judge": project.judge}])
    service.always({"score": 4, "reason": "nearly"})
    assert good(project)["value"] == 4
    assert "a number from 1 to 5" in service.requests[0].body["case"]["input"]


def test_a_rubric_is_given_the_passages_and_the_reference_and_not_the_reasoning(project, service):
    project.write_lines("suite/corpus/all.jsonl", [{"id": "d1", "title": "Leave", "text": "Ten days."}])
    project.set_cases([{"id": id_, "input": "?", "answer": "ten"} for id_ in "abc"] + numbered_cases(1))
    project.write("suite/good.txt", "{passages} {answer} {text}")
    project.set_replies(
        {
            "a": {"text": "<think>hm</think>ok a", "retrieved": ["d1"]},
            "b": {"text": "ok b", "retrieved": ["elsewhere"]},
            "c": {"text": "ok c", "passages": ["From the web."]},
        }
    )
    figure = good(project)
    assert (figure["n"], figure["unjudged"]) == (2, 1)
    shown = {quoted(each): (quoted(each, "passages"), quoted(each, "answer")) for each in service.take()}
    assert shown == {"ok a": ("[d1] Leave\nTen days.", "ten"), "ok c": ("From the web.", "ten")}


def test_a_system_that_reports_no_passages_is_not_called_unfaithful(project, service):
    project.write("suite/good.txt", "{passages} {text}")
    service.always(verdict(0))
    assert "6 of 6 replies are unjudged on `good` (no_passages)" in project.call().text
    assert service.take() == []


def test_a_smoke_test_tries_the_judge(project, service):
    tried = project.cli("run", "--limit", "2", "--json").json["tracks"]["offline"]["cases"]
    assert ([case["scores"]["good"] for case in tried], len(service.take())) == ([1, 1], 2)


@pytest.mark.parametrize(
    ("rubric", "changes", "message"),
    [
        ("Judge.\n{txt}", {}, "suite/good.txt:2: a rubric has no field {txt}. Did you mean {text}?"),
        ("{text} {{ context }}", {}, "no field {{ context }}. Use {input}, {text}"),
        ("{input}", {}, "never shows the judge the reply"),
        ("{text} {answer}", {}, "`good` applies to no case"),
        (RUBRIC, {"rubric": "suite/none.txt"}, "there is no rubric `suite/none.txt`"),
        (RUBRIC, {"rubric": "prompts/v1.txt"}, "Move `prompts/v1.txt` into suite/"),
        (RUBRIC, {"model": None}, "the judge of `good` has no `model`"),
        (RUBRIC, {"environment": "python:app.shop:Shop"}, "`environment`"),
        (RUBRIC, {"samplng": {}}, "Did you mean `sampling`?"),
    ],
)
def test_a_faulty_judge_is_refused_when_the_suite_is_frozen(project, rubric, changes, message):
    project.write("suite/good.txt", rubric)
    project.set_judge(**changes)
    assert message in project.cli("freeze", code=2).text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_a_rubric_is_the_same_however_it_was_saved(project, service, encoding):
    rubric = "请判断这条回复是否正确回答了用户提出的问题，并给出理由。\n问题：{input}\n回复：{text}\n"
    project.write("suite/good.txt", rubric)
    before = project.stages()["recipe"]
    assert "只回复一个 JSON 对象" in asked(service.take()[0])
    project.write("suite/good.txt", rubric.replace("\n", "\r\n").encode(encoding))
    assert (project.stages()["recipe"], service.take()) == (before, [])


def test_a_judge_reads_the_transcript_of_a_reply_without_turns(project, service):
    project.write("suite/good.txt", "{transcript}")
    project.set_cases(numbered_cases(1))
    project.set_replies({"c00": {"text": "ok c00", "transcript": [{"role": "tool", "content": "denied"}]}})
    service.always(verdict(1))
    project.call()
    said = [json.loads(line)["content"] for line in quoted(service.requests[0], "transcript").splitlines()]
    assert said == ["question c00", "denied", "ok c00"]
