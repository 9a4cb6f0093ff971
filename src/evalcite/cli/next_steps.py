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
    from evalcite.features.blame.walk import Blame
    from evalcite.features.diff.result import Diff
    from evalcite.features.explain.diagnosis import Explanation
    from evalcite.features.gate.gate import Gated
    from evalcite.features.items.collect import Collected
    from evalcite.features.log.log import Log
    from evalcite.features.power.power import Power
    from evalcite.features.reconcile.reconcile import Reconciliation
    from evalcite.features.refresh.result import Refresh
    from evalcite.features.replay.replay import Replay
    from evalcite.features.show.show import Shown
    from evalcite.features.status.status import Status
    from evalcite.features.trace.trace import Tracing

Step: TypeAlias = Sequence[str]
"""Empty for none. One that begins with `git` is git's."""

_REPORT = ("-o", "report.html")


def to_run(tree: WorkTree) -> Step:
    """A live track may cost money, so it is tried on a few cases first."""
    from evalcite.project.params.read import read_params

    with suppress(InputError):  # `run` says what is wrong.
        tracks = list(read_params(tree).tracks.values())
        if tracks and all(track.live for track in tracks):
            return ["run", tracks[0].name, "--limit", "3"]
    return ["run"]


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
    is_measured = diff.tracks and not any(track.not_measured_again for track in diff.tracks.values())
    if not (is_whole and is_measured) or diff.is_refused:
        return []
    options = [*(word for field in diff.vary for word in ("--vary", field)), *["--align"] * diff.align]
    return ["report", "--base", diff.base, *options, *_REPORT]


def after_gate(gated: "Gated") -> Step:
    if gated.verdict == "PASS" and not gated.loosened:
        return after_diff(gated.diff)
    failed = [check for check in gated.checks if check.verdict == "FAIL"]
    if any(check.broke for check in failed):
        return []
    heads = (gated.checked[check.track].head for check in failed if check.kind in ("min", "max"))
    tracks = (head.track for head in heads if head and head.run and _has_failures(head.run))
    return next((["show", f"{WORKSPACE}:{track}", "--cases"] for track in tracks), [])


def after_explain(found: "Explanation") -> Step:
    """Read a case behind the first gap: on both sides, where `diff` would not refuse them."""
    from evalcite.core.rule import obstacles

    a, b = found.a.run, found.b.run
    causes = (cause for gap in found.metrics.values() for cause in gap.causes.values())
    own = {row.case for row in b.rows}
    if (case := next((case for cause in causes for case in cause.cases if case in own), None)) is None:
        return []
    return [*(["show"] if obstacles(a.record, b.record) else ["diff", a.id]), b.id, "--case", case]


def after_blame(blame: "Blame") -> Step:
    commits = (blame.checks[check].commit for check in blame.having("broken"))
    return [] if blame.run else next((["git", "show", commit[:10]] for commit in commits if commit), [])


def after_power(power: "Power", tree: WorkTree) -> Step:
    """Measure what was assumed, if the run before this one may be compared with it."""
    from evalcite.features.log.log import log

    asked = power.question
    if power.basis != "assumed" or not tree.git:
        return []
    latest = next(iter(log(tree, track=asked.track, most=1).tracks.get(asked.track, ())), None)
    if not (latest and latest.baseline and latest.change(asked.metric)):
        return []
    given = {"--delta": asked.delta, "--stratum": asked.stratum, "--checks": asked.checks}
    given |= {"--power": None if asked.power == type(asked).power else asked.power, "--base": latest.baseline}
    options = [word for flag, value in given.items() if value is not None for word in (flag, str(value))]
    return ["power", asked.track, asked.metric, *options]


def after_reconcile(found: "Reconciliation") -> Step:
    can_rerun = found.reruns is None and any(condition.can_be_tried for condition in found.conditions)
    return ["cite", found.track, found.metric] if found.state == "fresh" and not can_rerun else []


def after_replay(replay: "Replay", tree: WorkTree) -> Step:
    """A service that answers otherwise now leaves the track's result behind, though it stays fresh."""
    from evalcite.runs.state import results_at

    if not replay.reproduces:
        with suppress(InputError):  # A replay needs no sound workspace.
            result = results_at(tree).get(replay.track)
            if result and result.run and result.run.id == replay.run and result.may_change_unseen:
                return ["run", replay.track, "--force"]
    return []


def after_matrix(collected: "Collected", file: PurePath | None) -> Step:
    from evalcite.features.items.classical import FEWEST_MODELS

    return ["items", "stats", str(file)] if file and len(collected.models) >= FEWEST_MODELS else []


def after_trace(tracing: "Tracing", scope: Sequence[str]) -> Step:
    """`scope` is the arguments that chose the documents and their sources."""
    from evalcite.output.formats import AUDITED

    trace = tracing.result
    if trace.cited:
        return ["audit"] if trace.cited.files else []
    if trace.findings or any(number.status != "current" for number in trace.numbers):
        return ["trace", *scope, "-o", "trace.html"]
    editable = (each for each in tracing.documents if PurePath(each.path).suffix.lower() in AUDITED)
    is_uncited = any(not number.mention.sentence.markers for each in editable for number in each.numbers)
    return ["trace", *scope, "--cite"] if is_uncited and not tracing.tree.commit else []


def after_audit(audit: "Audit", paths: Sequence[str], current: bool) -> Step:
    """A citation that holds may still be of a run that has been replaced."""
    for code, command in (("superseded", "refresh"), ("bare-number", "trace")):
        if files := dict.fromkeys(finding.file for finding in audit.findings if finding.code == code):
            return [command, *files]
    return ["audit", *paths, "--current"] if audit.passed and audit.citations and not current else []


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
