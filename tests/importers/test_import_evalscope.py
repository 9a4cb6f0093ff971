"""The folder of an EvalScope run."""

import json

import pytest

from support.imports import differs, figure, replies, run_import, shown

OWN = dict.fromkeys(["model", "prompt", "dataset", "seed"])
JUDGED = {"metadata": {"source": "llm_judge", "model": "small"}}


def write_run(repo, subsets, *, benchmark="quiz", ask="Question", repeats=1, count=None, mean=None, **config):
    """`subsets` maps each to its samples' scores: a number, or the fields of a score."""
    parts = []
    for subset, samples in subsets.items():
        scores = [each if isinstance(each, dict) else {"value": {"acc": each}} for each in samples]
        reviews = [
            {"index": n, "target": "B", "messages": [{"role": "user", "content": f"{ask} {n // repeats}?"}]}
            | {"sample_score": {"group_id": n // repeats, "score": {"prediction": f"Reply {n}", **score}}}
            for n, score in enumerate(scores)
        ]
        predictions = [
            {"index": n, "model_output": {"model": "acme-0101", "choices": [{"stop_reason": stop}]}}
            for n, stop in enumerate(["max_tokens", *["stop"] * (len(scores) - 1)])
        ]
        for folder, rows in (("reviews", reviews[::-1]), ("predictions", predictions)):
            lines = "".join(json.dumps(row) + "\n" for row in rows)
            repo.write(f"20260102_030405/{folder}/acme/{benchmark}_{subset}.jsonl", lines)
        parts.append({"name": subset, "score": mean, "num": count or len(scores)})
    metric = {
        "name": "mean_acc",
        "num": sum(part["num"] for part in parts),
        "categories": [{"subsets": parts}],
    }
    repo.write(f"20260102_030405/reports/acme/{benchmark}.json", json.dumps({"metrics": [metric]}))
    settings = {"model_id": "acme", "datasets": [benchmark], "seed": 42, "api_key": "sk-private"} | config
    repo.write(f"20260102_030405/configs/task_config_{benchmark}.yaml", json.dumps(settings))
    return repo.path / "20260102_030405"


def imported(repo, subsets, *options, code=0, **keywords):
    return run_import(repo, "evalscope", write_run(repo, subsets, **keywords), *options, code=code, **OWN)


def test_a_run_needs_no_flags_and_its_subsets_are_strata(repo):
    result = imported(repo, {"high_school": [1, 0], "college": [1, 0]}, benchmark="mmlu_pro", mean=0.5)
    assert (figure(result, "acc"), result.err) == ((0.5, 4, 0), "")
    assert shown(result)["replies"]["cut_off"] == 2
    cited = repo.cli("cite", "t", "acc", "--stratum", "college", "--allow-dirty", code=None).text
    record = (repo.path / "results/t/run.json").read_text()
    assert all(word in record for word in ('"mmlu_pro"', '"acme-0101"', "2026-01-02"))
    assert "sk-private" not in record + cited
    assert (replies(repo)[1]["input"], replies(repo)[1]["text"]) == ("Question 1?", "Reply 1")


def test_a_report_that_disagrees_with_its_reviews_is_named(repo):
    assert imported(repo, {"main": [1, 0, 0]}, mean=0.3333).err == ""
    assert "0.9" in imported(repo, {"main": [1, 0, 0]}, mean=0.9).err


def test_repeats_of_a_sample_are_one_case(repo):
    assert figure(imported(repo, {"main": [1, 0, 1, 1]}, repeats=2), "acc") == (0.75, 2, 0)


@pytest.mark.parametrize(
    "failed",
    [
        {"value": {}, "status": "parse_error"},
        {"value": {"acc": 0}, "explanation": "LLM judge: [ERROR] Connection error."},
        {"value": {"acc": 0}, "explanation": "LLM judge: "},
    ],
)
def test_a_judges_failure_is_unjudged(repo, failed):
    wrong = {"value": {"acc": 0}, "explanation": "LLM judge: B"}
    result = imported(repo, {"main": [1, wrong, failed]})
    assert (figure(result, "acc"), shown(result)["metrics"]["acc"]["unjudged"]) == ((0.5, 2, 0), 1)


@pytest.mark.parametrize(
    ("score", "change", "expected"),
    [
        (JUDGED, {"generation_config": {"batch_size": 8}}, []),
        (JUDGED, {"generation_config": {"temperature": 1}}, ["sampling"]),
        (JUDGED, {"ask": "Think first. Question"}, ["prompt"]),
        (JUDGED, {"dataset_args": {"quiz": {"filters": {"remove_until": "</think>"}}}}, ["scoring"]),
        (JUDGED, {"judge_model_args": {"prompt_template": "Be strict."}}, ["scoring"]),
        ({"judge_summary": {"judge_models": ["large"]}}, {}, ["scoring"]),
    ],
)
def test_what_moves_the_number_is_in_the_recipe(repo, score, change, expected):
    imported(repo, {"main": [{"value": {"acc": 1}, **JUDGED}]})
    repo.commit()
    imported(repo, {"main": [{"value": {"acc": 0}, **score}]}, **change)
    assert differs(repo) == expected


def test_benchmarks_are_pooled_with_a_warning_or_chosen(repo):
    write_run(repo, {"main": [0, 0]}, benchmark="sums")
    pooled = imported(repo, {"main": [1, 1]})
    assert (figure(pooled, "acc"), "2 tasks" in pooled.err) == ((0.5, 4, 0), True)
    assert figure(imported(repo, {"main": [1, 1]}, "--task", "sums"), "acc") == (0, 2, 0)
    assert "`sums`" in imported(repo, {"main": [1, 1]}, "--task", "sum", code=2).err


def test_missing_reviews_and_other_folders_are_refused(repo):
    assert "holds 2 of 5 results" in imported(repo, {"main": [1, 1]}, count=5, code=2).err
    predictions = repo.path / "20260102_030405/predictions"
    assert "no reviews" in run_import(repo, "evalscope", predictions, code=2).err
    old = repo.write("old.jsonl", '{"choices": [], "reviewed": true}\n')
    assert "EvalScope 1.0 or later" in run_import(repo, "evalscope", old, code=2).err


def test_fewer_incorrect_answers_are_better(repo):
    imported(repo, {"main": [{"value": {"is_correct": 0, "is_incorrect": 1}}] * 20})
    repo.commit()
    imported(repo, {"main": [{"value": {"is_correct": 1, "is_incorrect": 0}}] * 20})
    text = repo.cli("diff", "HEAD").out
    assert (text.count("improved"), text.count("regressed")) == (2, 0)
