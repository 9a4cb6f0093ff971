"""Score one response on a set of metrics."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from evalcite.core.run import PASS, stored_score
from evalcite.scoring.assertions import Failure, failures
from evalcite.scoring.case import Case
from evalcite.scoring.metric import Metric
from evalcite.scoring.reading import Reading, Rules, read
from evalcite.scoring.response import Response


class Judgement(NamedTuple):
    scores: dict[str, float]
    failures: list[Failure]


@dataclass(frozen=True)
class Judge:
    metrics: Mapping[str, Metric]
    rules: Rules
    chunks: Container[str]
    """The ids that a citation may name."""

    def judge(self, case: Case, response: Response | None, latency: float = 0.0) -> Judgement:
        """No response means an error. It gets each metric's worst score, where the metric has a range."""
        if response is None:
            worst = {
                name: metric.scale.worst for name, metric in self.metrics.items() if metric.applies(case)
            }
            return Judgement({name: score for name, score in worst.items() if score is not None}, [])
        reading, scores = self._read(response, latency), {}
        for name, metric in self.metrics.items():
            if metric.applies(case):
                scores[name] = stored_score(metric.score(case, reading))
            else:
                metric.check_outside(case, reading)
        return Judgement(scores, list(failures(case, reading, self.rules)) if scores.get(PASS) == 0 else [])

    def failures(self, case: Case, response: Response) -> list[Failure]:
        """The case's assertions that the response does not meet."""
        return list(failures(case, self._read(response), self.rules))

    def _read(self, response: Response, latency: float = 0.0) -> Reading:
        return read(response, self.rules, self.chunks, latency)
