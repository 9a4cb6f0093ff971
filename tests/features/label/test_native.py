"""Labels on a metric that evalcite has judged."""

import pytest

from support.judging import Judged, verdict
from support.labelling import add, drawn, figure, filled, label
from support.service import Service

NAMES = {"track": "offline"}


def people(case):
    """The judge passes every reply, and people one in two."""
    return int(case[1:]) % 2


@pytest.fixture
def judge():
    with Service() as service:
        yield service


@pytest.fixture
def project(tmp_path, judge):
    return Judged.create(tmp_path / "project", cases=40).judge_by(judge)


def test_run_takes_labels_in_without_a_call(project, judge):
    project.with_dvc().cli("run")
    before = figure(project, **NAMES)
    assert (before["value"], before["judged"]["labels"]) == (1, 0)
    judge.take(), project.take_calls()
    assert label(project, 40, people, **NAMES)["run"] is None
    assert project.cli("status", "--json", code=1).json["tracks"]["offline"]["changed"] == ["labels"]
    project.cli("run")
    assert (figure(project, **NAMES)["value"], judge.take(), project.take_calls()) == (0.5, [], [])
    assert "labels/offline" in project.read("dvc.yaml")


def test_labels_open_a_gate_and_hold_through_align_explain_and_replay(project, judge):
    gates = [{"metric": "good", "min": 0.9}, {"metric": "good", "no_new_failures": True}]
    project.set_params(gates={"offline": gates})
    project.set_replies({"c00": "raise"})
    project.set_track("offline", runner={"max_errors": 0.5})
    project.stages()
    project.commit()
    assert project.cli("gate", "--json", code=None).json["checks"][0]["verdict"] == "SKIPPED"
    rows = drawn(project, 40, **NAMES)
    assert len(rows) == 39
    add(project, filled(rows, people), **NAMES)
    assert project.stages()["metrics"]["good"]["judged"]["labels"] == 40
    assert project.cli("gate", "--json", code=None).json["checks"][0]["verdict"] == "FAIL"
    project.commit()
    checks = project.cli("gate", "HEAD", "--json", code=1).json["checks"]
    assert (checks[1]["verdict"], checks[1]["uncorrected"]) == ("SKIPPED", True)  # No label says what broke.
    assert project.cli("replay", "HEAD:offline", "--json").json["verdict"] == "identical"
    project.set_replies({"c00": "raise", "c01": "ok, but otherwise"})
    project.set_judge(model="j2")
    project.set_suite(version="1.0.1")
    project.stages()
    assert [row["case"] for row in drawn(project, 40, **NAMES)] == ["c01"]
    label(project, 40, lambda _: 0, **NAMES)
    project.stages()
    moved = project.cli("diff", "--align", "--json").json["tracks"]["offline"]["changes"]["good"]
    assert (moved["delta"], moved["judged"]["labels"]) == (pytest.approx(-1 / 40), 40)
    project.cli("explain", "HEAD:offline", "workspace:offline")
    assert "not a judged metric" in add(project, rows, metric="pass", code=2, **NAMES).text


def test_a_rater_reads_the_whole_conversation_and_the_passages(project, judge):
    judge.answer = lambda _: verdict(1)
    project.write_lines("suite/corpus/all.jsonl", [{"id": "p1", "text": "Refunds take a week."}])
    project.set_cases(
        [{"id": "c00", "turns": [{"input": "hello"}, {"input": "when?", "key_facts": ["week"]}]}]
    )
    project.set_replies({"c00": {"text": "<think>hmm</think>In a week.", "retrieved": ["p1"]}})
    project.stages()
    (row,) = drawn(project, **NAMES)
    assert row["reply"].split("\n\n") == [
        "user: hello",
        "assistant: In a week.",
        "user: when?",
        "assistant: In a week.",
    ]
    assert row["passages"] == "[p1]\nRefunds take a week."


def test_a_rater_reads_what_the_judge_does_and_a_label_lapses_with_it(project, judge):
    project.set_suite(metrics=[{"name": "good", "judge": project.judge}])
    project.set_cases(
        [
            {"id": "c00", "input": "when?", "reference": "In a week."},
            {"id": "c01", "input": "when?", "context": {"passages": ["A month."]}},
        ]
    )
    project.set_replies({"c00": {"text": "ok", "passages": ["A week."]}})
    project.stages()
    rows = drawn(project, **NAMES)
    shown = {row["case"]: (row["expected"], row["passages"]) for row in rows}
    assert shown == {"c00": ("In a week.", "A week."), "c01": ("", "A month.")}
    add(project, filled(rows, people), **NAMES)
    project.set_replies({"c00": {"text": "ok", "passages": ["A year."]}})
    project.stages()
    assert [row["case"] for row in drawn(project, **NAMES)] == ["c00"]


def test_labels_lapse_with_the_range_and_a_new_rubric_is_pointed_out(project):
    def score():
        project.call()
        return project.cli("stage", "score", "offline").text

    project.stages()
    label(project, 40, people, **NAMES)
    project.stages()
    project.write("suite/good.txt", "Is it rude? {text}")
    assert ["the labels from before still correct it" in score() for _ in range(2)] == [True, False]
    project.set_suite(metrics=[{"name": "good", "range": [0, 10], "judge": project.judge}])
    assert "the range has changed (40)" in score()
    assert figure(project, **NAMES)["judged"]["labels"] == 0
    assert label(project, 40, people, **NAMES)["figure"]["judged"]["labels"] == 40


def test_a_committed_base_is_labelled_from_the_workspace(project, judge):
    def change(*options):
        return project.cli("diff", "--json", *options).json["tracks"]["offline"]["changes"]["good"]

    project.set_params(gates={"offline": [{"metric": "good", "margin": 0.1}]})
    project.stages()
    project.git("add", "--force", "results/offline/responses.jsonl")  # It stands in for DVC's cache.
    project.commit()
    project.set_replies({f"c{n:02}": "ok, and wrong" for n in range(1, 40, 2)})
    project.stages()
    label(project, 40, lambda _: 0, **NAMES)
    project.stages()
    assert "label sample --at REV" in " ".join(project.cli("diff").text.split())
    assert change("--align")["judged"]["corrected"] is False
    rows = drawn(project, 40, "--at", "HEAD", **NAMES)
    assert sorted(row["reply"] for row in rows) == [f"ok c{n:02}" for n in range(1, 40, 2)]
    assert "evalcite diff HEAD --align" in add(project, filled(rows, people), "--at", "HEAD", **NAMES).text
    project.stages()
    judge.take(), project.take_calls()
    assert (change("--align")["delta"], change("--align")["verdict"]) == (pytest.approx(-0.5), "regressed")
    assert project.cli("gate", "--align", "--json", code=1).json["checks"][0]["verdict"] == "FAIL"
    cited = project.cli("cite", "offline", "good", "--base", "HEAD", "--align", "--json").json
    project.write("doc.md", f"It moved by {cited['value']}{cited['marker']}.\n\n{cited['footnote']}\n")
    project.cli("audit", "doc.md")
    assert (judge.take(), project.take_calls()) == ([], [])
    for command in (
        ["explain", "HEAD", "workspace"],
        ["items", "matrix", "--metric", "good", "-o", "m.csv"],
    ):
        assert "goes by the judge's verdicts" in " ".join(project.cli(*command).text.split())
    assert "the judge's own change" in project.cli("power", "offline", "good").text
