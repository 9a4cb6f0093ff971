"""Where earlier responses are found under real DVC. These are slow, so each follows a whole story."""

import itertools
import shutil

from support.prebuilt import built_once
from support.project import Project, numbered_cases

_VERSIONS = itertools.count(1)


@built_once
def project(folder):
    project = Project.create(folder / "project").with_dvc()
    project.cli("run")
    project.commit()
    project.take_calls()
    return project


def grow(project, cases):
    project.set_cases(numbered_cases(cases))
    project.set_suite(version=f"1.{next(_VERSIONS)}.0")


def called(project):
    return [case for case, *_ in project.take_calls()]


def expected(project):
    return project.cli("run", "--dry-run", "--json").json["calls"]


def test_dvc_reuses_unless_forced_and_finds_the_responses_of_a_branch_or_of_earlier_code(project):
    project.git("switch", "-c", "other")
    project.set_replies({"c00": "wrong"})
    project.dvc("repro")
    project.commit()
    assert len(called(project)) == 6

    project.git("switch", "main")  # The workspace still has the other branch's responses.
    grow(project, 7)
    assert expected(project) == 1
    assert "7/7" in project.dvc("repro").out
    assert called(project) == ["c06"]
    grow(project, 8)
    project.dvc("repro", "-f")
    assert len(called(project)) == 8

    project.commit()
    project.git("checkout", "other", "--", "app")  # Only DVC's run cache knows of this code's run.
    assert expected(project) == 2
    project.dvc("exp", "run", "--temp")
    assert called(project) == ["c06", "c07"]


def test_replies_that_a_forced_run_replaced_do_not_return_with_the_old_cases(tmp_path, service):
    project = Project.create(tmp_path / "served").with_dvc()
    project.set_track("offline", target=service.url, code="prompts")
    service.answer = lambda request: f"ok {request.case}"
    project.cli("run")
    service.always("no")
    grow(project, 7)
    project.cli("run", "--force")
    project.commit()
    service.take()

    grow(project, 6)
    assert "a later run got other replies" in " ".join(project.dvc("repro").err.split())
    project.git("checkout", "results", "dvc.lock")
    assert (expected(project), "0/6" in project.process("run").out, service.take()) == (0, True, [])


def test_a_clone_asks_the_remote_before_it_pays(project, tmp_path):
    project.dvc("remote", "add", "-d", "shelf", tmp_path / "remote")
    project.commit()
    unpushed = project.clone(tmp_path / "unpushed")
    assert expected(unpushed) == 6
    assert "the remote does not have it" in unpushed.cli("run", "--dry-run").err
    project.dvc("push")

    clone = project.clone(tmp_path / "clone")
    assert "the DVC remote is tried" in clone.process("run").err
    assert (called(project), clone.git("status", "--porcelain")) == ([], "")

    grow(unpushed, 7)
    assert expected(unpushed) == 1
    unpushed.dvc("repro")
    assert called(project) == ["c06"]

    clone.set_replies({"c00": "wrong"})
    grow(clone, 7)
    clone.stages()
    called(project)
    shutil.rmtree(clone.path / ".dvc/cache")
    assert "the DVC remote is tried" in clone.cli("diff", "--align").err
    assert called(project) == ["c06"]


def test_a_dependency_that_the_user_gave_the_stage_has_every_call_made_when_it_changes(project):
    project.write("deployed.txt", "1")
    project.edit(
        "dvc.yaml",
        "stage run ${key}\n      deps:\n",
        "stage run ${key}\n      deps:\n        - deployed.txt\n",
    )
    project.cli("run")
    project.take_calls()
    grow(project, 7)
    assert expected(project) == 1
    project.write("deployed.txt", "2")
    assert expected(project) == 7
    project.cli("run")
    assert len(called(project)) == 7
