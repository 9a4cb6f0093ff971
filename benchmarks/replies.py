"""What it costs to read replies from a large run, beside `show`, and to mark the words in which two differ.

    python benchmarks/replies.py [--cases 100000]

Each reply has 1,000 characters of reasoning, and one case in ten breaks between the two runs. Commands and
the first page are whole processes, each the median of three. Later steps are timed in a process that has
shown the first page, as a viewer has.
"""

import argparse
import json
import random
import sys
import tempfile
import time
from pathlib import Path

from harness import EVALCITE, at_most, measure, medians, run, show
from workload import PYTHON_TRACK, make_project

MOST_MEGABYTES, MOST_SHOWS, MOST_SECONDS_TO_MARK = 500, 2, 3
SYSTEM = """
def answer(case, run):
    text = {} case["input"].replace("question", "answer") + " it is"
    return dict(text=text, reasoning=" lorem 文字" * 110)
"""
OPENING = """
import json, time
from pathlib import Path
from evalcite.features.cases.casebook import Casebook
from evalcite.features.cases.listing import CaseList
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WorkTree
cases = CaseList(*(Casebook.at(resolve(WorkTree(Path.cwd()), side), "bench") for side in {sides}))
assert cases.page().cases[0].question
"""
LATER = """
def timed(step):
    start = time.process_time()
    assert step()
    return time.process_time() - start
print(json.dumps({
    "a page of those that broke": timed(lambda: cases.page(kind="broke", offset=50).cases),
    "a case": timed(lambda: cases.base.case("c000777").telling.text),
    "a search of all replies": timed(lambda: cases.page(text="answer 777 it").total == 1),
}))
"""


def two_runs(folder: Path, cases: int) -> None:
    make_project(folder, cases, PYTHON_TRACK)
    measure([*EVALCITE, "init"], folder)
    for breaking in ("", '"no" if case["id"][-1] == "0" else'):
        measure(["git", "add", "-A"], folder)
        measure(["git", "commit", "-qm", "base"], folder)
        (folder / "app/system.py").write_text(SYSTEM.format(breaking), encoding="utf-8")
        measure([*EVALCITE, "run"], folder)


def reading(folder: Path) -> None:
    commands = {
        "show": [*EVALCITE, "show"],
        "show --case": [*EVALCITE, "show", "--case", "c000777"],
        "diff": [*EVALCITE, "diff"],
        "diff --case": [*EVALCITE, "diff", "--case", "c000770"],
        "first page": [sys.executable, "-c", OPENING.format(sides=["workspace"])],
        "two runs, paged and searched": [
            sys.executable,
            "-c",
            OPENING.format(sides=["workspace", "HEAD"]) + LATER,
        ],
    }
    costs = dict(zip(commands, medians(list(commands.values()), folder, 3), strict=True))
    for name, cost in costs.items():
        show(name, cost, f"{cost.megabytes:.0f} MB")
    for name, seconds in json.loads(costs["two runs, paged and searched"].output).items():
        print(f"    {name}: {seconds:.3f} s CPU")
    at_most(
        "CPU of the first page over that of `show`",
        costs["first page"].cpu / costs["show"].cpu,
        MOST_SHOWS,
        ".2f",
    )
    at_most("peak MB", max(cost.megabytes for cost in costs.values()), MOST_MEGABYTES, ".0f")


def marking() -> None:
    from evalcite.features.cases.word_diff import word_diff

    chance, slowest = random.Random(1), 0.0
    vocabularies = {
        "English": [f"word{number} " for number in range(2000)] + [". "] * 100,
        "Chinese": [chr(0x4E00 + number) for number in range(2000)] + ["。"] * 100,
        "a loop": ["a ", "b "],
    }
    for words in vocabularies.values():
        for length in (1000, 14_000, 100_000, 500_000):
            base, unrelated = (chance.choices(words, k=length) for _ in range(2))
            edited = [chance.choice(words) if chance.random() < 0.02 else word for word in base]
            for head in (edited, unrelated):
                start = time.process_time()
                word_diff("".join(base), "".join(head))
                slowest = max(slowest, time.process_time() - start)
    at_most(
        "most CPU seconds to mark two replies of up to 500,000 words", slowest, MOST_SECONDS_TO_MARK, ".2f"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=100_000)
    with tempfile.TemporaryDirectory() as folder:
        two_runs(Path(folder), parser.parse_args().cases)
        reading(Path(folder))
    marking()


if __name__ == "__main__":
    run(main)
