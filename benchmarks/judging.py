"""How close judging comes to the ideal rate against a judge that answers in 200 ms.

    python benchmarks/judging.py [--cases 6400]

The responses are stored first. Then the suite gains a judged metric, and the whole `evalcite stage run`
process is timed: start-up, reading the responses, filling the rubric, the calls, and storing the verdicts.
"""

import argparse
import asyncio
import json
import tempfile
import time
from pathlib import Path

from aiohttp import web
from harness import EVALCITE, at_least, at_most, measure, run, show
from workload import PYTHON_TRACK, STAGES, make_project, serving

from evalcite.features.init.content import rubric

CONCURRENCY, DELAY = 64, 0.2
IDEAL, TARGET = CONCURRENCY / DELAY, 0.9
VERDICT = json.dumps({"reason": "The reply speaks to the question that was asked.", "score": 1})


def add_judge(folder: Path, url: str) -> None:
    judge = {"target": f"openai:{url}", "model": "judge", "rubric": "suite/rubric.txt"}
    metric = {"name": "relevant", "judge": judge | {"runner": {"concurrency": CONCURRENCY}}}
    (folder / "suite/rubric.txt").write_text(rubric("relevance")[1], encoding="utf-8")
    (folder / "suite/suite.yaml").write_text(
        json.dumps({"name": "bench", "version": "2", "metrics": [metric]})
    )
    measure([*EVALCITE, *STAGES[0]], folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=6400)
    cases, calls = parser.parse_args().cases, []

    async def handle(request: web.Request) -> web.Response:
        arrived = time.perf_counter()
        await request.read()
        await asyncio.sleep(arrived + DELAY - time.perf_counter())
        calls.append((arrived, time.perf_counter()))
        return web.json_response({"model": "judge-1", "choices": [{"message": {"content": VERDICT}}]})

    print(f"{cases:,} replies at concurrency {CONCURRENCY}; the ideal is {IDEAL:.0f} a second")
    with tempfile.TemporaryDirectory() as name, serving(handle) as url:
        folder = make_project(Path(name), cases, PYTHON_TRACK)
        for stage in STAGES[:2]:
            measure([*EVALCITE, *stage], folder)
        add_judge(folder, url)
        cost = measure([*EVALCITE, *STAGES[1]], folder)
        made, busy = len(calls), calls[-1][1] - min(calls)[0]
        show("stage run", cost, f"{cost.cpu / made * 1000:.2f} ms of CPU a verdict")
        print(f"  {made:,} calls at {made / busy:.0f}/s, whole stage {cases / cost.wall:.0f}/s")
        at_least("verdicts asked for", made, cases, "d")
        at_least("whole stage, of the ideal rate", cases / cost.wall / IDEAL, TARGET, ".1%")
        show("stage score", measure([*EVALCITE, *STAGES[2]], folder), "")
        measure([*EVALCITE, *STAGES[1]], folder)
        at_most("calls when it is scored, and run again", len(calls) - made, 0, "d")


if __name__ == "__main__":
    run(main)
