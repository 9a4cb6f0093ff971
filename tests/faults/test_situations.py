"""In a repository in any state, each command works or names the cause."""

import shlex
import shutil
import sys

import pytest

from support.project import Project
from support.scored import scored

COMMANDS = [
    "status HEAD",
    "diff HEAD~1",
    "gate HEAD~1",
    "log",
    "explain HEAD~1 workspace",
    "power offline pass --delta 0.1",
    "cite offline pass",
    "report -o out.md",
    "audit report.md",
    "claim check",
    "freeze",
]


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("situations") / "project")
    project.set_params(gates={"offline": [{"metric": "pass", "min": 0.1}]})
    scored(project)
    project.commit()
    project.set_replies({"c00": "wrong"})
    scored(project)
    project.write("report.md", "Theirs scores 90%.\n")
    project.cli("claim", "add", "acme", "report.md", "--quote", "scores 90%", "--value", "90%")
    project.commit()
    return project


@pytest.fixture
def project(template, tmp_path):
    return Project(shutil.copytree(template.path, tmp_path / "project"))


def conflict(project, *names):
    for name in names:
        project.write(name, "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")


def a_detached_worktree_without_the_cache(project, monkeypatch):
    project.git("worktree", "add", "--detach", "../linked")
    conflict(linked := Project(project.path.parent / "linked"), "dvc.lock")
    return linked, None


def conflicted_results(project, monkeypatch):
    conflict(project, "results/offline/scores.csv", "results/_suite/manifest.json")
    return project, "merge conflict"


def no_commits(project, monkeypatch):
    project.git("checkout", "--orphan", "new")
    project.git("branch", "-D", "main")
    return project, "no commits yet"


def no_repository(project, monkeypatch):
    shutil.rmtree(project.path / ".git")
    return project, "not in a git repository"


def no_git(project, monkeypatch):
    monkeypatch.setenv("PATH", str(project.path))
    return project, "git was not found"


@pytest.mark.parametrize(
    "arrange", [a_detached_worktree_without_the_cache, conflicted_results, no_commits, no_repository, no_git]
)
def test_each_command_works_or_names_the_cause(project, monkeypatch, arrange):
    project, cause = arrange(project, monkeypatch)
    results = {command: project.cli(*command.split(), code=None) for command in COMMANDS}
    failed = {command: result for command, result in results.items() if result.code}
    assert bool(failed) == bool(cause), failed
    for command, result in failed.items():
        assert result.code in (2, 3), f"{command}: {result.text}"
        assert cause in result.text or "offline altered" in result.text, command


@pytest.mark.parametrize("left_out", ["blob:none", "tree:0"])
def test_a_partial_clone_that_is_offline_says_so_and_how_to_fill_it(project, tmp_path, left_out):
    project.git("config", "uploadpack.allowFilter", "true")
    clone = project.clone(tmp_path / "clone", f"--filter={left_out}", "--config=maintenance.auto=false")
    away = project.path.rename(tmp_path / "away")
    for command in ("log", "diff HEAD~1", "gate HEAD~1", "show HEAD~1"):
        said = clone.cli(*command.split(), code=2).text
        assert "this is a partial clone" in said, command
    away.rename(project.path)
    clone.git(*said.partition("first run: git ")[2].split())
    project.path.rename(away)
    assert "offline" in clone.cli("log").out


def test_a_kill_while_dvc_lists_the_files_in_use_does_not_stop_the_next_run(project):
    project.with_dvc().write(".dvc/tmp/rwlock", "")
    assert project.cli("run", "--json").json["tracks"]["offline"]["state"] == "fresh"


def test_a_hook_of_a_linked_worktree_can_run_a_project_in_a_subfolder_whose_lock_is_torn(tmp_path):
    """There git sets GIT_DIR, and for a partial commit a GIT_INDEX_FILE of its own."""
    main = Project.create(tmp_path / "main", folder="evals").with_dvc()
    main.write("results/ours.csv", "committed\n")
    main.commit()
    main.git("worktree", "add", str(tmp_path / "linked"))
    project = Project(tmp_path / "linked/evals")
    project.write("dvc.lock", "schema: '2.0'\nstages:\n  freeze:\n    cm")
    conflict(project, "results/ours.csv")
    evalcite = shlex.join([sys.executable, "-P", "-m", "evalcite"])
    hook = f"#!/bin/sh\ncd evals && {evalcite} run 2>../run.err && {evalcite} status\n"
    main.write("../.git/hooks/pre-commit", hook).chmod(0o755)
    project.set_params(seed=7)
    project.git("commit", "-m", "reseed", "params.yaml")
    assert project.git("show", "--name-only", "--format=") == "evals/params.yaml"
    assert "DVC cannot read dvc.lock" in project.read("../run.err")
    assert "WARNING" not in project.read("../run.err")
    assert project.read(".evalcite/damaged/dvc.lock").endswith("cm")
    assert "<<<<<<<" in project.read("results/ours.csv")


@pytest.mark.parametrize("word", ["--output=../escaped", "../../escaped"])
def test_no_name_is_a_git_option_or_leaves_the_project(project, word):
    project.write("s.csv", "case,pass\na,1\n")
    importing = "import csv s.csv --model m --prompt p --seed 1 --dataset d"
    for command in (
        *(
            f"{name} -- {{}}"
            for name in ("show", "status", "diff", "gate", "log", "replay", "stage plan", "run")
        ),
        *("show HEAD:{}", "audit report.md --at={}", "cite offline pass --at={}", "report -o o.md --base={}"),
        *(
            "blame --track offline -- {}..HEAD",
            "blame --track offline -- HEAD..{}",
            f"{importing} --track={{}}",
        ),
        "claim add --quote 90% --value 90% -- {} report.md",
    ):
        project.cli(*command.format(word).split(), code=2)
    assert [path.name for path in project.path.parent.iterdir()] == ["project"]
    assert project.git("status", "--porcelain") == "?? s.csv"
