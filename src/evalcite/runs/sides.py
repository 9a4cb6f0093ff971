"""A SIDE: a git revision, a DVC experiment, a run id or `workspace`, optionally followed by `:TRACK`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from evalcite.core.errors import InputError, RefusedError
from evalcite.core.escape import shell
from evalcite.core.language import Phrase, worded
from evalcite.core.names import suggestion
from evalcite.core.pipeline import STAMP
from evalcite.core.run import Run
from evalcite.runs.history import RunIndex
from evalcite.runs.inputs import suite_at
from evalcite.runs.plain.find import distinct, find_run, plain_results, pulled
from evalcite.runs.plain.provenance import with_provenance
from evalcite.runs.plain.roles import Roles
from evalcite.runs.state import Result, is_live, recorded_tracks, results_at
from evalcite.vcs.git import Git
from evalcite.vcs.tree import WORKSPACE, CommitTree, Tree, WorkTree

AFTER_FAILED_PULL = Phrase(
    "Check the DVC remote and its credentials, and that whoever made the run has run `dvc push`.",
    "请检查 DVC 远端及其凭据，并确认这次运行的作者已执行 `dvc push`。",
)

_USUAL_BRANCHES = {"main": "master", "master": "main"}
_RUN = re.compile(r"(?:.*run=)?((?:[\w.+-]+-)?[0-9a-f]{8})\]?", re.DOTALL)


@dataclass(frozen=True)
class Side:
    name: str
    """As the user wrote it, without the track."""
    tree: Tree | None
    """None for a run that was named by its id."""
    results: Mapping[str, Result]
    track: str | None = None
    """The one track that was asked for."""
    workspace: WorkTree | None = None
    plain_run: Result | None = None
    """A plain DVC result that was named by its id."""
    wanted: str | None = None
    """The one track that a command will use, where the side does not name it."""
    roles: Roles | None = None
    """Shared with another side, so that git is asked about each dependency once."""

    @cached_property
    def plain(self) -> Mapping[str, Result]:
        """The metrics files that have no run record. They are looked for only when asked."""
        if self.plain_run:
            return {self.plain_run.track: self.plain_run}
        if not self.tree or not self.workspace or self.track in self.results:
            return {}
        found = self._read_plain(self.tree, self.workspace)
        needed = (result for name, result in found.items() if (self.track or self.wanted) in (None, name))
        if self.workspace.pulls and pulled(self.tree, needed):
            found = self._read_plain(self.tree, self.workspace)
            found = {name: replace(result, pull_failed=result.unfetched) for name, result in found.items()}
        return {name: replace(result, track=name) for name, result in found.items()}

    def only(self, track: str | None) -> "Side":
        """The side that looks for no other metrics file than this one, and so pulls no other."""
        return replace(self, wanted=track) if track else self

    def _read_plain(self, tree: Tree, workspace: WorkTree) -> dict[str, Result]:
        found, wanted = plain_results(tree, self.roles or Roles(workspace)), self.track or self.wanted
        if wanted and (path := wanted.removeprefix("./")) in found and wanted not in self.results:
            return {wanted: found[path]}
        if self.track:
            return {}
        return {distinct(path, self.results): result for path, result in found.items()}

    def source(self) -> Tree | None:
        """The files behind the results. For a run named by its id, a tree in which that run is fresh."""
        if self.tree or not self.workspace or not self.track or not (run := self.result(self.track).run):
            return self.tree
        for location in RunIndex(self.workspace).locations(run.id):
            tree = find_tree(self.workspace, location.commit or WORKSPACE)
            there = results_at(tree).get(self.track) if tree else None
            if there and there.run and there.state == "fresh" and there.run.digest == run.digest:
                return tree
        return None

    def with_world(self, run: Run) -> Run:
        """One of its runs, told which recorded world it had if its record does not say."""
        if run.record.world is not None or run.record.is_imported:
            return run
        from evalcite.project.suite.world import world_hash

        tree = self.source() or self.workspace
        manifest, dataset = suite_at(tree) if tree else None, run.record.recipe.dataset
        world = world_hash(tree, manifest) if tree and manifest else dataset
        if world and manifest and manifest.dataset != dataset:
            world = dataset  # These recordings may not be the run's.
        return replace(run, record=replace(run.record, origin={**run.record.origin, "world": world}))

    def result(self, track: str) -> Result:
        if track not in self.results:
            if track in self.plain:
                return self.plain[track]
            known = [*self.results, *self.plain]
            raise InputError(
                worded(
                    f"there is no track `{track}` in {self.name}. {suggestion(track, known)}",
                    f"{self.name} 中没有轨道 `{track}`。{suggestion(track, known)}",
                )
            )
        return self.results[track]

    def run(self, track: str) -> Run:
        """A track's run, stale or not, for a command that cannot go on without one."""
        result = self.result(track)
        remedy = worded(f"Run `{command_for(result)}`", f"请运行 `{command_for(result)}`")
        if result.state == "altered":
            remedy = worded("Import it again", "请重新导入") if result.imported else remedy
            raise RefusedError(
                worded(
                    f"`{track}` is altered in {self.name}: {result.fault}. {remedy}.",
                    f"`{track}` 在 {self.name} 中已被改动：{result.fault}。{remedy}。",
                )
            )
        if not result.run:
            if result.pull_failed:
                raise InputError(
                    worded(
                        f"`{track}` could not be pulled for {self.name}. {AFTER_FAILED_PULL.en}",
                        f"无法取回 `{track}` 在 {self.name} 中的结果。{AFTER_FAILED_PULL.zh}",
                    )
                )
            if result.unfetched:
                fetch = shell(["evalcite", "status", f"{self.name}:{track}", "--pull"])
                raise InputError(
                    worded(
                        f"`{track}` has not been pulled for {self.name}. To get it: {fetch}",
                        f"`{track}` 在 {self.name} 中的结果尚未取回。若要取回：{fetch}",
                    )
                )
            raise InputError(
                worded(
                    f"`{track}` has no result in {self.name}. {remedy}.",
                    f"`{track}` 在 {self.name} 中没有结果。{remedy}。",
                )
            )
        return result.run


def command_for(result: Result) -> str:
    """What makes a track's result anew."""
    if result.imported and result.relabelled and not result.stages:
        return shell(["evalcite", "label", "add", result.track, result.relabelled[0]])
    return shell(["dvc", "repro", result.stage] if result.stage else ["evalcite", "run", result.track])


def resolve(workspace: WorkTree, text: str) -> Side:
    name, track = _split(text.strip())
    tree = find_tree(workspace, name)
    side = Side(name, tree, results_at(tree), None, workspace) if tree else _by_id(workspace, name, track)
    if not track:
        return side
    if track not in side.results and track in (chosen := replace(side, results={}, track=track)).plain:
        return chosen
    return replace(side, results={track: side.only(track).result(track)}, track=track)


def _by_id(workspace: WorkTree, name: str, track: str | None) -> Side:
    run_id = _RUN.fullmatch(name)
    if run_id and run_id[1].startswith(f"{STAMP}-") and (plain := find_run(workspace, run_id[1])):
        return Side(run_id[1], None, {}, plain.track, workspace, plain)
    if run_id and (found := RunIndex(workspace).find(run_id[1])):
        if not found.run:
            own = track or run_id[1]
            return Side(name, None, {own: Result(own, "altered", None, fault=found.fault)}, own, workspace)
        own = found.run.record.labels.track
        if pipeline := found.run.record.pipeline:  # Only the copy that a citation kept is left.
            kept = Result(own, "fresh", found.run, stage=[own, *pipeline.commands][-1])
            return Side(
                found.run.id, None, {}, own, workspace, with_provenance(kept, Roles(workspace).provenance)
            )
        unwatched = found.run.record.inputs.unwatched
        result = Result(own, "fresh", found.run, live=is_live(workspace, own), unwatched=unwatched)
        return Side(found.run.id, None, {own: result}, own, workspace)
    if name in recorded_tracks(workspace) or name in plain_results(
        workspace, Roles(workspace), as_recorded=True
    ):
        raise InputError(
            worded(
                f"`{name}` is a track. Name it after a side: `{WORKSPACE}:{name}` or `HEAD:{name}`.",
                f"`{name}` 是轨道。请把它写在某一侧之后：`{WORKSPACE}:{name}` 或 `HEAD:{name}`。",
            )
        )
    raise unknown_revision(workspace.require_git(), name)


def find_tree(workspace: WorkTree, name: str) -> Tree | None:
    if name == WORKSPACE:
        return workspace
    if not (git := workspace.git):
        return None
    commits = [commit] if (commit := git.commit(name)) else git.experiments(name)
    if len(commits) > 1:
        raise InputError(
            worded(
                f"several experiments are named `{name}`. Give one's commit: {', '.join(commits)}.",
                f"有多个实验都叫 `{name}`。请给出其中一个的提交：{', '.join(commits)}。",
            )
        )
    return CommitTree(git, commits[0], name) if commits else None


def revision_named(workspace: WorkTree, name: str | None) -> CommitTree | None:
    """What `--at` asks for. None for the workspace."""
    if name is None:
        return None
    if not (found := find_tree(workspace, name)):
        raise unknown_revision(workspace.require_git(), name)
    return found if isinstance(found, CommitTree) else None


def unknown_revision(git: Git, name: str) -> InputError:
    if not git.commit("HEAD"):
        return InputError(
            worded(
                f"`{name}` does not exist: this repository has no commits yet. Commit a result first.",
                f"`{name}` 不存在：该仓库还没有任何提交。请先提交一次结果。",
            )
        )
    if git.is_shallow():
        advice = worded(
            f"This clone is shallow. Fetch the rest: {fetch_command(git, name)}",
            f"这是浅克隆。请取回其余部分：{fetch_command(git, name)}",
        )
    elif git.commit(f"origin/{name}"):
        advice = worded(f"Did you mean `origin/{name}`?", f"是不是想写 `origin/{name}`？")
    elif name in _USUAL_BRANCHES and git.commit(_USUAL_BRANCHES[name]):
        advice = worded(f"Did you mean `{_USUAL_BRANCHES[name]}`?", f"是不是想写 `{_USUAL_BRANCHES[name]}`？")
    else:
        advice = worded(
            "`evalcite log` lists the runs, and `git branch -a` the branches.",
            "`evalcite log` 可列出运行，`git branch -a` 可列出分支。",
        )
    return InputError(
        worded(
            f"`{name}` is not a revision, an experiment, a run id or `{WORKSPACE}`. {advice}",
            f"`{name}` 不是 git 版本、实验、运行 id 或 `{WORKSPACE}`。{advice}",
        )
    )


def fetch_command(git: Git, name: str) -> str:
    """The command that brings a shallow clone the history behind a revision."""
    remotes = git.remotes() or ["origin"]
    remote = next((remote for remote in remotes if name.startswith(f"{remote}/")), remotes[0])
    branch = re.split("[~^]", name.removeprefix(f"{remote}/"))[0]
    words = ["git", "fetch", "--unshallow", remote]
    if _could_be_branch(branch) and not git.commit(f"refs/heads/{re.split('[~^]', name)[0]}"):
        words.append(f"+{branch}:refs/remotes/{remote}/{branch}" if branch != name else f"{branch}:{branch}")
    return shell(words)


def _could_be_branch(name: str) -> bool:
    is_id = _RUN.fullmatch(name) or re.fullmatch("[0-9a-f]{7,64}", name)
    return bool(re.fullmatch(r"\w[\w./-]*", name)) and name != "HEAD" and not is_id


def _split(text: str) -> tuple[str, str | None]:
    name, colon, track = text.rpartition(":")
    return (name or WORKSPACE, track) if colon and re.fullmatch(r"[\w./@=+ (),-]+", track) else (text, None)
