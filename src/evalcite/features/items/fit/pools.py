"""Fit one model to two pools of models apart, to see how the correlations moved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from evalcite.core.errors import InputError
from evalcite.core.language import worded
from evalcite.features.items.estimate import Estimate
from evalcite.features.items.fit.candidates import Candidate
from evalcite.features.items.fit.fitted import FEWEST_MODELS, named_correlations
from evalcite.features.items.inputs import LabelledMatrix, check_scopes
from evalcite.features.items.irt import em
from evalcite.features.items.matrix import Matrix


@dataclass(frozen=True)
class Shift:
    """One correlation in each pool, and the second pool's minus the first's."""

    scopes: tuple[str, str]
    pools: Mapping[str, Estimate]
    change: Estimate


@dataclass(frozen=True)
class Pools:
    column: str
    model: str
    pools: Mapping[str, int]
    """How many models each has."""
    converged: bool
    correlations: Sequence[Shift]


def divide(
    inputs: LabelledMatrix, chosen: Sequence[str], candidates: Sequence[Candidate]
) -> dict[str, Matrix]:
    """The two pools, checked before any time is spent on fitting."""
    if not any(candidate.scopes for candidate in candidates):
        raise InputError(
            worded(
                "--by compares correlations between scopes, so it needs a model with a factor per scope. "
                "Give --items FILE --scope COLUMN, and allow such a model in --only.",
                "--by 比较的是范围之间的相关性，因此需要每个范围一个因子的模型。"
                "请给出 --items FILE --scope COLUMN，并在 --only 中允许这样的模型。",
            )
        )
    pools = {}
    for name, pool in inputs.two_groups(chosen, FEWEST_MODELS).items():
        pools[name] = pool.informative()
        for scopes in inputs.scopes:
            check_scopes(
                scopes,
                pool,
                pools[name],
                worded(f" among the `{name}` models", f"（在 `{name}` 组的模型中）"),
            )
    return pools


def compare(inputs: LabelledMatrix, pools: Mapping[str, Matrix], candidate: Candidate, prior: bool) -> Pools:
    assert inputs.groups
    fits = [
        em.fit(candidate.design(pool.items, inputs.scopes, prior), pool.passed, pool.seen)
        for pool in pools.values()
    ]
    shifts = [
        Shift(first.scopes, dict(zip(pools, (first.r, second.r), strict=True)), second.r.minus(first.r))
        for first, second in zip(*(named_correlations(candidate, fit) for fit in fits), strict=True)
    ]
    sizes = {name: len(pool.models) for name, pool in pools.items()}
    return Pools(inputs.groups.column, candidate.name, sizes, all(fit.converged for fit in fits), shifts)
