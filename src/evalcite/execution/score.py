"""Turn stored responses into a run. No model is called."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from evalcite.core import failure, pass_k, scored, usage
from evalcite.core.identity import digest, short
from evalcite.core.language import worded
from evalcite.core.run import CLIENT, FIRST_ATTEMPT, PASS, Labels, Record, Row, Run
from evalcite.core.scale import Scale
from evalcite.core.secrets import without_credentials
from evalcite.execution.judged_rows import JudgedRows, judged_rows
from evalcite.execution.observed import scorer_inputs
from evalcite.execution.responses import Attempt, MissingAttemptError, Responses, served_models
from evalcite.execution.spent import Spent, by_row, reused, summary
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.runs.inputs import client_hash, recipe_of
from evalcite.runs.publish import stamp_for
from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner

log = logging.getLogger(__name__)


def score(responses: Responses, track: Track, suite: Suite) -> Run:
    examiner, rows = suite.examiner_of(track.name, track.kind), []
    spent: Spent = []
    for case in suite.cases:
        case_hash = short(digest(case.content()))
        for repeat in range(track.rows_per_case):
            try:
                attempts = responses.deciding_attempts(case, repeat, track.retries, examiner)
            except MissingAttemptError as error:
                remedy = worded(
                    f"Run `evalcite stage run {track.name}` or `evalcite run {track.name}` to make it.",
                    f"请运行 `evalcite stage run {track.name}` 或 `evalcite run {track.name}` 补上。",
                )
                raise MissingAttemptError(f"{error} {remedy}") from None
            rows.append(_row(case, repeat, attempts, examiner, case_hash, track))
            spent.append((case.id, attempts))
    served = served_models(attempt for _, attempts in spent for attempt in attempts)
    used = scorer_inputs(suite.scorers, examiner.metrics, track)
    judged = judged_rows(rows, responses, track, suite)
    rows, files = list(judged.rows), {**used.files, **judged.files}
    recipe = recipe_of(track, suite.manifest, served, responses.inputs, files, judged.served)
    metered = [name for name, definition in recipe.scoring.items() if definition == usage.DEFINITION]
    scales = {}
    for name in (name for name in suite.manifest.metrics_of(track.name, track.kind) if name not in metered):
        scales[name] = (
            metric.scale if (metric := examiner.metrics.get(name) or suite.judged.get(name)) else Scale()
        )
        scales[name] = replace(scales[name], judged=name in recipe.judges)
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
            **({CLIENT: client} if (client := client_hash(track, responses.plan.code)) else {}),
            **({"world": suite.world} if suite.world else {}),
            **({"announced": responses.announced} if responses.announced else {}),
            **({"tries": responses.tries} if responses.tries > 1 else {}),
            **reused(spent),
        },
        usage=summary(spent),
        spent=by_row(spent),
        environment=responses.environment,
        inputs=replace(
            responses.inputs, unwatched=(*responses.inputs.unwatched, *used.unwatched, *judged.unwatched)
        ),
        scored=_scored(
            rows, spent, suite, [name for name in files if name not in suite.scorers.timed], judged
        ),
    )
    return usage.reporting(Run(record, pass_k.scored(rows, scales)), metered)


def _row(
    case: Case, repeat: int, attempts: list[Attempt], examiner: Examiner, case_hash: str, track: Track
) -> Row:
    last = attempts[-1]
    scores, failures, reply = examiner.score(case, last.response, last.latency)
    if track.retries:
        scores[FIRST_ATTEMPT] = scores[PASS] if len(attempts) == 1 else 0.0
    failed = failure.encode(failures)
    row = Row(case.id, scores, repeat, case.stratum, case.group, last.error, failed, case_hash, reply)
    return replace(row, replicate=str(track.replicate_of(repeat))) if track.replicates > 1 else row


def _scored(
    rows: Sequence[Row], spent: Spent, suite: Suite, metrics: Sequence[str], judged: JudgedRows
) -> dict[str, str]:
    """For each of these metrics, which reply got which score. A scorer that moves shows in it.

    To a judge, two replies are the same if it was asked the same, whatever their usage or reasoning.
    """
    if not metrics:
        return {}
    replies = (attempts[-1].response for _, attempts in spent)
    keys = [
        digest([row.case_hash, suite.manifest.hashes.corpus, reply.as_reply()]) if reply else ""
        for row, reply in zip(rows, replies, strict=True)
    ]
    found = {}
    for name in metrics:
        asked = judged.asked.get(name)
        own = keys if asked is None else [asked.get((row.case, row.repeat), "") for row in rows]
        found[name] = scored.encode(
            (key, row.scores.get(name) if key else None) for key, row in zip(own, rows, strict=True)
        )
    for name in [name for name, scores in found.items() if scored.moved_rows(scores, scores)]:
        log.warning(
            worded(
                "`%s` gave two scores to one and the same reply. Make the scorer deterministic.",
                "`%s` 对同一条回复给出了两个不同的得分。请让评分器的结果保持确定。",
            ),
            name,
        )
    return found
