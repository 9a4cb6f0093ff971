"""People's labels as files in git: one for each track, metric and rater, to which lines are only added."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import msgspec

from evalcite import files
from evalcite.core.correction import LABELLED
from evalcite.core.errors import InputError
from evalcite.core.identity import content_hash, digest, json_ready
from evalcite.core.language import worded
from evalcite.core.run import Record
from evalcite.files import jsonio
from evalcite.files.text import decode
from evalcite.project.layout import LABEL_FILE, is_label_file, labels_of
from evalcite.vcs.tree import Tree, WorkTree

FORMAT = 1


class Label(msgspec.Struct, frozen=True, omit_defaults=True):
    case: str
    reply: str
    """The id of the reply that was read."""
    label: float
    rater: str
    picked: bool = False
    """Somebody chose the case, and `label sample` did not draw it."""
    range: tuple[float, float] = (0, 1)
    """The metric's when it was given. A 1 is the best from 0 to 1, and nearly the worst from 0 to 10."""


def read_labels(tree: Tree, track: str, metric: str) -> list[Label]:
    """Each rater's last word on each reply, whether or not a run still has that reply."""
    latest = {}
    for path in _files(tree, track, metric):
        for place, line in jsonio.values(decode(tree.read(path) or b"", path), tree.label(path)):
            try:
                jsonio.check_format(msgspec.convert(line, dict[str, Any]), FORMAT, path)
                label = msgspec.convert(json_ready(line), Label)
            except msgspec.ValidationError as error:
                raise InputError(
                    worded(
                        f"this is no label: {error}. Mend the line, or remove it.",
                        f"这不是有效的标注：{error}。请修正或删去该行。",
                    ),
                    place,
                ) from None
            latest[label.rater, label.reply] = label
    return list(latest.values())


def save_labels(tree: WorkTree, track: str, metric: str, labels: Sequence[Label]) -> list[str]:
    """Add one label or many, all or none, and return the files that changed. Known labels add nothing."""
    with files.exclusive(
        tree.root,
        f"{track}.labels",
        worded("labels are being saved. Try again.", "正在保存标注。请重试。"),
        wait=5,
    ):
        known, written = set(read_labels(tree, track, metric)), dict[str, bytes]()
        for label in (label for label in labels if label not in known):
            path = f"{_folder(track, metric)}/{_file_name(label.rater)}{LABEL_FILE}"
            if path not in written:
                written[path] = (before := (tree.read(path) or b"").rstrip()) + b"\n" * bool(before)
            written[path] += jsonio.line({"format": FORMAT, **json_ready(msgspec.to_builtins(label))})
        files.write_all({tree.root / path: data for path, data in written.items()})
    return list(written)


def relabelled(tree: Tree, record: Record) -> list[str]:
    """The metrics whose labels in the tree are not those that the run was given."""
    then, now = (
        record.origin.get(LABELLED, {}),
        label_hashes(tree, record.labels.track, record.open_to_labels),
    )
    return [metric for metric in {**then, **now} if then.get(metric) != now.get(metric)]


def label_hashes(tree: Tree, track: str, metrics: Sequence[str]) -> dict[str, str]:
    """For each of these metrics that has label files, their hash."""
    if not (metrics and (present := _all_files(tree, track))):
        return {}
    found = {metric: _within(present, track, metric) for metric in metrics}
    return {
        metric: digest(sorted(content_hash(tree.read(path) or b"") for path in paths))
        for metric, paths in found.items()
        if paths
    }


def _all_files(tree: Tree, track: str) -> list[str]:
    return list(filter(is_label_file, tree.files(labels_of(track))))


def _files(tree: Tree, track: str, metric: str) -> list[str]:
    return _within(_all_files(tree, track), track, metric)


def _within(paths: Collection[str], track: str, metric: str) -> list[str]:
    return sorted(path for path in paths if path.startswith(f"{_folder(track, metric)}/"))


def _folder(track: str, metric: str) -> str:
    return f"{labels_of(track)}/{_file_name(metric)}"


def _file_name(name: str) -> str:
    """A name that any file system keeps apart from others. One that had to change gets a hash."""
    safe = re.sub(r"[^\w-]+", "-", name.lower()).strip("-")[:40]
    return safe if safe == name else f"{safe}-{digest(name)[:6]}".lstrip("-")
