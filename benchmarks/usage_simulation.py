"""Check the intervals on speed and cost by seeded simulation: python benchmarks/usage_simulation.py

Amounts are log-normal. Half of the variance of their logarithm is shared by a case's repeats, by a group's
cases and by the two runs of a pair. For p95 the head is 20% slower. It needs the `dev` extra.
"""

import argparse
from itertools import product
from statistics import NormalDist

import numpy as np
from harness import at_least, run

from evalcite.core.change import change
from evalcite.core.figure import measure
from evalcite.core.run import Row
from evalcite.core.usage import AMOUNT
from evalcite.stats import quantiles
from evalcite.stats.intervals import ALPHA

DESIGNS = (  # Clusters, cases in each, repeats.
    *((n, 1, 1) for n in (20, 60, 72, 120, 220, 1000)),
    *((n, 1, 3) for n in (72, 150)),
    (80, 3, 1),
)
SIZES, SIGMAS = (20, 60, 220), (0.5, 1.0, 2.0)
OF_THE_MEAN = (
    "covers",
    "tenfold rise covered",
    "no change called one",
    "same calls x10 seen",
    "new calls x10 seen",
)
SHARE, SLOWER = 0.95, 1.2
TRUE_P95 = np.exp(NormalDist().inv_cdf(SHARE))


def p95_coverage(rng: np.random.Generator, design: tuple[int, int, int], trials: int) -> list[float]:
    """Of one run's interval, and of the paired one. A bound that is not given cannot miss."""
    found = []
    for _ in range(trials):
        logs = (rng.normal(size=(design[0], 1, 1)) + rng.normal(size=(2, *design))) / np.sqrt(2)
        times = np.exp(logs[0]), SLOWER * np.exp(logs[1])
        base, head = (quantiles.quantile(side.tolist(), SHARE) for side in times)
        low, high = quantiles.difference(base, head) or (np.nan, np.nan)
        paired = np.nan if np.isnan(low) else low <= (SLOWER - 1) * TRUE_P95 <= high
        found.append([base.low <= TRUE_P95 <= (base.high or np.inf), paired])
    return np.mean(found, axis=0).tolist()


def mean_rates(rng: np.random.Generator, n: int, sigma: float, trials: int) -> list[float]:
    """How often each of `OF_THE_MEAN` holds."""
    found, truth = [], np.exp(sigma**2 / 2)
    for _ in range(trials):
        first, second = np.exp(sigma * (rng.normal(size=n) + rng.normal(size=(2, n))) / np.sqrt(2))
        base, again, dearer, scaled = map(rows, (first, second, 10 * second, 10 * first))
        figure = measure(base, "cost", AMOUNT)
        same, other, tenfold = (change(base, head, "cost", AMOUNT) for head in (again, dearer, scaled))
        covers = figure.low <= truth <= figure.high, other.low <= 9 * truth <= other.high
        is_seen = (moved.verdict == "regressed" for moved in (tenfold, other))
        found.append([*covers, same.verdict != "inconclusive", *is_seen])
    return np.mean(found, axis=0).tolist()


def rows(costs: np.ndarray) -> list[Row]:
    return [Row(str(case), {"cost": cost}) for case, cost in enumerate(costs.tolist())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="for each setting")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, trials, coverage = np.random.default_rng(options.seed), options.trials, []
    print("Coverage of p95\nclusters  cases  repeats  one run  paired")
    for design in DESIGNS:
        coverage.append(p95_coverage(rng, design, trials))
        print("{:8}  {:5}  {:7}  {:7.3f}  {:6.3f}".format(*design, *coverage[-1]), flush=True)
    print("\nThe mean\nsigma      n", *OF_THE_MEAN, sep="  ")
    for sigma, n in product(SIGMAS, SIZES):
        rates = zip(OF_THE_MEAN, mean_rates(rng, n, sigma, trials), strict=True)
        print(f"{sigma:5}  {n:5}", *(f"{rate:{len(name)}.3f}" for name, rate in rates), sep="  ", flush=True)
    print(f"\n{trials} trials for each setting, seed {options.seed}")
    allowed = 3 * np.sqrt(ALPHA * (1 - ALPHA) / trials)
    at_least(
        "lowest coverage of p95 (95% less sampling error)", np.nanmin(coverage), 1 - ALPHA - allowed, ".3f"
    )


if __name__ == "__main__":
    run(main)
