"""Commits, and how they lead from one revision to another."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import NamedTuple

from evalcite.vcs.git import Git


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    """From `commits_touching`, the nearest ancestors that also touched the paths."""
    date: str
    subject: str

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1

    @property
    def short(self) -> str:
        return self.id[:8]


class Ref(NamedTuple):
    name: str
    """As a side gives it."""
    commit: str
    date: str


def refs(git: Git, *folders: str) -> list[Ref]:
    """Those under such folders as `refs/heads`, newest first. `refs/exps` has DVC's experiments."""
    options = ["--sort=-creatordate", "--format=%(refname) %(objectname) %(creatordate:short)"]
    found = []
    for line in (git.answer("for-each-ref", *options, *folders) or "").splitlines():
        ref, commit, day = line.split(" ")
        own = 4 if ref.startswith("refs/exps/") else 2
        found += [Ref(name, commit, day) for name in ref.split("/", own)[own:]]
    return found


def describe(git: Git, commit: str) -> Commit:
    return _log(git, "--max-count=1", commit)[0]


def commit_day(git: Git, commit: str) -> date:
    """The day on which it was committed, in UTC."""
    seconds = git.output("log", "-1", "--no-show-signature", "--format=%ct", commit, "--")
    return datetime.fromtimestamp(int(seconds), UTC).date()


def commit_times(git: Git) -> dict[str, int]:
    """When each commit was made, including those that only the reflog still remembers."""
    lines = git.output("rev-list", "--all", "--reflog", "--timestamp").decode().splitlines()
    return {commit: int(time) for time, commit in map(str.split, lines)}


def first_parents(git: Git, base: str, head: str) -> list[Commit]:
    """The commits on the head's own line that the base lacks, oldest first."""
    return _log(git, "--first-parent", "--reverse", f"{base}..{head}")


def commits_touching(git: Git, tip: str, patterns: Sequence[str]) -> list[Commit]:
    """Newest first, and never a commit before its descendants. The patterns are git pathspecs."""
    return _log(git, "--topo-order", tip, patterns=patterns)


def last_to_touch(git: Git, tip: str, path: str) -> str | None:
    found = _log(git, "--max-count=1", tip, patterns=[f":(literal){path}"])
    return found[0].id if found else None


def common_ancestor(git: Git, one: str, other: str) -> str | None:
    return git.answer("merge-base", one, other)


def descendants(git: Git, base: str, head: str) -> set[str]:
    """The commits up to the head that contain the base."""
    return set(git.output("rev-list", "--ancestry-path", f"{base}..{head}").decode().split())


def ancestry(git: Git, tip: str) -> dict[str, list[str]]:
    """The parents of each commit up to a tip, oldest first."""
    lines = git.output("rev-list", "--topo-order", "--reverse", "--parents", tip, "--").decode().splitlines()
    return {commit: parents for commit, *parents in map(str.split, lines)}


def has_uncommitted_changes(git: Git) -> bool:
    return bool(git.answer("status", "--porcelain", "--untracked-files=no", "--", "."))


def _log(git: Git, *arguments: str, patterns: Sequence[str] = ()) -> list[Commit]:
    options = ["--parents", "--format=%cs %s", "--encoding=UTF-8", *arguments]
    output = git.output("--no-literal-pathspecs", "rev-list", *options, "--", *patterns)
    lines = output.decode(errors="replace").split("\n")
    return [
        Commit(ids[1], tuple(ids[2:]), line[:10], line[11:])
        for ids, line in zip(map(str.split, lines[::2]), lines[1::2], strict=False)
    ]
