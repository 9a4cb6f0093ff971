"""What a newcomer reads: a way forward from each usual mistake, Chinese throughout, and lines that fit."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
from rich.cells import cell_len

from evalcite.core.escape import shell
from evalcite.core.language import speaking
from evalcite.core.names import listing
from evalcite.output.failures import explained
from evalcite.output.terminal import wrap, wrap_message
from evalcite.project.targets.answer import Answer
from evalcite.scoring.assertions import failures
from evalcite.scoring.case import Case
from evalcite.scoring.reading import Reading
from evalcite.scoring.response import Response
from evalcite.scoring.rules import Rules
from support.published import imported
from support.repo import Repo


@pytest.mark.parametrize(("configured", "branch"), [("", "main"), ("[init]\ndefaultBranch = trunk", "trunk")])
def test_init_starts_on_the_manuals_branch_unless_git_is_told_otherwise(
    tmp_path, monkeypatch, configured, branch
):
    (tmp_path / "config").write_text(configured)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    folder = Repo(tmp_path / "new")
    folder.path.mkdir()
    assert "新建" in folder.cli("--lang", "zh", "init").out
    assert folder.git("branch", "--show-current") == branch


def test_a_track_or_the_other_usual_branch_given_as_a_side_is_pointed_out(repo):
    imported(repo, "unit", {"a": 1})
    repo.commit()
    assert "`workspace:unit`" in repo.cli("show", "unit", code=2).err
    assert "Did you mean `main`?" in repo.cli("diff", "master", code=2).err


def test_the_language_reaches_the_stages_and_a_deleted_system_is_named(project):
    shutil.rmtree(project.with_dvc().path / "app")
    said = project.process("run", "--lang", "zh", code=2).err
    assert "已冻结" in said
    assert "错误：params.yaml: 轨道 `offline` 的 `code` 下有 `app`，但那里没有文件。" in said


@pytest.mark.parametrize(
    ("target", "advice"),
    [
        ("app/system.py:answer", "python:MODULE:FUNCTION"),
        ("python:app.system.py:answer", ": python:app.system:answer"),
    ],
)
def test_a_file_given_as_the_target_is_shown_the_form(project, target, advice):
    project.set_track("offline", target=target)
    assert advice in project.cli("run", "--limit", "1", code=2).err


def test_results_that_params_has_left_behind_say_what_to_do(project):
    project.set_params(tracks={})
    project.set_track("offline", "live")
    project.stages()
    project.commit()

    project.set_params(model="m2")
    lines = project.cli("diff").out.splitlines()
    assert lines[1].startswith("Stale in workspace, changed since the run: model")
    assert lines[2].endswith("evalcite run offline")

    project.set_params(live={})
    project.set_track("other")
    project.commit()
    assert (
        project.cli("diff").err
        == "warning: params.yaml no longer has a track `offline`. Delete results/offline.\n"
    )


def test_chinese_progress_and_reasons_hold_no_english_and_end_with_the_command(project):
    project.set_replies({"c00": "no"})
    smoke = project.cli("run", "--limit", "2", "--lang", "zh")
    assert smoke.err.startswith("offline：2/2，出错 0 条")
    assert 'key_facts：缺少 "ok c00"' in smoke.out
    assert listing("abcdefg") == "a, b, c, d, e and 2 more"
    with speaking("zh"):
        assert listing("abcdefg") == "a, b, c, d, e 等 7 项"


def test_every_assertion_is_explained_in_chinese():
    asserted = {
        "key_facts": ["甲"],
        "forbidden": ["乙"],
        "answer": ["丙", "丁"],
        "gold": {"7": 1},
        "must_cite": True,
    }
    case = Case("1", "?", expect="tool", tool={"name": "查"}, **asserted)
    found = list(failures(case, Reading(Response("乙"), "answer", (), "乙"), Rules()))
    with speaking("zh"):
        said = explained("; ".join(map(str, found)))
    assert len(found) == 6
    assert set(re.findall("[a-z_]+", said)) == {failure.kind.assertion for failure in found}


def test_a_chinese_name_is_neither_broken_nor_quoted():
    names = [f"用例-{number}" for number in range(30)]
    lines = wrap("仅一侧的测试集含有：" + ", ".join(names), 37)
    assert max(map(cell_len, lines)) <= 37
    assert re.findall(r"用例-\d+", "\n".join(lines)) == names
    words = ["evalcite", "run", "线上", "a b", "$(x)", "甲\u3000乙", ""]
    assert shell(words).startswith("evalcite run 线上 'a b' '$(x)' '甲")
    assert shlex.split(shell(words)) == words


def test_on_windows_a_command_is_quoted_for_cmd(monkeypatch):
    monkeypatch.setattr("evalcite.core.escape.sys", SimpleNamespace(platform="win32"))
    words = ["evalcite", "blame", "HEAD^..HEAD", "线上", "a b", r"C:\runs", ""]
    assert shell(words) == r'evalcite blame "HEAD^..HEAD" 线上 "a b" C:\runs ""'


def test_a_message_is_wrapped_around_its_commands():
    message = "The run is stale. Run `evalcite run offline`, or fetch the rest: git fetch --unshallow origin"
    assert wrap_message(message, 32).splitlines() == [
        "The run is stale. Run",
        "  `evalcite run offline`, or",
        "  fetch the rest:",
        "  git fetch --unshallow origin",
    ]
    assert wrap_message("这是浅克隆，缺少较早的运行。请取回：git fetch --unshallow", 24).splitlines() == [
        "这是浅克隆，",
        "  缺少较早的运行。",
        "  请取回：",
        "  git fetch --unshallow",
    ]


def test_an_error_fits_a_terminal_and_is_one_line_in_a_log(repo):
    ours, theirs = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "evalcite", "show"]
    subprocess.run(command, cwd=repo.path, env=os.environ | {"COLUMNS": "60"}, stderr=theirs)
    lines = os.read(ours, 4096).decode().splitlines()
    os.close(theirs)
    os.close(ours)
    assert max(map(len, lines)) <= 60
    assert repo.cli("show", code=2).err == " ".join(map(str.strip, lines)) + "\n"


def test_an_error_page_is_quoted_without_its_markup():
    page = "<html>\n  <body>\n    <h1>Not Found</h1>\n  </body>\n</html>"
    assert str(Answer(404, {}, "text/html", page)) == "HTTP 404: Not Found"
