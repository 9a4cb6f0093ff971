"""Files that the real tools wrote, with their known answers."""

import json

import pytest

from support.imports import differs, figure, run_import, shown

OWN = {"model": None, "prompt": None, "dataset": None}
GSM8K = "lm-eval/gsm8k_pair/results_2025-09-09T13-{}.json"
MATH = "lm-eval/math/results_2026-01-21T03-44-18.458309.json"


@pytest.mark.parametrize(
    ("path", "metric", "expected"),
    [
        ("inspect/popularity.eval", "match", (0.8, 10, 0)),
        ("inspect/arc_qwen.json", "choice", (0.3333, 3, 0)),
        ("inspect/log_formats.eval", "match", (0, 1, 0)),
        ("inspect/log_formats.json", "match", (0, 1, 0)),
        ("helm/mmlu", "exact_match", (0.1111, 9, 0)),
        ("helm/narrative_qa", "f1_score", (0.1742, 4, 0)),
        ("junit/pytest_fail.xml", "pass", (0.75, 4, 0)),
        ("junit/jest.xml", "pass", (0.2, 5, 0)),
        ("junit/mocha.xml", "pass", (1, 109, 0)),
        ("junit/surefire.xml", "pass", (0, 1, 0)),
        ("swebench/gold.jest-gold.json", "pass", (0.04, 300, 288)),
        ("swebench/gold.validate-gold.json", "pass", (1, 1, 0)),
    ],
)
def test_a_sample_gives_its_known_figure_and_agrees_with_its_headline(
    repo, reference, path, metric, expected
):
    format = path.partition("/")[0]
    result = run_import(repo, format, reference / path, **(OWN if format in ("inspect", "helm") else {}))
    assert (figure(result, metric), result.err) == (expected, "")


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("inspect/no_samples.json", "has no samples"),
        ("inspect/header_only_2024.json", "has no samples"),
        ("inspect/popularity_unscored.eval", "has no scores"),
        (GSM8K.format("31-53.431753"), "holds 3 of 100 results"),
        (MATH, "holds 10 of 10,000 results"),
    ],
)
def test_a_sample_without_its_rows_is_refused(repo, reference, path, reason):
    assert reason in run_import(repo, path.partition("/")[0], reference / path, code=2).err
    assert not (repo.path / "results").exists()


def test_both_encodings_of_an_inspect_log_are_one_run(repo, reference):
    runs = [
        run_import(repo, "inspect", reference / f"inspect/log_formats.{end}", **OWN)
        for end in ("eval", "json")
    ]
    assert shown(runs[0])["run"] == shown(runs[1])["run"]


def test_two_trimmed_lm_eval_runs_are_labelled_and_differ_only_in_their_model(repo, reference):
    for stamp, value in (("31-53.431753", 0.3333), ("42-42.857006", 0.6667)):
        repo.commit()
        result = run_import(repo, "lm-eval", reference / GSM8K.format(stamp), "--partial", seed=None, **OWN)
        assert figure(result, "exact_match,strict-match") == (value, 3, 0)
        assert shown(result)["origin"]["conditions"] == {"partial": "3/100"}
        assert "holds only some of the results" in result.err
    assert (differs(repo), differs(repo, "--vary", "model")) == (["model"], [])


def test_an_lm_eval_task_without_samples_counts_as_missing(repo, reference):
    result = run_import(repo, "lm-eval", reference / MATH, "--partial", seed=None, **OWN)
    assert list(shown(result)["strata"]) == ["math_perturbed_full"]
    assert shown(result)["origin"]["conditions"]["partial"] == "10/10000"


@pytest.mark.parametrize(
    ("name", "columns", "passed", "cases"),
    [("v0_2023_simple_test", 2, 3, 4), ("v3_0.121.2_nicheiq", 8, 0, 30)],
)
def test_promptfoo_columns_add_up_to_its_totals(repo, reference, name, columns, passed, cases):
    tracks = run_import(repo, "promptfoo", reference / f"promptfoo/{name}.json").json["tracks"]
    figures = [track["metrics"]["pass"] for track in tracks.values()]
    assert (len(tracks), {track["recipe"]["track"] for track in tracks.values()}) == (columns, {"t"})
    assert sum(its["value"] * its["n"] for its in figures) == passed
    assert (sum(its["n"] for its in figures), sum(its["errors"] for its in figures)) == (cases, 0)


@pytest.mark.parametrize(
    ("qrels", "grade", "output"),
    [("qrels.test", 1, "aq"), ("qrels.test.with-comments", 1, "aq"), ("qrels.rel_level", 2, "aql")],
)
def test_trec_agrees_with_trec_eval(repo, reference, qrels, grade, output):
    folder = reference / "trec"
    result = run_import(
        repo, "trec", folder / "results.test", "--qrels", folder / qrels, "--min-grade", grade
    )
    lines = (line.split() for line in (folder / f"out.test.{output}").read_text().splitlines())
    theirs = {name: value for name, query, value in lines if query == "all"}
    names = ("map", "recip_rank", "P_10", "recall_100", "ndcg_cut_10")
    assert [f"{its['value']:.4f}" for its in shown(result)["metrics"].values()] == [theirs[n] for n in names]


def test_the_summary_of_a_trimmed_lm_eval_run_gives_its_headline(repo, reference):
    path = reference / GSM8K.format("31-53.431753")
    stated = json.loads(path.read_text())["results"]["gsm8k"]["exact_match,strict-match"]
    result = run_import(repo, "lm-eval", path, "--summary", seed=None, **OWN)
    assert figure(result, "gsm8k.exact_match,strict-match")[:2] == (stated, 100)
    assert shown(result)["origin"]["conditions"] == {"limit": "100"}
