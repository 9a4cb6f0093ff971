"""Run the checks along a span, and rerun each failure that would be blamed."""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from textwrap import indent
from typing import get_args

from evalcite.core.errors import InputError
from evalcite.core.fields import internal
from evalcite.core.language import worded
from evalcite.features.blame.checks import CheckResult, CheckRun, Checks
from evalcite.features.blame.history import History, Status, Step, history_of
from evalcite.features.blame.requested import Request, matching, request_of
from evalcite.features.blame.span import Span
from evalcite.features.blame.words import RERUNNING
from evalcite.vcs.lineage import Commit

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CheckedCommit:
    commit: str
    subject: str
    merge: bool
    changed: Sequence[str]
    """Which of a track's code and setup fields the commit changed."""
    problem: str | None
    output: str | None
    short: str = internal()
    results: Mapping[str, CheckResult] = internal()


@dataclass(frozen=True, kw_only=True)
class Blame:
    base: str
    head: str
    commits: Sequence[CheckedCommit]
    """The base comes first."""
    counts: Mapping[Status, int]
    checks: Mapping[str, History]
    requested: Request | None
    run: str | None = None
    """The id under which it was saved."""
    saved_track: str = internal(default="")
    span: Span = internal()

    @property
    def is_certain(self) -> bool:
        """Nothing is flaky, and what was requested is shown to be done."""
        return not self.counts["flaky"] and (not self.requested or self.requested.verdict == "done")

    @property
    def unknown_on_base(self) -> int:
        return sum(history.base == "cannot_run" for history in self.checks.values())

    def having(self, status: Status) -> list[str]:
        return [check for check, history in self.checks.items() if history.status == status]


def walk(span: Span, checks: Checks, patterns: Sequence[str], reruns: int) -> Blame:
    runs = _confirmed(_run_all(span, checks, patterns), checks)
    base = runs[span.base]
    names = sorted({check for checked in runs.values() for check in checked.results})
    steps = {check: [Step(span.base, base.result(check))] for check in names}
    for commit in span.commits:
        # A commit that lacks part of the base says nothing about a check which that part changed.
        fork = runs[span.forks.get(commit, span.base)]
        results = {
            check: runs[commit].result(check)
            for check in names
            if fork.result(check).passed == base.result(check).passed
        }
        suspects = {
            check for check, result in results.items() if steps[check][-1].holds and not result.passed
        }
        flaked = _flaked(checks, commit, suspects, reruns)
        for check, result in results.items():
            steps[check].append(Step(commit, result, check in flaked))
    histories = {
        check: history_of(own)
        for check, own in steps.items()
        if not all(step.result.is_absent for step in own)
    }
    request = request_of(patterns, histories) if patterns else None
    for check in request.checks if request else ():
        histories[check] = replace(histories[check], requested=True)
    statuses = Counter(history.status for history in histories.values())
    return Blame(
        base=span.base.id,
        head=span.head.id,
        commits=list(_checked_commits(span, runs)),
        counts={status: statuses[status] for status in get_args(Status)},
        checks=histories,
        requested=request,
        span=span,
    )


def _checked_commits(span: Span, runs: Mapping[Commit, CheckRun]) -> Iterator[CheckedCommit]:
    parents = [span.base, span.forks.get(span.commits[0], span.base), *span.commits[:-1]]
    for parent, commit in zip(parents, [span.base, *span.commits], strict=True):
        before, run = runs[parent].inputs, runs[commit]
        changed = [name for name, now in run.inputs.items() if before.get(name, now) != now]
        trouble = (run.problem or None, run.output or None)
        yield CheckedCommit(
            commit.id, commit.subject, commit.is_merge, changed, *trouble, commit.short, run.results
        )


def _run_all(span: Span, checks: Checks, patterns: Sequence[str]) -> dict[Commit, CheckRun]:
    """The two ends come first, so that a mistyped pattern does not cost the whole walk."""
    order = dict.fromkeys([span.base, span.head, *span.forks.values(), *span.commits])
    runs: dict[Commit, CheckRun] = {}
    for number, commit in enumerate(order, 1):
        log.info("[%d/%d] %s %s", number, len(order), commit.short, commit.subject)
        runs[commit] = checks.run(commit)
        if problem := runs[commit].problem:
            log.info("  %s", problem)
        if commit == span.head and not any(checked.problem for checked in runs.values()):
            seen = (item for checked in runs.values() for item in checked.results.items())
            matching(patterns, {check: result.stratum for check, result in seen})
    if not any(runs[commit].results for commit in [span.base, *span.commits]):
        raise _nothing_ran(runs[span.head])
    return runs


def _confirmed(runs: Mapping[Commit, CheckRun], checks: Checks) -> dict[Commit, CheckRun]:
    """No turn may rest on a stored response, or a commit would be blamed for what has changed around it."""
    reused = {check for run in runs.values() for check in run.reused}
    moved = {check for check in reused if len({run.result(check).passed for run in runs.values()}) > 1}
    confirmed = dict(runs)
    for commit, run in runs.items():
        if stored := moved & run.reused:
            confirmed[commit] = checks.run(commit, stored)
    return confirmed


def _flaked(checks: Checks, commit: Commit, suspects: Set[str], reruns: int) -> set[str]:
    flaked: set[str] = set()
    for number in range(1, reruns + 1):
        if failing := suspects - flaked:
            log.info(RERUNNING(commit=commit.short, count=len(failing)))
            again = checks.run(commit, failing, number)
            flaked |= {check for check in failing if again.result(check).passed}
    return flaked


def _nothing_ran(head: CheckRun) -> InputError:
    lines = [
        worded(
            f"no check ran at any commit. At the head: {head.problem or 'there are none'}",
            f"在任何提交上都没有运行检查。最新的提交上：{head.problem or '没有检查项'}",
        ),
        indent(head.output, "  "),
        worded(
            "Checks run in a fresh checkout, without ignored or uncommitted files. "
            "Try them in a fresh clone, and give tools such as .venv/bin/pytest by their full path.",
            "检查在全新的检出中运行，其中没有被忽略或未提交的文件。请在全新的克隆中试一试，并以完整路径给出 "
            ".venv/bin/pytest 之类的工具。",
        ),
    ]
    return InputError("\n".join(filter(None, lines)))
