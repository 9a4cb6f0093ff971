"""Stale, contradicted, and the look-alikes that are neither."""

import pytest

from evalcite.features.trace.trace import trace
from evalcite.vcs.tree import WorkTree
from support.tracing import MODELS, TABLE, codes, leaderboard, number, statuses, store, traced

RERUN = {"detection_rate": 0.66105, "false_positive_rate": 0.16031, "f1": 0.58214}
CSV = """模型,准确率,召回率,F1
NB (BoW),0.8512,0.8377,0.8441
SVM (BoW),0.8834,0.8791,0.8812
SVM (Word2Vec),0.8671,0.8523,0.8596
"""


def scores_table(csv):
    head, *rows = (line.replace(",", " | ") for line in csv.splitlines())
    return "\n".join(f"| {line} |" for line in (head, "---|" * head.count("|") + "---", *rows))


@pytest.fixture
def board(repo):
    return leaderboard(repo)


def rerun(repo):
    store(repo, "results/bm25.json", RERUN)
    return repo.commit()


def test_a_true_table_is_current(board):
    found = traced(board)
    assert set(statuses(found).values()) == {"current"}
    assert number(found, "0.217")["source"] == {
        "path": "results/dense.json",
        "key": "/false_positive_rate",
        "value": 0.21736,
    }
    assert board.cli("trace").out == "12 numbers: 12 current, 0 stale, 0 contradicted, 0 untraced.\n"


def test_a_stale_row_is_one_finding_with_its_commits(board):
    was, now = board.git("rev-parse", "HEAD"), rerun(board)
    found = traced(board, code=1)
    assert [number(found, text)["status"] for text in ("0.614", "0.456", "0.582")] == [
        "stale",
        "stale",
        "current",
    ]
    assert number(found, "0.456")["last_true"] == was
    assert codes(found) == [("stale-number", 5)]
    said = board.cli("trace", code=1).out
    assert (
        f"README.md:5: error stale-number: DR 0.614, FPR 0.456 was true from {was[:7]} until {now[:7]}"
        in said
    )
    assert "results/bm25.json now says 0.661 at /detection_rate, 0.160 at /false_positive_rate." in said
    assert board.cli("trace", "--format", "github", code=1, cwd="results").out.startswith(
        "::error file=README.md,line=5"
    )
    assert "现在是 0.661" in board.cli("trace", "--lang", "zh", code=1).out
    assert not traced(board, "--at", was)["findings"]


def test_an_uncommitted_result_makes_a_number_stale(board):
    store(board, "results/bm25.json", RERUN)
    assert "has uncommitted changes" in traced(board, code=1)["findings"][0]["message"]


def test_history_is_followed_through_a_move_a_new_order_and_a_merged_branch(repo):
    def write(path, names, **changed):
        rows = (",".join([name, *map(str, changed.get(name, MODELS[name]).values())]) for name in names)
        repo.write(path, "\n".join(["system,detection_rate,false_positive_rate,f1", *rows]))

    repo.write("README.md", TABLE)
    repo.commit()
    repo.git("switch", "-qc", "work")
    write("old.csv", MODELS)
    was = repo.commit()
    write("old.csv", reversed(MODELS), bm25=RERUN)
    repo.commit()
    repo.git("switch", "-q", "-")
    repo.git("merge", "-q", "--no-ff", "-m", "merge", "work")
    repo.git("mv", "old.csv", "new.csv")
    repo.commit()
    found = number(traced(repo, code=1), "0.456")
    assert (found["last_true"], found["source"]["key"]) == (was, "/3/false_positive_rate")


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("0.217", "0.271", 6), ("0.614 | 0.456 | 0.582", "0.634 | 0.416 | 0.602", 5)],
)
def test_a_number_that_its_source_never_said_is_contradicted(board, old, new, line):
    board.edit("README.md", old, new)
    found = traced(board, code=1)
    assert codes(found) == [("contradicted", line)]
    assert number(found, new[:5])["status"] == "contradicted"


def test_a_file_that_agrees_is_preferred_to_an_earlier_copy_that_does_not(repo):
    for folder, seconds in (("a-first", 0.5659), ("b-second", 0.7251)):
        store(repo, f"{folder}/bm25.json", {**MODELS["bm25"], "elapsed": seconds})
    for name in list(MODELS)[1:]:
        store(repo, f"a-first/{name}.json", {**MODELS[name], "elapsed": MODELS[name]["f1"] * 1.37})
    times = ["", "", "Speed |", "---|", "0.73 |", "0.97 |", "1.12 |", "1.19 |"]
    repo.write("README.md", "\n".join(map(str.__add__, TABLE.splitlines(), times)))
    assert number(traced(repo), "0.73")["source"]["path"] == "b-second/bm25.json"


def test_swapped_rows_are_not_current(board):
    board.write("README.md", TABLE.replace("BM25", "X").replace("Dense", "BM25").replace("X", "Dense"))
    assert "current" not in {number(traced(board, code=1), text)["status"] for text in ("0.614", "0.743")}


def test_swapped_names_in_prose_are_contradicted(repo):
    store(repo, "m.json", {"precision": 0.9132, "recall": 0.7718})
    repo.write("README.md", "Precision is 0.772 and recall is 0.913.")
    assert number(traced(repo, code=1), "0.772")["source"]["key"] == "/precision"
    for doubtful in ("Precision is 0.772.", "Recall and precision are 0.772 and 0.913."):
        repo.write("README.md", doubtful)
        assert not traced(repo)["findings"]


def test_swapped_headings_are_contradicted(repo):
    repo.write("m.csv", CSV)
    repo.write("README.md", scores_table(CSV.replace("准确率,召回率", "召回率,准确率")))
    found = traced(repo, code=1)
    assert codes(found) == [("contradicted", line) for line in (3, 4, 5)]
    assert number(found, "0.8512")["source"]["key"] == "/0/召回率"


def test_a_table_unlike_its_file_throughout_draws_one_warning(repo):
    repo.write("m.csv", CSV)
    other = scores_table(CSV.replace("0.8", "0.7"))
    repo.write("README.md", other)
    found = traced(repo)
    assert codes(found) == [("disagreement", 3)] and set(statuses(found).values()) == {"untraced"}
    assert "m.csv, but 9 of 9 figures differ, such as 0.7512 for 0.8512" in found["findings"][0]["message"]
    for excuse in ("<!-- evalcite-source none -->", "# Previous results", scores_table(CSV)):
        repo.write("README.md", f"{excuse}\n\n{other}")
        assert not traced(repo)["findings"]


def test_a_row_is_not_current_from_one_that_shares_part_of_its_name(repo):
    repo.write("m.csv", CSV)
    repo.write("README.md", "| 模型 | F1 |\n|---|---|\n| SVM (BoW) | 0.8596 |\n")
    assert statuses(traced(repo)) == {"0.8596": "untraced"}


def test_stray_cells_of_another_confusion_matrix_are_not_current(repo):
    repo.write("confusion.csv", "true,anger,fear,joy,calm\nanger,88,7,3,5\nfear,13,61,9,47\njoy,4,6,95,2\n")
    matrix = "true,anger,fear,joy,calm\nanger,205,13,10,14\nfear,21,170,8,16\njoy,23,11,163,12"
    repo.write("README.md", f"{scores_table(matrix)}\n\n# Classes\n\nThe F1 of fear is 47.00%.")
    assert statuses(traced(repo)) == {"47.00%": "untraced"}


@pytest.mark.parametrize("is_rerun", [True, False])
def test_a_table_is_held_to_the_lines_of_several_logs(repo, is_rerun):
    labels = dict(zip(RERUN, ("DR", "FPR", "F1"), strict=True))
    for name, scores in MODELS.items():
        lines = (f"{labels[key]}: {value}" for key, value in scores.items())
        repo.write(f"{name}.log", "\n".join([f"Test of {name}", *lines]))
    repo.write("README.md", TABLE)
    repo.commit()
    repo.edit(*(("dense.log", "0.21736", "0.2712") if is_rerun else ("README.md", "0.217", "0.271")))
    assert codes(traced(repo, code=1)) == [("stale-number" if is_rerun else "contradicted", 6)]


def test_a_slip_is_found_among_names_that_all_have_a_gloss(repo):
    store(repo, "m.json", {"风味": 0.357, "干净杯": 0.1439, "余韵": 0.1415, "酸度": 0.0701})
    rows = "风味 (Flavor),0.3570\n干净杯 (Clean Cup),0.1493\n余韵 (Aftertaste),0.1415\n酸度 (Acidity),0.0701"
    repo.write("README.md", scores_table(f"特征,重要性\n{rows}"))
    assert number(traced(repo, code=1), "0.1493")["source"]["key"] == "/干净杯"


def test_the_usual_models_are_known_by_their_short_names(repo):
    repo.write("m.csv", "name,r2,rmse\nxgb,0.9660,0.4608\nlgb,0.9292,0.6654\n")
    repo.write("README.md", scores_table("Model,R2,RMSE\nLightGBM,0.9660,0.4608\nXGBoost,0.9292,0.6654"))
    assert set(statuses(traced(repo, code=1)).values()) == {"contradicted"}


def test_a_setting_is_a_source_only_for_a_number_that_names_it(repo):
    repo.write("configs/train.yaml", "weight_decay: 0.01\nretention_days: 90\nmax_user_length: 500\n")
    text = "The weight decay is 0.01. Retention is 90%.\n\n| Domain | Users |\n|---|---|\n| Books | 500 |"
    repo.write("README.md", text)
    assert statuses(traced(repo)) == {"0.01": "current", "90%": "untraced"}


def test_sizes_and_dois_are_no_results(repo):
    store(repo, "m.json", {"resnet": {"loss": 0.2354}})
    repo.write("README.md", "ResNet has 23.5 million weights，约 0.2 亿. See doi 10.1016/j.cmpb.2019.105020.")
    assert not traced(repo)["numbers"]


def test_a_number_is_held_to_the_file_that_its_text_names(repo):
    store(repo, "eval/gate.json", {"pass_rate": 0.889, "threshold": 0.95})
    repo.write("a.md", "The pass rate is 98.6% (see `eval/gate.json`).")
    repo.write("b.md", "The pass rate is 98.6%.")
    repo.write("c.md", "The pass rate on hard cases is 78.6% (see `eval/gate.json`).")
    repo.commit()
    found = traced(repo, code=1)
    assert [number["status"] for number in found["numbers"]] == ["contradicted", "untraced", "untraced"]
    assert "It says 88.9% at /pass_rate" in found["findings"][0]["message"]


def test_a_shallow_clone_cannot_tell_stale_from_contradicted(board, tmp_path):
    rerun(board)
    found = traced(board.clone(tmp_path / "shallow", "--depth", "1"), code=1)
    assert "stale cannot be told from contradicted" in found["findings"][0]["message"]
    assert "--unshallow" in found["unread"][0]["reason"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("CHANGELOG.md", TABLE),
        ("notes/2026-03-02-run.md", TABLE),
        ("a.md", TABLE.replace("# Results", "# Notes\n\n## v0.8.2")),
        ("a.md", TABLE.replace("# Results", "> This page is superseded.")),
        ("a.md", TABLE.replace("# Results", "# From the version without filters")),
        ("a.md", "BM25 previously had a false positive rate of 0.456."),
        ("a.md", "```\nbm25 false_positive_rate: 0.4562\n```"),
        ("a.md", "此前 BM25 的 FPR 为 0.456。"),
    ],
)
def test_a_record_of_the_past_is_allowed_to_be_old(board, path, text):
    rerun(board)
    board.write(path, text)
    found = traced(board, path)
    stale = [number for number in found["numbers"] if number["status"] == "stale"]
    assert stale and all(number["may_be_old"] for number in stale)


@pytest.mark.parametrize("last", [0.8391, 0.9999])
def test_experiments_that_shared_one_file_are_not_stale(repo, last):
    rows = {"Linear": 0.6125, "Forest": 0.7743, "Boosted": 0.8391}
    for value in [*rows.values(), last]:
        store(repo, "metrics.json", {"r2": value, "mae": round(2 - value * 1.7, 4)})
        repo.commit()
    lines = [f"| {name} | {value} | {2 - value * 1.7:.4f} |" for name, value in rows.items()]
    repo.write("README.md", "\n".join(["| Model | R² | MAE |", "|---|---|---|", *lines]))
    assert statuses(traced(repo))["0.6125"] == "untraced"


def test_a_file_that_now_describes_another_model_does_not_make_a_number_stale(repo):
    for model, value in (("forest", 0.7743), ("boosted", 0.8391)):
        store(repo, "metrics.json", {"model": model, "recall": value})
        repo.commit()
    repo.write("README.md", "The forest has a recall of 0.7743.")
    assert "now describes something else" in traced(repo)["numbers"][0]["evidence"][0]


def test_a_figure_that_was_cut_and_not_rounded_is_no_error(board):
    board.edit("README.md", "0.710", "0.709")
    assert "rounded" in number(traced(board), "0.709")["evidence"][0]


def test_a_row_from_elsewhere_is_untraced(board):
    board.write("README.md", f"{TABLE}| Dense, as its paper reports | 0.751 | 0.209 | 0.722 |\n")
    assert statuses(traced(board))["0.751"] == "untraced"


def test_a_ratio_is_not_held_to_a_time(repo):
    for value in (13.91, 14.5):
        store(repo, "speed.json", {"insert_us": value, "search_us": 812.44, "load_us": 97.315})
        repo.commit()
    repo.write("README.md", "Insert is 13.9× faster, with search at 812.44 and load at 97.315.")
    assert statuses(traced(repo))["13.9×"] == "untraced"


def test_another_models_past_does_not_make_a_number_stale(repo):
    for name, recalls in (("orca", (0.8213, 0.978)), ("lynx", (0.55, 0.55))):
        for recall in recalls:
            store(repo, f"results/{name}.json", {"accuracy": 0.61, "recall": recall})
            repo.commit()
    repo.write("README.md", "Lynx is our choice, with a recall of 82.13%.")
    assert statuses(traced(repo)) == {"82.13%": "untraced"}


def test_a_named_file_is_found_among_many_that_hold_an_equal_value(repo):
    for at in range(30):
        store(repo, f"results/model-{at + 100}.json", {"accuracy": 0.452, "recall": 0.821})
    repo.write("README.md", "Model-129 has an accuracy of 45.2% and a recall of 82.1%.")
    assert {each["source"]["path"] for each in traced(repo)["numbers"]} == {"results/model-129.json"}


def test_a_topic_is_no_banner(board):
    rerun(board)
    board.edit("README.md", "# Results", "# Search over historical maps\n\nThey come from one snapshot.")
    assert codes(traced(board, code=1)) == [("stale-number", 7)]


def test_a_number_that_cites_another_paper_is_not_held_to_ours(board):
    board.write("a.tex", "BM25 has a false positive rate of 0.456~\\cite{robertson}.")
    rerun(board)
    assert statuses(traced(board, "a.tex")) == {"0.456": "untraced"}


def test_a_value_among_many_like_it_needs_more_than_its_metrics_name(repo):
    store(repo, "sweep.json", [{"recall": 0.5 + at / 700} for at in range(200)])
    repo.write("README.md", "Recall is 0.643.")
    assert statuses(traced(repo)) == {"0.643": "untraced"}


def test_an_equal_value_alone_is_no_source(board):
    board.write("README.md", "About 82% of our users are on Linux.")
    assert statuses(traced(board)) == {"82%": "untraced"}


def test_an_average_is_traced_through_its_cells(board):
    rows = (
        f"| {name} | {s['detection_rate']:.3f} | {s['f1']:.3f} | {(s['detection_rate'] + s['f1']) / 2:.3f} |"
        for name, s in MODELS.items()
    )
    board.write("README.md", "\n".join(["| System | DR | F1 | Average |", "|---|---|---|---|", *rows]))
    assert number(traced(board), "0.598")["source"]["key"] == "mean(/detection_rate, /f1)"


def test_a_comment_pins_a_table_or_says_that_it_has_no_source(board):
    table = "| Metric | Ours |\n|---|---|\n| F1 | 0.79 |\n"
    board.write("README.md", table)
    assert statuses(traced(board)) == {"0.79": "untraced"}
    board.write("README.md", f"<!-- evalcite-source results/hybrid.json -->\n{table}")
    assert "It says 0.82 at /f1" in traced(board, code=1)["findings"][0]["message"]
    board.write("README.md", f"<!-- evalcite-source results/hibrid.json -->\n{table}")
    assert codes(traced(board)) == [("bad-source", 1)]
    rerun(board)
    board.write("README.md", TABLE.replace("\n|", "\n<!-- evalcite-source none -->\n|", 1))
    assert set(statuses(traced(board)).values()) == {"untraced"}


@pytest.mark.parametrize("where", ["comment", "params"])
def test_an_alias_gives_a_key_another_name(board, where):
    text = "In `results/dense.json`, the catch is 0.79."
    board.write("README.md", text)
    assert statuses(traced(board)) == {"0.79": "untraced"}
    if where == "comment":
        board.write("README.md", f"<!-- evalcite-alias catch = detection_rate -->\n\n{text}")
    else:
        board.write("params.yaml", "audit: {aliases: {metrics: {detection_rate: [catch]}}}")
    assert traced(board, code=1)["numbers"][0]["source"]["key"] == "/detection_rate"


def test_a_finding_can_be_silenced_softened_or_excluded(board):
    rerun(board)
    board.edit("README.md", "| BM25 |", "| BM25 <!-- evalcite-ignore stale-number: as submitted --> |")
    assert len(traced(board)["silenced"]) == 1
    board.write("README.md", TABLE)
    board.write("params.yaml", "audit: {severity: {stale-number: warning}}")
    assert traced(board)["findings"][0]["severity"] == "warning"
    board.write("params.yaml", "audit: {exclude: [README.md]}")
    assert traced(board)["documents"] == []


def test_an_included_latex_file_is_traced_once_under_its_own_name(board):
    rerun(board)
    board.write("paper/main.tex", "\\begin{document}\n\\input{body}\n\\end{document}\n")
    board.write("paper/body.tex", "\nBM25 has a false positive rate of 45.6\\%.\n")
    (finding,) = traced(board, "paper", code=1)["findings"]
    assert (finding["file"], finding["line"]) == ("paper/body.tex", 2)


def test_two_keys_that_round_alike_each_go_to_the_number_that_names_them(repo):
    scores = {"train": {"acc": 0.944167}, "test": {"acc": 0.750419, "f1": 0.749627}, "step": 0}
    store(repo, "dvclive/metrics.json", scores)
    repo.write("README.md", "# Digits\n\nThe tree reaches a test accuracy of 75.0% and a test F1 of 0.750.\n")
    keys = [(each["status"], each["source"]["key"]) for each in traced(repo)["numbers"]]
    assert keys == [("current", "/test/acc"), ("current", "/test/f1")]


def test_a_value_is_no_proof_where_its_neighbours_would_match_as_well(repo):
    for others, status in (([0], "current"), ([-5, 0, 5, 10], "untraced")):
        runs = {f"{chr(ord('k') + n)}x": {"accuracy": 0.87312 + n / 10_000} for n in others}
        store(repo, "scores.json", runs | {"lynx": {"accuracy": 0.5}})
        repo.write("README.md", "The accuracy is 0.8731.\n")
        assert statuses(traced(repo)) == {"0.8731": status}


def test_figures_that_share_a_cell_each_take_their_part_of_the_heading(repo):
    rows = {"sparse": (0.61372, 0.61372, 0.82437), "dense": (0.74291, 0.87714, 0.87714)}
    keys = ("hit@1", "hit@5", "recall@5")
    store(repo, "results.json", {name: dict(zip(keys, row, strict=True)) for name, row in rows.items()})
    table = "| System | dev hit@1 / recall@5 |\n|---|---|\n| Sparse | 0.614 / 0.824 |\n| Dense | {} |\n"
    repo.write("README.md", table.format("0.743 / 0.877"))
    assert [each["source"]["key"] for each in traced(repo)["numbers"]] == [
        f"/{name}/{key}" for name in rows for key in ("hit@1", "recall@5")
    ]
    repo.write("README.md", table.format("0.877 / 0.743"))
    assert codes(traced(repo, code=1)) == [("contradicted", 4)]


def test_a_past_mean_of_a_leaderboard_is_not_borne_out_by_the_rows_that_are_quoted(repo):
    rows = [{"system": name, **scores} for name, scores in MODELS.items()]
    store(repo, "board.json", rows[:3])
    quoted = " ".join(f"{row['system']} has a detection rate of {row['detection_rate']}." for row in rows)
    repo.write("README.md", f"{quoted} Another paper's system has a detection rate of 0.727.\n")
    repo.commit()
    store(repo, "board.json", rows)
    repo.commit()
    assert list(statuses(traced(repo)).values()) == ["current"] * 4 + ["untraced"]


def test_a_default_is_not_held_to_a_settings_file_and_a_setting_is_named_by_its_row(repo):
    settings = "train:\n  warmup_steps: 350\n  batch_size: {}\n  max_length: 2048\n  lora_rank: 96\n"
    rows = (
        "|---|---|\n| warmup_steps | 350 |\n| batch_size | 48 |\n| max_length | 2048 |\n| lora_rank | 96 |\n"
    )
    repo.write("api.md", f"# Train\n\n| Argument | Default |\n{rows}")
    repo.write("README.md", f"# Train\n\n| Setting | Value |\n{rows}")
    for size in (48, 32):
        repo.write("configs/train.yaml", settings.format(size))
        repo.commit()
    (finding,) = traced(repo, code=1)["findings"]
    assert (finding["file"], finding["message"][:22]) == ("README.md", "batch_size 48 was true")


def test_a_round_number_needs_its_key_named(repo):
    store(repo, "manifest.json", {"expected_entry_count": 0, "lines": 12, "documents": 31})
    repo.write("invoice.md", "The expected tax is 0.00%.\n")
    assert statuses(traced(repo)) == {"0.00%": "untraced"}


def test_the_past_is_searched_in_an_order_that_no_hash_decides(repo):
    names = [f"system_{letter}" for letter in "qwertyuiop"]
    for value in (0.8684, 0.8421):
        store(repo, "results.json", dict.fromkeys(names, value))
        repo.commit()
    found = trace(WorkTree(repo.path)).store.around(0.86, 0.87)
    assert [key for _, _, (key,), _ in found] == names
