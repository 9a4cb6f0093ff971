"""Hold a run's recomputed figures against those that its source gives."""

import logging
import math
from typing import Any

from evalcite.core.figure import Figure, measure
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
        found.append({"metric": headline.metric, "stratum": headline.stratum, "value": theirs, "why": why})
        if len(found) <= _MOST_SHOWN:
            subject = " ".join(filter(None, [run.record.labels.track, headline.stratum, headline.metric]))
            message = "%s: the source gives %.4g, and its items give %.4g (%+.4g, n = %d): %s."
            log.warning(message, subject, theirs, figure.value, figure.value - theirs, figure.n, why)
    if len(found) > _MOST_SHOWN:
        log.warning("%d more of the source's figures differ. run.json lists them.", len(found) - _MOST_SHOWN)
    return found


def _why(headline: Headline, figure: Figure, batch: Batch) -> str:
    reasons = [
        batch.shortfall and "the file holds only some of the results",
        "left_out" in batch.conditions and "some cases were left out",
        headline.why,
        figure.errors and f"cases with an error ({figure.errors}) count as failures and stay in n",
        figure.unjudged and f"rows on which the grader failed ({figure.unjudged}) are left out",
    ]
    return "; ".join(map(str, filter(None, reasons))) or "its summary is not the mean of its items"
