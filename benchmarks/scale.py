"""Time and peak memory of each command as the suite grows, with a Python target that does nothing.

    python benchmarks/scale.py [--cases 1000 10000 100000]

Each is a whole process. `diff` compares two runs in which one case in ten has changed its verdict. Growth is
the CPU time at one size over that at the one before, per case: above 1 it is faster than the input.
"""

import argparse
import tempfile
from itertools import pairwise
from pathlib import Path

from harness import EVALCITE, Cost, at_most, measure, run, show
from workload import PYTHON_TRACK, STAGES, make_project

MOST_MEGABYTES = 500
MOST_GROWTH = 1.25
"""Sorting and the processor's caches account for a little."""


def costs(folder: Path, cases: int) -> dict[str, Cost]:
    def evalcite(*words: str) -> Cost:
        return measure([*EVALCITE, *words], folder)

    make_project(folder, cases, PYTHON_TRACK)
    found = {name: evalcite(*words) for name, words in zip(("freeze", "run", "score"), STAGES, strict=True)}
    found["show"] = evalcite("show")
    (folder / ".gitignore").write_text("__pycache__/\n/results/*/*.jsonl\n")
    measure(["git", "add", "-A"], folder)
    measure(["git", "commit", "-qm", "base"], folder)
    system = folder / "app/system.py"
    system.write_text(system.read_text().replace("return", 'return "no" if case["id"][-1] == "0" else'))
    for words in STAGES[1:]:
        evalcite(*words)
    return found | {"diff": evalcite("diff")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, nargs="+", default=[1000, 10_000, 100_000])
    sizes = sorted(parser.parse_args().cases)
    with tempfile.TemporaryDirectory() as folder:
        costs(Path(folder, "warm-up"), 10)
        found = {cases: costs(Path(folder, str(cases)), cases) for cases in sizes}
    for name in found[sizes[0]]:
        print(name)
        its = {cases: found[cases][name] for cases in sizes}
        for cases, cost in its.items():
            show(f"{cases:,} cases", cost, f"{cost.megabytes:.0f} MB")
        at_most("peak MB", max(cost.megabytes for cost in its.values()), MOST_MEGABYTES, ".0f")
        for small, large in pairwise(sizes):
            growth = its[large].cpu / its[small].cpu * small / large
            at_most(f"growth from {small:,} to {large:,} cases", growth, MOST_GROWTH, ".2f")


if __name__ == "__main__":
    run(main)
