"""Terminals, pipes and locales."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from support.scored import scored

pty = pytest.importorskip("pty")

EVALCITE = [sys.executable, "-P", "-m", "evalcite"]
CONTROL = re.compile("[\0-\t\x0b-\x1f\x7f-\x9f\u202e]")


def test_users_text_carries_no_control_code_to_any_output(project):
    codes = "\x1b]0;title\x07\x9b2J\u202e\x08"
    project.set_cases([{"id": "c00", "input": "q", "key_facts": [f"ok c00 {codes}"], "stratum": "s\u202e"}])
    project.set_params(params={codes: codes})
    project.set_replies({"c00": f"ok c00 {codes}"})
    scored(project)
    project.commit(codes)
    project.set_replies({"c00": codes})
    scored(project)
    project.commit(codes)
    project.write("r.md", f"It passes {codes} 95% of the cases.[^{codes}]\n")
    for command in (
        *("show --cases", "diff HEAD~1", "log", "explain HEAD~1 HEAD", "audit r.md"),
        "cite offline pass --stratum s\u202e",
    ):
        text, data = (project.cli(*command.split(), *more, code=None) for more in ([], ["--json"]))
        assert text.out
        assert not CONTROL.search(text.out + text.err + data.out), command
    assert project.cli("show", "--json").json["tracks"]["offline"]["recipe"]["params"] == {codes: codes}
    project.write("suite/cases/more.jsonl", json.dumps({"id": "x", "input": "q", "expect": codes}))
    assert not CONTROL.search(project.cli("freeze", code=2).err)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_a_terminal_gets_colour_unless_it_is_declined(project, no_color):
    ours, theirs = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*EVALCITE, "status"], cwd=project.path, env=environment, stdout=theirs)
    shown = os.read(ours, 4096)
    os.close(theirs)
    os.close(ours)
    assert b"offline" in shown
    assert (b"\x1b[" in shown) == (not no_color)


def test_a_closed_stream_is_no_bug_and_hides_no_exit_code(project):
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*EVALCITE, "status"], cwd=project.path, stdout=writing, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")
    assert subprocess.run([*EVALCITE, "status", "nope"], cwd=project.path, stderr=writing).returncode == 2
    os.close(writing)
    assert (
        subprocess.run(f"{shlex.join(EVALCITE)} freeze >&- 2>&-", shell=True, cwd=project.path).returncode
        == 0
    )


def test_a_locale_that_is_not_utf8_changes_no_identity(project):
    project.write("suite/corpus/年假.md", "十五天")
    project.write("app/说明.txt", "code")
    project.set_track("离线")
    scored(project, "离线")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "离线  fresh" in project.process("status", "workspace:离线", env=ascii_only).out
