"""How far a run has come. It is logged now and then, unless a caller has it `shown_by` another display."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import NamedTuple

from evalcite.core.language import COMMA, Phrase
from evalcite.execution import words

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 15


class Progress(NamedTuple):
    track: str
    done: int
    """Repeats of cases that have their last attempt."""
    total: int
    errors: int
    resends: int
    resumed: int
    """How many of `done` were there before this run, and so say nothing of its rate."""
    seconds: float

    @property
    def rate(self) -> float:
        return (self.done - self.resumed) / self.seconds if self.seconds else 0.0

    def __str__(self) -> str:
        parts = [f"{self.done}/{self.total}", _count(self.errors, words.ERRORS)]
        parts += [_count(self.resends, words.RESENDS)] if self.resends else []
        if self.rate:
            parts.append(
                words.PER_SECOND(rate=self.rate) if self.rate >= 1 else words.PER_MINUTE(rate=self.rate * 60)
            )
            left = timedelta(seconds=round((self.total - self.done) / self.rate))
            spent = timedelta(seconds=round(self.seconds))
            parts.append(words.LEFT(time=left) if self.done < self.total else words.IN_ALL(time=spent))
        return COMMA().join(parts)


class ProgressLog:
    """It shows one run's progress as quiet lines, for a log."""

    def __init__(self) -> None:
        self._said_at = 0.0

    def update(self, progress: Progress) -> None:
        """Called several times a second. An error raised here stops the run."""
        if progress.seconds - self._said_at >= _SECONDS_BETWEEN_LINES:
            self._said_at = progress.seconds
            log.info(words.LINE(track=progress.track, progress=progress))

    def end(self, progress: Progress) -> None:
        if progress.done == progress.total:
            log.info(words.LINE(track=progress.track, progress=progress))


_display: ContextVar[type[ProgressLog]] = ContextVar("display", default=ProgressLog)


def new_display() -> ProgressLog:
    return _display.get()()


@contextmanager
def shown_by(chosen: type[ProgressLog]) -> Iterator[None]:
    token = _display.set(chosen)
    try:
        yield
    finally:
        _display.reset(token)


def _count(number: int, phrase: Phrase) -> str:
    return phrase(count=number, s="" if number == 1 else "s")
