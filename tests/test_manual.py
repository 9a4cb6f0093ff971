"""The manual says what the product does."""

import contextlib
import contextvars
import inspect
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import evalcite
from evalcite.cli.app import build
from evalcite.cli.main import execute
from support import scenes
from support.repo import ROOT, Repo
from support.transcript import blocks, steps

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")]
BLOCKS = {page.relative_to(ROOT).as_posix(): list(blocks(page.read_text(encoding="utf-8"))) for page in PAGES}
WALKED = {"docs/tutorial.md", "docs/tutorial.zh.md", "docs/dvc-start.md", "examples/agent/README.md"}
"""Pages that are followed from top to bottom, each by a test of its own."""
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


def in_a_shell(command, folder):
    settings = {"core.autocrlf": "true", "core.safecrlf": "false"}
    env = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "LC_ALL": "C",
    }
    env["GIT_CONFIG_PARAMETERS"] = " ".join(f"'{key}={value}'" for key, value in settings.items())
    done = subprocess.run(
        ["bash", "-c", command],
        cwd=folder,
        env=env,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    return done.returncode, done.stdout


def quickly(command, folder):
    """In this process, unless it needs a shell or has stages whose output would be lost."""
    if not re.match(r"evalcite (?!run(?! --dry-run))", command) or "&&" in command:
        return in_a_shell(command, folder)
    printed = io.StringIO()
    with contextlib.chdir(folder), contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        return execute(shlex.split(command, comments=True)[1:]), printed.getvalue()


def mismatches(walked, folder, run=quickly):
    for step in walked:
        code, printed = run(step.command, folder)
        if code != step.exit_code or not step.matches(printed):
            yield f"$ {step.command}\nexit {code}\n{printed}"


def follow(page, folder, run=quickly):
    assert page in WALKED
    wrong = next(mismatches(steps(read(page)), folder, run), None)
    assert not wrong, wrong


def test_every_console_example_is_run_or_says_why_it_cannot_be():
    for page, found in BLOCKS.items():
        assert len(steps(read(page))) == read(page).count("\n$ "), f"{page}: a `$` outside a console block"
        for block in found:
            assert page in WALKED or block.scene or block.excuse, f"{page}: {block.steps[0].command}"


@pytest.mark.parametrize(
    "scene", sorted({block.scene for found in BLOCKS.values() for block in found} - {""})
)
def test_the_examples_print_what_the_manual_shows(scene, tmp_path):
    made = getattr(scenes, scene)(tmp_path / "scene").path
    shown = [(page, block) for page, found in BLOCKS.items() for block in found if block.scene == scene]
    wrong = [
        f"{page}\n{mismatch}"
        for number, (page, block) in enumerate(shown)
        for mismatch in mismatches(block.steps, shutil.copytree(made, tmp_path / str(number)))
    ]
    assert not wrong, "\n".join(wrong)


def test_every_other_command_that_a_page_gives_is_one_that_evalcite_takes():
    root = typer.main.get_command(build())
    lines = [
        (page, line)
        for page in BLOCKS
        for text in re.findall(r"(?ms)^```(?:sh|bash)\n(.*?)^```", read(page))
        for line in re.findall(r"(?m)(?:^|&& )evalcite ([^&\n]*)", text.replace("\\\n", ""))
    ]
    assert len(lines) > 50
    for page, line in lines:
        command, words = root, shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        try:
            contextvars.copy_context().run(command.make_context, "evalcite", words)  # --lang ends with it.
        except Exception as error:
            pytest.fail(f"{page}: evalcite {line}: {error!r}")


def test_the_table_of_the_api_has_every_method_with_its_arguments():
    listed = dict(re.findall(r"(?m)^\| `(\w+)\((.*?)\)` \|", read("docs/api.md")))
    methods = {name: method for name, method in vars(evalcite.Project).items() if not name.startswith("_")}
    assert listed.keys() == methods.keys()
    for name, arguments in listed.items():
        said = re.findall(r"(?:^|, )(\w+)", arguments)
        taken = list(inspect.signature(methods[name]).parameters)[1:]
        assert "…" in arguments or sorted(said) == sorted(taken), name


def test_the_index_leads_to_every_page():
    index = read("docs/README.md")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"({page.name})" not in index] == ["README.md"]


def test_the_chinese_tutorial_runs_as_written(tmp_path, monkeypatch):
    monkeypatch.setenv("EVALCITE_LANG", "zh")
    follow("docs/tutorial.zh.md", tmp_path)


def test_the_tutorial_runs_as_written_even_in_an_awkward_place(tmp_path):
    folder = tmp_path / "我的 评测"
    folder.mkdir()
    follow("docs/tutorial.md", folder, in_a_shell)


def test_an_existing_dvc_project_gets_a_footnote_and_a_gate_in_five_commands(tmp_path):
    project, page = Repo.create(tmp_path / "spam"), read("docs/dvc-start.md")
    for name, text in SPAM_FILTER.items():
        project.write(name, text)
    project.write("dvc.yaml", re.search(r"(?ms)^# dvc.yaml\n(.*?)^```", page)[1])
    project.dvc("repro")
    project.commit()
    follow("docs/dvc-start.md", project.path)
    assert len(steps(page.partition("\n## A pull request")[0])) == 5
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
