"""Hold a run's recomputed figures against those that its source gives."""

import logging
import math
from typing import Any

from evalcite.core.figure import Figure, measure
from evalcite.core.language import Phrase, worded
from evalcite.core.run import Run, stored_score
from evalcite.importers.batch import Batch, Headline

log = logging.getLogger(__name__)

_MOST_SHOWN = 5


def differing_headlines(batch: Batch, run: Run) -> list[dict[str, Any]]:
    """Warn of each headline that differs, and return them for the record."""
    found: list[dict[str, Any]] = []
    for headline in batch.headlines:
        rows = run.strata.get(headline.stratum, ()) if headline.stratum else run.rows
        scale = run.record.metrics.get(headline.metric)
        figure = measure(rows, headline.metric, scale) if scale and math.isfinite(headline.value) else None
        if not figure or math.isclose(figure.value, headline.value, rel_tol=1e-6, abs_tol=headline.rounding):
            continue
        why, theirs = _why(headline, figure, batch), stored_score(headline.value)
        found.append({"metric": headline.metric, "stratum": headline.stratum, "value": theirs, "why": why.en})
        if len(found) <= _MOST_SHOWN:
            subject = " ".join(filter(None, [run.record.labels.track, headline.stratum, headline.metric]))
            message = worded(
                "%s: the source gives %.4g, and its items give %.4g (%+.4g, n = %d): %s.",
                "%s：来源给出 %.4g，而逐条结果算出 %.4g（%+.4g，n = %d）：%s。",
            )
            log.warning(message, subject, theirs, figure.value, figure.value - theirs, figure.n, worded(*why))
    if len(found) > _MOST_SHOWN:
        log.warning(
            worded(
                "%d more of the source's figures differ. run.json lists them.",
                "来源中另有 %d 个数字不一致，详见 run.json。",
            ),
            len(found) - _MOST_SHOWN,
        )
    return found


def _why(headline: Headline, figure: Figure, batch: Batch) -> Phrase:
    reasons = [
        batch.shortfall and Phrase("the file holds only some of the results", "文件只含部分结果"),
        "left_out" in batch.conditions and Phrase("some cases were left out", "有些用例未计入"),
        headline.why,
        figure.errors
        and Phrase(
            f"cases with an error ({figure.errors}) count as failures and stay in n",
            f"出错的用例（{figure.errors} 个）计为未通过，且仍计入 n",
        ),
        figure.unjudged
        and Phrase(
            f"rows on which the grader failed ({figure.unjudged}) are left out",
            f"评判失败的行（{figure.unjudged} 行）未计入",
        ),
    ]
    given = [reason for reason in reasons if isinstance(reason, Phrase)] or [
        Phrase("its summary is not the mean of its items", "它的汇总值不是逐条结果的平均值")
    ]
    return Phrase("; ".join(reason.en for reason in given), "；".join(reason.zh for reason in given))
