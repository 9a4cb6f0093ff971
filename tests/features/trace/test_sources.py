"""Each kind of result file gives its numbers, under a key that a person can follow."""

import json

import pytest

from evalcite.files.values import read_values
from support.plain import PlainProject
from support.tracing import number, statuses, store, traced

REPORT = """Model: SVM
              precision    recall  f1-score   support

           0     0.7391    0.9906    0.8466       958
           1     0.9665    0.4370    0.6019       595

    accuracy                         0.7785      1553
"""
CASES = [{"id": f"q{at}", "topic": "tax" if at < 40 else "law", "correct": at % 7 > 1} for at in range(113)]


def notebook(printed):
    output = {"output_type": "stream", "name": "stdout", "text": printed.splitlines(keepends=True)}
    cell = {"cell_type": "code", "source": [], "outputs": [output], "metadata": {}}
    return json.dumps({"cells": [cell], "nbformat": 4, "nbformat_minor": 4, "metadata": {}}, indent=1)


@pytest.mark.parametrize(
    ("name", "content", "said", "key"),
    [
        ("m.json", '{"test": {"acc": 0.91237, "loss": NaN}}', "Test accuracy is 91.2%.", "/test/acc"),
        ("m.json", '{"a/b": {"recall": "73.46%"}}', "Recall is 73.5%.", "/a~1b/recall"),
        ("m.json", '{"passed": 37, "total": 52}', "It passed 37/52.", "/passed"),
        ("m.json", '{"hit_rate": 0.712}', "The hit rate is 37/52.", "/hit_rate"),
        ("m.json", '{"latency_s": 0.4127}', "Latency is 412.7 ms.", "/latency_s"),
        ("m.yaml", "eval:\n  bleu: 33.2854\n", "BLEU is 33.29.", "/eval/bleu"),
        ("m.toml", "[eval]\nbleu = 33.2854\n", "BLEU is 33.29.", "/eval/bleu"),
        ("m.csv", "model,f1\nsvm,0.62758\nnb,0.5121\n", "NB has an F1 of 0.512.", "/1/f1"),
        ("m.csv", "model;f1\r\nsvm;0,62758\r\nnb;0,5121\r\n", "NB has an F1 of 0.512.", "/1/f1"),
        ("m.csv", "模型,准确率\n贝叶斯,0.7785\n".encode("gbk"), "贝叶斯的准确率为 77.85%。", "/0/准确率"),
        ("m.json", '{"accuracy": 0.7785}'.encode("utf-16"), "模型的准确率为 77.85%。", "/accuracy"),
        ("m.txt", REPORT, "The SVM's accuracy is 0.7785.", "L7#1"),
        ("m.txt", REPORT, "Recall on class 1 is 0.4370.", "L5#2"),
        ("m.log", "12:00:01 INFO epoch 3, loss=0.2211, auc=0.9342\n", "The AUC is 0.934.", "L1#3"),
        ("m.ipynb", notebook("fitting\nRMSE: 4.8172\n"), "The RMSE is 4.817.", "L12#1"),
        ("m.jsonl", "\n".join(map(json.dumps, CASES)), "70.80% are correct.", "rate(correct=true)"),
        ("m.json", json.dumps(CASES), "On law, 71.23% are correct.", "rate(correct=true;topic=law)"),
        ("m.csv", "q,faith\na,0.913\nb,0.52\nc,0.77\nd,\n", "Mean faith is 0.7343.", "mean(/*/faith)"),
    ],
)
def test_a_number_is_found_in_each_kind_of_file(repo, name, content, said, key):
    repo.write(f"out/{name}", content)
    repo.write("README.md", said)
    (found,) = traced(repo)["numbers"]
    assert (found["status"], found["source"]["path"], found["source"]["key"]) == (
        "current",
        f"out/{name}",
        key,
    )
    assert found["evidence"]


def test_an_output_has_its_own_line_though_a_cell_before_it_quotes_it(repo):
    book = json.loads(notebook("RMSE: 4.8172\n"))
    book["cells"].insert(0, {"cell_type": "markdown", "source": ["RMSE: 4.8172"], "metadata": {}})
    repo.write("a.ipynb", json.dumps(book, indent=1))
    (found,) = traced(repo)["numbers"]
    assert (found["line"], found["source"]["key"]) == (6, "L18#1")


def test_an_evalcite_run_is_a_source(project):
    project.set_replies({"c00": "no idea"})
    project.stages()
    project.write("README.md", "The offline pass rate is 83.3%.")
    assert traced(project, "README.md")["numbers"][0]["source"]["path"].startswith("results/offline/")


def test_a_metrics_file_that_dvc_holds_has_a_history_in_the_cache(repo):
    repo.dvc("init", "-q")
    stage = "stages:\n  eval:\n    cmd: cp in.txt m.json\n    deps: [in.txt]\n    metrics: [m.json]\n"
    repo.write("dvc.yaml", stage)
    repo.write("README.md", "Recall is 0.7312.")
    repo.write(".gitignore", "in.txt\n")
    commits = []
    for value in (0.7312, 0.8125):
        store(repo, "in.txt", {"recall": value})
        repo.dvc("repro", "-q")
        commits.append(repo.commit())
    found = number(traced(repo, code=1), "0.7312")
    assert (found["status"], found["last_true"], found["source"]["value"]) == ("stale", commits[0], 0.8125)
    assert statuses(traced(repo, "--at", commits[0])) == {"0.7312": "current"}
    (unread,) = traced(repo.clone(repo.path.parent / "clone"))["unread"]
    assert unread["file"] == "m.json" and "not been pulled" in unread["reason"]


def test_what_cannot_be_read_is_listed_and_the_rest_is_traced(repo):
    store(repo, "good.json", {"recall": 0.7312})
    repo.write("cut.json", '{"recall": 0.9')
    repo.write("deep.json", "[" * 100_000)
    repo.write("held.csv", f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 9\n")
    repo.write("big.jsonl", b"{}\n" * 12_000_000)
    repo.write("report.docx", b"PK\x03\x04 cut short")
    repo.write("README.md", "Recall is 0.7312.")
    found = traced(repo)
    assert statuses(found) == {"0.7312": "current"}
    reasons = {each["file"]: each["reason"] for each in found["unread"]}
    assert reasons.keys() == {"cut.json", "deep.json", "held.csv", "big.jsonl", "report.docx"}
    assert "LFS" in reasons["held.csv"] and "32 MB" in reasons["big.jsonl"]
    assert "5 files unread" in repo.cli("trace").out


def test_a_missing_git_object_is_listed(repo):
    store(repo, "m.json", {"recall": 0.7312})
    repo.write("README.md", "Recall is 0.7312.")
    repo.commit()
    oid = repo.git("rev-parse", "HEAD:m.json")
    (repo.path / ".git/objects" / oid[:2] / oid[2:]).unlink()
    (unread,) = traced(repo, "--at", "HEAD")["unread"]
    assert unread["file"] == "m.json" and oid in unread["reason"]


def test_a_missing_past_version_is_listed(repo):
    repo.write("README.md", "Recall is 0.7312.")
    store(repo, "m.json", {"recall": 0.7312})
    was, oid = repo.commit(), repo.git("rev-parse", "HEAD:m.json")
    store(repo, "m.json", {"recall": 0.8125})
    repo.commit()
    (repo.path / ".git/objects" / oid[:2] / oid[2:]).unlink()
    (unread,) = traced(repo)["unread"]
    assert unread["file"] == "m.json" and was[:7] in unread["reason"]


@pytest.mark.parametrize(
    ("name", "content", "key", "value"),
    [
        ("m.csv", "Results of May\n\nmodel,f1\nsvm,0.62\n", ("svm", "f1"), 0.62),
        ("m.csv", "Results of May,,\n,,\nmodel,f1,ms\nsvm,0.62,5\n", ("svm", "f1"), 0.62),
        ("m.csv", "sep=;\r\nmodel;ms\r\nsvm;1.204,5\r\n", ("svm", "ms"), 1204.5),
        ("m.csv", "model,f1\nsvm,０．６２\n", ("svm", "f1"), 0.62),
        ("m.csv", "f1\n0.25\n0.5\n0.75\n", ("*", "f1"), 0.5),
        ("m.csv", "model,f1\na,0.25\nb,0.5\nc,0.75\n合计,1.5\n", ("*", "f1"), 0.5),
        ("m.json", '{"training_time": "7.7s"}', ("training_time",), 7.7),
        ("m.jsonl", '{"f1": "0.25"}\n{"f1": "0.5"}\n{"f1": "0.75"}\n', ("*", "f1"), 0.5),
        ("m.jsonl", '[{"f1": 0.25}, {"f1": 0.5}, {"f1": 0.75}]', ("*", "f1"), 0.5),
    ],
)
def test_a_result_file_reads_alike_however_it_was_saved(name, content, key, value):
    assert read_values(content.encode(), name).numbers[key] == value


def test_tools_files_and_ignored_files_are_no_sources_unless_named(repo):
    for path in ("package.json", "node_modules/x/m.json", "scratch/m.json"):
        store(repo, path, {"recall": 0.7312})
    repo.write(".gitignore", "scratch\n")
    repo.write("README.md", "Recall is 0.7312.")
    assert statuses(traced(repo)) == {"0.7312": "untraced"}
    assert statuses(traced(repo, "--source", "scratch")) == {"0.7312": "current"}
    assert "nowhere" in repo.cli("trace", "--source", "nowhere", code=2).err


def test_it_works_outside_git(tmp_path):
    folder = PlainProject(tmp_path)
    store(folder, "out/m.json", {"recall": 0.7312})
    folder.write("docs/a.md", "Recall is 0.7312.")
    assert traced(folder, "docs/a.md")["numbers"][0]["source"]["path"] == "out/m.json"
