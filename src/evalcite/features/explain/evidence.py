"""What is known of a run case by case: its stored scores and, where they are at hand, its responses."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from evalcite.core import failure
from evalcite.core.errors import InputError
from evalcite.core.identity import canonical
from evalcite.core.language import worded
from evalcite.core.numbers import is_number
from evalcite.core.recipe import FILES
from evalcite.core.run import CUT_OFF, FIRST_ATTEMPT, PASS, Row, Run
from evalcite.execution.responses import Attempt, MissingAttemptError, Responses, responses_behind
from evalcite.execution.scratch.checkout import frozen_at
from evalcite.project.params.read import read_params
from evalcite.project.suite.frozen import Suite
from evalcite.runs.inputs import hashes_now, suite_at
from evalcite.runs.sides import Side
from evalcite.scoring.case import Case
from evalcite.scoring.derived import left_to_score
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.response import unfinished
from evalcite.vcs.holdings import Holdings
from evalcite.vcs.tree import Tree

log = logging.getLogger(__name__)

_TOKEN_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "max_new_tokens")


@dataclass(frozen=True, slots=True)
class Outcome:
    """One repeat of one case."""

    scores: Mapping[str, float]
    error: str = ""
    failed: frozenset[str] | None = None
    """The assertions that did not hold, or None if that is not known."""
    served: str = ""
    tokens: Mapping[str, float] = field(default_factory=dict)
    cut_off: bool = False


Outcomes = Mapping[str, Sequence[Outcome]]


class Evidence:
    """Suites are opened only when they are needed, and last until `scratch` is closed."""

    def __init__(self, side: Side, track: str, scratch: ExitStack) -> None:
        self.side, self.track, self.run, self._scratch = side, track, side.run(track).bare, scratch
        self.run.require_cases("`explain`")

    @cached_property
    def stored(self) -> Outcomes:
        served = ", ".join(self.run.record.recipe.served_model)
        found: dict[str, list[Outcome]] = {}
        for row in self.run.rows:
            outcome = Outcome(row.scores, row.error, _failed(row), served)
            found.setdefault(row.case, []).append(outcome)
        return found

    @cached_property
    def suite(self) -> Suite | None:
        """The suite that scored the run."""
        for tree in self._trees():
            try:
                if _has_suite_of(tree, self.run):
                    return self._scratch.enter_context(frozen_at(tree))
            except InputError as error:
                log.warning(
                    worded("the suite of %s cannot be used: %s", "无法使用 %s 的测试集：%s"),
                    self.side.name,
                    error,
                )
        return None

    @cached_property
    def responses(self) -> Responses | None:
        """The run's responses, if they rescore to its stored scores, as another sample's would not."""
        for tree in self._trees():
            with suppress(InputError):
                found = responses_behind(tree, self.run)
                if found and self.suite and self._rescore_to_stored(found, self.suite):
                    return found
        return None

    @cached_property
    def questions(self) -> dict[str, bytes]:
        """All that the system was given of each case. Empty without the suite."""
        return {case.id: canonical(case.question()) for case in self.suite.cases} if self.suite else {}

    def rescored(self, by: "Evidence", metrics: Collection[str], retries: int) -> Outcomes:
        """The responses by a run's rules, on the cases that both asked alike. Empty if that is impossible."""
        if self.responses and by.suite:
            cases = (case for case in by.suite.cases if self.questions.get(case.id) == by.questions[case.id])
            with suppress(InputError):  # A scorer that cannot read these replies leaves them unverified.
                return self._score(self.responses, cases, _examiner(by.suite, metrics), retries)
        return {}

    def _trees(self) -> Iterator[Tree]:
        if self.run.record.is_imported:
            return
        yield from dict.fromkeys(filter(None, [self.side.tree, self.side.workspace]))
        if not self.side.tree or self.side.result(self.track).state != "fresh":
            yield from filter(None, [replace(self.side, tree=None, track=self.track).source()])

    def _rescore_to_stored(self, responses: Responses, suite: Suite) -> bool:
        record = self.run.record
        again = self._score(responses, suite.cases, _examiner(suite, record.metrics), record.recipe.retries)
        names = left_to_score(record.recipe.scoring).keys() - {FIRST_ATTEMPT}
        return again.keys() == self.stored.keys() and all(
            new.scores.get(name) == old.scores.get(name)
            for case, outcomes in again.items()
            for new, old in zip(outcomes, self.stored[case], strict=True)
            for name in names
        )

    def _score(
        self, responses: Responses, cases: Iterable[Case], examiner: Examiner, retries: int
    ) -> Outcomes:
        recipe, found = self.run.record.recipe, {}
        repeats = range(recipe.rows_per_case)
        limit = next((value for name in _TOKEN_LIMITS if is_number(value := recipe.sampling.get(name))), None)
        for case in cases:
            with suppress(MissingAttemptError):
                made = [responses.deciding_attempts(case, n, retries, examiner) for n in repeats]
                found[case.id] = [_outcome(case, attempts[-1], examiner, limit) for attempts in made]
        return found


def _has_suite_of(tree: Tree, run: Run) -> bool:
    manifest, recipe = suite_at(tree), run.record.recipe
    if not manifest or manifest.dataset != recipe.dataset:
        return False
    for name in left_to_score(recipe.scoring).keys() - {FIRST_ATTEMPT}:
        defined = {key: value for key, value in recipe.scoring[name].items() if key != FILES}
        if canonical(manifest.scoring.get(name)) != canonical(defined):
            return False
    if not (used := recipe.scorer_files.values()):
        return True
    held, track = Holdings(tree), read_params(tree).track(run.record.labels.track)
    return all(hashes_now(held, files, track) == files for files in used)


def _examiner(suite: Suite, names: Collection[str]) -> Examiner:
    wanted = {PASS if name == FIRST_ATTEMPT else name for name in names}
    metrics = {name: metric for name, metric in suite.examiner.metrics.items() if name in wanted}
    return suite.examiner._replace(metrics=metrics)


def _outcome(case: Case, attempt: Attempt, examiner: Examiner, limit: float | None) -> Outcome:
    scores, response = examiner.score(case, attempt.response, attempt.latency).scores, attempt.response
    if not response:
        return Outcome(scores, attempt.error or "error")
    failed = _assertions(examiner.failures(case, response))
    at_limit = limit is not None and response.usage.get("output_tokens", 0) >= limit > 0
    cut_off = at_limit or unfinished(response.finish_reason) == CUT_OFF
    return Outcome(scores, "", failed, response.model, response.usage, cut_off)


def _failed(row: Row) -> frozenset[str] | None:
    if row.scores.get(PASS) == 1:
        return frozenset()
    return _assertions(failure.decode(row.failed)) or None


def _assertions(failures: Iterable[failure.Failure]) -> frozenset[str]:
    return frozenset(each.kind.assertion for each in failures) - {""}
