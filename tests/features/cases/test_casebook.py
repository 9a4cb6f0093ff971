import json
import shutil
import subprocess
from pathlib import Path

import pytest

from evalcite.core.errors import InputError
from evalcite.features.cases.casebook import Casebook
from evalcite.features.cases.listing import CaseList
from evalcite.features.cases.model import Judgement
from evalcite.features.run.stages import FORCE_VARIABLE
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WorkTree
from support.imports import import_text, inspect_log
from support.judging import Judged
from support.project import numbered_cases
from support.service import Service

RESPONSES = "results/offline/responses.jsonl"
NEVER_THE_SAME = """
import time, uuid

def answer(case, run):
    with open({log!r}, "a") as log:
        time.sleep(log.write(".") and log.tell() / 200)
    return f"ok {{case['id']}} {{uuid.uuid4()}}"
"""
AGENT = """
def answer(case, run):
    return {"text": "said " + case["input"], "tool_calls": [{"name": "look", "args": {"at": case["input"]}}]}
"""
CHECK = """
def polite(case, response):
    with open({log!r}, "a") as log:
        log.write("[]\\n")
    return True
"""


def book(project, side="workspace", track="offline"):
    return Casebook.at(resolve(WorkTree(project.path), side), track)


def results(reply):
    return [(each.name, each.turn, each.held) for each in reply.assertions]


def test_a_case_has_its_question_replies_passages_and_assertions(project):
    project.write_lines("suite/corpus/all.jsonl", [{"id": id_, "text": f"ok c00 {id_}"} for id_ in "abc"])
    cases = numbered_cases(4)
    cases[0] |= {"gold": ["a", "b"], "forbidden": ["secret"]}
    project.set_cases(cases)
    project.set_suite(metrics=["pass"])
    project.set_params(retries=1, runner={"max_errors": 0.5})
    wrong = {"text": "<think>hm, ok c00</think>I wonder [a]", "retrieved": ["c", "a"]}
    cut = {"text": "so the", "finish_reason": "length"}
    project.set_replies({"c00": wrong, "c01": ["no", "ok c01"], "c02": "raise", "c03": cut})
    project.stages()
    project.take_calls()
    cases = book(project)

    case = cases.case("c00")
    assert (case.input, case.passed, case.notes) == ("question c00", False, [])
    assert case.expected == {"gold": {"a": 1, "b": 1}, "key_facts": ["ok c00"], "forbidden": ["secret"]}
    assert (case.telling.text, case.telling.reasoning) == ("I wonder [a]", "hm, ok c00")
    assert results(case.telling) == [
        ("expect", None, True),
        ("key_facts", None, False),
        ("forbidden", None, True),
    ]
    assert [(each.id, each.rank, each.gold, each.cited, each.text) for each in case.telling.passages] == [
        ("c", 1, False, False, "ok c00 c"),
        ("a", 2, True, True, "ok c00 a"),
        ("b", None, True, False, "ok c00 b"),
    ]
    retried = cases.case("c01").replies
    assert [(each.text, each.scored, each.passed) for each in retried] == [
        ("no", False, False),
        ("ok c01", True, True),
    ]
    failed = cases.case("c02").telling
    assert (failed.text, failed.status, {each.held for each in failed.assertions}) == (None, "error", {None})
    assert "boom" in failed.message
    assert cases.case("c03").telling.status == "cut_off"
    with pytest.raises(InputError, match="Did you mean `c03`"):
        cases.case("C03")
    assert not project.take_calls()

    listed = CaseList(cases)
    page = listed.page(kind="failing", offset=1, limit=1)
    assert (page.total, [(each.id, each.question, each.status) for each in page.cases]) == (
        3,
        [("c02", "question c02", "error")],
    )
    assert page.counts == {"broke": 0, "fixed": 0, "failing": 3, "passing": 1, "cut_off": 1, "error": 1}
    assert listed.ids(text="WONDER") == ["c00"]
    assert listed.ids(text="question", stratum="odd") == ["c01", "c03"]


def test_a_list_of_two_runs_agrees_with_diff_and_finds_text_in_either(project):
    project.set_params(repeats=2)
    project.set_replies({"c00": 'Große "Ärger"\nЖук 年假', "c01": "no"})
    project.stages()
    project.git("add", "--force", "results")
    project.commit()
    project.set_replies({"c01": "no", "c02": "no", "c03": "no"})
    project.stages()
    listed, track = (
        CaseList(book(project), book(project, "HEAD")),
        project.cli("diff", "--json").json["tracks"]["offline"],
    )
    assert (
        (listed.ids(kind="broke"), listed.ids(kind="fixed"))
        == (track["broke"], track["fixed"])
        == (["c02", "c03"], ["c00"])
    )
    assert [each.change for each in listed.page(limit=3).cases] == ["fixed", "", "broke"]
    assert listed.page(stratum="odd").counts["broke"] == 1
    for text in ("GROßE", '"ärger"\nж', "жук", "年假"):
        assert listed.ids(text=text) == ["c00"]
    assert listed.ids(text="latency") == []


def test_replies_are_shown_only_if_they_are_the_runs_own(project, monkeypatch):
    project.write("app/system.py", NEVER_THE_SAME.format(log=str(project.log)))
    project.stages()
    project.commit()
    first = book(project).case("c00").telling.text
    monkeypatch.setenv(FORCE_VARIABLE, "1")
    project.cli("stage", "run", "offline")

    for side in ("workspace", "HEAD"):  # The same calls, perhaps in the same second.
        case = book(project, side).case("c00")
        assert first not in project.read(RESPONSES)
        assert (case.telling.text, case.passed, results(case.telling)[1]) == (
            None,
            True,
            ("key_facts", None, True),
        )
        assert [(note.about, note.command) for note in case.notes] == [
            ("replies", "evalcite run offline --case c00")
        ]


def test_a_rerun_that_scores_the_same_gives_its_own_reasons(project, monkeypatch):
    project.write(
        "app/system.py", "import time\n\n\ndef answer(case, run):\n    return str(time.time_ns())\n"
    )
    project.set_cases([{"id": "c00", "input": "What is 2 + 2?", "answer": "4"}])
    project.set_suite(scoring={"rules": 2})
    first = project.stages()["run"]
    monkeypatch.setenv(FORCE_VARIABLE, "1")
    assert project.stages()["run"] == first
    reply = json.loads(project.read(RESPONSES).splitlines()[1])["response"]
    assert (
        f'read "{reply["text"] if isinstance(reply, dict) else reply}"' in project.cli("show", "--cases").text
    )


def test_damaged_responses_are_explained_and_the_scores_still_show(project):
    project.stages()
    opened = book(project)
    assert opened.case("c00").telling.text == "ok c00"
    header = project.read(RESPONSES).splitlines()[0]
    for damage in (f"{header}\n{{]\n", f'{header}\n{{"case": "c00"}}\n', f"{header}\n[1]\n", "", "{}\n"):
        project.write(RESPONSES, damage)
        for cases in (opened, book(project)):
            case = cases.case("c00")
            assert (case.telling.text, case.passed, [note.about for note in case.notes]) == (
                None,
                True,
                ["replies"],
            )
    with pytest.raises(InputError, match="restore it with `dvc checkout`"):
        CaseList(opened).ids(text="ok")


def test_the_question_is_the_one_that_was_asked(project):
    project.stages()
    project.commit()
    cases = numbered_cases(6)
    cases[0]["input"] = "reworded"
    project.set_cases(cases)
    project.set_suite(version="1.1.0")
    project.cli("freeze")
    assert book(project).case("c00").input == "question c00"

    project.stages()
    listed = CaseList(book(project), book(project, "HEAD"))
    assert (listed.head.case("c00").input, listed.change("c00")) == ("reworded", "edited")

    cases[0]["input"] = "reworded again"
    project.set_cases(cases)
    project.cli("freeze")
    lost = book(project).case("c00")
    assert (lost.input, lost.telling.text, [note.about for note in lost.notes]) == (None, "ok c00", ["case"])
    assert book(project).case("c01").input == "question c01"


def test_a_conversation_has_its_transcript_and_no_user_code_is_run(project):
    project.write("app/system.py", AGENT)
    project.write("suite/scorers.py", CHECK.format(log=str(project.log)))
    turns = [
        {"input": "one", "key_facts": ["never"]},
        {"input": "two", "key_facts": ["never"], "tool": {"name": "look"}},
    ]
    project.set_cases([{"id": "talk", "turns": turns, "forbidden": ["said two"], "checks": ["polite"]}])
    project.stages()
    assert project.take_calls()

    reply = book(project).case("talk").telling
    assert not project.take_calls()
    assert [(each.role, each.text, [call.name for call in each.tool_calls]) for each in reply.transcript] == [
        ("user", "one", []),
        ("assistant", "said one", ["look"]),
        ("user", "two", []),
        ("assistant", "said two", ["look"]),
    ]
    assert reply.transcript[1].tool_calls[0].args == {"at": "one"}
    assert results(reply) == [
        ("expect", 1, True),
        ("key_facts", 1, False),
        ("expect", 2, True),
        ("key_facts", 2, None),  # A failure that goes on is stored once, so it must not read as held.
        ("tool", 2, True),
        ("forbidden", None, False),
        ("checks", None, True),
    ]
    shown = project.cli("show", "--case", "talk").text
    assert 'assistant calls │ look {"at": "two"}' in shown
    assert "turn 2 broke what held in turn 1" in shown


def test_the_judges_reason_is_shown_for_a_pass_too(tmp_path):
    with Service() as service:
        project = Judged.create(tmp_path / "project").judge_by(service)
        project.set_replies({"c01": "bad " * 200})
        project.stages()
        project.commit()
        service.take()
        project.write("suite/good.txt", "Another rubric: {text}")
        cases = book(project)
        assert cases.case("c00").telling.judgements == [Judgement("good", 1, True, "it is fine")]
        assert cases.case("c01").telling.judgements == [
            Judgement("good", 0, False, f"it says {'bad ' * 200}")
        ]
        assert not service.take()

    (project.path / RESPONSES).unlink()
    assert book(project).case("c01").telling.judgements[0].reason.startswith("it says bad bad")


def test_an_import_shows_the_replies_that_it_kept(repo):
    log = inspect_log([["C", "I"], [None, "C"]])
    for sample in log["samples"]:
        for choice in sample["output"]["choices"]:
            choice["message"] = {"content": f"reply {sample['id']}.{sample['epoch']}"}
    import_text(repo, "inspect", log, name="log.json")
    repo.commit()
    case = book(repo, "HEAD", "t").case("1")
    assert (case.input, case.expected, case.passed) == ("question 1", {"answer": ["4"]}, False)
    assert [(each.text, each.passed) for each in case.replies] == [("reply 1.1", True), ("reply 1.2", False)]
    assert [each.status for each in book(repo, track="t").case("2").replies] == ["error", ""]
    assert CaseList(book(repo, track="t")).ids(text="question 2") == ["2"]

    log["samples"][1]["scores"]["match"]["value"] = "C"
    log["samples"][1]["output"]["choices"][0]["message"]["content"] = "a better reply"
    import_text(repo, "inspect", log, name="log.json")
    assert book(repo, "HEAD", "t").case("1").telling.text == "reply 1.2"
    shutil.rmtree(repo.path / ".evalcite")
    earlier = book(repo, "HEAD", "t").case("1")
    assert earlier.telling.text is None
    assert "Import log.json again" in earlier.notes[0].text


def test_every_case_of_the_first_release_agrees_with_its_scores(repo):
    export = Path(__file__).parents[2] / "compatibility/0.1.0/project.git-export"
    subprocess.run(["git", "fast-import", "--quiet"], input=export.read_bytes(), cwd=repo.path, check=True)
    repo.git("reset", "--quiet", "--hard", "main")
    outcomes = set()
    for track in ("offline", "retrying"):
        for entry in repo.cli("log", "--track", track, "--json").json["tracks"][track]:
            cases = book(repo, entry["run"], track)
            for row in cases.run.rows:
                case = cases.case(row.case)
                reply = case.scored[row.repeat]
                assert (bool(case.input), reply.text is not None, case.notes) == (True, True, [])
                assert (
                    all(each.held for each in reply.assertions) == reply.passed == (row.scores["pass"] == 1)
                )
                outcomes.add(reply.passed)
    assert outcomes == {True, False}
    assert "without replies" in book(repo, track="sheet").case("b").notes[0].text
