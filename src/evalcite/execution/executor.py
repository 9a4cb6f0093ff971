"""Where calls are made. Whatever leaves an executor has had its secrets hidden."""

import re
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from evalcite.core.errors import InputError
from evalcite.processes.watch.watching import ChildWatch, Event, repository_of
from evalcite.project.params.track import Track
from evalcite.project.targets.base import CallError, Data, Stopwatch, TransportError
from evalcite.project.targets.secrets import Secrets

_LONGEST_MESSAGE = 600


class Outcome(NamedTuple):
    """What came of sending a call once."""

    reply: Any = None
    latency: float = 0.0
    error: str = ""
    message: str = ""
    retry_after: float | None = None
    """After a transport fault, the least time to wait before a resend."""
    resends: int = 0


class Executor(Protocol):
    async def open(self) -> None: ...

    async def send(self, case: Data, run: Data) -> Outcome: ...

    async def act(self, case: Data, run: Data) -> Outcome:
        """As `send`, to the track's `environment`."""

    async def end(self, session: str) -> None:
        """No more calls will have this `run["session"]`. All that did went to one place."""

    def events(self) -> list[Event]:
        """What the system has been seen to do since this was last asked."""

    async def environment(self) -> Data: ...

    async def close(self) -> None: ...


class LocalExecutor:
    def __init__(self, track: Track, root: Path, corpus: Path) -> None:
        self._corpus, self._secrets = str(corpus), Secrets()
        self._secrets.add_from_url(track.target)
        self._events: list[Event] = []
        self._watch: ChildWatch | None = None
        with self._hiding_secrets():
            self._target = track.target_kind.create(track, root, self._secrets)
        if self._target.watch:
            self._watch = self._target.watch
            for path in [path for folder in {root, repository_of(root)} for path in folder.glob(".env*")]:
                self._secrets.add_dotenv(path)

    async def open(self) -> None:
        with self._hiding_secrets():
            await self._target.open()

    async def send(self, case: Data, run: Data) -> Outcome:
        return await self._outcome(self._target.call, case, run)

    async def act(self, case: Data, run: Data) -> Outcome:
        return await self._outcome(self._target.act, case, run)

    async def end(self, session: str) -> None:
        with self._hiding_secrets():
            await self._target.end(session)

    async def _outcome(self, call: Callable[..., Awaitable[Any]], case: Data, run: Data) -> Outcome:
        watch = Stopwatch()
        try:
            with self._hiding_secrets():
                reply = await call(case, {**run, "corpus": self._corpus}, watch)
        except CallError as error:
            wait = error.retry_after if isinstance(error, TransportError) else None
            message = _brief(self._secrets.hide(re.sub(r"\s+", " ", str(error))))
            return Outcome(None, watch.seconds(), error.kind, message, wait, watch.resends)
        latency = watch.seconds()
        return Outcome(self._secrets.hide_in_reply(reply), latency, resends=watch.resends)

    def events(self) -> list[Event]:
        self._take_events()
        events, self._events = self._events, []
        return events

    async def environment(self) -> Data:
        with self._hiding_secrets():
            return await self._target.environment()

    async def close(self) -> None:
        try:
            await self._target.close()
        finally:
            if self._watch:
                self._take_events()
                self._watch.close()

    def _take_events(self) -> None:
        for event in self._watch.take() if self._watch else ():
            if event.kind == "secrets":
                self._secrets.add_dotenv(Path(event.name))
            else:
                self._events.append(event)

    @contextmanager
    def _hiding_secrets(self) -> Iterator[None]:
        try:
            try:
                yield
            finally:
                self._take_events()  # The system may just have loaded a key.
        except InputError as error:
            message = _brief(self._secrets.hide(error.message), 3 * _LONGEST_MESSAGE)
            raise type(error)(message, error.place) from None


def _brief(message: str, most: int = _LONGEST_MESSAGE) -> str:
    """Cut only after hiding, or half of a secret would be left. The end stays, since it holds the remedy."""
    return message if len(message) <= most else f"{message[: most * 3 // 4]} … {message[-most // 4 :]}"
