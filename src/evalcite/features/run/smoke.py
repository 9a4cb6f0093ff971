"""`evalcite run --limit` and `--case`: try a few cases. Nothing is published, stored or reused."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from typing import Any

from evalcite.core.errors import InputError
from evalcite.core.fields import internal, optional
from evalcite.core.language import worded
from evalcite.core.run import Row
from evalcite.execution.evaluate import evaluate
from evalcite.execution.judging import Judging
from evalcite.execution.system import SystemAt
from evalcite.features.cases.casebook import Casebook
from evalcite.features.cases.model import CaseReplies
from evalcite.features.cases.near import unknown_case
from evalcite.project.params.track import Track
from evalcite.project.suite.freeze import frozen_aside
from evalcite.project.suite.frozen import Suite
from evalcite.scoring.case import Case
from evalcite.scoring.response import Response
from evalcite.vcs.tree import WorkTree


@dataclass(frozen=True)
class TriedCase:
    case: str
    stratum: str
    scores: Mapping[str, float]
    failed: str
    error: str
    reply: str
    message: str
    latency: float
    resends: int
    response: Mapping[str, Any] | None
    row: Row = internal()
    answer: Response | None = internal()
    details: CaseReplies | None = optional()
    """Only if it was asked for by its id."""


@dataclass(frozen=True)
class TriedTrack:
    cases: Sequence[TriedCase]


@dataclass(frozen=True, kw_only=True)
class Smoke:
    published: bool = False
    tracks: Mapping[str, TriedTrack]
    cases_in_suite: int = internal()

    @property
    def has_errors(self) -> bool:
        return any(case.error for track in self.tracks.values() for case in track.cases)


def smoke_test(
    tree: WorkTree, tracks: Sequence[Track], *, limit: int | None = None, ids: Collection[str] = ()
) -> Smoke:
    """On `limit` cases, or else on those with these ids."""
    with frozen_aside(tree) as suite:
        few = replace(suite, cases=_spread(suite.cases, limit) if limit else _named(suite.cases, ids))
        tried = {track.name: TriedTrack(list(_try(tree, track, few, in_full=not limit))) for track in tracks}
    return Smoke(tracks=tried, cases_in_suite=len(suite.cases))


def _named(cases: Sequence[Case], ids: Collection[str]) -> list[Case]:
    if not ids:
        raise InputError(
            worded("no case is named. Give at least one id.", "没有指定用例。请至少给出一个 id。")
        )
    known = {case.id: case for case in cases}
    for id_ in ids:
        if id_ not in known:
            raise unknown_case(id_, known)
    return [known[id_] for id_ in sorted(set(ids))]


def _spread(cases: Sequence[Case], limit: int) -> list[Case]:
    """One from each stratum in turn, so that a few cases meet many kinds of input."""
    strata: dict[str, list[Case]] = {}
    for case in cases:
        strata.setdefault(case.stratum, []).append(case)
    in_turn = filter(None, chain.from_iterable(zip_longest(*strata.values())))
    return sorted(islice(in_turn, min(limit, len(cases))), key=lambda case: case.id)


def _try(tree: WorkTree, track: Track, suite: Suite, *, in_full: bool) -> Iterator[TriedCase]:
    once = replace(track, repeats=1, replicates=1, runner=track.runner._replace(max_errors=1))
    run, responses = evaluate(SystemAt(tree), once, suite, judging=Judging())
    book = Casebook.just_run(run, tree, responses, suite) if in_full else None
    for case, row in zip(suite.cases, run.bare.rows, strict=True):
        last = responses.deciding_attempts(case, 0, track.retries, suite.examiner)[-1]
        scored = (row.case, row.stratum, row.scores, row.failed, row.error, row.reply)
        reply = last.response.as_reply() if last.response else None
        details = book.case(case.id) if book else None
        yield TriedCase(*scored, last.message, last.latency, last.resends, reply, row, last.response, details)
