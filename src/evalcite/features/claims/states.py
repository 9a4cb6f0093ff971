"""Where each claim stands, and whether the suite is due for review."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from evalcite.core.clock import today
from evalcite.core.errors import InputError, Problems
from evalcite.core.fields import internal
from evalcite.core.language import worded
from evalcite.features.claims import ledger
from evalcite.features.claims.model import Claim, Reading, Status
from evalcite.project.layout import SUITE_FILE
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)

_AGREEING = ("NEW", "UNCHANGED")


@dataclass(frozen=True, kw_only=True)
class ClaimState:
    claim: Claim = internal()
    seen: Reading | None = internal()
    """What the source says. None when the status is MISSING or UNREACHABLE."""
    name: str
    status: Status
    value: str | None
    previous: str | None
    """The value that was accepted before, if the source now differs from it or has just been accepted."""
    expired: bool
    id: str
    source: str
    read: str
    expires: str
    conditions: str
    settings: Mapping[str, object]
    essential: Sequence[str]
    track: str | None
    metric: str | None
    detail: str

    @property
    def differs(self) -> bool:
        return self.status not in _AGREEING

    @property
    def is_alert(self) -> bool:
        return self.differs or self.expired


@dataclass(frozen=True, kw_only=True)
class DamagedClaim:
    """A claim whose ledger entries cannot be trusted."""

    name: str
    status: Status = "UNREACHABLE"
    value: None = None
    previous: None = None
    expired: bool = False
    detail: str


class Review(NamedTuple):
    """A suite that is past its `review_by`."""

    suite: str
    review_by: str


@dataclass(frozen=True)
class ClaimStates:
    """The result of `claim check` and `claim list`."""

    claims: Sequence[ClaimState | DamagedClaim]
    review_due: Review | None = None

    @property
    def readable(self) -> list[ClaimState]:
        return [state for state in self.claims if isinstance(state, ClaimState)]

    @property
    def damaged(self) -> list[DamagedClaim]:
        return [state for state in self.claims if isinstance(state, DamagedClaim)]

    @property
    def alerts(self) -> int:
        return sum(state.is_alert for state in self.readable) + len(self.damaged) + bool(self.review_due)


class Recorded(NamedTuple):
    """The result of `claim add` and `claim accept`."""

    claims: tuple[ClaimState]


class Retired(NamedTuple):
    retired: str


def state_of(claim: Claim, status: Status, seen: Reading | None = None, detail: str = "") -> ClaimState:
    return ClaimState(
        claim=claim,
        seen=seen,
        name=claim.name,
        status=status,
        value=seen.value if seen else None,
        previous=None if status in _AGREEING else claim.value,
        expired=claim.expired(),
        id=claim.id,
        source=claim.source,
        read=claim.reading.time,
        expires=claim.expires.isoformat(),
        conditions=claim.conditions,
        settings=claim.settings,
        essential=claim.essential,
        track=claim.track,
        metric=claim.metric,
        detail=detail,
    )


def recorded(tree: Tree) -> ClaimStates:
    """The ledger as the last check left it. Nothing is fetched."""
    book = ledger.read(tree)
    return with_upkeep(map(_last_seen, book.claims.values()), book, tree)


def with_upkeep(states: Iterable[ClaimState], book: ledger.Ledger, tree: Tree) -> ClaimStates:
    """The states, with what else needs attention: damaged claims, and a suite that is due for review."""
    damaged = (DamagedClaim(name=name, detail=problem) for name, problem in book.damaged.items())
    return ClaimStates([*states, *damaged], _overdue_review(tree))


def _overdue_review(tree: Tree) -> Review | None:
    if tree.read(SUITE_FILE) is None:
        return None
    from evalcite.project.suite.settings import read_settings

    problems = Problems()
    try:
        settings = read_settings(tree, problems)
        if settings.review_by is None and "review_by" in settings.document:
            problems.raise_any()
    except InputError as error:
        log.warning(
            worded("the suite's `review_by` was not checked. %s", "未检查测试集的 `review_by`。%s"), error
        )
        return None
    if settings.review_by and date.fromisoformat(settings.review_by) < today():
        return Review(settings.name, settings.review_by)
    return None


def _last_seen(claim: Claim) -> ClaimState:
    if alert := claim.alert:
        return state_of(claim, alert.status, alert.reading, alert.detail)
    return state_of(claim, "UNCHANGED", claim.reading)
