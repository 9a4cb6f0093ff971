"""What a very long reply costs: reading is linear in its length, and a run's memory is bounded.

    python benchmarks/long_reply.py [--megabytes 30]

Reading is timed in this process, as the least CPU of three turns, on replies of 40,000 and 320,000
characters. Each is one piece said over and over, as by a model in a loop, and is put to every kind of answer.
Memory is the peak of the largest process of `evalcite run`, on a `python:` target that gives one long reply.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from harness import EVALCITE, at_most, measure, run, show
from workload import PYTHON_TRACK, make_project

SHORT, LONG, GROWTH, MEGABYTES = 40_000, 320_000, 2, 300
PROSE = {
    "English": "Returns take **7** days [1], and the answer is 1,250 for option B. ",
    "Chinese": "退货期限是７天[1]，运费为1，250元，答案是B。",
}
LOOPS = [
    *PROSE.values(),
    *("1", "1,", "1 + ", "A", "A, ", "a", " ", "\n", "*", "$", "(", "[", "[1]", "{", "\\", "万", "é"),
    *("<think>", "</think>", "<answer>", '"answer": [', "\\boxed{", "\\frac{", "Answer: ", "#### 1\n"),
]
CASE = {"key_facts": ["9 days"], "forbidden": ["111"], "answer": ["9", "C", "Lisbon"]}
METRICS = ["pass", "exact_match", "f1"]


def peak(folder: Path, name: str, text: str) -> None:
    """`text` is Python that makes the reply."""
    make_project(folder, 1, PYTHON_TRACK)
    suite = {
        "name": "bench",
        "version": "1.0.0",
        "metrics": METRICS,
        "scoring": {"refusal_markers": ["no idea"]},
    }
    (folder / "suite/suite.yaml").write_text(json.dumps(suite))
    (folder / "suite/cases/all.jsonl").write_text(json.dumps({"id": "long", "input": "?", **CASE}))
    (folder / "app/system.py").write_text(f"def answer(case, run):\n    return {text}\n", "utf-8")
    measure([*EVALCITE, "init"], folder)
    cost = measure([*EVALCITE, "run", "--json"], folder)
    figure = json.loads(cost.output)["tracks"]["bench"]["metrics"]["pass"]
    if (figure["value"], figure["errors"]) != (1, 0):
        raise SystemExit(f"the reply was not read to its end: {figure}")
    show(name, cost)
    at_most("peak MB", cost.megabytes, MEGABYTES, ".0f")


def seconds_to_read(text: str) -> float:
    from evalcite.scoring.case import Case
    from evalcite.scoring.examiner import Examiner
    from evalcite.scoring.metrics import built_in
    from evalcite.scoring.response import Response
    from evalcite.scoring.rules import Rules

    examiner = Examiner({name: built_in(name, Rules()) for name in METRICS}, Rules(), ())
    turns = []
    for _ in range(3):
        start = time.process_time()
        examiner.score(Case("long", "?", **CASE), Response(text))
        turns.append(time.process_time() - start)
    return min(turns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--megabytes", type=int, default=30)
    size = parser.parse_args().megabytes
    with tempfile.TemporaryDirectory() as folder:
        for name, piece in PROSE.items():
            body = f"{piece!r} * {size * 10**6 // len(piece.encode())}"
            for kind, end in (("reply", ""), ("reasoning", "</think>")):
                text = f"{body} + '{end} It takes 9 days. The answer is 9.'"
                peak(Path(folder, name + kind), f"a run on {size} MB of {name} {kind}", text)
    times = {
        piece: [seconds_to_read(piece * (length // len(piece))) for length in (SHORT, LONG)]
        for piece in LOOPS
    }
    growth = {piece: long / short / (LONG / SHORT) for piece, (short, long) in times.items()}
    slowest, steepest = max(times, key=lambda piece: times[piece][1]), max(growth, key=growth.get)
    print(
        f"  slowest of {len(LOOPS)} loops: {slowest!r}, {times[slowest][1] / LONG * 1e6:.1f} µs a character"
    )
    at_most(f"worst growth in time a character, on {steepest!r}", growth[steepest], GROWTH)


if __name__ == "__main__":
    run(main)
