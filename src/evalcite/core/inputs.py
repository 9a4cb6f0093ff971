"""What a run was made from, besides the files that git has under `code`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

ABSENT = "absent"
"""In place of a hash, for a file that was looked for and not found."""
LOCAL = "local:"
"""Before the hash of what no commit holds: a file that git ignores, or an environment variable."""


@dataclass(frozen=True)
class Inputs:
    watched: bool = False
    """False for a run that was made without watching, as by 0.1.0."""
    files: Mapping[str, str] = field(default_factory=dict)
    """The hash of each thing that the system used and `code` does not cover.

    `docs/` stands for the names in a folder, `docs/*` for those that git ignores, `$NAME` for a variable.
    """
    declared: str = ""
    """The code hash without `files`, if they make a difference to it."""
    written: tuple[str, ...] = ()
    """Files that would count, were they not the system's own output."""
    gold: tuple[str, ...] = ()
    """The cases and stored results that the system opened."""
    unwatched: tuple[str, ...] = ()
    """Why there may be more, each as `KIND` or `KIND: DETAIL`."""
    artifacts: Mapping[str, str] = field(default_factory=dict)
    """The hash of each input that DVC, Git LFS or a submodule holds."""
    upstream: Mapping[str, Any] = field(default_factory=dict)
    """The params of the DVC stages that made those."""

    @property
    def go_beyond_git(self) -> bool:
        """Whether the system is other than git's files under `code`, which are all that 0.1.0 hashes."""
        return bool(self.declared or present(self.files) or self.artifacts or self.written)

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value}


def present(files: Mapping[str, str]) -> dict[str, str]:
    return {path: hash_ for path, hash_ in files.items() if hash_ != ABSENT}


def conflicts(one: Mapping[str, str], other: Mapping[str, str]) -> list[str]:
    """The files that both used, and found different. What only one used cannot have moved the other."""
    return [path for path, hash_ in one.items() if other.get(path, hash_) != hash_]


def disagree(one: Mapping[str, str], other: Mapping[str, str]) -> bool:
    """Whether a file conflicts, or only one run recorded any: the other may not have been watched."""
    return bool(present(one)) != bool(present(other)) or bool(conflicts(one, other))
