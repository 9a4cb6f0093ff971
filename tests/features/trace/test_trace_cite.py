"""`trace --cite`."""

import json
import re

import pytest

from support.plain import PlainProject
from support.published import imported

SCORES = {"orca": {"accuracy": 0.8731, "f1": 0.7642}, "lynx": {"accuracy": 0.6518, "f1": 0.5927}}
README = """# Results

The accuracy of orca is **87.31%**, as [this page](https://example.org/87.31) says.

| Model | Accuracy | F1 |
|---|---|---|
| orca | 0.8731 | `0.7642` |
| lynx | 0.6518 | 0.5927 |
"""


@pytest.fixture
def scored(repo):
    repo.write("scores.json", json.dumps(SCORES))
    repo.commit()
    return repo


def cite(repo, *paths):
    repo.commit()
    return repo.cli("trace", "--cite", "--json", *paths).json["cited"]


def reasons(cited):
    return [(each["text"], each["reason"]) for each in cited["not_cited"]]


def errors(repo, *paths, code=0):
    found = repo.cli("audit", "--current", "--json", *paths, code=code).json["findings"]
    return {each["code"] for each in found if each["severity"] == "error"}


def without_citations(text):
    return re.sub(r"\[\^[^\]]+\]", "", re.split(r"\r?\n(?=\[\^)", text)[0])


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_only_markers_and_notes_are_added_and_only_once(scored, encoding, newline):
    text = README.replace("\n", newline)
    scored.write("README.md", text.encode(encoding))
    cited = cite(scored)
    assert (cited["added"], cited["not_cited"], cited["files"]) == (5, [], ["README.md"])
    saved = (scored.path / "README.md").read_bytes()
    assert without_citations(saved.decode(encoding)) == text
    assert saved[:3] == text.encode(encoding)[:3]
    assert all(each in saved.decode(encoding) for each in ("**87.31%**[^", "`0.7642`[^", "/87.31) says"))
    assert cite(scored) == {"added": 0, "already": 5, "not_cited": [], "files": [], "kept": []}
    assert scored.git("status", "--porcelain") == ""
    assert not errors(scored, "README.md")


ROWS = "model,accuracy\norca,{}\nlynx,0.6518\n"
OUTPUT = {
    "cell_type": "code",
    "source": [],
    "outputs": [{"output_type": "stream", "text": ["orca accuracy: @\n"]}],
}
SOURCES = {
    "out/scores.csv": (ROWS.format, "orca.accuracy"),
    "train.log": ("seed: 1\norca accuracy: {}\n".format, "orca accuracy"),
    "run.ipynb": (lambda value: json.dumps({"cells": [OUTPUT]}).replace("@", str(value)), "orca accuracy"),
    "orca.jsonl": (
        lambda value: "".join(f'{{"accuracy": {value + d}}}\n' for d in (-0.03, 0.01, 0.02)),
        "mean(",
    ),
}


@pytest.mark.parametrize("source", SOURCES)
def test_any_result_file_is_cited_and_a_change_of_it_is_caught(repo, source):
    content, name = SOURCES[source]
    repo.write(source, content(0.8731))
    repo.write("README.md", f"In {source}, the accuracy of orca is 0.8731.")
    assert cite(repo, "README.md")["added"] == 1
    note = repo.read("README.md").partition("]: ")[2]
    assert name in note and "= 0.8731 (reported, not recomputed" in note
    assert "[m=unrecorded·p=unrecorded·d=unrecorded·seed=unrecorded·run=file-" in note
    assert not errors(repo, "README.md")
    repo.write(source, content(0.8124))
    assert errors(repo, "README.md", code=1) == {"superseded"}


def test_a_citation_outlives_a_squash_and_changes_beside_its_figure(repo):
    repo.write("scores.csv", ROWS.format(0.8731))
    repo.write("README.md", "The accuracy of orca is 0.8731.\n")
    cite(repo)
    label = re.search(r"\[\^.*?\]", repo.read("README.md"))[0]
    assert label in repo.cli("cite", "scores.csv", "orca.accuracy").out
    assert "orca.accuracy" in repo.cli("cite", "scores.csv", "orca.acuracy", code=2).text
    repo.write("scores.csv", "model,accuracy\nlynx,0.1\norca,0.8731\n")
    assert not errors(repo, "README.md")
    repo.write("scores.csv", "model,accuracy\nlynx,0.1\n")
    assert errors(repo, "README.md", code=1) == {"superseded"}
    (repo.path / "scores.csv").unlink()
    repo.git("checkout", "-q", "--orphan", "squashed")
    repo.commit()
    clone = repo.clone(repo.path.parent / "clone", "--single-branch")
    assert clone.cli("audit", "--json", "README.md").json["citations"] == 1
    assert errors(clone, "README.md", code=1) == {"superseded"}


def test_only_the_key_that_changed_is_superseded(repo):
    repo.write("m.json", '{"recall": 0.8731, "precision": 0.6412}')
    repo.write("README.md", "Recall is 0.8731.\n\nPrecision is 0.6412.\n")
    cite(repo)
    repo.edit("m.json", "0.6412", "0.7")
    found = repo.cli("audit", "README.md", "--current", "--json", code=1).json["findings"]
    assert [each["line"] for each in found if each["code"] == "superseded"] == [3]
    said = repo.cli("trace").text
    assert "1 of the stale stand beside a citation" in said
    assert "allowed to be old" not in said


def test_a_chinese_name_fits_an_english_key_though_another_file_has_it_too(repo):
    repo.write("svm.json", '{"accuracy": 0.9327}')
    repo.write("bert.json", '{"准确率": 0.9614}')
    repo.write("README.md", "SVM 准确率：93.27%\n\nBERT 准确率：96.14%\n")
    assert cite(repo)["added"] == 2


def test_a_run_is_cited_by_its_metric_and_stratum(repo):
    cases = {f"c{n:03}": n % 7 != 0 and (n < 113 or n % 3 != 0) for n in range(220)}
    imported(repo, "offline", cases, strata={case: "lookup" if case < "c113" else "tables" for case in cases})
    whole, lookup = sum(cases.values()) / 220, sum(list(cases.values())[:113]) / 113
    repo.write(
        "README.md", f"The offline pass rate is {whole:.4f}.\n\nOn lookup, offline pass is {lookup:.4f}.\n"
    )
    assert cite(repo)["added"] == 2
    for options in ((), ("--stratum", "lookup")):
        assert repo.cli("cite", "offline", "pass", "--json", *options).json["footnote"] in repo.read(
            "README.md"
        )
    assert not errors(repo, "README.md")


def test_a_dvc_metric_is_cited_as_cite_would_unless_it_is_stale(tmp_path):
    project = PlainProject.create(tmp_path / "plain").repro(0.7642)
    project.write("README.md", "The F1 is 0.7642.\n")
    project.write("test.py", "# changed\n")
    assert reasons(cite(project)) == [("0.7642", "stale-run")]
    project.repro(0.7642)
    assert cite(project)["added"] == 1
    assert project.cli("cite", "metrics.json", "f1", "--json").json["footnote"] in project.read("README.md")


def test_latex_and_its_inputs(scored):
    paper = (
        "\\documentclass{article}\\newcommand{\\best}{0.7642}\n%PACKAGE\n\\begin{document}\n"
        "The accuracy of orca is $\\mathbf{87.31\\%}$ here.\n\nThe F1 of orca is \\best.\n\n\\input{table}\n"
        "\\end{document}\n"
    )
    table = "\\begin{table}\\begin{tabular}{lcc}\nModel & Accuracy & F1 \\\\\nlynx & 0.6518 & 0.5927 \\\\\n"
    scored.write("paper.tex", paper)
    scored.write("table.tex", table + "\\end{tabular}\n\\caption{The F1 of orca is 0.7642}\\end{table}\n")
    left = [("0.7642", "macro"), ("0.6518", "latex-float"), ("0.5927", "latex-float"), ("0.7642", "markup")]
    assert reasons(cite(scored)) == left
    assert "87.31\\%}$\\footnote{scores.json track, orca.accuracy" in scored.read("paper.tex")
    scored.edit("paper.tex", "%PACKAGE", "\\usepackage{footnotehyper}\\makesavenoteenv{table}")
    assert cite(scored)["files"] == ["table.tex"]
    assert scored.cli("audit", "--current", "--json", "paper.tex").json["citations"] == 3


def test_html(scored):
    scored.write("page.html", '<body><p title="0.8731">The accuracy of orca is <b>0.8731</b>.</p></body>\n')
    assert cite(scored)["added"] == 1
    assert scored.read("page.html").startswith(
        '<body><p title="0.8731">The accuracy of orca is <b>0.8731</b><sup>'
    )
    assert scored.cli("audit", "--current", "--json", "page.html").json["citations"] == 1


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("## Orca's accuracy of 0.8731", "heading"),
        ("```\norca accuracy: 0.8731\n```", "listing"),
        ("See [the accuracy of orca, 0.8731, here](a.md).", "markup"),
        ("The accuracy of orca is 0.87&#51;1.", "not-located"),
        ("In scores.json the recall is 0.4417.", "ambiguous"),
        ("The latency of gamma is 1234.5 ms in scores.json.", "audit"),
    ],
)
def test_what_is_not_cited_is_counted_with_its_reason(scored, text, reason):
    others = {"gamma": {"recall": 0.4417, "latency": 1.2345}, "delta": {"recall": 0.4417}}
    scored.write("scores.json", json.dumps(SCORES | others))
    scored.write("README.md", text)
    assert [each for _, each in reasons(cite(scored))] == [reason]
    assert f"1 {reason}: " in scored.cli("trace", "--cite").out
    assert scored.git("status", "--porcelain") == ""


def test_a_cell_is_not_cited_if_nothing_tells_two_equal_keys_apart(repo):
    repo.write("m.csv", "run,acc\nr1,0.88538\nr2,0.78606\nr3,0.88541\nr4,0.90059\n")
    repo.write("README.md", "| Features | Acc |\n|---|---|\n| Counts | 0.8854 |\n| Vectors | 0.7861 |\n")
    assert [each for _, each in reasons(cite(repo))] == ["ambiguous"]
    assert "0.8854 |" in (repo.path / "README.md").read_text()


def test_a_revision_cannot_be_cited_into(scored):
    assert "--at" in scored.cli("trace", "--cite", "--at", "HEAD", code=2).text


def test_a_short_number_with_no_word_of_its_source_is_cited_only_if_it_is_pinned(repo):
    repo.write("out.csv", "id,pp,qq\nxx,0.8731,0.7642\nyy,0.6518,0.4\nzz,0.4476,0.3389\n")
    rows = "| orca | 0.8731 | 0.7642 |\n| lynx | 0.6518 | 0.4 |\n| puma | 0.4476 | 0.3389 |\n"
    repo.write("NOTES.md", f"| Model | Left | Right |\n|-|-|-|\n{rows}")
    assert reasons(cite(repo)) == [("0.4", "weak")]
    repo.edit("NOTES.md", "| Model", "<!-- evalcite-source out.csv -->\n\n| Model")
    assert cite(repo)["added"] == 1


def test_a_short_name_of_the_key_is_not_taken_for_the_key_of_another_file(scored):
    scored.write("attacks.json", json.dumps({"overall_f1": 0.3187}))
    scored.write("README.md", "The F1 of orca is 0.7642.\n\nIn attacks.json, F1 is 0.3187.\n")
    assert cite(scored)["added"] == 2
