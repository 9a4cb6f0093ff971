"""lm-eval's adapters, seeds and groups, and its results file without samples."""

import json

import pytest

from support.imports import STAMP, differs, figure, run_import, shown, write_lm_eval

FROM_FILE = dict.fromkeys(("model", "prompt", "dataset", "seed"))
GROUPS = {"board": ["maths", "law", "spelling"], "maths": ["sums", "roots"], "law": ["torts", "wills"]}


def import_lm_eval(repo, path, *options, **keywords):
    return run_import(repo, "lm-eval", path, *options, **FROM_FILE, **keywords)


def edited(path, change):
    results = json.loads(path.read_text())
    change(results)
    path.write_text(json.dumps(results))
    return path


def with_arguments(repo, arguments, model="small"):
    path = write_lm_eval(repo, {"sums": {"none": [{"acc": 1}, {"acc": 0}]}}, model=model)
    return edited(path, lambda results: results["config"].update(model_args=arguments))


def board(repo):
    scores = {"sums": [1, 1, 1], "roots": [0], "torts": [0, 0], "wills": [1, 0], "spelling": [1]}
    tasks = {task: {"none": [{"acc": each} for each in docs]} for task, docs in scores.items()}
    own = {"board": {" ": " "}, "maths": {"acc,none": 0.75, "acc_stderr,none": 0.1}, "law": {" ": " "}}
    return edited(write_lm_eval(repo, tasks, group_subtasks=GROUPS), lambda it: it["results"].update(own))


def summary(repo, figures=None, **overrides):
    results = {
        "results": {"arc": {"alias": "arc", **(figures or {"acc,none": 0.6, "acc_stderr,none": 0.02})}},
        "configs": {"arc": {"dataset_path": "ai2_arc", "doc_to_text": "Q: {{q}}", "num_fewshot": 5}},
        "higher_is_better": {"arc": {"acc": True, "word_perplexity": False}},
        "n-samples": {"arc": {"original": 600, "effective": 600}},
        "config": {"model": "hf", "model_args": "pretrained=small,token=hf_private", "random_seed": 0},
        "date": 1767323045.5,
    }
    return repo.write(f"out/results_{STAMP}.json", json.dumps(results | overrides))


@pytest.mark.parametrize("options", [(), ("--summary",)])
def test_one_adapter_on_two_base_models_is_two_models(repo, options):
    import_lm_eval(repo, with_arguments(repo, "pretrained=small,peft=lora", "lora"), *options)
    repo.commit("On the small model")
    result = import_lm_eval(repo, with_arguments(repo, "pretrained=large,peft=lora", "lora"), *options)
    assert shown(result)["recipe"]["model"] == "large+lora"
    assert differs(repo) == ["model"]


@pytest.mark.parametrize("options", [(), ("--summary",)])
def test_a_seed_among_the_models_arguments_is_the_seed(repo, options):
    import_lm_eval(repo, with_arguments(repo, "pretrained=small,seed=1"), *options)
    repo.commit("Seed 1")
    result = import_lm_eval(repo, with_arguments(repo, {"pretrained": "small", "seed": 2}), *options)
    assert shown(result)["recipe"]["seed"] == 2
    assert differs(repo) == ["seed"]


def test_groups_are_cited_apart_and_nothing_blends_them(repo):
    result = import_lm_eval(repo, board(repo))
    assert {name: figure(result, name)[:2] for name in shown(result)["metrics"]} == {
        "maths.acc": (0.75, 4),
        "law.acc": (0.25, 4),
        "spelling.acc": (1, 1),
    }
    repo.commit("Import")
    assert "law.acc = 0.250" in repo.cli("cite", "t", "law.acc").out
    assert "0.500" in repo.cli("cite", "t", "law.acc", "--stratum", "wills").out


def test_tasks_are_chosen_by_name_or_by_group(repo):
    path = board(repo)
    assert figure(import_lm_eval(repo, path, "--task", "maths"), "acc") == (0.75, 4, 0)
    assert figure(import_lm_eval(repo, path, "--task", "wills"), "acc") == (0.5, 2, 0)
    assert "`maths`" in import_lm_eval(repo, path, "--task", "math", code=2).err


def test_results_without_samples_point_to_summary(repo):
    assert "--summary" in import_lm_eval(repo, summary(repo), code=2).err


def test_samples_that_were_not_fetched_from_lfs_point_to_summary(repo):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12\n"
    repo.write(f"out/samples_arc_{STAMP}.jsonl", pointer)
    error = import_lm_eval(repo, summary(repo), code=2).err
    assert "LFS" in error and "--summary" in error


def test_a_summary_has_the_sources_count_and_the_interval_of_its_standard_error(repo):
    result = import_lm_eval(repo, summary(repo), "--summary")
    found = shown(result)["metrics"]["arc.acc"]
    assert (found["value"], found["n"]) == (0.6, 600)
    assert (found["low"], found["high"]) == pytest.approx((0.5608, 0.6392), abs=1e-4)
    assert "hf_private" not in (repo.path / "results/t/run.json").read_text()


def test_a_count_gives_no_interval_to_what_is_no_mean(repo):
    figures = {
        "word_perplexity,none": 9.5,
        "f1,none": 0.5,
        "f1_stderr,none": "N/A",
        "bleu,none": float("nan"),
    }
    result = import_lm_eval(repo, summary(repo, figures), "--summary")
    metrics = shown(result)["metrics"]
    assert {name: (each["value"], each["low"]) for name, each in metrics.items()} == {
        "arc.word_perplexity": (9.5, None),
        "arc.f1": (0.5, None),
    }
    assert "arc.bleu" in result.err


def test_a_summary_gives_only_the_groups_that_lm_eval_gave_a_figure(repo):
    path = board(repo)
    result = import_lm_eval(repo, path, "--summary")
    assert figure(result, "maths.acc")[:2] == (0.75, 4)
    assert "board, law" in result.err
    assert not {"law.acc", "board.acc"} & shown(result)["metrics"].keys()
    assert set(shown(import_lm_eval(repo, path, "--summary", "--task", "sums"))["metrics"]) == {"sums.acc"}


def test_a_summary_from_before_version_0_4_is_read(repo):
    old = {
        "results": {"arc": {"acc": 0.4, "acc_stderr": 0.01}},
        "config": {"model_args": "pretrained=small", "num_fewshot": 25},
    }
    path = repo.write("old.json", json.dumps(old))
    result = run_import(repo, "lm-eval", path, "--summary", model=None, prompt=None)
    assert shown(result)["metrics"]["arc.acc"]["high"] == pytest.approx(0.4196, abs=1e-4)


@pytest.mark.parametrize(
    ("change", "field"),
    [
        (lambda it: it["n-samples"]["arc"].update(effective=50), "dataset"),
        (lambda it: it["configs"]["arc"].update(test_split="validation"), "dataset"),
        (lambda it: it["configs"]["arc"].update(num_fewshot=0), "prompt"),
        (lambda it: it["configs"]["arc"].update(doc_to_target="label"), "scoring"),
        (lambda it: it["configs"]["arc"].update(generation_kwargs={"temperature": 1}), "sampling"),
        (lambda it: it["results"]["arc"].update({"acc,none": 0.7}), None),
    ],
)
def test_summaries_are_compared_only_under_one_recipe(repo, change, field):
    import_lm_eval(repo, summary(repo), "--summary")
    repo.commit("Base")
    import_lm_eval(repo, edited(summary(repo), change), "--summary")
    assert differs(repo) == ([field] if field else [])
