"""A conversation through the real language model."""

import json

import pytest
import yaml

from support.repo import ROOT

pytestmark = pytest.mark.live

QUESTION = "What is my name?"


def test_the_model_is_given_the_earlier_turn(project):
    runtime = yaml.safe_load((ROOT / "params.yaml").read_bytes())["live"]["runtime"]
    setup = {key: runtime[key] for key in ("model", "sampling", "timeout")}
    target = f"openai:{runtime['params']['base_url']}"
    project.set_track("offline", target=target, prompt="none", runner={"concurrency": 1}, **setup)
    project.set_suite(metrics=["pass", "kept"])
    project.set_cases(
        [
            {"id": "told", "turns": ["My name is Marisol.", QUESTION], "key_facts": ["Marisol"]},
            {"id": "untold", "input": QUESTION, "key_facts": ["Marisol"]},
        ]
    )
    result = project.stages()
    assert result["metrics"]["pass"]["errors"] == 0
    assert result["metrics"]["kept"]["n"] == 1
    lines = project.read("results/offline/responses.jsonl").splitlines()[1:]
    told, untold = (json.loads(line)["response"] for line in lines)
    assert [message["role"] for message in told["transcript"]] == ["user", "assistant"] * 2
    assert told["turns"][1]["usage"]["input_tokens"] > untold["usage"]["input_tokens"]
    assert "Marisol" not in untold["text"]
