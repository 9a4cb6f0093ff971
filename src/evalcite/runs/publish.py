"""Make a run the current result of its track."""

import datetime
import os

from evalcite.core import labels
from evalcite.core.run import Run
from evalcite.runs import stored
from evalcite.store import files
from evalcite.store.layout import results_of
from evalcite.store.tree import WorkTree


def now() -> str:
    return datetime.datetime.now(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def stamp_for(time: str) -> str:
    """RUN_ID from the environment, else the minute of a UTC time."""
    if given := _given_stamp():
        return labels.stamp(given)
    return datetime.datetime.fromisoformat(time).strftime("%Y%m%d-%H%M")


def publish(tree: WorkTree, run: Run, *, live: bool = False) -> Run:
    """Write the run's files and return it, or return the published run if that says the same already.

    The caller holds the track's lock.
    """
    folder = results_of(run.record.labels.track)
    existing = stored.read(tree, folder)
    if existing and existing.run and not _given_stamp() and _says_the_same(existing.run, run, live):
        return existing.run
    encoded = stored.encode(run)
    files.sweep(tree.root / folder)
    files.write_all({tree.root / folder / name: encoded[name] for name in stored.FILES})
    return run


def _given_stamp() -> str:
    return os.environ.get("RUN_ID", "").strip()


def _says_the_same(old: Run, new: Run, live: bool) -> bool:
    """On a live track the time is part of the finding."""
    before, after = old.record, new.record
    same_labels = (before.labels, list(before.metrics.items())) == (after.labels, list(after.metrics.items()))
    return old.digest == new.digest and same_labels and (not live or before.time == after.time)
