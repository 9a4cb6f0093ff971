"""`audit` on whole documents. Each test plants one defect; test_audit_sentences.py covers the wordings."""

import shutil
from dataclasses import replace

import pytest

from evalcite.features.audit.rules import RULES
from support.cited import OFFLINE, OTHER_MODEL, PARAMS, Evidence, make_run


@pytest.fixture
def evidence(tmp_path):
    return Evidence.create(tmp_path / "repo")


@pytest.mark.parametrize(
    ("code", "sentence", "said"),
    [
        ("value-mismatch", "Recall is 0.95[^recall].", "0.932 (205/220)"),
        ("value-mismatch", "All 220 cases pass[^pass].", "0.900 (198/220)"),
        ("wrong-track", "The end-to-end score is 0.932[^recall].", "from the offline track"),
        ("wrong-metric", "The pass rate is 0.932[^recall].", "this figure is recall@5"),
        ("unknown-run", "Recall is 0.932[^nowhere].", "no definition"),
        ("incomparable", "Offline's 0.900[^pass] beats runtime's 0.550[^rt].", "differ in track"),
        ("wrong-delta", "Pass rose 8 points, from 80%[^old] to 90%[^pass].", "+10.0 points"),
        ("wrong-scope", "On acl cases the pass rate is 90%[^pass].", "the whole run"),
        ("within-noise", "Pass improved from 0.891[^near] to 0.900[^pass].", "holds zero"),
        ("mixed-denominators", "Offline has 0.932[^recall] and probe 0.850[^probe].", "102/120"),
        ("thin-sample", "The acl stratum passes 0%[^acl].", "0/10"),
        ("config-changed", "Pass is 0.750[^model].", "model changed"),
        ("bare-number", "We reach 93.2%.", "93.2%"),
        ("bad-silence", "Fine. <!-- evalcite-ignore bare-number -->", "the reason"),
    ],
)
def test_a_finding_has_its_place_code_and_severity(evidence, code, sentence, said):
    evidence.write("doc.md", evidence.footnoted(f"# Results\n\nA first line.\n{sentence}"))
    line, _ = evidence.cli("audit", "doc.md", code=int(RULES[code].severity == "error")).out.splitlines()
    assert line.startswith(f"doc.md:4: {RULES[code].severity} {code}: ")
    assert said in line
    (finding,) = evidence.cli("audit", "doc.md", "--strict", "--json", "--lang", "zh", code=1).json[
        "findings"
    ]
    assert finding.keys() == {"code", "severity", "file", "line", "message"}
    assert finding["message"].endswith("。")


@pytest.mark.parametrize(
    ("wrong", "corrected"),
    [
        (
            "The end-to-end score is 0.932[^recall], so we can ship.",
            "Offline recall@5 is 0.932[^recall], but the end-to-end pass rate is only 0.550[^rt].",
        ),
        (
            "端到端得分为 0.932[^recall]，可以上线。",
            "离线召回率为 0.932[^recall]，但端到端通过率只有 0.550[^rt]。",
        ),
    ],
)
def test_an_offline_figure_quoted_as_the_end_to_end_score(evidence, wrong, corrected):
    assert evidence.findings(evidence.footnoted(wrong)) == [("wrong-track", 1)]
    assert evidence.findings(evidence.footnoted(corrected)) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 0.900", "= 0.950"),
        ("0.853–", "0.890–"),
        ("n = 220", "n = 2200"),
        ("2026-08-30\n", "2026-09-30\n"),
        ("offline track", "runtime track"),
        ("m=helpdesk-extractive-1", "m=other"),
        ("p=v7", "p=v8"),
        ("seed=42", "seed=7"),
        ("run=20260830", "run=20260930"),
    ],
)
def test_fix_restores_an_edited_footnote(evidence, old, new):
    text = evidence.footnoted("Pass is 0.900[^pass].").rstrip() + " My own remark.\n"
    assert evidence.findings(text.replace(old, new)) == [("footnote-edited", 3)]
    assert evidence.cli("audit", "doc.md", "--fix", "--json").json["fixed"] == [{"file": "doc.md", "line": 3}]
    assert evidence.read("doc.md") == text


def test_fix_never_changes_the_authors_number(evidence):
    text = evidence.footnoted("Pass is 0.950[^pass].")
    assert evidence.findings(text.replace("= 0.900", "= 0.950"), "--fix") == [("value-mismatch", 1)]
    assert evidence.read("doc.md") == text


def test_a_footnote_may_be_rewrapped(evidence):
    text = evidence.footnoted("Pass is 0.900[^pass].")
    assert evidence.findings(text.replace("\n    [", " [").replace(", n", ",\n    n")) == []


def test_a_run_whose_files_were_edited(evidence):
    text = evidence.footnoted("Pass is 0.800[^old].")
    (scores,) = evidence.path.glob("results/_cited/offline/*/scores.csv")
    evidence.edit(scores, "c219,0,acl,,0", "c219,0,acl,,1")
    assert evidence.findings(text) == [("altered-run", 1)]
    shutil.rmtree(scores.parent)
    assert evidence.findings(text) == [("unknown-run", 1)]


def test_at_reads_the_document_and_the_recipe_of_that_revision(evidence):
    evidence.write("docs/a.md", evidence.footnoted("Pass is 0.900[^pass]."))
    evidence.commit()
    evidence.publish(OTHER_MODEL)
    evidence.edit("docs/a.md", "0.900[", "0.950[")
    evidence.commit()
    evidence.git("rm", "-rq", "docs")
    assert evidence.cli("audit", "docs", "--at", "HEAD~1", "--strict", "--json").json["citations"] == 1
    later = evidence.cli("audit", "docs/a.md", "--at", "HEAD", "--json", code=1).json["findings"]
    assert [finding["code"] for finding in later] == ["value-mismatch", "config-changed"]
    assert "cannot be combined" in evidence.cli("audit", "docs", "--at", "HEAD", "--fix", code=2).text


def test_annotations_name_files_from_the_top_of_the_repository(evidence):
    evidence.write("docs/a,b.md", "We reach 93.2%.\n")
    assert evidence.cli("audit", ".", "--format", "github", cwd="docs").out.splitlines()[0] == (
        "::warning file=docs/a%2Cb.md,line=1,title=bare-number::"
        "neither a citation nor a denominator backs 93.2%25."
    )


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("It has 91%. <!-- evalcite-ignore bare-number: theirs -->\nWe have 92%.", [2]),
        ("<!-- evalcite-ignore bare-number: theirs -->\n\n- 91%\n- 92%\n\nWe have 93%.", [6]),
        ("It has 91%.\n\n<!-- evalcite-ignore-file bare-number: theirs -->", []),
        ("It has 91%. <!-- evalcite-ignore thin-sample: another code -->", [1]),
    ],
)
def test_a_comment_silences_only_its_own_finding(evidence, text, lines):
    assert evidence.findings(text) == [("bare-number", line) for line in lines]
    assert len(evidence.cli("audit", "doc.md", "--json").json["silenced"]) == text.count("%") - len(lines)


def test_severities_and_exclusions_are_configured(evidence):
    settings = "  severity: {bare-number: error, thin-sample: off}\n  exclude: [drafts]\n"
    evidence.write("params.yaml", PARAMS + settings)
    evidence.write("doc.md", evidence.footnoted("The acl stratum passes 0%[^acl].\n\nWe reach 93.2%."))
    evidence.write("drafts/a.md", "We reach 99%.\n")
    found = evidence.cli("audit", ".", "--json", code=1).json
    assert [(its["file"], its["code"], its["severity"]) for its in found["findings"]] == [
        ("doc.md", "bare-number", "error")
    ]
    evidence.cli("audit", "drafts/a.md", code=1)
    evidence.edit("params.yaml", "bare-number", "bare-numbers")
    assert "params.yaml:9" in evidence.cli("audit", ".", code=2).text


def test_audit_settings_and_aliases_leave_a_track_fresh(project):
    project.stages()
    project.set_params(audit={"severity": {"bare-number": "off"}})
    project.set_track("offline", aliases=["离线"])
    assert project.cli("status", "--json").json["tracks"]["offline"]["state"] == "fresh"


def test_a_document_cites_a_project_in_another_folder(repo):
    evidence = Evidence(repo.path)
    evidence.publish(OFFLINE, "evals/helpdesk")
    cited = evidence.cli("cite", "offline", "pass", "--json", cwd="evals/helpdesk").json
    assert evidence.findings(f"Pass is 0.900{cited['marker']}.\n\n{cited['footnote']}\n") == []


def test_a_report_with_a_control_code_in_a_stratum_passes(evidence):
    rows = [replace(row, stratum=f"a\u202e{row.stratum}") for row in OFFLINE.rows]
    evidence.publish(replace(OFFLINE, rows=rows))
    evidence.cli("report", "-o", "report.md")
    assert "u202e" in evidence.read("report.md")
    assert evidence.cli("audit", "report.md", "--strict", "--json").json["citations"] > 3


def test_a_model_may_have_aliases(evidence):
    text = evidence.footnoted("旗舰版的通过率为 90%[^pass]。")
    assert evidence.findings(text) == []
    evidence.write("params.yaml", PARAMS + "    models: {other: [旗舰版]}\n")
    assert evidence.findings(text) == [("wrong-model", 1)]


def test_a_report_passes_where_a_model_is_called_like_one_of_its_columns(evidence):
    evidence.publish(OTHER_MODEL)
    evidence.commit()
    evidence.publish(make_run("offline", {"pass": 198}, model="base"))
    evidence.cli("report", "-o", "report.md", "--base", "HEAD", "--vary", "model")
    assert evidence.cli("audit", "report.md", "--strict", "--json").json["citations"] > 3
