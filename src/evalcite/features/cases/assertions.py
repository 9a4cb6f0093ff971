"""Each assertion's result, read from a row's stored failures. Nothing is scored again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evalcite.core import failure
from evalcite.core.failure import Failure
from evalcite.core.run import PASS, Row
from evalcite.features.cases.model import Assertion
from evalcite.output.failures import explained
from evalcite.scoring.case import Case
from evalcite.scoring.state import wanted_values
from evalcite.scoring.tools import as_json, written

_NAMED_ONCE = ("key_facts", "forbidden", "checks", "state", "tools")
"""In a conversation, one of these that goes on failing is stored only for the turn at which it began to."""


class _Declared(NamedTuple):
    name: str
    wanted: str
    turn: int
    values: Sequence[str] = ()
    """What its failures name, where they name one of several."""

    def shares(self, failed: Failure) -> bool:
        if failed.kind.assertion != self.name:
            return False
        # A value may hold the joiner, and is then read back as two.
        joiner = failed.kind.joiner
        named = joiner.join(failed.values)
        named = named.partition(" = ")[0] if self.name == "state" else named
        return not self.values or any(
            joiner + value + joiner in joiner + named + joiner for value in self.values
        )


def assertions_of(case: Case | None, row: Row) -> list[Assertion]:
    """Without the case, only those that failed are known."""
    failures = [each for each in failure.decode(row.failed) if each.kind not in failure.OF_JUDGES]
    declared = list(_declared(case)) if case else []
    owners = [_owner(each, declared) for each in failures]
    is_told = row.scores.get(PASS) == 1 or (bool(failures) and all(map(_is_placed, failures, owners)))
    found = []
    for each in declared:
        own = [failed for failed, owner in zip(failures, owners, strict=True) if owner is each]
        is_known = is_told and not row.has_no_reply and not any(_hides(failed, each) for failed in failures)
        held = False if own else is_known or None
        found.append(Assertion(each.name, each.wanted, held, _why(own, each.turn), each.turn or None))
    others = (failed for failed, owner in zip(failures, owners, strict=True) if not owner)
    return found + [
        Assertion(each.kind.assertion, "", False, _why([each], each.turn), each.turn or None)
        for each in others
    ]


def _is_placed(failed: Failure, owner: _Declared | None) -> bool:
    """One that is not could be of any assertion, so that none is known to have held."""
    return bool(owner or (failed.turn and failed.kind.assertion) or failed.kind == failure.OUT_OF_STEPS)


def _why(failures: Sequence[Failure], turn: int) -> str:
    """Without the turn, where naming it would add nothing."""
    plain = (each._replace(turn=0) if each.turn == turn and not each.held else each for each in failures)
    return explained(failure.encode(plain))


def _owner(failed: Failure, declared: Sequence[_Declared]) -> _Declared | None:
    """Its turn's assertion, or else the whole case's. None for one that is in force from an earlier turn."""
    alike = [each for each in declared if each.shares(failed)]
    return next((each for turn in (failed.turn, 0) for each in alike if each.turn == turn), None)


def _hides(failed: Failure, declared: _Declared) -> bool:
    """Whether this failure leaves it open if another assertion held."""
    if failed.kind == failure.OUT_OF_STEPS:
        is_unreached = bool(failed.turn) and not 0 < declared.turn <= failed.turn
        return is_unreached or (declared.name, declared.turn) == ("expect", failed.turn)
    is_under_way = not declared.turn or 0 < failed.turn <= declared.turn
    return declared.name in _NAMED_ONCE and is_under_way and declared.shares(failed)


def _declared(case: Case) -> Iterator[_Declared]:
    if not case.turns:
        yield from _of_reply(case, 0)
        return
    for number, turn in enumerate(case.by_turn(), 1):
        yield from _of_reply(turn, number)
    yield from (each for each in _of_reply(case, 0) if each.name in ("forbidden", "tools", "checks"))


def _of_reply(case: Case, turn: int) -> Iterator[_Declared]:
    yield _Declared("expect", case.expect, turn)
    if case.key_facts:
        yield _Declared("key_facts", _quoted(case.key_facts), turn, case.key_facts)
    if case.forbidden:
        yield _Declared("forbidden", _quoted(case.forbidden), turn, case.forbidden)
    if case.answer:
        yield _Declared("answer", _quoted(case.answer, " | "), turn)
    if case.must_cite:
        yield _Declared("must_cite", ", ".join(case.relevant), turn)
    if case.tool:
        yield _Declared("tool", written(case.tool), turn)
    if case.tools:
        yield _Declared("tools", as_json(case.tools), turn)
    if case.state:
        yield _Declared("state", as_json(case.state), turn, list(map(".".join, wanted_values(case.state))))
    yield from (_Declared("checks", name, turn, [name]) for name in case.checks)


def _quoted(phrases: Sequence[str], separator: str = ", ") -> str:
    return separator.join(f'"{phrase}"' for phrase in phrases)
