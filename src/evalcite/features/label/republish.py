"""Publish an imported run with its labels. No command can make that run again without its source."""

import shutil
from contextlib import AbstractContextManager
from pathlib import Path

from evalcite import files
from evalcite.core.language import worded
from evalcite.core.run import Run
from evalcite.files.backup import Backup
from evalcite.project.layout import results_of
from evalcite.runs import stored
from evalcite.runs.publish import publish
from evalcite.vcs.tree import WorkTree


def republish(tree: WorkTree, run: Run) -> Run:
    """The old files are held until all four are replaced."""
    track = run.record.labels.track
    with _lock(tree, track):
        shutil.rmtree(held := _held(tree, track), ignore_errors=True)
        Backup(tree.root / results_of(track), held, stored.FILES)
        run = publish(tree, run)
        shutil.rmtree(held, ignore_errors=True)
    return run


def undo_interrupted(tree: WorkTree, track: str) -> None:
    """Put the held files back if the record, which is replaced last, is still theirs."""
    if not (held := _held(tree, track)).is_dir():
        return
    with _lock(tree, track):
        old = {name: files.read_bytes(held / name) for name in stored.FILES if (held / name).is_file()}
        folder = results_of(track)
        if len(old) == len(stored.FILES) and old[stored.RECORD] == tree.read(f"{folder}/{stored.RECORD}"):
            files.write_all({tree.root / folder / name: data for name, data in old.items()})


def _held(tree: WorkTree, track: str) -> Path:
    return tree.root / files.WORK / "labelling" / track


def _lock(tree: WorkTree, track: str) -> AbstractContextManager[None]:
    busy = worded(f"`{track}` is being written. Try again.", f"`{track}` 正在被写入。请重试。")
    return files.exclusive(tree.root, track, busy)
