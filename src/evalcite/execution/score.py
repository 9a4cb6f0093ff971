"""Turn stored responses into a run. No model is called."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace

from evalcite.core import failure, pass_k, scored
from evalcite.core.identity import digest, short
from evalcite.core.run import FIRST_ATTEMPT, PASS, Labels, Record, Row, Run
from evalcite.core.scale import Scale
from evalcite.core.secrets import without_credentials
from evalcite.execution.observed import scorer_inputs
from evalcite.execution.responses import Attempt, MissingAttemptError, Responses
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.runs.inputs import recipe_of
from evalcite.runs.publish import stamp_for
from evalcite.scoring.case import Case
from evalcite.scoring.judge import Judge
from evalcite.scoring.response import TOKENS

log = logging.getLogger(__name__)

Spent = list[tuple[str, list[Attempt]]]
"""For each row, its case and the attempts that led to its verdict."""


def score(responses: Responses, track: Track, suite: Suite) -> Run:
    judge, rows = suite.judge_of(track.name, track.kind), []
    spent: Spent = []
    for case in suite.cases:
        case_hash = short(digest(case.content()))
        for repeat in range(track.rows_per_case):
            try:
                attempts = responses.deciding_attempts(case, repeat, track.retries, judge)
            except MissingAttemptError as error:
                remedy = f"Run `evalcite stage run {track.name}` or `evalcite run {track.name}` to make it."
                raise MissingAttemptError(f"{error} {remedy}") from None
            rows.append(_row(case, repeat, attempts, judge, case_hash, track))
            spent.append((case.id, attempts))
    served = {attempt.response.model for _, attempts in spent for attempt in attempts if attempt.response}
    used = scorer_inputs(suite.scorers, judge.metrics, track)
    recipe = recipe_of(track, suite.manifest, sorted(served - {""}), responses.inputs, used.files)
    scales = {}
    for name in suite.manifest.metrics_of(track.name, track.kind):
        scales[name] = judge.metrics[name].scale if name in judge.metrics else Scale()
        if name == PASS and FIRST_ATTEMPT in recipe.scoring:
            scales[FIRST_ATTEMPT] = Scale()
    record = Record(
        stamp=stamp_for(responses.time),
        time=responses.time,
        recipe=recipe,
        labels=Labels(track.name, track.prompt.label, suite.manifest.label),
        code=responses.plan.code,
        metrics=scales,
        origin={
            "target": without_credentials(track.target),
            "calls": responses.plan.calls,
            "corpus": suite.manifest.hashes.corpus,
            **({"announced": responses.announced} if responses.announced else {}),
            **({"tries": responses.tries} if responses.tries > 1 else {}),
        },
        usage=_usage(spent),
        environment=responses.environment,
        inputs=replace(responses.inputs, unwatched=(*responses.inputs.unwatched, *used.unwatched)),
        scored=_scored(rows, spent, suite, [name for name in used.files if name not in suite.scorers.timed]),
    )
    return Run(record, pass_k.scored(rows, scales))


def _row(case: Case, repeat: int, attempts: list[Attempt], judge: Judge, case_hash: str, track: Track) -> Row:
    last = attempts[-1]
    scores, failures, reply = judge.judge(case, last.response, last.latency)
    if track.retries:
        scores[FIRST_ATTEMPT] = scores[PASS] if len(attempts) == 1 else 0.0
    failed = failure.encode(failures)
    row = Row(case.id, scores, repeat, case.stratum, case.group, last.error, failed, case_hash, reply)
    return replace(row, replicate=str(track.replicate_of(repeat))) if track.replicates > 1 else row


def _scored(rows: Sequence[Row], spent: Spent, suite: Suite, metrics: Sequence[str]) -> dict[str, str]:
    """For each of these metrics, which reply got which score. A scorer that moves shows in it."""
    if not metrics:
        return {}
    replies = (attempts[-1].response for _, attempts in spent)
    keys = [
        digest([row.case_hash, suite.manifest.hashes.corpus, reply.as_reply()]) if reply else ""
        for row, reply in zip(rows, replies, strict=True)
    ]
    found = {
        name: scored.encode(
            (key, row.scores.get(name) if key else None) for key, row in zip(keys, rows, strict=True)
        )
        for name in metrics
    }
    for name in [name for name, scores in found.items() if scored.moved_rows(scores, scores)]:
        log.warning("`%s` gave two scores to one and the same reply. Make the scorer deterministic.", name)
    return found


def _usage(spent: Spent) -> dict[str, dict[str, float]]:
    """What one answer costs, retries included."""
    latencies = sorted(sum(attempt.latency for attempt in attempts) for _, attempts in spent)
    cases = len({case for case, _ in spent})
    usage = {
        "latency": {"value": _mean(latencies), "n": cases},
        "latency_p95": {"value": round(latencies[math.ceil(0.95 * len(latencies)) - 1], 6), "n": cases},
    }
    for name in TOKENS:
        reported = [(case, sum(counts)) for case, attempts in spent if (counts := _tokens(attempts, name))]
        if totals := [count for _, count in reported]:
            usage[name] = {"value": _mean(totals), "n": len(dict(reported)), "total": sum(totals)}
    resends = [sum(attempt.resends for attempt in attempts) for _, attempts in spent]
    if any(resends):
        usage["resends"] = {"value": _mean(resends), "n": cases, "total": sum(resends)}
    return usage


def _tokens(attempts: Sequence[Attempt], name: str) -> list[float]:
    return [reply.usage[name] for attempt in attempts if (reply := attempt.response) and name in reply.usage]


def _mean(values: Sequence[float]) -> float:
    return round(math.fsum(values) / len(values), 6)
