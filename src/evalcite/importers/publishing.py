"""Publish imported runs, all or none, and never over results of another origin."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack

from evalcite import files
from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.core.names import listing
from evalcite.core.run import Run
from evalcite.project.layout import PARAMS, RESULTS, results_of
from evalcite.project.params.read import read_params
from evalcite.runs import stored
from evalcite.runs.publish import publish_all
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)

_MARKS = {
    stored.RECORD: b'"recipe"',
    stored.SCORES: b"error,failed,case_hash",
    stored.STRATA: b"stratum,metric,value,low,high",
}
"""How a run's files are known, even when DVC has removed those that a stage lists as its outputs."""


def publish_imports(tree: WorkTree, runs: Sequence[Run]) -> list[Run]:
    tracks = sorted(run.record.labels.track for run in runs)
    native = {name.casefold() for name in read_params(tree).tracks}
    if taken := [track for track in tracks if track.casefold() in native]:
        raise InputError(
            worded(
                f"`{taken[0]}` is a track of {PARAMS}, which evalcite runs. Give another --track.",
                f"`{taken[0]}` 是 {PARAMS} 中的轨道，由 evalcite 运行。请改用其他 --track。",
            )
        )
    with ExitStack() as locks:
        for track in tracks:
            busy = worded(
                f"another evalcite is writing `{track}`. Wait for it to finish.",
                f"另一个 evalcite 正在写入 `{track}`。请等它结束。",
            )
            locks.enter_context(files.exclusive(tree.root, track, busy))
            _check_folder(tree, track)
        published = publish_all(tree, runs)
    _warn_of_leftovers(tree, runs)
    return published


def current(tree: WorkTree, track: str) -> Run | None:
    found = stored.read(tree, results_of(track))
    return found.run if found else None


def _check_folder(tree: WorkTree, track: str) -> None:
    folder = results_of(track)
    if (run := current(tree, track)) and not run.record.is_imported:
        raise InputError(
            worded(
                "this run was not imported. Give another --track, or remove the folder.",
                "这次运行不是导入的。请改用其他 --track，或删除该目录。",
            ),
            folder,
        )
    present = {name: data for name in stored.FILES if (data := tree.read(f"{folder}/{name}"))}
    if present and not any(mark in present.get(name, b"") for name, mark in _MARKS.items()):
        message = worded(
            f"evalcite did not write {listing(present)} here, and will not overwrite your own files.",
            f"这里的 {listing(present)} 不是 evalcite 写的，它不会覆盖你自己的文件。",
        )
        raise InputError(worded(f"{message} Give another --track.", f"{message}请改用其他 --track。"), folder)


def _warn_of_leftovers(tree: WorkTree, runs: Sequence[Run]) -> None:
    """A model or prompt that has left the file would otherwise pass for a current result."""
    written, record = {run.record.labels.track for run in runs}, runs[0].record
    if not (family := record.origin.get("track")):
        return
    names = {path.split("/")[1] for path in tree.files(RESULTS) if path.endswith(f"/{stored.RECORD}")}
    others = (current(tree, name) for name in sorted(names - written) if name.startswith(family))
    if left := [
        run.record.labels.track for run in others if run and run.record.origin.get("track") == family
    ]:
        log.warning(
            worded(
                "left from an earlier import, and not in this file: %s.",
                "以下内容是先前导入留下的，不在该文件中：%s。",
            ),
            listing(map(results_of, left)),
        )
