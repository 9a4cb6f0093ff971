"""Make a plain DVC metrics file again, from a commit that holds it with all that it was made from."""

import logging

from evalcite.core.errors import EvalciteError, InputError
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.run import Run
from evalcite.execution.past_pipeline import reproduced
from evalcite.features.replay.sources import to_find_commit
from evalcite.features.replay.words import REPLAYING
from evalcite.runs.plain.find import plain_results
from evalcite.runs.plain.roles import Roles
from evalcite.runs.plain.unstaged import is_of_a_file
from evalcite.runs.state import Result
from evalcite.vcs.dvc_graph import Graph, Lineage
from evalcite.vcs.dvc_stages import PIPELINE
from evalcite.vcs.lineage import commits_touching
from evalcite.vcs.tree import CommitTree, WorkTree

log = logging.getLogger(__name__)


def remake(workspace: WorkTree, run: Run, likely: str | None) -> tuple[str, Run]:
    """The commit that was used, and the run that its stages give now. A `likely` commit is tried first."""
    roles, path = Roles(workspace), run.record.labels.track
    if is_of_a_file(run.record):
        raise InputError(
            worded(
                f"run {run.id} was read from {path}, and nothing records how that was made. "
                "List the file under the `metrics` of a DVC stage, and cite it again.",
                f"运行 {run.id} 读自 {path}，没有任何记录说明它是如何生成的。"
                "请把该文件列在某个 DVC 阶段的 `metrics` 下，再重新引用。",
            )
        )
    tree, result = _holder(workspace, run, likely, roles)
    log.info(REPLAYING(run=run.id, commit=tree.commit[:8]))
    try:
        with reproduced(tree, _lineage(tree, result)) as checkout:
            made = plain_results(checkout, roles, as_recorded=True).get(path)
            if not made or not made.run:
                raise InputError(
                    (made and made.fault)
                    or worded(f"its stage no longer writes {path}.", f"它的阶段已不再写出 {path}。")
                )
            return tree.commit, made.run
    except EvalciteError as error:
        raise InputError(
            worded(
                f"run {run.id} could not be replayed at commit {tree.commit[:8]}.\n{error}",
                f"无法在提交 {tree.commit[:8]} 上重放运行 {run.id}。\n{error}",
            )
        ) from error


def _holder(workspace: WorkTree, run: Run, likely: str | None, roles: Roles) -> tuple[CommitTree, Result]:
    git, why = workspace.require_git(), worded("no commit holds it", "没有任何提交包含它")
    locking = (commit.id for commit in commits_touching(git, "--all", [":(glob)**/dvc.lock"]))
    for commit in dict.fromkeys(filter(None, [likely, git.commit("HEAD"), *locking])):
        result = plain_results(tree := CommitTree(git, commit), roles).get(run.record.labels.track)
        if result and result.run and result.run.id == run.id:
            if result.is_current:
                return tree, result
            why = worded(
                f"no commit holds it with the {listing(result.changed)} that it was made from",
                f"没有任何提交同时包含它和生成它所用的 {listing(result.changed)}",
            )
    raise InputError(
        worded(
            f"run {run.id} cannot be replayed: {why}. {to_find_commit(git)}",
            f"无法重放运行 {run.id}：{why}。{to_find_commit(git)}",
        )
    )


def _lineage(tree: CommitTree, result: Result) -> Lineage:
    graph = Graph(tree, tree.named(PIPELINE))
    for stage in graph.stages:
        if stage.address == result.stage and (locked := graph.locked(stage)):
            return graph.lineage(stage, locked)
    raise InputError(
        worded(
            f"no stage declares {result.track}, so there is no telling which to run. "
            "List it under the `metrics` of the stage that writes it.",
            f"没有任何阶段声明 {result.track}，因此不知道该运行哪个阶段。"
            "请把它列在写出它的阶段的 `metrics` 下。",
        )
    )
