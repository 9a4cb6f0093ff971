"""The viewer on a large suite: its first page against `show`, what it sends, and its peak memory.

    python benchmarks/viewer.py [--cases 100000] [--keep FOLDER]

A judged track has seven runs and replies of about 300 characters, and one case in ten broke in the last. The
first page is timed from the start of the process to the page's last byte, in turns with `show`, and the
median of three counts. Then one viewer is asked for every view, and its peak memory is read.
"""

import argparse
import html
import http.client
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urlsplit

import psutil
from harness import ENVIRONMENT, EVALCITE, Cost, at_most, measure, run, show
from workload import PYTHON_TRACK, make_project

MOST_TIMES_SHOW, MOST_MEGABYTES, MOST_KILOBYTES = 2, 500, 100

SYSTEM = """\
def answer(case, run):
    said = "no" if {} else case["input"].replace("question", "answer")
    return said + ". Staff have fifteen days of leave, which they book a week ahead." * 4 + case["id"]
"""
JUDGE = "{target: 'python:suite.judge:judge', model: j, rubric: suite/j.txt}"
JUDGED = f"metrics: [pass, {{name: good, judge: {JUDGE}}}]"
EARLIER_RUNS = """\
import dataclasses, pathlib, subprocess
from evalcite.runs import stored
from evalcite.vcs.tree import WorkTree
run = stored.read(WorkTree(pathlib.Path.cwd()), "results/bench").run
for code in ["a", "b", "c", "d", run.record.code]:
    other = dataclasses.replace(run, record=dataclasses.replace(run.record, code=code))
    for name, data in stored.encode(other).items():
        pathlib.Path("results/bench", name).write_bytes(data)
    subprocess.run(["git", "commit", "-qam", code], check=True)
"""
"""A history, without the time that it would take to run. It ends with the run that was really made."""
BOTH = "track=bench&base=HEAD"
VIEWS = {
    "tracks": "/tracks",
    "a track's chart": "/trend?track=bench",
    "figures": "/figures?track=bench",
    "history": "/history?track=bench",
    "compare": f"/compare?{BOTH}",
    "cases": f"/cases?{BOTH}",
    "those that broke": f"/cases?{BOTH}&kind=broke",
    "their next page": f"/cases?{BOTH}&kind=broke&page=2",
    "a search of all replies": f"/cases?{BOTH}&text=c000990",
    "a case": f"/case?{BOTH}&kind=broke&case=c000010",
    "the next case": f"/case?{BOTH}&kind=broke&case=c000020",
    "history again": "/history?track=bench",
    "another base": "/compare?track=bench&base=HEAD~5",
    "the first reply to label": "/label?track=bench&metric=good&rater=bench",
}


def make(folder: Path, cases: int) -> None:
    make_project(folder, cases, PYTHON_TRACK)
    (folder / "suite/j.txt").write_text("Is this good? {text}")
    (folder / "suite/judge.py").write_text(
        "def judge(case, run):\n    return {'score': 1, 'reason': 'Yes.'}\n"
    )
    (folder / "suite/suite.yaml").write_text(f"name: bench\nversion: 1.0.0\n{JUDGED}\n")
    (folder / ".gitignore").write_text("__pycache__/\n")
    measure([*EVALCITE, "init"], folder)
    (folder / "app/system.py").write_text(SYSTEM.format("False"))
    measure([*EVALCITE, "run"], folder)
    measure(["git", "add", "-A"], folder)
    measure(["git", "commit", "-qm", "first"], folder)
    measure([sys.executable, "-c", EARLIER_RUNS], folder)
    (folder / "app/system.py").write_text(SYSTEM.format('case["id"][-1] == "0"'))
    measure([*EVALCITE, "run"], folder)


class Viewer:
    def __init__(self, folder: Path) -> None:
        command = [*EVALCITE, "view", "--port", "0", "--no-open"]
        self.process = subprocess.Popen(
            command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        self.host = urlsplit(self.process.stdout.readline().strip()).netloc

    def ask(self, path: str, form: dict[str, str] | None = None) -> bytes:
        connection = http.client.HTTPConnection(self.host)
        headers = {"Origin": f"http://{self.host}", "Content-Type": "application/x-www-form-urlencoded"}
        connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        response = connection.getresponse()
        if response.status >= 400:
            sys.exit(f"{path}: {response.read().decode()}")
        return self.ask(response.headers["Location"]) if response.status == 303 else response.read()

    def timed(self, path: str, form: dict[str, str] | None = None) -> Cost:
        wall, cpu = time.perf_counter(), self.cpu()
        page = self.ask(path, form)
        return Cost(time.perf_counter() - wall, self.cpu() - cpu, output=page)

    def cpu(self) -> float:
        return sum(psutil.Process(self.process.pid).cpu_times()[:4])

    def end(self) -> float:
        """Its peak in megabytes."""
        self.process.send_signal(signal.SIGTERM)
        _, _, usage = os.wait4(self.process.pid, 0)
        return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def first_page(folder: Path) -> Cost:
    start, viewer = time.perf_counter(), Viewer(folder)
    try:
        viewer.ask("/")
        return Cost(time.perf_counter() - start, viewer.cpu())
    finally:
        viewer.end()


def every_view(viewer: Viewer) -> Iterator[tuple[str, Cost]]:
    for name, path in VIEWS.items():
        yield name, (cost := viewer.timed(path))
    form = dict(re.findall(r'name="(case|reply)" value="([^"]*)"', cost.output.decode()))
    yield "a label, and the next reply", viewer.timed(path, form | {"label": "1"})
    yield "history while labelling", viewer.timed("/history?track=bench")
    about = re.search('data-about="([^"]*)"', viewer.ask("/figures?track=bench&side=HEAD").decode())[1]
    yield "a citation", viewer.timed("/figures?track=bench&side=HEAD", {"about": html.unescape(about)})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="make the project here, or use the one that is here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if not (folder := options.keep or Path(temporary, "project")).exists():
            make(folder, options.cases)
        measure(["git", "clean", "-dfq", "labels", "results/_cited"], folder)
        turns = [(measure([*EVALCITE, "show"], folder), first_page(folder)) for _ in range(3)]
        shown, first = (
            Cost(*(median(cost[at] for cost in own) for at in (0, 1))) for own in zip(*turns, strict=True)
        )
        show("show", shown)
        show("the first page", first)
        viewer = Viewer(folder)
        try:
            costs = dict(every_view(viewer))
        finally:
            peak = viewer.end()
    for name, cost in costs.items():
        show(name, cost, f"{len(cost.output) / 1000:.0f} kB")
    at_most("the first page, in times `show`", first.wall / shown.wall, MOST_TIMES_SHOW, ".2f")
    at_most(
        "the largest page in kB",
        max(len(cost.output) for cost in costs.values()) / 1000,
        MOST_KILOBYTES,
        ".0f",
    )
    at_most("peak MB", peak, MOST_MEGABYTES, ".0f")


if __name__ == "__main__":
    run(main)
