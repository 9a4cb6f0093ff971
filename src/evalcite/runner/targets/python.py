"""`python:MODULE:FUNCTION`, called in a process of its own.

That keeps the system's imports, prints and crashes out of evalcite, and lets one command run two revisions.
"""

import asyncio
import itertools
import json
import logging
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from evalcite.core.errors import InputError, listing
from evalcite.params.track import Track
from evalcite.runner.targets.base import CallError
from evalcite.store import git, jsonio

log = logging.getLogger(__name__)

_WORKER = Path(__file__).with_name("python_worker.py")
_LONGEST_LINE = 256 * 2**20


class PythonTarget:
    def __init__(self, track: Track, root: Path) -> None:
        self._track, self._root = track, root
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
        self._numbers = itertools.count()
        self._process: asyncio.subprocess.Process | None = None

    async def open(self) -> None:
        _, module, function = self._track.target.split(":")
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", str(_WORKER), module, function, self._track.code),
            cwd=self._root,
            env=git.environment() | {"PYTHONHASHSEED": "0"},
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=_LONGEST_LINE,
        )
        self._listener = asyncio.create_task(self._listen(self._process))
        if problem := (await self._ask({"do": "load"})).get("message"):
            raise InputError(f"track `{self._track.name}` cannot load {self._track.target}: {problem}")

    async def call(self, case: Mapping[str, Any], run: Mapping[str, Any]) -> Any:
        answer = await self._ask({"do": "call", "case": case, "run": run})
        if "error" in answer:
            raise CallError(answer["error"], answer["message"])
        return answer["reply"]

    async def environment(self) -> Mapping[str, Any]:
        report = (await self._ask({"do": "report"}))["reply"]
        if outside := report.pop("outside"):
            log.warning(
                "track `%s` imports %s from outside `code: %s`, so a change there will go unnoticed.",
                *(self._track.name, listing(outside), self._track.code),
            )
        return dict(report)

    async def close(self) -> None:
        if self._process and self._process.stdin:
            self._process.stdin.close()
            if not (await asyncio.wait([self._listener], timeout=5))[0]:
                self._process.kill()
            await self._process.wait()

    async def _ask(self, request: dict[str, Any]) -> dict[str, Any]:
        if self._listener.done() or not (self._process and self._process.stdin):
            raise self._ended()
        number = next(self._numbers)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        self._process.stdin.write(jsonio.line({"id": number, **request}))
        try:
            return await self._waiting[number]
        finally:
            del self._waiting[number]

    async def _listen(self, process: asyncio.subprocess.Process) -> None:
        while process.stdout and (line := await process.stdout.readline()).endswith(b"\n"):
            answer = json.loads(line)
            if (future := self._waiting.get(answer["id"])) and not future.done():
                future.set_result(answer)
        for future in self._waiting.values():
            if not future.done():
                future.set_exception(self._ended())

    def _ended(self) -> InputError:
        return InputError(
            f"the process running {self._track.target} ended unexpectedly. See its output above."
        )


create = PythonTarget
