"""`import csv --metric NAME`, and what each command makes of the run."""

import csv
import io
import os
import random
from pathlib import Path

import jiwer
import pytest
import sacrebleu

from support.imports import import_text, shown

WORDS = ["the", "a", "cat", "dog", "sat", "ran", "on", "under", "mat", "tree,", "red", "big", "house."]


def table(**columns):
    text = io.StringIO()
    rows = zip(*columns.values(), strict=True)
    csv.writer(text).writerows([["case", *columns], *([f"c{at:04}", *row] for at, row in enumerate(rows))])
    return text.getvalue()


def imported(repo, metrics, *options, code=0, model="m1", **columns):
    flags = [word for metric in metrics.split() for word in ("--metric", metric)]
    return import_text(repo, "csv", table(**columns), *flags, *options, code=code, model=model)


def values(result):
    return {name: figure["value"] for name, figure in shown(result)["metrics"].items()}


def sentences(count, noise):
    """Predictions and answers. The answers are the same at any noise."""
    draw, other = random.Random(0), random.Random(1)
    answers = [draw.choices(WORDS, k=draw.randint(2, 14)) for _ in range(count)]
    said = [
        [word if other.random() > noise else other.choice(["", "um", "er so"]) for word in own]
        for own in answers
    ]
    return {"prediction": list(map(" ".join, said)), "answer": list(map(" ".join, answers))}


@pytest.mark.parametrize(("count", "noise"), [(60, 0.2), (3, 0.7)])
def test_text_metrics_equal_their_libraries(repo, count, noise):
    texts = sentences(count, noise)
    said, wanted = texts.values()
    assert values(imported(repo, "bleu chrf wer cer", **texts)) == pytest.approx(
        {
            "bleu": sacrebleu.corpus_bleu(said, [wanted]).score,
            "chrf": sacrebleu.corpus_chrf(said, [wanted]).score,
            "wer": jiwer.wer(wanted, said),
            "cer": jiwer.cer(wanted, said),
        }
    )


def test_chinese_gets_its_tokenizer_and_a_word_of_caution(repo):
    said, wanted = ["今天的天气非常好。", "我们明天去北京开会"], ["今天天气非常好。", "我们明天去上海开会"]
    result = imported(repo, "bleu wer", prediction=said, answer=wanted)
    assert values(result)["bleu"] == pytest.approx(sacrebleu.corpus_bleu(said, [wanted], tokenize="zh").score)
    assert "|tok:zh|" in shown(result)["recipe"]["scoring"]["bleu"]["signature"]
    assert "Use `cer`" in result.err
    repo.commit("zh")
    imported(repo, "bleu wer", "--tokenize", "char", prediction=said, answer=wanted)
    assert repo.cli("diff", "--json", code=None).json["tracks"]["t"]["differs"] == ["scoring"]


def test_a_column_with_the_name_is_still_averaged(repo):
    result = imported(repo, "bleu", bleu=[0.2, 0.4], prediction=["a", "b"], reference=["a", "b"])
    assert values(result) == pytest.approx({"bleu": 0.3})
    assert "that column's mean" in result.err


def test_classes_are_read_however_they_were_saved(repo):
    columns = {"answer": ["1", "1", "0", "0"], "prediction": ["1.0", "", "0.0", "1.0"]}
    result = imported(repo, "macro_f1 auc", **columns, Probability=[1 - 1e-15, 0.6, 0.1, 1 - 1e-14])
    assert values(result) == pytest.approx({"macro_f1": (1 / 2 + 2 / 3) / 2, "auc": 0.75})
    assert repo.cli("show", "--json").json["tracks"]["t"]["metrics"]["auc"]["value"] == 0.75


@pytest.mark.parametrize(
    ("metric", "options", "columns", "remedy"),
    [
        ("auc", [], {"answer": ["fraud", "normal"], "prediction": [0.9, 0.1]}, "--positive"),
        ("auc", [], {"answer": [1, 1], "prediction": [0.9, 0.1]}, "two classes"),
        ("auc", [], {"answer": [1, 0], "prediction": ["cat", "dog"]}, "needs a number"),
        ("macro_f1", [], {"answer": [1, 0], "prediction": [0.9, 0.1]}, "no prediction is a class"),
        ("macro_f1", [], {"answer": ["", 1], "prediction": [1, 0]}, "Fill it in"),
        ("bleu", [], {"answer": ["a", "b"], "mt": ["a", "b"]}, "--field prediction=COLUMN"),
        ("bleu", ["--tokenize", "flores200"], {"answer": "ab", "prediction": "ab"}, "Choose from"),
        ("bleu", ["--range", "bleu=0:1"], {"answer": "ab", "prediction": "ab"}, "Leave out --range"),
        ("", ["--formula", "p=tp/(tp+fq)"], {"tp": [1, 0], "fp": [0, 1]}, "no column `fq`"),
        ("", ["--formula", "p=tp/fp"], {"tp": [1, 0], "fp": [0, ""]}, "every row of `fp`"),
        ("", ["--formula", "p=tp/fp"], {"tp": [1, 0], "fp": [0, 0]}, "not defined"),
    ],
)
def test_what_cannot_be_counted_is_refused_with_a_remedy(repo, metric, options, columns, remedy):
    assert remedy in imported(repo, metric, *options, code=2, **columns).err


def test_predictions_without_a_metric_are_warned_of(repo):
    assert "only if you name a metric" in imported(repo, "", answer=[1, 0], prediction=[1, 1]).err


def test_an_auc_of_classes_is_warned_of(repo):
    assert "ranks nothing" in imported(repo, "auc", answer=[1, 0, 1], prediction=[1, 0, 0]).err


def test_a_stratum_of_one_class_has_no_auc_and_cannot_pass_a_gate(repo):
    imported(repo, "auc", stratum="aabb", answer=[1, 1, 1, 0], prediction=[4, 3, 2, 1])
    repo.write("params.yaml", "gates:\n  t: [{metric: auc, stratum: a, margin: 0.1}]\n")
    repo.commit("base")
    assert "For a there is no figure" in repo.cli("show").out
    assert repo.cli("gate", "--json", code=3).json["verdict"] == "REFUSED"


def test_a_formula_over_columns(repo):
    options = ["--formula", "micro_f1=2*tp/(2*tp+fp+fn)", "--range", "micro_f1=0:1"]
    found = shown(imported(repo, "", *options, tp=[3, 1] * 15, fp=[1, 0] * 15, fn=[0, 1] * 15))["metrics"]
    assert (list(found), found["micro_f1"]["value"], found["micro_f1"]["approximate"]) == (
        ["micro_f1"],
        0.8,
        True,
    )


@pytest.fixture
def worsened(repo):
    """A committed run, and a worse one in the workspace. Its stratum `rare` is too small for an interval."""
    strata = ["rare"] * 8 + ["news"] * 72
    imported(repo, "bleu wer", stratum=strata, **sentences(80, 0.1))
    repo.commit("base")
    imported(repo, "bleu wer", stratum=strata, **sentences(80, 0.4))
    return repo


def test_diff_gives_a_verdict_only_with_an_interval(worsened):
    track = worsened.cli("diff", "--json").json["tracks"]["t"]
    assert [moved["verdict"] for moved in track["changes"].values()] == ["regressed", "regressed"]
    rare = track["strata"]["rare"]["bleu"]
    assert (rare["verdict"], rare["low"], rare["no_interval"]) == ("inconclusive", None, "few_clusters")
    assert "For rare (bleu), rare (wer) there is no interval" in worsened.cli("diff", "--md").out
    for command in ("diff", "show"):
        assert "For rare there is no interval: fewer than 20" in worsened.cli(command).out


def test_gates_read_the_interval_or_say_that_there_is_none(worsened):
    gates = "{metric: bleu, margin: 1}, {metric: wer, margin: 0.01}, {metric: bleu, stratum: rare, min: 0.1}"
    worsened.write("params.yaml", f"gates:\n  t: [{gates}]\n")
    checks = worsened.cli("gate", "--json", code=1).json["checks"]
    assert [check["verdict"] for check in checks] == ["FAIL", "FAIL", "INCONCLUSIVE"]
    assert checks[1]["alpha"] == pytest.approx(0.05 / 3)
    said = worsened.cli("gate", code=1).out
    assert "no interval: fewer than 20" in said
    assert "evalcite power" not in said
    worsened.write("params.yaml", "gates:\n  t: [{metric: bleu, no_new_failures: true}]\n")
    assert "no case can be said to pass it" in worsened.cli("gate", code=2).err


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_report_passes_the_audit(worsened, language):
    worsened.cli("report", "--base", "HEAD", "-o", "report.md", "--lang", language)
    assert "tok:13a" in worsened.read("report.md")
    assert worsened.cli("audit", "report.md", "--json", code=None).json["findings"] == []


def test_the_audit_holds_a_sentence_to_the_corpus_figure(worsened):
    def findings(text):
        worsened.write("a.md", text)
        return [each["code"] for each in worsened.cli("audit", "a.md", "--json", code=None).json["findings"]]

    def cited(sentence, *options):
        found = worsened.cli("cite", "t", *options, "--json").json
        return f"{sentence.format(found['value'] + found['marker'])}\n\n{found['footnote']}\n"

    text = cited("The word error rate is {}.", "wer", "--percent")
    assert findings(text) == []
    assert findings(text.replace(", approximate", "")) == ["footnote-edited"]
    assert findings(cited("Accuracy is {}.", "bleu")) == ["wrong-metric"]
    assert findings(cited("Its chrF is {}.", "bleu")) == ["wrong-metric"]
    assert findings(cited("The character error rate is {}.", "wer")) == ["wrong-metric"]
    assert findings(cited("词错误率为 {}。", "wer")) == []
    fall = cited("BLEU in rare fell: {}.", "bleu", "--stratum", "rare", "--base", "HEAD")
    assert "within-noise" in findings(fall)


@pytest.mark.parametrize(
    ("wordy", "right", "wrong"), [(250, ["2.500", "250%", "250"], "2.400"), (1, ["0.010", "1%"], "0.020")]
)
def test_an_error_rate_of_any_size_can_be_quoted(repo, wordy, right, wrong):
    rows = (f"c{at},{'a ' * (1 + wordy * (at == 0))},a" for at in range(100))
    import_text(repo, "csv", "\n".join(["case,prediction,answer", *rows, ""]), "--metric", "wer")
    cited = repo.cli("cite", "t", "wer", "--json").json
    for number in (*right, wrong):
        repo.write("a.md", f"The WER is {number}{cited['marker']}.\n\n{cited['footnote']}\n")
        found = repo.cli("audit", "a.md", "--json", code=None).json["findings"]
        assert ("value-mismatch" in [each["code"] for each in found]) == (number == wrong)


def test_a_rate_under_one_percent_may_leave_the_sign_to_its_heading(repo):
    rows = (f"c{at},{'b' if at < 2 else 'a'},a" for at in range(250))
    import_text(repo, "csv", "\n".join(["case,prediction,answer", *rows, ""]), "--metric", "wer")
    cited = repo.cli("cite", "t", "wer", "--json").json
    for heading, code in (("WER (%)", 0), ("WER", 1)):
        repo.write(
            "a.md", f"| | {heading} |\n|-|-|\n| ours | 0.8{cited['marker']} |\n\n{cited['footnote']}\n"
        )
        repo.cli("audit", "a.md", code=code)


def test_commands_that_need_a_mean_say_so(worsened):
    assert "no mean of the cases" in worsened.cli("power", "t", "bleu", code=2).err
    assert "no case can be said to pass" in worsened.cli("show", "--given", "bleu", code=2).err
    explained = worsened.cli("explain", "HEAD", "workspace", "--json").json
    assert explained["metrics"] == {}
    assert "corpus_metrics" in [doubt["code"] for doubt in explained["undetermined"]]


def test_an_edited_statistic_is_found(worsened):
    header, first, *rest = worsened.read("results/t/scores.csv").split("\n")
    cells = first.split(",")
    cells[header.split(",").index("matched1 of bleu")] += "0"
    worsened.write("results/t/scores.csv", "\n".join([header, ",".join(cells), *rest]))
    assert worsened.cli("show", "--json", code=None).json["tracks"]["t"]["state"] == "altered"


def test_wmt22_gives_the_published_figures(repo):
    texts = Path(os.environ.get("EVALCITE_WMT22", "missing"), "txt")
    if not texts.exists():
        pytest.skip("EVALCITE_WMT22 names no copy of wmt-conference/wmt22-news-systems")

    def system(name):
        files = {
            "prediction": f"system-outputs/*.de-en.hyp.{name}.en",
            "answer": "references/*.de-en.ref.A.en",
        }
        columns = {
            key: next(texts.glob(file)).read_text("utf-8").split("\n")[:-1] for key, file in files.items()
        }
        return imported(repo, "bleu chrf", model=name, **columns)

    first = system("Online-A")
    assert values(first) == pytest.approx({"bleu": 33.2854, "chrf": 58.4279}, abs=5e-5)
    bleu = shown(first)["metrics"]["bleu"]
    assert (bleu["low"], bleu["high"]) == pytest.approx((32.34, 34.26), abs=5e-3)
    repo.commit("Online-A")
    assert values(system("Online-B")) == pytest.approx({"bleu": 33.2511, "chrf": 58.2832}, abs=5e-5)
    moved = repo.cli("diff", "--vary", "model", "--json").json["tracks"]["t"]["changes"]["bleu"]
    assert (moved["delta"], moved["low"], moved["high"]) == pytest.approx((-0.03, -0.61, 0.54), abs=5e-3)
