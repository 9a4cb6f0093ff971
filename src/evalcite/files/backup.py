"""Hold on to files that DVC deletes before a stage, so that they can be put back if it fails."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from evalcite import files


class Backup:
    """Hard links, which cost no space. They suit files that are replaced whole, and never edited in place."""

    def __init__(self, root: Path, folder: Path, names: Iterable[str]) -> None:
        self._root = root
        self._kept: dict[str, Path] = {}
        for name in names:
            # Another process may be remaking a file, so it can go at any moment.
            with files.explained(name, "keep a copy of"), suppress(FileNotFoundError):  # English: a `Verb`.
                if (root / name).exists():
                    self._kept[name] = _linked(root / name, folder / name)

    def has(self, name: str) -> bool:
        return name in self._kept

    def restore(self, name: str) -> None:
        """Make the file what it was, or remove it if there was none."""
        path = self._root / name
        with files.explained(name, "restore"):
            if self.has(name):
                self._kept[name].replace(path)
                return
            path.unlink(missing_ok=True)
        with suppress(OSError):
            path.parent.rmdir()


def _linked(path: Path, kept: Path) -> Path:
    files.make_folder(kept.parent)
    try:
        os.link(path, kept, follow_symlinks=False)
    except (OSError, NotImplementedError):
        shutil.copy2(path, kept, follow_symlinks=False)
    return kept


@contextmanager
def backed_up(root: Path, label: str, names: Iterable[str]) -> Iterator[Backup]:
    """A backup for the length of a block. No one else may use `label`, so old files under it are dropped."""
    shutil.rmtree(files.work_folder(root, "backups", label), ignore_errors=True)
    folder = files.work_folder(root, "backups", label)
    try:
        yield Backup(root, folder, names)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def backups_of(root: Path, name: str) -> list[Path]:
    """Where a file is being held, for a stage that wants what DVC has just deleted."""
    return [kept for folder in (root / files.WORK).glob("backups/*") if (kept := folder / name).is_file()]
