"""Which attempts of an earlier run answer the calls of another plan, as far as is known before any call.

No attempt is dropped for being wrong, since only failures would then get a second chance.
`execution.mixing` has the checks that need new responses.
"""

import logging
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from math import inf

from evalcite.core.clock import stored_time
from evalcite.core.identity import digest, short
from evalcite.core.run import Run
from evalcite.execution import words
from evalcite.execution.basis import Basis, asked
from evalcite.execution.responses import Attempt, Key, Responses
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite

log = logging.getLogger(__name__)

LIVE_DAYS = 30
"""A live track's responses are mixed with new ones for this long."""

_NEVER_ANSWERED = re.compile(
    r"unreachable|connection|incomplete|aborted|interrupted|worker_lost|out_of_quota|http_(408|425|429|5\d\d)"
)
"""The kinds of error after which a call is resent. Any other is what the system did, and stands."""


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
        key: replace(attempt, asked=asked(same[key.case], then, key.repeat))
        for key, attempt in responses.attempts.items()
        if key.case in same
    }
    return replace(responses, attempts=attempts, basis=Basis.of_unwatched(run.record))
