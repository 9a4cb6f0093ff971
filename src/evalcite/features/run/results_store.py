"""The store behind a track's `run` stage: what its next run starts from, and where that is kept."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from evalcite import files
from evalcite.core.clock import now
from evalcite.core.errors import InputError
from evalcite.core.identity import digest, short
from evalcite.core.inputs import Inputs
from evalcite.core.language import worded
from evalcite.execution.basis import Basis
from evalcite.execution.journal import Journal, journal_folder, journals_on
from evalcite.execution.judging import is_outdated
from evalcite.execution.observed import Activity
from evalcite.execution.pending import Pending
from evalcite.execution.plan import Plan, make_plan
from evalcite.execution.responses import Attempt, Key, Responses, recorded_time, responses_path, stored_header
from evalcite.execution.reuse import announce, recent, still_answering
from evalcite.execution.store import CallStore
from evalcite.execution.system import Calls
from evalcite.features.run import words
from evalcite.features.run.earlier import EarlierRuns
from evalcite.features.run.forcing import is_in_stage
from evalcite.features.run.planning import Planned
from evalcite.files.appending import LineFile
from evalcite.project.params.read import read_params
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite, require_manifest
from evalcite.runs.inputs import system_of
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)


class _Stopped(NamedTuple):
    """An unfinished run of another plan, and those of its attempts that answer this one."""

    journal: Journal
    attempts: Mapping[Key, Attempt]


class ResultsStore(CallStore):
    """A track's responses.jsonl, which DVC records."""

    def __init__(self, tree: WorkTree, track: Track, suite: Suite, start: Planned) -> None:
        self._tree, self._track, self._suite, self._start = tree, track, suite, start
        self._journal = journal_of(tree, track.name, start.plan)
        self._basis = Basis.of(start.system, track, suite)
        self._runs = EarlierRuns(tree, track, suite, start.system.inputs)
        self._earlier: Responses | None = None
        self._has_same_calls = False
        self._stopped: _Stopped | None = None

    def is_answered(self) -> bool:
        """Whether responses at hand leave nothing to do, so that to run the stage is to ask for new ones."""
        if not (found := next(self._runs.of_same_calls(), None)):
            return False
        then, plan = found.header.plan, self._start.plan
        is_scored_alike = (then.verdicts, then.judges) == (plan.verdicts, plan.judges)
        return is_scored_alike and not _awaits(found.header, self._tree, self._track)

    def prepare(self, *, force: bool) -> None:
        """Settle what the run starts from. Only DVC's cache may be written to."""
        journal = self._journal
        journal.is_forced = (
            force or journal.was_forced() or (journal.is_of_first_release() and self.is_answered())
        )
        if journal.is_forced:
            return
        self._runs.fetch()
        same = next(filter(None, (each.responses for each in self._runs.of_same_calls())), None)
        earlier = same or self._runs.of_same_basis()
        self._stopped = None if journal.exists() else self._latest_stopped(earlier.time if earlier else "")
        if self._stopped and self._stopped.journal.was_forced():
            journal.is_forced, earlier = True, None
        self._earlier, self._has_same_calls = earlier, bool(same and earlier)
        if earlier and self._track.live and (self._unfinished or self.pending().waiting):
            earlier = replace(earlier, attempts=recent(earlier.reused_attempts(), self._track))
        self._earlier = earlier if earlier and earlier.attempts else None

    def pending(self) -> Pending:
        reused = self._earlier.reused_attempts() if self._earlier else {}
        return Pending.at_start(self._track, self._suite, {**reused, **self._unfinished})

    @cached_property
    def verdicts(self) -> Mapping[str, Responses]:
        """The published ones serve whatever the code, since each is keyed by what was judged."""
        if not self._start.plan.judges:
            return {}
        published = self._runs.at_hand[0].responses if self._runs.at_hand else None
        return published.verdicts if published else {}

    def find(self, calls: Calls) -> Iterator[Responses]:
        if earlier := self._earlier:
            pending = self.pending()
            is_unseen = earlier.inputs.unwatched or self._track.target_kind.is_remote
            if announce(pending, self._track) and is_unseen:
                log.info(words.UNSEEN_CHANGES(track=self._track.name))
            yield earlier

    def journal(self, plan: Plan) -> Journal:
        if self._stopped:
            self._journal.begin(now(), self._basis)
            self._journal.take_over(self._stopped.journal, self._stopped.attempts)
        return self._journal

    def keep(self, calls: Calls, responses: Responses) -> None:
        tree, name, began = self._tree, self._track.name, self._start.announced
        check_unchanged(tree, name, responses.inputs, responses.plan)
        announced = {} if began.calls == responses.plan.calls else {"code": began.code, "calls": began.calls}
        kept = replace(responses, announced=announced, tries=self._tries(responses))
        files.write(tree.root / responses_path(name), kept.encode())
        if is_in_stage():
            self._journal.set_aside()

    def _tries(self, responses: Responses) -> int:
        """A new case does not hide how often the others were run."""
        if self._earlier and self._has_same_calls:
            return self._earlier.tries
        is_mixed = any(attempt.reused for attempt in responses.attempts.values())
        own = _count_try(self._tree, self._track.name, responses)
        return max(own, self._earlier.tries) if self._earlier and is_mixed else own

    @cached_property
    def _unfinished(self) -> Mapping[Key, Attempt]:
        if self._stopped:
            return self._stopped.attempts
        resumed = self._journal.read() if self._can_resume(self._journal) else None
        return resumed.attempts if resumed else {}

    def _latest_stopped(self, since: str) -> _Stopped | None:
        """One that is older than the stored responses has been superseded."""
        for journal in journals_on(self._basis, self._journal.path.parent):
            if (left := journal.read()) and left.time >= since and self._can_resume(journal):
                attempts = recent(still_answering(left, self._track, self._suite), self._track)
                return _Stopped(journal, attempts) if attempts else None
        return None

    def _can_resume(self, journal: Journal) -> bool:
        return not Activity(journal.events(), self._tree.root).edited


def journal_of(tree: WorkTree, name: str, plan: Plan) -> Journal:
    """The track's journal for a plan. A finished run that DVC never recorded is put back in it."""
    journal = Journal(journal_folder(tree.root, name), plan)
    journal.recover(lambda: recorded_time(tree, name))
    return journal


def awaits_verdicts(tree: WorkTree, track: Track) -> bool:
    """Whether a judge failed on some of the stored responses, or its own code has changed since."""
    return bool((header := stored_header(tree, track.name)) and _awaits(header, tree, track))


def _awaits(responses: Responses, tree: WorkTree, track: Track) -> bool:
    return any(each.unanswered or is_outdated(each, tree, track) for each in responses.verdicts.values())


def _count_try(tree: WorkTree, name: str, responses: Responses) -> int:
    """Note a finished run and count those of its plan, so that running until a case passes leaves a trace.

    A run is known by its latencies, so one that is finished again from its journal counts once.
    """
    timing = digest([responses.time, sorted(attempt.latency for attempt in responses.attempts.values())])
    ledger, plan = LineFile(files.work_folder(tree.root, "tries") / name), responses.plan.calls.encode()
    ledger.append(b"%s %s\n" % (plan, short(timing).encode()))
    ledger.close()
    return len({line for line in ledger.lines() if line.startswith(plan)})


def check_unchanged(tree: WorkTree, name: str, inputs: Inputs, plan: Plan) -> None:
    with suppress(InputError):
        track = read_params(tree).track(name)
        if make_plan(system_of(Holdings(tree), track, inputs), track, require_manifest(tree)) == plan:
            return
    raise InputError(
        worded(
            f"the suite, params, prompt or code of track `{name}` changed while it ran, so nothing was "
            "published. Run it again.",
            f"轨道 `{name}` 的测试集、参数、提示词或代码在运行期间发生了变化，因此未发布任何结果。"
            "请重新运行。",
        )
    )
