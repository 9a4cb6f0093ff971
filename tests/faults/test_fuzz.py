"""Damaged files get a clear refusal or a right result. EVALCITE_FUZZ_ROUNDS sets how many are tried."""

import io
import os
import random
import re

import openpyxl
import pytest

from support.mutations import mutated
from support.project import Project
from support.scored import scored

ROUNDS = int(os.environ.get("EVALCITE_FUZZ_ROUNDS", "5"))
SUITE = """\
name: demo
version: 1.0.0
review_by: 2999-01-01
metrics: [pass, ndcg@3, {name: cost, range: [0, 9], unit: cents, better: lower}]
track_metrics: {probe: [mrr]}
scoring: {denied_cases: skip, refusal_markers: [无法回答]}
"""
PARAMS = """\
model: m1
prompt: prompts/v1.txt
seed: 42
sampling: &sampling {temperature: 0}
repeats: 1
timeout: 60
tracks:
  offline: {target: "python:app.system:answer", code: app, kind: offline, params: *sampling}
live: {}
gates:
  offline:
    - {metric: pass, stratum: odd, min: 0.1}
runner: {concurrency: 2, max_errors: 0.05, backoff: 1, requests_per_minute: 9}
"""
CASE = """{"id": "j", "input": ["q"], "gold": {"k": 2}, "answer": [5], "context": {"a": 1}, "must_cite": true,
"reference": {"text": "5 [k]", "retrieved": ["k"], "usage": {"input_tokens": 1}}, "counterexample": "6"}
{"id": "t", "input": "q", "tool": {"name": "f", "args": {"a": 1}},
"reference": {"tool_calls": [{"name": "f", "args": {"a": 1}}]}}
"""
ROWS = [
    ["id", "input", "answer", "gold", "context.n"],
    ["x1", "问题", 5, "k", 0.5],
    ["x2", "q", "a|b", None, True],
]
LOCK = """\
schema: '2.0'
stages:
  train:
    cmd: echo
    deps: [{path: app, hash: md5, md5: 0a.dir, size: 1, nfiles: 2}]
    params: {params.yaml: {seed: 42}}
    outs:
    - {path: plain.json, hash: md5, md5: 0b, size: 2}
    - {path: results/offline/run.json, md5: 0c}
"""
PIPELINE = (
    "stages:\n  train: {cmd: echo, deps: [app], params: [seed], metrics: [plain.json: {cache: false}]}\n"
)
READ_BY = {
    "suite/suite.yaml": "freeze",
    "suite/cases/a.jsonl": "freeze",
    "suite/cases/b.yaml": "freeze",
    "suite/cases/c.csv": "freeze",
    "suite/cases/d.xlsx": "freeze",
    "suite/corpus/kb.jsonl": "freeze",
    "params.yaml": "gate",
    "dvc.lock": "status",
    "results/_suite/manifest.json": "show",
    "results/offline/run.json": "show",
    "results/offline/scores.csv": "show",
    "results/offline/metrics.json": "show",
    "results/offline/responses.jsonl": "show --cases",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("fuzz") / "project")
    book, output = openpyxl.Workbook(), io.BytesIO()
    for row in ROWS:
        book.active.append(row)
    book.active.merge_cells("B2:B3")
    book.save(output)
    for name, content in {
        "suite/suite.yaml": SUITE,
        "suite/scorers.py": "def cost(case, response):\n    return 1\n",
        "suite/cases/a.jsonl": CASE,
        "suite/cases/b.yaml": "cases:\n- &y {id: y1, input: q, expect: refuse}\n- {<<: *y, id: y2}\n",
        "suite/cases/c.csv": 'id,input,key_facts,gold\nv1,"a,\n""b""",5,"[""k""]"\nv2,问题,5|天,k\n',
        "suite/cases/d.xlsx": output.getvalue(),
        "suite/corpus/kb.jsonl": '{"id": "k", "title": "t", "text": "5 天", "roles": ["hr"], "page": 1}\n',
        "params.yaml": PARAMS,
        "dvc.yaml": PIPELINE,
        "dvc.lock": LOCK,
        "plain.json": '{"accuracy": 0.5}',
    }.items():
        project.write(name, content)
    scored(project)
    project.commit()
    project.edit("suite/suite.yaml", "1.0.0", "1.0.1")
    scored(project)
    return project


def figures(project):
    return project.cli("show", "workspace:offline", "--json", code=None).json["tracks"]["offline"]["metrics"]


@pytest.mark.parametrize("name", READ_BY)
def test_a_damaged_file_is_never_a_bug_or_a_wrong_figure(project, name):
    sound, right, dice, faults = (project.path / name).read_bytes(), figures(project), random.Random(name), {}
    for _ in range(ROUNDS):
        project.write(name, damaged := mutated(sound, dice))
        result = project.cli(*READ_BY[name].split(), code=None)
        if result.code == 70 or re.search("[\0-\t\x0b-\x1f]", result.out + result.err):
            faults[" ".join(result.err.splitlines()[-5:])] = damaged
        elif result.code == 2:
            assert re.search(r"error: (\d+ problems\n)?(suite|params|dvc|results)", result.err), damaged
        elif result.code == 0 and name.startswith("results/"):
            assert figures(project) == right, damaged
    project.write(name, sound)
    project.cli("freeze")
    assert faults == {}


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("results/offline/responses.jsonl", '"latency":0.0', '"latency":[]'),
        ("results/offline/responses.jsonl", '"time":"', '"time":"x'),
        ("params.yaml", "timeout: 60", f"timeout: {'9' * 400}"),
        ("params.yaml", "repeats: 1", "repeats: 99999999999"),
    ],
    ids=["latency", "time", "timeout", "repeats"],
)
def test_damage_that_once_ended_in_a_traceback_or_a_hang_is_refused(project, name, old, new):
    sound = project.read(name)
    project.edit(name, old, new)
    result = project.cli("stage", "score", "offline", code=None)
    project.write(name, sound)
    assert (result.code, result.err.split(":")[1]) == (2, f" {name}")
