"""The run and metric that are being labelled, with the replies that people read."""

import logging

from evalcite.core.correction import LABELS
from evalcite.core.errors import InputError
from evalcite.core.names import suggestion
from evalcite.core.run import Run
from evalcite.execution.labelling import replies
from evalcite.execution.labelling.attach import Labelling
from evalcite.execution.responses import responses_behind
from evalcite.project.suite.frozen import open_frozen
from evalcite.runs.labels import read_labels
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WORKSPACE, WorkTree

log = logging.getLogger(__name__)


def open_labelling(tree: WorkTree, track: str, metric: str) -> Labelling:
    """Of the track's run in the workspace."""
    side = resolve(tree, WORKSPACE)
    run = side.run(track)
    run.require_cases("`label`")
    if metric not in (known := run.record.open_to_labels):
        what = "a mean with a range" if run.record.is_imported else "a judged metric"
        raise InputError(
            f"`{metric}` is not {what} of `{track}`, so it takes no labels. {suggestion(metric, known)}"
        )
    read = _imported(tree, run) if run.record.is_imported else _native(tree, run)
    if set(side.result(track).changed) - {LABELS}:
        log.warning("`%s` is stale. A label lapses if the next run gives another reply.", track)
    return Labelling(run, metric, read, read_labels(tree, track, metric))


def _imported(tree: WorkTree, run: Run) -> replies.Replies:
    responses = responses_behind(tree, run)
    if not responses and run.record.origin.get("replies"):
        raise InputError(
            f"the replies of `{run.record.labels.track}` are not kept in git, and are not here. "
            f"Import {run.record.origin.get('source')} again."
        )
    return replies.of_import(run, responses)


def _native(tree: WorkTree, run: Run) -> replies.Replies:
    track, suite = run.record.labels.track, open_frozen(tree)
    if suite.manifest.dataset != run.record.recipe.dataset:
        raise InputError(f"the cases have changed since `{track}` was run. Run `evalcite run {track}`.")
    if not (responses := responses_behind(tree, run)):
        raise InputError(f"the replies of `{track}` are not here. Run `dvc pull`, or `evalcite run {track}`.")
    return replies.of_track(run, responses, suite)
