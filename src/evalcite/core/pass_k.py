"""`pass@K`, that one of K tries passes, and `pass^K`, that all of them do, from the repeats of `pass`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import comb

from evalcite.core.run import PASS, Row, stored_score

_NAME = re.compile(rf"{PASS}[@^]([1-9][0-9]{{0,4}})")


def tries(metric: str) -> int:
    """The K of such a metric, and 0 for any other."""
    return int(found[1]) if (found := _NAME.fullmatch(metric)) else 0


def estimate(metric: str, passed: int, repeats: int) -> float:
    """Among all ways to choose K of a case's repeats, the share that the metric counts as a success."""
    k = tries(metric)
    if "^" in metric:
        return comb(passed, k) / comb(repeats, k)
    return 1 - comb(repeats - passed, k) / comb(repeats, k)


def scored(rows: Sequence[Row], metrics: Iterable[str]) -> Sequence[Row]:
    """The rows with their case's score on each such metric, taken within their own replicate.

    With fewer than K verdicts a case has no score, and is unjudged if the grader failed on it.
    """
    for metric in filter(tries, metrics):
        verdicts = verdicts_by_case(rows)
        rows = [_with_score(row, metric, verdicts.get((row.case, row.replicate), [])) for row in rows]
    return rows


def verdicts_by_case(rows: Iterable[Row]) -> dict[tuple[str, str], list[Row]]:
    """The rows to which `pass` applies, by case and replicate."""
    found: dict[tuple[str, str], list[Row]] = {}
    for row in rows:
        if PASS in row.metrics:
            found.setdefault((row.case, row.replicate), []).append(row)
    return found


def _with_score(row: Row, metric: str, repeats: Sequence[Row]) -> Row:
    if PASS not in row.metrics:
        return row
    judged = [each.scores[PASS] for each in repeats if PASS in each.scores]
    if len(judged) >= tries(metric):
        score = stored_score(estimate(metric, judged.count(1), len(judged)))
    elif len(judged) < len(repeats):
        return replace(row, unjudged=(*row.unjudged, metric))
    elif all(each.error for each in repeats):
        score = 0.0
    else:
        return row
    return replace(row, scores={**row.scores, metric: score})
