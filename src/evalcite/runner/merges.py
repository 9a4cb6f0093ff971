"""Clear merge conflicts from generated files, so that the pipeline can make them again."""

import logging
import posixpath

from evalcite.store import dvc_meta, files
from evalcite.store.layout import RESULTS
from evalcite.store.text import conflict_line
from evalcite.store.tree import CommitTree, WorkTree

log = logging.getLogger(__name__)


def clear_conflicts(tree: WorkTree) -> None:
    """Put HEAD's version in place of each conflicted lock or result. The index is left alone."""
    head = tree.git and tree.git.commit("HEAD")
    ours = CommitTree(tree.git, head) if tree.git and head else None
    generated = [*dvc_meta.LOCKS, *(path for path in tree.files(RESULTS) if path.endswith((".json", ".csv")))]
    conflicted = [path for path in generated if _is_conflicted(tree.read(path))]
    # A result's files only make sense together, and git may have merged some of them line by line.
    folders = {posixpath.dirname(path) for path in conflicted if path not in dvc_meta.LOCKS}
    for path in [path for path in generated if path in conflicted or posixpath.dirname(path) in folders]:
        committed = ours.read(path) if ours else None
        if committed is not None and not _is_conflicted(committed):
            files.write(tree.root / path, committed)
        elif path in conflicted:
            files.remove(tree.root / path)
    if conflicted:
        log.info("Cleared the conflicts in %s. `git add` them after this run.", ", ".join(conflicted))


def _is_conflicted(data: bytes | None) -> bool:
    return bool(data and conflict_line(data.decode(errors="replace").replace("\r\n", "\n")))
