"""Which calls a run still needs, given the attempts that it has."""

from collections import deque
from collections.abc import Mapping
from typing import Self

from evalcite.execution.responses import Attempt, Key
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.scoring.case import Case


class Pending:
    def __init__(self, track: Track, suite: Suite, attempts: Mapping[Key, Attempt]) -> None:
        self._track, self._suite, self.attempts = track, suite, dict(attempts)
        self.total, self.done = len(suite.cases) * track.rows_per_case, 0
        self.allowed = track.runner.errors_allowed(self.total)
        self.errors: list[Key] = []
        """The last attempt of each repeat that ended in an error."""
        self.used: list[Key] = []
        """The attempts that lead to a verdict. One after a pass does not."""
        self.waiting = deque(
            (case, key)
            for case in suite.cases
            for repeat in range(track.rows_per_case)
            if (key := self.next_call(case, Key(case.id, repeat, 0)))
        )

    @classmethod
    def at_start(cls, track: Track, suite: Suite, attempts: Mapping[Key, Attempt]) -> Self:
        """If a run was killed as it failed, or `max_errors` has been lowered, the errors are called again."""
        if not (pending := cls(track, suite, attempts)).has_too_many_errors():
            return pending
        return cls(track, suite, {key: attempt for key, attempt in attempts.items() if attempt.response})

    def next_call(self, case: Case, key: Key) -> Key | None:
        """The first attempt from this one on that is needed and not made. With none, the repeat is done."""
        while attempt := self.attempts.get(key):
            self.used.append(key)
            if key.attempt == self._track.retries or (
                attempt.response and not self._suite.examiner.failures(case, attempt.response)
            ):
                self.done += 1
                self.errors += [key] if attempt.error else []
                return None
            key = key._replace(attempt=key.attempt + 1)
        return key

    def has_too_many_errors(self) -> bool:
        return len(self.errors) > self.allowed
