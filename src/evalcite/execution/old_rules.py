"""Tell a suite on older rules what the latest would make of the same responses."""

import logging
from dataclasses import replace

from evalcite.core.language import worded
from evalcite.core.run import PASS, Row, Run
from evalcite.execution.responses import Responses
from evalcite.project.params.track import Track
from evalcite.project.suite.frozen import Suite
from evalcite.scoring.case import Case
from evalcite.scoring.examiner import Examiner
from evalcite.scoring.metrics import built_in
from evalcite.scoring.reasoning import without_reasoning
from evalcite.scoring.response import Response
from evalcite.scoring.rules import LATEST

log = logging.getLogger(__name__)


def warn_of_old_rules(run: Run, responses: Responses, track: Track, suite: Suite) -> None:
    """The user's own scorers are not called a second time, since they may be slow or paid for."""
    old = suite.examiner_of(track.name, track.kind)
    if old.rules.version == LATEST:
        return
    rules, cases = replace(old.rules, version=LATEST), {case.id: case for case in suite.cases}
    new = Examiner(
        {name: metric for name in old.metrics if (metric := built_in(name, rules))}, rules, old.chunks
    )
    differing = reasoned = 0
    for row in run.rows:
        attempts = responses.deciding_attempts(cases[row.case], row.repeat, track.retries, old)
        replies = [attempt.response for attempt in attempts]
        differing += _differs(row, cases[row.case], replies, new)
        reasoned += bool((last := replies[-1]) and without_reasoning(last.text).text != last.text)
    findings = (
        [
            worded(
                f"{differing} of {len(run.rows)} verdicts would differ",
                f"{len(run.rows)} 个结论中有 {differing} 个会不同",
            )
        ]
        if differing
        else []
    )
    if reasoned and old.metrics.keys() - new.metrics.keys():
        findings.append(
            worded(
                f"its own scorers would no longer see the reasoning in {reasoned} of the replies",
                f"它自己的评分器将看不到 {reasoned} 条回复中的推理内容",
            )
        )
    if findings:
        log.warning(
            worded(
                "track `%s` was scored on rules %d. On rules %d, %s. "
                "To opt in, put `rules: %d` under `scoring` in suite/suite.yaml and raise its `version`. "
                "`evalcite run` then rescores the stored responses.",
                "轨道 `%s` 按规则 %d 评分。若按规则 %d，%s。若要启用，请在 suite/suite.yaml 的 `scoring` "
                "下写上 `rules: %d` 并调高 `version`，之后 `evalcite run` 会对已保存的回复重新评分。",
            ),
            *(track.name, old.rules.version, LATEST, worded(", and ", "，且").join(findings), LATEST),
        )


def _differs(row: Row, case: Case, replies: list[Response | None], new: Examiner) -> bool:
    """True if the new examiner scores the row otherwise. A reply that was retried may now pass."""
    for reply in replies:
        if (scores := new.score(case, reply).scores).get(PASS) == 1:
            break
    return any(score != row.scores.get(name) for name, score in scores.items())
