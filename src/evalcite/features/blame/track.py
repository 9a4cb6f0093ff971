"""Checks that are the cases of the head's suite, put to each commit's code under that commit's setup."""

from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import groupby

from evalcite.core.errors import EvalciteError, InputError
from evalcite.core.identity import digest
from evalcite.core.inputs import Inputs
from evalcite.core.language import worded
from evalcite.core.rule import CODE
from evalcite.core.run import PASS, Row
from evalcite.execution.evaluate import NO_STORE, evaluate
from evalcite.execution.fetching import fetch_responses
from evalcite.execution.responses import Responses, stored_responses
from evalcite.execution.scratch.checkout import frozen_at
from evalcite.execution.store import MemoryStore
from evalcite.execution.system import Calls, SystemAt
from evalcite.features.blame.checks import CheckResult, CheckRun
from evalcite.importers.batch import Batch, Prompt
from evalcite.project.params.read import read_params
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.runs.inputs import recorded_inputs
from evalcite.vcs.git import Git
from evalcite.vcs.lineage import Commit
from evalcite.vcs.tree import CommitTree


@contextmanager
def track_checks(git: Git, head: Commit, name: str) -> Iterator["TrackChecks"]:
    track = _with_code_here(read_params(tree := CommitTree(git, head.id)).track(name))
    with frozen_at(tree) as suite:
        yield TrackChecks(git, track, suite)


class TrackChecks:
    def __init__(self, git: Git, head: Track, suite: Suite) -> None:
        self._git, self._head, self._suite = git, head, suite
        self._first_tries = MemoryStore()
        self._known: dict[tuple[str, int], CheckRun] = {}
        """By system and number of the rerun. Shared responses are scored once: a scorer may be flaky."""
        metrics = suite.examiner_of(head.name, head.kind).metrics
        if not metrics:
            raise InputError(
                worded(
                    f"track `{head.name}` has only speed, cost or judged metrics. Add `pass` to them.",
                    f"轨道 `{head.name}` 只有速度、成本或由模型评判的指标。请加入 `pass`。",
                )
            )
        self._metric = PASS if PASS in metrics else next(iter(metrics))
        self._scale = metrics[self._metric].scale
        if not self._scale.has_passes:
            raise InputError(
                worded(
                    f"{self._scale.why_no_passes(self._metric)} Add `pass` to the metrics of track "
                    f"`{head.name}`.",
                    f"{self._scale.why_no_passes(self._metric)}请把 `pass` 加入轨道 `{head.name}` 的指标。",
                )
            )

    def run(self, commit: Commit, only: Set[str] | None = None, rerun: int = 0) -> CheckRun:
        """Commits with one code and setup share their calls."""
        tree, cases = CommitTree(self._git, commit.id), only or {case.id for case in self._suite.cases}
        try:
            track = self._track_at(tree)
            system = SystemAt(tree, recorded_inputs(tree, track.name))
            earlier = next(self._first_tries.find(Calls(system, track, self._suite.manifest)), None)
            identity = _identity(system, track, earlier.inputs if earlier else system.seen)
        except InputError as error:
            return _failure(error)
        # An identity leaves out the files that were missed, so only `earlier` shows that this one was run.
        known = self._known.get((digest(identity), rerun)) if earlier else None
        again = known.reused & (only or set()) if known else set()
        if known and not again and (not rerun or known.problem or cases <= known.results.keys()):
            return known
        had = {case: result for case, result in known.results.items() if case not in again} if known else {}
        new, used = self._call(system, track, cases - had.keys(), is_first=not earlier)
        identity = _identity(system, track, used) if used and not earlier else identity
        reused = known.reused - again if known else new.reused
        found = replace(new, results={**had, **new.results}, inputs=identity, reused=reused)
        if used or earlier:
            self._known[digest(identity), rerun] = found
        return found

    def provenance(self) -> Batch:
        track = self._head
        return Batch(
            [],
            {},
            model=track.model,
            prompt=Prompt(track.prompt.label, track.prompt.file_hash),
            dataset=self._suite.manifest.label,
            seed=track.seed,
            sampling=track.sampling,
            params=track.params,
            conditions={"checks": f"{track.name}:{self._metric}"}
            | ({"passes_needed": track.rows_per_case} if track.rows_per_case > 1 else {})
            | ({"retries": track.retries} if track.retries else {}),
        )

    def _track_at(self, tree: CommitTree) -> Track:
        """The kind belongs to the ruler. Errors have no limit, so that each is charged to its own case."""
        track = _with_code_here(read_params(tree).track(self._head.name))
        return replace(track, kind=self._head.kind, runner=self._head.runner._replace(max_errors=1.0))

    def _call(
        self, system: SystemAt, track: Track, cases: Set[str], *, is_first: bool
    ) -> tuple[CheckRun, Inputs | None]:
        suite = replace(
            self._suite, cases=[case for case in self._suite.cases if case.id in cases], judged={}
        )
        store, related = (self._first_tries, _stored_with(system, track)) if is_first else (NO_STORE, [])
        try:
            run, responses = evaluate(system, track, suite, store, related=related)
        except EvalciteError as error:
            return _failure(error), None
        if is_first and all(row.error for row in run.rows):
            output = "\n".join(attempt.message for attempt in list(responses.attempts.values())[:1])
            problem = worded(
                f"every call ended in an error ({run.rows[0].error})",
                f"每次调用都出错了（{run.rows[0].error}）",
            )
            return CheckRun(problem=problem, output=output), responses.inputs
        by_case = groupby((row for row in run.rows if self._metric in row.scores), lambda row: row.case)
        results = {case: self._result(list(rows)) for case, rows in by_case}
        reused = {key.case for key, attempt in responses.attempts.items() if attempt.reused}
        return CheckRun(results, reused=reused), responses.inputs

    def _result(self, repeats: Sequence[Row]) -> CheckResult:
        """A case passes if every repeat does."""
        failures = (row for row in repeats if row.error or not self._scale.passes(row.scores[self._metric]))
        passed = CheckResult("passed", "", repeats[0].stratum, repeats[0].group, repeats[0].case_hash)
        if not (row := next(failures, None)):
            return passed
        why = row.error or row.failed or f"{self._metric} = {row.scores[self._metric]:g}"
        return replace(passed, outcome="error" if row.error else "failed", message=why)


def _stored_with(system: SystemAt, track: Track) -> list[Responses]:
    """The responses that its commit records. Damaged ones are as good as none."""
    with suppress(InputError):
        fetch_responses(system.tree, track.name)
        return list(filter(None, [stored_responses(system.tree, track.name)]))
    return []


def _identity(system: SystemAt, track: Track, used: Inputs) -> dict[str, str]:
    """A hash for the code and for each setup field."""
    hashed = system.hashed(track, used)
    setup = track.setup() | {
        "prompt": [track.prompt.identity, hashed.prompt_files],
        "replicates": track.replicates,
    }
    return {CODE: hashed.code} | {key: digest(value) for key, value in setup.items()}


def _with_code_here(track: Track) -> Track:
    if track.target_kind.is_remote:
        raise InputError(
            worded(
                f"track `{track.name}` calls a service, which would answer for every commit alike. "
                "Use a `python:` or `command:` target, or a --junit command that starts the service.",
                f"轨道 `{track.name}` 调用的是服务，它对每个提交的回答都一样。"
                "请使用 `python:` 或 `command:` 目标，或使用会启动该服务的 --junit 命令。",
            )
        )
    return track


def _failure(error: EvalciteError) -> CheckRun:
    first, _, rest = str(error).partition("\n")
    return CheckRun(problem=first, output=rest)
