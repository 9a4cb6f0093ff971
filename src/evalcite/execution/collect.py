"""Put every case to the system, with repeats and retries."""

import asyncio
import hashlib
import logging
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from evalcite import files
from evalcite.core.clock import now
from evalcite.core.errors import CheckError, EvalciteError
from evalcite.core.identity import canonical
from evalcite.core.inputs import present
from evalcite.core.recipe import NONE
from evalcite.execution import words
from evalcite.execution.cautions import log_cautions
from evalcite.execution.conversation import converse
from evalcite.execution.executor import Executor, LocalExecutor
from evalcite.execution.input_tracker import InputTracker
from evalcite.execution.journal import Journal
from evalcite.execution.plan import make_plan
from evalcite.execution.progress import Progress, new_display
from evalcite.execution.responses import Attempt, Key, Responses
from evalcite.execution.sender import Sender, any_whole, lacks_end_mark
from evalcite.project.params.runner import LOCAL
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.project.targets.base import Data, MismatchError
from evalcite.runs.inputs import System, is_path
from evalcite.scoring.case import Case
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)

_TICK = 0.1
_SECONDS_TO_DRAIN = 3


@dataclass(frozen=True)
class Job:
    track: Track
    suite: Suite
    tree: WorkTree
    """The project that holds the track's code."""
    system: System
    """As far as it is known before the run."""
    journal: Journal | None
    is_orphaned: Callable[[], bool]
    """True once the process that asked for the run is gone. The run then stops."""


def collect(job: Job, earlier: Responses | None = None) -> Responses:
    """Make the job's calls, except those that `earlier` or the job's journal has answered."""
    journal, tracker = job.journal, InputTracker(job.tree, job.track, job.system, adds=bool(earlier))
    if journal and not tracker.resume(journal.events()):
        log.info(words.NOT_RESUMING(track=job.track.name))
        journal.remove()
    resumed = journal.read() if journal else None
    attempts = {**(earlier.attempts if earlier else {}), **(resumed.attempts if resumed else {})}
    started = next((known.time for known in (resumed, earlier) if known), now())
    collector = _Collector(job, attempts, tracker)
    if collector.has_too_many_errors():  # It was killed as it failed, or `max_errors` has been lowered.
        attempts = {key: attempt for key, attempt in attempts.items() if attempt.response}
        collector = _Collector(job, attempts, tracker)
        if journal:
            journal.forget_errors()
    if earlier and not collector.waiting and not resumed:
        return replace(earlier, plan=make_plan(job.system, job.track, job.suite.manifest))
    if journal:
        journal.begin(started)
        journal.add_events(tracker.named)
    if journal and resumed:
        counts = {"done": collector.done, "total": collector.total}
        log.info(
            words.RESUMING(track=job.track.name, time=started, journal=files.shown(journal.path), **counts)
        )
    try:
        environment = collector.run()
        if _forget_cut_streams(attempts):
            _Collector(job, attempts, tracker).run()
        system = tracker.system()
    except (EvalciteError, KeyboardInterrupt) as error:
        if journal:
            _leave_journal(journal, job.track, error, any(attempt.response for attempt in attempts.values()))
        raise
    finally:
        if journal:
            journal.close()
    log_cautions(job.track, [attempt.response for attempt in attempts.values() if attempt.response])
    plan = make_plan(system, job.track, job.suite.manifest)
    return Responses(plan, started, earlier.environment if earlier else environment, attempts, system.inputs)


def _derived_seed(seed: int | str, key: Key) -> int | None:
    """A call's own seed. It depends on nothing but these, so order and concurrency cannot move it."""
    if seed == NONE:
        return None
    return int.from_bytes(hashlib.sha256(canonical([seed, *key])).digest()[:4]) >> 1


def _forget_cut_streams(attempts: dict[Key, Attempt]) -> bool:
    """Drop the streams without an end mark that were accepted before the service showed that it has one."""
    unmarked = [key for key, attempt in attempts.items() if lacks_end_mark(attempt)]
    cut = unmarked if any_whole(attempts.values()) else []
    for key in cut:
        del attempts[key]
    return bool(cut)


def _leave_journal(journal: Journal, track: Track, cause: BaseException, has_responses: bool) -> None:
    if isinstance(cause, EvalciteError):  # What stopped the run may also have caused its errors.
        journal.forget_errors()
        if not has_responses or isinstance(cause, MismatchError):
            journal.remove()
    if has_responses and journal.exists():
        log.info(words.RESUMABLE(track=track.name))


def _executor(job: Job) -> Executor:
    if job.track.runner.executor == LOCAL:
        return LocalExecutor(job.track, job.tree.root, job.suite.corpus)
    from evalcite.execution.cluster import ClusterExecutor

    used = filter(is_path, present(job.system.inputs.files))
    return ClusterExecutor(job.track, job.tree.root, job.suite.corpus, used)


class _Collector:
    def __init__(self, job: Job, attempts: dict[Key, Attempt], tracker: InputTracker) -> None:
        self._job, self._track, self._attempts, self._tracker = job, job.track, attempts, tracker
        self._errors: list[Key] = []
        self._has_sessions = bool(job.track.environment) or job.suite.has_turns
        self.total, self.done = len(job.suite.cases) * job.track.rows_per_case, 0
        self._allowed = job.track.runner.errors_allowed(self.total)
        self.waiting = deque(
            (case, key)
            for case in job.suite.cases
            for repeat in range(job.track.rows_per_case)
            if (key := self._next_call(case, Key(case.id, repeat, 0)))
        )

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
        display, resumed, start = new_display(), self.done, time.monotonic()

        def progress() -> Progress:
            counts = (self.done, self.total, len(self._errors), sender.resends, resumed)
            return Progress(self._track.name, *counts, time.monotonic() - start)

        count = min(self._track.runner.concurrency, len(self.waiting))
        try:
            workers = {asyncio.create_task(self._work(sender, executor)) for _ in range(count)}
            await self._supervise(workers, lambda: display.update(progress()))
        finally:
            display.end(progress())
        if self.has_too_many_errors():
            raise self._too_many_errors()

    async def _supervise(self, tasks: set[asyncio.Task[None]], tick: Callable[[], None]) -> None:
        """Wait for the tasks. The first to fail stops them all."""
        running = tasks
        try:
            while running:
                if self.has_too_many_errors():  # Calls in flight are paid for, so they get a moment to land.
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
        while self.waiting and not self.has_too_many_errors():
            case, key = self.waiting.popleft()
            ask = partial(converse, self._track, sender, executor) if self._has_sessions else sender.attempt
            attempt = self._attempts[key] = await ask(case.question(), self._run_argument(key))
            self._tracker.check_once(lambda: self._see(executor))
            self._see(executor)
            if self._job.journal:
                self._job.journal.add(key, attempt)
            if following := self._next_call(case, key):
                self.waiting.appendleft((case, following))

    def _see(self, executor: Executor) -> None:
        if events := executor.events():
            self._tracker.see(events)
            if self._job.journal:
                self._job.journal.add_events(events)

    def _next_call(self, case: Case, key: Key) -> Key | None:
        """The first attempt from this one on that is needed and not made. With none, the repeat is done."""
        while attempt := self._attempts.get(key):
            if key.attempt == self._track.retries or (
                attempt.response and not self._job.suite.examiner.failures(case, attempt.response)
            ):
                self.done += 1
                self._errors += [key] if attempt.error else []
                return None
            key = key._replace(attempt=key.attempt + 1)
        return key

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

    def has_too_many_errors(self) -> bool:
        return len(self._errors) > self._allowed

    def _too_many_errors(self) -> CheckError:
        examples = "".join(f"\n  case {key.case}: {self._attempts[key].message}" for key in self._errors[:3])
        return CheckError(
            f"track `{self._track.name}` stopped: `max_errors` allows {self._allowed} of {self.total} calls "
            f"to fail, and more did. Nothing was published.{examples}\n"
            f"Mend the system, or raise `runner.max_errors` in {self._track.file}."
        )
