import os
import pty
import re
import signal
from contextlib import suppress

from evalcite.execution.progress import Progress, ProgressLog
from support.service import Reply, correct


def read_until(terminal, pattern):
    shown = ""
    with suppress(OSError):
        while not re.search(pattern, shown) and (chunk := os.read(terminal, 4096)):
            shown += chunk.decode(errors="replace")
    return shown


def test_a_terminal_shows_counts_errors_rate_and_time_left_under_dvc_repro(project, service, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    faults = {"c01": lambda: Reply(status=400), "c03": service.hang}
    service.answer = lambda request: faults.get(request.case, lambda: correct(request))()
    project.aim(service.url, timeout=20, runner={"concurrency": 1, "max_errors": 1})
    project.with_dvc()
    ours, theirs = pty.openpty()
    line = r"offline .*3/6, 1 error, [\d.]+/(s|min), \d:\d\d:\d\d left"
    with project.start("repro", module="dvc", stderr=theirs) as process:
        os.close(theirs)
        shown = read_until(ours, line)
        os.killpg(process.pid, signal.SIGKILL)
    os.close(ours)
    assert re.search(line, shown)


def test_a_log_gets_one_plain_line_for_a_short_run(project):
    assert re.fullmatch(r"offline: 6/6, 0 errors, [\d.]+/(s|min), 0:00:\d\d in all\n", project.call().err)


def test_a_log_gets_a_line_now_and_then_whose_rate_leaves_out_resumed_calls(project, capsys):
    project.cli("--help")  # Any command sets up the log.
    lines = ProgressLog()
    for second in range(1, 40):
        lines.update(Progress("t", 100 + 2 * second, 250, 1, 4, 100, second))
    assert capsys.readouterr().err.splitlines() == [
        "t: 130/250, 1 error, 4 resends, 2.0/s, 0:01:00 left",
        "t: 160/250, 1 error, 4 resends, 2.0/s, 0:00:45 left",
    ]
