"""BASE..HEAD as a line of commits."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evalcite.core.errors import InputError
from evalcite.core.escape import shell
from evalcite.core.language import worded
from evalcite.runs.sides import fetch_command
from evalcite.vcs import lineage
from evalcite.vcs.git import Git
from evalcite.vcs.lineage import Commit


@dataclass(frozen=True)
class Span:
    base: Commit
    commits: Sequence[Commit]
    """Along first parents, oldest first."""
    forks: Mapping[Commit, Commit]
    """For a commit made before the base was merged in, the ancestor of the base that it was built on."""
    diverged_from: str = ""
    """The BASE that was asked for, if it is no ancestor of the head and their merge base stands in."""

    @property
    def head(self) -> Commit:
        return self.commits[-1]


def read_span(git: Git, text: str) -> Span:
    """`BASE..HEAD` or `BASE...HEAD`. As in git, an end that is left out is HEAD."""
    ends = [*re.split(r"\.{2,3}", text.strip(), maxsplit=1), ""]
    base_name, head_name = ends[0] or "HEAD", ends[1] or "HEAD"
    asked, head = _commit(git, base_name), _commit(git, head_name)
    if not (base := lineage.common_ancestor(git, asked, head)):
        _require_depth(git, base_name)
        raise InputError(
            worded(
                f"`{base_name}` and `{head_name}` share no history. Give a base from `git log`.",
                f"`{base_name}` 和 `{head_name}` 没有共同的历史。请从 `git log` 中选一个基线。",
            )
        )
    if base == head:
        better = f"{head_name}~1..{head_name}" if asked == head else f"{head_name}..{base_name}"
        raise InputError(
            worded(
                f"`{head_name}` has no commits that `{base_name}` lacks. Commit your work, or give the older "
                f"revision first: {shell(['evalcite', 'blame', better])}",
                f"`{head_name}` 相对于 `{base_name}` 没有新的提交。"
                f"请提交你的工作，或把较早的版本写在前面：{shell(['evalcite', 'blame', better])}",
            )
        )
    commits, forks = _line(git, base, head, base_name)
    return Span(lineage.describe(git, base), commits, forks, "" if base == asked else base_name)


def _line(git: Git, base: str, head: str, base_name: str) -> tuple[list[Commit], dict[Commit, Commit]]:
    commits, forks, with_base = [], {}, lineage.descendants(git, base, head)
    for commit in lineage.first_parents(git, base, head):
        if commit.id not in with_base:
            if not (fork := lineage.common_ancestor(git, base, commit.id)):
                _require_depth(git, base_name)
                continue
            forks[commit] = lineage.describe(git, fork)
        commits.append(commit)
    return commits, forks


def _commit(git: Git, name: str) -> str:
    if commit := git.commit(name):
        return commit
    _require_depth(git, name)
    if git.commit(f"origin/{name}"):
        raise InputError(
            worded(
                f"`{name}` is not a revision. Did you mean `origin/{name}`?",
                f"`{name}` 不是 git 版本。是不是想写 `origin/{name}`？",
            )
        )
    raise InputError(
        worded(
            f"`{name}` is not a revision. Give two commits as BASE..HEAD, such as main..HEAD.",
            f"`{name}` 不是 git 版本。请以 BASE..HEAD 的形式给出两个提交，如 main..HEAD。",
        )
    )


def _require_depth(git: Git, name: str) -> None:
    if git.is_shallow():
        raise InputError(
            worded(
                f"this clone is shallow, and lacks the history back to `{name}`. "
                f"Fetch the rest: {fetch_command(git, name)}",
                f"这是浅克隆，缺少到 `{name}` 为止的历史。请取回其余部分：{fetch_command(git, name)}",
            )
        )
