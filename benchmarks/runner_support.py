"""What the runner's benchmarks share: a throwaway project, a loopback service and a stopwatch."""

import asyncio
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

EVALCITE = [sys.executable, "-P", "-m", "evalcite"]
STAGES = [["freeze"], ["stage", "run", "bench"], ["stage", "score", "bench"]]
PYTHON_TRACK = {"target": "python:app.system:answer", "code": "app"}
# An installed package has its bytecode, so an editable one is allowed to write it.
UNSET = ("OPENAI_API_KEY", "PYTHONDONTWRITEBYTECODE")
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in UNSET}
ENVIRONMENT["DVC_NO_ANALYTICS"] = "1"


class Cost(NamedTuple):
    wall: float
    cpu: float
    """Of the process and all that it started."""
    megabytes: float
    """The peak of the largest of them."""


def measure(command: Sequence[str | Path], folder: Path) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    )
    with process.stderr:
        said = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command} exited with {process.returncode}:\n{said}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, megabytes)


def met(holds: bool) -> str:
    return "met" if holds else "MISSED"


def make_project(folder: Path, cases: int, track: dict[str, Any]) -> Path:
    """A project with one track, `bench`, in which case N passes on a reply that holds `answer N`."""
    lines = (
        json.dumps({"id": f"c{number:06}", "input": f"question {number}", "key_facts": [f"answer {number}"]})
        for number in range(cases)
    )
    setup = {"model": "bench", "prompt": "none", "seed": 1}
    files = {
        "suite/suite.yaml": "name: bench\nversion: 1.0.0\n",
        "suite/cases/all.jsonl": "\n".join(lines),
        "params.yaml": json.dumps(setup | {"tracks": {"bench": {"code": "prompts"} | track}, "live": {}}),
        "app/system.py": 'def answer(case, run):\n    return case["input"].replace("question", "answer")\n',
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    subprocess.run(["git", "init", "-q"], cwd=folder, check=True)
    return folder


@contextmanager
def serving(handle: Callable[[Any], Awaitable[Any]]) -> Iterator[str]:
    """The URL of a service on loopback, which runs in a thread of this process."""
    from aiohttp import web  # Not at the top: a child's peak memory starts from its parent's.

    loop = asyncio.new_event_loop()

    async def start() -> web.ServerRunner:
        runner = web.ServerRunner(web.Server(handle, handler_cancellation=True))
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner

    runner = loop.run_until_complete(start())
    threading.Thread(target=loop.run_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
