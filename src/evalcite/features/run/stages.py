"""The stages of a track. Each checks its own inputs, because dvc.lock alone can be made to lie."""

import logging
import os
from contextlib import AbstractContextManager
from dataclasses import replace

from evalcite import files
from evalcite.core.clock import now
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.run import Run
from evalcite.execution.evaluate import respond
from evalcite.execution.journal import journal_folder, release_finished
from evalcite.execution.judging import Judging, is_outdated
from evalcite.execution.labelling.attach import with_own_labels
from evalcite.execution.old_rules import warn_of_old_rules
from evalcite.execution.plan import PLAN, make_plan
from evalcite.execution.responses import (
    stored_responses,
)
from evalcite.execution.score import score
from evalcite.execution.store import VerdictStore
from evalcite.execution.system import SystemAt
from evalcite.features.run import words
from evalcite.features.run.dvc_yaml.rewrite import rewritten_pipelines, shared_outputs
from evalcite.features.run.earlier import EarlierRuns
from evalcite.features.run.forcing import has_new_dependencies, is_forced_by_hand, is_in_stage
from evalcite.features.run.planning import Planned, planned
from evalcite.features.run.results_store import ResultsStore, check_unchanged
from evalcite.features.run.track_inputs import PIPELINES, TrackInputs
from evalcite.processes.current import watch_parent
from evalcite.project.layout import results_of
from evalcite.project.params.read import read_params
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
    dvc_has_ended = watch_parent("evalcite stage") if is_in_stage() else lambda: False
    stamp_for(now())  # A bad RUN_ID should fail before any call is paid for.
    track, suite = read_params(tree).track(name), open_frozen(tree)
    with _track_lock(tree, name):
        start = planned(tree, track, suite.manifest)
        store, force = ResultsStore(tree, track, suite, start), bool(os.environ.get(FORCE_VARIABLE))
        store.prepare(force=force or _wants_new_responses(tree, name, store))
        judging = Judging(
            VerdictStore(tree.root), store.verdicts, asks_unread_again=force, is_orphaned=dvc_has_ended
        )
        respond(SystemAt(tree, start.system.inputs), track, suite, store, judging)


def score_stage(tree: WorkTree, name: str) -> Run:
    track, suite = read_params(tree).track(name), open_frozen(tree)
    with _track_lock(tree, name):
        responses = stored_responses(tree, name)
        system = system_of(Holdings(tree), track, responses.inputs if responses else UNWATCHED)
        plan = make_plan(system, track, suite.manifest)
        if not responses or responses.plan.calls != plan.calls:
            what = (
                worded(
                    "responses for its present setup, code and questions", "与当前设置、代码和问题对应的回复"
                )
                if responses
                else worded("stored responses", "已保存的回复")
            )
            raise InputError(
                worded(
                    f"track `{name}` has no {what}. Run `evalcite run {name}`.",
                    f"轨道 `{name}` 没有{what}。请运行 `evalcite run {name}`。",
                )
            )
        is_edited = any(is_outdated(verdicts, tree, track) for verdicts in responses.verdicts.values())
        if plan.judges and (responses.plan.judges != plan.judges or is_edited):
            raise InputError(
                worded(
                    f"track `{name}` has no verdicts of its present judges. Run `evalcite run {name}`.",
                    f"轨道 `{name}` 没有当前评判模型给出的结论。请运行 `evalcite run {name}`。",
                )
            )
        if _is_in_plain_dvc() and EarlierRuns(tree, track, suite, responses.inputs).replaced():
            log.warning(worded(*words.REPLACED).format(track=name, date=responses.time[:10]))
        release_finished(journal_folder(tree.root, name))
        # Only a run that was watched says what it was made from. Upstream params may have moved since.
        run = score(
            replace(responses, inputs=system.inputs) if system.inputs.watched else responses, track, suite
        )
        check_unchanged(tree, name, responses.inputs, plan)
        run, forced = with_own_labels(tree, run, responses, suite), bool(os.environ.get(FORCE_VARIABLE))
        run = publish(tree, run, live=track.live, forced=forced)
    warn_of_old_rules(run, responses, track, suite)
    if _is_in_plain_dvc() and rewritten_pipelines(TrackInputs(tree)):
        log.warning(
            worded(
                "dvc.yaml does not list all the inputs of track `%s`. `evalcite run` adds them.",
                "dvc.yaml 没有列出轨道 `%s` 的全部输入。`evalcite run` 会补上。",
            ),
            name,
        )
    return run


def _wants_new_responses(tree: WorkTree, name: str, store: ResultsStore) -> bool:
    holdings, is_by_hand = Holdings(tree), not os.environ.get(QUIET_VARIABLE)
    if is_in_stage() and has_new_dependencies(holdings, name):
        return True
    return is_by_hand and is_forced_by_hand(holdings, name, is_answered=store.is_answered())


def _track_lock(tree: WorkTree, name: str) -> AbstractContextManager[None]:
    """It waits a moment, which is what a stage needs to notice that its DVC was killed."""
    return files.exclusive(tree.root, name, busy_message(name), wait=1)


def busy_message(name: str) -> str:
    return worded(
        f"track `{name}` is being run by another process. Wait for it to end.",
        f"另一个进程正在运行轨道 `{name}`。请等它结束。",
    )


def _is_in_plain_dvc() -> bool:
    return is_in_stage() and not os.environ.get(QUIET_VARIABLE)
