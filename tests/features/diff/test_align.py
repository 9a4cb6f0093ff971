import hashlib
import shutil
import subprocess
import sys

import pytest

from support import editable
from support.judging import Judged, replies
from support.project import Project, numbered_cases
from support.refusals import offered, refused
from support.repo import Repo
from support.scored import scored, served_by


def aligned(project, *arguments, name="offline"):
    return project.cli("diff", *arguments, "--align", "--json").json["tracks"][name]


def add_cases(project):
    project.set_cases(numbered_cases(8))
    project.set_suite(version="1.1.0")


def add_cases_and_break_one(project, name="offline"):
    add_cases(project)
    project.set_replies({"c07": "no"})
    scored(project, name)


def state(project):
    asked = (["status", "--porcelain"], ["for-each-ref"], ["ls-files", "-s"], ["diff"], ["worktree", "list"])
    return [project.git(*command) for command in asked]


def put_in_cache(project, data):
    md5 = hashlib.md5(data).hexdigest()
    project.write(".dvc/.gitignore", "/cache\n")
    project.write(f".dvc/cache/files/md5/{md5[:2]}/{md5[2:]}", data)
    return md5


def cache_responses(project, name="offline"):
    """As `dvc repro` would."""
    path = f"results/{name}/responses.jsonl"
    md5 = put_in_cache(project, (project.path / path).read_bytes())
    project.write(
        "dvc.lock",
        f"schema: '2.0'\nstages:\n  run:\n    outs:\n    - {{path: {path}, hash: md5, md5: '{md5}'}}\n",
    )


def change_gold(project):
    cases = numbered_cases(6)
    cases[0]["key_facts"] = ["something else"]
    project.set_cases(cases)
    project.set_suite(version="1.1.0")


@pytest.fixture
def based(project):
    project.set_replies({"m2/c01": "no"})
    scored(project)
    project.commit()
    return project


def test_code_and_setup_are_measured_apart_and_paid_for_once(based):
    add_cases(based)
    based.set_params(model="m2")
    based.set_replies({"m2/c01": "no", "c07": "no"})
    scored(based)
    before = state(based)
    found, shown = refused(based)
    assert found["differs"] == ["dataset", "model"]
    text = based.cli(*offered(shown)).text
    assert "Effect of model, on the code of HEAD" in text
    assert "Effect of the code, under the setup of workspace" in text
    assert len(based.take_calls()) == 16
    found = aligned(based)
    assert (found["broke"], found["setup_broke"], found["setup_differs"]) == (["c07"], ["c01"], ["model"])
    assert found["changes"]["pass"]["delta"] == found["setup_changes"]["pass"]["delta"] == -1 / 8
    assert (found["comparable"], found["aligned"]) == (True, ["dataset", "model"])
    assert (based.take_calls(), state(based)) == ([], before)


def test_the_base_is_called_only_on_the_cases_that_it_has_not_answered(project, service):
    project = Judged(project.path).judge_by(service)
    project.stages()
    cache_responses(project)
    project.commit()
    project.set_replies({"c01": "no"})
    for cases, new in ((8, ["c06", "c07"]), (9, ["c08"]), (5, [])):
        project.set_cases(numbered_cases(cases))
        project.set_suite(version="1.1.0")
        project.stages()
        project.take_calls(), service.take()
        if is_a_clone := cases == 8:
            shutil.rmtree(project.path / ".evalcite/verdicts")
        found = aligned(project)
        assert ([case for case, *_ in project.take_calls()], found["broke"]) == (new, ["c01"])
        assert replies(service) == [f"ok {case}" for case in new if is_a_clone]
    project.write_lines("suite/corpus/kb.jsonl", [{"id": "k", "text": "new"}])
    project.set_suite(corpus_version="2.0.0")
    project.stages()
    project.take_calls()
    assert (aligned(project)["broke"], len(project.take_calls())) == (["c01"], 5)


def test_a_swapped_model_is_judged_on_the_swap_without_a_call(based):
    based.set_params(model="m2")
    scored(based)
    found = aligned(based)
    assert (found["changes"]["pass"]["verdict"], found["setup_broke"]) == ("unchanged", ["c01"])
    assert found["base"]["run"] == found["head"]["run"]
    assert based.take_calls() == []


def test_a_worse_target_is_a_change_of_code(project):
    project.write("app/worse.py", "def answer(case, run):\n    return 'no'\n")
    scored(project)
    project.commit()
    add_cases(project)
    project.set_track("offline", target="python:app.worse:answer")
    project.stages()
    found = aligned(project)
    assert (len(found["broke"]), "setup_changes" in found) == (8, False)


def test_changed_gold_is_rescored_from_the_cache(project):
    scored(project)
    cache_responses(project)
    project.commit()
    change_gold(project)
    project.set_replies({"c00": "something else"})
    scored(project)
    assert (aligned(project)["fixed"], project.take_calls()) == (["c00"], [])


def test_a_stale_base_is_mended(based):
    based.set_replies({"c02": "no"})
    based.commit()
    based.set_replies({})
    scored(based)
    found, shown = refused(based)
    assert (found["differs"], offered(shown)) == (["stale"], ["diff", "HEAD", "--align"])
    assert "as they were recorded" in shown.text
    assert aligned(based)["fixed"] == ["c02"]


def test_a_base_that_was_never_run_is_made(project):
    project.commit()
    project.set_replies({"c03": "no"})
    scored(project)
    assert aligned(project)["broke"] == ["c03"]


def test_sides_may_be_a_run_id_and_a_revision_in_a_subfolder(tmp_path):
    project = Project.create(tmp_path / "repo", folder="evals")
    first = scored(project).id
    project.commit()
    add_cases_and_break_one(project)
    project.commit()
    shutil.rmtree(project.path / "suite/cases")
    assert aligned(project, first, "HEAD")["broke"] == ["c07"]


def test_an_experiment_is_aligned_on_the_ruler_alone(based):
    add_cases(based)
    based.set_params(model="m2")
    scored(based)
    _, shown = refused(based, "--vary", "model")
    assert offered(shown) == ["diff", "HEAD", "--vary", "model", "--align"]
    found = aligned(based, "--vary", "model")
    assert (found["broke"], "setup_changes" in found) == (["c01"], False)


def test_a_live_track_is_called_only_when_it_is_named(project):
    project.set_track("service", section="live")
    scored(project, "service")
    project.commit()
    add_cases_and_break_one(project, "service")
    _, shown = refused(project, "--align", track="service")
    assert project.take_calls() == []
    assert offered(shown) == ["diff", "HEAD", "--track", "service", "--align"]
    project.cli(*offered(shown))
    assert len(project.take_calls()) == 8
    assert aligned(project, name="service")["broke"] == ["c07"]


def test_an_http_target_is_never_rerun_but_may_be_rescored(project):
    project.set_track("offline", target="http:http://127.0.0.1:9/never-called")
    scored(project)
    cache_responses(project)
    project.commit()
    change_gold(project)
    scored(project)
    (project.path / ".dvc/cache").rename(project.path / "../store")
    project.write(".dvc/config", "[core]\nremote = r\n['remote \"r\"']\nurl = ../../store\n")
    project.cli("diff", "--align", code=3)
    project.cli("diff", "--align", "--pull")
    assert aligned(project)["changes"]["pass"]["verdict"] == "unchanged"
    add_cases(project)
    scored(project)
    for options in ([], ["--align"]):
        assert "is not in the checkout" in refused(project, *options)[1].text


def test_code_that_chooses_another_model_is_refused_and_run_only_once(project):
    project.set_replies(served_by("small"))
    scored(project, time="2026-01-01T00:00:00Z")
    project.commit()
    project.set_replies(served_by("large"))
    scored(project, time="2026-01-02T00:00:00Z")
    found, shown = refused(project, "--align")
    assert found["differs"] == ["served_model"]
    assert "evalcite run --force offline" in shown.text
    assert len(project.take_calls()) == 6


def test_a_served_model_that_moved_is_an_effect_of_the_setup(project):
    project.edit(
        "app/system.py", "    return reply", "    return {'text': reply, 'model': os.environ['SERVED']}"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SERVED", "march")
        project.stages()
        project.commit()
        patch.setenv("SERVED", "june")
        project.set_replies({"c04": "no"})
        project.stages()
        found = aligned(project)
    assert (found["broke"], found["setup_differs"]) == (["c04"], ["served_model"])


def test_an_editable_install_does_not_stand_in_for_the_base(project, tmp_path):
    editable.install(project, tmp_path / "env")
    project.commit()
    editable.always_reply(project, "no")
    project.stages()
    assert len(aligned(project)["broke"]) == 6


def test_a_change_outside_the_code_is_said_to_go_unmeasured(project):
    project.commit()
    scored(project)
    for form in ([], ["--md"]):
        assert "one run stands for both sides" in project.cli("diff", "--align", *form).text
    assert project.take_calls() == []


def test_code_that_dvc_tracks_comes_from_the_cache(project):
    md5 = put_in_cache(project, (project.path / "app/replies.json").read_bytes())
    project.write("app/.gitignore", "/replies.json\n")
    project.write("app/replies.json.dvc", f"outs:\n- {{path: replies.json, md5: '{md5}', hash: md5}}\n")
    scored(project)
    project.commit()
    project.write("app/replies.json.dvc", "outs: []\n")
    add_cases_and_break_one(project)
    project.write(".dvc/config", "")
    (project.path / ".dvc/cache").rename(project.path.parent / "away")
    assert "dvc fetch" in project.cli("diff", "--align", code=3).text
    (project.path.parent / "away").rename(project.path / ".dvc/cache")
    assert aligned(project)["broke"] == ["c07"]


def test_code_in_a_submodule_is_checked_out(project, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.write("words.py", "OK = 'ok '\n")
    library.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(library.path), "app/lib")
    project.edit("app/system.py", "import os\n", "import os\nfrom app.lib import words\n")
    scored(project)
    project.commit()
    add_cases_and_break_one(project)
    assert aligned(project)["broke"] == ["c07"]


def test_base_code_that_fails_is_a_refusal_with_its_reason(project):
    project.set_replies({"c07": "raise"})
    scored(project)
    project.commit()
    add_cases_and_break_one(project)
    assert "Aligning failed" in (text := project.cli("diff", "--align", code=3).text)
    assert "boom" in text


def test_ctrl_c_touches_nothing_and_loses_no_finished_call(project, tmp_path, monkeypatch):
    stop = "    if case['id'] == 'c05' and os.environ.get('STOP'):\n"
    stop += "        os.kill(os.getppid(), 2)\n        __import__('threading').Event().wait()\n"
    project.edit("app/system.py", "    with open(", f"{stop}    with open(")
    project.set_params(runner={"concurrency": 1})
    scored(project)
    project.commit()
    add_cases_and_break_one(project)
    before, scratch = state(project), tmp_path / "scratch"
    scratch.mkdir()
    with monkeypatch.context() as patch:
        patch.setenv("STOP", "1")
        patch.setenv("TMPDIR", str(scratch))
        done = subprocess.run(
            [sys.executable, "-P", "-m", "evalcite", "diff", "--align"],
            cwd=project.path,
            capture_output=True,
        )
    assert (done.returncode, state(project), list(scratch.iterdir())) == (130, before, [])
    assert len(project.take_calls()) == 5
    assert aligned(project)["broke"] == ["c07"]
    assert [case for case, *_ in project.take_calls()] == ["c05", "c06", "c07"]
