"""`table` against `show`, on many models: python benchmarks/table_speed.py [--models 30] [--cases 10000]

The models are tracks of one kind, which pass or fail cases in ten strata. Their rates are half a point apart,
so that most pairs are close. The commands take turns, and each figure is the median CPU time of a process.
"""

import argparse
import random
import tempfile
from pathlib import Path
from statistics import median

from harness import EVALCITE, at_most, measure, run

from evalcite.core.recipe import Recipe
from evalcite.core.run import Labels, Record, Row, Run
from evalcite.core.scale import Scale
from evalcite.runs.publish import publish
from evalcite.vcs.tree import WorkTree

MOST_TIMES = 3
TABLE = ("table", "--metric", "pass")
COMMANDS = (("show",), TABLE, (*TABLE, "-o", "table.md"))


def make_project(folder: Path, models: int, cases: int, group: int = 1) -> None:
    measure(["git", "init", "-q"], folder)
    rng = random.Random(0)
    for number in range(models):
        name, rate = f"model-{number}", 0.85 - number / 200
        rows = [
            Row(
                f"c{case:06}",
                {"pass": float(rng.random() < rate)},
                stratum=f"s{case // group % 10}",
                group=f"g{case // group}" * (group > 1),
            )
            for case in range(cases)
        ]
        recipe = Recipe("qa", "0" * 64, {"pass": {}}, name, "none", "none")
        labels = Labels(name, "none", "qa")
        record = Record("20260301", "2026-03-01T12:00:00Z", recipe, labels, "none", {"pass": Scale()})
        publish(WorkTree(folder), Run(record, rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--models", type=int, default=30)
    parser.add_argument("--cases", type=int, default=10_000)
    parser.add_argument("--group", type=int, default=1, help="How many cases share a group.")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        make_project(Path(folder), options.models, options.cases, options.group)
        turns = []
        for _ in range(options.rounds):
            measure(["git", "clean", "-qfd", "results/_cited"], Path(folder))
            turns.append([measure([*EVALCITE, *words], Path(folder)).cpu for words in COMMANDS])
    shown, *tabled = map(median, zip(*turns, strict=True))
    print(f"  show: {shown:.2f} s CPU")
    for words, seconds in zip(COMMANDS[1:], tabled, strict=True):
        at_most(f"{' '.join(words)}: {seconds:.2f} s CPU, times as long", seconds / shown, MOST_TIMES)


if __name__ == "__main__":
    run(main)
