"""Lay a path of one scratch checkout over another."""

import shutil
from pathlib import Path, PurePosixPath

from evalcite.store.files import explained
from evalcite.store.git import Git


def top_of(checkout: Path, source: Git) -> Path:
    """The top of a scratch checkout, given the project's folder in it."""
    return checkout.parents[source.prefix.count("/") - 1] if source.prefix else checkout


def overlay(top: Path, source: Path, path: str) -> None:
    """Replace a file or folder under `top` whole, whatever is there. No link is followed out of it."""
    with explained(path, "copy"):
        for parent in reversed(PurePosixPath(path).parents[:-1]):
            if (top / parent).is_symlink() or (top / parent).is_file():
                (top / parent).unlink()
            (top / parent).mkdir(exist_ok=True)
        if _is_folder(top / path):
            shutil.rmtree(top / path)
        (top / path).unlink(missing_ok=True)
        if _is_folder(source / path):
            shutil.copytree(source / path, top / path, symlinks=True)
        else:
            shutil.copy(source / path, top / path, follow_symlinks=False)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
