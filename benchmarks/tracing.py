"""How long `evalcite trace` takes beside a script that only parses and flattens the result files.

    python benchmarks/tracing.py [--values 150000 1500000] [--files 2000] [--commits 1000]

Each result file holds one model's scores on several tasks, and each commit rewrites one of them. Ten
documents quote 600 numbers at three digits, in tables and in prose. One row in ten is of a replaced version.
"""

import argparse
import json
import random
import sys
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

from harness import EVALCITE, at_least, at_most, fast_import, measure, medians, run, show

METRICS = ("accuracy", "precision", "recall", "f1", "auc")
DOCUMENTS, ROWS, ROUNDS = 10, 10, 3
MOST_TIMES_FLATTENING, MOST_MEGABYTES, USUAL_VALUES = 10, 1024, 150_000

FLATTEN = """
import glob, json
def flat(node, key):
    if isinstance(node, dict):
        for name, item in node.items():
            yield from flat(item, f"{key}/{name}")
    else:
        yield key, node
values = {path: dict(flat(json.load(open(path)), "")) for path in glob.glob("results/*/*.json")}
"""


def scores(model: int, version: int, tasks: int) -> dict:
    chance = random.Random(f"{model} {version}")
    return {f"task{task}": {name: chance.uniform(0.3, 0.99) for name in METRICS} for task in range(tasks)}


def result_file(model: int, version: int, tasks: int) -> tuple[str, bytes]:
    content = {"model": f"model-{model}", "results": scores(model, version, tasks)}
    return f"results/group{model % 20}/model-{model}.json", json.dumps(content, indent=1).encode()


def document(number: int, rewritten: int, tasks: int) -> bytes:
    """Its first row is stale."""
    models = [(number * ROWS + row) * 7 for row in range(ROWS)]
    rows = {
        model: scores(model, int(at > 0 and model < rewritten), tasks)[f"task{number}"]
        for at, model in enumerate(models)
    }
    lines = [f"# Results on task{number}", "", f"| Model | {' | '.join(METRICS)} |", "|---" * 6 + "|"]
    lines += [
        f"| model-{model} | {' | '.join(f'{row[name]:.3f}' for name in METRICS)} |"
        for model, row in rows.items()
    ]
    lines += [
        f"\nOn task{number}, model-{model} has an accuracy of {row['accuracy']:.1%} "
        f"and a recall of {row['recall']:.1%}."
        for model, row in list(rows.items())[1:6]
    ]
    return "\n".join(lines).encode() + b"\n"


def race(folder: Path, values: int, files: int, commits: int) -> float:
    tasks = values // files // len(METRICS)
    first = dict(result_file(model, 0, tasks) for model in range(files))
    first |= {f"docs/task{number}.md": document(number, commits - 1, tasks) for number in range(DOCUMENTS)}
    first["params.yaml"] = b"audit: {severity: {stale-number: warning}}\n"
    measure(["git", "init", "-q", "-b", "main"], folder)
    fast_import(folder, [first, *(dict([result_file(model, 1, tasks)]) for model in range(commits - 1))])
    del first
    flatten, trace = medians(
        [[sys.executable, "-c", FLATTEN], [*EVALCITE, "trace", "--json"]], folder, ROUNDS
    )
    found = Counter(number["status"] for number in json.loads(trace.output)["numbers"])
    show("parse and flatten", flatten)
    show("evalcite trace", trace, f"{trace.megabytes:.0f} MB, {dict(found)}")
    at_most("times the wall time of flattening", trace.wall / flatten.wall, MOST_TIMES_FLATTENING)
    if values <= USUAL_VALUES:
        at_least("stale numbers found", found["stale"], DOCUMENTS * len(METRICS), "d")
        at_most("megabytes", trace.megabytes, MOST_MEGABYTES, ".0f")
    return trace.wall


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--values", type=int, nargs="+", default=[150_000, 1_500_000])
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument("--commits", type=int, default=1000)
    options, seconds = parser.parse_args(), {}
    for values in sorted(options.values):
        print(f"{values:,} values in {options.files:,} files, {options.commits:,} commits")
        with tempfile.TemporaryDirectory() as name:
            seconds[values] = race(Path(name), values, options.files, options.commits)
    for small, large in pairwise(seconds):
        at_most(f"growth from {small:,} to {large:,} values", seconds[large] / seconds[small], large / small)


if __name__ == "__main__":
    run(main)
