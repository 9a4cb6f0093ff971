"""All that a person reads has its Chinese, and nothing that is stored or given as JSON depends on that."""

import ast
import re
from pathlib import Path

import pytest
import typer
from rich.cells import cell_len

import evalcite
from evalcite.cli.app import build
from support.repo import Repo
from support.site import Site
from support.wording import CHINESE, text_of, untranslated

SOURCE = Path(evalcite.__file__).parent
MODULES = {
    path.relative_to(SOURCE).as_posix(): path.read_text("utf-8")
    for path in SOURCE.rglob("*.py")
    if "templates" not in path.parts
}
ENGLISH_WORDS = re.compile(
    r"(?<!-)\b(the|is|of|to|for|and|default|required|Usage|Options|Error|error|Missing)\b(?![-`])"
)


def commands(command=None, *words):
    yield words
    for name, each in getattr(command or typer.main.get_command(build()), "commands", {}).items():
        yield from commands(each, *words, name)


def test_no_message_lacks_its_chinese():
    found = [
        f"{name}:{node.lineno}: {text_of(node)}"
        for name, source in MODULES.items()
        for node in untranslated(source)
    ]
    assert found == []


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ("raise InputError(f'bad {name}.')", 1),
        ("log.warning('%s failed', name)", 1),
        ("typer.Option(help='Likewise.')", 1),
        ("advice = 'Add one.' if empty else f'Did you mean `{name}`?'", 2),
        ("raise InputError(worded('it is bad.', '有误。'))", 0),
        ("mark = 'not made'  # English: it is hashed.", 0),
    ],
)
def test_the_search_for_english_finds_messages_and_their_parts(source, count):
    assert len(untranslated(f"\n{source}")) == count


def messages(node, is_at_import=True):
    """Each call of `worded`, and whether importing its module would make it."""
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "worded":
        yield node, is_at_import
    for child in ast.iter_child_nodes(node):
        is_body = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and child is not node.args
        yield from messages(child, is_at_import and not is_body and not isinstance(node, ast.Raise))


def test_both_languages_take_the_same_values_and_none_is_chosen_at_import():
    for name, source in MODULES.items():
        for node, is_at_import in messages(ast.parse(source)) if "worded(" in source else ():
            formats = [re.findall(r"%[+.\d]*[sdgfr]", text_of(each) or "") for each in node.args]
            assert (is_at_import, formats[0]) == (False, formats[-1]), f"{name}:{node.lineno}"


@pytest.mark.parametrize("words", list(commands()), ids=" ".join)
def test_help_is_in_chinese_and_fits(tmp_path, monkeypatch, words):
    monkeypatch.setenv("COLUMNS", "80")
    folder = Repo(tmp_path)
    text = folder.cli(*words, "--help", "--lang", "zh").out
    assert text == folder.cli("--lang=zh", *words, "-h").out
    assert "--lang en|zh" in text
    lines = [line for line in text.splitlines() if "示例：" not in line]
    assert not ENGLISH_WORDS.search("\n".join(lines))
    assert max(map(cell_len, lines)) <= 80
    english = folder.cli(*words, "--help").out
    assert not CHINESE.search(english)
    assert text.count("示例：") == english.count("Example: ")
    assert set(re.findall(r"--[a-z]+", text)) == set(re.findall(r"--[a-z]+", english))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "缺少命令。"),
        ("statu", "没有命令 'statu'。是不是想用 'status', 'stage'？"),
        ("freeze --jsno", "没有这个选项：--jsno（是不是想用 --json？）"),
        ("freeze now", "有多余的参数：now"),
        ("freeze --json=1", "选项 '--json' 不接受值。"),
        ("stage plan", "缺少参数 'TRACK'。"),
        ("import csv a.csv", "缺少选项 '--track'。"),
        ("log --track", "选项 '--track' 需要一个值。"),
        ("diff --max-gap x", "'--max-gap' 的值无效：'x' 不是整数。"),
        ("diff --max-gap -1", "'--max-gap' 的值无效：-1 不满足 x>=0。"),
        ("power a b --delta x", "'--delta' 的值无效：'x' 不是数字。"),
        ("cite --format x", "'--format' 的值无效：'x' 不是 'markdown', 'latex', 'html', 'text' 之一。"),
    ],
)
def test_a_usage_error_is_in_chinese(tmp_path, arguments, message):
    said = Repo(tmp_path).cli("--lang", "zh", *arguments.split(), code=2).err
    assert said.splitlines()[-1] == f"错误：{message}"
    assert not ENGLISH_WORDS.search(said)


def test_errors_and_warnings_follow_the_language_except_under_json(project, monkeypatch):
    project.write("suite/cases/more.jsonl", '{"id": "x", "input": "?", "answer": "a", "mine": 1}\n')
    assert project.cli("freeze", "--lang", "zh").err.startswith("警告：suite/cases/more.jsonl:1")
    project.write("suite/cases/more.jsonl", '{"id": "x", "input": "?", "expect": "refuze"}\n')
    english = project.cli("freeze", code=2).err
    monkeypatch.setenv("EVALCITE_LANG", "zh_CN")
    assert project.cli("freeze", code=2).err == (
        "错误：suite/cases/more.jsonl:1: 用例 x: `expect` 不能是 `refuze`。是不是想写 `refuse`？\n"
    )
    assert project.cli("freeze", "--json", code=2).err == english
    assert project.cli("freeze", "--lang", "en", code=2).err == english


def test_what_a_worker_finds_is_said_in_the_users_language(project):
    project.write("app/system.py", "answer = lambda: 0\n")
    assert (
        "`answer` 必须是接受 (case, run) 两个参数的函数。"
        in project.cli("run", "--limit", "1", "--lang", "zh", code=2).err
    )


FAULTY = """
import os

def answer(case, run):
    if case["id"] == "c00":
        os._exit(3)
    return {"c01": 5, "c02": {"txet": "a"}, "c03": {"text": "a", "action": "x"}}.get(case["id"], "no")
"""
SHEET = "case,pass\na,1\nb,ERROR\n"
LABELS = ["--model", "m", "--prompt", "none", "--dataset", "d", "--seed", "none"]


def test_nothing_that_is_stored_depends_on_the_language(tmp_path, project, monkeypatch):
    project.write("app/system.py", FAULTY)
    project.write("suite/rubric.txt", "Is it right? {text}\n")
    judge = {"target": "python:app.absent:judge", "model": "j", "rubric": "suite/rubric.txt"}
    project.set_suite(metrics=["pass", {"name": "right", "judge": judge}])
    project.set_params(runner={"max_errors": 1, "concurrency": 1})
    project.write("sheet.csv", SHEET)
    with Site() as site:
        address = site.serve("/card", "Acme scores 90% here.")
        project.with_dvc().cli("claim", "add", "acme", address, "--quote", "scores 90%", "--value", "90%")
        project.commit()
        site.serve("/card", "gone", 404)
        stored = {}
        for language in ("zh", "en"):
            project.git("clean", "-xdfq")
            project.git("checkout", ".")
            project.process("run", "--lang", language)
            project.cli("import", "csv", "sheet.csv", "--track", "sheet", *LABELS, "--lang", language)
            project.cli("claim", "check", "--lang", language, code=1)
            names = ("dvc.yaml", "dvc.lock", "suite/**/*", "results/**/*", "claims/**/*")
            files = sorted(path for name in names for path in project.path.glob(name) if path.is_file())
            texts = [path.read_text("utf-8") for path in files]
            assert not CHINESE.search("".join(texts))
            ids = [
                run["run"].rpartition("-")[2] for run in project.cli("show", "--json").json["tracks"].values()
            ]
            stored[language] = ids, project.read("results/offline/scores.csv"), project.read("dvc.yaml")
            for reason in ("exited with code 3", "is not an action", "cannot load", "answered HTTP 404"):
                assert reason in "".join(texts)
    assert stored["zh"] == stored["en"]


def test_json_quotes_errors_in_english(project):
    project.stages()
    project.write("README.md", "No figures.\n")
    project.write("notes.doc", "old")
    project.write("results/other.json", '{"accuracy": 0.')
    project.write("claims/acme/0001-add-00000000.json", "{}")
    project.write("results/offline/scores.csv", "case\n")
    project.commit()
    for command in ("trace README.md --source results/other.json", "audit .", "claim list", "status"):
        english = project.cli(*command.split(), "--json", code=None)
        assert project.cli(*command.split(), "--json", "--lang", "zh", code=None).json == english.json
    assert "台账记录与 evalcite 写入时不符" in project.cli("claim", "list", "--lang", "zh", code=None).out
