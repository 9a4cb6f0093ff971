"""Release 0.1.0 itself makes a project, and this version carries on with it."""

import datetime
import json
import os
import shutil
import signal

import openpyxl
import pytest

from support.project import Project, numbered_cases
from support.releases import Released
from support.running import wait_until
from support.service import Service, completion

pytestmark = pytest.mark.installed

SHEET = "编号,问题,答案,分层\n甲,报销要附上什么？,ok 甲,财务\n乙,年假有几天？,十五天,人事\n"
CASES, ANSWERED = 12, 5
"""The suite's size, and how many of its calls were answered before a run was killed."""
SOURCES = {
    "page.md": "| Model | 准确率 |\n|---|---|\n| Acme | 88.5 |\n\n"
    "Acme answers 90% of questions, with 3 retries.\n",
    "page.html": "<p>Acme answers <b>91%</b> of questions.</p>",
    "paper.tex": "\\documentclass{article}\n\\begin{document}\n% A draft said 70.1\n"
    "Acme reaches \\textbf{72.5}\\% on the test set~\\cite{acme}.\n\n"
    "\\begin{tabular}{lr}\nAcme & 64.2 \\\\\n\\end{tabular}\n\\end{document}\n",
    "study.ipynb": json.dumps(
        {
            "cells": [
                {"cell_type": "markdown", "metadata": {}, "source": ["Acme reaches 71.5% on the dev set."]},
                {
                    "cell_type": "code",
                    "metadata": {},
                    "source": ["score()"],
                    "execution_count": 1,
                    "outputs": [{"output_type": "stream", "name": "stdout", "text": ["accuracy: 0.834\n"]}],
                },
            ],
            "metadata": {},
            "nbformat": 4,
            "nbformat_minor": 4,
        },
        indent=1,
    ),
}
CLAIMS = {
    "quote": [
        "page.md",
        "--quote",
        "answers 90%",
        "--value",
        "90%",
        "--track",
        "offline",
        "--metric",
        "pass",
    ],
    "cell": ["page.md", "--row", "Acme", "--column", "准确率"],
    "html": ["page.html", "--quote", "answers 91%", "--value", "91%"],
    "tex": ["paper.tex", "--quote", "reaches \\textbf{72.5}", "--value", "72.5"],
    "tex-row": ["paper.tex", "--quote", "Acme & 64.2", "--value", "64.2"],
    "notebook": ["study.ipynb", "--quote", "reaches 71.5%", "--value", "71.5%"],
    "output": ["study.ipynb", "--quote", "accuracy: 0.834", "--value", "0.834"],
}
CITATIONS = [
    *(
        "offline pass",
        "offline pass --percent --lang zh",
        "offline pass --stratum 财务",
        "offline pass --case 甲",
    ),
    *("offline length --given pass", "offline pass --at HEAD~1", "offline pass --base HEAD~1"),
    *(
        "offline pass --at HEAD~1 --base HEAD~2 --vary model",
        "service pass",
        "chat pass",
        "sheet pass",
        "unit pass",
    ),
    *(f"--claim {name}" for name in CLAIMS),
]
JUNIT = '<testsuite name="s"><testcase name="a"/><testcase name="b"><failure/></testcase></testsuite>'


def answer(request):
    return f"ok {request.case}" if "case" in request.body else completion("ok c00")


@pytest.fixture(scope="module")
def service():
    with Service() as service:
        service.answer = answer
        yield service


@pytest.fixture(scope="module")
def made(first_release, service, tmp_path_factory):
    """`project` only writes files here. Every command is the old one's."""
    project = Project.create(tmp_path_factory.mktemp("made") / "project")
    old = Released(project.path, first_release)
    make_history(project, old, service.url)
    add_evidence(project, old)
    status = old.cli("status", "--json").json["tracks"]
    interrupt(old, service, "service", "--force")
    interrupt(old, service, "later")
    project.take_calls()
    return project, {name: its["run"] for name, its in status.items() if its["run"]}


def make_history(project, old, url):
    project.set_cases(numbered_cases(CASES - 2))
    project.write("suite/cases/表.csv", SHEET.replace("分层", "stratum").encode("gbk"))
    project.write("suite/scorers.py", 'def length(case, response):\n    return len(response["text"])\n')
    project.set_suite(metrics=["pass", {"name": "length", "range": "none", "better": "lower"}])
    project.set_track("retrying", retries=1, repeats=2)
    served = {"code": "prompts", "runner": {"concurrency": 1}}
    for name, target in {"service": "http:{}/a", "later": "http:{}/b", "chat": "openai:{}/v1"}.items():
        project.set_track(name, "live", target=target.format(url), **served)
    project.set_replies({"c01": "no", "c02": ["no", "ok c02"], "c03": "no"})
    old.cli("init")
    old.cli("run")
    project.commit("Start")
    project.set_params(model="m2")
    old.cli("run")
    project.commit("Change the model")
    project.set_replies({"c02": ["no", "ok c02"]})
    old.cli("run", "offline", "retrying", "service", "chat")
    project.commit("Change the code")


def add_evidence(project, old):
    project.write("scores.csv", "case,stratum,pass\n甲,财务,1\n乙,财务,0\n丙,人事,\n".encode("gbk"))
    project.write("junit.xml", JUNIT)
    import_both(old)
    for name, text in SOURCES.items():
        project.write(f"sources/{name}", text)
    for name, (source, *options) in CLAIMS.items():
        old.cli("claim", "add", name, f"sources/{source}", *options)
    for number, cited in enumerate(old.each([f"cite {words} --json" for words in CITATIONS]).values()):
        assert cited.code == 0, cited.err
        page = "It is {value}{marker}.\n\n{footnote}\n".format(**cited.json)
        project.write(f"notes/{number}.md", page)
    old.cli("report", "-o", "notes/report.md", "--base", "HEAD~1")
    old.cli("report", "-o", "notes/报告.md", "--lang", "zh")
    old.cli("report", "-o", "notes/report.html")
    project.commit("Publish")


def import_both(repo):
    given = ["--model=m0", "--prompt=none", "--dataset=d", "--seed=none"]
    for track, source in {"sheet": ("csv", "scores.csv"), "unit": ("junit", "junit.xml")}.items():
        repo.cli("import", *source, "--track", track, *given)


def interrupt(old, service, *arguments):
    service.take()
    service.answer = lambda request: service.hang() if len(service.requests) > ANSWERED else answer(request)
    with old.start("run", *arguments) as running:
        try:
            wait_until(lambda: len(service.requests) > ANSWERED)
        finally:
            os.killpg(running.pid, signal.SIGKILL)
    service.answer = answer


@pytest.fixture
def project(made, service, tmp_path):
    """A copy, whose system still logs its calls beside the original."""
    original, _ = made
    shutil.copytree(original.path, tmp_path / "project", symlinks=True)
    original.take_calls()
    service.take()
    return Project(tmp_path / "project")


def fresh_runs(project):
    tracks = project.cli("status", "--json").json["tracks"]
    return {name: its["run"] for name, its in tracks.items() if its["state"] == "fresh"}


def test_everything_opens_and_audits_as_it_did(project, made, service, first_release):
    old, changed = Released(project.path, first_release), project.git("status", "--short")
    assert fresh_runs(project) == made[1]
    assert len(made[1]) == 6
    commands = ["show", "log", "diff HEAD~2", "audit notes", "claim check", "claim list"]
    before = old.each([f"{command} --json" for command in commands])
    after = {command: project.cli(*command.split(), code=0).json for command in before}
    for name, its in before["show --json"].json["tracks"].items():
        for metric, figure in its["metrics"].items():
            assert figure.items() <= after["show --json"]["tracks"][name]["metrics"][metric].items()
    for name, entries in before["log --json"].json["tracks"].items():
        assert [each["run"] for each in after["log --json"]["tracks"][name]] == [
            each["run"] for each in entries
        ]
    audit, was = after["audit notes --json"], before["audit notes --json"].json
    assert audit["citations"] >= was["citations"] > len(CITATIONS)
    assert places(audit) <= places(was)
    project.cli("audit", "notes", "--fix")
    project.cli("freeze")
    import_both(project)
    assert project.git("status", "--short") == changed
    assert (service.take(), made[0].take_calls()) == ([], [])


def places(audit):
    return {(each["file"], each["line"], each["code"]) for each in audit["findings"]}


def test_a_claim_on_latex_or_a_notebook_still_notices_a_change(project):
    project.edit("sources/paper.tex", "72.5", "73.5")
    project.edit("sources/study.ipynb", "0.834", "0.844")
    said = project.cli("claim", "check", code=1).text
    assert "73.5" in said
    assert "0.844" in said
    for name in ("tex", "output", "notebook"):
        project.cli("claim", "accept", name)
    project.cli("claim", "check")


@pytest.mark.parametrize("side", ["HEAD~3:offline", "HEAD:retrying", "HEAD:service", "HEAD:chat"])
def test_a_run_replays(project, side):
    assert project.cli("replay", side, "--json").json["verdict"] == "identical"


@pytest.mark.parametrize("way", ["evalcite run", "dvc repro"])
def test_no_call_is_repeated_and_no_id_changes(project, made, service, way):
    def bring_up_to_date(*live):
        if way == "evalcite run":
            project.process("run", *live)
        else:
            project.dvc("repro", *(f"live/dvc.yaml:score@{name}" for name in live))

    bring_up_to_date()
    bring_up_to_date("chat")
    assert (service.take(), made[0].take_calls()) == ([], [])
    assert fresh_runs(project) == made[1]
    bring_up_to_date("later")
    assert len(service.take()) == CASES - ANSWERED
    project.process("run", "service")  # DVC alone cannot know of a forced run that was stopped.
    assert len(service.take()) == CASES - ANSWERED
    project.dvc("repro", "--all-pipelines")
    assert (service.take(), made[0].take_calls()) == ([], [])
    runs = fresh_runs(project)
    assert runs.pop("later")[-8:] != runs.pop("service")[-8:] == made[1]["service"][-8:]
    assert runs == {name: run for name, run in made[1].items() if name != "service"}
    project.cli("audit", "notes")


def address_in_a_variable(project):
    project.set_track("offline", target="openai:$CHAT_URL", code="prompts")


def command(project):
    project.write("app/main.py", 'print(\'{"text": "ok c00"}\')\n')
    project.set_track("offline", target="command:python app/main.py")


def files_outside_code(project):
    project.write("config.txt", "top_k = 5\n")
    project.write("prompts/rules.txt", "Be brief.\n")
    opening = "[Path(name).read_bytes() for name in ('config.txt', 'prompts/rules.txt')]\n"
    project.edit("app/system.py", "REPLIES = ", f"{opening}REPLIES = ")


def scorer_with_a_file(project):
    project.write("limit.txt", "5\n")
    limit = "int(open('limit.txt').read())"
    project.write(
        "suite/scorers.py", f"def long(case, response):\n    return len(response['text']) > {limit}\n"
    )
    project.set_suite(metrics=["pass", "long"])


def odd_files_under_code(project):
    project.write("app/system.py~", "old\n")
    project.write("app/notes.txt", "one\r\ntwo\r\n")
    project.write("app/.hidden", "x\n")
    project.write("app/cache.tmp", "ignored\n")
    project.write(".gitignore", "*.tmp\n")


def suite_as_people_save_it(project):
    book = openpyxl.Workbook()
    book.active.append(["id", "input", "answer", "forbidden"])
    for number, answer in enumerate([datetime.time(9, 30), 3.14159, datetime.date(2026, 3, 4), 0.5]):
        book.active.append([f"x{number}", f"Which is {number}?", answer, "never\nnot"])
        book.active.cell(number + 2, 3).number_format = ["h:mm", "0.00", "mmmm d, yyyy", "0%"][number]
    book.save(project.path / "suite/cases/book.xlsx")
    project.write("suite/cases/word.csv", "id,input,answer\nword,Who decides?,工会\n".encode("gbk"))
    project.write("suite/corpus/faq.md", "# Leave\n\nIt is 25 days.\n")
    project.write("suite/world/rates.json", "{}\n")


def reasoning_in_replies(project):
    cut = {"text": "ok c01", "finish_reason": "length", "reasoning": "Hm."}
    project.set_replies({"c00": "<think>ok c00?</think>No.", "c01": cut, "c02": "raise"})
    project.set_params(runner={"max_errors": 0.5})


@pytest.mark.parametrize(
    "shape",
    [
        *(address_in_a_variable, command, files_outside_code, scorer_with_a_file, odd_files_under_code),
        *(suite_as_people_save_it, reasoning_in_replies),
    ],
    ids=lambda shape: shape.__name__,
)
def test_other_projects_stay_fresh_and_need_no_call(shape, first_release, service, tmp_path, monkeypatch):
    monkeypatch.setenv("CHAT_URL", f"{service.url}/v1")
    project = Project.create(tmp_path / "project")
    shape(project)
    stages = ["freeze", "stage plan offline", "stage run offline", "stage score offline"]
    for result in Released(project.path, first_release).each(stages).values():
        assert result.code == 0, result.text
    project.commit()
    runs, plan = fresh_runs(project), project.read("results/offline/plan.json")
    assert list(runs) == ["offline"]
    assert project.cli("run", "--dry-run", "--json").json["calls"] == 0
    project.cli("freeze")
    project.cli("stage", "plan", "offline")
    assert project.git("status", "--short") == ""
    assert project.read("results/offline/plan.json") == plan
    assert project.cli("replay", "HEAD:offline", "--json").json["verdict"] == "identical"
    project.cli("stage", "score", "offline")
    assert fresh_runs(project) == runs
