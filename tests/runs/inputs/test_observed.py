"""The files that a system really uses count without being declared."""

import json
import shutil
import sqlite3
import sys

import pytest

from support.gates import MARGIN, branch
from support.inputs import reading, replying, state, status
from support.project import Project
from support.service import Service, completion

KEY = "sk-live-4f9a8b7c6d5e4f3a"


@pytest.mark.parametrize(
    ("path", "content", "head", "expression"),
    [
        ("config/rag.yaml", "ok", "", "open('config/rag.yaml').read()"),
        ("配置/词.txt", "ok", "", "Path('配置/词.txt').read_text()"),
        ("shared.py", "WORD = 'ok'", "import shared", "shared.WORD"),
        ("lib/lazy.py", "WORD = 'ok'", "import importlib", "importlib.import_module('lib.lazy').WORD"),
        ("kb/a.txt", "ok", "", "os.read(os.open('kb/a.txt', os.O_RDONLY), 9).decode()"),
        ("kb/a.txt", "ok", "import subprocess", "subprocess.check_output(['cat', 'kb/a.txt'], text=True)"),
        (
            "kb/a.txt",
            "ok",
            "import subprocess, sys",
            "subprocess.check_output([sys.executable, '-c', 'print(end=open(\"kb/\" + \"a.txt\").read())'], "
            "text=True)",
        ),
    ],
)
def test_a_file_outside_code_that_the_system_uses_makes_it_stale(project, path, content, head, expression):
    project.write(path, content)
    replying(project, expression, head)
    assert project.stages()["metrics"]["pass"]["value"] == 1
    base = project.commit()
    assert list(status(project)["inputs"]) == [path]
    project.write(path, content.replace("ok", "no"))
    assert (state(project, base), state(project)) == ("fresh", "stale")
    assert f"changed since the run: code ({path})" in project.cli("status", code=None).text
    assert project.stages()["metrics"]["pass"]["value"] == 0
    assert f"input {path} " in project.cli("diff").text


def test_a_base_without_results_is_run_with_its_own_copy_of_what_the_head_used(project):
    reading(project, "config/word.txt")
    project.set_params(gates={"offline": [MARGIN]})
    branch(project)
    project.write("config/word.txt", "no")
    project.stages()
    aligned = project.cli("gate", "main", "--align", "--json", code=None).json["tracks"]["offline"]
    assert aligned["changes"]["pass"]["delta"] == -1


def test_a_file_that_appears_where_the_system_looks_makes_it_stale(project):
    project.write("kb/a.txt", "")
    replying(project, "'ok' if not Path('local.toml').exists() and len(os.listdir('kb')) == 1 else 'no'")
    project.stages()
    for path in ("local.toml", "kb/b.txt"):
        assert state(project) == "fresh"
        file = project.write(path, "")
        assert state(project) == "stale"
        file.unlink()


def test_one_name_in_two_folders_is_two_files(project):
    for folder in ("a", "b"):
        project.write(f"{folder}/word.txt", "")
    replying(
        project, "'ok'", "import os\nfor it in ('a', '../b'):\n    os.chdir(it)\n    open('word.txt').read()"
    )
    assert list(project.stages()["inputs"]) == ["a/word.txt", "b/word.txt"]


def test_a_database_counts(project):
    def store(word):
        database = sqlite3.connect(project.path / "kb.db", isolation_level=None)
        database.executescript(f"drop table if exists t; create table t as select '{word}' as word")
        database.close()

    store("ok")
    replying(project, "sqlite3.connect('kb.db').execute('select * from t').fetchone()[0]", "import sqlite3")
    project.stages()
    store("no")
    assert state(project) == "stale"


def test_an_included_prompt_is_part_of_the_prompt_and_not_of_the_code(project):
    reading(project, "prompts/rules.txt")
    before = project.stages()
    project.commit()
    project.write("prompts/rules.txt", "no")
    assert status(project)["changed"] == ["prompt"]
    assert project.stages()["code"] == before["code"]
    assert "prompt files differ: prompts/rules.txt" in project.cli("diff", code=3).text
    varied = project.cli("diff", "--vary", "prompt", "--json").json["tracks"]["offline"]
    assert varied["changes"]["pass"]["delta"] == -1


def test_what_the_system_writes_and_its_environment_are_no_inputs(project):
    project.write(".env", "A=1\n")
    project.write("env/pyvenv.cfg", "")
    project.write("env/lib/data.txt", "")
    head = "open('.env').read(); open('env/lib/data.txt').read(); import app.helper"
    project.write("app/helper.py", "")
    replying(project, "open('app/calls.log', 'a').write('x') and 'ok'", head)
    shown = project.stages()
    assert (shown["metrics"]["pass"]["value"], shown["inputs"], shown["unwatched"]) == (1, {}, [])
    for path in (".env", "env/lib/data.txt", "app/calls.log", "app/__pycache__/helper.cpython-311.pyc"):
        project.write(path, "other")
    assert state(project) == state(project, project.commit()) == "fresh"


def test_a_system_that_reads_params_is_stale_for_its_own_keys_alone(project):
    project.set_params(rag={"word": "ok"})
    replying(project, "yaml.safe_load(open('params.yaml'))['rag']['word']", "import yaml")
    project.with_dvc().cli("run")
    project.take_calls()
    project.set_params(gates={"offline": [MARGIN]}, runner={"concurrency": 2})
    assert state(project) == "fresh"
    project.dvc("repro")
    assert project.take_calls() == []
    project.set_params(rag={"word": "no"})
    assert state(project) == "stale"
    assert "0/6" in project.dvc("repro").out


@pytest.mark.parametrize("path", ["suite/cases/all.jsonl", "results/_suite/cases.jsonl"])
def test_a_system_that_opens_the_cases_is_named_wherever_its_figure_stands(project, path):
    project.set_params(gates={"offline": [MARGIN]})
    project.stages()
    branch(project)
    replying(project, f"open({path!r}).read() and 'ok'")
    project.cli("freeze")
    assert "so it can see the gold" in project.cli("stage", "run", "offline").err
    project.cli("stage", "score", "offline")
    for command in (["show"], ["diff"], ["gate", "main"], ["gate", "main", "--md"]):
        assert "so it could see the gold" in project.cli(*command).text
    project.write("report.md", "It passes ")
    project.cli("cite", "offline", "pass", "--into", "report.md")
    assert "gold_visible = yes" in project.read("report.md").replace("\\", "")
    project.commit()
    project.cli("audit", "report.md")
    project.edit("report.md", ", gold", ", old")
    assert "footnote-edited" in project.cli("audit", "report.md", code=1).text


def test_the_files_that_a_command_names_count_whatever_code_says(project):
    project.write("starter/bot.py", "")
    project.write("bot/reply.sh", 'while read -r _; do echo "{\\"text\\": \\"$(cat "$1")\\"}"; done\n')
    project.write("bot/word.txt", "ok c00")
    project.set_track("offline", target="command:sh bot/reply.sh bot/word.txt", code="starter")
    project.set_params(gates={"offline": [MARGIN]})
    shown = project.stages()
    assert (list(shown["inputs"]), shown["unwatched"]) == (["bot/reply.sh", "bot/word.txt"], ["program: sh"])
    project.commit()
    assert project.cli("gate").text.count("Not watched: what sh opens") == 1
    assert "watched" not in project.cli("status").text + project.cli("show").text + project.cli("diff").text
    project.write("bot/word.txt", "no")
    assert state(project) == "stale"


def test_a_command_that_is_python_is_watched_too(project):
    script = "import sys, json, helper\nfor line in sys.stdin:\n    print(json.dumps(helper.WORD))\n"
    project.write("bot/main.py", script)
    project.write("bot/helper.py", "WORD = 'ok c00'")
    project.set_track("offline", target=f"command:{sys.executable} bot/main.py")
    shown = project.stages()
    assert (list(shown["inputs"]), shown["unwatched"]) == (["bot/helper.py", "bot/main.py"], [])


def test_a_program_that_writes_under_its_code_unseen_is_stopped_at_once(project):
    project.write("app/reply.sh", "while read -r _; do echo x >> app/log; echo '\"ok\"'; done\n")
    project.set_track("offline", target="command:sh app/reply.sh", runner={"concurrency": 1})
    project.cli("freeze")
    assert "app/log changed while" in project.cli("stage", "run", "offline", code=2).err
    assert project.read("app/log") == "x\n"


def test_an_ignored_file_counts_where_it_is_and_is_listed_where_it_is_not(project, tmp_path):
    project.write(".gitignore", "index.bin\n")
    reading(project, "index.bin")
    project.stages()
    project.commit()
    there = status(project.clone(tmp_path / "clone"))
    assert (there["state"], there["unwatched"]) == ("fresh", ["ignored: index.bin"])
    project.write("index.bin", "no")
    assert state(project) == "stale"


def test_a_variable_in_the_target_counts_where_it_is_set(project, monkeypatch):
    project.set_track("offline", target="openai:$BASE", code="prompts")
    with Service() as service:
        service.answer = lambda _: completion()
        monkeypatch.setenv("BASE", f"{service.url}/v1")
        assert project.stages()["unwatched"] == []
    assert service.url not in project.read("results/offline/run.json")
    assert (state(project), status(project)["unwatched"]) == ("fresh", ["service"])
    monkeypatch.setenv("BASE", f"{service.url}/v2")
    assert status(project)["causes"] == ["$BASE"]
    monkeypatch.delenv("BASE")
    assert (state(project), status(project)["unwatched"]) == ("fresh", ["service", "variable: $BASE"])


def test_a_service_and_a_file_outside_the_repository_are_listed(project, tmp_path):
    (outside := tmp_path / "word.txt").write_text("ok")
    with Service() as service:
        head = f"import socket; socket.create_connection(('127.0.0.1', {service.server_port})).close()"
        replying(project, f"open({str(outside)!r}).read()", head)
        assert project.stages()["unwatched"] == ["outside", "service"]
    assert str(tmp_path) not in project.read("results/offline/run.json")


@pytest.mark.parametrize(("file", "name"), [(".env", "MY_API_KEY"), ("config/prod.env", "DASHSCOPE")])
def test_a_key_that_the_system_loads_itself_is_masked(project, file, name):
    project.write(file, f"export {name}='{KEY}'\n")
    head = f"import dotenv; dotenv.load_dotenv({file!r})"
    replying(project, f"int(os.environ[{name!r}]) if case['id'] == 'c00' else 'ok'", head)
    project.set_params(runner={"max_errors": 0.5})
    project.cli("freeze")
    said = project.cli("stage", "run", "offline").text
    assert f"${name}" in project.read("results/offline/responses.jsonl")
    assert KEY not in said + project.read("results/offline/responses.jsonl")


def test_a_project_in_a_folder_evaluates_the_code_beside_it(tmp_path):
    project = Project.create(tmp_path / "repo", folder="evals")
    reading(project, "../config/word.txt")
    shutil.move(project.path / "app", tmp_path / "repo/src")
    project.set_track("offline", target="python:system:answer", code=["../src"])
    project.with_dvc().cli("run")
    base = project.commit()
    assert list(status(project)["inputs"]) == ["../config/word.txt"]
    project.write("../src/replies.json", json.dumps({"c00": "no"}))
    assert "5/6" in project.dvc("repro").out
    project.write("../config/word.txt", "no")
    assert "0/6" in project.dvc("repro").out
    project.commit()
    assert project.cli("replay", base, "--json").json["verdict"] == "identical"
