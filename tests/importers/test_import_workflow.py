"""An imported run is diffed, gated, cited and audited as a native one is."""

import pytest
import yaml

from support.imports import DECLARED, import_text, junit
from support.project import Project

GATES = "gates:\n  t:\n    - {metric: pass, no_new_failures: true}\n    - {metric: pass, min: 0.5}\n"


def report(failing=0, **others):
    return junit(
        {f"c{n:02}": "failure" if n < failing else "" for n in range(40)} | {"s": "skipped"} | others
    )


@pytest.fixture(params=["bare", "with params", "beside a suite"])
def place(request, tmp_path):
    if request.param == "beside a suite":
        project = Project.create(tmp_path / "project")
        project.stages()
        return project
    repo = request.getfixturevalue("repo")
    if request.param == "with params":
        repo.write("params.yaml", "train: {epochs: 3}\nmodel: resnet\n")
    return repo


def test_diff_gives_a_delta_between_two_commits(place):
    for failing in (0, 10):
        import_text(place, "junit", report(failing))
        place.commit()
    track = place.cli("diff", "HEAD~1", "HEAD", "--json").json["tracks"]["t"]
    assert (track["changes"]["pass"]["delta"], track["changes"]["pass"]["verdict"]) == (-0.25, "regressed")
    assert len(place.cli("log", "--json").json["tracks"]["t"]) == 2
    place.cli("status")


def test_gate_passes_fails_and_refuses(place):
    params = place.path / "params.yaml"
    place.write("params.yaml", (params.read_text() if params.exists() else "") + GATES)
    import_text(place, "junit", report())
    place.commit()
    assert place.cli("gate", "main", "--json").json["verdict"] == "PASS"
    import_text(place, "junit", report(1))
    assert "unit::c00" in place.cli("gate", "main", code=1).text
    import_text(place, "junit", report(c00="skipped"))
    assert "unit::c00" in place.cli("gate", "main", code=1).text
    import_text(place, "junit", report(added=""))
    place.cli("gate", "main", code=3)
    import_text(place, "junit", report(c00="skipped"), "--cases-of", "main")
    place.cli("gate", "main", code=1)


def test_a_citation_is_audited_after_its_run_was_replaced(place):
    import_text(place, "junit", report(10))
    place.commit()
    cited = place.cli("cite", "t", "pass", "--json").json
    assert "n = 40, skipped = 1), 2026-01-02" in cited["footnote"]
    place.write("report.md", f"The pass rate is {cited['value']}{cited['marker']}.\n\n{cited['footnote']}\n")
    import_text(place, "junit", report(5))
    place.commit()
    assert place.cli("audit", "report.md", "--json").json["citations"] == 1
    place.edit("report.md", "is 0.750", "is 0.875")
    place.cli("audit", "report.md", code=1)


def test_an_edited_import_is_refused(repo):
    import_text(repo, "junit", report(1))
    repo.commit()
    repo.edit("results/t/scores.csv", "c00,0,,,0", "c00,0,,,1")
    assert repo.cli("diff", "--json", code=3).json["tracks"]["t"]["differs"] == ["altered"]
    import_text(repo, "junit", report(1))
    assert repo.git("status", "--short") == ""


def test_import_is_a_dvc_stage(repo):
    kept = {"cache": False, "persist": True}
    flags = " ".join(f"--{name} {value}" for name, value in DECLARED.items())
    stage = {
        "cmd": f"evalcite import junit report.xml --track t {flags}",
        "deps": ["report.xml"],
        "outs": [{f"results/t/{name}": dict(kept)} for name in ("run.json", "scores.csv", "strata.csv")],
        "metrics": [{"results/t/metrics.json": dict(kept)}],
    }
    repo.write("dvc.yaml", yaml.safe_dump({"stages": {"t": stage}}))
    repo.dvc("init", "-q")
    for failing in (10, 0):
        repo.commit()
        repo.write("report.xml", report(failing))
        repo.dvc("repro")
    result = repo.cli("diff", "--json")
    assert (result.json["tracks"]["t"]["changes"]["pass"]["delta"], result.err) == (0.25, "")
