"""Which attempts of an earlier run answer the calls of another plan, as far as is known before any call.

No attempt is dropped for being wrong, since only failures would then get a second chance.
`execution.mixing` has the checks that need new responses.
"""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from math import inf

from evalcite.core.clock import stored_time
from evalcite.core.identity import digest, short
from evalcite.core.inputs import Inputs
from evalcite.core.names import listing
from evalcite.core.run import Run
from evalcite.execution import words
from evalcite.execution.basis import Basis, asked
from evalcite.execution.pending import Pending
from evalcite.execution.plan import make_plan
from evalcite.execution.responses import Attempt, Key, Responses
from evalcite.execution.system import SystemAt
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.runs.inputs import System, taken_on_trust
from evalcite.vcs.holdings import Holdings

log = logging.getLogger(__name__)

LIVE_DAYS = 30
"""A live track's responses are mixed with new ones for this long."""

_NEVER_ANSWERED = re.compile(
    r"unreachable|connection|incomplete|aborted|interrupted|worker_lost|out_of_quota|http_(408|425|429|5\d\d)"
)
"""The kinds of error after which a call is resent. Any other is what the system did, and stands."""


def start_from(runs: Iterable[Responses], at: SystemAt, track: Track, suite: Suite) -> Responses | None:
    """What still answers of the first of these runs that this system made. It must be checked out."""
    for run in runs:
        system = at.hashed(track, run.inputs)
        if run.basis and run.basis.shared == Basis.of(system, track, suite).shared:
            if not (kept := carried_over(run, system, at.holdings, track, suite)):
                return None
            if Pending.at_start(track, suite, kept.attempts).waiting:
                kept = replace(kept, attempts=recent(kept.attempts, track))
            announce(Pending.at_start(track, suite, kept.attempts), track)
            return kept if kept.attempts else None
    return None


def carried_over(
    earlier: Responses, system: System, holdings: Holdings, track: Track, suite: Suite
) -> Responses | None:
    """What still answers of a run on the track's basis, under today's plan."""
    if doubt := _doubt(earlier.inputs, holdings, track):
        log.info(doubt)
        return None
    return replace(
        earlier,
        plan=make_plan(system, track, suite.manifest),
        attempts=still_answering(earlier, track, suite),
        basis=Basis.of(system, track, suite),
    )


def _doubt(used: Inputs, holdings: Holdings, track: Track) -> str:
    if used.gold:
        return words.SAW_CASES(track=track.name, files=listing(used.gold))
    absent = taken_on_trust(holdings, used.files, track)
    return words.INPUTS_ABSENT(track=track.name, files=listing(absent)) if absent else ""


def announce(pending: Pending, track: Track) -> bool:
    """Say how many responses are reused, and return whether any is."""
    if times := sorted(filter(None, (pending.attempts[key].reused for key in pending.used))):
        counts = {"reused": len(times), "calls": len(pending.waiting)}
        log.info(words.REUSING(track=track.name, date=times[0][:10], **counts))
    return bool(times)


def still_answering(earlier: Responses, track: Track, suite: Suite) -> dict[Key, Attempt]:
    """Its attempts that the track would make again, marked as reused. It must have the track's basis."""
    then, now = (earlier.basis and earlier.basis.timeout) or inf, track.timeout or inf
    if now < then and any(attempt.latency > now for attempt in earlier.attempts.values()):
        log.info(words.TIMEOUT_LOWERED(track=track.name))
        return {}
    cases = {case.id: case for case in suite.cases}
    return {
        key: attempt
        for key, attempt in earlier.reused_attempts().items()
        if key.case in cases
        and key.repeat < track.rows_per_case
        and key.attempt <= track.retries
        and attempt.asked == asked(cases[key.case], track, key.repeat)
        and not _NEVER_ANSWERED.fullmatch(attempt.error)
        and not (attempt.error == "timeout" and now != then)
    }


def replaces(later: Responses, earlier: Responses) -> bool:
    """Whether it made any of the earlier calls again, and got another reply. 0.1.0 stored no `asked`."""
    then = earlier.reused_attempts()
    return any(
        new.reused >= old.reused and old.asked in ("", new.asked) and _said(new) != _said(old)
        for key, new in later.reused_attempts().items()
        if (old := then.get(key))
    )


def _said(attempt: Attempt) -> object:
    return attempt.response.as_reply() if attempt.response else attempt.error


def recent(attempts: Mapping[Key, Attempt], track: Track) -> dict[Key, Attempt]:
    """Those of these reused attempts that may stand beside new ones. Each keeps the age of its own call."""
    oldest = stored_time(datetime.now(UTC) - timedelta(days=LIVE_DAYS)) if track.live else ""
    kept = {key: attempt for key, attempt in attempts.items() if attempt.reused >= oldest}
    if count := len(attempts) - len(kept):
        log.info(words.TOO_OLD(track=track.name, count=count, days=LIVE_DAYS))
    return kept


def with_questions(responses: Responses, run: Run, track: Track, suite: Suite) -> Responses:
    """Responses of 0.1.0 do not say what was asked. Their run shows which cases have not changed since."""
    hashes = {row.case: row.case_hash for row in run.rows}
    same = {case.id: case for case in suite.cases if hashes.get(case.id) == short(digest(case.content()))}
    then = replace(track, sets_replicates=False)
    attempts = {
        key: attempt._replace(asked=asked(same[key.case], then, key.repeat))
        for key, attempt in responses.attempts.items()
        if key.case in same
    }
    return replace(responses, attempts=attempts, basis=Basis.of_unwatched(run.record))
