"""The stages of a track. Each checks its own inputs, because dvc.lock alone can be made to lie."""

import logging
import os
from contextlib import AbstractContextManager, suppress

from evalcite.core.clock import now
from evalcite.core.errors import InputError
from evalcite.core.run import Run
from evalcite.params.read import read_params
from evalcite.params.track import Track
from evalcite.runner import parent
from evalcite.runner.journal import Journal, journal_folder
from evalcite.runner.plan import PLAN, Plan, make_plan
from evalcite.runner.responses import Responses, recorded_time, responses_path, stored_plan, stored_responses
from evalcite.runner.score import score
from evalcite.runs.inputs import code_hash
from evalcite.runs.publish import publish, stamp_for
from evalcite.store import files
from evalcite.store.layout import results_of
from evalcite.store.tree import WorkTree
from evalcite.suite.frozen import open_frozen, require_manifest
from evalcite.wording import progress as words

log = logging.getLogger(__name__)

FORCE_VARIABLE = "EVALCITE_FORCE"
"""How `evalcite run --force` tells a stage, through DVC, to reuse nothing."""
QUIET_VARIABLE = "EVALCITE_QUIET"
"""How `evalcite run` tells a stage that it will show the results itself."""


def current_plan(tree: WorkTree, name: str) -> Plan:
    return make_plan(tree, read_params(tree).track(name), require_manifest(tree))


def plan_stage(tree: WorkTree, name: str) -> None:
    plan = current_plan(tree, name)
    files.write(tree.root / results_of(name) / PLAN, plan.encode())


def run_stage(tree: WorkTree, name: str) -> Responses:
    from evalcite.runner.collect import Job, collect

    dvc_has_ended = parent.watch_dvc()
    stamp_for(now())  # A bad RUN_ID should fail before any call is paid for.
    track, suite = read_params(tree).track(name), open_frozen(tree)
    plan = make_plan(tree, track, suite.manifest)
    with track_lock(tree, name):
        journal = journal_of(tree, name, plan)
        job = Job(track, suite, plan, tree.root, journal, dvc_has_ended)
        responses = collect(job, _reusable(tree, track, plan))
        try:
            _check_unchanged(tree, name, plan)
        except InputError:
            _disown(tree, track, plan, journal)
            raise
        files.write(tree.root / responses_path(name), responses.encode())
        if parent.is_in_stage():
            journal.set_aside()
        journal.remove()
    return responses


def score_stage(tree: WorkTree, name: str) -> Run:
    track, suite = read_params(tree).track(name), open_frozen(tree)
    plan = make_plan(tree, track, suite.manifest)
    with track_lock(tree, name):
        responses = stored_responses(tree, name)
        if not responses or responses.plan.calls != plan.calls:
            what = "responses for its present setup, code and questions" if responses else "stored responses"
            raise InputError(f"track `{name}` has no {what}. Run `evalcite run {name}`.")
        Journal(journal_folder(tree.root, name), plan).release()
        run = score(responses, track, suite)
        _check_unchanged(tree, name, plan)
        return publish(tree, run, live=track.live)


def track_lock(tree: WorkTree, name: str) -> AbstractContextManager[None]:
    """It waits a moment, which is what a stage needs to notice that its DVC was killed."""
    return files.exclusive(tree.root, name, busy_message(name), wait=1)


def busy_message(name: str) -> str:
    return f"track `{name}` is being run by another process. Wait for it to end."


def journal_of(tree: WorkTree, name: str, plan: Plan) -> Journal:
    journal = Journal(journal_folder(tree.root, name), plan)
    if journal.is_set_aside():
        journal.recover(recorded_time(tree, name))
    return journal


def _disown(tree: WorkTree, track: Track, plan: Plan, journal: Journal) -> None:
    """The setup is read before a run, but code during it, so some answers may be the new code's."""
    with suppress(InputError):
        if code_hash(tree, track) != plan.code:
            journal.remove()


def _reusable(tree: WorkTree, track: Track, plan: Plan) -> Responses | None:
    """The stored responses, if this run is only due to new verdicts, which may call for further attempts."""
    earlier = stored_plan(tree, track.name)
    if os.environ.get(FORCE_VARIABLE) or not earlier or earlier == plan or earlier.calls != plan.calls:
        return None
    log.info(words.MISSING_ONLY(track=track.name))
    return stored_responses(tree, track.name)


def _check_unchanged(tree: WorkTree, name: str, plan: Plan) -> None:
    try:
        unchanged = current_plan(tree, name) == plan
    except InputError:
        unchanged = False
    if not unchanged:
        raise InputError(
            f"the suite, params, prompt or code of track `{name}` changed while it ran, so nothing was "
            "published. Run it again. If the system writes files under its `code`, add them to .gitignore."
        )
