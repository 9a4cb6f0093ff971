import csv
from math import hypot

import numpy as np
import pytest
from scipy import stats

from evalcite.stats.intervals import Cluster, mean_interval
from evalcite.stats.quantiles import Quantile, difference, quantile


def alone(values):
    return [[[value]] for value in values]


def test_llmperfs_p95(reference):
    with (reference / "llmperf/anyscale_70b.csv").open() as file:
        times = [float(row["latency"]) for row in csv.DictReader(file)]
    assert quantile(alone(times), 0.95) == pytest.approx((3.1632, 2.9865, 3.6761), abs=5e-5)


@pytest.mark.parametrize(("q", "fewest"), [(0.95, 72), (0.99, 368)])
def test_an_upper_bound_needs_enough_cases(q, fewest):
    assert quantile(alone(range(fewest - 1)), q).high is None
    assert quantile(alone(range(fewest)), q).high == fewest - 1


@pytest.mark.parametrize("n", [80, 100, 220, 1000])
def test_lone_cases_get_the_order_statistics_of_the_binomial(n):
    low, high = stats.binom.ppf([0.025, 0.975], n, 0.95)
    nearest = np.quantile(range(1, n + 1), 0.95, method="inverted_cdf")
    assert quantile(alone(range(1, n + 1)), 0.95) == (nearest, low, high + 1)


def test_repeats_and_groups_give_what_a_search_of_every_value_does():
    times = np.random.default_rng(0).lognormal(size=(90, 2, 3)).round(1)
    seen = np.unique(times).tolist()
    shares = ((times <= x).mean(axis=2).sum(axis=1).tolist() for x in seen)
    bounds = [mean_interval([Cluster(total, 2) for total in own]) for own in shares]
    low, high = (next(x for x, each in zip(seen, bounds, strict=True) if each[end] >= 0.95) for end in (1, 0))
    assert quantile(times.tolist(), 0.95) == (np.quantile(times, 0.95, method="inverted_cdf"), low, high)


def test_repeats_are_not_more_cases():
    assert quantile([[[case, case + 0.5]] for case in range(60)], 0.95).high is None


def test_a_difference_takes_the_bound_of_each_side_that_works_against_it():
    base, head = Quantile(3, 2, 7), Quantile(10, 7, 12)
    assert difference(base, head) == pytest.approx((7 - hypot(3, 4), 7 + hypot(2, 1)))
    assert difference(base, head._replace(high=None)) is None
