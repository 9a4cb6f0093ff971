"""Record what this version stores and offers, in a folder named after it. Run it last before a release:

    make record

project.git-export is a small project with its history, and interface.json what the commands said of it.
A new stored format needs a step in support/additions.py.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from support import additions, interface
from support.releases import declared_version
from support.repo import Repo

COMMANDS = [
    "status",
    "show --cases",
    "show HEAD~1:offline --given recall@2",
    "freeze",
    "stage score retrying",
    "show --case talk",
    "run offline stopped --dry-run",
    "diff HEAD~4 HEAD~3",
    "diff HEAD~3 HEAD~2 --track offline --shared",
    "diff HEAD~4 HEAD~3 --track offline --case laptop",
    "diff HEAD~3",
    "diff HEAD~3 --align --track offline",
    "gate HEAD~4 --align --track offline",
    "log",
    "explain workspace:offline workspace:retrying",
    "power offline pass --delta 0.1",
    "audit notes.md 报告.md --strict",
    "audit . --current",
    "trace traced.md",
    "refresh notes.md --check",
    "table workspace:grid-a workspace:grid-b --metric pass",
    "label sample graded good -n 35 -o more.csv",
    "label add graded good",
    "audit notes.md --at HEAD",
    "cite offline pass",
    "report -o report.html",
    "replay HEAD~4:offline",
    "blame HEAD~4..HEAD~3 --track offline",
    "import csv scores.csv --track sheet --model m0 --prompt none --dataset sheet-1 --seed none",
    "claim list",
    "claim check",
    "reconcile acme retrying pass --rerun",
    "items matrix copies",
    "items stats matrix.csv",
    "items fit matrix.csv --only 1d-1pl --splits 1 --restarts 1",
    "items dif matrix.csv --models models.csv --group family --draws 20",
    "init",
]
LIVE = """\
live:
  retrying: {target: "python:starter.bot:answer", code: starter, retries: 1, repeats: 2, aliases: [重试]}"""
SCORER = 'def length(case, response):\n    return len(response["text"])\n'
STOPPING = """\
import os


def answer(case, run):
    if os.environ.get("DOWN") and case["id"] > "p":
        raise ConnectionError
    return "25 days"
"""
PAGE = "Acme answers 90% of questions, with 3 retries.\n\n| Model | 准确率 |\n|---|---|\n| Acme | 88.5 |\n"


def make_history(repo):
    repo.cli("init")
    repo.edit("params.yaml", "live: {}", LIVE)
    repo.edit("params.yaml", "gates: {}", "gates: {offline: [{metric: pass, margin: 0.02}]}")
    repo.edit("suite/suite.yaml", "recall@2]", "recall@2, {name: length, range: none, better: lower}]")
    repo.write("suite/scorers.py", SCORER)
    repo.process("run")
    repo.commit("Start")
    repo.edit("starter/bot.py", ".lower()", '.lower().replace("computer", "laptops replaced")')
    repo.process("run")
    repo.commit("Change the code")
    repo.write(
        "suite/cases/更多.csv", "编号,问题,答案,group\n007,报销要附上什么？,发票,财务\n".encode("utf-8-sig")
    )
    repo.edit("suite/suite.yaml", "\nversion: 0.1.0", "\nversion: 0.2.0")
    repo.process("run", "offline", "retrying")
    repo.commit("Add a case")


def add_newer_runs(repo):
    """The last of them is made on its own, so that it has something to reuse."""
    for add in additions.TO_RUN:
        if add is additions.reused_responses:
            repo.process("run", "offline")
        if add is not additions.second_track:  # The others bring enough.
            add(repo)
    repo.process("run")
    stop_a_run(repo)
    repo.process("run", "retrying")
    repo.commit("Use all that a run can hold")


def stop_a_run(repo):
    repo.write("stopping/bot.py", STOPPING)
    track = '{target: "python:stopping.bot:answer", code: stopping, runner: {concurrency: 1, max_errors: 0}}'
    repo.edit("params.yaml", "\nlive:", f"\nlive:\n  stopped: {track}")
    repo.process("run", "stopped", code=None, env={"DOWN": "1"})
    repo.git("add", "--force", ".evalcite/journals/stopped")


def add_evidence(repo):
    repo.write("scores.csv", "case,stratum,pass\n=a,x,1\nb,x,0\nc,y,\n")
    repo.cli(*next(command for command in COMMANDS if command.startswith("import")).split())
    repo.write("vendor.md", PAGE)
    terms = ["--set", "retries=3", "--essential", "3 retries", "--track", "retrying", "--metric", "pass"]
    lasting = ["--expires", "2999-01-01"]
    repo.cli(
        "claim", "add", "acme", "vendor.md", "--quote", "answers 90%", "--value", "90%", *terms, *lasting
    )
    repo.cli("claim", "add", "cell", "vendor.md", "--row", "Acme", "--column", "准确率", *lasting)
    repo.edit("vendor.md", "88.5", "89.5")
    repo.cli("claim", "check", code=1)
    repo.cli("claim", "accept", "cell", *lasting)
    sentences = {
        "offline pass --percent": "The offline track passes {} of 9 cases.",
        "offline pass --case laptop": "The case `laptop` {}.",
        "offline pass --stratum lookup": "On 5 lookup cases it scores {}.",
        "offline pass --at HEAD~2 --base HEAD~3": "The synonym moved pass by {} (n = 6), within noise.",
        "sheet pass": "The sheet track scores {} (1/3).",
        "--claim acme": "Acme reports {} with 3 retries.",
    }
    cited = {text: repo.cli("cite", *words.split(), "--json").json for words, text in sentences.items()}
    lines = [text.format(each["value"] + each["marker"]) for text, each in cited.items()]
    quiet = "<!-- evalcite-ignore-file config-changed: one figure is of the first suite -->"
    repo.write(
        "notes.md", "\n\n".join([quiet, *lines, *(each["footnote"] for each in cited.values())]) + "\n"
    )
    repo.cli("report", "-o", "报告.md", "--lang", "zh")


def add_matrix(repo):
    passes = [[int((model * 7 + item * 13) % 30 < model) for item in range(6)] for model in range(30)]
    rows = [["model", *"abcdef"], *([f"m{model}", *row] for model, row in enumerate(passes))]
    repo.write("matrix.csv", "".join(",".join(map(str, row)) + "\n" for row in rows))
    repo.write("models.csv", "model,family\n" + "".join(f"m{n},{'AB'[n % 2]}\n" for n in range(30)))


def main():
    release = Path(__file__).with_name(declared_version())
    if release.exists():
        sys.exit(
            f"{release.name} is recorded. Only if it is not released yet, delete its folder and try again."
        )
    for role in ("AUTHOR", "COMMITTER"):
        os.environ |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"}
    os.environ["DVC_NO_ANALYTICS"] = "1"
    with tempfile.TemporaryDirectory() as folder:
        repo = Repo.create(Path(folder, "project"))
        repo.git("checkout", "-q", "-b", "main")
        make_history(repo)
        add_newer_runs(repo)
        for add in additions.AS_THEY_ARE:
            add(repo)
        add_evidence(repo)
        add_matrix(repo)
        repo.git("add", "--force", "results", ".dvc/cache/files")  # What DVC keeps is a stored format too.
        repo.commit("Publish")
        export = subprocess.run(
            ["git", "fast-export", "main"], cwd=repo.path, capture_output=True, check=True
        )
        answers = {command: interface.answer(repo, command) for command in COMMANDS}
    release.mkdir()
    (release / "project.git-export").write_bytes(export.stdout)
    recorded = {"offered": interface.offered(), "answers": answers}
    (release / "interface.json").write_text(
        json.dumps(recorded, ensure_ascii=False, indent=1) + "\n", "utf-8"
    )


if __name__ == "__main__":
    main()
