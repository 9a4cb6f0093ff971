"""Ask DVC's remote for a track's responses, which costs less than to make the calls again."""

import logging

from evalcite.execution import words
from evalcite.execution.responses import responses_path
from evalcite.project.layout import LOCKS
from evalcite.vcs import dvc_meta
from evalcite.vcs.dvc_lock import Hashed, Output, outputs_in
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)


def recorded_in(tree: Tree, track: str) -> Hashed | None:
    """The responses that the tree's lock records."""
    outputs = (outputs_in(tree, lock, ".").get(responses_path(track)) for lock in LOCKS)
    return next(filter(None, outputs), None)


def fetch_responses(tree: Tree, track: str, *, quiet: bool = False) -> bool:
    """Return whether the remote was asked, which it is only for recorded responses that the cache lacks."""
    recorded, path = recorded_in(tree, track), responses_path(track)
    if not (recorded and dvc_meta.dvc_root(tree.root)) or dvc_meta.cached_file(tree.root, recorded.md5):
        return False
    from evalcite.vcs.dvc_pull import pull

    if not quiet:
        log.info(words.FETCHING(track=track))
    pull(tree, path, Output(path, recorded), quiet=quiet)
    return True
