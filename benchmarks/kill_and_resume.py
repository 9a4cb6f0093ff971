"""Kill a run at seeded random points, resume it, and compare it with a run that was left alone.

    python benchmarks/kill_and_resume.py [--kills 50] [--without-dvc]

The command and its stage get SIGKILL. Half of the kills come at a random request. The rest come at a random
time, which also hits start-up, DVC's own work, scoring and publishing. The service counts the calls, and no
more may be repeated than were in flight, which is at most the concurrency.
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
from runner_support import ENVIRONMENT, EVALCITE, STAGES, make_project, measure, serving

CONCURRENCY = 8


class Service:
    """Right, wrong or broken by the call's seed, so that the run has retries and errors."""

    def __init__(self) -> None:
        self.calls: Counter[tuple[str, int, int]] = Counter()
        self.alarm_at, self.alarm = 0, threading.Event()

    async def handle(self, request: web.Request) -> web.Response:
        body = await request.json()
        case, run = body["case"], body["run"]
        self.calls[case["id"], run["repeat"], run["attempt"]] += 1
        if self.calls.total() == self.alarm_at:
            self.alarm.set()
        dice = random.Random(run["seed"])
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--without-dvc", action="store_true", help="kill `stage run`, at requests only")
    options, service = parser.parse_args(), Service()
    first, *rest = [[*EVALCITE, *words] for words in (STAGES[1:] if options.without_dvc else [["run"]])]

    def finish(folder: Path) -> tuple[float, bytes]:
        seconds = sum(measure(command, folder).wall for command in (first, *rest))
        return seconds, (folder / "results/bench/scores.csv").read_bytes()

    with tempfile.TemporaryDirectory() as name, serving(service.handle) as url:
        runner = {"concurrency": CONCURRENCY, "max_errors": 1}
        track = {"target": f"http:{url}", "repeats": 2, "retries": 1, "runner": runner}
        template = make_project(Path(name, "template"), 60, track)
        measure([*EVALCITE, "freeze" if options.without_dvc else "init"], template)
        seconds, expected = finish(shutil.copytree(template, Path(name, "whole")))
        needed, repeats, failures, seed = set(service.calls), [], 0, 0
        while len(repeats) < options.kills:
            dice, seed = random.Random(seed), seed + 1
            by_time = len(repeats) % 2 and not options.without_dvc
            service.calls.clear()
            service.alarm.clear()
            service.alarm_at = 0 if by_time else dice.randint(1, len(needed) - CONCURRENCY)
            folder = shutil.copytree(template, Path(name, str(seed)))
            if not kill(first, folder, service, dice.uniform(0, seconds) if by_time else 120):
                continue
            before, service.alarm_at = service.calls.total(), 0
            is_same = finish(folder)[1] == expected and set(service.calls) == needed
            repeats.append(service.calls.total() - len(needed))
            failures += not is_same or repeats[-1] > CONCURRENCY
            verdict = "same scores" if is_same else "DIFFERENT"
            print(
                f"seed {seed - 1:2}: killed after {before:3} calls, {repeats[-1]} repeated, {verdict}",
                flush=True,
            )
    print(
        f"{options.kills - failures} of {options.kills} resumed correctly. Of {len(needed)} calls, "
        f"at most {max(repeats)} were repeated, at concurrency {CONCURRENCY}."
    )
    raise SystemExit(bool(failures))


if __name__ == "__main__":
    main()
