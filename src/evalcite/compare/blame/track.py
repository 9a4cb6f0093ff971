"""Checks that are the cases of the head's suite, put to each commit's code under that commit's setup."""

from collections.abc import Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from evalcite.compare.blame.checks import Checkup, Result
from evalcite.core.errors import EvalciteError, InputError
from evalcite.core.identity import digest
from evalcite.core.rule import CODE
from evalcite.core.run import PASS, Row, Run
from evalcite.importers.batch import Batch, Prompt
from evalcite.params.read import read_params
from evalcite.params.track import Track
from evalcite.runner.trial import trial
from evalcite.runs.inputs import code_hash
from evalcite.store.git import Git
from evalcite.store.layout import SUITE
from evalcite.store.lineage import Commit
from evalcite.store.scratch.checkout import scratch_checkout
from evalcite.store.scratch.system import system_at
from evalcite.store.tree import CommitTree, WorkTree
from evalcite.suite.freeze import frozen_aside
from evalcite.suite.frozen import Suite


@contextmanager
def track_checks(git: Git, head: Commit, name: str) -> Iterator["TrackChecks"]:
    track = _with_code_here(read_params(CommitTree(git, head.id)).track(name))
    with scratch_checkout(git, head.id, SUITE) as root, frozen_aside(WorkTree(root)) as suite:
        yield TrackChecks(git, track, suite, root)


class TrackChecks:
    def __init__(self, git: Git, head: Track, suite: Suite, suite_root: Path) -> None:
        self._git, self._head, self._suite, self._suite_root = git, head, suite, suite_root
        self._known: dict[tuple[str, int], Checkup] = {}
        metrics = suite.judge_of(head.name, head.kind).metrics
        self._metric = PASS if PASS in metrics else next(iter(metrics))
        self._scale = metrics[self._metric].scale
        if not self._scale.range:
            raise InputError(
                f"`{self._metric}` has no range, so no case can be said to pass it. "
                f"Add `pass` to the metrics of track `{head.name}`."
            )

    def run(self, commit: Commit) -> Checkup:
        return self.rerun(commit, {case.id for case in self._suite.cases}, 0)

    def rerun(self, commit: Commit, suspects: Set[str], number: int) -> Checkup:
        """Commits with one code and setup share their calls."""
        tree = CommitTree(self._git, commit.id)
        try:
            track = self._track_at(tree)
            inputs = {CODE: code_hash(tree, track)} | {key: digest(v) for key, v in track.setup().items()}
        except InputError as error:
            return _failure(error)
        key = digest(inputs), number
        known = self._known.get(key)
        if not known or (number and not known.problem and suspects - known.results.keys()):
            had = known.results if known else {}
            new = self._call(tree, track, suspects - had.keys())
            self._known[key] = replace(new, results={**had, **new.results}, inputs=inputs)
        return self._known[key]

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
            | ({"passes_needed": track.repeats} if track.repeats > 1 else {})
            | ({"retries": track.retries} if track.retries else {}),
        )

    def _track_at(self, tree: CommitTree) -> Track:
        """The kind belongs to the ruler. Errors have no limit, so that each is charged to its own case."""
        track = _with_code_here(read_params(tree).track(self._head.name))
        return replace(track, kind=self._head.kind, runner=replace(self._head.runner, max_errors=1.0))

    def _call(self, tree: CommitTree, track: Track, cases: Set[str]) -> Checkup:
        suite = replace(self._suite, cases=[case for case in self._suite.cases if case.id in cases])
        try:
            with system_at(self._git, tree.commit, track.code, self._suite_root) as code:
                run, responses = trial(code, track, suite)
        except EvalciteError as error:
            return _failure(error)
        if all(row.error for row in run.rows):
            output = "\n".join(attempt.message for attempt in list(responses.attempts.values())[:1])
            return Checkup(problem=f"every call ended in an error ({run.rows[0].error})", output=output)
        return Checkup(self._results(run))

    def _results(self, run: Run) -> dict[str, Result]:
        rows = (row for row in run.rows if self._metric in row.scores)
        return {case: self._result(list(its)) for case, its in groupby(rows, lambda row: row.case)}

    def _result(self, repeats: Sequence[Row]) -> Result:
        """A case passes if every repeat does."""
        failures = (row for row in repeats if row.error or not self._scale.passes(row.scores[self._metric]))
        passed = Result("passed", "", repeats[0].stratum, repeats[0].group, repeats[0].case_hash)
        if not (row := next(failures, None)):
            return passed
        why = row.error or row.failed or f"{self._metric} = {row.scores[self._metric]:g}"
        return replace(passed, outcome="error" if row.error else "failed", message=why)


def _with_code_here(track: Track) -> Track:
    if track.is_remote:
        raise InputError(
            f"track `{track.name}` calls a service, which would answer for every commit alike. "
            "Use a `python:` or `command:` target, or a --junit command that starts the service."
        )
    return track


def _failure(error: EvalciteError) -> Checkup:
    first, _, rest = str(error).partition("\n")
    return Checkup(problem=first, output=rest)
