import pytest

import evalcite
from evalcite.features.cite.citation import cite_change
from evalcite.features.cite.keep import keep
from evalcite.vcs.tree import WorkTree
from support.cited import OFFLINE, OLD, RUNTIME, make_run
from support.plain import PlainProject, publish_summary
from support.refreshing import TODAY, Outdated, reasons
from support.scored import scored


@pytest.fixture
def repo(tmp_path):
    return Outdated.create(tmp_path / "repo")


FORMS = [
    ("It scores 0.900[^pass].", "It scores 0.941[^pass]."),
    ("It scores **90%**[^pass] on 220 cases.", "It scores **94%**[^pass] on 220 cases."),
    ("Recall[^recall] is .93.", "Recall[^recall] is .86."),
    ("Recall is 93,2 %[^recall].", "Recall is 86,4 %[^recall]."),
    ("It scores 90.00% (198/220)[^pass].", "It scores 94.09% (207/220)[^pass]."),
    ("It gets 198 of 220[^pass] right.", "It gets 207 of 220[^pass] right."),
    ("It has 22 failures out of 220[^pass].", "It has 13 failures out of 220[^pass]."),
    ("It scores 90.0%[^pass]: 198 passed, 22 failed.", "It scores 94.1%[^pass]: 207 passed, 13 failed."),
    ("It gets 198/220[^pass] — 90%.", "It gets 207/220[^pass] — 94%."),
    ("22 cases fail[^pass].", "13 cases fail[^pass]."),
    ("It is 0.900[^pass] (95% CI 0.853–0.936).", "It is 0.941[^pass] (95% CI 0.901–0.968)."),
    ("It is 90.0%[^pass] [86.0, 94.0].", "It is 94.1%[^pass] [91.0, 97.2]."),
    ("It is 90.0 ± 2.0[^pass].", "It is 94.1 ± 1.6[^pass]."),
    ("It is 0.90 ± 0.04[^pass].", "It is 0.94 ± 0.03[^pass]."),
    ("It takes 150 ms[^ms], or 0.15 s[^ms].", "It takes 1235 ms[^ms], or 1.23 s[^ms]."),
    ("It rose by 10.0 points[^delta].", "It rose by 14.1 points[^delta]."),
    ("It rose by 12.5%[^delta].", "It rose by 17.6%[^delta]."),
    ("The change is +0.100[^delta] [+0.060, +0.140].", "The change is +0.141[^delta] [+0.095, +0.187]."),
    ("The change is −50 ms[^delta-ms].", "The change is +1035 ms[^delta-ms]."),
    ("It rose 10 points[^delta], from 80% to 90%.", "It rose 14 points[^delta], from 80% to 94%."),
    ("It rose from 80%[^old] to 90%[^pass].", "It rose from 80%[^old] to 94%[^pass]."),
    ("通过率为９０．０％[^pass]。", "通过率为９４．１％[^pass]。"),
    ("220 条用例中有 198 条[^pass]通过。", "220 条用例中有 207 条[^pass]通过。"),
    ("通过率提升了 10.0 个百分点[^delta]。", "通过率提升了 14.1 个百分点[^delta]。"),
    ("Over 85%[^pass] pass.", "Over 85%[^pass] pass."),
    ("In 90 days it got to 90%[^pass], by `x=90`.", "In 90 days it got to 94%[^pass], by `x=90`."),
    (
        "| run | score | 95% CI | passed | n |\n|-|-|-|-|-|\n| a | 90.0[^pass] | 85.3–93.6 | 198 | 220 |",
        "| run | score | 95% CI | passed | n |\n|-|-|-|-|-|\n| a | 94.1[^pass] | 90.1–96.8 | 207 | 220 |",
    ),
    (
        "| run | score | source |\n|-|-|-|\n| a | 0.90 | [^pass] |",
        "| run | score | source |\n|-|-|-|\n| a | 0.94 | [^pass] |",
    ),
]


def test_numbers_move_in_the_authors_form_and_a_second_run_changes_nothing(repo):
    text, found = repo.refreshed("\n\n".join(old for old, _ in FORMS))
    assert text.split("\n\n") == [new for _, new in FORMS]
    assert found["passed"]
    assert reasons(found["left"]) == ["base"]
    assert repo.errors() == []
    saved = repo.read("doc.md")
    assert repo.refresh("doc.md", "--check", code=0)["changes"] == []
    assert repo.refresh("doc.md", code=0)["files"] == []
    assert repo.read("doc.md") == saved


def test_check_lists_the_changes_and_writes_nothing(repo):
    repo.write("doc.md", repo.footnoted("It scores 90.0% (198/220)[^pass]."))
    repo.commit()
    done = repo.cli("refresh", "doc.md", "--check", code=1)
    assert done.out.startswith(
        "doc.md:1: 90.0% → 94.1%, 198/220 → 207/220 (offline, pass)\nCitations to move: 1."
    )
    assert "待更新引用：1" in repo.cli("refresh", ".", "--check", "--lang", "zh", code=1).out
    assert not repo.git("status", "--porcelain")
    found = evalcite.Project(repo.path).refresh("doc.md")
    assert (found.changes[0].old_run, found.changes[0].new_run) == (OFFLINE.id, TODAY.id)
    assert (repo.path / "results/_cited/offline" / TODAY.id).is_dir()


def test_a_changed_recipe_is_no_gain_and_is_never_compared(repo):
    repo.publish(make_run("offline", {"pass": 239}, cases=240, day="2026-09-30"))
    kept = [
        "It rose from 80%[^old] to 90%[^pass].",
        "It is 90%[^pass], up 10 points[^delta].",
        "Recall: 93%[^recall]",
    ]
    text, found = repo.refreshed("\n\n".join(["It scores 90%[^pass] (n = 220) on 220 cases.", *kept]))
    assert text.split("\n\n")[1:] == kept
    assert text.startswith("It scores 99.6%[^offline-pass-")
    assert "(n = 240) on 240 cases." in text
    assert [change["differs"] for change in found["changes"]] == [["dataset"]]
    assert reasons(found["left"]) == ["base", "incomparable", "beside", "incomparable", "gone"]
    assert not found["passed"]
    assert {code for code, _ in repo.errors()} == {"superseded"}


def test_figures_that_are_old_on_purpose_stay(repo):
    text, found = repo.refreshed(
        "It was 90%[^pass]. <!-- evalcite-ignore superseded: the launch -->\n\n"
        "Before: 85%[^old-recall].\n\nAfter: 93%[^recall], which is 8 points higher.\n\n"
        "| v | latency |\n|-|-|\n| a | 200 ms[^old-ms] |\n| b | 150 ms[^ms] |\n\n"
        "## v1.0\n\nIt scores 80%[^old].\n\n## Use\n\nIt scores 90%[^pass].\n\n"
        "上周泄露率为 5%[^leak]。\n\nCompared with last week, it is 5%[^leak].\n\n"
        "# Changelog\n\n## Added\n\n- 0%[^acl]"
    )
    assert [(left["text"], left["reason"]) for left in found["left"]] == [
        ("90%", "silenced"),
        ("85%", "base"),
        ("200 ms", "earlier"),
        ("80%", "earlier"),
        ("5%", "earlier"),
        ("0%", "earlier"),
    ]
    assert text.startswith("It was 90%[^pass].")
    assert f"It scores 94%[^offline-pass-{TODAY.id[-8:]}]." in text


def test_a_figure_stays_with_the_model_that_the_text_names(repo):
    repo.publish(make_run("offline", {"pass": 207}, day="2026-09-30", model="llama-3"))
    text, found = repo.refreshed("gpt-4o-mini scores 70%[^mini].")
    assert (text, reasons(found["left"])) == ("gpt-4o-mini scores 70%[^mini].", ["model"])


def test_a_wrong_citation_is_not_papered_over(repo):
    text, found = repo.refreshed(
        "It scores 77%[^pass].\n\nI typed 86.4%[^recall].\n\nIt is 5%[^x-y-0123abcd]."
    )
    assert text.startswith("It scores 77%[^pass].\n\nI typed 86.4%[^recall].")
    assert (reasons(found["left"]), len(found["changes"])) == (["unsound", "unsound"], 1)


DOUBTED = [
    ("# Notes on v0.8", ["dated"]),
    ("## Results", []),
    ("It is the best, at 90%[^pass].", ["words"]),
    ("Recall is 93%[^recall]. That beats every rival.", ["words"]),
    ("Recall is over 90%[^recall].", ["value-mismatch"]),
    ("It is over 90%[^pass].", ["limit"]),
    ("It is 90.0%[^pass] (bootstrap CI 85.9–93.7).", ["value-mismatch"]),
    ("It gets ninety percent[^pass].", ["value-mismatch"]),
    ("Recall rose from 85%[^old-recall] to 93%[^recall], by 8 points.", ["wrong-delta"]),
    ("It scores 90%[^pass], 12 points clear.", ["words", "number"]),
    ("As of 2026-08-30 it scores 90%[^pass].", ["dated"]),
    ("Our recall of 93.2% is famous.", ["repeat"]),
    ("通过率为 90%[^pass]，是最高的。", ["words"]),
    ("It rose from 80%[^old] to 90%[^pass].", []),
    ("The best leak rate is 5%[^leak].", []),
]


def test_words_that_may_no_longer_hold_are_flagged_and_not_rewritten(repo):
    text, found = repo.refreshed("\n\n".join(sentence for sentence, _ in DOUBTED))
    flagged = [
        [each["reason"] for each in found["review"] if each["line"] == 2 * at + 1]
        for at in range(len(DOUBTED))
    ]
    assert flagged == [expected for _, expected in DOUBTED]
    assert all(words in text for words in ("over 90%", "ninety percent", "by 8 points", "93.2% is famous"))
    assert not found["passed"]


def test_bold_and_averages_of_a_table_are_flagged(repo):
    rows = ["| a | **90.0**[^pass] | 93.2[^recall] | 91.6 |", "| b | 92.0 | 80.0 | 86.0 |"]
    _, found = repo.refreshed("\n".join(["| | x | y | Avg |", "|-|-|-|-|", *rows, "", "So a outperforms b."]))
    assert [(each["line"], each["reason"]) for each in found["review"]] == [
        (3, "bold"),
        (3, "number"),
        (6, "words"),
    ]


@pytest.mark.parametrize("label", ["The evidence is directional.", "证据不足。"])
def test_the_evidence_label_after_a_moved_figure_is_flagged(repo, label):
    _, found = repo.refreshed(f"It passes 90.0%[^pass]. {label}")
    assert [each["reason"] for each in found["review"]] == ["words"]


def test_a_count_that_could_mean_two_things_is_not_guessed(repo):
    repo.publish(make_run("offline", {"pass": 220}))
    cited = repo.cite("offline", "pass")
    repo.publish(TODAY)
    repo.write("doc.md", f"All 220 cases{cited['marker']} pass.\n\n{cited['footnote']}\n")
    assert reasons(repo.refresh("doc.md")["left"]) == ["untold"]
    assert repo.read("doc.md").startswith("All 220 cases[^")


def test_both_sides_of_a_difference_between_tracks_move(repo):
    rival = make_run("offline", {"pass": 176}, label="rival")
    cited = cite_change(rival, OFFLINE, "pass")
    keep(WorkTree(repo.path), cited.runs)
    repo.publish(make_run("offline", {"pass": 218}, label="rival", day="2026-09-30"))
    repo.write("doc.md", f"The gap is 10.0 points{cited.marker}.\n\n{cited.footnote}\n")
    assert reasons(repo.refresh("doc.md")["review"]) == ["sign"]
    assert repo.read("doc.md").startswith("The gap is 5.0 points")


def test_a_model_card_moves_with_its_text(repo):
    card = (
        "---\nmodel-index:\n- name: ours\n  results:\n  - dataset: {name: helpdesk}\n"
        "    metrics:\n    - {type: recall@5, value: 0.9318}\n---\n\nRecall is 93.2%[^recall]."
    )
    assert repo.refreshed(card)[0] == card.replace("0.9318", "0.8636").replace("93.2", "86.4")


def test_a_stale_run_is_never_cited(project):
    scored(project)
    cited = project.cli("cite", "offline", "pass", "--json").json
    project.write("doc.md", text := f"It passes 6/6{cited['marker']}.\n\n{cited['footnote']}\n")
    project.set_replies({"c00": "no"})
    scored(project)
    project.set_replies({"c00": "no", "c01": "no"})
    assert "`offline` is stale. Run `evalcite run offline`" in project.cli("refresh", "doc.md", code=1).out
    assert project.read("doc.md") == text
    scored(project)
    project.cli("refresh", "doc.md")
    assert project.read("doc.md").startswith("It passes 4/6[^")
    project.cli("audit", "doc.md", "--current", "--strict")


def test_plain_files_and_summaries_move(tmp_path):
    project = PlainProject.create(tmp_path / "plain").repro(0.71234)
    project.write("other.json", '{"loss": 2345.6}')
    publish_summary(project, acc=(0.5, 100, 0.05))
    asked = [("metrics.json", "f1"), ("other.json", "loss"), ("bench", "acc")]
    cited = [project.cli("cite", *each, "--json").json for each in asked]
    lines = [
        f"{text}{each['marker']}."
        for text, each in zip(["71.2%", "2,346", "0.50 ± 0.05"], cited, strict=True)
    ]
    project.write("doc.md", "\n\n".join([*lines, *(each["footnote"] for each in cited)]) + "\n")
    project.write("train.py", "better")
    assert "Run `dvc repro test`" in project.cli("refresh", "doc.md", code=1).out
    project.repro(0.80449).write("other.json", '{"loss": 12001.2}')
    publish_summary(project, acc=(0.9, 100, 0.03))
    project.cli("refresh", "doc.md")
    assert [line.partition("[")[0] for line in project.read("doc.md").split("\n\n")[:3]] == [
        "80.4%",
        "12,001",
        "0.90 ± 0.03",
    ]
    project.cli("audit", "doc.md", "--current")


def test_a_generated_report_is_refreshed_whole(repo):
    keep(WorkTree(repo.path), [OLD, OFFLINE, RUNTIME])
    for name in ("doc.docx", "doc.md", "doc.tex"):
        repo.cli("report", OFFLINE.id, "--base", OLD.id, "-o", name)
        found = repo.refresh(name)
        assert set(reasons(found["left"])) == {"base"}
        assert repo.errors(name) == [
            (each["reason"], each["line"]) for each in found["review"] if each["is_wrong"]
        ]
        assert "old-run" in reasons(found["review"])
    assert "207/220" in repo.read("doc.tex")
    assert "198/220" not in repo.read("doc.tex")


def test_a_fraction_of_a_reported_rate_moves_only_if_it_comes_out_whole(repo):
    repo.write("m.json", '{"acc": 0.24}')
    cited = repo.cite("m.json", "acc")
    repo.write("doc.md", f"It is 24% (36/150){cited['marker']}.\n\n{cited['footnote']}\n")
    repo.write("m.json", '{"acc": 0.26}')
    assert reasons(repo.refresh("doc.md")["review"]) == ["denominator"]
    repo.write("m.json", '{"acc": 0.2687}')
    assert reasons(repo.refresh("doc.md")["left"]) == ["untold"]
    repo.edit("doc.md", "26% (39/150)", "26% (43/160)")
    assert "26% → 27% (m.json, acc; no recipe is recorded)" in repo.cli("refresh", "doc.md").out
    assert repo.errors() == []


@pytest.mark.parametrize("name", ["doc.md", "doc.tex", "doc.docx"])
def test_a_table_of_models_moves_and_its_ranks_are_flagged(repo, name):
    repo.publish(OFFLINE)
    repo.publish(make_run("offline", {"pass": 150}, label="rival", model="other"))
    repo.cli("table", "workspace:offline", "workspace:rival", "--metric", "pass", "-o", name)
    repo.publish(make_run("offline", {"pass": 100}, day="2026-09-30"))
    found = repo.refresh(name)
    assert found["changes"]
    assert not found["left"]
    assert {"bold", "words"} <= set(reasons(found["review"]))
    assert repo.errors(name) == []


def test_an_imported_run_moves_with_the_spread_of_its_replicates(repo):
    def bring_in(*passing):
        rows = [
            f"c{case},{copy},{int(case < most)}" for case in range(60) for copy, most in enumerate(passing)
        ]
        repo.write("a.csv", "\n".join(["case,replicate,pass", *rows]))
        repo.cli(
            "import", "csv", "a.csv", "--track=t", "--model=x", "--prompt=none", "--dataset=d", "--seed=1"
        )

    bring_in(20, 23, 26)
    cited = repo.cite("t", "pass")
    repo.write("doc.md", f"It is 38.3 ± 5.0{cited['marker']}.\n\n{cited['footnote']}\n")
    bring_in(40, 46, 52)
    repo.refresh("doc.md", code=0)
    assert repo.read("doc.md").startswith("It is 76.7 ± 10.0[^")


def test_a_figure_stays_if_its_place_in_the_file_is_now_anothers(tmp_path):
    def publish(rows, rates, model, score):
        project.write("train.py", f"# {model}\n")
        project.repro([{"model": name, "acc": acc} for name, acc in rows.items()])
        project.write("sweep.csv", "lr,acc\n" + "".join(f"{lr},{acc}\n" for lr, acc in rates.items()))
        project.write("last.json", f'{{"model": "{model}", "acc": {score}}}')
        project.commit()

    project = PlainProject.create(tmp_path / "plain")
    publish({"svm": 0.91, "forest": 0.88, "bayes": 0.71}, {0.1: 0.62, 0.2: 0.53, 0.3: 0.44}, "alder", 0.35)
    asked = [
        ("Ours", "metrics.json", "f1.0.acc"),
        ("Bayes", "metrics.json", "f1.2.acc"),
        ("The slowest", "sweep.csv", "0.acc"),
        ("The fastest", "sweep.csv", "2.acc"),
        ("Alder", "last.json", "acc"),
        ("Our model", "last.json", "acc"),
    ]
    cited = [(name, project.cli("cite", *key, "--json").json) for name, *key in asked]
    lines = [f"{name} has {each['value']}{each['marker']}." for name, each in cited]
    project.write("doc.md", "\n\n".join([*lines, *{each["footnote"] for _, each in cited}]) + "\n")
    publish({"forest": 0.94, "svm": 0.92, "bayes": 0.72}, {0.2: 0.66, 0.1: 0.63, 0.3: 0.45}, "birch", 0.36)
    found = project.cli("refresh", "doc.md", "--json", code=1).json
    assert [(each["line"], each["reason"]) for each in found["left"]] == [
        (1, "row"),
        (5, "row"),
        (9, "model"),
    ]
    assert [each["numbers"][0]["new"] for each in found["changes"]] == ["0.72", "0.45", "0.36"]
