"""Clear merge conflicts and damage from generated files, so that the pipeline can make them again."""

import logging
import posixpath

from evalcite import files
from evalcite.core.language import worded
from evalcite.features.run.words import CONFLICTS_CLEARED
from evalcite.files.text import has_conflict
from evalcite.project.layout import LOCKS, MANIFEST, RESULTS
from evalcite.runs import stored
from evalcite.vcs import dvc_repo
from evalcite.vcs.tree import CommitTree, WorkTree

log = logging.getLogger(__name__)


def clear_conflicts(tree: WorkTree) -> None:
    """Put HEAD's version in place of each conflicted lock or result. The index is left alone."""
    head = tree.git and tree.git.commit("HEAD")
    ours = CommitTree(tree.git, head) if tree.git and head else None
    # The user may keep files of their own under results/.
    runs = [posixpath.dirname(path) for path in tree.files(RESULTS) if path.endswith(f"/{stored.RECORD}")]
    generated = [*LOCKS, MANIFEST, *(f"{run}/{name}" for run in runs for name in stored.FILES)]
    conflicted = [path for path in generated if has_conflict(tree.read(path) or b"")]
    # A result's files only make sense together, and git may have merged some of them line by line.
    folders = {posixpath.dirname(path) for path in conflicted if path not in LOCKS}
    for path in [path for path in generated if path in conflicted or posixpath.dirname(path) in folders]:
        committed = ours.read(path) if ours else None
        if committed is not None and not has_conflict(committed):
            files.write(tree.root / path, committed)
        elif path in conflicted:
            files.remove(tree.root / path)
    if conflicted:
        log.info(CONFLICTS_CLEARED(files=", ".join(conflicted)))
    for lock in LOCKS:
        if (damaged := tree.read(lock)) is not None and not dvc_repo.can_read_lock(damaged, lock):
            _start_again(tree, lock, damaged, ours.read(lock) if ours else None)


def _start_again(tree: WorkTree, lock: str, damaged: bytes, committed: bytes | None) -> None:
    files.write(kept := files.work_folder(tree.root, "damaged") / lock, damaged)
    if committed and dvc_repo.can_read_lock(committed, lock):
        files.write(tree.root / lock, committed)
    else:
        files.remove(tree.root / lock)
    log.warning(
        worded(
            "DVC cannot read %s, so it is made again. The old one is %s.",
            "DVC 无法读取 %s，因此已重新生成。原文件保存为 %s。",
        ),
        lock,
        files.shown(kept),
    )
