"""A few cases through the real embedding model, Milvus and the language model."""

import csv
import json
import shutil
import subprocess

import pytest
import yaml

from support.repo import ROOT

pytestmark = pytest.mark.live


@pytest.fixture
def evalcite(repo):
    """The command of the environment that has the models, in a copy of this project with eight cases."""
    for name in ("suite/corpus", "prompts", "examples/helpdesk"):
        shutil.copytree(ROOT / name, repo.path / name)
    shutil.copy(ROOT / "params.yaml", repo.path)
    repo.write("suite/suite.yaml", "name: few\nversion: 1\nmetrics: [pass, recall@10]\n")
    for name, count in (("lookup", 6), ("acl", 2)):
        lines = (ROOT / f"suite/cases/{name}.jsonl").read_bytes().splitlines(keepends=True)
        repo.write(f"suite/cases/{name}.jsonl", b"".join(lines[:count]))
    repo.cli("freeze")
    command = ROOT / ".venv-live/bin/evalcite"
    return lambda *words: subprocess.run([command, *words], cwd=repo.path, check=True, stdout=subprocess.PIPE)


@pytest.mark.parametrize("track", ["probe", "runtime"])
def test_a_live_track_answers_without_errors_and_finds_gold(repo, evalcite, track):
    evalcite("stage", "run", track)
    result = json.loads(evalcite("stage", "score", track, "--json").stdout)["tracks"][track]
    assert result["metrics"]["pass"]["errors"] == 0
    assert result["metrics"]["recall@10"]["value"] >= 0.5
    assert ("output_tokens" in result["usage"]) == (track == "runtime")
    if track == "runtime":
        assert "SmolLM2" in result["recipe"]["served_model"]


def test_the_real_model_judges_each_reply_once_and_what_it_garbles_is_no_zero(repo, evalcite):
    """A model this small often answers in prose, so every row must be either a verdict or counted as none."""
    track = yaml.safe_load(repo.read("params.yaml"))["live"]["runtime"]
    evalcite("init", "--rubric", "relevance")
    judge = {
        "target": f"openai:{track['params']['base_url']}",
        "model": track["model"],
        "rubric": "suite/rubrics/relevance.en.txt",
        "sampling": {"temperature": 0, "max_tokens": 64},
        "timeout": 600,
        "runner": {"concurrency": 1},
    }
    metrics = ["pass", {"name": "relevant", "judge": judge}]
    repo.write("suite/suite.yaml", yaml.safe_dump({"name": "few", "version": 2, "metrics": metrics}))
    evalcite("freeze")

    def verdicts():
        evalcite("stage", "run", "offline")
        lines = map(json.loads, repo.read("results/offline/responses.jsonl").splitlines())
        return [line for line in lines if "judged" in line]

    made = verdicts()
    assert len(made) == 8
    assert all(call["response"]["text"] for call in made)
    assert verdicts() == made  # A second call would have another latency.
    result = json.loads(evalcite("stage", "score", "offline", "--json").stdout)["tracks"]["offline"]
    assert "SmolLM2" in result["recipe"]["scoring"]["relevant"]["served_judge"][0]
    rows = list(csv.DictReader(repo.read("results/offline/scores.csv").splitlines()))
    assert len(rows) == 8
    for row in rows:
        assert (row["relevant"] == "unjudged") == ("no verdict on relevant" in row["failed"])
        assert row["relevant"] == "unjudged" or 0 <= float(row["relevant"]) <= 1
