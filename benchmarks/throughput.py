"""How close the runner comes to the ideal rate against a service that answers in 200 ms.

    python benchmarks/throughput.py [--cases 6400]

The rate of the calls runs from the service's first request to its last reply. The rate of the stage is that
of the whole `evalcite stage run` process, with its start-up and the storing of its responses.
"""

import argparse
import asyncio
import tempfile
import time
from pathlib import Path

from aiohttp import web
from runner_support import EVALCITE, STAGES, make_project, measure, met, serving

CONCURRENCY, DELAY = 64, 0.2
IDEAL, TARGET = CONCURRENCY / DELAY, 0.9


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--cases", type=int, default=6400)
    cases, moments = parser.parse_args().cases, []

    async def handle(request: web.Request) -> web.Response:
        moments.append(time.perf_counter())
        await request.read()
        await asyncio.sleep(DELAY)
        moments.append(time.perf_counter())
        return web.json_response({"text": "answer", "choices": [{"message": {"content": "answer"}}]})

    print(f"{cases} cases at concurrency {CONCURRENCY}; the ideal is {IDEAL:.0f} a second")
    with tempfile.TemporaryDirectory() as name, serving(handle) as url:
        for kind in ("http", "openai"):
            track = {"target": f"{kind}:{url}", "runner": {"concurrency": CONCURRENCY}}
            folder = make_project(Path(name, kind), cases, track)
            measure([*EVALCITE, *STAGES[0]], folder)
            moments.clear()
            cost = measure([*EVALCITE, *STAGES[1]], folder)
            calls, stage = cases / (moments[-1] - moments[0]), cases / cost.wall
            print(
                f"{kind:7} calls {calls:.0f}/s ({calls / IDEAL:.1%}), whole stage {stage:.0f}/s "
                f"({stage / IDEAL:.1%}), {cost.cpu / cases * 1000:.2f} ms of CPU a case. "
                f"Target {TARGET:.0%} for the stage: {met(stage / IDEAL >= TARGET)}"
            )


if __name__ == "__main__":
    main()
