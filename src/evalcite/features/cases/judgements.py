"""Each judge's stored score of a reply, with its reason."""

from collections.abc import Iterator

from evalcite.core import failure
from evalcite.core.run import Row
from evalcite.execution.questions import Quoting, key_of
from evalcite.features.cases.model import Judgement
from evalcite.features.cases.sources import CaseSources
from evalcite.scoring.case import Case
from evalcite.scoring.response import Response
from evalcite.scoring.verdict import read_verdict


def judgements_of(
    row: Row, case: Case | None, reply: Response | None, sources: CaseSources
) -> Iterator[Judgement]:
    record = sources.run.record
    for metric in () if row.has_no_reply else (name for name in record.recipe.judges if name in row.metrics):
        score = row.scores.get(metric)
        passed = None if score is None else record.metrics[metric].passes(score)
        whole = _recorded_reason(metric, score, case, reply, sources) if case and reply else ""
        yield Judgement(metric, score, passed, whole or _stored_reason(metric, row))


def _stored_reason(metric: str, row: Row) -> str:
    """A row keeps the start of the reason for a score that fell short, and the fault where there is none."""
    for each in failure.decode(row.failed):
        if each.kind in failure.OF_JUDGES and each.values[0].partition(" = ")[0] == metric:
            return each.found
    return ""


def _recorded_reason(
    name: str, score: float | None, case: Case, reply: Response, sources: CaseSources
) -> str:
    """A verdict is filed under the hash of its question, so the rubric is filled again to find it."""
    recorded, rubrics = sources.recorded, sources.rubrics
    if not (recorded and rubrics and name in recorded.header.verdicts):
        return ""
    metric = rubrics.metrics[name]
    values = Quoting(rubrics.rules, sources.chunk).values(metric.rubric, case, reply)
    if None in values.values():
        return ""
    question = metric.rubric.question(values, metric.scale)
    attempt = recorded.attempts(question.key, name).get(key_of(question))
    verdict = attempt and attempt.response and read_verdict(attempt.response, question, metric.scale)
    return verdict.reason if verdict and verdict.score == score else ""
