"""The jobs that `init --ci github` writes for pull requests, run against a bare repository."""

import hashlib
import shutil
import subprocess
from pathlib import Path

import yaml

from support.gates import MARGIN, branch, loosening_change, put_run
from support.gates import imported_project as project_in
from support.plain import PlainProject
from support.project import Project, numbered_cases
from support.repo import Repo
from support.service import Service
from support.workflows import GitHub, gitlab_jobs, with_dvc_remote

FOLDERS = ["", "claims", "evals/rag", "evals-rag", '评测 "two": #1']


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
    Repo(repo.path / "native").write("suite/suite.yaml", "name: demo\nversion: 1.0.0\n")
    repo.write("data/.gitattributes", "*.bin filter=lfs -text\n")
    repo.write(".gitmodules", '[submodule "lib"]\n')
    repo.cli("init", "--ci", "github", cwd="native")
    for name, job in (("evalcite.native.yml", "gate"), ("evalcite-live.native.yml", "live")):
        checkout = yaml.safe_load(repo.read(f".github/workflows/{name}"))["jobs"][job]["steps"][0]["with"]
        assert (checkout["lfs"], checkout["submodules"]) == (True, "recursive")
    if actionlint := shutil.which("actionlint"):
        subprocess.run([actionlint], cwd=repo.path, check=True)


def test_a_folder_that_ci_would_expand_is_refused_before_anything_is_written(repo):
    project = project_in(repo, "${{ x }}")
    assert "Rename it" in project.cli("init", "--ci", "github", code=2).err
    assert not (repo.path / ".github").exists()


def test_imported_results_get_no_starter_project_even_before_they_have_gates(repo):
    put_run(repo, [1] * 5)
    created = repo.cli("init", "--ci", "github", "--json").json["created"]
    assert sorted(Path(path).name for path in created) == ["evalcite-claims.yml", "evalcite.yml"]


def test_a_paper_gets_its_numbers_checked_and_no_gate_until_there_is_a_track(repo, tmp_path):
    repo.write("README.md", "The model's F1 is 0.8123.\n")
    repo.write("results/test.json", '{"f1": 0.8123}')
    for service in ("github", "gitlab"):
        repo.cli("init", "--ci", service, "--no-starter")
    assert not {"suite", "starter", "params.yaml", ".dvc"} & {path.name for path in repo.path.iterdir()}
    workflow = yaml.safe_load(repo.read(".github/workflows/evalcite.yml"))
    assert (list(workflow["jobs"]), workflow["permissions"]) == (["documents"], {"contents": "read"})
    assert list(gitlab_jobs(repo)) == ["evalcite-documents"]
    if actionlint := shutil.which("actionlint"):
        subprocess.run([actionlint], cwd=repo.path, check=True)
    branch(repo)
    server = GitHub(repo, tmp_path)
    assert server.run("evalcite.yml", "documents") == []
    repo.write("results/test.json", '{"f1": 0.7045}')
    repo.commit()
    assert server.run("evalcite.yml", "documents") == ["Check the documents"]
    assert "has no gate job" in repo.cli("init", "--ci", "github").text


def test_an_imported_track_is_gated_with_one_comment_on_an_enterprise_server(repo, tmp_path):
    loosening_change(repo, "github")
    [file] = (path.name for path in (repo.path / ".github/workflows").glob("evalcite.*.yml"))
    server = GitHub(repo, tmp_path, host="github.acme.invalid")
    theirs = {"id": 0, "user": {"login": "someone"}, "body": f"<!-- evalcite gate-{file.split('.')[1]} -->"}
    server.state["comments"] = [theirs]
    assert server.run(file, "gate") == ["Gate"]
    assert server.state["comments"][1]["body"].startswith(f"{theirs['body']}\n\n### evalcite gate: FAIL")

    server.state["labels"] = ["bug", "accept-gate-changes"]
    assert server.run(file, "gate") == []
    first, ours = server.state["comments"]
    assert first == theirs and "Gate changes accepted" in ours["body"]
    assert server.run(file, "documents") == []  # It has none.

    repo.write("my evals/params.yaml", "gates: [")
    repo.commit()
    assert server.run(file, "gate", fork=True) == ["Gate"]
    assert "no verdict" in server.summary and server.state["comments"][1] == ours
    server.state["read_only"] = True
    assert server.run(file, "gate") == ["Gate"]


def test_a_plain_dvc_project_has_its_metrics_pulled_for_the_gate_and_the_documents(tmp_path, capfd):
    project = PlainProject.create(tmp_path / "plain")
    project.edit("dvc.yaml", "cache: false", "cache: true")
    project.write(".gitignore", "model\nmetrics.json\n")
    project.write(".dvc/config", "[core]\ncheck_update = false\n")
    with_dvc_remote(project, tmp_path / "store")
    project.write("params.yaml", "lr: 0.1\ntracks: [drums, bass]\n")
    done = project.repro(0.8123).cli("init", "--ci", "github", "--json").json
    assert sorted(Path(path).name for path in done["created"]) == ["evalcite-claims.yml", "evalcite.yml"]
    assert not done["extended"]

    def push():
        data = (project.path / "metrics.json").read_bytes()
        md5 = hashlib.md5(data).hexdigest()
        Repo(tmp_path / "store").write(f"files/md5/{md5[:2]}/{md5[2:]}", data)

    gates = "gates: {metrics.json: [{metric: f1, margin: 0.02}]}\n"
    project.write("params.yaml", project.read("params.yaml") + gates)
    project.write("README.md", "The model's F1 is 0.8123.\n")
    project.write(
        "paper.md", "It was good.[^f1-0123abcd]\n\n[^f1-0123abcd]: [m=a·run=20260101-0000-0123abcd]\n"
    )
    push()
    branch(project)
    project.write("train.py", "# changed\n")
    project.repro(0.7045)
    push()
    project.commit()
    server = GitHub(project, tmp_path)
    assert server.run("evalcite.yml", "gate") == ["Gate"]
    assert "0.8123 → 0.7045" in server.summary
    assert server.run("evalcite.yml", "documents") == ["Check the documents"]
    log = capfd.readouterr().out
    assert "::error file=README.md,line=1,title=stale" in log
    assert "::error file=paper.md" in log


def test_a_new_case_gets_a_verdict_for_a_service_and_for_a_system_whose_files_dvc_holds(tmp_path):
    project = Project.create(tmp_path / "project")
    project.cli("init", "--ci", "github")
    with_dvc_remote(project, tmp_path / "store")
    project.dvc("add", "--quiet", "app/replies.json")
    project.set_params(gates={"offline": [MARGIN], "service": [MARGIN]})
    with Service() as service:
        project.set_track("service", "live", target=f"http:{service.url}", code="app/system.py")
        project.cli("run", "service")
        project.dvc("push", "--quiet")
        branch(project)
        project.set_cases(numbered_cases(7))
        project.set_suite(version="1.1.0")
        project.cli("run", "service", "--force")
        project.commit()
        service.take()
        server = GitHub(project, tmp_path)
        assert server.run("evalcite.yml", "gate") == []
        assert not service.take()
    assert "### evalcite gate: PASS" in server.summary
    assert "REFUSED" not in server.summary and "SKIPPED" not in server.summary
    assert server.clone.read("app/replies.json") == "{}"
