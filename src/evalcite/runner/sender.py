"""Get one call through: keep to the rate limit, and resend after a transport fault."""

import asyncio
import itertools
import logging
import random
import time

from evalcite.core.errors import InputError
from evalcite.params.track import Track
from evalcite.runner.executor import Executor, Outcome
from evalcite.runner.responses import Attempt
from evalcite.runner.targets.base import Data
from evalcite.scoring.response import Response
from evalcite.wording import progress as words

log = logging.getLogger(__name__)

_LONGEST_BACKOFF = 30
_LONGEST_RETRY_AFTER = 600
_WAIT_WORTH_SAYING = 20


class Sender:
    def __init__(self, track: Track, executor: Executor) -> None:
        self.resends = 0
        self._name, self._settings, self._executor = track.name, track.runner, executor
        self._pace, self._next_slot = asyncio.Lock(), 0.0
        self._was_reached = False
        self._quiet_until = 0.0

    async def attempt(self, case: Data, run: Data) -> Attempt:
        """Waiting is done here, outside the executor, so it is neither latency nor part of the timeout."""
        resends = 0
        for faults in itertools.count():
            await self._keep_pace()
            outcome = await self._executor.send(case, run)
            self._was_reached |= outcome.error != "unreachable"
            is_last = outcome.retry_after is None or faults == self._settings.resends
            resends += (more := outcome.resends + (not is_last))
            self.resends += more
            if is_last:
                break
            await self._back_off(outcome, faults)
        if not self._was_reached:
            raise InputError(
                f"track `{self._name}` cannot reach its service. Start it, or check the target's URL.\n"
                f"  {outcome.message}"
            )
        return _attempt(outcome, resends)

    async def _keep_pace(self) -> None:
        """Requests are evenly spaced, since servers also enforce a minute's limit over shorter spans."""
        if rate := self._settings.requests_per_minute:
            async with self._pace:
                now = time.monotonic()
                slot = max(now, self._next_slot)
                self._next_slot = slot + 60 / rate
                await asyncio.sleep(slot - now)

    async def _back_off(self, outcome: Outcome, faults: int) -> None:
        asked = outcome.retry_after or 0.0
        if asked > _LONGEST_RETRY_AFTER:
            raise InputError(
                f"the service of track `{self._name}` asks for a pause of {asked / 60:.0f} minutes. "
                f"Run the track again after that.\n  {outcome.message}"
            )
        if asked >= _WAIT_WORTH_SAYING and time.monotonic() > self._quiet_until:
            self._quiet_until = time.monotonic() + asked
            log.info(words.WAITING(track=self._name, seconds=asked, message=outcome.message))
        doubled = min(
            self._settings.backoff * 2 ** min(faults, 30), max(_LONGEST_BACKOFF, self._settings.backoff)
        )
        await asyncio.sleep(max(asked, doubled * random.uniform(0.75, 1)))


def _attempt(outcome: Outcome, resends: int) -> Attempt:
    if outcome.error:
        return Attempt(None, outcome.latency, outcome.error, outcome.message, resends)
    try:
        return Attempt(Response.parse(outcome.reply), outcome.latency, resends=resends)
    except InputError as error:
        return Attempt(None, outcome.latency, "bad_reply", str(error), resends)
