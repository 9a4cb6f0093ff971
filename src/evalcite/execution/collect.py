"""Get a response to every case, with repeats and retries, and call only for those that are missing."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import replace

from evalcite import files
from evalcite.core.clock import now
from evalcite.core.errors import EvalciteError
from evalcite.core.inputs import present
from evalcite.core.names import listing
from evalcite.core.recipe import NONE
from evalcite.execution import mixing, words
from evalcite.execution.basis import Basis, asked
from evalcite.execution.caller import Caller, Job
from evalcite.execution.cautions import log_cautions
from evalcite.execution.input_tracker import InputTracker
from evalcite.execution.journal import Journal
from evalcite.execution.pending import Pending
from evalcite.execution.plan import make_plan
from evalcite.execution.responses import Attempt, Key, Responses
from evalcite.execution.sender import any_whole, lacks_end_mark
from evalcite.project.params.track import Track
from evalcite.project.targets.base import Data, MismatchError

log = logging.getLogger(__name__)


def collect(job: Job, earlier: Responses | None = None) -> Responses:
    """Make the job's calls, except those that `earlier` or the job's journal has answered."""
    track, suite, journal = job.track, job.suite, job.journal
    tracker = InputTracker(job.tree, track, job.system)
    if journal and not tracker.resume(journal.events()):
        log.info(words.NOT_RESUMING(track=track.title))
        journal.remove()
    resumed = journal.read() if journal else None
    known = {**(earlier.reused_attempts() if earlier else {}), **(resumed.attempts if resumed else {})}
    pending, started = Pending.at_start(track, suite, known), resumed.time if resumed else now()
    if earlier and not pending.waiting and not resumed:
        time = max((each.reused or earlier.time for each in earlier.attempts.values()), default=earlier.time)
        return replace(earlier, plan=make_plan(job.system, track, suite.manifest), time=time)
    if journal:
        if len(pending.attempts) < len(known):
            journal.forget_errors()
        journal.begin(started, Basis.of(job.system, track, suite))
        journal.add_events(tracker.named)
    if journal and resumed:
        counts = {"done": pending.done, "total": pending.total}
        log.info(words.RESUMING(track=track.title, time=started, journal=files.shown(journal.path), **counts))
    rounds = _Rounds(job, tracker, pending)
    try:
        environment = rounds.complete(earlier)
        adds = bool(earlier) and any(attempt.reused for attempt in rounds.attempts.values())
        system = tracker.system(adds=adds)
    except (EvalciteError, KeyboardInterrupt) as error:
        if journal:
            has_responses = any(attempt.response for attempt in rounds.attempts.values())
            _leave_journal(journal, track, error, has_responses)
        raise
    finally:
        if journal:
            journal.close()
    log_cautions(track, system, [each.response for each in rounds.attempts.values() if each.response])
    return Responses(
        make_plan(system, track, suite.manifest),
        started,
        mixing.joined_environment(earlier.environment, environment) if earlier and adds else environment,
        _with_questions(rounds.attempts, job),
        system.inputs,
        basis=Basis.of(system, track, suite),
    )


class _Rounds:
    """Make the missing calls, and then those again whose older responses cannot stand beside the new."""

    def __init__(self, job: Job, tracker: InputTracker, pending: Pending) -> None:
        self._job, self._tracker, self._pending = job, tracker, pending
        self._known = dict(pending.attempts)

    @property
    def attempts(self) -> dict[Key, Attempt]:
        return self._pending.attempts

    def complete(self, earlier: Responses | None) -> Data:
        """It returns the system's environment."""
        environment = Caller(self._job, self._pending, self._tracker).run()
        reused = [key for key, each in self.attempts.items() if each.reused]
        if earlier and reused and (why := self._other_system(earlier, environment)):
            log.info(why)
            environment = mixing.joined_environment(environment, self._call_again(reused))
        self._check_served()
        if any_whole(self.attempts.values()):  # The service has shown that it has an end mark.
            self._call_again([key for key, attempt in self.attempts.items() if lacks_end_mark(attempt)])
        for key in self.attempts.keys() - set(self._pending.used):
            if self.attempts[key].reused:
                del self.attempts[key]
        return environment

    def _other_system(self, earlier: Responses, environment: Data) -> str:
        """Why the system that answers now may not be the one that gave `earlier`, if there is a reason."""
        job, name = self._job, self._job.track.title
        if moved := mixing.moved_versions(earlier.environment, environment):
            return words.OTHER_VERSIONS(track=name, versions=listing(moved))
        if earlier.inputs.watched:
            return ""
        used = present(self._tracker.system(adds=True).inputs.files).keys() - job.system.inputs.files.keys()
        return words.UNRECORDED_INPUTS(track=name, files=listing(sorted(used))) if used else ""

    def _check_served(self) -> None:
        if doubted := mixing.unconfirmed(*self._older_and_models_now()):
            self._call_again(doubted.values())
            older, models = self._older_and_models_now()
            if (gone := doubted.keys() - models) and (stale := mixing.not_served_by(older, models)):
                then, serving = (listing(sorted(name or NONE for name in each)) for each in (gone, models))
                log.info(words.OTHER_MODEL(track=self._job.track.title, then=then, now=serving))
                self._call_again(stale)

    def _older_and_models_now(self) -> tuple[dict[Key, Attempt], set[str]]:
        """If a resumed run has nothing left to call, its own attempts are the newest."""
        used = {key: self.attempts[key] for key in self._pending.used}
        new = {key for key, each in used.items() if each is not self._known.get(key) and each.response}
        new = new or {key for key, each in used.items() if not each.reused}
        older = {key: each for key, each in used.items() if key not in new and each is self._known.get(key)}
        return older, mixing.served(used[key] for key in new)

    def _call_again(self, keys: Iterable[Key]) -> Data:
        if not (dropped := set(keys)):
            return {}
        kept = {key: attempt for key, attempt in self.attempts.items() if key not in dropped}
        self._pending = Pending(self._job.track, self._job.suite, kept)
        return Caller(self._job, self._pending, self._tracker).run()


def _with_questions(attempts: Mapping[Key, Attempt], job: Job) -> dict[Key, Attempt]:
    """Those that 0.1.0 stored for this same plan lack the hash of theirs."""
    cases = {case.id: case for case in job.suite.cases}
    return {
        **attempts,
        **{
            key: each._replace(asked=asked(cases[key.case], job.track, key.repeat))
            for key, each in attempts.items()
            if not each.asked and key.case in cases
        },
    }


def _leave_journal(journal: Journal, track: Track, cause: BaseException, has_responses: bool) -> None:
    if isinstance(cause, EvalciteError):  # What stopped the run may also have caused its errors.
        journal.forget_errors()
        if not has_responses or isinstance(cause, MismatchError):
            journal.remove()
    if has_responses and journal.exists():
        log.info(words.RESUMABLE(track=track.title))
