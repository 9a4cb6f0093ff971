"""Put every case to the system, with repeats and retries."""

import asyncio
import hashlib
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evalcite.core.errors import CheckError, InputError
from evalcite.core.identity import canonical
from evalcite.core.recipe import NONE
from evalcite.params.track import Track
from evalcite.runner.plan import Plan
from evalcite.runner.responses import Attempt, Key, Responses
from evalcite.runner.targets import target_for
from evalcite.runner.targets.base import CallError
from evalcite.runs.publish import now
from evalcite.scoring.case import Case
from evalcite.scoring.response import Response
from evalcite.suite.frozen import Suite


@dataclass(frozen=True)
class Job:
    track: Track
    suite: Suite
    plan: Plan
    root: Path
    """The project folder that holds the track's code."""


def collect(job: Job, earlier: Responses | None = None) -> Responses:
    """Make the job's calls, except those that `earlier` has answered."""
    collector = _Collector(job, dict(earlier.attempts) if earlier else {})
    started = earlier.time if earlier else now()
    environment = asyncio.run(collector.collect())
    return Responses(job.plan, started, earlier.environment if earlier else environment, collector.attempts)


def derived_seed(seed: int | str, key: Key) -> int | None:
    """A call's own seed. It depends on nothing but these, so order and concurrency cannot move it."""
    if seed == NONE:
        return None
    return int.from_bytes(hashlib.sha256(canonical([seed, *key])).digest()[:4]) >> 1


class _Collector:
    def __init__(self, job: Job, attempts: dict[Key, Attempt]) -> None:
        self.attempts = attempts
        self._track, self._suite = job.track, job.suite
        self._target = target_for(job.track, job.root)
        self._total = len(job.suite.cases) * job.track.repeats
        self._errors: list[Key] = []

    async def collect(self) -> Mapping[str, Any]:
        queue = ((case, repeat) for case in self._suite.cases for repeat in range(self._track.repeats))
        workers: list[asyncio.Task[None]] = []
        try:
            await self._target.open()
            count = min(self._track.runner.concurrency, self._total)
            workers += [asyncio.create_task(self._work(queue)) for _ in range(count)]
            await asyncio.gather(*workers)
            return await self._target.environment()
        finally:
            for worker in workers:
                worker.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
            await self._target.close()

    async def _work(self, queue: Iterator[tuple[Case, int]]) -> None:
        for case, repeat in queue:
            for number in range(self._track.retries + 1):
                key = Key(case.id, repeat, number)
                attempt = self.attempts[key] = self.attempts.get(key) or await self._attempt(case, key)
                last = number == self._track.retries
                if last or (attempt.response and not self._suite.judge.failures(case, attempt.response)):
                    break
            if attempt.error:
                self._count_error(key)

    async def _attempt(self, case: Case, key: Key) -> Attempt:
        track, start = self._track, time.perf_counter()
        run = {
            "model": track.model,
            "prompt": track.prompt.text,
            "seed": derived_seed(track.seed, key),
            "repeat": key.repeat,
            "attempt": key.attempt,
            "sampling": track.sampling,
            "params": track.params,
            "corpus": str(self._suite.corpus),
        }
        response, kind, message = None, "", ""
        try:
            async with asyncio.timeout(track.timeout):
                response = _parsed(await self._target.call(case.question(), run))
        except TimeoutError:
            kind, message = "timeout", f"no reply within {track.timeout:g} s"
        except CallError as error:
            kind, message = error.kind, str(error)
        return Attempt(response, round(time.perf_counter() - start, 6), kind, message)

    def _count_error(self, key: Key) -> None:
        self._errors.append(key)
        allowed = self._track.runner.errors_allowed(self._total)
        if len(self._errors) > allowed:
            examples = "".join(
                f"\n  case {key.case}: {self.attempts[key].message}" for key in self._errors[:3]
            )
            raise CheckError(
                f"track `{self._track.name}` stopped: `max_errors` allows {allowed} of {self._total} calls "
                f"to fail, and more did. Nothing was published.{examples}\n"
                "Mend the system, or raise `runner.max_errors` in params.yaml."
            )


def _parsed(reply: Any) -> Response:
    try:
        return Response.parse(reply)
    except InputError as error:
        raise CallError("bad_reply", str(error)) from error
