"""Public data with known answers."""

import json
import shutil

import pytest

from support.repo import ROOT
from support.retrieval import MEASURES, ir_scores

EXAMPLES = ROOT / "examples"
CORRECT = {"6b_finetuning": 286, "6b_verification": 515, "175b_finetuning": 458, "175b_verification": 742}
SEARCH = """\
from examples.helpdesk.index import load

def answer(case, run):
    return {"retrieved": [chunk["id"] for chunk in load(run["corpus"]).search(case["input"])[:10]]}
"""


def counts(project):
    tracks = project.cli("show", "--json").json["tracks"]
    figures = {name: track["metrics"]["pass"] for name, track in tracks.items() if track["state"] == "fresh"}
    return {name: (round(each["value"] * each["n"]), each["n"]) for name, each in figures.items()}


def test_the_four_gsm8k_systems_get_their_published_counts_on_either_rules(project, reference):
    project.set_suite(scoring={"rules": 1})
    rows = [
        json.loads(line)
        for line in (reference / "gsm8k/example_model_solutions.jsonl").read_bytes().splitlines()
    ]
    project.set_cases(
        {"id": n, "question": row["question"], "answer": row["ground_truth"].rpartition("A: ")[2]}
        for n, row in enumerate(rows)
    )
    project.set_replies(
        {f"{name}/{n}": row[name]["solution"] for n, row in enumerate(rows) for name in CORRECT}
    )
    for name in CORRECT:
        project.set_track(name, model=name)
    project.stages(*CORRECT)
    published = {name: (count, 1319) for name, count in CORRECT.items()}
    assert counts(project) == published
    project.set_suite(scoring={"rules": 2}, version="1.1.0")
    project.cli("freeze")
    for name in CORRECT:
        project.cli("stage", "score", name)
    assert counts(project) == published


@pytest.mark.parametrize("language", ["en", "zh"])
def test_xquad_ranking_metrics_equal_ir_measures(project, reference, language):
    articles = json.loads((reference / f"xquad/xquad.{language}.json").read_bytes())["data"]
    passages = {f"p{n}": p for n, p in enumerate(p for article in articles for p in article["paragraphs"])}
    cases = [
        {"id": qa["id"], "question": qa["question"], "gold": [name], "group": name}
        for name, passage in passages.items()
        for qa in passage["qas"]
    ]
    project.write_lines(
        "suite/corpus/all.jsonl", ({"id": n, "text": p["context"]} for n, p in passages.items())
    )
    project.set_cases(cases)
    project.set_suite(metrics=list(MEASURES))
    shutil.copytree(EXAMPLES / "helpdesk", project.path / "examples/helpdesk")
    project.write("examples/search.py", SEARCH)
    project.set_track(
        "offline", target="python:examples.search:answer", code="examples", runner={"concurrency": 1}
    )
    ours = {name: figure["value"] for name, figure in project.stages()["metrics"].items()}
    stored = map(json.loads, (project.path / "results/offline/responses.jsonl").read_bytes().splitlines()[1:])
    retrieved = {line["case"]: line["response"].get("retrieved", ["none"]) for line in stored}
    assert ours == pytest.approx(
        ir_scores({case["id"]: {case["gold"][0]: 1} for case in cases}, retrieved), abs=1e-9
    )
    assert ours["recall@1"] > 0.85
