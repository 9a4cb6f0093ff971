"""The Python API: each reporting command as a method that returns typed results."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from evalcite.store.layout import find_root
from evalcite.store.tree import WORKSPACE, WorkTree

if TYPE_CHECKING:
    from evalcite.compare.diff import Diff
    from evalcite.compare.show import Shown
    from evalcite.runs.sides import Side


class Project:
    """The project at or above a folder.

    A side is a git revision, a run id or `workspace`, optionally followed by `:TRACK`.
    Bad input raises `evalcite.InputError`. A refused comparison is a result, not an error.
    """

    # Each method imports what it needs, so that one command does not pay for the others.

    def __init__(self, path: str | os.PathLike[str] = ".") -> None:
        self.root = find_root(Path(path))
        self._tree = WorkTree(self.root)

    def show(self, side: str = WORKSPACE, *, given: str | None = None, cases: bool = False) -> "Shown":
        """Figures per track and stratum. With `given`, only over the cases that passed that metric."""
        from evalcite.compare.show import show

        return show(self._side(side), given=given, cases=cases)

    def diff(
        self, base: str = "HEAD", head: str = WORKSPACE, *, track: str | None = None, vary: Sequence[str] = ()
    ) -> "Diff":
        """Head minus base, for each track that the comparison rule allows."""
        from evalcite.compare.diff import diff

        return diff(self._side(base), self._side(head), track=track, vary=vary)

    def _side(self, text: str) -> "Side":
        from evalcite.runs.sides import resolve

        return resolve(self._tree, text)
