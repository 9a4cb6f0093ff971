"""Make a plain DVC metrics file again, from a commit that holds it with all that it was made from."""

import logging

from evalcite.core.errors import EvalciteError, InputError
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
            f"run {run.id} was read from {path}, and nothing records how that was made. "
            "List the file under the `metrics` of a DVC stage, and cite it again."
        )
    tree, result = _holder(workspace, run, likely, roles)
    log.info(REPLAYING(run=run.id, commit=tree.commit[:8]))
    try:
        with reproduced(tree, _lineage(tree, result)) as checkout:
            made = plain_results(checkout, roles, as_recorded=True).get(path)
            if not made or not made.run:
                raise InputError((made and made.fault) or f"its stage no longer writes {path}.")
            return tree.commit, made.run
    except EvalciteError as error:
        raise InputError(
            f"run {run.id} could not be replayed at commit {tree.commit[:8]}.\n{error}"
        ) from error


def _holder(workspace: WorkTree, run: Run, likely: str | None, roles: Roles) -> tuple[CommitTree, Result]:
    git, why = workspace.require_git(), "no commit holds it"
    locking = (commit.id for commit in commits_touching(git, "--all", [":(glob)**/dvc.lock"]))
    for commit in dict.fromkeys(filter(None, [likely, git.commit("HEAD"), *locking])):
        result = plain_results(tree := CommitTree(git, commit), roles).get(run.record.labels.track)
        if result and result.run and result.run.id == run.id:
            if result.is_current:
                return tree, result
            why = f"no commit holds it with the {listing(result.changed)} that it was made from"
    raise InputError(f"run {run.id} cannot be replayed: {why}. {to_find_commit(git)}")


def _lineage(tree: CommitTree, result: Result) -> Lineage:
    graph = Graph(tree, tree.named(PIPELINE))
    for stage in graph.stages:
        if stage.address == result.stage and (locked := graph.locked(stage)):
            return graph.lineage(stage, locked)
    raise InputError(
        f"no stage declares {result.track}, so there is no telling which to run. "
        "List it under the `metrics` of the stage that writes it."
    )
