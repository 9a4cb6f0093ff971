"""Kill a run at seeded random points, resume it, and compare it with a run that was left alone.

    python benchmarks/kill_and_resume.py [--kills 50]

Three kills in four hit `evalcite stage run` at a random request. The fourth hits `evalcite run` and its stage
at a random time, which also finds start-up, DVC's own work, scoring and publishing. All are SIGKILL. The
service counts the calls, and no more may be repeated than were in flight, which is at most the concurrency.
"""

import argparse
import asyncio
import os
import random
import shutil
import signal
import subprocess
import tempfile
import threading
from collections import Counter
from contextlib import suppress
from pathlib import Path

from aiohttp import web
from harness import ENVIRONMENT, EVALCITE, at_least, measure, run
from workload import STAGES, make_project, serving

CONCURRENCY = 8


class Service:
    """Right, wrong or broken by the call's seed, so that the run has retries and errors."""

    def __init__(self) -> None:
        self.calls: Counter[tuple[str, int, int]] = Counter()
        self.alarm_at, self.alarm = 0, threading.Event()

    async def handle(self, request: web.Request) -> web.Response:
        body = await request.json()
        case, call = body["case"], body["run"]
        self.calls[case["id"], call["repeat"], call["attempt"]] += 1
        if self.calls.total() == self.alarm_at:
            self.alarm.set()
        dice = random.Random(call["seed"])
        await asyncio.sleep(dice.uniform(0, 0.02))
        if dice.random() < 0.05:
            return web.Response(status=400)
        return web.json_response(case["input"].replace("question", "answer") if dice.random() < 0.6 else "no")


def kill(command: list[str], folder: Path, service: Service, seconds: float) -> bool:
    """Whether it was still running when the alarm or the time came."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, start_new_session=True, **quiet)
    service.alarm.wait(seconds)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    return process.wait() == -signal.SIGKILL


def finish(commands: list[list[str]], folder: Path) -> tuple[float, bytes]:
    seconds = sum(measure([*EVALCITE, *words], folder).wall for words in commands)
    return seconds, (folder / "results/bench/scores.csv").read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=50)
    kills, service = parser.parse_args().kills, Service()
    with tempfile.TemporaryDirectory() as name, serving(service.handle) as url:
        runner = {"concurrency": CONCURRENCY, "max_errors": 1}
        track = {"target": f"http:{url}", "repeats": 2, "retries": 1, "runner": runner}
        template = make_project(Path(name, "template"), 60, track)
        for command in ("init", "freeze"):
            measure([*EVALCITE, command], template)
        seconds, expected = finish([["run"]], shutil.copytree(template, Path(name, "whole")))
        needed, repeats, failures, seed = set(service.calls), [], 0, 0
        while len(repeats) < kills:
            dice, seed = random.Random(seed), seed + 1
            by_time = len(repeats) % 4 == 3
            commands = [["run"]] if by_time else STAGES[1:]
            service.calls.clear()
            service.alarm.clear()
            service.alarm_at = 0 if by_time else dice.randint(1, len(needed) - CONCURRENCY)
            folder = shutil.copytree(template, Path(name, str(seed)))
            if not kill(
                [*EVALCITE, *commands[0]], folder, service, dice.uniform(0, seconds) if by_time else 120
            ):
                continue
            before, service.alarm_at = service.calls.total(), 0
            is_same = finish(commands, folder)[1] == expected and set(service.calls) == needed
            repeats.append(service.calls.total() - len(needed))
            failures += not is_same or repeats[-1] > CONCURRENCY
            print(
                f"seed {seed - 1:2}: {commands[0][0]:5} killed after {before:3} calls, "
                f"{repeats[-1]} repeated, {'same scores' if is_same else 'DIFFERENT'}",
                flush=True,
            )
    print(f"Of {len(needed)} calls, at most {max(repeats)} were repeated, at concurrency {CONCURRENCY}")
    at_least("resumed correctly", kills - failures, kills, "d")


if __name__ == "__main__":
    run(main)
