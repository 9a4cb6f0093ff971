"""The result of `run`: the tracks that it brought up to date."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from evalcite.core.errors import InputError
from evalcite.core.escape import shell
from evalcite.core.names import listing
from evalcite.execution.responses import stored_header
from evalcite.features.run.pipeline import chosen_tracks, reproduce
from evalcite.features.run.words import NOT_CALLED
from evalcite.features.show.show import Shown, show
from evalcite.project.targets.kinds import kind_of
from evalcite.runs.sides import resolve
from evalcite.vcs.tree import WORKSPACE, WorkTree

log = logging.getLogger(__name__)


def run(tree: WorkTree, tracks: Sequence[str] = (), *, force: bool = False) -> Shown:
    services = [track.name for track in chosen_tracks(tree, tracks) if kind_of(track.target).is_remote]
    before = _answered(tree, [] if force else services)
    names = reproduce(tree, tracks, force=force)
    if idle := [name for name, calls in _answered(tree, before).items() if calls == before[name]]:
        log.info(NOT_CALLED(tracks=listing(idle), command=shell(["evalcite", "run", *idle, "--force"])))
    side = resolve(tree, WORKSPACE)
    return show(replace(side, results={name: side.results[name] for name in names}))


def _answered(tree: WorkTree, tracks: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Which calls each track's stored responses answer, and when those were made."""
    found = {}
    for track in tracks:
        with suppress(InputError):  # Damaged ones are made again.
            if responses := stored_header(tree, track):
                found[track] = responses.plan.calls, responses.time
    return found
