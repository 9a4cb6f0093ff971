"""What people usually do after each command, as the arguments of another.

A step is one that works as it is printed. Where a view has named a way forward itself, there is none.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import TYPE_CHECKING, TypeAlias

from evalcite.core.errors import InputError
from evalcite.project.layout import results_of
from evalcite.vcs.tree import WORKSPACE, CommitTree, WorkTree

if TYPE_CHECKING:
    from evalcite.core.run import Run
    from evalcite.features.audit.result import Audit
    from evalcite.features.diff.result import Diff
    from evalcite.features.init.found import Own
    from evalcite.features.log.log import Log
    from evalcite.features.refresh.result import Refresh
    from evalcite.features.show.show import Shown
    from evalcite.features.status.status import Status
    from evalcite.features.trace.result import Trace

Step: TypeAlias = Sequence[str]
"""Empty for none."""

_REPORT = ("-o", "report.html")


def to_run(tree: WorkTree) -> Step:
    """A live track may cost money, so it is tried on a few cases first."""
    from evalcite.project.params.read import read_params

    with suppress(InputError):  # `run` says what is wrong.
        tracks = list(read_params(tree).tracks.values())
        if tracks and all(track.live for track in tracks):
            return ["run", tracks[0].name, "--limit", "3"]
    return ["run"]


def without_a_suite(own: "Own", tree: WorkTree) -> Step:
    from evalcite.runs.sides import resolve

    side = resolve(tree, WORKSPACE)
    return ["show"] if side.results or side.plain else ["trace"] if own == "documents" else []


def after_writing(file: PurePath | None) -> Step:
    from evalcite.output.formats import AUDITED

    return ["audit", str(file)] if file and file.suffix.lower() in AUDITED else []


def after_run(shown: "Shown", tree: WorkTree) -> Step:
    runs = _runs(shown)
    if max(Counter(run.record.recipe.track for run in runs.values()).values(), default=0) > 1:
        return ["table"]
    return ["diff"] if _has_moved(runs, tree) else after_show(shown)


def after_show(shown: "Shown", track: str | None = None) -> Step:
    if shown.is_refused or not (runs := _runs(shown)):
        return []
    side = [f"{shown.side}:{track}"] if track else [] if shown.side == WORKSPACE else [shown.side]
    if any(map(_has_failures, runs.values())):
        return ["show", *side, "--cases"]
    return ["report", *side, *_REPORT]


def after_status(status: "Status") -> Step:
    if status.side != WORKSPACE or not status.is_in_order:
        return []
    lagging = [result.track for result in status.results if result.live and not result.is_current]
    return ["run", lagging[0], "--dry-run"] if lagging else ["show"]


def after_log(log: "Log") -> Step:
    latest = (history.entries[0] for history in log.histories if history.entries)
    return next((["diff", entry.baseline, entry.run] for entry in latest if entry.baseline and entry.run), [])


def after_diff(diff: "Diff") -> Step:
    """A report compares whole sides, on all their cases."""
    is_whole = diff.head == WORKSPACE and diff.base_commit and not (any(diff.named) or diff.shared)
    if (
        not is_whole
        or diff.is_refused
        or not diff.tracks
        or any(t.not_measured_again for t in diff.tracks.values())
    ):
        return []
    options = [*(word for field in diff.vary for word in ("--vary", field)), *["--align"] * diff.align]
    return ["report", "--base", diff.base, *options, *_REPORT]


def after_trace(trace: "Trace", scope: Sequence[str]) -> Step:
    """`scope` is the arguments that chose the documents and their sources."""
    is_clear = not trace.findings and all(number.status == "current" for number in trace.numbers)
    return [] if is_clear else ["trace", *scope, "-o", "trace.html"]


def after_audit(audit: "Audit") -> Step:
    for code, command in (("superseded", "refresh"), ("bare-number", "trace")):
        if files := dict.fromkeys(finding.file for finding in audit.findings if finding.code == code):
            return [command, *files]
    return []


def after_refresh(refresh: "Refresh", paths: Sequence[str]) -> Step:
    return ["audit", *paths, "--current"] if refresh.files else ["refresh", *paths] if refresh.changes else []


def _runs(shown: "Shown") -> dict[str, "Run"]:
    results = (track.result for track in shown.tracks.values())
    return {result.track: result.run for result in results if result.run and result.is_usable}


def _has_failures(run: "Run") -> bool:
    from evalcite.features.show.show import failures

    return not run.record.is_reported and bool(failures(run))


def _has_moved(runs: dict[str, "Run"], tree: WorkTree) -> bool:
    """Whether the last commit has another run of one of these tracks."""
    from evalcite.runs import stored

    if not (tree.git and (commit := tree.git.commit("HEAD"))):
        return False
    head = CommitTree(tree.git, commit, "HEAD")
    with suppress(InputError):
        committed = {track: stored.read_unverified(head, results_of(track)) for track in runs}
        return any(found and found[0] != runs[track].id for track, found in committed.items())
    return False
