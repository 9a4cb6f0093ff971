"""Put recorded verdicts into a run's rows and recipe. No call is made here."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from evalcite.core import failure
from evalcite.core.run import Row
from evalcite.core.scale import Scale
from evalcite.execution.questions import Questions, RowKey, verdicts_on
from evalcite.execution.responses import Responses, served_models
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.scoring.verdict import Verdict


class JudgedRows(NamedTuple):
    rows: Sequence[Row]
    served: dict[str, list[str]]
    """For each metric, the models that its judge's service named."""
    files: dict[str, Mapping[str, str]]
    """For each metric, what its judge's own code used."""
    unwatched: list[str]
    asked: dict[str, dict[RowKey, str]]
    """For each metric, the hash of what its judge was asked about each row."""


def judged_rows(rows: Sequence[Row], responses: Responses, track: Track, suite: Suite) -> JudgedRows:
    found, questions = JudgedRows(rows, {}, {}, [], {}), Questions(responses, track, suite)
    for name, metric in suite.judged_of(track.name, track.kind).items():
        recorded = responses.verdicts.get(name)
        recorded = recorded if recorded and recorded.plan.calls == metric.key else None
        verdicts = verdicts_on(asked := questions.of(metric), metric, recorded)
        found.asked[name] = {row: question.key for row, question in asked.items() if question}
        cases = {case.id for case in suite.cases if metric.rubric.applies(case)}
        rows = [
            _with(row, name, metric.scale, verdicts.get((row.case, row.repeat))) if row.case in cases else row
            for row in rows
        ]
        if recorded:
            found.served[name] = served_models(recorded.attempts.values())
            found.files[name] = recorded.inputs.files
            found.unwatched.extend([f"scorer: {name}"] if recorded.inputs.unwatched else [])
    return found._replace(rows=rows)


def _with(row: Row, name: str, scale: Scale, verdict: Verdict | None) -> Row:
    """With no verdict the system gave no reply, which has the worst score as on any metric."""
    if verdict is None:
        return replace(row, scores={**row.scores, name: scale.worst or 0.0})
    if verdict.score is None:
        failed = failure.added(row.failed, failure.NO_VERDICT, name, verdict.reason)
        return replace(row, unjudged=(*row.unjudged, name), failed=failed)
    row = replace(row, scores={**row.scores, name: verdict.score})
    if scale.passes(verdict.score):
        return row
    said = f"{name} = {verdict.score:g}"
    return replace(row, failed=failure.added(row.failed, failure.JUDGED_SHORT, said, verdict.reason))
