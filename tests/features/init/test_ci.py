"""The workflows that `init --ci` writes. Their scripts are run in bash, with stand-ins for the services."""

import hashlib
import json
import shutil
import subprocess
import sys
from functools import partial
from importlib import metadata
from pathlib import Path

import pytest
import yaml

from evalcite.cli.app import COMMANDS
from evalcite.features.init import ci, requirements
from support.gates import branch, put_gates, put_run
from support.plain import PlainProject
from support.repo import ROOT, Repo
from support.service import Reply, Service
from support.workflows import bash

FOLDERS = ["", "claims", "evals/rag", "evals-rag", '评测 "two": #1']
GH = """\
import json, os, sys
with open(os.environ["CALLS"], "a") as calls:
    print(json.dumps(sys.argv[1:]), file=calls)
print(os.environ.get("LABELS" if "/pulls/" in sys.argv[2] else "COMMENT_ID", ""), end="")
sys.exit(int(os.environ.get("DENIED", 0)) and "--field" in sys.argv)
"""


def installed_from(monkeypatch, tmp_path, origin):
    (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(metadata, "distribution", lambda name: metadata.PathDistribution(tmp_path))


def git_origin(url, **more):
    return {"url": url, "vcs_info": {"vcs": "git", "commit_id": "abc123"}, **more}


def project_in(repo, folder):
    """One that gates imported runs, for which `init` has no pipeline to write."""
    project = Repo(repo.path / folder)
    put_gates(project, {"metric": "pass", "min": 0.5})
    put_run(project, [1] * 30)
    return project


def loosening_change(repo, service):
    project = project_in(repo, "my evals")
    project.cli("init", "--ci", service)
    branch(project)
    repo.git("update-ref", "refs/remotes/origin/main", "main")
    put_gates(project)
    put_run(project, [0] * 30)
    return project


def test_each_project_gets_workflows_of_its_own(repo):
    for folder in FOLDERS:
        project_in(repo, folder).cli("init", "--ci", "github")
    files = sorted((repo.path / ".github/workflows").iterdir())
    workflows = [yaml.safe_load(file.read_text(encoding="utf-8")) for file in files]
    gates = [each for each in workflows if "gate" in each["jobs"]]
    assert {each["defaults"]["run"]["working-directory"] for each in gates} == {f or "." for f in FOLDERS}
    assert len({each["jobs"]["gate"]["steps"][-1]["env"]["MARKER"] for each in gates}) == len(FOLDERS)
    groups = [str(each["concurrency"]) for each in workflows if "concurrency" in each]
    assert (len({each["name"] for each in workflows}), len(set(groups))) == (len(files), len(groups))
    assert "__" not in str(workflows)
    assert not (repo.path / "suite").exists()
    if actionlint := shutil.which("actionlint"):
        subprocess.run([actionlint, *files], cwd=repo.path, check=True)


def test_a_folder_that_ci_would_expand_is_refused_before_anything_is_written(repo):
    project = project_in(repo, "${{ x }}")
    assert "Rename it" in project.cli("init", "--ci", "github", code=2).err
    assert not (repo.path / ".github").exists()


def test_the_github_job_gates_and_keeps_one_comment(repo, tmp_path):
    project = loosening_change(repo, "github")
    [file] = (repo.path / ".github/workflows").glob("evalcite.*.yml")
    steps = {step.get("name"): step for step in yaml.safe_load(file.read_text())["jobs"]["gate"]["steps"]}
    temp = Repo(tmp_path / "temp")
    temp.write("gh", f"#!{sys.executable}\n{GH}").chmod(0o755)
    env = {name: temp.path / name for name in ("CALLS", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
    env |= {"TOOLS": temp.path, "RUNNER_TEMP": temp.path, "GH_REPO": "o/r", "PULL": 7, "BASE": "origin/main"}

    def step(name, folder=project.path, **more):
        temp.write("CALLS", "")
        return bash(steps[name]["run"], folder, env | steps[name].get("env", {}) | env | more)

    def report(**more):
        assert step("Report", temp.path, **more) == 0
        return [json.loads(line) for line in temp.read("CALLS").splitlines()]

    assert step("Reproduce the tracks that are not live") == 0
    assert report(FROM_FORK="true") == []
    assert "no verdict" in temp.read("GITHUB_STEP_SUMMARY")
    assert step("Gate", ACCEPT="") == 1
    assert report()[-1][-3:] == ["repos/o/r/issues/7/comments", "--field", "body=@comment.md"]
    assert temp.read("comment.md").startswith(
        f"{steps['Report']['env']['MARKER']}\n\n### evalcite gate: FAIL"
    )
    assert report(COMMENT_ID=55, DENIED=1)[-1][3:5] == ["PATCH", "repos/o/r/issues/comments/55"]
    assert step("Look for the label", LABELS="bug\naccept-gate-changes") == 0
    assert step("Gate", ACCEPT=temp.read("GITHUB_OUTPUT").strip().removeprefix("option=")) == 0


def test_a_plain_dvc_project_gets_only_a_job_which_pulls_the_metrics_that_it_gates(tmp_path):
    project = PlainProject.create(tmp_path / "plain")
    project.edit("dvc.yaml", "cache: false", "cache: true")
    project.write(".gitignore", "model\nmetrics.json\n")
    remote = f"remote = r\n['remote \"r\"']\nurl = {tmp_path / 'r'}\n"
    project.write(".dvc/config", f"[core]\ncheck_update = false\n{remote}")
    project.write("params.yaml", "lr: 0.1\ntracks: [drums, bass]\n")
    done = project.repro(0.8).cli("init", "--ci", "github", "--json").json
    assert sorted(Path(path).name for path in done["created"]) == ["evalcite-claims.yml", "evalcite.yml"]
    assert not done["extended"]

    def push():
        data = (project.path / "metrics.json").read_bytes()
        md5 = hashlib.md5(data).hexdigest()
        Repo(tmp_path / "r").write(f"files/md5/{md5[:2]}/{md5[2:]}", data)
        (project.path / "metrics.json").unlink()

    gates = "gates: {metrics.json: [{metric: f1, margin: 0.02}]}\n"
    project.write("params.yaml", project.read("params.yaml") + gates)
    push()
    branch(project)
    project.write("train.py", "# changed\n")
    project.repro(0.7)
    push()
    job = yaml.safe_load(project.read(".github/workflows/evalcite.yml"))["jobs"]["gate"]
    scripts = {step.get("name"): step.get("run") for step in job["steps"]}
    env = {"BASE": "main", "RUNNER_TEMP": tmp_path}
    assert bash(scripts["Reproduce the tracks that are not live"], project.path, env) == 0
    assert bash(scripts["Gate"], project.path, env) == 1
    assert "0.8 → 0.7" in (tmp_path / "gate.md").read_text(encoding="utf-8")


def gitlab(notes, request):
    """As much of its API as the job uses. `notes` starts with one of another author's."""
    if request.headers["PRIVATE-TOKEN"] != "secret":
        return Reply({}, 401)
    if request.method == "GET":
        return {"id": 1} if request.path == "/user" else notes
    notes[1:] = [request.body | {"id": 9, "author": {"id": 1}}]
    return {}


def test_the_gitlab_job_gates_and_keeps_one_comment(repo):
    loosening_change(repo, "gitlab")
    [included] = yaml.safe_load(repo.read(".gitlab-ci.yml"))["include"]
    [job] = yaml.safe_load(repo.read(included["local"][1:])).values()
    script = "\n".join(line for line in job["script"] if not line.startswith("pip "))
    notes = [{"id": 3, "author": {"id": 2}, "body": job["variables"]["EVALCITE_MARKER"]}]
    with Service() as server:
        server.answer = partial(gitlab, notes)
        env = job["variables"] | {
            "CI_PROJECT_DIR": repo.path,
            "CI_API_V4_URL": server.url,
            "CI_MERGE_REQUEST_DIFF_BASE_SHA": repo.git("rev-parse", "main"),
            "EVALCITE_GITLAB_TOKEN": "secret",
            "no_proxy": "127.0.0.1",
            **dict.fromkeys(
                ["CI_MERGE_REQUEST_PROJECT_ID", "CI_MERGE_REQUEST_IID", "CI_COMMIT_SHA", "CI_JOB_URL"], 5
            ),
        }
        for labels, code in (("bug", 1), ("bug,accept-gate-changes", 0)):
            assert bash(script, repo.path, env | {"CI_MERGE_REQUEST_LABELS": labels}) == code
            assert bash("\n".join(job["after_script"]), repo.path, env) == 0
    writes = [(request.method, request.path) for request in server.requests if request.method != "GET"]
    path = "/projects/5/merge_requests/5/notes"
    assert writes == [("POST", path), ("PUT", f"{path}/9")]
    assert "Gate changes accepted" in notes[1]["body"]


@pytest.mark.parametrize(
    "pipeline",
    [
        "# Ours.\r\nstages: [build, ship]\r\nbuild:\r\n  script: [make]",
        "include: # shared\n- project: a/b\n  file: c.yml\nstages: [.pre, build]\n",
        "stages:\n  - build\ninclude:\n    # ours\n    - other.yml\n",
    ],
)
def test_an_existing_gitlab_pipeline_keeps_its_lines_and_lends_a_stage(repo, pipeline):
    repo.write(".gitlab-ci.yml", pipeline)
    for folder in ("", "two", "two"):
        project_in(repo, folder).cli("init", "--ci", "gitlab")
    extended = (repo.path / ".gitlab-ci.yml").read_bytes().decode()
    assert [line for line in extended.splitlines() if line in pipeline.splitlines()] == pipeline.splitlines()
    paths = [entry["local"] for entry in yaml.safe_load(extended)["include"] if "local" in entry]
    jobs = {name: job for path in paths for name, job in yaml.safe_load(repo.read(path[1:])).items()}
    assert len(paths) == len(jobs)
    assert jobs["evalcite-gate"]["stage"] == jobs["evalcite-gate-two"]["stage"] == "build"


@pytest.mark.parametrize("pipeline", ["include: other.yml\n", "spec: {inputs: {}}\n---\njob: {}\n"])
def test_a_gitlab_pipeline_that_cannot_be_extended_is_left_alone(repo, pipeline):
    repo.write(".gitlab-ci.yml", pipeline)
    assert "- local: /.gitlab/ci/evalcite.yml" in project_in(repo, "").cli("init", "--ci", "gitlab").out
    assert repo.read(".gitlab-ci.yml") == pipeline


@pytest.mark.parametrize(
    ("origin", "address"),
    [
        (git_origin("https://me:token@example.com/a/e.git?key=1"), "https://example.com/a/e.git@abc123"),
        (git_origin("https://token@example.com:8443/e"), "https://example.com:8443/e@abc123"),
        (
            git_origin("ssh://git@example.com/e", subdirectory="py"),
            "ssh://git@example.com/e@abc123#subdirectory=py",
        ),
        (git_origin("file:///home/me/evalcite"), None),
        (git_origin("http://127.0.0.1:3000/e.git"), None),
        ({"url": "file:///home/me/evalcite", "dir_info": {"editable": True}}, None),
        (None, None),
    ],
)
def test_only_a_git_url_that_ci_can_reach_is_passed_on(monkeypatch, tmp_path, origin, address):
    installed_from(monkeypatch, tmp_path, origin)
    assert requirements.own_requirement() == (address and f"evalcite @ git+{address}")


def test_requirements_are_extended_once_or_else_the_line_is_printed(repo, monkeypatch, tmp_path):
    project, line = project_in(repo, ""), "evalcite @ git+https://example.com/e.git@abc123\n"
    installed_from(monkeypatch, tmp_path, None)
    assert "not on PyPI" in project.cli("init", "--ci", "github").text
    assert not (repo.path / "requirements.txt").exists()
    installed_from(monkeypatch, tmp_path, git_origin("https://example.com/e.git"))
    for unsafe in (b"evalcite==0.1\n", "numpy\n".encode("utf-16")):
        repo.write("requirements.txt", unsafe)
        assert line in project.cli("init", "--ci", "github").out
        assert (repo.path / "requirements.txt").read_bytes() == unsafe
    repo.write("requirements.txt", "numpy # for /evalcite")
    for folder in ("", "", "a/b"):
        project_in(repo, folder).cli("init", "--ci", "github")
    assert repo.read("requirements.txt") == f"numpy # for /evalcite\n{line}"
    assert repo.read("a/b/requirements.txt") == "-r ../../requirements.txt\n"
    assert requirements.has_source("-e git+ssh://git@example.com/o/evalcite.git@v1#egg=evalcite")


def test_no_workflow_installs_evalcite_by_name_and_each_hook_is_a_command():
    texts = [text for service in ci.SERVICES for text in ci.workflows(service, "").values()]
    installs = {line.partition("pip install")[2] for text in texts for line in text.splitlines()}
    assert installs == {"", " -r requirements.txt"}
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert (
        {hook["entry"].removeprefix("evalcite ") for hook in hooks}
        == {"status", "freeze", "audit", "trace"}
        <= {*COMMANDS}
    )
