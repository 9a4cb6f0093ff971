"""What a rater reads for each row of a run. A label belongs to its id, and lapses when that changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evalcite.core.identity import digest
from evalcite.core.run import Row, Run
from evalcite.execution.questions import Quoting
from evalcite.execution.responses import Key, Responses
from evalcite.project.suite.frozen import Suite
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import STATE, TRANSCRIPT, Response
from evalcite.scoring.rubric import reference_of
from evalcite.scoring.transcript import as_spoken, is_messages

ID_PATTERN = "r[0-9a-f]{16}"
"""The letter keeps a spreadsheet from taking an id for a number."""


@dataclass(frozen=True)
class RatedReply:
    case: str
    read: Mapping[str, Any]
    """Any of `input`, `expected`, `passages`, `text`, `tool_calls`, `transcript` and `state`."""
    source: Sequence[object] = ()
    """For an import that has no replies, what stands for this one."""

    @cached_property
    def id(self) -> str:
        return f"r{digest([self.case, dict(self.read), list(self.source)])[:16]}"


Replies = Mapping[tuple[str, int], RatedReply]
"""By case and repeat. A row on which the system gave no answer has none."""


def of_track(run: Run, responses: Responses, suite: Suite) -> Replies:
    return track_reader(run, suite)(run.rows, responses)


def track_reader(run: Run, suite: Suite) -> Callable[[Sequence[Row], Responses], Replies]:
    """What reads the replies of some of the run's rows, from responses that hold theirs."""
    cases, quoting = {case.id: case for case in suite.cases}, Quoting.of(suite)

    def read(rows: Sequence[Row], responses: Responses) -> Replies:
        found, retries = {}, run.record.recipe.retries
        for row in rows:
            case = cases[row.case]
            if response := responses.deciding_attempts(case, row.repeat, retries, suite.examiner)[
                -1
            ].response:
                asked = {
                    "input": case.input,
                    "expected": reference_of(case),
                    "passages": quoting.passages(case, response),
                }
                found[row.case, row.repeat] = _reply(row.case, response, asked)
        return found

    return read


def of_import(run: Run, responses: Responses | None) -> Replies:
    """Where the source has no reply, a label holds for that very file."""
    found, source = {}, [run.record.origin.get("sha256"), run.record.recipe.model]
    for row in (row for row in run.rows if not row.has_no_reply):
        attempt = responses and responses.attempts.get(Key(row.case, row.repeat, 0))
        if attempt and (response := attempt.response):
            asked = {name: response.extra.get(name) for name in ("input", "expected")}
            found[row.case, row.repeat] = _reply(row.case, response, asked)
        else:
            found[row.case, row.repeat] = RatedReply(row.case, {}, [*source, row.repeat])
    return found


def _reply(case: str, response: Response, asked: Mapping[str, Any]) -> RatedReply:
    said = {"text": without_reasoning(response.text).text, "tool_calls": list(response.tool_calls)}
    messages = response.extra[TRANSCRIPT] if is_messages(response.extra.get(TRANSCRIPT)) else []
    done = {TRANSCRIPT: list(map(as_spoken, messages)), STATE: response.state}
    return RatedReply(case, {name: value for name, value in {**asked, **said, **done}.items() if value})
