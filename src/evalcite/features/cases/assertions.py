"""Each assertion's result, read from a row's stored failures. Nothing is scored again."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from evalcite.core import failure
from evalcite.core.failure import Failure
from evalcite.core.run import PASS, Row
from evalcite.features.cases.model import Assertion
from evalcite.output.failures import explained
from evalcite.scoring.case import Case
from evalcite.scoring.tools import as_json, written

_OF_JUDGES = (failure.JUDGED_SHORT, failure.NO_VERDICT)
_NAMED_ONCE = ("key_facts", "forbidden", "checks", "state", "tools")
"""In a conversation, one of these that goes on failing is stored only for the turn at which it began to."""


class _Declared(NamedTuple):
    name: str
    wanted: str
    turn: int
    values: Sequence[str] = ()
    """What its failures name, where they name one of several."""

    def shares(self, failed: Failure) -> bool:
        names_it = not self.values or not set(self.values).isdisjoint(failed.values)
        return failed.kind.assertion == self.name and names_it


def assertions_of(case: Case | None, row: Row) -> list[Assertion]:
    """Without the case, only those that failed are known."""
    failures = [each for each in failure.decode(row.failed) if each.kind not in _OF_JUDGES]
    declared = list(_declared(case)) if case else []
    owners = [_owner(each, declared) for each in failures]
    # A failure that no assertion wrote could be of any of them.
    is_told = row.scores.get(PASS) == 1 or (bool(failures) and all(each.kind.assertion for each in failures))
    found = []
    for each in declared:
        own = [failed for failed, owner in zip(failures, owners, strict=True) if owner is each]
        is_known = is_told and not row.has_no_reply and not any(_hides(failed, each) for failed in failures)
        held = False if own else is_known or None
        why = explained(
            failure.encode(failed._replace(turn=0) if _is_plain(failed, each) else failed for failed in own)
        )
        found.append(Assertion(each.name, each.wanted, held, why, each.turn or None))
    others = (failed for failed, owner in zip(failures, owners, strict=True) if not owner)
    return found + [
        Assertion(each.kind.assertion, "", False, explained(str(each)), each.turn or None) for each in others
    ]


def _is_plain(failed: Failure, owner: _Declared) -> bool:
    """Whether naming its turn would add nothing."""
    return failed.turn == owner.turn and not failed.held


def _owner(failed: Failure, declared: Sequence[_Declared]) -> _Declared | None:
    """Its turn's assertion, or else that of the whole conversation."""
    alike = [each for each in declared if each.shares(failed)]
    if own := next((each for turn in (failed.turn, 0) for each in alike if each.turn == turn), None):
        return own
    # A phrase that holds the separator is read back as two.
    return next((each for each in declared if (each.name, each.turn) == (failed.kind.assertion, 0)), None)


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
        yield _Declared("state", as_json(case.state), turn)
    yield from (_Declared("checks", name, turn, [name]) for name in case.checks)


def _quoted(phrases: Sequence[str], separator: str = ", ") -> str:
    return separator.join(f'"{phrase}"' for phrase in phrases)
