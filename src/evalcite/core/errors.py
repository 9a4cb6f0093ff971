"""The failures that are the user's to mend. Any other exception is a bug in evalcite."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from evalcite.core.language import worded

_MOST_PROBLEMS_SHOWN = 200


class Place(NamedTuple):
    """Where in a user's file something stands."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class EvalciteError(Exception):
    """A failure whose message says what is wrong, where, and what to do."""

    exit_code = 1

    def __init__(self, message: str, place: Place | str | None = None) -> None:
        super().__init__(f"{place}: {message}" if place else message)
        self.message, self.place = message, place


class CheckError(EvalciteError):
    """The input was sound, but the work did not meet its own bar."""


class InputError(EvalciteError):
    """Bad usage or bad input."""

    exit_code = 2


class RefusedError(EvalciteError):
    """Giving the number that was asked for would mislead."""

    exit_code = 3


class Problems:
    """Collects input errors, so that the user sees them all at once."""

    def __init__(self) -> None:
        self._messages: dict[str, None] = {}

    def __len__(self) -> int:
        return len(self._messages)

    def add(self, message: str, place: Place | str | None = None) -> None:
        self._messages[str(InputError(message, place))] = None

    @contextmanager
    def caught(self, place: Place | str | None = None) -> Iterator[None]:
        """Record an input error from the block, and carry on after it."""
        try:
            yield
        except InputError as error:
            self.add(str(error), place)

    def raise_any(self) -> None:
        messages = list(self._messages)
        if len(messages) > _MOST_PROBLEMS_SHOWN:
            messages[_MOST_PROBLEMS_SHOWN:] = [
                worded(
                    f"... and {len(messages) - _MOST_PROBLEMS_SHOWN} more.",
                    f"……另有 {len(messages) - _MOST_PROBLEMS_SHOWN} 个。",
                )
            ]
        if len(messages) > 1:
            messages.insert(0, worded(f"{len(self)} problems", f"共 {len(self)} 个问题"))
        if messages:
            raise InputError("\n".join(messages))
