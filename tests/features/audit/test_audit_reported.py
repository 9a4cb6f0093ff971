"""The audit of figures that have no count, interval or direction."""

import json

import pytest

from support.plain import PlainProject, publish_summary

TRACK = "metrics.json"


@pytest.fixture(scope="module")
def cited(tmp_path_factory):
    """A project with a citation under each letter. Only `c` is on another test set."""
    project, notes = PlainProject.create(tmp_path_factory.mktemp("plain") / "plain"), {}

    def cite(letter, *arguments):
        notes[letter] = project.cli("cite", *arguments, "--json").json

    for letter, file, value in [("c", "test.py", 0.6268), ("m", "test.csv", 55.28), ("n", "test.py", 55.79)]:
        project.write(file, f"# {letter}\n")
        project.repro(value).commit()
        cite(letter, TRACK, "f1")
    for letter, value in [("a", 0.7068), ("b", 0.7868)]:
        project.write("train.py", f"# {letter}\n")
        project.repro(value).commit()
        cite(letter, TRACK, "f1")
    cite("d", TRACK, "f1", "--base", "HEAD~1")
    splits = {"train": {"acc": 0.99, "loss": 0.1}, "test": {"acc": 0.8, "loss": 0.4, "mean_error": 3.5}}
    project.repro({**splits, "step": 36, "time": 12.5, "n": 500}).commit()
    for letter, key in [("t", "train.acc"), ("u", "test.acc"), ("l", "test.loss"), ("e", "test.mean_error")]:
        cite(letter, TRACK, f"f1.{key}")
    publish_summary(project, acc=(0.8, 200, 0.028))
    cite("s", "bench", "acc")
    return project, notes


def audit(cited, sentence, edit=("", ""), *options):
    project, notes = cited
    footnotes = "\n\n".join(note["footnote"] for letter, note in notes.items() if f"{{{letter}}}" in sentence)
    text = sentence.format(**{letter: note["marker"] for letter, note in notes.items()})
    project.write("README.md", f"{text}\n\n{footnotes.replace(*edit)}\n")
    return project.cli("audit", "README.md", "--json", *options, code=None)


def codes(result):
    return sorted({finding["code"] for finding in result.json["findings"]})


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("F1 is 0.7068{a}.", ""),
        ("F1 is 0.71{a}, or 70.7%{a}, and 70.68{a} in the table.", ""),
        ("F1 为 70.68%{a}。", ""),
        ("F1 is 0.7069{a}.", "value-mismatch"),
        ("F1 is 72%{a}.", "value-mismatch"),
        ("F1 is 0.7%{a}.", "value-mismatch"),
        ("F1 is 1{a}.", "value-mismatch"),
        ("F1 is 55.28{m}, or 55.3{m}, or 55{m}, or 55.28%{m}.", ""),
        ("F1 is 55.29{m}.", "value-mismatch"),
        ("F1 is 5528%{m}.", "value-mismatch"),
        ("F1 is 0.7068{a} (n = 500) on 500 cases.", ""),
        ("It got 1767/2500{a}.", ""),
        ("It got 1800/2500{a}.", "value-mismatch"),
        ("It ran on 15 cases{a}.", ""),
        ("Recall is 0.7068{a}.", "wrong-metric"),
        ("F1 rose from 70.68%{a} to 78.68%{b}, up 8 points.", ""),
        ("F1 rose from 70.68%{a} to 0.7868{b}, up 9 points.", "wrong-delta"),
        ("F1 fell from 0.7068{a} to 0.7868{b}.", "wrong-delta"),
        ("F1 rose from 55.28{m} to 55.79{n}, up 0.51 points.", ""),
        ("F1 rose from 55.28{m} to 55.79{n}, up 51 points.", "wrong-delta"),
        ("F1 is up 8 points{d}.", ""),
        ("F1 is up 10 points{d}.", "value-mismatch"),
        ("F1 rose from 62.68%{c} to 70.68%{a}, up 8 points.", "config-changed incomparable"),
        ("Test accuracy is 80%{u}, training accuracy is 99%{t}, and the loss is 0.4{l}.", ""),
        ("Test accuracy is 99%{t}.", "wrong-metric"),
        ("Training accuracy is 80%{u}.", "wrong-metric"),
        ("Accuracy on the test set is 99%{t}.", "wrong-metric"),
        ("测试集上的准确率为 99%{t}。", "wrong-metric"),
        ("测试集上的准确率为 80%{u}。", ""),
        ("Validation accuracy is 80%{u}.", ""),
        ("In this test, accuracy is 99%{t} in training.", ""),
        ("Accuracy is 0.4{l}.", "wrong-metric"),
        ("The loss is 0.8{u}.", "wrong-metric"),
        ("It has a loss of 0.8{u}.", "wrong-metric"),
        ("The mean error is 0.4{l}.", "wrong-metric"),
        ("At step 36 the MAE is 3.5{e} this time (n = 500).", ""),
        ("With no loss of speed it reaches 80%{u}.", ""),
        ("| Test loss |\n|---|\n| 0.8{u} |", "wrong-metric"),
        ("| Step | Test loss |\n|---|---|\n| 36 | 0.4{l} |", ""),
        ("Accuracy is 80%{s} (160/200).", ""),
        ("Accuracy is 80%{s} (n = 300).", "value-mismatch"),
        ("Accuracy is 0.8{s} (95% CI 0.78–0.82).", "value-mismatch"),
    ],
)
def test_sentences(cited, sentence, expected):
    assert codes(audit(cited, sentence)) == expected.split()


def test_a_direction_is_not_guessed(cited):
    result = audit(cited, "F1 improved from 0.7868{b} to 0.7068{a}.")
    assert codes(result) == []
    assert 'README.md:1: "improved" was not judged' in result.err


@pytest.mark.parametrize(
    ("gate", "expected"), [({"min": 0.5}, ["wrong-delta"]), ({"margin": 0.1, "better": "lower"}, [])]
)
def test_a_gate_declares_the_direction(cited, gate, expected):
    project, params = cited[0], cited[0].read("params.yaml")
    project.write("params.yaml", f"{params}gates: {json.dumps({TRACK: [{'metric': 'f1', **gate}]})}\n")
    result = audit(cited, "F1 improved from 0.7868{b} to 0.7068{a}.")
    project.write("params.yaml", params)
    assert (codes(result), "not judged" in result.err) == (expected, False)


@pytest.mark.parametrize(
    ("sentence", "edit"),
    [
        ("0.7068{a}", ("= 0.7068", "= 0.7168")),
        ("0.7068{a}", ("reported, not recomputed", "n = 500")),
        ("0.7068{a}", ("recomputed)", "recomputed, n = 500)")),
        ("0.7068{a}", ("recomputed)", "recomputed, source's 95% CI 0.7–0.8)")),
        ("0.7068{a}", ("recomputed)", "recomputed), 2026-01-01")),
        ("0.7068{a}", ("m=unrecorded", "m=bert")),
        ("0.8{s}", ("source's ", "")),
    ],
)
def test_an_edited_footnote_is_caught_and_mended(cited, sentence, edit):
    assert codes(audit(cited, f"It is {sentence}.", edit)) == ["footnote-edited"]
    assert codes(audit(cited, f"It is {sentence}.", edit, "--fix")) == []


def test_a_declared_variable_is_read_back_from_kept_copies(tmp_path):
    project = PlainProject.create(tmp_path / "plain")
    project.edit("dvc.yaml", "python train.py", "python train.py ${lr}")
    project.edit("params.yaml", "0.1", "1.0")
    project.repro(0.5).commit()
    project.edit("params.yaml", "1.0", "0.5")
    project.repro(0.75)
    notes = {"d": project.cli("cite", TRACK, "f1", "--base", "HEAD", "--vary", "lr", "--json").json}
    assert "incomparable" not in codes(audit((project, notes), "F1 is up 0.25{d}."))
    assert "incomparable" in codes(audit((project, notes), "F1 is up 0.25{d}.", (", varying lr from 1", "")))


def test_a_run_without_a_kept_copy_is_found_in_history(tmp_path):
    project = PlainProject.create(tmp_path / "plain").repro(0.5)
    project.commit()
    notes = {"a": project.cli("cite", TRACK, "f1", "--json").json}
    project.git("clean", "-fd", "results")
    project.repro(0.6).commit()
    assert codes(audit((project, notes), "F1 was 0.5{a}.")) == []


def test_keys_of_one_file_that_are_cited_one_at_a_time_may_be_compared(repo):
    def cite(scores):
        repo.write("scores.json", json.dumps(scores))
        return [repo.cli("cite", "scores.json", key, "--json").json for key in scores]

    notes = dict(zip("abs", cite({"alder": 0.959, "birch": 0.928, "right_source_rate": 0.75}), strict=True))
    (notes["n"],) = cite({"alder": 0.971})
    for sentence, expected in [
        ("Alder (0.959{a}) beats birch (0.928{b}) by 0.031.", []),
        ("Alder (0.959{a}) beats birch (0.928{b}) by 0.041.", ["wrong-delta"]),
        ("Alder (0.959{a}) beats birch (0.928{b}) by 0.031, 3x the spread between seeds.", []),
        ("Alder（0.959{a}）比 birch（0.928{b}）高出 0.031，是种子间差异（0.01）的 3 倍。", []),
        ("Alder rose from 0.959{a} to 0.971{n}.", ["incomparable"]),
        ("The right source citation rate is 0.75{s}.", []),
        ("The citation rate is 0.75{s}.", ["wrong-metric"]),
    ]:
        assert codes(audit((repo, notes), sentence)) == expected, sentence
