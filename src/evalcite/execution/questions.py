"""What a judge is asked about each row of a run, and what it answered. No call is made here."""

import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from evalcite import files
from evalcite.execution.responses import Key, Responses
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.project.suite.judged import JudgedMetric
from evalcite.project.targets.templates import as_text
from evalcite.scoring.case import Case
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import TRANSCRIPT, Response
from evalcite.scoring.rubric import Question, reference_of
from evalcite.scoring.transcript import as_spoken
from evalcite.scoring.verdict import Verdict, read_verdict

NO_PASSAGES, NOT_ASKED = "no_passages", "not_asked"

RowKey = tuple[str, int]


def key_of(question: Question) -> Key:
    return Key(question.key, 0, 0)


class Questions:
    def __init__(self, responses: Responses, track: Track, suite: Suite) -> None:
        self._responses, self._track, self._suite = responses, track, suite

    def of(self, metric: JudgedMetric) -> dict[RowKey, Question | None]:
        """For each reply to which the metric applies. None where the passages that it needs are unknown."""
        replies = [each for each in self._replies if metric.rubric.applies(each[1])]
        values = {
            key: {name: self._value(name, case, reply) for name in metric.rubric.fields}
            for key, case, reply in replies
        }
        # A system that never gives a passage does not report them. It has not answered from nothing.
        is_blind = "passages" in metric.rubric.fields and not any(own["passages"] for own in values.values())
        return {
            key: None if is_blind or None in own.values() else metric.rubric.question(own, metric.scale)
            for key, own in values.items()
        }

    @cached_property
    def _replies(self) -> list[tuple[RowKey, Case, Response]]:
        track, examiner, found = self._track, self._suite.examiner, []
        for case in self._suite.cases:
            for repeat in range(track.rows_per_case):
                if reply := self._responses.deciding_attempts(case, repeat, track.retries, examiner)[
                    -1
                ].response:
                    found.append(((case.id, repeat), case, reply))
        return found

    def _value(self, field: str, case: Case, reply: Response) -> Any:
        match field:
            case "input":
                return as_text(case.input)
            case "answer":
                return reference_of(case)
            case "passages":
                return self._passages(case, reply)
            case "text":
                return self._said(reply)
        return "\n".join(map(as_text, self._transcript(case, reply)))

    def _said(self, reply: Response) -> str:
        return without_reasoning(reply.text).text if self._suite.examiner.rules.version > 1 else reply.text

    def _transcript(self, case: Case, reply: Response) -> Iterator[Mapping[str, Any]]:
        """Each message is a line of JSON, so that none can pass for another speaker's."""
        if case.turns or self._track.environment:
            yield from map(as_spoken, reply.extra[TRANSCRIPT])
            return
        yield {"role": "user", "content": case.input}
        calls = {"tool_calls": reply.tool_calls} if reply.tool_calls else {}
        yield {"role": "assistant", "content": self._said(reply), **calls}

    def _passages(self, case: Case, reply: Response) -> str | None:
        given = reply.extra.get("passages")
        if not given and reply.retrieved:
            if not all(chunk in self._corpus for chunk in reply.retrieved):
                return None
            given = [self._corpus[chunk] for chunk in dict.fromkeys(reply.retrieved)]
        given = given or case.context.get("passages") or []
        return "\n\n".join(map(as_text, given if isinstance(given, list) else [given]))

    @cached_property
    def _corpus(self) -> dict[str, str]:
        chunks = map(json.loads, files.read_bytes(self._suite.corpus).splitlines())
        return {
            chunk["id"]: f"[{chunk['id']}] {chunk.get('title', '')}".strip() + f"\n{chunk['text']}"
            for chunk in chunks
        }


def verdict_on(question: Question | None, metric: JudgedMetric, recorded: Responses | None) -> Verdict:
    if not question:
        return Verdict(None, NO_PASSAGES)
    if not (attempt := recorded and recorded.attempts.get(key_of(question))):
        return Verdict(None, NOT_ASKED)
    if not attempt.response:
        return Verdict(None, attempt.error)
    return read_verdict(attempt.response, question, metric.scale)
