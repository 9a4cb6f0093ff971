"""Score one response by code, on a set of metrics."""

from collections.abc import Container, Mapping
from typing import NamedTuple

from evalcite.core.failure import Failure
from evalcite.core.run import PASS, UNREADABLE, stored_score
from evalcite.scoring.case import Case
from evalcite.scoring.conversation import failures
from evalcite.scoring.metric import Metric
from evalcite.scoring.reading import EMPTY, Check, Reading, read
from evalcite.scoring.response import Response
from evalcite.scoring.rules import Rules


class Scored(NamedTuple):
    scores: dict[str, float]
    failures: list[Failure]
    reply: str = ""
    """As in a `Row`. One that did not finish is marked even if it passed."""


class Examiner(NamedTuple):
    metrics: Mapping[str, Metric]
    rules: Rules
    chunks: Container[str]
    """The ids that a citation may name."""
    checks: Mapping[str, Check] = {}

    def score(self, case: Case, response: Response | None, latency: float = 0.0) -> Scored:
        """No response means an error."""
        if response is None:
            return Scored(self._of_error(case), [])
        reading, scores = self._read(case, response, latency), dict[str, float]()
        for name, metric in self.metrics.items():
            if metric.applies(case):
                scores |= _scores(name, metric.score(case, reading))
            else:
                metric.check_outside(case, reading)
        failed = list(failures(case, reading, self.rules)) if scores.get(PASS) == 0 else []
        unfinished = next(filter(None, (each.unfinished for each in (*reading.turns, reading))), "")
        if not unfinished and self._is_unreadable(case, reading, scores):
            return Scored(scores, failed, UNREADABLE)
        return Scored(scores, failed, unfinished)

    def failures(self, case: Case, response: Response) -> list[Failure]:
        """The case's assertions that the response does not meet."""
        return list(failures(case, self._read(case, response), self.rules))

    def passes(self, case: Case, response: Response) -> bool:
        """It looks no further than the first failure."""
        return not any(failures(case, self._read(case, response), self.rules))

    def _read(self, case: Case, response: Response, latency: float = 0.0) -> Reading:
        return read(case, response, self.rules, self.chunks, latency, self.checks)

    def _of_error(self, case: Case) -> dict[str, float]:
        """Each metric's worst score, where it has a range. A corpus metric counts an empty reply."""
        scores: dict[str, float] = {}
        for name, metric in self.metrics.items():
            if metric.applies(case):
                worst = metric.score(case, EMPTY) if metric.scale.is_corpus else metric.scale.worst
                scores |= {} if worst is None else _scores(name, worst)
        return scores

    def _is_unreadable(self, case: Case, reading: Reading, scores: Mapping[str, float]) -> bool:
        """Whether a metric gave 0 for want of a readable answer. A refusal or a tool call is readable."""
        failed = (metric for name, metric in self.metrics.items() if scores.get(name) == 0)
        return reading.action == "answer" and any(metric.is_unreadable(case, reading) for metric in failed)


def _scores(name: str, score: float | dict[str, float]) -> dict[str, float]:
    return score if isinstance(score, dict) else {name: stored_score(score)}
