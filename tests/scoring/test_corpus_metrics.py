"""Corpus metrics on a native track."""

import pytest
import sacrebleu

from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.metrics.corpus import corpus_metric
from evalcite.scoring.response import Response
from evalcite.scoring.rules import Rules
from support.project import Project

SENTENCES = [f"the cat number {number} sat on the mat today" for number in range(30)]
COUNTER = """\
def found(case, response):
    said, wanted = set(response["text"].split()), set(case["answer"].split())
    return {"tp": len(said & wanted), "fp": len(said - wanted), "fn": len(wanted - said)}
"""


def judged(metric, answers, reply, **rules):
    cases = [Case(f"c{at}", "?", answer=[answer]) for at, answer in enumerate(answers)]
    examiner = Examiner({metric: corpus_metric(metric, cases, Rules(**rules))}, Rules(**rules), ())
    return examiner.score(cases[0], reply and Response.parse(reply))


@pytest.fixture
def translator(tmp_path):
    project = Project.create(tmp_path / "project")
    project.set_cases(
        {"id": f"c{at:02}", "input": str(at), "answer": text} for at, text in enumerate(SENTENCES)
    )
    project.set_replies({f"c{at:02}": text for at, text in enumerate(SENTENCES)})
    return project


@pytest.mark.parametrize(
    ("reply", "score", "mark"),
    [
        ("Not spam.", 1, ""),
        ("<think>spam?</think>It is not spam, I think", 1, ""),
        ('{"answer": "not spam"}', 1, ""),
        ("spam", 0, ""),
        ("either spam or phishing", 0, "unreadable"),
        ("no idea", 0, "unreadable"),
        (None, 0, ""),
    ],
)
def test_a_reply_is_read_as_one_of_the_classes(reply, score, mark):
    found = judged("macro_f1", ["not spam", "spam", "phishing"], reply)
    assert (found.scores["macro_f1"], found.reply) == (score, mark)


@pytest.mark.parametrize(
    ("reply", "predicted"),
    [("0.25", 0.25), ("Answer: 25%", 0.25), ({"text": "no", "probability": 1e-9}, 1e-9), ("likely", None)],
)
def test_auc_reads_a_number(reply, predicted):
    found = judged("auc", ["fraud", "normal"], reply, positive="fraud")
    assert (found.scores["class of auc"], found.scores.get("predicted of auc")) == (1, predicted)
    assert found.reply == ("" if predicted else "unreadable")


def test_the_text_is_the_reply_without_its_reasoning_or_what_is_extracted():
    assert judged("wer", ["see [1] there"], "<think>hm</think>see [1] there").scores["wer"] == 0
    assert judged("wer", ["good day"], "Sure! OUT: good night", extract="OUT: (.*)").scores["wer"] == 0.5


def test_an_error_counts_as_an_empty_reply(translator):
    said = ["", *(text.replace("mat", "rug") for text in SENTENCES[1:])]
    translator.set_replies({f"c{at:02}": text or "raise" for at, text in enumerate(said)})
    translator.set_suite(metrics=["bleu", "wer"])
    bleu, wer = translator.stages()["metrics"].values()
    assert bleu["value"] == pytest.approx(sacrebleu.corpus_bleu(said, [SENTENCES]).score)
    assert (wer["value"], wer["n"], wer["errors"]) == (pytest.approx((9 + 29) / 270), 30, 1)


def test_a_replay_names_the_predictions_that_moved(translator, monkeypatch):
    translator.set_cases({"id": f"c{at:02}", "input": str(at), "answer": at % 2} for at in range(4))
    system = (
        "import os\n\ndef answer(case, run):\n    return str(int(case['input']) * int(os.environ['BY']))\n"
    )
    translator.write("app/system.py", system)
    translator.set_suite(metrics=["auc"])
    monkeypatch.setenv("BY", "1")
    run = translator.stages()["run"]
    translator.commit()
    assert translator.cli("replay", run, "--json").json["verdict"] == "identical"
    monkeypatch.setenv("BY", "-1")
    assert "predicted of auc" in translator.cli("replay", run, code=1).out


def test_a_scorer_of_the_users_keeps_a_built_in_name(translator):
    translator.write("suite/scorers.py", "def bleu(case, response):\n    return 0.5\n")
    translator.set_suite(metrics=["bleu"])
    assert translator.stages()["metrics"]["bleu"]["value"] == 0.5


def test_a_users_formula_is_read_back_without_their_code(translator):
    translator.write("suite/scorers.py", COUNTER)
    translator.set_suite(metrics=[{"name": "found", "formula": "2*tp / (2*tp + fp + fn)", "range": [0, 1]}])
    translator.set_replies({f"c{at:02}": "the cat barked" for at in range(30)})
    assert translator.stages()["metrics"]["found"]["value"] == pytest.approx(4 / 11)
    translator.write("a.md", "")
    cited = translator.cli("cite", "offline", "found", "--json").json
    translator.write("a.md", f"It scores {cited['value']}{cited['marker']}.\n\n{cited['footnote']}\n")
    translator.write("suite/scorers.py", "raise SystemExit(9)\n")
    findings = translator.cli("audit", "a.md", "--json", code=None).json["findings"]
    assert [each for each in findings if each["severity"] == "error"] == []


def test_a_scorer_must_give_what_its_formula_names(translator):
    translator.write("suite/scorers.py", COUNTER)
    translator.set_suite(metrics=[{"name": "found", "formula": "tp / tn"}])
    assert "each name in its formula: tp, tn" in translator.cli("freeze", code=2).err


@pytest.mark.parametrize(("removed", "verdict"), [(1, "PASS"), (15, "FAIL")])
def test_a_gate_counts_a_removed_sentence_as_failed(translator, removed, verdict):
    translator.set_suite(metrics=["bleu"])
    translator.set_params(gates={"offline": [{"metric": "bleu", "min": 60}]})
    translator.stages()
    translator.commit("base")
    kept = list(enumerate(SENTENCES))[removed:]
    translator.set_cases({"id": f"c{at:02}", "input": str(at), "answer": text} for at, text in kept)
    translator.set_replies({f"c{at:02}": text for at, text in kept})
    translator.set_suite(version="1.1.0")
    translator.stages()
    (check,) = translator.cli("gate", "--json", code=None).json["checks"]
    assert check["verdict"] == verdict
