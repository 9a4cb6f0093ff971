"""Fit every candidate on the same splits, and judge them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from evalcite.core.errors import InputError
from evalcite.core.fields import inline, internal, rounded
from evalcite.core.language import worded
from evalcite.features.items.estimate import Estimate
from evalcite.features.items.fit import heldout, pools, verdict
from evalcite.features.items.fit.candidates import candidates
from evalcite.features.items.fit.fitted import FEWEST_MODELS, Fitted, Fitter
from evalcite.features.items.fit.pools import Pools
from evalcite.features.items.fit.verdict import Verdict
from evalcite.features.items.inputs import LabelledMatrix, Provenance, check_scopes
from evalcite.features.items.matrix import SETTLED_MODELS, smoothed_rates
from evalcite.features.items.progress import ProgressLog
from evalcite.features.items.words import FITS


@dataclass(frozen=True)
class Options:
    only: Sequence[str] = ()
    prior: bool = True
    splits: int = heldout.FOLDS
    restarts: int = 2
    seed: int = 0
    groups: Sequence[str] = ()
    """The two pools to compare, where the models have more."""


@dataclass(frozen=True, kw_only=True)
class Baseline:
    """Predicting each cell from its item's mean."""

    heldout_logloss: float | None = rounded()
    perplexity_ratio: Estimate | None


@dataclass(frozen=True, kw_only=True)
class Fits:
    provenance: Provenance = inline()
    exploratory: bool
    left_out: Sequence[str]
    """The items that everyone passes or fails."""
    baseline: Baseline
    models: Mapping[str, Fitted]
    prefers: Mapping[str, str | None]
    by: Pools | None
    verdict: Verdict
    inputs: LabelledMatrix = internal()

    @property
    def sound(self) -> list[Fitted]:
        """The fits that may be ranked."""
        return [model for model in self.models.values() if not model.failed]


def fit(inputs: LabelledMatrix, options: Options) -> Fits:
    inputs.matrix.require_models(FEWEST_MODELS, worded("an item response model", "项目反应模型"))
    matrix = inputs.matrix.informative()
    inputs.matrix.require_distinct(FEWEST_MODELS)
    for scopes in inputs.scopes:
        check_scopes(scopes, inputs.matrix, matrix)
    chosen = candidates(inputs.scopes, options.only)
    if options.groups and not inputs.groups:
        raise InputError(
            worded(
                "--groups picks two pools of models. Name the column that holds them with --by.",
                "--groups 用于选出两批模型。请用 --by 指定它们所在的列。",
            )
        )
    divided = pools.divide(inputs, options.groups, chosen) if inputs.groups else None

    held_out = heldout.splits(matrix.seen, options.splits, np.random.default_rng([options.seed, 0]))
    progress = ProgressLog(FITS, len(chosen) * (1 + options.restarts + options.splits))
    fitter = Fitter(matrix, held_out, options.restarts, options.seed, progress)
    models = [fitter.fit(one, one.design(matrix.items, inputs.scopes, options.prior)) for one in chosen]
    loss = heldout.loss(matrix, held_out, partial(smoothed_rates, matrix.passed))

    models = [verdict.checked(model, models) for model in models]
    sound = [model for model in models if not model.failed]
    best, decided = verdict.best(sound), verdict.decide(sound)
    basis = next((one for one in chosen if one.name == decided.model), None)
    provenance = inputs.provenance(
        options.seed,
        scopes=[scopes.column for scopes in inputs.scopes],
        only=list(options.only),
        prior=options.prior,
        splits=options.splits,
        restarts=options.restarts,
        by=inputs.groups and inputs.groups.column,
        groups=list(options.groups),
    )
    return Fits(
        provenance=provenance,
        exploratory=inputs.matrix.is_exploratory or len(matrix.models) < SETTLED_MODELS,
        left_out=inputs.matrix.items_not_in(matrix),
        baseline=Baseline(
            heldout_logloss=loss.mean if loss else None, perplexity_ratio=verdict.ratio(loss, best)
        ),
        models={one.name: replace(one, perplexity_ratio=verdict.ratio(one.loss, best)) for one in models},
        prefers=verdict.preferences(sound),
        by=pools.compare(inputs, divided, basis, options.prior) if divided and basis else None,
        verdict=decided,
        inputs=inputs,
    )
