"""`import csv --summary`: any JSON, YAML, TOML or table of aggregates."""

import pytest

from support.imports import differs, import_text, shown


def import_summary(repo, content, *options, **keywords):
    return import_text(repo, "csv", content, "--summary", *options, **keywords)


def figures(result, track="t"):
    """Each metric's value, count and interval."""
    return {
        name: tuple(found[key] and round(found[key], 3) for key in ("value", "n", "low", "high"))
        for name, found in shown(result, track)["metrics"].items()
    }


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", '{"accuracy": 0.9, "n": 1000, "stderr": 0.01}'),
        ("a.json", '{"accuracy": {"value": 0.9, "stderr": 0.01, "count": 1000}}'),
        ("a.yaml", "accuracy: 0.9\naccuracy_stderr: 1e-2\nnum_samples: 1000\n"),
        ("a.toml", "accuracy = 0.9\naccuracy_se = 0.01\ntotal = 1000\n"),
        ("a.csv", "accuracy,n,stderr\n0.9,1000,0.01\n"),
        ("a.csv", "Results\n\naccuracy;n;stderr\n90,0 %;1.000;1,0 %\n"),
        ("a.csv", "metric,value,n,stderr\naccuracy,0.9,1000,0.01\n"),
        ("a.csv", "metric,value\naccuracy,0.9\nn,1000\naccuracy_stderr,0.01\n"),
        ("a.csv", "指标,数值,样本数,标准误\naccuracy,0.9,1000,0.01\n".encode("gb18030")),
    ],
)
def test_every_layout_gives_the_same_figure(repo, name, content):
    assert figures(import_summary(repo, content, name=name)) == {"accuracy": (0.9, 1000, 0.88, 0.92)}


def test_only_what_the_source_states_gives_an_interval(repo):
    content = {
        "bare": {"accuracy": 0.9},
        "counted": {"accuracy": 0.9, "loss": 0.4, "n": 100},
        "bounded": {"f1": 0.7, "ci_low": 0.6, "ci_high": 0.75},
        "spread": {"bleu": "31.2 ± 0.4"},
    }
    result = import_summary(repo, content)
    assert figures(result) == {
        "bare.accuracy": (0.9, None, None, None),
        "counted.accuracy": (0.9, 100, 0.824, 0.951),
        "counted.loss": (0.4, 100, None, None),
        "bounded.f1": (0.7, None, 0.6, 0.75),
        "spread.bleu": (31.2, None, None, None),
    }
    assert "--range" in result.err and "spread.bleu" in result.err


def test_a_count_of_the_whole_is_not_that_of_a_part(repo):
    content = {"n": 100, "metrics": {"accuracy": 0.9}, "by_topic": {"law": {"accuracy": 0.5}}}
    counts = {name: found[1] for name, found in figures(import_summary(repo, content)).items()}
    assert counts == {"metrics.accuracy": 100, "by_topic.law.accuracy": None}


def test_a_table_gives_a_track_for_each_model_and_a_figure_for_each_task(repo):
    table = "model,task,accuracy,n\nsmall,law,40,100\nsmall,sums,0.9,1000\nlarge,law,90,100\n"
    result = import_summary(repo, table, model=None)
    assert figures(result, "t-large") == {"law.accuracy": (90, 100, 82.378, 95.1)}
    assert figures(result, "t-small")["sums.accuracy"][:2] == (0.9, 1000)
    assert set(figures(import_summary(repo, table, "--task", "law", model=None), "t-small")) == {
        "law.accuracy"
    }


def test_models_that_differ_only_in_spelling_are_named(repo):
    result = import_summary(repo, "model,task,f1\nsmall,law,0.5\nSmall,sums,0.7\n", model=None)
    assert sorted(result.json["tracks"]) == ["t-small", "t-small-2"]
    assert "the models `small` and `Small` are counted apart" in result.err


def test_what_is_no_figure_is_named(repo):
    content = '{"accuracy": 0.9, "loss": NaN, "curve": [0.1, 0.2], "temperature": 0.7, "status": "done"}'
    result = import_summary(repo, content)
    assert set(figures(result)) == {"accuracy"}
    assert all(name in result.err for name in ("loss", "curve", "temperature", "status"))


@pytest.mark.parametrize(
    ("change", "fields"),
    [
        ({"accuracy": 0.95}, []),
        ({"n": 50}, ["dataset"]),
        ({"split": "dev"}, ["dataset"]),
        ({"judge": "j2"}, ["scoring"]),
        ({"accuracy": 90}, ["scoring"]),
        ({"temperature": 1}, ["params"]),
    ],
)
def test_summaries_are_compared_only_under_one_recipe(repo, change, fields):
    base = {"accuracy": 0.9, "n": 100, "split": "test", "judge": "j1", "temperature": 0}
    import_summary(repo, base)
    repo.commit("Base")
    import_summary(repo, base | change)
    assert differs(repo) == fields


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("case,pass\na,1\nb,0\n", "Leave out --summary"),
        ("task,accuracy\nlaw,0.5\nlaw,0.6\n", "source:3"),
        ('{"accuracy": 0.9, "n": -3}', "no whole number"),
        ('{"f1": 0.9, "lower": 0.1, "upper": 0.2}', "outside its interval"),
        ('{"status": "failed"}', "no number"),
        ("[0.9, 0.8]", "must name its figures"),
        ('{"a":' * 200 + "1" + "}" * 200, "nested"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(repo, content, words):
    assert words in import_summary(repo, content, code=2).err
    assert not (repo.path / "results").exists()


@pytest.mark.parametrize(
    "content",
    [
        {"high": 0.9, "medium": 0.8, "low": 0.6},
        {"accuracy": 0.8, "accuracy_low": 0.6, "accuracy_high": 0.9},
        {"en": 0.9, "se": 0.8},
        {"maths": 55, "law": 65, "total": 60},
        {"maths": 0.5, "law": 0.75, "total": 0.625},
        {"pass": 45, "fail": 5, "total": 50},
    ],
)
def test_slices_and_totals_are_not_taken_for_statistics(repo, content):
    expected = {name: (value, None, None, None) for name, value in content.items()}
    assert figures(import_summary(repo, content)) == expected


def test_a_standard_error_beside_two_metrics_is_given_to_neither(repo):
    result = import_summary(repo, {"f1": 0.8, "bleu": 30, "stderr": 0.01})
    assert [found[2] for found in figures(result).values()] == [None, None]
    assert "name no metric: stderr" in result.err


def test_each_split_has_its_own_count(repo):
    trainer = {"epoch": 3, "eval_accuracy": 0.9, "eval_samples": 100, "train_loss": 2, "train_samples": 900}
    assert figures(import_summary(repo, trainer)) == {
        "epoch": (3, None, None, None),
        "eval_accuracy": (0.9, 100, 0.824, 0.951),
        "train_loss": (2, 900, None, None),
    }
    plain = {"accuracy": 0.9, "test_samples": 100, "train_samples": 900}
    assert figures(import_summary(repo, plain))["accuracy"][1] == 100


def test_of_two_counts_that_differ_neither_is_taken(repo):
    assert figures(import_summary(repo, {"acc": 0.9, "n": 100, "total": 120}))["acc"] == (
        0.9,
        None,
        None,
        None,
    )


@pytest.mark.parametrize("row", [{"question": "Why?", "score": 1}, {"category": "law", "score": 1}])
def test_cases_listed_beside_the_aggregates_are_left_out_and_named(repo, row):
    result = import_summary(repo, {"accuracy": 0.9, "build": "0.1.0", "details": [row, row]})
    assert set(figures(result)) == {"accuracy"}
    assert "details" in result.err and "build" in result.err


def test_figures_are_found_under_a_key_that_is_otherwise_not_read(repo):
    assert set(figures(import_summary(repo, {"run": {"id": 7, "f1": 0.5}}))) == {"run.f1"}


def test_a_spoilt_cell_or_a_model_without_figures_stops_no_other(repo):
    table = "model,accuracy,f1,bleu\nsmall,about 0.9,#DIV/0!,３１．５\nlarge,-,-,-\n"
    result = import_summary(repo, table, model=None)
    assert figures(result) == {"bleu": (31.5, None, None, None)}
    assert "for them: accuracy, f1" in result.err and "for them: large" in result.err
    assert not shown(result)["recipe"].get("params")


def test_a_summary_is_cited_audited_and_gated_but_never_paired(repo):
    import_summary(repo, {"accuracy": 0.9, "n": 100})
    repo.write("params.yaml", "gates: {t: [{metric: accuracy, margin: 0.02, better: higher}]}\n")
    repo.commit("Base")
    citation = repo.cli("cite", "t", "accuracy").out
    assert "reported, not recomputed, source's 95% CI" in citation
    repo.cli("audit", repo.write("README.md", f"Accuracy is {citation}"))
    repo.cli("audit", repo.write("README.md", f"Accuracy is {citation.replace('0.9', '0.8', 1)}"), code=1)
    import_summary(repo, {"accuracy": 0.8, "n": 100})
    printed = repo.cli("diff").out
    assert "cannot be told from noise" in " ".join(printed.split())
    assert "None" not in printed and "failing" not in printed.lower()
    repo.cli("gate", "HEAD", code=1)


def test_a_percentage_does_not_rescale_another_metric(repo):
    assert figures(import_summary(repo, {"acc": 0.9, "pass@1": 45, "n": 100}))["acc"][2:] == (0.824, 0.951)


@pytest.mark.parametrize(
    "content",
    [
        "id,accuracy\nrun-7,0.913\n",
        "case,model,accuracy\nall,small,0.913\nall,large,0.95\n",
        "accuracy,f1\n0.913,0.8\n",
        '{"accuracy": 0.913}',
        "id,f1,n\nrun-7,91.3%,500\n",
        "id,model,accuracy\n1,small,0.913\n2,large,1\n",
    ],
)
def test_a_table_of_aggregates_is_not_taken_for_cases(repo, content):
    assert "--summary" in import_text(repo, "csv", content, code=2).err
    assert 0.913 in [
        round(found["value"], 3)
        for track in import_summary(repo, content).json["tracks"].values()
        for found in track["metrics"].values()
    ]


def test_one_case_is_still_a_case(repo):
    assert figures(import_text(repo, "csv", "case,input,f1\na,Why?,0.5\n"))["f1"][:2] == (0.5, 1)


def test_options_that_need_cases_are_refused(repo):
    import_summary(repo, {"acc": 0.9})
    repo.commit("Base")
    assert "--cases-of" in import_summary(repo, {"acc": 0.9}, "--cases-of", "HEAD", code=2).err
    assert "case by case" in import_text(repo, "junit", "<a/>", "--summary", code=2).err


@pytest.mark.parametrize(
    ("column", "rows"),
    [("model", "a,0.9\nTotal,0.7\n"), ("model", "合计,0.7\na,0.9\n"), ("seed", "1,0.9\nmean,0.7\nstd,0.1\n")],
)
def test_a_total_over_runs_is_no_track(repo, column, rows):
    result = import_summary(repo, f"{column},accuracy\n{rows}", **{column: None})
    assert figures(result) == {"accuracy": (0.9, None, None, None)}
    assert "sum up several runs" in result.err


def test_a_row_that_adds_up_its_column_is_no_figure_and_one_that_averages_it_is(repo):
    table = "task,accuracy,n\nlaw,0.9,100\nsums,0.7,100\n"
    plain = figures(import_summary(repo, table))
    result = import_summary(repo, f"{table}Total,1.6,200\n")
    assert (figures(result), "sum up the other rows: Total" in result.err) == (plain, True)
    assert figures(import_summary(repo, f"{table}Total,0.8,200\n"))["Total.accuracy"][:2] == (0.8, 200)
    assert list(figures(import_summary(repo, "metric,value\nem,0.5\nf1,0.7\n合计,1.2\n"))) == ["em", "f1"]


def test_a_row_without_the_model_that_the_others_have_is_named(repo):
    result = import_summary(repo, "model,accuracy\na,0.9\nb,0.5\n,0.7\n", name="a.csv", model=None, code=2)
    assert "a.csv:4" in result.err


@pytest.mark.parametrize("key", ["num_problems", "n_queries", "num", "n_test", "question_count"])
def test_a_count_is_known_by_its_usual_names(repo, key):
    found = figures(import_summary(repo, {"accuracy": 0.9, key: 100}))
    assert found == {"accuracy": (0.9, 100, 0.824, 0.951)}


@pytest.mark.parametrize(
    ("key", "others"), [("n_tasks", {}), ("document_count", {}), ("num_problems", {"n_samples": 5})]
)
def test_another_size_is_another_dataset_even_where_it_gives_no_interval(repo, key, others):
    found = figures(import_summary(repo, {"accuracy": 0.9, key: 100} | others))
    assert found["accuracy"] == (0.9, None, None, None)
    repo.commit("Base")
    import_summary(repo, {"accuracy": 1.0, key: 20} | others)
    assert differs(repo) == ["dataset"]


def test_a_number_under_a_name_for_ids_is_a_figure_or_is_named(repo):
    result = import_summary(repo, {"seconds": {"index": 4.5, "query": 0.2, "run": 5}, "end_timestamp": 1e9})
    assert set(figures(result)) == {"seconds.index", "seconds.query"}
    assert "seconds.run" in result.err


@pytest.mark.parametrize("key", ["instruction", "sample_id", "question_id"])
def test_cases_beside_a_headline_are_not_its_settings(repo, key):
    def run(*outcomes):
        rows = [{"name": f"t{n}", key: f"do {n}", "ok": ok, "tokens": 9} for n, ok in enumerate(outcomes)]
        resolved = [row["name"] for row in rows if row["ok"]]
        return import_summary(
            repo, {"accuracy": sum(outcomes) / 2, "results": rows, "resolved_ids": resolved}
        )

    assert set(figures(run(True, False))) == {"accuracy"}
    repo.commit("Base")
    run(True, True)
    assert differs(repo) == []
