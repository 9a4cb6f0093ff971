"""Find commits that hold what a run was made from. They are matched by content, so any such will do."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache

from evalcite.core.errors import InputError
from evalcite.core.identity import canonical, short
from evalcite.core.language import worded
from evalcite.core.recipe import NONE, SETUP
from evalcite.core.run import Run
from evalcite.execution.system import SystemAt
from evalcite.project.layout import MANIFEST, PARAMS, PROMPTS, SUITE
from evalcite.project.params.read import read_params, read_prompt
from evalcite.project.params.track import Prompt, Track
from evalcite.runs.inputs import hashes_now, recipe_now, suite_at
from evalcite.vcs import lineage
from evalcite.vcs.git import Git
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import CommitTree, is_within

_NOT_SET = ("prompt", "served_model")
"""The fields of the setup that a track does not hold as its recipe does."""
_EVERYTHING = ":"
"""Where a run used files from anywhere in the repository, only its whole tree tells two commits alike."""


@dataclass(frozen=True)
class Sources:
    system: SystemAt
    track: Track
    """With the run's own setup, whatever params.yaml says."""
    commit: str
    """It holds the code."""
    suite_commit: str
    """The same commit, unless the run was made between two."""


def find_sources(git: Git, run: Run, likely: Iterable[str]) -> Sources:
    """`likely` commits are tried first, then all others, beginning with those nearest in time to the run."""
    first = list(dict.fromkeys(likely))
    for commit in first[:10]:
        if not isinstance(found := _Search(git, run, [commit]).sources(), str):
            return found
    moment = datetime.fromisoformat(run.record.time).timestamp()
    times = lineage.commit_times(git)
    found = _Search(git, run, sorted(times, key=lambda commit: abs(times[commit] - moment))).sources()
    if isinstance(found, str):
        raise InputError(
            worded(
                f"run {run.id} cannot be replayed: no commit holds its {found}. {to_find_commit(git)}",
                f"无法重放运行 {run.id}：没有任何提交包含它的{found}。{to_find_commit(git)}",
            )
        )
    return found


class _Search:
    def __init__(self, git: Git, run: Run, commits: Sequence[str]) -> None:
        self._git, self._record, self._commits = git, run.record, commits
        self._tree = lru_cache(4)(lambda commit: CommitTree(git, commit))

    def sources(self) -> Sources | str:
        """Where the run's inputs are, or the name of one that no commit holds."""
        record = self._record
        if not (code := self._code()):
            return worded(f"code ({short(record.code)})", f"代码（{short(record.code)}）")
        commit, track = code
        nearest = list(dict.fromkeys([commit, *self._commits]))
        if not (found := self._prompt(nearest, track)):
            return worded(
                f"prompt ({record.labels.prompt}+{short(record.recipe.prompt)})",
                f"提示词（{record.labels.prompt}+{short(record.recipe.prompt)}）",
            )
        prompt, prompt_commit = found
        setup = {name: getattr(record.recipe, name) for name in SETUP if name not in _NOT_SET}
        track = replace(track, name=record.labels.track, kind=record.recipe.track, prompt=prompt, **setup)
        if not (suite_commit := self._suite_commit(nearest, track)):
            return worded(
                f"suite ({record.dataset_tag}) with its scoring",
                f"测试集（{record.dataset_tag}）及其评分方式",
            )
        prompts = None if prompt_commit == commit else self._tree(prompt_commit)
        return Sources(SystemAt(self._tree(commit), record.inputs, prompts), track, commit, suite_commit)

    def _code(self) -> tuple[str, Track] | None:
        """Each version of each system is hashed once, however many commits have it."""
        pairs = list(self._tracks())
        inputs = self._record.inputs
        others = [_EVERYTHING] if inputs.files or inputs.artifacts else []
        places = [(commit, path) for commit, track in pairs for path in others or track.code]
        ids, seen = iter(self._git.object_ids(places)), set()
        for commit, track in pairs:
            versions = [next(ids) for _ in others or track.code]
            if (system := canonical([track.target, track.options, track.code, versions])) not in seen:
                seen.add(system)
                with suppress(InputError):
                    if SystemAt(self._tree(commit), inputs).hashed(track).code == self._record.code:
                        return commit, track
        return None

    def _tracks(self) -> Iterator[tuple[str, Track]]:
        own, read = self._record.labels.track, dict[tuple[str | None, ...], list[Track]]()
        for commit, version in self._versions(self._commits, (PARAMS, PROMPTS)):
            if version not in read:
                read[version] = sorted(_tracks_at(self._tree(commit)), key=lambda track: track.name != own)
            yield from ((commit, track) for track in read[version])

    def _prompt(self, commits: Sequence[str], track: Track) -> tuple[Prompt, str] | None:
        """The prompt, and a commit that has it with the other prompt files that the run used."""
        identity, label = self._record.recipe.prompt, self._record.labels.prompt
        # The recipe lists none if all that the system looked for were missing.
        used = {key: hash_ for key, hash_ in self._record.inputs.files.items() if is_within(key, PROMPTS)}
        for tree in self._distinct(commits, (PROMPTS,)):
            if used and hashes_now(Holdings(tree), used, track) != used:
                continue
            if not identity.startswith("sha256:"):
                return Prompt(label, "" if identity == NONE else identity, identity), tree.commit
            tree.prefetch(paths := tree.files(PROMPTS))
            for path in sorted(paths, key=lambda path: path != track.prompt.path):
                with suppress(InputError):
                    if (prompt := read_prompt(path, tree)).identity == identity:
                        return replace(prompt, label=label), tree.commit
        return None

    def _suite_commit(self, commits: Sequence[str], track: Track) -> str | None:
        recipe = self._record.recipe
        paths = (_EVERYTHING,) if recipe.scorer_files else (SUITE, f"{SUITE}.dvc", MANIFEST)
        for tree in self._distinct(commits, paths):
            if (manifest := suite_at(tree)) and manifest.dataset == recipe.dataset:
                there = recipe_now(Holdings(tree), track, manifest, recipe, self._record.inputs)
                if canonical(there.scoring) == canonical(recipe.scoring):
                    return tree.commit
        return None

    def _distinct(self, commits: Sequence[str], paths: Sequence[str]) -> Iterator[CommitTree]:
        """The first commit with each version of the paths."""
        first: dict[tuple[str | None, ...], str] = {}
        for commit, version in self._versions(commits, paths):
            first.setdefault(version, commit)
        return map(self._tree, first.values())

    def _versions(
        self, commits: Sequence[str], paths: Sequence[str]
    ) -> Iterator[tuple[str, tuple[str | None, ...]]]:
        ids = iter(self._git.object_ids([(commit, path) for commit in commits for path in paths]))
        return ((commit, tuple(next(ids) for _ in paths)) for commit in commits)


def _tracks_at(tree: CommitTree) -> Iterable[Track]:
    try:
        return read_params(tree).tracks.values()
    except InputError:
        return ()


def to_find_commit(git: Git) -> str:
    if git.is_shallow():
        return worded(
            "This clone is shallow. Fetch the rest: git fetch --unshallow",
            "这是浅克隆。请取回其余部分：git fetch --unshallow",
        )
    return worded(
        "If it is only in your working tree, commit it. If it was on a branch that has been squashed, fetch "
        "that branch; on GitHub: git fetch origin '+refs/pull/*/head:refs/remotes/pull/*'",
        "如果它只在你的工作区中，请提交。如果它所在的分支已被压缩合并，请取回该分支；在 GitHub 上：git "
        "fetch origin '+refs/pull/*/head:refs/remotes/pull/*'",
    )
