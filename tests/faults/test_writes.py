"""Each write of each command fails in turn. Every file is then old or new, and the next command recovers."""

import hashlib
import html
import json
import os
import re
import sys
from unittest import mock

import pytest

import evalcite
from evalcite.features.run.stages import QUIET_VARIABLE
from support import labelling, office
from support.judging import Judged
from support.repo import THOROUGH, Result
from support.scored import scored
from support.service import Service
from support.viewing import ask

if sys.platform == "win32":
    pytest.skip("needs fork", allow_module_level=True)

from support.faults import contents, done, each_fault, restore

IMPORT = ("import", "csv", "scores.csv", "--track", "theirs", "--model", "m", "--prompt", "p", "--seed", "1")
CLAIM = ("claim", "add", "acme", "card.md", "--quote", "scores 90%", "--value", "90%", "--replace")
_CLEAR = re.compile(r"(?m)^error: (\S+: cannot [\w ]+ it|DVC): .+ try again.*\n?\Z")
_VARYING = re.compile(
    rb'"(time|latency|checksum)": ?[^,\n]+|"usage": \{(?s:.*?)\n  \}|\d{8}-\d{4}|(md5|size): \w+'
)


def freezing(project):
    project.cli("freeze")
    project.write_lines("suite/corpus/kb.jsonl", [{"id": "k", "text": "new"}])
    project.edit("suite/cases/all.jsonl", "question", "query")
    return ["freeze"]


def calling(project):
    project.set_cases([{"id": "c00", "input": "q", "answer": "ok"}])
    scored(project)
    project.set_params(seed=7)
    return ["stage", "run", "offline"]


def scoring(project):
    scored(project)
    project.edit("suite/cases/all.jsonl", "ok c00", "other")
    project.cli("freeze")
    return ["stage", "score", "offline"]


def importing(project):
    project.write("scores.csv", "case,pass\na,1\nb,0\n")
    return [*IMPORT, "--dataset", "d"]


def citing(project):
    scored(project)
    project.write("report.md", "# Report\n\nA page that somebody spent a day on.\n")
    return ["cite", "offline", "pass", "--into", "report.md"]


def claiming(project):
    project.write("card.md", "Our model scores 90% on it.\n")
    return CLAIM


def alerting(project):
    project.cli(*claiming(project))
    project.edit("card.md", "90%", "80%")
    return ["claim", "check"]


def accepting(project):
    project.cli(*alerting(project), code=1)
    return ["claim", "accept", "acme"]


def refreshing(project):
    scored(project)
    for name in ("a.md", "b.md"):
        project.write(name, f"It scores {project.cli('cite', 'offline', 'pass').out}")
    project.set_replies({"c00": "no"})
    scored(project)
    return ["refresh", "a.md", "b.md"]


def tracing(project):
    project.write("scores.json", '{"orca": {"accuracy": 0.8731}}')
    project.write("README.md", "The accuracy of orca is 87.31%.\n")
    project.commit()
    return ["trace", "README.md", "-o", "new/trace.html"]


def citing_what_is_traced(project):
    tracing(project)
    project.write(".gitignore", "*.csv\n")
    return ["trace", "README.md", "--cite"]


def citing_in_latex(project):
    scored(project)
    project.write("a.tex", "\\documentclass{article}\n\\begin{document}\nA day's work.\n\\end{document}\n")
    return ["cite", "offline", "pass", "--into", "a.tex"]


def citing_in_word(project):
    scored(project)
    project.write("a.docx", office.word(office.paragraph("It scores 1.000 today.")))
    return ["cite", "offline", "pass", "--into", "a.docx", "--after", "1.000"]


def tabling(project):
    scored(project)
    return ["table", "--metric", "pass", "-o", "table.xlsx"]


def sampling(project):
    labelling.import_judged(project, count=30)
    return ["label", "sample", "t", "good", "-n", "20", "-o", "sheet.csv"]


def adding_labels(project):
    labelling.import_judged(project, count=30)
    rows = labelling.filled(labelling.drawn(project, 20))
    labelling.add(project, rows[:5], "--rater", "a")
    project.write("sheet.csv", labelling.as_csv([row | {"rater": who} for row in rows for who in "ab"]))
    return ["label", "add", "t", "good", "sheet.csv"]


def posting(project, path, form_of):
    """What the viewer answers to a form, which is filled in from the page as it is now."""
    with evalcite.Project(project.path).view(port=0) as viewer:
        form = form_of(ask(viewer, path).text)

    def post():
        with evalcite.Project(project.path).view(port=0) as viewer:
            got = ask(viewer, path, form)
        if fault := re.search(r"[^\s>\"]+: cannot .*? try again", html.unescape(got.text)):
            return Result(2, "", f"error: {fault[0]}")
        return Result(0 if got.status in (200, 303) else got.status, "", got.text)

    return post


def labelling_in_the_viewer(project):
    def form(page):
        return dict(re.findall(r'name="(case|reply)" value="([^"]*)"', page)) | {"label": 1}

    adding_labels(project)
    return posting(project, "/label?track=t&metric=good&rater=a", form)


def citing_in_the_viewer(project):
    def form(page):
        return {"about": html.unescape(re.search('data-about="([^"]*)"', page)[1])}

    scored(project)
    return posting(project, "/figures?track=offline&side=workspace", form)


def judging(project):
    project.set_cases([{"id": "c00", "input": "q", "answer": "ok"}])
    Judged(project.path).judge_by(project.service).cli("freeze")
    return ["stage", "run", "offline"]


def reusing(project):
    project.stages()
    project.write_lines("suite/cases/more.jsonl", [{"id": "new", "input": "q", "answer": "ok"}])
    project.cli("freeze")

    def run():
        with mock.patch.dict(
            os.environ, {QUIET_VARIABLE: "1"}
        ):  # By hand, a second run asks for new replies.
            return project.cli("stage", "run", "offline", code=None)

    return run


def importing_replies_again(project):
    labelling.import_judged(project, count=3)
    project.write("scores.csv", "id,output,good\na,x,1\nb,y,0\n")
    return ["import", "csv", "scores.csv", "--track", "t", *IMPORT[5:], "--dataset", "d"]


def summarising(project):
    project.write("scores.csv", "metric,value\naccuracy,0.5\n")
    return [*IMPORT, "--dataset", "d", "--summary"]


def recording(project):
    def record():
        rows = [{"case": "a", "pass": 1, "output": "x"}]
        try:
            evalcite.Project(project.path).record("t", rows, model="m", prompt="p", dataset="d", seed=1)
        except evalcite.InputError as error:
            return Result(2, "", f"error: {error}")
        return Result(0, "", "")

    return record


def pulling(project):
    md5 = hashlib.md5(data := b'{"f1": 0.5}').hexdigest()
    project.write(f"../remote/files/md5/{md5[:2]}/{md5[2:]}", data)
    project.write(".dvc/config", "[core]\nremote = r\n['remote \"r\"']\nurl = ../../remote\n")
    project.write(".dvc/.gitignore", "/config.local\n/cache\n/tmp\n")
    project.write("dvc.yaml", "stages: {t: {cmd: echo, metrics: [m.json]}}")
    stage = {"cmd": "echo", "outs": [{"path": "m.json", "hash": "md5", "md5": md5}]}
    project.write("dvc.lock", json.dumps({"schema": "2.0", "stages": {"t": stage}}))
    return ["cite", "m.json", "f1", "--pull"]


def starting(project):
    project.write("requirements.txt", "numpy\n")
    return ["init", "--ci", "gitlab", "--rubric", "relevance"]


def starting_from_nothing(project):
    restore(project.path, {})
    return ["init", "--ci", "github"]


def splitting_the_pipeline(project):
    if not THOROUGH:
        pytest.skip("each try runs DVC")
    project.set_cases([{"id": "c00", "input": "q", "answer": "ok"}])
    project.with_dvc().set_track("other")
    return ["run", "other"]


def committable(project):
    """What `git add -A` would take, and DVC's outputs, without what differs from one run to the next."""
    seen = set(project.git("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0"))
    return {
        re.sub(r"-[0-9a-f]{8}\.json$", ".json", name): _VARYING.sub(b"", data)
        for name, data in contents(project.path).items()
        if name in seen or (name.startswith("results/") and name.endswith(".jsonl"))
    }


@pytest.fixture
def project(project):
    with Service() as project.service:
        yield project


@pytest.mark.parametrize(
    "prepare",
    [
        *(freezing, calling, scoring, judging, reusing, splitting_the_pipeline, pulling),
        *(starting, starting_from_nothing),
        *(importing, importing_replies_again, summarising, recording),
        *(citing, citing_in_latex, citing_in_word, citing_in_the_viewer, citing_what_is_traced),
        *(tracing, refreshing, tabling, sampling, adding_labels, labelling_in_the_viewer),
        *(claiming, alerting, accepting),
    ],
)
def test_a_failed_write_tears_nothing_and_the_command_then_succeeds(project, prepare):
    command, code = prepare(project), int(prepare is alerting)
    start, old = contents(project.path), committable(project)
    assert (result := done(project, command)).code == code, result.err
    new, faults, wrong = committable(project), [], []
    restore(project.path, start)
    for fault, result in each_fault(project, command, "dvc.yaml" * (prepare is splitting_the_pipeline)):
        faults.append(fault)
        if result and result.code != code and not (result.code == 2 and _CLEAR.search(result.err)):
            wrong.append(f"{fault}: exit {result.code}: {result.err[-300:]}")
        left = committable(project)
        if torn := [name for name in old | left if left.get(name) not in (old.get(name), new.get(name))]:
            wrong.append(f"{fault}: torn: {torn}")
        if contents(project.path) != start:
            again = done(project, command)
            left = committable(project)
            if (unlike := [name for name in new if left.get(name) != new[name]]) or again.code != code:
                wrong.append(f"{fault}: afterwards: {unlike} {again.err[-300:]}")
    assert not wrong, "\n".join(wrong[:10])
    assert new != old
    assert any(fault.startswith("killed at") for fault in faults)


def test_a_kill_between_renames_withholds_the_figures_and_says_what_to_do(project):
    project.cli(*(command := importing(project)))
    project.write("scores.csv", "case,pass\na,1\nb,1\n")
    next(fault for fault, _ in each_fault(project, command, ".*run.json") if fault.startswith("killed at"))
    assert "Import it again" in project.cli("cite", "theirs", "pass", code=3).err


def test_the_next_write_sweeps_up_after_a_kill(project):
    command = claiming(project)
    next(fault for fault, _ in each_fault(project, command) if fault.startswith("killed at"))
    assert len(list(project.path.glob("claims/acme/.*"))) == 1
    project.cli(*command)
    assert list(project.path.glob("claims/acme/.*")) == []


def test_a_link_to_a_document_is_followed_but_one_into_dvcs_cache_is_not(project):
    command = citing(project)
    cached = project.write(".dvc/cache/files/md5/ab/cd", "as DVC stored it")
    cached.chmod(0o444)
    for link, target in (
        ("results/_suite/cases.jsonl", cached),
        ("report.md", project.write("docs/r.md", "")),
    ):
        (project.path / link).unlink()
        (project.path / link).symlink_to(target)
    project.cli("freeze")
    project.cli(*command)
    assert cached.read_text() == "as DVC stored it"
    assert "[^offline-pass" in project.read("docs/r.md")
