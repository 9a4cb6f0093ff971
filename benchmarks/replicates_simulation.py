"""Check the intervals for replicates by seeded simulation: python benchmarks/replicates_simulation.py

Every copy is of one configuration. A case has its own difficulty, and a copy its own shift in log odds on all
cases. Each trial draws new cases and new copies. It needs the `dev` extra.
"""

import argparse
from collections import Counter
from itertools import product

import numpy as np
from harness import at_least, at_most, run
from scipy.special import expit

from evalcite.core.aggregators.base import Aggregate, Delta
from evalcite.core.replicates import wider_change, wider_figure
from evalcite.core.scale import Scale
from evalcite.stats.intervals import ALPHA, Cluster, mean_interval, paired_interval
from evalcite.stats.replicates import Spread

SIZES = (60, 220, 2000)
SHIFTS = (0.0, 0.1, 0.3, 0.6)
"""The standard deviation of a copy's shift. 0.3 moves its pass rate by about four points."""
COPIES = ((2, 2), (3, 3), (5, 5), (1, 3))
EASE, DIFFICULTY = 1.5, 1.5
COLUMNS = ("one run covers", "over cases alone", "called different", "over cases alone")


def true_rate(shift: float) -> float:
    points, weights = np.polynomial.hermite_e.hermegauss(60)
    return weights @ expit(EASE + np.hypot(DIFFICULTY, shift) * points) / weights.sum()


def side(rng: np.random.Generator, ease: np.ndarray, shift: float, copies: int) -> tuple[np.ndarray, list]:
    """For each trial, each case's passes, and the spread of the copies."""
    shifts = rng.normal(0, shift, (len(ease), copies, 1)).astype(np.float32)
    passed = rng.random((len(ease), copies, ease.shape[1]), np.float32) < expit(ease[:, None] + shifts)
    if copies == 1:
        return passed[:, 0].astype(int), [None] * len(ease)
    spreads = passed.mean(axis=2).std(axis=1, ddof=1).tolist()
    return passed.sum(axis=1), [Spread(s, copies) for s in spreads]


def clusters(counts: np.ndarray, whole: int) -> Counter[Cluster]:
    """Of the scores `counts / whole`, which lie in [-1, 1]."""
    tally = enumerate(np.bincount(counts + whole).tolist(), -whole)
    return Counter({Cluster(count / whole, 1): times for count, times in tally if times})


def rates(rng: np.random.Generator, n: int, shift: float, copies: tuple[int, int], trials: int) -> np.ndarray:
    ease, truth = rng.normal(EASE, DIFFICULTY, (trials, n)).astype(np.float32), true_rate(shift)
    (base, before), (head, after) = (side(rng, ease, shift, count) for count in copies)
    moves, values, found = head * copies[0] - base * copies[1], head.mean(axis=1) / copies[1], []
    for trial, value in enumerate(values.tolist()):
        figure = Aggregate(value, *mean_interval(clusters(head[trial], copies[1])))
        delta = Delta(0, *paired_interval(clusters(moves[trial], copies[0] * copies[1])))
        figures = wider_figure(figure, after[trial], Scale(), ALPHA), figure
        deltas = wider_change(delta, before[trial], after[trial], Scale(), ALPHA), delta
        covers = [each.low <= truth <= each.high for each in figures]
        found.append([*covers, *(not each.low <= 0 <= each.high for each in deltas)])
    return np.mean(found, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000, help="for each setting")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng, worst = np.random.default_rng(options.seed), {}
    print("At the worst n and shift", *(f"{name:>17}" for name in COLUMNS), " least coverage at")
    for copies in COPIES:
        settings = list(product(SIZES, SHIFTS))
        found = np.array([rates(rng, n, shift, copies, options.trials) for n, shift in settings])
        worst[copies] = [*found[:, :2].min(axis=0), *found[:, 2:].max(axis=0)]
        cells = (f"{value:17.3f}" for value in worst[copies])
        where = " n = {}, shift {}".format(*settings[found[:, 0].argmin()])
        print("{} copies against {}      ".format(*copies), *cells, where, flush=True)
    print(f"\n{options.trials} trials for each setting, seed {options.seed}")
    allowed = 3 * np.sqrt(ALPHA * (1 - ALPHA) / options.trials)
    least = min(each[0] for each in worst.values())
    at_least("lowest coverage of one run (95% less sampling error)", least, 1 - ALPHA - allowed, ".3f")
    at_most("most often called different", max(each[2] for each in worst.values()), ALPHA, ".2%")


if __name__ == "__main__":
    run(main)
