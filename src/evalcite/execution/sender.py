"""Get one call through: keep to the rate limit, and resend after a transport fault."""

import asyncio
import itertools
import logging
import random
import time
from collections.abc import Iterable

from evalcite.core.errors import InputError
from evalcite.core.language import speaking, worded
from evalcite.execution import words
from evalcite.execution.executor import Executor, Outcome
from evalcite.execution.responses import Attempt
from evalcite.project.params.track import Track
from evalcite.project.targets.base import ABORTS, INTERRUPTED, NO_END_MARK, OUT_OF_QUOTA, Data
from evalcite.scoring.response import Response

log = logging.getLogger(__name__)

_RESENDS = 5
_THROTTLES = ("http_429", "http_503", "http_529", OUT_OF_QUOTA)
_TURNED_AWAY = (*_THROTTLES, "unreachable")
# English: stored in runs.
_UNLIKE_OTHERS = (
    "the stream ended early: it lacks the end mark that the service's other replies have. "
    "If that is normal for an `http:` target, set `stream: {end: none}`."
)
_LONGEST_RETRY_AFTER = 600
_WAIT_WORTH_SAYING = 20


class BrokenOffError(Exception):
    """A conversation met a fault that may have left the system half way through a turn."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


class Sender:
    def __init__(self, track: Track, executor: Executor, marks_ends: bool = False) -> None:
        """`marks_ends` says that an earlier reply was provably whole, so that one without proof is not."""
        self.resends = 0
        self._track, self._executor = track, executor
        self._name, self._settings = track.title, track.runner
        self._pace, self._next_slot = asyncio.Lock(), 0.0
        self._was_reached, self._marks_ends = False, marks_ends
        self._replies = 0
        self._quiet_until = 0.0

    async def attempt(self, case: Data, run: Data, *, only_once: bool = False) -> Attempt:
        """Waiting is done here, outside the executor, so it is neither latency nor part of the timeout.

        With `only_once`, a call that the system may have acted on raises `BrokenOffError`, and is not resent.
        """
        resends, replies_before = 0, self._replies
        for faults in itertools.count():
            await self._keep_pace()
            outcome = self._unless_partial(await self._executor.send(case, run))
            self._was_reached |= outcome.error != "unreachable"
            self._replies += not outcome.error
            may_have_acted = outcome.retry_after is not None and outcome.error not in _TURNED_AWAY
            if may_have_acted and (only_once or outcome.error == INTERRUPTED):
                raise BrokenOffError(outcome)
            is_last = not self._may_resend(outcome, faults, others_got_through=self._replies > replies_before)
            resends += (more := outcome.resends + (not is_last))
            self.resends += more
            if is_last:
                break
            replies_before = self._replies
            await self._back_off(outcome, faults)
        if not self._was_reached:
            raise InputError(
                worded(
                    f"track `{self._name}` cannot reach its service. Start it, or check the target's URL.\n"
                    f"  {outcome.message}",
                    f"轨道 `{self._name}` 无法连接它的服务。请启动服务，或检查目标的 URL。\n"
                    f"  {outcome.message}",
                )
            )
        if outcome.error == OUT_OF_QUOTA:
            raise InputError(
                worded(
                    f"the service of track `{self._name}` says that its quota is used up. "
                    "Check the account's balance and limits, or set `runner.requests_per_minute`.\n"
                    f"  {outcome.message}",
                    f"轨道 `{self._name}` 的服务表示配额已用完。请检查账户的余额和限额，或设置 "
                    f"`runner.requests_per_minute`。\n  {outcome.message}",
                )
            )
        return _attempt(outcome, resends, self._track)

    async def wait_to_restart(self, outcome: Outcome, faults: int) -> bool:
        """False if a conversation has broken off too often. One that another disturbed gets a second go."""
        if not (self._may_resend(outcome, faults, False) or (outcome.error == INTERRUPTED and not faults)):
            return False
        self.resends += 1
        await self._back_off(outcome, faults)
        return True

    def _unless_partial(self, outcome: Outcome) -> Outcome:
        """A reply that the server did not see through is a transport fault, whatever text it has."""
        reply = outcome.reply if isinstance(outcome.reply, dict) else {}
        if (reason := reply.get("finish_reason")) in ABORTS:
            # English: stored in runs.
            message = f"the server gave up on the reply: its `finish_reason` is `{reason}`"
            return outcome._replace(reply=None, error="aborted", message=message, retry_after=0.0)
        if NO_END_MARK in reply and self._marks_ends:
            return outcome._replace(reply=None, error="incomplete", message=_UNLIKE_OTHERS, retry_after=0.0)
        self._marks_ends |= not outcome.error and NO_END_MARK not in reply
        return outcome

    def _may_resend(self, outcome: Outcome, faults: int, others_got_through: bool) -> bool:
        """By default a call that only lost its turn to others goes on waiting, since that is no fault."""
        if outcome.retry_after is None:
            return False
        if self._settings.resends is not None:
            return faults < self._settings.resends
        return faults < _RESENDS or (outcome.error in _THROTTLES and others_got_through)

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
                worded(
                    f"the service of track `{self._name}` asks for a pause of {asked / 60:.0f} minutes. "
                    f"Run the track again after that.\n  {outcome.message}",
                    f"轨道 `{self._name}` 的服务要求暂停 {asked / 60:.0f} 分钟。请届时重新运行该轨道。\n"
                    f"  {outcome.message}",
                )
            )
        is_throttle = outcome.error in _THROTTLES
        wait = max(asked, _backoff(self._settings.backoff, faults, is_throttle) * random.uniform(0.75, 1))
        if (asked or is_throttle) and wait >= _WAIT_WORTH_SAYING and time.monotonic() > self._quiet_until:
            self._quiet_until = time.monotonic() + wait
            log.info(words.WAITING(track=self._name, seconds=wait, message=outcome.message))
        await asyncio.sleep(wait)


def lacks_end_mark(attempt: Attempt) -> bool:
    return bool(attempt.response and NO_END_MARK in attempt.response.extra)


def any_whole(attempts: Iterable[Attempt]) -> bool:
    """Whether some reply is known to be whole."""
    return any(attempt.response and not lacks_end_mark(attempt) for attempt in attempts)


def _backoff(first: float, faults: int, is_throttle: bool) -> float:
    """A throttle's waits grow faster, and even after jitter the longest outlasts a minute's limit."""
    growth, longest = (4.0, 80) if is_throttle else (2.0, 30)
    return min(first * growth ** min(faults, 30), max(longest, first))


def _attempt(outcome: Outcome, resends: int, track: Track) -> Attempt:
    if outcome.error:
        return Attempt(None, outcome.latency, outcome.error, outcome.message, resends)
    try:
        with speaking("en"):  # What is wrong with a reply is stored.
            return Attempt(Response.parse(track.as_response(outcome.reply)), outcome.latency, resends=resends)
    except InputError as error:
        return Attempt(None, outcome.latency, "bad_reply", str(error), resends)
