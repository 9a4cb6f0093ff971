"""Classical item statistics: difficulty, discrimination, reliability, and what to do about each item."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from math import comb
from typing import Literal, get_args

import numpy as np

from evalcite.core.fields import inline, internal
from evalcite.core.language import worded
from evalcite.features.items.estimate import Estimate, fisher_interval
from evalcite.features.items.inputs import LabelledMatrix, Provenance
from evalcite.features.items.matrix import Array, Matrix, pass_rates
from evalcite.stats import beta
from evalcite.stats.intervals import ALPHA, Cluster, mean_interval

FEWEST_MODELS = 3

Finding = Literal["inverted", "all_fail", "negative", "all_pass"]
FINDINGS: tuple[Finding, ...] = get_args(Finding)


@dataclass(frozen=True)
class ItemStats:
    scope: str | None
    n: int
    passed: int
    pass_rate: Estimate
    discrimination: Estimate | None
    """The correlation of a pass with the score on the other items. None where either never varies."""
    finding: Finding | None
    """`inverted` is a negative discrimination whose interval excludes 0."""


@dataclass(frozen=True)
class ScopeStats:
    items: int
    reliability: Estimate | None
    """Cronbach's alpha. None where there is one item, or every model has the same score."""


@dataclass(frozen=True, kw_only=True)
class Stats:
    provenance: Provenance = inline()
    exploratory: bool
    reliability: Estimate | None
    scopes: Mapping[str, ScopeStats]
    items: Mapping[str, ItemStats]
    findings: Mapping[Finding, list[str]]
    """The items with each finding, the most negative first."""
    review: list[str]
    retire: list[str]
    matrix: Matrix = internal()


def stats(inputs: LabelledMatrix) -> Stats:
    matrix = inputs.matrix
    matrix.require_models(FEWEST_MODELS, worded("comparing items", "比较题目"))
    scope = inputs.scopes[0].label if inputs.scopes else {}
    counts = zip(matrix.seen.sum(0).tolist(), matrix.passed.sum(0).tolist(), strict=True)
    items = {
        name: _item(scope.get(name), n, passed, r)
        for name, (n, passed), r in zip(matrix.items, counts, _item_rest_correlations(matrix), strict=True)
    }
    labels = np.array([scope.get(name, "") for name in matrix.items])
    parts = {name: matrix.with_items(labels == name) for name in sorted(set(scope.values()))}
    ranked = sorted(items, key=lambda name: found.value if (found := items[name].discrimination) else 0)
    findings = {finding: [name for name in ranked if items[name].finding == finding] for finding in FINDINGS}
    return Stats(
        provenance=inputs.provenance(scope=inputs.scopes[0].column if inputs.scopes else None),
        exploratory=matrix.is_exploratory,
        reliability=_reliability(matrix),
        scopes={name: ScopeStats(len(part.items), _reliability(part)) for name, part in parts.items()},
        items=items,
        findings=findings,
        review=findings["inverted"] + findings["all_fail"] + findings["negative"],
        retire=findings["all_pass"],
        matrix=matrix,
    )


def _item(scope: str | None, n: int, passed: int, r: float | None) -> ItemStats:
    discrimination = None if r is None else _discrimination(r, passed, n)
    finding: Finding | None = None
    if n >= FEWEST_MODELS and passed in (0, n):
        finding = "all_pass" if passed else "all_fail"
    elif discrimination and discrimination.value < -1e-9:
        finding = "inverted" if discrimination.high < 0 else "negative"
    return ItemStats(scope, n, passed, _rate(passed, n), discrimination, finding)


def _discrimination(r: float, passed: int, n: int) -> Estimate:
    """Fisher's interval, stretched to 0 where the models are so few that any pattern could be chance."""
    found = fisher_interval(r, n)
    if comb(n, passed) < 2 / ALPHA:
        return Estimate(r, min(found.low, 0), max(found.high, 0))
    return found


@cache
def _rate(passed: int, n: int) -> Estimate:
    return Estimate(passed / n, *mean_interval([Cluster(1, 1)] * passed + [Cluster(0, 1)] * (n - passed)))


def _item_rest_correlations(matrix: Matrix) -> list[float | None]:
    """Each item's correlation with the score on the other items.

    That score is taken about each item's pass rate, so that skipping hard items earns nothing.
    """
    seen = matrix.seen
    own = (matrix.passed - pass_rates(matrix.passed, seen)) * seen
    rest = (own.sum(1, keepdims=True) - own) / np.maximum(seen.sum(1, keepdims=True) - 1, 1) * seen
    rest = (rest - rest.sum(0) / seen.sum(0)) * seen
    spread = np.sqrt((own**2).sum(0) * (rest**2).sum(0))
    return [
        float(np.clip(product / size, -1, 1)) if size > 1e-9 and n >= FEWEST_MODELS else None
        for product, size, n in zip((own * rest).sum(0), spread, seen.sum(0), strict=True)
    ]


def _reliability(matrix: Matrix) -> Estimate | None:
    """Cronbach's alpha by Hoyt's analysis of variance, which allows gaps, with Feldt's interval."""
    matrix = matrix.without_absent_models()
    between_df = len(matrix.models) - 1
    within_df = int(matrix.seen.sum()) - len(matrix.items) - between_df
    between, within = _sums_of_squares(matrix.passed, matrix.seen)
    if min(between_df, within_df) < 1 or between < 1e-9:
        return None
    noise = (within / within_df) / (between / between_df)
    low, high = (1 - noise * _f_quantile(p, between_df, within_df) for p in (1 - ALPHA / 2, ALPHA / 2))
    return Estimate(1 - noise, low, high)


def _sums_of_squares(passed: Array, seen: Array) -> tuple[float, float]:
    """The sum of squares between models, after allowing for the items' difficulty, and the residual one."""
    residual = (passed - pass_rates(passed, seen)) * seen
    total = float(np.sum(residual**2))
    for _ in range(1 if seen.all() else 50):
        for axis in (1, 0):
            residual -= residual.sum(axis, keepdims=True) / seen.sum(axis, keepdims=True) * seen
    within = float(np.sum(residual**2))
    return total - within, within


def _f_quantile(p: float, numerator: int, denominator: int) -> float:
    share = beta.quantile(p, numerator / 2, denominator / 2)
    return denominator * share / (numerator * max(1 - share, 1e-12))
