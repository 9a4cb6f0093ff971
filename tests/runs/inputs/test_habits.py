"""What ordinary programs and their libraries do with files hides no input."""

import json
import sqlite3
import sys
from contextlib import closing

import pytest
import yaml

from support.gates import MARGIN, branch
from support.inputs import reading, replying, state, status, with_scorer

BOT = "import sys, json, helper\nfor line in sys.stdin:\n    print(json.dumps(helper.WORD))\n"


def aligned(project):
    return project.cli("gate", "main", "--align", "--json", code=None).json


@pytest.mark.parametrize(
    "head",
    [
        "import tempfile; tempfile.NamedTemporaryFile(dir='kb').close()",
        "import os, tempfile\nos.chdir('kb')\n"
        "with tempfile.TemporaryDirectory() as d: open(d + '/word.txt', 'w').close()\nos.chdir('..')",
    ],
)
def test_temporary_files_hide_nothing(project, head):
    project.write("kb/word.txt", "ok")
    replying(project, "open('kb/word.txt').read()", head)
    assert list(project.stages()["inputs"]) == ["kb/word.txt"]


@pytest.mark.parametrize(
    ("head", "path"),
    [
        ("import os; os.listdir('kb'); open('kb/query.log', 'a').close()", "kb/b.md"),
        ("try:\n    import local_settings\nexcept ImportError:\n    pass", "local_settings.py"),
        ("import loader; loader.look('custom/a.j2')", "custom/a.j2"),
    ],
)
def test_a_file_that_appears_makes_it_stale(project, tmp_path, head, path):
    (tmp_path / "loader.py").write_text("import os\ndef look(path): os.path.isfile(path)")
    project.write("kb/a.md", "")
    replying(project, "'ok'", f"import sys; sys.path.append({str(tmp_path)!r})\n{head}")
    project.stages()
    assert state(project) == state(project, project.commit()) == "fresh"
    project.write(path, "")
    assert state(project) == "stale"


def test_text_that_a_library_tries_as_a_path_is_not_recorded(project, tmp_path):
    (tmp_path / "loader.py").write_text("import os; os.path.exists('sk-live-4f9a8b7c')")
    replying(project, "'ok'", f"import sys; sys.path.append({str(tmp_path)!r}); import loader")
    project.stages()
    assert "sk-live" not in project.read("results/offline/run.json")


@pytest.mark.parametrize(("old", "new", "rest"), [("a/w", "b/w", ""), ("a", "b", "/w")])
def test_a_link_counts_though_only_its_target_is_opened(project, old, new, rest):
    project.write("models/a/w", "ok")
    project.write("models/b/w", "no")
    (link := project.path / "models/current").symlink_to(old)
    replying(project, f"Path('models/current{rest}').resolve().read_text()")
    project.stages()
    assert state(project) == state(project, project.commit()) == "fresh"
    link.unlink()
    link.symlink_to(new)
    assert state(project) == "stale"


def test_rows_in_a_databases_log_count(project):
    replying(project, "sqlite3.connect('kb.db').execute('select * from t').fetchone()[0]", "import sqlite3")
    with closing(sqlite3.connect(project.path / "kb.db", isolation_level=None)) as database:
        database.executescript("pragma journal_mode = wal; create table t as select 'ok' as word")
        project.stages()
        assert state(project) == "fresh"
        database.execute("update t set word = 'no'")
        assert state(project) == "stale"


def test_an_index_that_is_built_when_missing_is_listed(project):
    replying(project, "'ok'", "import os\nif not os.path.exists('index.bin'): open('index.bin', 'w').close()")
    assert project.stages()["unwatched"] == ["rewritten: index.bin"]


@pytest.mark.parametrize("start", ["PYTHONPATH=.", "A=1 PYTHONPATH='.'", "export PYTHONPATH=$PWD &&"])
def test_a_command_that_sets_its_own_import_path_is_watched(project, start):
    project.write("bot/main.py", BOT)
    project.write("helper.py", "WORD = 'ok c00'")
    project.set_track("offline", target=f"command:{start} {sys.executable} bot/main.py")
    shown = project.stages()
    assert (list(shown["inputs"]), shown["unwatched"]) == (["bot/main.py", "helper.py"], [])


def test_a_python_that_cannot_be_watched_is_listed(project):
    head = "import subprocess, sys; subprocess.run([sys.executable, '-V'], env={}, capture_output=True)"
    replying(project, "'ok'", head)
    assert project.stages()["unwatched"] == ["program: python"]
    project.write("app/main.py", BOT)
    project.write("app/helper.py", "WORD = 'ok c00'")
    project.set_track("offline", target=f"command:{sys.executable} -E -u app/main.py")
    assert [reason[:15] for reason in project.stages()["unwatched"]] == ["program: python"]


@pytest.mark.parametrize(
    "body",
    ["subprocess.call([sys.executable, '-c', ''])", "subprocess.call('true')", "len(open(FAR).read())"],
)
def test_a_scorer_that_relies_on_what_cannot_be_watched_is_listed(project, tmp_path, body):
    (outside := tmp_path / "rubric.txt").write_text("")
    with_scorer(project, body, f"import subprocess, sys\nFAR = {str(outside)!r}")
    project.stages()
    assert status(project)["unwatched"] == ["scorer: judged"]


def test_a_cached_rubric_counts_for_each_scorer_that_asks_for_it(project):
    project.write("rubric.txt", "1")
    source = "from functools import cache\n@cache\ndef rubric(): return float(open('rubric.txt').read())\n"
    bodies = {"first": "rubric()", "second": "rubric()", "other": "1"}
    source += "".join(f"def {name}(case, response): return {body}\n" for name, body in bodies.items())
    project.write("suite/scorers.py", source)
    project.set_suite(metrics=["pass", *bodies])
    project.stages()
    scoring = json.loads(project.read("results/offline/run.json"))["recipe"]["scoring"]
    assert [list(scoring[name].get("files", ())) for name in bodies] == [["rubric.txt"], ["rubric.txt"], []]


def test_a_base_is_not_run_with_todays_weights_by_an_absolute_path(project):
    project.write("models/word.txt", "ok")
    reading(project, str(project.path / "models/word.txt"), None)
    project.set_params(gates={"offline": [MARGIN]})
    branch(project)
    project.write("models/word.txt", "no")
    project.stages()
    assert "opens models/word.txt by an absolute path" in project.cli("gate", "main", "--align", code=3).text
    project.write("models/word.txt", "ok")
    project.set_replies({"c00": "no"})
    project.stages()
    assert aligned(project)["checks"][0]["broke"] == ["c00"]


def test_a_base_is_given_this_machines_dotenv(project):
    project.write(".gitignore", ".env\n")
    project.write(".env", "WORD=ok\n")
    replying(project, "os.environ.get('WORD', 'no')", "import dotenv; dotenv.load_dotenv()")
    project.set_params(gates={"offline": [MARGIN]})
    branch(project)
    replying(project, "'no'")
    project.stages()
    assert aligned(project)["checks"][0]["delta"] == -1


def test_a_deleted_prompt_is_charged_to_the_setup_and_not_to_the_code(project):
    project.write("prompts/rules/a.txt", "o")
    rule = project.write("prompts/rules/b.txt", "k")
    replying(project, "''.join(file.read_text() for file in sorted(Path('prompts/rules').iterdir()))")
    project.set_params(gates={"offline": [MARGIN]})
    project.stages()
    branch(project)
    rule.unlink()
    project.write("app/unused.py", "")
    project.stages()
    assert {it["effect"]: it["delta"] for it in aligned(project)["checks"]} == {"code": 0, "setup": -1}


def test_a_folder_that_a_later_stage_writes_to_makes_no_cycle(project):
    project.write("docs/a.md", "ok")
    replying(project, "min(file.read_text() for file in Path('docs').glob('*.md'))")
    run, copy = "results/offline/run.json", "docs/run.json"
    report = {"cmd": f"cp {run} {copy}", "deps": [run], "outs": [copy]}
    project.write("dvc.yaml", yaml.safe_dump({"stages": {"report": report}}))
    project.with_dvc().cli("run")
    project.write("docs/b.md", "no")
    assert "0/6" in project.dvc("repro").out
