"""The stages of a track. Each checks its own inputs, because dvc.lock alone can be made to lie."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import cached_property

from evalcite import files
from evalcite.core.clock import now
from evalcite.core.errors import InputError
from evalcite.core.identity import digest, short
from evalcite.core.inputs import Inputs
from evalcite.core.language import worded
from evalcite.core.run import Run
from evalcite.execution.evaluate import respond
from evalcite.execution.journal import Journal, journal_folder, release_finished
from evalcite.execution.judging import Judging, is_outdated
from evalcite.execution.labelling.attach import with_own_labels
from evalcite.execution.old_rules import warn_of_old_rules
from evalcite.execution.plan import PLAN, Plan, make_plan
from evalcite.execution.responses import (
    Responses,
    recorded_time,
    responses_path,
    stored_header,
    stored_responses,
)
from evalcite.execution.score import score
from evalcite.execution.store import CallStore, VerdictStore
from evalcite.execution.system import Calls, SystemAt
from evalcite.features.run.planning import Planned, planned
from evalcite.features.run.stage_inputs import rewritten_pipelines, shared_outputs
from evalcite.features.run.track_inputs import PIPELINES, TrackInputs
from evalcite.features.run.words import MISSING_ONLY, VERDICTS_ONLY
from evalcite.files.appending import LineFile
from evalcite.processes.current import watch_parent
from evalcite.project.layout import results_of
from evalcite.project.params.read import read_params
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import open_frozen, require_manifest
from evalcite.runs.inputs import UNWATCHED, system_of
from evalcite.runs.publish import publish, stamp_for
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)

FORCE_VARIABLE = "EVALCITE_FORCE"
"""How `evalcite run --force` tells a stage, through DVC, to reuse nothing."""
QUIET_VARIABLE = "EVALCITE_QUIET"
"""How `evalcite run` tells a stage that it will show the results itself."""


def current_plan(tree: WorkTree, name: str) -> Planned:
    return planned(tree, read_params(tree).track(name), require_manifest(tree))


def inputs_stage(tree: WorkTree, section: str) -> None:
    inputs = TrackInputs(tree)
    files.write_all({tree.root / path: data for path, data in shared_outputs(inputs, section).items()})
    if _is_in_plain_dvc() and (file := PIPELINES[section]) in rewritten_pipelines(inputs):
        log.warning(
            worded(
                f"{file} lags behind the tracks or their inputs. `evalcite run` updates it.",
                f"{file} 落后于轨道或其输入的现状。`evalcite run` 会更新它。",
            )
        )


def plan_stage(tree: WorkTree, name: str) -> None:
    files.write(tree.root / results_of(name) / PLAN, current_plan(tree, name).announced.encode())


def run_stage(tree: WorkTree, name: str) -> None:
    # A DVC that is killed leaves its stages running.
    dvc_has_ended = watch_parent("evalcite stage") if _is_in_stage() else lambda: False
    stamp_for(now())  # A bad RUN_ID should fail before any call is paid for.
    track, suite = read_params(tree).track(name), open_frozen(tree)
    with _track_lock(tree, name):
        start = planned(tree, track, suite.manifest)
        store = _ResultsStore(tree, name, start)
        judging = Judging(
            VerdictStore(tree.root),
            store.published_verdicts() if start.plan.judges else {},
            asks_unread_again=bool(os.environ.get(FORCE_VARIABLE)),
            is_orphaned=dvc_has_ended,
        )
        respond(SystemAt(tree, start.system.inputs), track, suite, store, judging)


def score_stage(tree: WorkTree, name: str) -> Run:
    track, suite = read_params(tree).track(name), open_frozen(tree)
    with _track_lock(tree, name):
        responses = stored_responses(tree, name)
        system = system_of(Holdings(tree), track, responses.inputs if responses else UNWATCHED)
        plan = make_plan(system, track, suite.manifest)
        if not responses or responses.plan.calls != plan.calls:
            what = "responses for its present setup, code and questions" if responses else "stored responses"
            raise InputError(f"track `{name}` has no {what}. Run `evalcite run {name}`.")
        is_edited = any(is_outdated(verdicts, tree, track) for verdicts in responses.verdicts.values())
        if plan.judges and (responses.plan.judges != plan.judges or is_edited):
            raise InputError(
                f"track `{name}` has no verdicts of its present judges. Run `evalcite run {name}`."
            )
        release_finished(journal_folder(tree.root, name))
        # Only a run that was watched says what it was made from. Upstream params may have moved since.
        run = score(
            replace(responses, inputs=system.inputs) if system.inputs.watched else responses, track, suite
        )
        _check_unchanged(tree, name, responses.inputs, plan)
        run = publish(tree, with_own_labels(tree, run, responses, suite), live=track.live)
    warn_of_old_rules(run, responses, track, suite)
    if _is_in_plain_dvc() and rewritten_pipelines(TrackInputs(tree)):
        log.warning("dvc.yaml does not list all the inputs of track `%s`. `evalcite run` adds them.", name)
    return run


def awaits_verdicts(tree: WorkTree, track: Track) -> bool:
    """Whether a judge failed on some of the stored responses, or its own code has changed since."""
    verdicts = header.verdicts.values() if (header := stored_header(tree, track.name)) else ()
    return any(each.unanswered or is_outdated(each, tree, track) for each in verdicts)


def _track_lock(tree: WorkTree, name: str) -> AbstractContextManager[None]:
    """It waits a moment, which is what a stage needs to notice that its DVC was killed."""
    return files.exclusive(tree.root, name, busy_message(name), wait=1)


def busy_message(name: str) -> str:
    return f"track `{name}` is being run by another process. Wait for it to end."


def journal_of(tree: WorkTree, name: str, plan: Plan) -> Journal:
    """The track's journal for a plan. A finished run that DVC never recorded is put back in it."""
    journal = Journal(journal_folder(tree.root, name), plan)
    journal.recover(lambda: recorded_time(tree, name))
    return journal


class _ResultsStore(CallStore):
    """A track's responses.jsonl, which DVC records."""

    def __init__(self, tree: WorkTree, name: str, start: Planned) -> None:
        self._tree, self._name, self._start = tree, name, start
        self._journal = journal_of(tree, name, start.plan)
        self._earlier: Responses | None = None

    @cached_property
    def _stored(self) -> Responses | None:
        return stored_responses(self._tree, self._name)

    def published_verdicts(self) -> Mapping[str, Responses]:
        """They serve whatever the code, since each is keyed by what was judged. Damaged ones are none."""
        with suppress(InputError):
            return self._stored.verdicts if self._stored else {}
        return {}

    def find(self, calls: Calls) -> Iterator[Responses]:
        """The stored responses, if only the gold or scoring changed. If nothing did, the stage was forced."""
        earlier, plan = stored_header(self._tree, self._name), self._start.plan
        has_same_calls = earlier and earlier.plan.calls == plan.calls
        is_due = earlier and (earlier.plan != plan or awaits_verdicts(self._tree, calls.track))
        if has_same_calls and is_due and not os.environ.get(FORCE_VARIABLE):
            log.info((VERDICTS_ONLY if plan.judges else MISSING_ONLY)(track=self._name))
            self._earlier = self._stored
            yield from filter(None, [self._earlier])

    def journal(self, plan: Plan) -> Journal:
        return self._journal

    def keep(self, calls: Calls, responses: Responses) -> None:
        tree, name = self._tree, self._name
        _check_unchanged(tree, name, responses.inputs, responses.plan)
        tries = self._earlier.tries if self._earlier else _count_try(tree, name, responses)
        began = self._start.announced
        announced = {} if began.calls == responses.plan.calls else {"code": began.code, "calls": began.calls}
        files.write(
            tree.root / responses_path(name), replace(responses, announced=announced, tries=tries).encode()
        )
        if _is_in_stage():
            self._journal.set_aside()


def _is_in_stage() -> bool:
    return "DVC_STAGE" in os.environ


def _is_in_plain_dvc() -> bool:
    return _is_in_stage() and not os.environ.get(QUIET_VARIABLE)


def _count_try(tree: WorkTree, name: str, responses: Responses) -> int:
    """Note a finished run and count those of its plan, so that running until a case passes leaves a trace.

    A run is known by its latencies, so one that is finished again from its journal counts once.
    """
    timing = digest([responses.time, sorted(attempt.latency for attempt in responses.attempts.values())])
    ledger, plan = LineFile(files.work_folder(tree.root, "tries") / name), responses.plan.calls.encode()
    ledger.append(b"%s %s\n" % (plan, short(timing).encode()))
    ledger.close()
    return len({line for line in ledger.lines() if line.startswith(plan)})


def _check_unchanged(tree: WorkTree, name: str, inputs: Inputs, plan: Plan) -> None:
    with suppress(InputError):
        track = read_params(tree).track(name)
        if make_plan(system_of(Holdings(tree), track, inputs), track, require_manifest(tree)) == plan:
            return
    raise InputError(
        f"the suite, params, prompt or code of track `{name}` changed while it ran, so nothing was "
        "published. Run it again."
    )
