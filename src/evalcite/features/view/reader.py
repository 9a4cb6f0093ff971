"""What the viewer keeps between pages. Only one thread uses it."""

import gc
import os
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from evalcite.core.identity import digest, short
from evalcite.core.run import Run
from evalcite.execution.responses import RESPONSES
from evalcite.features.view.address import Address
from evalcite.project.layout import LOCKS, RESULTS
from evalcite.runs import stored
from evalcite.runs.sides import Side, resolve
from evalcite.runs.state import Result
from evalcite.vcs.tree import WORKSPACE, WorkTree

Kept = TypeVar("Kept")

_MOST_SIDES = 2
_WRITTEN_BY_A_RUN = (f"{RESULTS}/*/{stored.RECORD}", f"{RESULTS}/*/{RESPONSES}", *LOCKS)


class Chosen(NamedTuple):
    """One track at one side."""

    side: Side
    result: Result

    @property
    def run(self) -> Run:
        return self.side.run(self.result.track)

    @property
    def to_label(self) -> list[str]:
        """The metrics that take labels here. `label` takes no run id, and git has no replies of an import."""
        run, tree = self.result.run, self.side.tree
        return (
            run.record.open_to_labels if run and tree and not (tree.commit and run.record.is_imported) else []
        )


class Reader:
    """The workspace is read anew for each page, so no state is old. A run is verified only once."""

    def __init__(self, root: Path) -> None:
        self.root, self._git = root, WorkTree(root).git
        self._runs = WeakValueDictionary[bytes, Run]()
        self._sides: dict[str, tuple[str, Side]] = {}
        self._asked: set[str] = set()
        self._kept: tuple[Hashable, Any] | None = None
        self._watched: dict[str, int] = {}
        self.tree, self.read_at = WorkTree(root), ""

    def stamp(self) -> str:
        """It changes with each run, commit and checkout. Any thread may ask."""
        paths = sorted(path for pattern in _WRITTEN_BY_A_RUN for path in self.root.glob(pattern))
        paths += [self.root / name for name, at in self._watched.items() if at != _written(self.root / name)]
        times = [f"{os.fsencode(path)!r} {_written(path)}" for path in paths]
        return short(digest([times, self._git and ascii(self._git.answer("show-ref", "--head"))]))

    def watch(self, files: Iterable[str]) -> None:
        """Plain metrics files, which may lie anywhere. One is part of the stamp once it has changed."""
        self._watched = {name: _written(self.root / name) for name in files} | self._watched

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Around the making of one page."""
        self.tree, self.read_at = WorkTree(self.root), self.stamp()
        self._asked.clear()
        with stored.remembering(self._runs):
            yield

    def side(self, name: str) -> Side:
        self._asked.add(name)
        stamp, side = self._sides.pop(name, ("", None))
        for old in list(self._sides)[: 1 - _MOST_SIDES]:
            del self._sides[old]
        if not side or stamp != self.read_at or side.name == WORKSPACE:
            side = resolve(self.tree, name)
        self._sides[name] = self.read_at, side
        return side

    def head(self, at: Address) -> Chosen:
        side = self.side(at.side)
        track = side.track or at.track or next(iter(side.results or side.plain), "")
        result = side.result(track)
        self.watch([] if result.track in side.results else [result.track])
        return Chosen(side, result)

    def base(self, at: Address) -> Chosen | None:
        """None if there is none, or if it has no sound run of the track."""
        side = self.side(at.base) if at.base else None
        result = side.results.get(side.track or at.track) if side else None
        return Chosen(side, result) if side and result and result.run else None

    def kept(self, key: Hashable, make: Callable[[], Kept], is_good: Callable[[Kept], bool] = bool) -> Kept:
        """One large thing is kept at a time, until the next run or commit."""
        key = key, self.read_at
        if not (self._kept and self._kept[0] == key and is_good(self._kept[1])):
            self.make_room()
            self._kept = key, make()
        found: Kept = self._kept[1]
        return found

    def make_room(self) -> None:
        """Let go of all that this page has not asked for."""
        self._kept = None
        self._sides = {name: each for name, each in self._sides.items() if name in self._asked}
        gc.collect()


def _written(path: Path) -> int:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return 0
