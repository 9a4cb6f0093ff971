"""The metrics files that DVC holds in its cache. The locks in git say what each was at any commit."""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from evalcite.core.errors import InputError
from evalcite.runs.plain.find import plain_results
from evalcite.runs.plain.roles import Roles
from evalcite.vcs import dvc_meta
from evalcite.vcs.dvc_lock import output_md5s
from evalcite.vcs.tree import Tree, WorkTree, is_within, overlaps


def metrics(
    tree: Tree, workspace: WorkTree, in_git: Collection[str], only: Sequence[str]
) -> dict[str, bytes | None]:
    """The content of each, or None if it has not been pulled."""
    tracks: list[str] = []
    if any(map(is_lock, in_git)):
        with suppress(InputError):  # `status` is there to say what is wrong with a pipeline.
            tracks = list(plain_results(tree, Roles(workspace), as_recorded=True))
    tracks = [path for path in tracks if path not in in_git and (not only or overlaps(path, only))]
    recorded = dict(hashes(tree, tracks))
    found = dict.fromkeys(recorded) | {name: None for path in tracks for name in tree.files(path)}
    return {
        name: tree.read(name) or (content(tree, name, recorded[name]) if name in recorded else None)
        for name in found
        if name not in in_git
    }


def hashes(tree: Tree, paths: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The recorded MD5 of each file at or under these paths. A folder that is not pulled gives its own."""
    locks = [name for name in tree.named("*dvc*") if is_lock(name)] if paths else []
    for out, md5 in output_md5s(tree, locks).items():
        if overlaps(out, paths):
            listed = dvc_meta.listing(tree.root, out, md5) or {
                path: md5 for path in paths if is_within(path, out)
            }
            yield from ((name, each) for name, each in listed.items() if overlaps(name, paths))


def content(tree: Tree, path: str, md5: str) -> bytes | None:
    return None if md5.endswith(".dir") else dvc_meta.cached(dvc_meta.home_of(tree.root, path), md5)


def is_lock(path: str) -> bool:
    return path.endswith(".dvc") or posixpath.basename(path) == "dvc.lock"
