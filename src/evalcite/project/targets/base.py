"""What the runner needs of any kind of target."""

import json
import math
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from evalcite.core.errors import InputError

if TYPE_CHECKING:
    from evalcite.processes.watch.watching import ChildWatch

Data = Mapping[str, Any]

LONGEST_REPLY = 256 * 2**20
ABORTS = ("abort", "aborted", "insufficient_system_resource")
"""The values of `finish_reason` with which a server gives up on a reply."""
OUT_OF_QUOTA = "out_of_quota"
"""A kind of error that a wait may mend, since some services call a minute's limit a quota too."""
NO_END_MARK = "no_end_mark"
"""The key that flags a response whose stream gave no proof of being whole."""
INTERRUPTED = "interrupted"
"""A kind of error: what held a conversation is gone, through no fault of that conversation."""
CONVERSATION_ID = "conversation_id"
"""The key under which a service gives its own id for a conversation, and is given it back."""

_LONGEST_QUOTE = 2**16

_DECODER = json.JSONDecoder(
    parse_float=lambda text: number if math.isfinite(number := float(text)) else None,
    parse_constant=lambda _: None,
    strict=False,
)


class CallError(Exception):
    """One call failed. It is counted against the system, and the run goes on."""

    def __init__(self, kind: str, message: str) -> None:
        super().__init__(clipped(message))
        self.kind = kind


class TransportError(CallError):
    """The system never gave its answer, so the same call may be sent again."""

    def __init__(self, kind: str, message: str, retry_after: float = 0.0) -> None:
        super().__init__(kind, message)
        self.retry_after = retry_after


class MismatchError(InputError):
    """Replies may have been put to the wrong cases, so none of them may be kept."""


class Stopwatch:
    """Times one call. A target restarts it after a wait that is not the system's answering."""

    def __init__(self) -> None:
        self.resends = 0
        """How often the target itself had to send the call again."""
        self._limit = float("inf")
        self.restart()

    def restart(self) -> None:
        self._start = time.perf_counter()

    def seconds(self) -> float:
        return round(min(time.perf_counter() - self._start, float(self._limit)), 6)

    def timed_out(self, timeout: float | None) -> CallError:
        """The error of an overdue call. Cleaning up after it adds nothing to its latency."""
        self._limit = timeout or self._limit
        return CallError("timeout", f"no reply within {self._limit:g} s")


class Target(ABC):
    """Any other error than `CallError` stops the run."""

    watch: "ChildWatch | None" = None
    """It has one if it starts any of the user's code."""

    async def open(self) -> None:  # noqa: B027
        """Do what must not be counted as the first call's latency."""

    @abstractmethod
    async def call(self, case: Data, run: Data, timer: Stopwatch) -> Any:
        """The system's reply as JSON data, within the track's timeout."""

    async def act(self, case: Data, run: Data, timer: Stopwatch) -> Any:
        """Make `run["call"]` on the track's `environment`, which only some kinds take."""
        raise NotImplementedError

    async def end(self, session: str) -> None:  # noqa: B027
        """Let go of whatever was kept for the calls that had this `run["session"]`."""

    async def environment(self) -> Data:
        """The versions that a replay should compare. Asked once, after the last call."""
        return {}

    @abstractmethod
    async def close(self) -> None: ...


def clipped(text: str) -> str:
    """Both ends of a huge text, far longer than is ever shown, so that no secret is shown by halves."""
    return text if len(text) <= 2 * _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + text[-_LONGEST_QUOTE:]


def parse_json(text: str) -> Any:
    """A system's JSON. NaN and infinity, which Python writes and no result can hold, become null."""
    try:
        return _DECODER.decode(text.lstrip("\ufeff"))
    except (ValueError, RecursionError):
        raise CallError("bad_reply", f"the reply is not JSON: {clipped(text)}") from None
