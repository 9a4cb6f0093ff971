"""The judge is part of the ruler, and only `run`, `--align` and `replay` call it."""

import shutil

import pytest

from support.judging import RUBRIC, Judged, fair, replies, verdict
from support.service import Reply


@pytest.fixture
def project(tmp_path, service):
    """It has a committed run. In the workspace one reply has gone bad, and is not yet run."""
    project = Judged.create(tmp_path / "project").judge_by(service)
    project.stages()
    project.commit()
    project.set_replies({"c01": "no idea"})
    service.take()
    return project


def delta(project, *options):
    return project.cli("diff", "HEAD", "--json", *options).json["tracks"]["offline"]["changes"]["good"][
        "delta"
    ]


def test_commands_that_read_call_no_judge(project, service):
    project.set_params(gates={"offline": [{"metric": "good", "margin": 0.9, "uncorrected": True}]})
    project.stages()
    assert replies(service) == ["no idea"]
    shutil.rmtree(project.path / ".evalcite")
    project.cli("show", "--cases")
    assert delta(project) == pytest.approx(-1 / 6)
    project.cli("gate", "HEAD")
    gap = project.cli("explain", "HEAD", "workspace", "--json").json["metrics"]["good"]
    assert gap["capability"] == pytest.approx(-1 / 6)
    project.write("README.md", cited := project.cli("cite", "offline", "good").out)
    assert "judge = j1" in cited
    project.cli("audit", "README.md")
    project.edit("README.md", "judge = j1", "judge = j2")
    assert "footnote-edited" in project.cli("audit", "README.md", code=1).text
    project.write("suite/good.txt", f"Be strict. {RUBRIC}")
    for command in (["show"], ["diff", "HEAD"], ["gate", "HEAD"], ["explain", "HEAD", "workspace"]):
        project.cli(*command, code=None)
    assert service.take() == []


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda project: project.set_judge(model="j2"), "model j1 → j2"),
        (lambda project: project.set_judge(sampling={"temperature": 1}), "sampling none →"),
        (
            lambda project: project.write("suite/good.txt", f"Be strict. {RUBRIC}"),
            "the judge of good: rubric",
        ),
    ],
)
def test_another_judge_is_refused_and_aligning_judges_both_sides_by_it(project, service, change, said):
    change(project)
    project.set_suite(version="1.1.0")
    project.stages()
    assert len(service.take()) == 6
    assert said in project.cli("diff", "HEAD", code=3).text
    project.cli("explain", "HEAD", "workspace")
    assert service.take() == []
    assert delta(project, "--align") == pytest.approx(-1 / 6)
    assert replies(service) == ["ok c01"]


@pytest.mark.parametrize("now", ["j1-0202", "j1-0303"])
def test_another_served_judge_is_refused_and_aligning_brings_both_sides_to_todays(project, service, now):
    service.answer = lambda request: fair(request, "j1-0202")
    project.stages()
    assert "served_model j1-0101 → j1-0202" in project.cli("diff", "HEAD", code=3).text
    service.answer = lambda request: fair(request, now)
    track = project.cli("diff", "HEAD", "--align", "--json").json["tracks"]["offline"]
    assert [track[side]["recipe"]["scoring"]["good"]["served_judge"] for side in ("base", "head")] == [
        [now]
    ] * 2
    assert track["changes"]["good"]["delta"] == pytest.approx(-1 / 6)


def test_a_judge_that_drifts_under_one_name_is_seen(project, service):
    shutil.rmtree(project.path / ".evalcite")
    (project.path / "results/offline/responses.jsonl").unlink()
    project.set_replies({f"c0{n}": {"text": f"ok c0{n}", "reasoning": "anew"} for n in range(6)})
    service.always(verdict(0))
    project.stages()
    assert "good gave other scores to the same replies" in project.cli("diff", "HEAD", code=3).text
    assert delta(project, "--align") == 0


def test_replay_asks_the_judge_afresh_and_needs_it(project, service):
    assert project.cli("replay", "HEAD", "--json").json["verdict"] == "identical"
    assert len(service.take()) == 6
    first = iter([verdict(0)])
    service.answer = lambda request: next(first, fair(request))
    assert project.cli("replay", "HEAD", "--json").json["verdict"] == "consistent"
    service.always(Reply(status=401))
    assert "could not be replayed" in project.cli("replay", "HEAD", code=2).text


def test_a_judge_that_is_down_leaves_the_other_metrics_comparable(project, service):
    service.always(Reply(status=401))
    project.stages()
    changes = project.cli("diff", "HEAD", "--json").json["tracks"]["offline"]["changes"]
    assert (changes["pass"]["delta"], changes["good"]["n"]) == (pytest.approx(-1 / 6), 5)


def test_blame_calls_no_judge(project, service):
    project.commit()
    blamed = project.cli("blame", "HEAD~1..HEAD", "--track", "offline", code=None).text
    assert "c01" in blamed
    assert ("judge" in blamed, service.take()) == (False, [])


def test_a_gate_on_an_uncorrected_judge_only_monitors_unless_it_says_otherwise(project):
    project.stages()
    gates = [{"metric": "good", "min": 0.99}, {"metric": "good", "no_new_failures": True}]
    project.set_params(gates={"offline": gates})
    checks = project.cli("gate", "HEAD", "--json").json["checks"]
    assert [(check["verdict"], check["uncorrected"]) for check in checks] == [("SKIPPED", True)] * 2
    assert "give the gate `uncorrected: true`" in project.cli("gate", "HEAD").text
    project.set_params(gates={"offline": [gate | {"uncorrected": True} for gate in gates]})
    checks = project.cli("gate", "HEAD", "--json", code=1).json["checks"]
    assert [check["verdict"] for check in checks] == ["FAIL"] * 2
    project.commit()
    project.set_params(gates={"offline": gates})
    gated = project.cli("gate", "HEAD", "--json", code=1).json
    assert [each["how"] for each in gated["loosened"]] == ["monitored"] * 2


def test_handing_a_gated_metric_to_a_judge_does_not_lift_its_gate(project):
    project.write("suite/scorers.py", "def good(case, response):\n    return 1\n")
    project.set_suite(metrics=["pass", "good"], version="1.1.0")
    project.set_params(gates={"offline": [{"metric": "good", "min": 0.99}]})
    project.stages()
    project.commit()
    (project.path / "suite/scorers.py").unlink()
    project.set_judge()
    project.set_suite(version="1.2.0")
    project.stages()
    (check,) = project.cli("gate", "HEAD", "--align", "--json", code=1).json["checks"]
    assert (check["verdict"], check["value"]) == ("FAIL", pytest.approx(5 / 6))


@pytest.mark.parametrize("side", ["base", "head"])
def test_the_one_reply_that_changed_being_unjudged_is_no_proof_of_no_change(project, service, side):
    project.set_params(gates={"offline": [{"metric": "good", "margin": 0.01, "uncorrected": True}]})
    service.always(Reply(status=400))
    project.stages()
    if side == "base":
        project.commit()
        project.set_replies({"c01": "even worse"})
        service.answer = fair
        project.stages()
    moved = project.cli("diff", "HEAD", "--json").json["tracks"]["offline"]["changes"]["good"]
    assert (moved["verdict"], moved["among_judged"]) == ("inconclusive", "unchanged")
    assert "could overturn that" in " ".join(project.cli("diff", "HEAD").text.split())
    assert project.cli("gate", "HEAD", "--json").json["checks"][0]["verdict"] == "INCONCLUSIVE"
    assert ("the base's unjudged" in " ".join(project.cli("gate", "HEAD").text.split())) == (side == "base")
