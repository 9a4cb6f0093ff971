"""Hold a conversation to each turn's assertions, and to those of earlier turns that are still in force."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from evalcite.core import failure
from evalcite.core.failure import Failure
from evalcite.scoring import assertions, tools
from evalcite.scoring.case import Case
from evalcite.scoring.matching import leaks, normalise
from evalcite.scoring.reading import Reading
from evalcite.scoring.rules import Rules
from evalcite.scoring.state import Path, mismatch, wanted_values

_LISTS = (failure.MISSING_FACTS, failure.SAID_FORBIDDEN, failure.FORBIDDEN_CALLS, failure.FAILED_CHECK)
"""The kinds of failure whose values each name one requirement, which may be met in a turn and not later."""

Requirement = tuple[failure.Kind, str | Path]
"""A phrase or a name; or a path into the state, followed by the value that is wanted there."""


class _InForce(NamedTuple):
    state: dict[Path, Any]
    phrases: list[str]
    tools: list[str]

    def after(self, turn: Case) -> "_InForce":
        """A turn lifts what it contradicts: it gives a path another value, or wants what was forbidden."""
        state, calls = wanted_values(turn.state), turn.wanted_calls
        texts = [*turn.key_facts, *turn.answer, *assertions.argument_texts(calls)]
        phrases = [old for old in self.phrases if not any(leaks(normalise(text), old) for text in texts)]
        names = [old for old in self.tools if all(call["name"] != old for call in calls)]
        kept = {
            old: value for old, value in self.state.items() if not any(_nested(old, new) for new in state)
        }
        return _InForce(kept | state, [*phrases, *turn.forbidden], [*names, *turn.tools.get("forbidden", ())])


def failures(case: Case, reading: Reading, rules: Rules) -> Iterator[Failure]:
    """Why a case fails, whether or not it has turns."""
    if not case.turns:
        yield from assertions.failures(case, reading, rules)
        return
    yield from _turn_failures(case, reading, rules)
    if len(reading.turns) == len(case.turns):
        whole = {key: value for key, value in case.tools.items() if key != "forbidden"}
        yield from tools.failures(whole, reading.response.tool_calls)
        yield from assertions.failed_checks(case, reading)


def is_kept(case: Case, reading: Reading, rules: Rules) -> bool:
    """Whether all that was once met was seen to hold to the end."""
    broken = (each for each in _turn_failures(case, reading, rules) if each.held)
    unseen = len(reading.turns) < len(case.turns) or any(
        force.state and said.response.state is None
        for (_, force), said in zip(_in_force(case), reading.turns, strict=False)
    )
    return not unseen and not any(broken)


def is_unreadable(case: Case, reading: Reading, rules: Rules) -> bool:
    pairs = zip(case.by_turn(), reading.turns, strict=False) if case.turns else [(case, reading)]
    return any(assertions.is_unreadable(turn, said, rules) for turn, said in pairs)


def _in_force(case: Case) -> Iterator[tuple[Case, _InForce]]:
    force = _InForce({}, [], [])
    for turn in case.by_turn():
        yield turn, (force := force.after(turn))


def _turn_failures(case: Case, reading: Reading, rules: Rules) -> Iterator[Failure]:
    """A requirement that goes on failing is named once, at the turn where it began to."""
    last_met: dict[Requirement, int] = {}
    failing: set[Requirement] = set()
    for number, ((turn, force), said) in enumerate(zip(_in_force(case), reading.turns, strict=False), 1):
        names = sorted({*force.tools, *case.tools.get("forbidden", ())})
        phrases = sorted({*force.phrases, *case.forbidden})
        turn = turn._replace(state={}, forbidden=phrases, tools={**turn.tools, "forbidden": names})
        outcomes: dict[Requirement, Failure | None] = dict.fromkeys(
            _requirements([turn.key_facts, phrases, names, turn.checks])
        )
        for each in assertions.failures(turn, said, rules):
            if each.kind in _LISTS:
                outcomes |= {(each.kind, value): each._replace(values=[value]) for value in each.values}
            else:
                yield each._replace(turn=number)
        for path, wanted in force.state.items():
            outcomes[failure.WRONG_STATE, (*path, tools.as_json(wanted))] = mismatch(
                path, wanted, said.response.state
            )
        for requirement, unmet in outcomes.items():
            if not unmet:
                last_met[requirement] = number
            elif requirement not in failing:
                held = 0 if unmet.kind == failure.NO_STATE else last_met.get(requirement, 0)
                yield unmet._replace(turn=number, held=held)
        failing = {requirement for requirement, unmet in outcomes.items() if unmet}
        # A value that a turn replaced is a new requirement if a later one wants it again.
        last_met = {key: at for key, at in last_met.items() if key in outcomes or isinstance(key[1], str)}


def _requirements(lists: Sequence[Sequence[str]]) -> list[Requirement]:
    return [(kind, value) for kind, values in zip(_LISTS, lists, strict=True) for value in values]


def _nested(one: Path, other: Path) -> bool:
    return one[: len(other)] == other[: len(one)]
