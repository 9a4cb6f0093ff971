"""Call a `python:` target in a process of its own.

That keeps the system's imports, prints and crashes out of evalcite, and lets one command run two revisions.
Calls share the process, so the system is loaded once. The price is that one call can stall or crash the
others. A call that may have failed for another's fault is therefore made again alone, and that result counts.
So is a conversation, from its first turn.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from evalcite.processes.watch.watching import ChildWatch
from evalcite.project.params.track import Track
from evalcite.project.targets.base import INTERRUPTED, Data, Stopwatch, Target, TransportError
from evalcite.project.targets.local.worker_process import DisturbedError, WorkerProcess


class _Session(NamedTuple):
    process: WorkerProcess
    """The one that may remember its earlier turns."""
    is_alone: bool
    lock: AsyncExitStack


class PythonTarget(Target):
    watch: ChildWatch
    loads = "function"

    def __init__(self, track: Track, root: Path) -> None:
        self._track, self._root, self.watch = track, root, ChildWatch(root)
        self._process: WorkerProcess | None = None
        self._lock, self._starting = _SharedLock(), asyncio.Lock()
        self._sessions: dict[str, _Session] = {}
        self._disturbed: set[tuple[Any, ...]] = set()

    async def open(self) -> None:
        await self._running()

    async def call(self, case: Data, run: Data, timer: Stopwatch) -> Any:
        if "session" in run:
            attempt = (case["id"], run["repeat"], run["attempt"])
            if run["session"] not in self._sessions:
                self._sessions[run["session"]] = await self._begin(attempt in self._disturbed)
            try:
                return await self._call_in_session(self._sessions[run["session"]], case, run, timer)
            except TransportError:
                self._disturbed.add(attempt)
                raise
        if self._track.runner.concurrency == 1:
            return await (await self._running()).call(case, run, timer, alone=True)
        async with self._lock.shared():
            try:
                return await (await self._running()).call(case, run, timer, alone=False)
            except DisturbedError:
                timer.resends += 1
        async with self._lock.exclusive():
            await (await self._running()).end_unless_quiet()
            return await (await self._running()).call(case, run, timer, alone=True)

    async def end(self, session: str) -> None:
        if ended := self._sessions.pop(session, None):
            await ended.lock.aclose()

    async def environment(self) -> Data:
        return await (await self._running()).report()

    async def close(self) -> None:
        if self._process:
            await self._process.close()

    async def _begin(self, was_disturbed: bool) -> _Session:
        async with AsyncExitStack() as lock:
            await lock.enter_async_context(self._lock.exclusive() if was_disturbed else self._lock.shared())
            if was_disturbed:
                await (await self._running()).end_unless_quiet()
            is_alone = was_disturbed or self._track.runner.concurrency == 1
            return _Session(await self._running(), is_alone, lock.pop_all())

    async def _call_in_session(self, session: _Session, case: Data, run: Data, timer: Stopwatch) -> Any:
        if not session.process.has_ended:
            with suppress(DisturbedError):
                return await session.process.call(case, run, timer, alone=session.is_alone)
        raise TransportError(INTERRUPTED, "the process that held the conversation was stalled or ended")

    async def _running(self) -> WorkerProcess:
        if self._process and not self._process.has_ended:
            return self._process
        async with self._starting:
            if not self._process or self._process.has_ended:
                await self.close()
                self._process = await WorkerProcess.start(self._track, self._root, self.watch, self.loads)
            return self._process


class _SharedLock:
    """Many hold it together, or one alone. Waiting for `exclusive` keeps newcomers out, so none starves."""

    def __init__(self) -> None:
        self._entry, self._unshared = asyncio.Lock(), asyncio.Event()
        self._sharers = 0

    @asynccontextmanager
    async def shared(self) -> AsyncIterator[None]:
        async with self._entry:
            self._sharers += 1
        try:
            yield
        finally:
            self._sharers -= 1
            if not self._sharers:
                self._unshared.set()

    @asynccontextmanager
    async def exclusive(self) -> AsyncIterator[None]:
        async with self._entry:
            while self._sharers:
                self._unshared.clear()
                await self._unshared.wait()
            yield
