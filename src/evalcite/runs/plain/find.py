"""Find plain DVC results, in one tree or through history. A project that has none pays almost nothing."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from evalcite.core.errors import InputError
from evalcite.runs.plain.provenance import with_provenance
from evalcite.runs.plain.roles import Roles
from evalcite.runs.state import Result
from evalcite.vcs.dvc_lock import marked_metrics
from evalcite.vcs.dvc_stages import PIPELINE, has_own_metrics
from evalcite.vcs.git import Git
from evalcite.vcs.lineage import Commit, commits_touching
from evalcite.vcs.tree import CommitTree, Tree, WorkTree, is_inside


def plain_results(tree: Tree, roles: Roles, *, as_recorded: bool = False) -> Mapping[str, Result]:
    names = tree.named("*dvc*")
    files = [name for name in names if posixpath.basename(name) == PIPELINE]
    tree.prefetch(files)
    marked = marked_metrics(tree, [name for name in names if name.endswith(".dvc")])
    if not marked and not any(_may_have_metrics(tree, file) for file in files):
        return {}
    from evalcite.runs.plain.results import PlainResults

    found = PlainResults(tree, files, roles, as_recorded=as_recorded).results(marked)
    return {name: with_provenance(result, roles.provenance) for name, result in found.items()}


def pulled(tree: Tree, results: Iterable[Result]) -> bool:
    """Fetch those of the tree's results that are not pulled, and say whether there were any."""
    absent = {result.track: result.unpulled for result in results if result.unpulled}
    for path, output in absent.items():
        from evalcite.vcs.dvc_pull import pull

        pull(tree, path, output)
    return bool(absent)


def distinct(path: str, tracks: Collection[str]) -> str:
    """A metrics file's name among tracks: its path, after `./` if one of them has that name."""
    return f"./{path}" if path in tracks else path


def published(git: Git, tree: Tree, roles: Roles) -> Iterator[tuple[Commit | None, Result]]:
    """Each new result in a tree's history, newest first. One only in the workspace has no commit."""

    @cache
    def at(commit: str) -> Mapping[str, Result]:
        return plain_results(trees.get(commit) or CommitTree(git, commit), roles, as_recorded=True)

    tip, newest = tree.commit or git.commit("HEAD"), plain_results(tree, roles, as_recorded=True)
    commits = commits_touching(git, tip, _patterns(newest)) if tip else []
    trees = CommitTree.many(git, [commit.id for commit in commits])
    if not tree.commit:
        yield from ((None, result) for result in _new(newest, [at(tip)] if tip else []))
    for commit in commits:
        yield from ((commit, result) for result in _new(at(commit.id), list(map(at, commit.parents))))


def find_run(workspace: WorkTree, run_id: str) -> Result | None:
    """The result with this id, in the workspace or on any ref."""
    git, roles = workspace.require_git(), Roles(workspace)
    commits = commits_touching(git, "--all", _patterns(plain_results(workspace, roles, as_recorded=True)))
    for tree in [workspace, *(CommitTree(git, commit.id) for commit in commits)]:
        for result in plain_results(tree, roles, as_recorded=True).values():
            if result.run and result.run.id == run_id:
                return result
    return None


def _patterns(results: Mapping[str, Result]) -> list[str]:
    """The files whose change may bring a new result."""
    patterns = [":(glob)**/dvc.lock", *(f":(literal){path}" for path in results if is_inside(path))]
    if any(result.is_undeclared for result in results.values()):
        return [*patterns, ":(glob)**/dvc.yaml", ":(glob)**/*.dvc"]
    return patterns


def _may_have_metrics(tree: Tree, file: str) -> bool:
    try:
        return has_own_metrics(tree, file)
    except InputError:
        return True


def _new(results: Mapping[str, Result], parents: Sequence[Mapping[str, Result]]) -> Iterator[Result]:
    for name, result in results.items():
        if result.exists and not any(_repeats(result, parent[name]) for parent in parents if name in parent):
            yield result


def _repeats(result: Result, earlier: Result) -> bool:
    if not result.run or not earlier.run:
        return replace(result, locked=None) == replace(earlier, locked=None)
    run, pipeline = result.run, result.run.record.pipeline
    may_be_older = pipeline and (pipeline.partial or pipeline.undeclared)
    return run.id == earlier.run.id or bool(may_be_older and run.rows == earlier.run.rows)
