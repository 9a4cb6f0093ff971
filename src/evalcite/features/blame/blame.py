"""A blame from its arguments to its result."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from evalcite.core.language import worded
from evalcite.features.blame import save
from evalcite.features.blame.junit import JunitCommand, command_checks
from evalcite.features.blame.span import read_span
from evalcite.features.blame.track import track_checks
from evalcite.features.blame.walk import Blame, walk
from evalcite.importers.provenance import settle
from evalcite.importers.publishing import publish_imports
from evalcite.processes.current import interruptible
from evalcite.vcs import lineage
from evalcite.vcs.tree import WorkTree

log = logging.getLogger(__name__)


def blame(
    workspace: WorkTree,
    commits: str,
    source: JunitCommand | str,
    *,
    requested: Sequence[str] = (),
    reruns: int = 1,
    saving: save.Saving | None = None,
) -> Blame:
    """The checks are those of a command, or of the track that `source` names."""
    git = workspace.require_git()
    span = read_span(git, commits)
    if saving:
        save.check_track(workspace, saving.track)
    if span.head.id == git.commit("HEAD") and lineage.has_uncommitted_changes(git):
        log.warning(
            worded(
                "only commits are checked, so your uncommitted changes are left out.",
                "只检查提交，未提交的改动不在其中。",
            )
        )
    opened = (
        track_checks(git, span.head, source)
        if isinstance(source, str)
        else command_checks(git, span.head, source)
    )
    with interruptible(), opened as checks:
        known = checks.provenance()
        provenance = saving and settle(known, saving.flags)
        found = walk(span, checks, requested, reruns)
    if not (saving and provenance):
        return found
    [run] = publish_imports(workspace, [save.as_run(found, known, provenance, saving.track)])
    return replace(found, run=run.id, saved_track=run.record.labels.track)
