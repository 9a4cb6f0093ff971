"""The assertions that a case can carry. `pass` is 1 when none of them fails."""

from collections.abc import Iterable, Iterator
from typing import Any

from evalcite.core import failure
from evalcite.core.failure import Failure, excerpt
from evalcite.scoring import state, tools
from evalcite.scoring.answers import rules1
from evalcite.scoring.answers.compare import given_answer
from evalcite.scoring.case import Case
from evalcite.scoring.matching import contains, leaks, normalise
from evalcite.scoring.reading import Reading
from evalcite.scoring.response import OUT_OF_STEPS
from evalcite.scoring.rules import Rules
from evalcite.scoring.transcript import asides


def failures(case: Case, reading: Reading, rules: Rules) -> Iterator[Failure]:
    """Of one reply. `conversation.failures` takes any case."""
    response = reading.response
    if response.tool_calls and (steps := response.extra.get(OUT_OF_STEPS)):
        yield Failure(failure.OUT_OF_STEPS, [excerpt(response.tool_calls[-1]["name"])], str(steps))
    elif reading.action != case.expect and not _may_only_act(case, reading):
        yield Failure(failure.WRONG_ACTION, [case.expect], reading.action)
    if missing := [fact for fact in case.key_facts if not _states(reading, fact, rules)]:
        yield Failure(failure.MISSING_FACTS, missing)
    if case.forbidden and (said := _leaked(case, reading, rules)):
        yield Failure(failure.SAID_FORBIDDEN, said)
    if case.answer and (wrong := _wrong_answer(case, reading, rules)):
        yield wrong
    if case.must_cite and (uncited := [chunk for chunk in case.relevant if chunk not in reading.cited]):
        yield Failure(failure.NOT_CITED, uncited)
    if case.tool and not any(tools.is_call(call, case.tool) for call in response.tool_calls):
        yield Failure(failure.NOT_CALLED, [tools.written({"args": {}, **case.tool})])
    if case.tools:
        yield from tools.failures(case.tools, response.tool_calls)
    for path, wanted in state.wanted_values(case.state).items():
        if wrong := state.mismatch(path, wanted, response.state):
            yield wrong
    yield from failed_checks(case, reading)


def failed_checks(case: Case, reading: Reading) -> Iterator[Failure]:
    for name in case.checks:
        if name not in reading.checked:
            reading.checked[name] = reading.checks[name](case, reading)
        if failed := reading.checked[name]:
            yield failed


def argument_texts(calls: Iterable[tools.Call]) -> Iterator[str]:
    return _leaves([call.get("args") for call in calls])


def is_unreadable(case: Case, reading: Reading, rules: Rules) -> bool:
    """Whether the case asks for an answer, and it cannot be told what the reply's is."""
    if rules.version == 1 or not case.answer:
        return False
    given = given_answer(reading, case.answer, rules)
    return not given or given.is_right is None


def _may_only_act(case: Case, reading: Reading) -> bool:
    """An agent that is scored on what it did need not say anything."""
    is_agents = case.is_turn or case.tools or case.state or case.checks
    return bool(is_agents) and (case.expect, reading.action) == ("answer", "tool")


def _states(reading: Reading, fact: str, rules: Rules) -> bool:
    has_brackets = rules.version > 1 and "[" in fact
    return contains(normalise(reading.response.text) if has_brackets else reading.normalised, fact)


def _leaked(case: Case, reading: Reading, rules: Rules) -> list[str]:
    """The forbidden phrases in the reply's text and, from rules 2, in its asides and its calls' arguments."""
    response = reading.response
    texts = [reading.normalised if response.text is reading.prose else normalise(response.text)]
    if rules.version > 1:
        texts += map(normalise, [*asides(response), *argument_texts(response.tool_calls)])
    return [phrase for phrase in case.forbidden if any(leaks(text, phrase) for text in texts)]


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item)
    elif value is not None:
        yield str(value)


def _wrong_answer(case: Case, reading: Reading, rules: Rules) -> Failure | None:
    if rules.version == 1:
        exactly = rules.answer_match == "exact"
        is_right = any(rules1.gives(reading.prose, answer, exactly) for answer in case.answer)
        return None if is_right else Failure(failure.UNMATCHED_ANSWER, case.answer)
    if not (given := given_answer(reading, case.answer, rules)):
        return Failure(failure.ENDED_EARLY if reading.unfinished else failure.NO_ANSWER, case.answer)
    if given.is_right:
        return None
    kind = failure.UNREADABLE_ANSWER if given.is_right is None else failure.WRONG_ANSWER
    return Failure(kind, case.answer, excerpt(given.text).replace('"', "'"))
