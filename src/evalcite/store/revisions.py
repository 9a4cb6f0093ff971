"""Ask one question of every commit in a repository, through one git process."""

import os
from collections.abc import Sequence

from evalcite.store.git import Git


def commit_times(git: Git) -> dict[str, int]:
    """When each commit was made, including those that only the reflog still remembers."""
    lines = git.output("rev-list", "--all", "--reflog", "--timestamp").decode().splitlines()
    return {commit: int(time) for time, commit in map(str.split, lines)}


def object_ids(git: Git, places: Sequence[tuple[str, str]]) -> list[str | None]:
    """The id of the file or folder at each commit and path, or None if there is none."""
    asked = os.fsencode("".join(f"{commit}:./{path}\n" for commit, path in places))
    lines = git.output("cat-file", "--batch-check=%(objectname)", stdin=asked).splitlines()
    return [None if line.endswith(b" missing") else line.split()[0].decode() for line in lines]
