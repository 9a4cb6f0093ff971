"""How close the runner comes to the ideal rate against a service that answers in 200 ms.

    python benchmarks/throughput.py [--cases 6400]

The rate of the calls runs from the service's first request to its last reply. The rate of the stage is that
of the whole `evalcite stage run` process, with its start-up and the storing of its responses.
The service answers a little late, more so on a busy machine. That is shown, and counts against the runner.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from aiohttp import web
from harness import EVALCITE, Cost, at_least, measure, run, show
from workload import STAGES, make_project, serving

CONCURRENCY, DELAY = 64, 0.2
IDEAL, TARGET = CONCURRENCY / DELAY, 0.9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=6400)
    cases, calls = parser.parse_args().cases, []

    async def handle(request: web.Request) -> web.Response:
        arrived = time.perf_counter()
        await request.read()
        await asyncio.sleep(arrived + DELAY - time.perf_counter())
        calls.append((arrived, time.perf_counter()))
        return web.json_response({"text": "answer", "choices": [{"message": {"content": "answer"}}]})

    def stage(folder: Path, cases: int, target: str) -> Cost:
        make_project(folder, cases, {"target": target, "runner": {"concurrency": CONCURRENCY}})
        measure([*EVALCITE, *STAGES[0]], folder)
        calls.clear()
        return measure([*EVALCITE, *STAGES[1]], folder)

    print(f"{cases:,} cases at concurrency {CONCURRENCY}; the ideal is {IDEAL:.0f} a second")
    with tempfile.TemporaryDirectory() as name, serving(handle) as url:
        for kind in ("http", "openai"):
            stage(Path(name, f"{kind}-warm"), 1, f"{kind}:{url}")
            cost = stage(Path(name, kind), cases, f"{kind}:{url}")
            busy = calls[-1][1] - min(calls)[0]
            delay = statistics.fmean(end - start for start, end in calls)
            show(f"{kind}: stage run", cost, f"{cost.cpu / cases * 1000:.2f} ms of CPU a case")
            print(f"  calls {cases / busy:.0f}/s, whole stage {cases / cost.wall:.0f}/s; ", end="")
            print(
                f"{cost.wall - busy:.2f} s before and after the calls; the service took {delay * 1000:.1f} ms"
            )
            at_least("whole stage, of the ideal rate", cases / cost.wall / IDEAL, TARGET, ".1%")


if __name__ == "__main__":
    run(main)
