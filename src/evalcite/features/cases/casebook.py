"""The cases of one run. Opening one reads only its own lines, runs no user code and calls nothing."""

import math
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, count, islice, takewhile
from operator import attrgetter
from typing import Any, Self

from evalcite.core import usage
from evalcite.core.errors import InputError
from evalcite.core.readable import laid_out
from evalcite.core.run import FIRST_ATTEMPT, PASS, Row, Run
from evalcite.execution.responses import Attempt, Key, Responses
from evalcite.features.cases import words
from evalcite.features.cases.assertions import assertions_of
from evalcite.features.cases.judgements import judgements_of
from evalcite.features.cases.model import CaseReplies, Note, Reply
from evalcite.features.cases.near import unknown_case
from evalcite.features.cases.said import said
from evalcite.features.cases.sources import CaseSources
from evalcite.project.suite.frozen import Suite
from evalcite.runs.sides import Side
from evalcite.scoring.case import Case
from evalcite.vcs.tree import Tree, WorkTree

_NOT_EXPECTED = ("id", "input", "stratum", "group", "context", "meta", "counterexample")
_SECONDS_ROUNDED_OFF = 2e-6
_case_of = attrgetter("case")


class Casebook:
    """Threads may share one."""

    def __init__(self, sources: CaseSources) -> None:
        self.run, self._sources, self._lock = sources.run, sources, threading.RLock()

    @classmethod
    def at(cls, side: Side, track: str) -> Self:
        run = side.run(track)
        run.require_cases("--case")
        assert side.workspace
        return cls.of(run, side.workspace, side.tree)

    @classmethod
    def of(cls, run: Run, workspace: WorkTree, *trees: Tree | None) -> Self:
        """`trees` are where the run was found, or those from which it was aligned."""
        return cls(CaseSources(run, workspace, [tree for tree in trees if tree]))

    @classmethod
    def just_run(cls, run: Run, workspace: WorkTree, responses: Responses, suite: Suite) -> Self:
        """Of a run that is not stored. Read its cases while the suite's corpus is still there."""
        return cls(CaseSources.at_hand(run, workspace, responses, suite))

    def __contains__(self, id_: str) -> bool:
        return bool(self._span(id_))

    def rows(self, id_: str) -> list[Row]:
        return [self.run.rows[at] for at in self._span(id_)]

    def passed(self, rows: Iterable[Row]) -> bool | None:
        """As `diff` counts it: every repeat that has a score on the headline metric has the best."""
        metric = self.run.record.headline
        scale, scores = (
            self.run.record.metrics[metric],
            [row.scores[metric] for row in rows if metric in row.scores],
        )
        return all(map(scale.passes, scores)) if scores and scale.has_passes else None

    def case(self, id_: str) -> CaseReplies:
        if not (span := self._span(id_)):
            raise unknown_case(id_, map(_case_of, self.run.rows))
        with self._lock:
            rows, case = self.rows(id_), self._sources.case(self.run.rows[span[0]])
            attempts, notes = self._attempts(id_, span)
            replies = [
                reply
                for row, made in zip(rows, attempts, strict=True)
                for reply in self._replies(row, case, made)
            ]
            if not case and not self.run.record.is_imported:
                notes.append(Note("case", words.NO_CASE()))
            if any(each.id for reply in replies for each in reply.passages) and not self._sources.has_corpus:
                notes.append(Note("corpus", words.NO_CORPUS()))
        asked = _asked(case) if case else _as_imported(attempts) if self.run.record.is_imported else {}
        passed = self.passed(rows)
        return CaseReplies(
            id=id_,
            run=self.run.id,
            stratum=rows[0].stratum,
            passed=passed,
            replies=replies,
            notes=notes,
            **asked,
        )

    def question(self, id_: str) -> str:
        """Only the input, for a list. Empty if it is not at hand."""
        with self._lock:
            if self.run.record.is_imported:
                return laid_out(_as_imported(self._attempts(id_, self._span(id_))[0]).get("input"))
            case = self._sources.case(self.rows(id_)[0])
        return laid_out(case.input) if case else ""

    def texts(self, sought: str) -> Iterator[tuple[str, Any]]:
        """Each input and reply that may hold a text in lower case, with its case, one at a time."""
        with self._lock:
            cases, recorded = self._sources.case_file(), self._sources.recorded
        for case in cases.that_may_hold(sought) if cases else ():
            yield case["id"], [case.get("input"), [turn["input"] for turn in case.get("turns", ())]]
        yield from recorded.replies(sought) if recorded else ()

    @property
    def missing_replies(self) -> Note | None:
        """Why the run's replies are not at hand, if they are not."""
        with self._lock:
            return None if self._sources.recorded else self._sources.why_no_replies(self.run.rows[0].case)

    def _span(self, id_: str) -> range:
        rows = self.run.rows
        return range(bisect_left(rows, id_, key=_case_of), bisect_right(rows, id_, key=_case_of))

    def _attempts(self, id_: str, span: range) -> tuple[list[list[Attempt]], list[Note]]:
        """For each row, the attempts up to the one that was scored."""
        none: list[list[Attempt]] = [[] for _ in span]
        if not (recorded := self._sources.recorded):
            return none, [self._sources.why_no_replies(id_)]
        try:
            stored = recorded.attempts(id_)
        except InputError as error:
            return none, [Note("replies", str(error))]
        found = [self._deciding(at, stored) for at in span]
        is_later = recorded.header.time > self.run.record.time
        notes = [Note("replies", words.LATER(time=recorded.header.time))] * is_later
        if self.run.record.is_imported:  # Its time may be only that of the import.
            return found, [] if any(found) else [Note("replies", words.NOT_IN_IMPORT())]
        if not all(self._fits(at, made, recorded.is_proved) for at, made in zip(span, found, strict=True)):
            return none, [replace(self._sources.why_no_replies(id_), text=words.ANOTHER_RUNS())]
        return found, notes

    def _deciding(self, at: int, stored: Mapping[Key, Attempt]) -> list[Attempt]:
        """Attempts outlive a change of gold, so the last that is stored may be after the one that passed."""
        row = self.run.rows[at]
        keys = takewhile(stored.__contains__, (Key(row.case, row.repeat, number) for number in count()))
        made = [stored[key] for key in islice(keys, self.run.record.recipe.retries + 1)]
        if row.scores.get(FIRST_ATTEMPT) == 1:
            return made[:1]
        totals = enumerate(accumulate(attempt.latency for attempt in made), 1)
        fitting = (number for number, total in totals if number > 1 and self._took(at, total))
        return made[: next(fitting, None)] if row.scores.get(PASS) == 1 else made

    def _fits(self, at: int, made: Sequence[Attempt], is_proved: bool) -> bool:
        if not made or bool(made[-1].response) == self.run.rows[at].has_no_reply:
            return False
        return is_proved or self._took(at, sum(attempt.latency for attempt in made)) is not False

    def _took(self, at: int, seconds: float) -> bool | None:
        """Whether the record gives a row this time. None for a run that recorded no times."""
        if not self._seconds:
            return None
        return math.isclose(self._seconds[at] or 0, seconds, abs_tol=_SECONDS_ROUNDED_OFF)

    @cached_property
    def _seconds(self) -> usage.Amounts:
        return usage.decode(self.run.record.spent.get(usage.LATENCY, ""))

    def _replies(self, row: Row, case: Case | None, made: Sequence[Attempt]) -> Iterator[Reply]:
        *earlier, last = [said(attempt, case, self._sources.chunk) for attempt in made] or [Reply()]
        for number, reply in enumerate(earlier):
            yield replace(reply, repeat=row.repeat, attempt=number, scored=False, passed=False)
        yield replace(
            last,
            repeat=row.repeat,
            attempt=len(earlier),
            passed=self.passed([row]),
            status="error" if row.has_no_reply else row.reply or last.status,
            error=row.error,
            scores={name: row.scores[name] for name in self.run.record.metrics if name in row.scores},
            assertions=assertions_of(case, row),
            judgements=list(judgements_of(row, case, made[-1].response if made else None, self._sources)),
            row=row,
        )


def _asked(case: Case) -> dict[str, Any]:
    expected = {name: value for name, value in case.content().items() if name not in _NOT_EXPECTED}
    return {"input": case.input, "context": case.context, "expected": expected}


def _as_imported(attempts: Iterable[Sequence[Attempt]]) -> dict[str, Any]:
    """An import has no suite, and keeps what it knows of a case with each reply."""
    extra = next((each.response.extra for made in attempts for each in made if each.response), {})
    return {
        "input": extra.get("input"),
        "expected": {"answer": [extra["expected"]]} if "expected" in extra else {},
    }
