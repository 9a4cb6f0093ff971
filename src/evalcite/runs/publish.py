"""Make a run the current result of its track."""

import datetime
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from evalcite import files
from evalcite.core import naming
from evalcite.core.correction import LABELLED
from evalcite.core.run import CLIENT, Record, Run
from evalcite.project.layout import results_of
from evalcite.runs import stored
from evalcite.vcs.tree import WorkTree


def stamp_for(time: str) -> str:
    """RUN_ID from the environment, else the minute of a UTC time."""
    if given := _given_stamp():
        return naming.stamp(given)
    return datetime.datetime.fromisoformat(time).strftime("%Y%m%d-%H%M")


def publish(tree: WorkTree, run: Run, *, live: bool = False, forced: bool = False) -> Run:
    """Write the run's files and return it, or return the published run if that says the same already.

    A `forced` run does not leave a record that says its responses were reused. The caller holds the track's
    lock.
    """
    return publish_all(tree, [run], live=live, forced=forced)[0]


def publish_all(
    tree: WorkTree, runs: Sequence[Run], *, live: bool = False, forced: bool = False
) -> list[Run]:
    """Likewise for several tracks. If one cannot be written, none is."""
    published: list[Run] = []
    written: dict[Path, bytes] = {}
    for run in runs:
        folder = results_of(run.record.labels.track)
        existing = stored.read(tree, folder)
        if existing and existing.run and not run.record.inputs.watched:
            run = _as_first_scored(run, existing.run)
        if existing and existing.run and not _given_stamp() and _says_the_same(existing.run, run, live):
            old, new = existing.run.record, run.record
            is_retimed = (bool(new.metered) and old.spent != new.spent) or (forced and bool(old.reused))
            if (
                _made_from(old) == _made_from(new)
                and _reasons(existing.run) == _reasons(run)
                and not is_retimed
            ):
                published.append(existing.run)
                continue
            time = new.time if is_retimed else old.time
            run = Run(replace(new, stamp=old.stamp, time=time), run.rows)  # It keeps its id.
        encoded = stored.encode(run)
        written |= {tree.root / folder / name: encoded[name] for name in stored.FILES}
        published.append(run)
    files.write_all(written)
    return published


def _as_first_scored(run: Run, published: Run) -> Run:
    """Scoring 0.1.0's responses again shows which files the scorers use. That alone changes no id."""
    if run.record.recipe.scorer_files:
        bare = Run(replace(run.record, recipe=run.record.recipe.without_files), run.rows)
        return bare if bare.digest == published.digest else run
    return run


def _given_stamp() -> str:
    return os.environ.get("RUN_ID", "").strip()


def _says_the_same(old: Run, new: Run, live: bool) -> bool:
    """On a live track the time is part of the finding."""
    same_time = not live or old.record.time == new.record.time
    same_rows = (old.digest, old.marked) == (new.digest, new.marked)
    return same_rows and _labels(old.record) == _labels(new.record) and same_time


def _labels(record: Record) -> tuple[object, ...]:
    return record.labels, list(record.metrics.items()), record.origin.get("conditions") or {}


def _reasons(run: Run) -> list[str]:
    """They quote the replies, and are no part of the id."""
    return [row.failed for row in run.rows]


def _made_from(record: Record) -> tuple[object, ...]:
    return record.inputs, *map(record.origin.get, ("announced", "replies", LABELLED, CLIENT))
