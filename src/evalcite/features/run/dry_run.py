"""`evalcite run --dry-run`: the calls that a run would make, and their likely cost. None is made."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from evalcite.core import usage
from evalcite.core.fields import internal
from evalcite.core.run import Record
from evalcite.execution.judging import Judging
from evalcite.execution.pending import Pending
from evalcite.execution.responses import Responses
from evalcite.execution.store import VerdictStore
from evalcite.features.run.forcing import has_new_dependencies
from evalcite.features.run.planning import planned
from evalcite.features.run.results_store import ResultsStore
from evalcite.project.layout import SUITE, results_of
from evalcite.project.params.track import Track
from evalcite.project.suite.freeze import frozen_aside
from evalcite.project.suite.frozen import Suite
from evalcite.runs import stored
from evalcite.runs.inputs import is_path
from evalcite.runs.standing import of_stages
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree

Tokens = Mapping[str, float]


@dataclass(frozen=True)
class JudgeCalls:
    calls: int
    """At most, since a new reply may be one that has been judged before."""
    reused: int
    cost: float | None
    has_price: bool = internal()


@dataclass(frozen=True)
class TrackCalls:
    calls: int
    """To the system. A conversation is one, however many turns it has."""
    reused: int
    most_calls: int
    """If every retry is needed."""
    cost: float | None
    """None without a price, or until a run has reported its tokens."""
    judges: Mapping[str, JudgeCalls]
    upstream: Sequence[str]
    """The user's stages that would run first. They may change the system, so no response counts as reused."""
    has_price: bool = internal()


@dataclass(frozen=True)
class DryRun:
    tracks: Mapping[str, TrackCalls]
    calls: int
    """To all the systems and their judges."""
    cost: float | None
    """None if any part of it is."""


def dry_run(tree: WorkTree, tracks: Sequence[Track], *, force: bool = False) -> DryRun:
    with frozen_aside(tree) as suite:
        found = {track.name: _of_track(tree, track, suite, force) for track in tracks}
    parts: list[TrackCalls | JudgeCalls] = [*found.values()]
    parts += [judge for track in found.values() for judge in track.judges.values()]
    return DryRun(found, sum(part.calls for part in parts), _total(part.cost for part in parts))


def _of_track(tree: WorkTree, track: Track, suite: Suite, force: bool) -> TrackCalls:
    """It asks the store that a real run would, so that the two cannot differ."""
    holdings, last = Holdings(tree), stored.read_unverified(tree, results_of(track.name))
    record = last[1] if last else None
    used = filter(is_path, record.inputs.files if record else ())
    upstream = of_stages(holdings, holdings.makers([*track.code, SUITE, *used])).stages
    pending, verdicts = Pending(track, suite, {}), dict[str, Responses]()
    if not upstream:
        store = ResultsStore(tree, track, suite, planned(tree, track, suite.manifest))
        store.prepare(force=force or has_new_dependencies(holdings, track.name))
        pending, verdicts = store.pending(), dict(store.verdicts)
    judging = Judging(VerdictStore(tree.root), verdicts, asks_unread_again=force)
    judges = {}
    for name, due in judging.outlook(pending, track, suite).items():
        price = suite.judged[name].track.price
        cost = _cost(due.calls, price, _mean_tokens(due.known))
        judges[name] = JudgeCalls(due.calls, due.reused, cost, bool(price))
    calls = len(pending.waiting)
    return TrackCalls(
        calls=calls,
        reused=len(pending.used),
        most_calls=sum(track.retries + 1 - key.attempt for _, key in pending.waiting),
        cost=_cost(calls, track.price, _tokens_of_an_answer(record)),
        judges=judges,
        upstream=upstream,
        has_price=bool(track.price),
    )


def _tokens_of_an_answer(record: Record | None) -> Tokens:
    """In the last run, with its retries."""
    return {name: each["value"] for name, each in record.usage.items()} if record else {}


def _mean_tokens(verdicts: Responses) -> Tokens:
    used = [attempt.response.usage for attempt in verdicts.attempts.values() if attempt.response]
    counts = {name: [each[name] for each in used if name in each] for name in usage.TOKENS.values()}
    return {name: fmean(own) for name, own in counts.items() if own}


def _cost(calls: int, price: Mapping[str, float], tokens: Tokens) -> float | None:
    if not calls:
        return 0.0
    each = usage.cost_of(tokens, price)
    return None if each is None else float(f"{calls * each:.6g}")


def _total(costs: Iterable[float | None]) -> float | None:
    every = list(costs)
    return None if None in every else float(f"{math.fsum(filter(None, every)):.6g}")
