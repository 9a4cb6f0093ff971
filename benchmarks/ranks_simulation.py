"""Check ranks and the mean over strata by seeded simulation: python benchmarks/ranks_simulation.py

Ranks: models pass or fail the same cases, whose difficulty they share to some degree. They are equal, or a
ladder of small steps. A table is covered if every model's true place is in its range, and a win among equal
models is false. The mean over strata: how often its 95% interval, and that of its paired difference, hold the
truth, at the worst of strata that differ in size and in rate. It needs the `dev` extra.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np
from harness import at_least, at_most, run
from scipy.stats import norm

from evalcite.stats.intervals import ALPHA, Cluster, mean_interval, paired_interval
from evalcite.stats.ranks import pair_alpha, ranks
from evalcite.stats.stratified import weighted

MODELS, CASES, SHARED, RATES = (2, 3, 5, 10, 30), (60, 220, 1000), (0.0, 0.8), (0.5, 0.9)
STEPS = (0.02, 1.0)
"""From one model of a ladder to the next, in standard errors of a rate."""
STRATA = ((100, 100), (5, 200), (1, 50, 50), (20, 20, 200), (5, 10, 20, 40, 80), (3,) * 12)
PASS_RATES = ((0.5, 0.5), (0.9, 0.9), (0.99, 0.99), (0.6, 0.99), (0.99, 0.5), (0.9, 0.1))
"""Of the first stratum, which is the smallest, and of the others."""
MOVES = (
    ((0.2, 0.2), (0.2, 0.2)),
    ((0.4, 0.0), (0.0, 0.0)),
    ((0.0, 0.1), (0.1, 0.0)),
    ((0.0, 0.3), (0.0, 0.3)),
)
"""Likewise, the shares of cases that are fixed and that break."""


def passes(rng: np.random.Generator, rates: np.ndarray, cases: int, shared: float, trials: int) -> np.ndarray:
    """By trial, model and case."""
    own = rng.standard_normal((trials, len(rates), cases), np.float32) * np.float32((1 - shared) ** 0.5)
    own += rng.standard_normal((trials, 1, cases), np.float32) * np.float32(shared**0.5)
    return (own < norm.ppf(rates)[:, None]).astype(np.float32)


@cache
def is_ahead(fixed: int, broke: int, cases: int, alpha: float) -> bool:
    moves = Counter({Cluster(1, 1): fixed, Cluster(-1, 1): broke, Cluster(0, 1): cases - fixed - broke})
    return fixed > broke and paired_interval(moves, alpha)[0] > 0


def wins(scores: np.ndarray, alpha: float) -> np.ndarray:
    """By trial, whether the model of the row beats that of the column."""
    cases = scores.shape[2]
    only = (scores @ (1 - scores).transpose(0, 2, 1)).astype(int)
    pairs, where = np.unique(only * (cases + 1) + only.transpose(0, 2, 1), return_inverse=True)
    decided = np.array([is_ahead(*divmod(int(pair), cases + 1), cases, alpha) for pair in pairs])
    return decided[where].reshape(only.shape)


def is_covered(won: np.ndarray) -> bool:
    """The models are in their true order."""
    found = ranks(len(won), np.argwhere(won).tolist())
    return all(best <= place <= worst for place, (best, worst) in enumerate(found, 1))


def check_ranks(rng: np.random.Generator, trials: int) -> None:
    print("Models  covered together  a false win  a false lead  a false win, uncorrected")
    worst = []
    for models in MODELS:
        alpha, covered, false = pair_alpha(models, ALPHA), [], []
        for cases, shared, rate in product(CASES, SHARED, RATES):
            if models * cases > 10_000:
                continue
            scores = passes(rng, np.full(models, rate), cases, shared, trials)
            won = wins(scores, alpha)
            errors = won.any((1, 2)), (won.sum(2) == models - 1).any(1), wins(scores, ALPHA).any((1, 2))
            false.append([each.mean() for each in errors])
            for step in STEPS:
                ladder = norm.cdf(norm.ppf(rate) - np.arange(models) * step * 1.25 / cases**0.5)
                won = wins(passes(rng, ladder, cases, shared, trials), alpha)
                covered.append(np.mean([is_covered(each) for each in won]))
        worst.append([min(covered), *np.max(false, axis=0)])
        print("{:6}{:18.3f}{:13.1%}{:14.1%}{:26.1%}".format(models, *worst[-1]))
    at_least("worst joint coverage", min(row[0] for row in worst), 0.95, ".3f")
    at_most("most false wins", max(row[1] for row in worst), ALPHA + 3 * (ALPHA / trials) ** 0.5, ".1%")


def check_strata(rng: np.random.Generator, trials: int, strata: int = 18, cases: int = 200) -> None:
    each = [passes(rng, np.full(2, 0.5), cases, 0, trials) for _ in range(strata)]
    shared, own = (
        np.any([wins(scores, alpha).any((1, 2)) for scores in each], axis=0).mean()
        for alpha in (ALPHA / (strata + 1), ALPHA)
    )
    at_most(f"a false lead in any of {strata} strata ({own:.1%} with 5% each)", shared, ALPHA, ".1%")


@cache
def bounds(tallies: tuple[tuple[int, int, int], ...], is_paired: bool) -> tuple[float, float]:
    """Each stratum's counts of the scores 1, -1 and 0."""
    strata = [
        {str(case): score for case, score in enumerate([1] * up + [-1] * down + [0] * rest)}
        for up, down, rest in tallies
    ]
    sample = weighted(strata, {})
    return (paired_interval if is_paired else mean_interval)(sample.clusters, added=sample.added)


def coverages(
    rng: np.random.Generator, trials: int, settings: Sequence[Sequence[tuple[float, float]]], is_paired: bool
) -> Iterator[tuple[float, float]]:
    """For each setting, ours and that of the normal interval from the strata's own variances."""
    for sizes, (first, other) in product(STRATA, settings):
        shares = [first, *[other] * (len(sizes) - 1)]
        truth = np.mean([up - down for up, down in shares])
        drawn = [
            rng.multinomial(n, [*own, 1 - sum(own)], trials) for n, own in zip(sizes, shares, strict=True)
        ]
        tallies = np.stack(drawn, axis=1)
        low, high = np.transpose([bounds(tuple(map(tuple, each)), is_paired) for each in tallies.tolist()])
        means, squares = ((tallies[..., 0] + sign * tallies[..., 1]) / sizes for sign in (-1, 1))
        error = np.sqrt(((squares - means**2) / sizes).sum(1)) / len(sizes)
        yield np.mean((low <= truth) & (truth <= high)), np.mean(abs(means.mean(1) - truth) <= 1.96 * error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--trials", type=int, default=2000)
    trials, rng = parser.parse_args().trials, np.random.default_rng(0)
    check_ranks(rng, trials)
    check_strata(rng, trials)
    single = [[(rate, 0.0) for rate in rates] for rates in PASS_RATES]
    for name, settings in (("the mean over strata", single), ("its paired difference", MOVES)):
        ours, normal = np.min(list(coverages(rng, trials, settings, settings is MOVES)), axis=0)
        at_least(f"worst coverage of {name} (normal interval: {normal:.3f})", ours, 0.935, ".3f")


if __name__ == "__main__":
    run(main)
