"""A citation outlives its branch, and is checked from a clone that has nothing but git."""

import shutil

import pytest

from support.cited import NEAR, OFFLINE, OLD, Evidence


@pytest.fixture
def branch(tmp_path):
    """A branch whose document cites a run that is not its last."""
    repo = Evidence.create(tmp_path / "repo")
    repo.publish(OLD)
    repo.commit()
    repo.git("switch", "-qc", "feature")
    repo.publish(NEAR)
    cited = repo.cite("offline", "pass")
    repo.write("doc.md", f"Pass is 0.891{cited['marker']}.\n\n{cited['footnote']}\n")
    repo.commit()
    repo.publish(OFFLINE)
    repo.commit()
    return repo


def codes(repo, *options):
    found = repo.cli("audit", "doc.md", "--json", *options, code=None).json
    assert found["citations"] == 1
    return [finding["code"] for finding in found["findings"]]


def test_after_a_rebase(branch, tmp_path):
    branch.git("switch", "-q", "main")
    branch.commit("meanwhile")
    branch.git("rebase", "-q", "main", "feature")
    assert codes(branch.clone(tmp_path / "clone")) == []


@pytest.mark.parametrize("options", [[], ["--depth", "1"], ["--config", "core.autocrlf=true"]])
def test_after_a_squash_merge_in_a_fresh_clone(branch, tmp_path, options):
    branch.git("switch", "-q", "main")
    branch.git("merge", "-q", "--squash", "feature")
    branch.commit()
    branch.git("branch", "-qD", "feature")
    clone = branch.clone(tmp_path / "clone", *options)
    assert codes(clone) == codes(clone, "--at", "HEAD") == []


def test_a_run_that_was_not_kept_is_found_in_history_unless_the_clone_is_shallow(branch, tmp_path):
    shutil.rmtree(branch.path / "results/_cited")
    branch.commit()
    assert codes(branch.clone(tmp_path / "whole")) == []
    shallow = branch.clone(tmp_path / "shallow", "--depth", "1")
    assert codes(shallow) == ["unknown-run"]
    assert "git fetch --unshallow" in shallow.cli("audit", "doc.md", code=1).out
    shallow.git("fetch", "-q", "--unshallow")
    assert codes(shallow) == []


@pytest.mark.parametrize(
    ("lang", "sentence"), [("en", "Case {} is verified fixed{}."), ("zh", "用例 {} 已验证修复{}。")]
)
def test_verified_fixed_is_checked_months_later(project, tmp_path, lang, sentence):
    project.set_replies({"c01": "wrong"})
    project.stages()
    for case in ("c01", "c02"):
        cited = project.cli("cite", "offline", "pass", "--case", case, "--lang", lang, "--json").json
        project.write(f"{case}.md", f"{sentence.format(case, cited['marker'])}\n\n{cited['footnote']}\n")
    project.commit()
    project.set_replies({"c02": "wrong"})
    project.stages()
    project.commit()
    clone = project.clone(tmp_path / "clone")
    assert "error value-mismatch" in clone.cli("audit", "c01.md", code=1).out
    clone.cli("audit", "c02.md", "--strict")


def test_only_replay_runs_the_repositorys_code(project, tmp_path):
    switch, trace = tmp_path / "switch", tmp_path / "trace"
    mark = f"open({str(trace)!r}, 'a').close()\n"
    project.write("suite/scorers.py", f"{mark}def short(case, response):\n    return 1.0\n")
    project.set_suite(metrics=["pass", "short"])
    answer = f"return 'no' if os.path.exists({str(switch)!r}) else 'ok ' + case['id']"
    project.write("app/system.py", f"import os\n{mark}def answer(case, run):\n    {answer}\n")
    run = project.stages()["run"]
    cited = project.cli("cite", "offline", "pass", "--json").json
    project.write("doc.md", f"It passes 6/6{cited['marker']}.\n\n{cited['footnote']}\n")
    project.commit()
    clone = project.clone(tmp_path / "clone")
    trace.unlink()
    clone.process("audit", "doc.md", "--strict")
    assert codes(clone, "--at", "HEAD") == []
    assert not trace.exists()
    switch.touch()
    replayed = clone.cli("audit", "doc.md", "--replay", "--json", code=1).json
    assert [finding["code"] for finding in replayed["findings"]] == ["not-reproduced"]
    assert replayed["replays"] == {run: "different"}
    assert trace.exists()


def test_only_an_earlier_figure_may_stand_beside_todays(tmp_path):
    repo = Evidence.create(tmp_path / "repo")
    text = repo.footnoted("Pass rose from 0.800[^old] to 0.900[^pass].")
    assert ("superseded", 1) not in repo.findings(text, "--current")
    repo.publish(OLD)  # The change is taken back.
    assert ("superseded", 1) in repo.findings(text, "--current")
