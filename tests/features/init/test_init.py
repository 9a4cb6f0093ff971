import subprocess
import sys
import zipfile

import yaml

from support.plain import PlainProject
from support.repo import ROOT, Repo

PIPELINE = "# Ours.\r\nstages:\r\n    train: # slow\r\n        cmd: echo hi\r\nplots: []\r\n"


def test_from_a_wheel_an_empty_folder_runs_at_once(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "site")
    pages = [path for kind in ("jinja", "css", "js", "svg") for path in ROOT.glob(f"src/**/*.{kind}")]
    assert pages and all((tmp_path / "site" / path.relative_to(ROOT / "src")).exists() for path in pages)
    (tmp_path / "新 项目").mkdir()
    folder = Repo(tmp_path / "新 项目")
    env = {"PYTHONPATH": str(tmp_path / "site"), "PYTHONDONTWRITEBYTECODE": ""}
    folder.process("init", env=env)
    assert folder.process("run", "--json", env=env).json["tracks"]["offline"]["state"] == "fresh"
    assert "analytics = false" in folder.read(".dvc/config").lower()
    assert "check_update = false" in folder.read(".dvc/config").lower()
    assert folder.git("rev-list", "--all") == ""
    assert "no commits yet" in folder.cli("diff", code=2).err


def test_a_sha256_repository_is_told_how_to_go_on(tmp_path):
    repo = Repo(tmp_path)
    repo.git("init", "--object-format=sha256")
    said = repo.cli("init", code=2).text
    assert "SHA-256" in said and "`dvc init --no-scm`" in said
    assert [path.name for path in tmp_path.iterdir()] == [".git"]
    repo.dvc("init", "--no-scm")
    repo.cli("init")
    repo.cli("run")
    repo.commit()
    assert repo.git("ls-files", ".dvc").split() == [".dvc/.gitignore", ".dvc/config"]
    assert repo.cli("diff", "--json").json["tracks"]["offline"]["comparable"]
    repo.write(".dvc/config", "")
    assert "`dvc config core.no_scm true`" in repo.cli("run", code=2).text


def test_a_second_init_changes_nothing(repo):
    repo.cli("init")
    repo.commit()
    assert "already set up" in repo.cli("init").out
    assert "项目" in repo.cli("init", "--lang", "zh").out
    assert repo.git("status", "--porcelain") == ""


def test_an_existing_pipeline_is_extended_and_keeps_its_own_keys(repo):
    repo.write("dvc.yaml", PIPELINE)
    repo.write("params.yaml", "model: {layers: 3} # ours\nseed: 1")
    repo.write(".gitattributes", "*.bin binary")
    repo.cli("init")
    pipeline = (repo.path / "dvc.yaml").read_bytes().decode()
    assert set(PIPELINE.splitlines(keepends=True)) <= set(pipeline.splitlines(keepends=True))
    assert set(yaml.safe_load(pipeline)["stages"]) == {"train", "freeze", "plan", "run", "score"}
    assert repo.read("params.yaml").startswith("model: {layers: 3} # ours\nseed: 1\n")
    assert repo.read(".gitattributes").startswith("*.bin binary\n/")
    assert repo.cli("status", "--json", code=1).json["tracks"]["offline"]["run"] is None


def test_only_the_jobs_are_written_where_the_starter_is_not_wanted(tmp_path):
    paper = Repo(tmp_path / "paper")
    paper.write("main.tex", "")
    assert "Give it with --ci" in paper.cli("init", "--no-starter", code=2).text
    assert paper.cli("init", "--ci", "github", "--no-starter").next == "evalcite trace"
    assert {path.name for path in paper.path.iterdir()} - {"requirements.txt"} == {
        "main.tex",
        ".git",
        ".github",
    }
    plain = PlainProject.create(tmp_path / "plain").repro(0.8)
    assert plain.cli("init", "--ci", "github").next == "evalcite show"
    assert not (plain.path / "suite").exists()
    assert plain.cli("init").next.startswith("evalcite run")


def test_what_cannot_be_added_safely_is_printed(repo):
    files = {"dvc.yaml": "stages:\n  score:\n    cmd: echo\n", "params.yaml": "{runner: fast}\n"}
    for name, text in files.items():
        repo.write(name, text)
    out = repo.cli("init").out
    assert {name: repo.read(name) for name in files} == files
    assert "cmd: evalcite freeze" in out
    assert "target: python:starter.bot:answer" in out


def test_git_keeps_the_prompts_folder_of_a_project_without_prompts(project):
    (project.path / "prompts/v1.txt").unlink()
    project.set_params(prompt="none")
    project.cli("init")
    project.commit()
    assert project.git("ls-files", "prompts") == "prompts/.gitkeep"


def test_sample_cases_never_join_the_users_own(repo):
    repo.write("suite/cases/mine.csv", "id,input,answer\n1,q,2\n")
    repo.cli("init")
    assert repo.cli("freeze", "--json").json["cases"] == 1
