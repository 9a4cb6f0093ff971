"""How long `evalcite audit` takes beside one `git log --raw` over the same history.

    python benchmarks/audit.py [--commits 5000 10000 20000] [--citations 1000] [--runs 100 1000]

Every commit edits a source file, and every fifth also publishes a new run of 220 cases and four metrics. The
document cites runs from all over the history, and none is kept in the tree, so each must be found in git.
Each cited run is verified from its scores, so the cost depends on how many different runs are cited.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from runner_support import EVALCITE, Cost, measure

from evalcite.core.recipe import Recipe
from evalcite.core.run import Labels, Record, Row, Run
from evalcite.core.scale import Scale
from evalcite.reports.citation import cite_figure
from evalcite.runs import stored

CASES, EVERY, REPEATS = 220, 5, 2
METRICS = ("pass", "recall@5", "mrr", "citation")
STRATA = ("lookup", "acl", "tool")


def make_run(number: int) -> Run:
    chance = random.Random(number)
    rows = [
        Row(f"c{case:03}", {name: float(chance.random() < 0.85) for name in METRICS}, 0, STRATA[case % 3])
        for case in range(CASES)
    ]
    recipe = Recipe("offline", "0" * 64, {name: {"version": 1} for name in METRICS}, "model", "none", 42)
    labels, scales = Labels("offline", "none", "bench-1.0.0"), dict.fromkeys(METRICS, Scale())
    return Run(Record("20260830-0112", "2026-08-30T01:12:00Z", recipe, labels, str(number), scales), rows)


def history(commits: int) -> Iterator[bytes]:
    """The input of `git fast-import`."""
    for number in range(commits):
        files = {f"src/module{number % 200}.py": f"VALUE = {number}\n".encode()}
        if number % EVERY == 0:
            run = stored.encode(make_run(number // EVERY))
            files |= {f"results/offline/{name}": data for name, data in run.items()}
        yield f"commit refs/heads/main\ncommitter B <b@example.com> {1_700_000_000 + number} +0000\n".encode()
        yield b"data 6\nchange\n"
        yield from (
            b"M 644 inline %s\ndata %d\n%s\n" % (name.encode(), len(data), data)
            for name, data in files.items()
        )


def document(citations: int, runs: int, published: int) -> str:
    cited = [make_run(number * published // runs) for number in range(min(runs, published))]
    sentences, footnotes = [], {}
    for number in range(citations):
        turn, which = divmod(number, len(cited))
        metric, stratum = METRICS[turn % 4], (None, *STRATA)[turn // 4 % 4]
        citation = cite_figure(cited[which], metric, stratum=stratum, percent=True)
        sentences.append(f"On the offline track, {metric} is {citation.value}{citation.marker} in this run.")
        footnotes[citation.label] = citation.footnote
    return "\n\n".join([*sentences, *footnotes.values()]) + "\n"


def best(command: list[str], folder: Path) -> Cost:
    return min((measure(command, folder) for _ in range(REPEATS)), key=lambda cost: cost.cpu)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--commits", type=int, nargs="+", default=[5000, 10000, 20000])
    parser.add_argument("--citations", type=int, default=1000)
    parser.add_argument("--runs", type=int, nargs="+", default=[100, 1000], help="distinct runs cited")
    options = parser.parse_args()
    print("commits  runs cited  git log CPU (wall)  audit CPU (wall)  CPU ratio")
    for commits in options.commits:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            subprocess.run(["git", "init", "-q", "-b", "main"], cwd=folder, check=True)
            subprocess.run(
                ["git", "fast-import", "--quiet"], cwd=folder, input=b"".join(history(commits)), check=True
            )
            subprocess.run(["git", "checkout", "-q", "main"], cwd=folder, check=True)
            log = best(["git", "log", "--raw"], folder)
            for runs in (min(runs, commits // EVERY) for runs in options.runs):
                (folder / "report.md").write_text(
                    document(options.citations, runs, commits // EVERY), "utf-8"
                )
                command = [*EVALCITE, "audit", "report.md", "--strict", "--json"]
                checked = json.loads(subprocess.run(command, cwd=folder, capture_output=True).stdout)
                if checked["citations"] != options.citations or checked["findings"]:
                    raise SystemExit(f"the audit did not pass every citation: {checked['findings'][:3]}")
                audit = best(command, folder)
                print(
                    f"{commits:7}  {runs:10}  {log.cpu:8.2f} s ({log.wall:5.2f})  "
                    f"{audit.cpu:6.2f} s ({audit.wall:5.2f})  {audit.cpu / log.cpu:9.1f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
