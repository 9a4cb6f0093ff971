"""What a judge is asked about each row of a run, and what it answered. No call is made here."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evalcite import files
from evalcite.execution.responses import Key, Responses
from evalcite.project.params.track import Track
from evalcite.project.suite.corpus import Chunk
from evalcite.project.suite.frozen import Suite
from evalcite.project.suite.judged import JudgedMetric
from evalcite.project.targets.templates import as_text
from evalcite.scoring.case import Case
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import TRANSCRIPT, Response
from evalcite.scoring.rubric import Question, Rubric, reference_of
from evalcite.scoring.rules import Rules
from evalcite.scoring.transcript import as_spoken
from evalcite.scoring.verdict import OUT_OF_RANGE, Verdict, read_verdict

NO_PASSAGES, NOT_ASKED, OTHER_SCALE = "no_passages", "not_asked", "other_scale"

_MOST_STRAYS = 0.1
"""The share of a judge's scores that may lie outside the range before the rest are doubted too."""

RowKey = tuple[str, int]


def key_of(question: Question) -> Key:
    return Key(question.key, 0, 0)


class Questions:
    def __init__(self, responses: Responses, track: Track, suite: Suite) -> None:
        self._responses, self._track, self._suite = responses, track, suite

    def of(self, metric: JudgedMetric) -> dict[RowKey, Question | None]:
        """For each reply to which the metric applies. None where the passages that it needs are unknown."""
        replies = [each for each in self._replies if metric.rubric.applies(each[1])]
        rules, has_environment = self._suite.examiner.rules, bool(self._track.environment)
        quoting = Quoting(rules, has_environment, lambda id_: self._corpus.get(id_))
        values = {key: quoting.values(metric.rubric, case, reply) for key, case, reply in replies}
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

    @cached_property
    def _corpus(self) -> dict[str, Chunk]:
        return {
            chunk["id"]: chunk for chunk in map(json.loads, files.read_bytes(self._suite.corpus).splitlines())
        }


@dataclass(frozen=True)
class Quoting:
    """How a case and its reply fill the fields of a rubric."""

    rules: Rules
    has_environment: bool
    chunk: Callable[[str], Chunk | None]

    def values(self, rubric: Rubric, case: Case, reply: Response) -> dict[str, Any]:
        """`passages` is None where they are unknown."""
        return {name: self._value(name, case, reply) for name in rubric.fields}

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
        return without_reasoning(reply.text).text if self.rules.version > 1 else reply.text

    def _transcript(self, case: Case, reply: Response) -> Iterator[Mapping[str, Any]]:
        """Each message is a line of JSON, so that none can pass for another speaker's."""
        if case.turns or self.has_environment:
            yield from map(as_spoken, reply.extra[TRANSCRIPT])
            return
        yield {"role": "user", "content": case.input}
        calls = {"tool_calls": reply.tool_calls} if reply.tool_calls else {}
        yield {"role": "assistant", "content": self._said(reply), **calls}

    def _passages(self, case: Case, reply: Response) -> str | None:
        given = reply.extra.get("passages")
        if not given and reply.retrieved:
            chunks = [chunk for id_ in dict.fromkeys(reply.retrieved) if (chunk := self.chunk(id_))]
            if len(chunks) < len(set(reply.retrieved)):
                return None
            given = [
                f"[{each['id']}] {each.get('title', '')}".strip() + f"\n{each['text']}" for each in chunks
            ]
        given = given or case.context.get("passages") or []
        return "\n\n".join(map(as_text, given if isinstance(given, list) else [given]))


def verdicts_on(
    asked: Mapping[RowKey, Question | None], metric: JudgedMetric, recorded: Responses | None
) -> dict[RowKey, Verdict]:
    """A judge that scores out of 10 gives the worst replies a 1, which from 0 to 1 would be the best."""
    found = {question: verdict_on(question, metric, recorded) for question in set(asked.values())}
    scored = [question for question, verdict in found.items() if verdict.score is not None]
    strays = sum(verdict == (None, OUT_OF_RANGE) for verdict in found.values())
    if strays > max(1, _MOST_STRAYS * (strays + len(scored))):
        found |= dict.fromkeys(scored, Verdict(None, OTHER_SCALE))
    return {row: found[question] for row, question in asked.items()}


def verdict_on(question: Question | None, metric: JudgedMetric, recorded: Responses | None) -> Verdict:
    if not question:
        return Verdict(None, NO_PASSAGES)
    if not (attempt := recorded and recorded.attempts.get(key_of(question))):
        return Verdict(None, NOT_ASKED)
    if not attempt.response:
        return Verdict(None, attempt.error)
    return read_verdict(attempt.response, question, metric.scale)
