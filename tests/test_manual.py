"""The manual says what the product does."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from support.repo import ROOT, Repo
from support.transcript import steps

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")]
SPAM_FILTER = {
    ".dvc/config": "[core]\ncheck_update = false\n",
    ".dvc/.gitignore": "/tmp\n/cache\n",
    "README.md": "# Spam filter\n",
    "params.yaml": "model: keywords\nprompt: none\nseed: 7\n",
    "test.csv": "prize,1\n" * 6 + "lottery,1\n" * 2 + "invoice,1\n" * 3 + "lunch,0\n" * 9,
    "evaluate.py": """\
import csv, json
SPAM = "prize lottery".split()
right = [(text in SPAM) == (label == "1") for text, label in csv.reader(open("test.csv"))]
json.dump({"test": {"acc": sum(right) / len(right)}}, open("metrics.json", "w"))
""",
}


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", read(page))


def follow(page, folder):
    settings = {"core.autocrlf": "true", "core.safecrlf": "false"}
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "LC_ALL": "C",
    }
    env["GIT_CONFIG_PARAMETERS"] = " ".join(f"'{key}={value}'" for key, value in settings.items())
    walked = list(steps(read(page)))
    assert len(walked) == read(page).count("\n$ ")
    for step in walked:
        done = subprocess.run(
            ["bash", "-c", step.command],
            cwd=folder,
            env=env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert done.returncode == step.exit_code, f"{step.command}\n{done.stdout}"
        assert step.matches(done.stdout), f"{step.command}\n{done.stdout}"


def test_the_tutorial_runs_as_written_even_in_an_awkward_place(tmp_path):
    folder = tmp_path / "我的 评测"
    folder.mkdir()
    follow("docs/tutorial.md", folder)


def test_an_existing_dvc_project_gets_a_footnote_and_a_gate_in_five_commands(tmp_path):
    project, page = Repo.create(tmp_path / "spam"), read("docs/dvc-start.md")
    for name, text in SPAM_FILTER.items():
        project.write(name, text)
    project.write("dvc.yaml", re.search(r"(?ms)^# dvc.yaml\n(.*?)^```", page)[1])
    project.dvc("repro")
    project.commit()
    follow("docs/dvc-start.md", project.path)
    assert len(list(steps(page.partition("\n## A pull request")[0]))) == 5
    assert not (project.path / "suite").exists()


def test_the_command_reference_is_current():
    made = subprocess.run([sys.executable, ROOT / "docs/commands.py"], capture_output=True, encoding="utf-8")
    assert made.stdout == read("docs/commands.md"), "Run `make docs`."


def test_every_command_has_an_example_and_help_that_fits():
    helps = re.findall(r"(?ms)^## (.*?)\n\n```text\n(.*?)```", read("docs/commands.md"))
    assert len(helps) > 20
    for name, text in helps:
        assert "\nCommands" in text or f"Example: {name}" in " ".join(text.split()), name
        assert max(map(len, text.splitlines())) <= 80, name
        assert not re.search(r"(?m)\w\.\.\.$", text.partition("\nCommands")[2]), name


def test_every_link_leads_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)", prose(page)):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", prose(target))
                slugs = [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]
                assert anchor in slugs, f"{page.name}: {file}#{anchor}"


def test_every_source_file_that_a_page_names_exists():
    source = ROOT / "src/evalcite"
    for page in ("docs/architecture.md", "CONTRIBUTING.md"):
        paths = re.findall(r"`((?:\w+/)+(?:\w+\.py)?)`", prose(page))
        assert len(paths) > 10
        assert [path for path in paths if not (source / path).exists() and not (ROOT / path).exists()] == []


def test_the_example_agent_is_caught_undoing_a_turn_and_making_a_harmful_call(tmp_path):
    follow("examples/agent/README.md", shutil.copytree(ROOT / "examples/agent", tmp_path / "agent"))
