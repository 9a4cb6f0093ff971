"""Every version of a file that was ever committed."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from evalcite.core.errors import InputError
from evalcite.vcs.git import Git
from evalcite.vcs.tree import Tree


def committed_versions(tree: Tree, path: str) -> Iterator[bytes]:
    """Its contents on every branch. A scratch checkout has one commit, so its source is asked too."""
    if not (git := tree.git):
        return
    commit = tree.commit or git.commit("HEAD")
    revisions = ["--all", "--full-history", *filter(None, [commit])]
    yield from _versions(git, path, revisions)
    for lender in _lenders(git):
        with suppress(InputError):  # One that a clone merely shares objects with may lack the commit.
            yield from _versions(lender, git.prefix + path, revisions)


def _versions(git: Git, path: str, revisions: list[str]) -> Iterator[bytes]:
    ids = {change.oid for change in git.changes([path], *revisions) if change.oid}
    return filter(None, git.blobs(sorted(ids)))


def _lenders(git: Git) -> list[Git]:
    alternates = git.folder / "objects/info/alternates"
    lines = alternates.read_text("utf-8", "surrogateescape").splitlines() if alternates.is_file() else []
    return [
        Git(folder, folder, "", folder) for folder in (Path(line).parent for line in lines) if folder.is_dir()
    ]
