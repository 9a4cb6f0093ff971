"""Test every item for DIF, against thresholds drawn from a model that has none."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

import numpy as np

from evalcite.core.errors import InputError
from evalcite.core.fields import inline, internal, rounded
from evalcite.core.language import worded
from evalcite.features.items.dif.logistic import Regression
from evalcite.features.items.dif.mantel_haenszel import Bands, Tables
from evalcite.features.items.dif.matching import TESTS, Matching, Test, null_z
from evalcite.features.items.fit.candidates import Candidate
from evalcite.features.items.inputs import LabelledMatrix, Provenance, check_scopes
from evalcite.features.items.irt import em
from evalcite.features.items.labels import Partition
from evalcite.features.items.matrix import Array, Matrix, pass_rates, totals
from evalcite.features.items.progress import ProgressLog
from evalcite.features.items.words import BY_SCOPE, DRAWS, ON_TOTAL
from evalcite.stats.intervals import ALPHA

FEWEST_IN_GROUP = 5

Match = Literal["total", "scope"]
Threshold = Literal["item", "fwer"]
THRESHOLDS: tuple[Threshold, ...] = get_args(Threshold)

# The draws are worked in single precision, and a tie with the threshold is no flag.
_TIE = 1e-4


@dataclass(frozen=True)
class Options:
    match: Match = "total"
    bands: Bands = 3
    draws: int = 5000
    seed: int = 0
    groups: Sequence[str] = ()


@dataclass(frozen=True)
class Outcome:
    """One test of one item."""

    item: bool
    fwer: bool
    """Whether it is flagged at each of the two thresholds."""
    z: float = rounded()
    """Positive where the item favours the first group."""
    odds_ratio: float = rounded()
    thresholds: Mapping[Threshold, float] = rounded(4)
    """The 95th percentile of the item's own |z| with no DIF, and of the largest |z| of all items."""


@dataclass(frozen=True)
class ItemDif:
    scope: str | None
    mh_chi2: float | None = rounded()
    """None where no band has both groups and both results."""
    tests: Mapping[Test, Outcome] = inline()


@dataclass(frozen=True)
class Flags:
    """The items that one test flags at one threshold, and how many of them each scope has."""

    count: int
    items: Sequence[str]
    scopes: Mapping[str, int]


@dataclass(frozen=True, kw_only=True)
class Dif:
    provenance: Provenance = inline()
    groups: Mapping[str, int]
    exploratory: bool
    scores_overlap: bool
    """False when every model of one group outscores every model of the other, so that none has a match."""
    left_out: Sequence[str]
    items: Mapping[str, ItemDif]
    """Under the matching that was asked for."""
    matchings: Mapping[Match, Mapping[Test, Mapping[Threshold, Flags]]]
    """With scopes, both matchings are always run."""
    surviving: Mapping[Test, Mapping[Threshold, Sequence[str]]] | None
    """The items that are flagged under both matchings."""
    inputs: LabelledMatrix = internal()
    options: Options = internal()
    tested: Matrix = internal()
    """The two groups' results, without the items that all of them pass or fail."""
    matched: Mapping[Match, Mapping[str, ItemDif]] = internal()

    def flagged(self, test: Test, threshold: Threshold, match: Match | None = None) -> Sequence[str]:
        return self.matchings[match or self.options.match][test][threshold].items

    def flagged_by_either(self, threshold: Threshold, match: Match | None = None) -> set[str]:
        return {name for test in TESTS for name in self.flagged(test, threshold, match)}


def dif(inputs: LabelledMatrix, options: Options) -> Dif:
    if options.match == "scope" and not inputs.scopes:
        raise InputError(
            worded(
                "--match scope needs each item's scope. Give --items FILE --scope COLUMN.",
                "--match scope 需要每道题目所属的范围。请给出 --items FILE --scope COLUMN。",
            )
        )
    groups = inputs.two_groups(options.groups, FEWEST_IN_GROUP)
    first, second = (group.models for group in groups.values())
    both = inputs.matrix.with_models(np.isin(inputs.matrix.models, [*first, *second]))
    if options.bands != "exact" and options.bands > len(both.models) // 2:
        raise InputError(
            worded(
                f"{len(both.models)} models cannot fill {options.bands} bands. Give fewer --bands.",
                f"{len(both.models)} 个模型不足以分成 {options.bands} 段。请减小 --bands。",
            )
        )
    matrix = both.informative()
    partitions: dict[Match, Partition | None] = {"total": None}
    for scopes in inputs.scopes[:1]:
        check_scopes(scopes, both, matrix)
        partitions["scope"] = scopes
    in_second = np.isin(matrix.models, second)
    if not (matrix.seen[in_second].any(0) & matrix.seen[~in_second].any(0)).any():
        raise InputError(
            worded(
                "no item that tells models apart has results from both groups. Run both on the same items.",
                "能区分模型的题目中，没有一道同时有两组的结果。请让两组运行相同的题目。",
            ),
            matrix.name,
        )
    label = inputs.scopes[0].label if inputs.scopes else {}
    matched = {
        match: _matched_on(scopes, matrix, in_second, options, label) for match, scopes in partitions.items()
    }
    flags = {
        match: {test: {one: _flags(items, test, one) for one in THRESHOLDS} for test in TESTS}
        for match, items in matched.items()
    }
    surviving = {
        test: {one: sorted({*own.items} & {*flags["total"][test][one].items}) for one, own in found.items()}
        for test, found in flags.get("scope", {}).items()
    }
    provenance = inputs.provenance(
        options.seed,
        group=inputs.groups and inputs.groups.column,
        groups=list(groups),
        scope=inputs.scopes[0].column if inputs.scopes else None,
        match=options.match,
        bands=options.bands,
        draws=options.draws,
    )
    return Dif(
        provenance=provenance,
        groups={name: len(group.models) for name, group in groups.items()},
        exploratory=any(group.is_exploratory for group in groups.values()),
        scores_overlap=_scores_overlap(matrix, in_second),
        left_out=inputs.matrix.items_not_in(matrix),
        items=matched[options.match],
        matchings=flags,
        surviving=surviving or None,
        inputs=inputs,
        options=options,
        tested=matrix,
        matched=matched,
    )


def _flags(items: Mapping[str, ItemDif], test: Test, threshold: Threshold) -> Flags:
    flagged = [name for name, item in items.items() if getattr(item.tests[test], threshold)]
    counts = Counter(items[name].scope for name in flagged)
    scopes = sorted({item.scope for item in items.values() if item.scope})
    return Flags(len(flagged), flagged, {scope: counts[scope] for scope in scopes})


def _scores_overlap(matrix: Matrix, second: Array) -> bool:
    score = totals(matrix.passed, matrix.seen, pass_rates(matrix.passed, matrix.seen))
    return bool(score[second].min() <= score[~second].max() and score[~second].min() <= score[second].max())


def _matched_on(
    scopes: Partition | None, matrix: Matrix, second: Array, options: Options, label: Mapping[str, str]
) -> dict[str, ItemDif]:
    """Both tests of every item, with models matched on the item's scope, or without scopes on the total."""
    design = Candidate("", "2pl", scopes).design(matrix.items, [scopes] if scopes else [])
    chance = em.fit(design, matrix.passed, matrix.seen, tolerance=em.ROUGH).at_estimated_abilities()
    matchings = [Matching(matrix, items, second, options.bands) for items in design.members]
    tick = partial(ProgressLog(DRAWS, options.draws).advance, doing=BY_SCOPE() if scopes else ON_TOTAL())
    null = null_z(matchings, chance, options.draws, options.seed, tick)
    limits = {test: _limits(null[test]) for test in TESTS}
    found = {}
    for matching in matchings:
        tested = matching.tested(matrix.passed[matching.cells][None].astype(float))
        outcomes = {test: _outcomes(getattr(tested, test), limits[test][matching.items]) for test in TESTS}
        chi2, variance = tested.mh.chi2()[0], tested.mh.excess()[1][0]
        for n, name in enumerate(matrix.items[item] for item in matching.items):
            tests = {test: outcomes[test][n] for test in TESTS}
            found[name] = ItemDif(label.get(name), float(chi2[n]) if variance[n] > 0 else None, tests)
    return {name: found[name] for name in matrix.items}


def _limits(null: Array) -> Array:
    """A row for each item, with its own threshold and the family-wise one."""
    family = np.quantile(null.max(1), 1 - ALPHA, method="higher")
    own = np.quantile(null, 1 - ALPHA, axis=0, method="higher", overwrite_input=True)
    return np.column_stack([own, np.full_like(own, family)])


def _outcomes(test: Tables | Regression, limits: Array) -> list[Outcome]:
    rows = np.column_stack([test.z()[0], test.odds_ratio()[0], limits]).tolist()
    return [
        Outcome(abs(z) > own + _TIE, abs(z) > family + _TIE, z, ratio, {"item": own, "fwer": family})
        for z, ratio, own, family in rows
    ]
