"""What a judge is asked about each row of a run, and what it answered. No call is made here."""

import json
from collections.abc import Callable, Iterator, Mapping, Set
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

from evalcite import files
from evalcite.execution.responses import Key, Responses
from evalcite.files.jsonio import text_or_json
from evalcite.project.params.track import Track
from evalcite.project.suite.corpus import Chunk
from evalcite.project.suite.frozen import Suite
from evalcite.project.suite.judged import JudgedMetric
from evalcite.scoring.case import Case
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import TRANSCRIPT, Response
from evalcite.scoring.rubric import Question, Rubric, reference_of
from evalcite.scoring.rules import Rules
from evalcite.scoring.transcript import as_spoken, messages
from evalcite.scoring.verdict import OUT_OF_RANGE, Verdict, read_verdict

NO_PASSAGES, NOT_ASKED, OTHER_SCALE = "no_passages", "not_asked", "other_scale"

_MOST_STRAYS = 0.1
"""The share of a judge's scores that may lie outside the range before the rest are doubted too."""

RowKey = tuple[str, int]


def key_of(question: Question) -> Key:
    return Key(question.key, 0, 0)


class Questions:
    def __init__(
        self, responses: Responses, track: Track, suite: Suite, but: Set[RowKey] = frozenset()
    ) -> None:
        """`but` has the rows that are not answered yet."""
        self._responses, self._track, self._suite, self._but = responses, track, suite, but

    def of(self, metric: JudgedMetric) -> dict[RowKey, Question | None]:
        """For each reply to which the metric applies. None where the passages that it needs are unknown."""
        replies = [each for each in self._replies if metric.rubric.applies(each[1])]
        quoting = Quoting.of(self._suite)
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
                if (case.id, repeat) in self._but:
                    continue
                *_, last = self._responses.deciding_attempts(case, repeat, track.retries, examiner)
                if reply := last.response:
                    found.append(((case.id, repeat), case, reply))
        return found


class Quoting(NamedTuple):
    """How a case and its reply fill the fields of a rubric."""

    rules: Rules
    chunk: Callable[[str], Chunk | None]

    @classmethod
    def of(cls, suite: Suite) -> Self:
        @cache
        def corpus() -> dict[str, Chunk]:
            return {each["id"]: each for each in map(json.loads, files.read_bytes(suite.corpus).splitlines())}

        return cls(suite.examiner.rules, lambda id_: corpus().get(id_))

    def values(self, rubric: Rubric, case: Case, reply: Response) -> dict[str, Any]:
        """`passages` is None where they are unknown."""
        return {name: self._value(name, case, reply) for name in rubric.fields}

    def _value(self, field: str, case: Case, reply: Response) -> Any:
        match field:
            case "input":
                return text_or_json(case.input)
            case "answer":
                return reference_of(case)
            case "passages":
                are_known = reply.extra.get("passages") or all(map(self.chunk, reply.retrieved))
                return "\n\n".join(self.passages(case, reply)) if are_known else None
            case "text":
                return self._said(reply)
        return "\n".join(map(text_or_json, self._transcript(case, reply)))

    def _said(self, reply: Response) -> str:
        return without_reasoning(reply.text).text if self.rules.version > 1 else reply.text

    def _transcript(self, case: Case, reply: Response) -> Iterator[Mapping[str, Any]]:
        """Each message is a line of JSON, so that none can pass for another speaker's."""
        whole = reply.extra[TRANSCRIPT] if case.turns else messages([case.input], [reply], with_calls=True)
        return map(as_spoken, whole)

    def passages(self, case: Case, reply: Response) -> list[str]:
        """What the reply was to rest on, for a judge and a rater alike."""
        given = reply.extra.get("passages") or list(map(self._passage, dict.fromkeys(reply.retrieved)))
        given = given or case.context.get("passages") or []
        return list(map(text_or_json, given if isinstance(given, list) else [given]))

    def _passage(self, id_: str) -> str:
        if not (chunk := self.chunk(id_)):
            return f"[{id_}]"
        return f"[{id_}] {chunk.get('title', '')}".strip() + f"\n{chunk['text']}"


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
