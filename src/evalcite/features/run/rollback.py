"""Leave results/ as it was when `evalcite run` fails. Responses that were paid for are never undone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from evalcite import files
from evalcite.execution.plan import PLAN
from evalcite.execution.responses import responses_path
from evalcite.files.backup import Backup, backed_up
from evalcite.project.layout import FROZEN, LOCKS, MANIFEST, results_of
from evalcite.project.suite.frozen import CASES, CORPUS
from evalcite.vcs.tree import WorkTree

_SUITE_FILES = (MANIFEST, f"{FROZEN}/{CASES}", f"{FROZEN}/{CORPUS}")


class Rollback:
    def __init__(self, tree: WorkTree, tracks: Sequence[str], shared: Sequence[str], kept: Backup) -> None:
        self._tree, self._unfinished, self._shared, self._kept = tree, set(tracks), shared, kept
        self._locks_before = self._our_locks = self._locks()
        self._has_results = False

    def note_stage(self) -> None:
        """A stage of ours has ended, and may have written to a lock file."""
        self._our_locks = self._locks()

    def keep(self, track: str) -> None:
        """The track has new responses or scores, and they rest on the suite as it is now frozen."""
        self._unfinished.discard(track)
        self._has_results = True

    def undo(self) -> None:
        # A lock file that has changed since our last stage shows another run, which may need the new suite.
        is_alone = self._locks() == self._our_locks
        undo_all = is_alone and not self._has_results
        for name in [name for track in self._unfinished for name in _track_files(track)]:
            if is_alone or self._kept.has(name):
                self._kept.restore(name)
        for name in self._shared:
            if undo_all or (self._kept.has(name) and not (self._tree.root / name).exists()):
                self._kept.restore(name)
        if undo_all:
            self._restore_locks()

    def _restore_locks(self) -> None:
        for name, before in self._locks_before.items():
            if before is None:
                files.remove(self._tree.root / name)
            elif before != self._our_locks[name]:
                files.write(self._tree.root / name, before)

    def _locks(self) -> dict[str, bytes | None]:
        return {name: self._tree.read(name) for name in LOCKS}


@contextmanager
def rolling_back(tree: WorkTree, tracks: Sequence[str], hash_files: Sequence[str]) -> Iterator[Rollback]:
    """The caller is the only one who runs these tracks."""
    shared = [*_SUITE_FILES, *hash_files]
    names = [*shared, *(name for track in tracks for name in _track_files(track))]
    with backed_up(tree.root, tracks[0], names) as kept:
        rollback = Rollback(tree, tracks, shared, kept)
        try:
            yield rollback
        except BaseException:
            rollback.undo()
            raise


def _track_files(track: str) -> tuple[str, str]:
    return responses_path(track), f"{results_of(track)}/{PLAN}"
