"""lm-eval, promptfoo, HELM, SWE-bench and TREC."""

import json
import random

import ir_measures
import pytest

from support.imports import STAMP, differs, figure, import_text, run_import, shown, write_helm, write_lm_eval

OWN = {"model": None, "prompt": None, "dataset": None}
HALF = [{"acc": 1}, {"acc": 0}]


def lm_eval(repo, tasks, *options, code=0, **changes):
    return run_import(
        repo, "lm-eval", write_lm_eval(repo, tasks, **changes), *options, code=code, seed=None, **OWN
    )


def test_lm_eval_tasks_are_strata_and_corpus_metrics_are_left_out(repo):
    result = lm_eval(repo, {"a": {"none": HALF}, "b": {"none": [{"acc": 1, "f1": [1, 1], "perplexity": -2}]}})
    track = shown(result)
    assert {name: its["acc"]["value"] for name, its in track["strata"].items()} == {"a": 0.5, "b": 1}
    assert (list(track["metrics"]), track["date"], track["recipe"]["seed"]) == (["acc"], "2026-01-02", 0)
    assert "no score to average: f1, perplexity" in result.err
    assert track["recipe"]["params"] == {"model_args": {"dtype": "half"}}


def test_an_lm_eval_group_names_the_dataset_and_its_figure_is_reconciled(repo):
    path = write_lm_eval(repo, {"a": {"none": HALF}, "b": {"none": [{"acc": 1}]}})
    results = json.loads(repo.read(path))
    results["results"]["all"] = {"acc,none": 0.75}
    results["group_subtasks"] = {"some": ["a"], "all": ["some", "b"]}
    repo.write(path, json.dumps(results))
    result = run_import(repo, "lm-eval", path, dataset=None)
    assert shown(result)["labels"]["dataset"] == "all"
    assert "gives 0.75, and its items give 0.6667 (-0.08333, n = 3): lm-eval may weigh" in result.err


def test_lm_eval_names_the_filter_only_where_there_are_several(repo):
    result = lm_eval(repo, {"a": {"strict": HALF, "loose": [{"acc": 1}, {"acc": float("nan")}]}})
    assert (figure(result, "acc,strict")[0], figure(result, "acc,loose")) == (0.5, (0.5, 2, 1))


def test_a_number_too_large_to_hold_is_an_error(repo):
    path = write_lm_eval(repo, {"a": {"none": [{"acc": True}, {"acc": 0}]}})
    repo.edit(f"out/samples_a_{STAMP}.jsonl", '"acc": 0', f'"acc": {10**400}')
    assert figure(run_import(repo, "lm-eval", path), "acc") == (0.5, 2, 1)
    report = {"resolved_ids": ["a"], "total_instances": 1, "resolved_instances": 10**400}
    assert "resolved_instances" in import_text(repo, "swebench", report, code=2).err


def test_older_lm_eval_samples_are_named_json_and_name_no_filter(repo):
    path = write_lm_eval(repo, {"a": {"strict": HALF, "loose": [{"acc": 1}] * 2}})
    samples = repo.path / f"out/samples_a_{STAMP}.jsonl"
    samples.with_suffix(".json").write_text(samples.read_text().replace('"filter"', '"unused"'))
    samples.unlink()
    result = run_import(repo, "lm-eval", path)
    assert (figure(result, "acc,strict")[0], figure(result, "acc,loose")[0]) == (0.5, 1)
    samples.with_suffix(".json").unlink()
    assert "--log_samples" in run_import(repo, "lm-eval", path, "--partial", code=2).err


def test_lm_eval_samples_must_cover_the_headline(repo):
    assert "2 of 100 results" in lm_eval(repo, {"a": {"none": HALF}}, expected=100, code=2).err
    lm_eval(repo, {"a": {"none": HALF}}, "--partial", expected=100)
    assert "partial = 2/100" in repo.cli("show").text


@pytest.mark.parametrize(
    ("filter", "config", "fields"),
    [
        ("other", {}, ["scoring"]),
        ("one", {"filter_list": [{"name": "one", "filter": [{"function": "regex"}]}]}, ["scoring"]),
        ("one", {"num_fewshot": 0}, ["prompt"]),
        ("one", {"generation_kwargs": {"temperature": 1}}, ["sampling"]),
        ("one", {"process_results": "<function judge at 0x7f02>"}, []),
    ],
)
def test_lm_eval_identity(repo, filter, config, fields):
    usual = {"process_results": "<function judge at 0x7f01>"}
    lm_eval(repo, {"a": {"one": HALF}}, config=usual)
    repo.commit()
    lm_eval(repo, {"a": {filter: HALF}}, config=usual | config)
    assert differs(repo) == fields


def test_half_of_an_emoji_is_text_in_a_value_and_no_crash_elsewhere(repo):
    """JavaScript writes one when it cuts a string short."""
    result = {"success": True, "vars": {"word": "\ud83d"}, "response": {"output": "\ud83d"}}
    assert figure(import_text(repo, "promptfoo", {"results": [result]})) == (1, 1, 0)
    assert (
        "not promptfoo's" in import_text(repo, "promptfoo", {"results": [{"success": "\ud83d"}]}, code=2).err
    )


def promptfoo_v3(outcomes, text="Say {{word}}", expect="x"):
    """`outcomes` are (column, word, failure reason)."""
    results = [
        {
            "promptIdx": column,
            "testIdx": number,
            "provider": {"id": "ab"[column]},
            "prompt": {"raw": f"Say {word}", "label": "say"},
            "testCase": {"vars": {"word": word}, "assert": [{"type": "contains", "value": expect}]},
            "success": reason == 0,
            "error": "it failed" if reason else None,
            "failureReason": reason,
        }
        for number, (column, word, reason) in enumerate(outcomes)
    ]
    prompts = [{"id": "same", "raw": text, "label": "say", "provider": provider} for provider in "ab"]
    summary = {"version": 3, "prompts": prompts, "results": results, "stats": {"successes": len(results)}}
    providers = [{"id": "a", "config": {"temperature": 0, "apiKey": "sk-private"}}, "b"]
    return {"results": summary, "config": {"description": "Words", "providers": providers}}


def test_promptfoo_columns_are_tracks_and_equal_tests_are_repeats(repo):
    output = promptfoo_v3([(0, "x", 0), (0, "x", 1), (0, "y", 2), (0, "y", 2), (1, "x", 1)])
    result = import_text(repo, "promptfoo", output, **OWN)
    assert [figure(result, track=track) for track in ("t-a", "t-b")] == [(0.25, 2, 1), (0, 1, 0)]
    assert shown(result, "t-a")["recipe"]["sampling"] == {"temperature": 0}
    del output["results"]["results"][0]
    assert "4 of 5 results" in import_text(repo, "promptfoo", output, code=2, **OWN).err


@pytest.mark.parametrize(
    ("changes", "field"), [({"text": "Shout {{word}}"}, "prompt"), ({"expect": "y"}, "dataset")]
)
def test_promptfoo_identity_is_the_text_and_not_the_label(repo, changes, field):
    import_text(repo, "promptfoo", promptfoo_v3([(0, "x", 0)]), **OWN)
    repo.commit()
    import_text(repo, "promptfoo", promptfoo_v3([(0, "x", 0)], **changes), **OWN)
    assert differs(repo) == [field]


def test_older_promptfoo_layouts(repo):
    shared = {"prompt": {"raw": "Say x", "display": "Say {{word}}"}, "success": False, "error": "no"}
    results = [
        shared | {"vars": {"word": "x"}, "response": {"output": "z"}},
        shared | {"vars": {"word": "y"}},
    ]
    assert figure(import_text(repo, "promptfoo", {"results": results})) == (0, 2, 1)
    body = [{"test": {"description": f"says {word}", "vars": {"word": word}}} for word in "xy"]
    table = {"head": {"prompts": [{"raw": "Say {{word}}", "display": "Say {{word}}"}]}, "body": body}
    result = import_text(repo, "promptfoo", {"results": {"version": 2, "results": results, "table": table}})
    assert figure(result) == (0, 2, 1)
    assert "says y,0,,,0,error" in repo.read("results/t/scores.csv")


INSTANCES = [
    ("a", "test", 0, 1),
    ("a", "test", 1, 0),
    ("b", "test", 0, 0),
    ("b", "test", 1, 0),
    ("c", "valid", 0, 1),
]


def test_helm_keeps_to_one_split_and_trials_are_repeats(repo):
    folder = write_helm(repo, INSTANCES)
    result = run_import(repo, "helm", folder, **OWN)
    assert (figure(result, "exact_match"), list(shown(result)["metrics"])) == ((0.25, 2, 0), ["exact_match"])
    assert figure(run_import(repo, "helm", folder, "--split", "valid", **OWN), "exact_match") == (1, 1, 0)
    run_import(repo, "helm", write_helm(repo, INSTANCES[4:]), **OWN)
    assert "split = valid" in repo.cli("show").text
    assert "2 of 9 results" in run_import(repo, "helm", write_helm(repo, INSTANCES, expected=9), code=2).err


def test_a_helm_suite_gives_a_stratum_for_each_scenario(repo):
    for subject in ("art", "law"):
        write_helm(repo, INSTANCES, folder=f"suite/{subject}", subject=subject)
    assert list(shown(run_import(repo, "helm", "suite", **OWN))["strata"]) == ["quiz-art", "quiz-law"]


def test_swebench_keeps_errors_and_missing_predictions_in_the_denominator(repo):
    lists = ("resolved", "unresolved", "error", "empty_patch", "incomplete", "submitted")
    report = {f"{name}_ids": [f"org__my-app-{number}"] for number, name in enumerate(lists)}
    result = import_text(repo, "swebench", report | {"total_instances": 5})
    assert (figure(result), list(shown(result)["strata"])) == ((0.2, 5, 2), ["org/my-app"])
    assert "5 of 300" in import_text(repo, "swebench", report | {"total_instances": 300}, code=2).err


def test_swebench_without_a_denominator_needs_the_instances(repo):
    report = {"resolved": ["a"], "no_generation": ["b"], "no_logs": []}
    assert "no denominator" in import_text(repo, "swebench", report, "--partial", code=2).err
    assert figure(
        import_text(repo, "swebench", report, "--instances", repo.write("ids", "a\nb\nc\nd\n"))
    ) == (0.25, 4, 0)
    assert (
        "not here: b"
        in import_text(repo, "swebench", report, "--instances", repo.write("ids", "a"), code=2).err
    )


def trec(repo, run, qrels, *options, **keywords):
    return import_text(repo, "trec", run, "--qrels", repo.write("qrels", qrels), *options, **keywords)


def test_trec_agrees_with_ir_measures_on_ties_grades_and_empty_queries(repo):
    draw = random.Random(1)
    qrels = "".join(
        f"{q} 0 d{d} {draw.choice([0, 0, 1, 3]) * (q > 0)}\n" for q in range(9) for d in range(20)
    )
    run = "".join(
        f"{q} Q0 d{d} 1 {draw.randint(0, 4)} x\n" for q in range(8) for d in draw.sample(range(40), 25)
    )
    result = trec(repo, run, qrels)
    measures = [ir_measures.parse_measure(name) for name in ("AP", "RR", "P@10", "R@100", "nDCG@10")]
    theirs = ir_measures.calc_aggregate(
        measures, list(ir_measures.read_trec_qrels(qrels)), list(ir_measures.read_trec_run(run))
    )
    assert [its["value"] for its in shown(result)["metrics"].values()] == pytest.approx(
        [theirs[m] for m in measures]
    )
    assert "no results score 0, as with `trec_eval -c`: 8" in result.err


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_infinite_grade_is_refused_in_each_language(repo, language):
    assert "`inf`" in trec(repo, "1 Q0 a 1 1 x\n", "1 0 a inf\n", "--lang", language, code=2).err


def test_each_tag_of_a_trec_file_is_a_track(repo):
    result = trec(repo, "1 Q0 a 1 1 x\n1 Q0 b 1 1 y\n", "1 0 a 1\n", "--metric", "recall@1")
    assert [figure(result, "recall@1", track)[0] for track in ("t-x", "t-y")] == [1, 0]


def test_a_query_that_retrieves_itself_is_counted_as_trec_eval_does_or_dropped_as_beir_does(repo):
    run, qrels = "q Q0 q 1 2 x\nq Q0 a 2 1 x\n", "query-id\tcorpus-id\tscore\nq\ta\t1\n"
    result = trec(repo, run, qrels)
    assert figure(result, "ndcg@10")[0] == 0.6309
    assert "give --ignore-identical-ids" in result.err
    repo.commit()
    result = trec(repo, run, qrels, "--ignore-identical-ids")
    assert (figure(result, "ndcg@10")[0], result.err, differs(repo)) == (1, "", ["scoring"])
    assert "identical_ids = ignored" in repo.cli("show").text


def test_strata_and_groups_that_differ_only_in_spelling_are_named(repo):
    result = import_text(repo, "csv", "case,stratum,group,pass\na,lookup,HR,1\nb,LOOKUP,hr,0\nc,acl,,1\n")
    assert "strata `LOOKUP` and `lookup` are counted apart" in result.err
    assert "groups `HR` and `hr` are counted apart" in result.err


def test_a_git_lfs_pointer_is_named_wherever_it_stands(repo):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 12345\n"
    repo.write("prompts/p.txt", pointer)
    results = [
        import_text(repo, format, pointer, code=2) for format in ("csv", "junit", "inspect", "promptfoo")
    ]
    results.append(trec(repo, "1 Q0 a 1 1 x\n", pointer, code=2))
    results.append(import_text(repo, "csv", "case,pass\na,1\n", prompt="prompts/p.txt", code=2))
    assert all("Git LFS's pointer to the file. Run `git lfs pull`" in result.err for result in results)


def test_other_judgments_are_another_ruler(repo):
    trec(repo, "1 Q0 a 1 1 x\n", "1 0 a 1\n")
    repo.commit()
    assert figure(trec(repo, "1 Q0 a 1 1 y\n", "query-id\tcorpus-id\tscore\n1\ta\t1\n"), "map") == (1, 1, 0)
    assert differs(repo) == []
    trec(repo, "1 Q0 a 1 1 x\n", "1 0 a 1\n1 0 b 1\n")
    assert differs(repo) == ["dataset", "scoring"]


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ("1 Q0 a 1 1 bm25\n1 Q0 b", "source:2: a result is"),
        ("1 Q0 a 1 1 bm25\n1 Q0 b 2 0 bm", "source:2: the file ends"),
        ("1 Q0 a 1 1 x\n1 Q0 a 2 0 x\n", "retrieved twice"),
        ("1 Q0 a 1 1 x\n2 Q0 a 1 1 y\n", "on only some of the queries"),
        ("1 Q0 a 1 NaN x\n", "not a number"),
        ("q1 Q0 a 1 1 x\n", "none of its queries is judged"),
    ],
)
def test_a_faulty_trec_run_is_refused(repo, run, message):
    assert message in trec(repo, run, "1 0 a 1\n", code=2).err


@pytest.mark.parametrize(
    "format", ["csv", "junit", "inspect", "lm-eval", "promptfoo", "helm", "swebench", "trec"]
)
@pytest.mark.parametrize("content", ["[1, 2]", json.dumps({"results": {"a": 1}}), b"\x89PNG\0\xff\xfe\0\1"])
def test_a_file_of_another_kind_is_bad_input(repo, format, content):
    assert import_text(repo, format, content, code=2).err.startswith("error: ")


def test_trec_ids_may_hold_spaces_between_tabs_and_ids_that_never_meet_are_named(repo):
    qrels = "--qrels", repo.write("qrels", "query-id\tcorpus-id\tscore\nq 1\tSick leave.pdf\t1\n")
    ranking = "q 1\tQ0\tAnnual leave.pdf\t1\t0.9\tm\nq 1\tQ0\tSick leave.pdf\t2\t0.5\tm\n"
    result = import_text(repo, "trec", ranking, *qrels)
    assert (figure(result, "mrr"), result.err) == ((0.5, 1, 0), "")
    assert (
        "no retrieved document is judged"
        in import_text(repo, "trec", ranking.replace(".pdf", ""), *qrels).err
    )
