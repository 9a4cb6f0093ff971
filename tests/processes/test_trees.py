"""Nothing that a command starts outlives it, or the process that ran it."""

import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from evalcite.processes import shell, trees

HOLDER = "import os, time; {}; print('started', flush=True); time.sleep(600)"
RUNNER = "import os, sys; from evalcite.processes import shell; shell.run(sys.argv[1], '.', os.environ, 600)"


@pytest.fixture
def pipe(tmp_path):
    """Its reader gets to the end only when the last process that holds it has ended."""
    os.mkfifo(path := tmp_path / "pipe")
    return path


def holding(pipe, first="pass"):
    return f'{sys.executable} -c "{HOLDER.format(first)}" > {pipe}'


def started(command):
    return subprocess.Popen([sys.executable, "-c", RUNNER, command])


def test_a_runner_that_is_killed_leaves_nothing_behind(pipe):
    with started(f"{holding(pipe)} & wait") as runner, pipe.open() as held:
        assert held.readline() == "started\n"
        runner.kill()
        assert held.read() == ""


@pytest.mark.parametrize("first", ["os.setsid()", "os.fork() and os._exit(0)"])
def test_an_interrupt_ends_a_descendant_that_left_the_group_or_lost_its_parent(pipe, first):
    with started(f"{holding(pipe, first)} & sleep 600") as runner, pipe.open() as held:
        assert held.readline() == "started\n"
        runner.send_signal(2)
        assert held.read() == ""


def test_without_process_groups_as_on_windows_a_hung_command_leaves_no_children(pipe, monkeypatch):
    monkeypatch.setattr(trees, "os", SimpleNamespace(name="nt"))
    tree = trees.ProcessTree(detached=True)
    assert not tree.options
    with subprocess.Popen(f"{holding(pipe)} & wait", shell=True) as command, pipe.open() as held:
        tree.adopt(command.pid)
        assert held.readline() == "started\n"
        tree.terminate()
        assert held.read() == ""


def test_a_command_gives_its_code_and_last_lines_or_runs_out_of_time(tmp_path):
    assert shell.run("echo a; echo b >&2; exit 3", tmp_path, os.environ, 600) == (3, "a\nb")
    assert shell.run("sleep 600", tmp_path, os.environ, 0.01).code is None
