"""Put the pending calls to the system, several at a time, and journal each attempt."""

import asyncio
import hashlib
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from evalcite.core.errors import CheckError
from evalcite.core.identity import canonical
from evalcite.core.inputs import present
from evalcite.core.language import worded
from evalcite.core.recipe import NONE
from evalcite.execution.basis import asked
from evalcite.execution.conversation import converse
from evalcite.execution.executor import Executor, LocalExecutor
from evalcite.execution.input_tracker import InputTracker
from evalcite.execution.journal import Journal
from evalcite.execution.pending import Pending
from evalcite.execution.progress import Progress, new_display
from evalcite.execution.responses import Key
from evalcite.execution.sender import Sender, any_whole
from evalcite.project.params.runner import LOCAL
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.project.targets.base import Data
from evalcite.runs.inputs import System, is_path
from evalcite.vcs.tree import WorkTree

_TICK = 0.1
_SECONDS_TO_DRAIN = 3


class Job(NamedTuple):
    track: Track
    suite: Suite
    tree: WorkTree
    """The project that holds the track's code."""
    system: System
    """As far as it is known before the run."""
    journal: Journal | None
    is_orphaned: Callable[[], bool]
    """True once the process that asked for the run is gone. The run then stops."""


def _derived_seed(seed: int | str, key: Key) -> int | None:
    """A call's own seed. It depends on nothing but these, so order and concurrency cannot move it."""
    if seed == NONE:
        return None
    return int.from_bytes(hashlib.sha256(canonical([seed, *key])).digest()[:4]) >> 1


def _executor(job: Job) -> Executor:
    if job.track.runner.executor == LOCAL:
        return LocalExecutor(job.track, job.tree.root, job.suite.corpus)
    from evalcite.execution.cluster import ClusterExecutor

    used = filter(is_path, present(job.system.inputs.files))
    return ClusterExecutor(job.track, job.tree.root, job.suite.corpus, used)


class Caller:
    def __init__(self, job: Job, pending: Pending, tracker: InputTracker) -> None:
        self._job, self._track, self._pending, self._tracker = job, job.track, pending, tracker
        self._attempts, self._waiting = pending.attempts, pending.waiting
        self._has_sessions = bool(job.track.environment) or job.suite.has_turns

    def run(self) -> Data:
        """Make the waiting calls, and return the system's environment."""
        try:
            return asyncio.run(self._collect())
        except asyncio.CancelledError:
            raise KeyboardInterrupt from None

    async def _collect(self) -> Data:
        executor = _executor(self._job)
        try:
            opening = asyncio.create_task(executor.open())
            await self._supervise({opening}, lambda: None)
            await self._make_calls(executor)
            return await executor.environment()
        finally:
            await executor.close()
            self._tracker.see(executor.events())

    async def _make_calls(self, executor: Executor) -> None:
        sender = Sender(self._track, executor, any_whole(self._attempts.values()))
        display, resumed, start = new_display(), self._pending.done, time.monotonic()

        def progress() -> Progress:
            counts = (
                self._pending.done,
                self._pending.total,
                len(self._pending.errors),
                sender.resends,
                resumed,
            )
            return Progress(self._track.title, *counts, time.monotonic() - start)

        count = min(self._track.runner.concurrency, len(self._waiting))
        try:
            workers = {asyncio.create_task(self._work(sender, executor)) for _ in range(count)}
            await self._supervise(workers, lambda: display.update(progress()))
        finally:
            display.end(progress())
        if self._pending.has_too_many_errors():
            raise self._too_many_errors()

    async def _supervise(self, tasks: set[asyncio.Task[None]], tick: Callable[[], None]) -> None:
        """Wait for the tasks. The first to fail stops them all."""
        running = tasks
        try:
            while running:
                if (
                    self._pending.has_too_many_errors()
                ):  # Calls in flight are paid for, so they get a moment to land.
                    await asyncio.wait(running, timeout=_SECONDS_TO_DRAIN)
                    return
                ended, running = await asyncio.wait(running, timeout=_TICK, return_when="FIRST_EXCEPTION")
                for task in ended:
                    task.result()
                if self._job.is_orphaned():
                    raise asyncio.CancelledError
                tick()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _work(self, sender: Sender, executor: Executor) -> None:
        while self._waiting and not self._pending.has_too_many_errors():
            case, key = self._waiting.popleft()
            ask = partial(converse, self._track, sender, executor) if self._has_sessions else sender.attempt
            attempt = await ask(case.question(), self._run_argument(key))
            attempt = self._attempts[key] = attempt._replace(asked=asked(case, self._track, key.repeat))
            self._tracker.check_once(lambda: self._see(executor))
            self._see(executor)
            if self._job.journal:
                self._job.journal.add(key, attempt)
            if following := self._pending.next_call(case, key):
                self._waiting.appendleft((case, following))

    def _see(self, executor: Executor) -> None:
        if events := executor.events():
            self._tracker.see(events)
            if self._job.journal:
                self._job.journal.add_events(events)

    def _run_argument(self, key: Key) -> Data:
        track = self._track
        return {
            "model": track.model,
            "prompt": track.prompt.text,
            "seed": _derived_seed(track.seed, key),
            "repeat": key.repeat,
            **({"replicate": track.replicate_of(key.repeat)} if track.sets_replicates else {}),
            "attempt": key.attempt,
            "sampling": track.sampling,
            "params": track.params,
        }

    def _too_many_errors(self) -> CheckError:
        errors, allowed, total = self._pending.errors, self._pending.allowed, self._pending.total
        examples = "".join(
            worded(
                f"\n  case {key.case}: {self._attempts[key].message}",
                f"\n  用例 {key.case}：{self._attempts[key].message}",
            )
            for key in errors[:3]
        )
        return CheckError(
            worded(
                f"track `{self._track.title}` stopped: `max_errors` allows {allowed} of {total} calls "
                f"to fail, and more did. Nothing was published.{examples}\n"
                f"Mend the system, or raise `runner.max_errors` in {self._track.file}.",
                f"轨道 `{self._track.title}` 已停止：`max_errors` 允许 {total} 次调用中有 {allowed} 次失败，"
                f"实际失败更多。未发布任何结果。{examples}\n请修复系统，或在 {self._track.file} 中调高 "
                "`runner.max_errors`。",
            )
        )
