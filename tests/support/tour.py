"""Every command in turn, as a user of an installed evalcite would type it. A new command needs a step."""

import csv
import os
import shlex
import signal
import subprocess
from collections.abc import Callable
from typing import NamedTuple
from urllib.request import ProxyHandler, build_opener

from support.labelling import as_csv
from support.matrices import simulate
from support.repo import Repo


class Step(NamedTuple):
    command: str
    prints: str
    code: int = 0
    before: Callable[[Repo], object] | None = None
    pages: tuple[str, ...] = ()
    """For a command that serves: these are fetched, and stand for its output. Ctrl-C then ends it."""


def _break_the_system(folder):
    folder.commit()
    folder.write("starter/bot.py", "def answer(case, run):\n    return 'no'\n")
    folder.edit("params.yaml", "gates: {}", "gates: {offline: [{metric: pass, no_new_failures: true}]}")


def _write_judged(folder):
    rows = [{"id": f"c{n}", "input": "问", "output": f"答 {n}", "good": n % 2} for n in range(20)]
    folder.write("judged.csv", as_csv(rows))


def _fill_in_the_sheet(folder):
    with (folder.path / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
        folder.write("sheet.csv", as_csv([row | {"label": 1} for row in csv.DictReader(file)]))


def _write_page(value):
    return lambda folder: folder.write("acme.html", f"<p>Acme scores {value} on the handbook.</p>")


def _write_matrix(folder):
    simulate(0, groups=(20, 20), scopes=(15, 15)).write(folder.path)


_IMPORT = "import csv judged.csv --track judged --model m --prompt p --seed 1 --dataset d --judge j"
STEPS = [
    Step("--version", "evalcite "),
    Step("init --ci github --rubric relevance", "evalcite-live.yml"),
    Step("init --ci gitlab", ".gitlab-ci.yml"),
    Step("freeze", "6 cases"),
    Step("stage inputs", ""),
    Step("stage plan offline", ""),
    Step("stage run offline", ""),
    Step("stage score offline", "0.833"),
    Step("run", "0.833"),
    Step("show --lang zh", "0.833"),
    Step("status", "fresh"),
    Step("power offline pass --delta 0.2", "cases"),
    Step(
        "cite offline pass --into README.md",
        "0.833",
        before=lambda folder: folder.write("README.md", "# A\n"),
    ),
    *(Step(f"report -o report.{ending}", f"report.{ending}") for ending in ("md", "html", "tex", "docx")),
    Step("table --metric pass -o table.xlsx", "table.xlsx"),
    Step("audit report.md report.tex report.docx", "Errors: 0"),
    Step("refresh --check report.md", "Citations to move: 0"),
    Step("run", "0.000", before=_break_the_system),
    Step("diff", "-0.833"),
    Step("gate HEAD --align --md", "FAIL", 1),
    Step("explain HEAD workspace", "offline"),
    Step("log", "0.833", before=lambda folder: folder.commit()),
    Step("view --port 0 --no-open", "offline", pages=("", "static/view.css", "static/view.js")),
    Step("report --replies -o replies.html", "replies.html"),
    Step("blame HEAD~1.. --track offline", "change", 1),
    Step("replay HEAD~1:offline", "offline"),
    Step("trace README.md -o trace.html", "0 stale"),
    Step("items matrix offline", "laptop"),
    Step("items stats m.csv -o stats.html", "40 × 30", before=_write_matrix),
    Step("items fit m.csv --splits 1 --restarts 0 --only 1d-1pl", "1d-1pl"),
    Step("items dif m.csv --group group", "items"),
    Step(_IMPORT, "0.500", before=_write_judged),
    Step("label sample judged good -n 10 -o sheet.csv", "sheet.csv"),
    Step("label add judged good sheet.csv", "10", before=_fill_in_the_sheet),
    Step("claim add acme acme.html --quote 'scores 90%' --value 90%", "acme", before=_write_page("90%")),
    Step("reconcile acme offline pass", "90"),
    Step("claim check", "91%", 1, _write_page("91%")),
    Step("claim accept acme", "acme"),
    Step("claim list", "91%"),
    Step("claim retire acme", "acme"),
]


def without_this_checkout(tools):
    """An environment in which only what is installed beside `tools` can be imported."""
    dropped = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")  # uv compiles nothing when it installs.
    kept = {name: value for name, value in os.environ.items() if name not in dropped}
    return kept | {"PATH": os.pathsep.join([str(tools), os.defpath, os.environ["PATH"]])}


def take(tools, path):
    """`tools` is the folder that holds the `evalcite` program."""
    path.mkdir()
    folder, options = Repo(path), {"cwd": path, "env": without_this_checkout(tools), "encoding": "utf-8"}
    for step in STEPS:
        if step.before:
            step.before(folder)
        command = [tools / "evalcite", *shlex.split(step.command)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as process:
            served = _served(process, step.pages) if step.pages else ""
            out, err = process.communicate()
        said = f"evalcite {step.command}\n{out}{err}"
        assert (process.returncode, step.prints in served + out) == (step.code, True), said
        assert "Traceback" not in said and "Warning: " not in said, said


def _served(process, pages):
    try:
        address, browser = process.stdout.readline().strip(), build_opener(ProxyHandler({}))
        return "".join(browser.open(address + page).read().decode() for page in pages) if address else ""
    finally:
        process.send_signal(signal.SIGINT)
