"""What the runner's benchmarks work on: a throwaway project and a loopback service."""

import asyncio
import json
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness import measure

STAGES = [["freeze"], ["stage", "run", "bench"], ["stage", "score", "bench"]]
PYTHON_TRACK = {"target": "python:app.system:answer", "code": "app"}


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
    measure(["git", "init", "-q"], folder)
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
