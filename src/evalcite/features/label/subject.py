"""The run and metric that are being labelled, with the replies that people read."""

import logging

from evalcite.core.correction import LABELS
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import suggestion
from evalcite.core.run import Run
from evalcite.execution.labelling import replies
from evalcite.execution.labelling.attach import Labelling
from evalcite.execution.responses import responses_behind
from evalcite.features.label.on_demand import replies_on_demand
from evalcite.project.suite.frozen import open_frozen
from evalcite.runs.labels import read_labels
from evalcite.runs.sides import resolve, revision_named
from evalcite.vcs.tree import WORKSPACE, Tree, WorkTree

log = logging.getLogger(__name__)


def open_labelling(
    tree: WorkTree, track: str, metric: str, at: str = WORKSPACE, *, on_demand: bool = False
) -> Labelling:
    """Of the track's run in the workspace or at a revision. The labels are always the workspace's.

    `on_demand` is quicker and smaller for a caller that reads few of the replies, and slower for all of them.
    """
    earlier = revision_named(tree, at)
    side = resolve(tree, at)
    run = side.run(track)
    if earlier and run.record.is_imported:
        raise InputError(
            worded(
                f"`{track}` was imported, and git has none of its replies. Import the source of {at} under "
                "another --track with the same --kind, and label that.",
                f"`{track}` 是导入的，git 中没有它的回复。"
                f"请把 {at} 的源文件用另一个 --track 和相同的 --kind 导入，再标注它。",
            )
        )
    run.require_cases("`label`")
    if metric not in (known := run.record.open_to_labels):
        what = (
            worded("a mean with a range", "有取值范围的平均值指标")
            if run.record.is_imported
            else worded("a judged metric", "由模型评判的指标")
        )
        raise InputError(
            worded(
                f"`{metric}` is not {what} of `{track}`, so it takes no labels. {suggestion(metric, known)}",
                f"`{metric}` 不是 `{track}` 中{what}，因此不接受标注。{suggestion(metric, known)}",
            )
        )
    if not on_demand or (read := _on_demand(tree, run, earlier)) is None:
        read = _imported(tree, run) if run.record.is_imported else _native(tree, run, earlier)
    if not earlier and set(side.result(track).changed) - {LABELS}:
        log.warning(
            worded(
                "`%s` is stale. A label lapses if the next run gives another reply.",
                "`%s` 已过时。如果下次运行给出不同的回复，标注就会失效。",
            ),
            track,
        )
    return Labelling(run, metric, read, read_labels(tree, track, metric))


def _on_demand(tree: WorkTree, run: Run, earlier: Tree | None) -> replies.Replies | None:
    """None where reading them whole will say what is amiss, or do without."""
    if run.record.is_imported:
        return replies_on_demand(tree, run, lambda rows, own: replies.of_import(Run(run.record, rows), own))
    if (suite := open_frozen(tree)).manifest.dataset != run.record.recipe.dataset:
        return None
    return replies_on_demand(earlier or tree, run, replies.track_reader(run, suite))


def _imported(tree: WorkTree, run: Run) -> replies.Replies:
    responses = responses_behind(tree, run)
    if not responses and run.record.origin.get("replies"):
        raise InputError(
            worded(
                f"the replies of `{run.record.labels.track}` are not kept in git, and are not here. "
                f"Import {run.record.origin.get('source')} again.",
                f"`{run.record.labels.track}` 的回复不保存在 git 中，本地也没有。请重新导入 "
                f"{run.record.origin.get('source')}。",
            )
        )
    return replies.of_import(run, responses)


def _native(tree: WorkTree, run: Run, earlier: Tree | None) -> replies.Replies:
    track, suite = run.record.labels.track, open_frozen(tree)
    if suite.manifest.dataset != run.record.recipe.dataset:
        raise InputError(_cases_changed(track, earlier))
    if not (responses := responses_behind(earlier or tree, run)):
        raise InputError(_replies_absent(track, earlier))
    return replies.of_track(run, responses, suite)


def _cases_changed(track: str, earlier: Tree | None) -> str:
    if earlier:
        return worded(
            f"the cases have changed since {earlier.name}. Check it out, and label it there.",
            f"自 {earlier.name} 以来用例已改变。请检出该版本，在那里标注。",
        )
    return worded(
        f"the cases have changed since `{track}` was run. Run `evalcite run {track}`.",
        f"`{track}` 运行之后用例已有变化。请运行 `evalcite run {track}`。",
    )


def _replies_absent(track: str, earlier: Tree | None) -> str:
    if earlier:
        return worded(
            f"the replies of {earlier.name} are not here. Run `dvc fetch --all-commits`.",
            f"{earlier.name} 的回复不在本地。请运行 `dvc fetch --all-commits`。",
        )
    return worded(
        f"the replies of `{track}` are not here. Run `dvc pull`, or `evalcite run {track}`.",
        f"本地没有 `{track}` 的回复。请运行 `dvc pull` 或 `evalcite run {track}`。",
    )
