import pytest

from evalcite.core.aggregators import ratio
from evalcite.core.change import change
from evalcite.core.figure import measure
from evalcite.core.run import Row
from evalcite.core.scale import Scale
from evalcite.output import figures

COST = Scale(None, "lower", aggregator="ratio")


def rows(pairs, **fields):
    return [Row(f"c{index:03}", ratio.scores("cost", *pair), **fields) for index, pair in enumerate(pairs)]


def test_cost_per_success_has_an_approximate_interval():
    figure = measure(rows([(1, 1)] * 30 + [(3, 0)] * 10), "cost", COST)
    assert (figure.value, figure.low, figure.high) == pytest.approx((2, 1.3315, 3.0647), abs=5e-5)
    assert figures.labelled_interval(figure, COST) == "95% CI 1.332–3.065, approximate"


@pytest.mark.parametrize(
    ("pairs", "why"),
    [
        ([(1, 1)] * 19, "few_clusters"),
        ([(1, 1)] * 9 + [(1, 0)] * 30, "few_denominators"),
        ([(1, 1)] + [(0, 1)] * 30, "few_numerators"),
    ],
)
def test_too_little_gives_no_interval_and_no_verdict(pairs, why):
    figure = measure(rows(pairs), "cost", COST)
    moved = change(rows(pairs), rows([(10 * a, b) for a, b in pairs]), "cost", COST)
    assert (figure.low, figure.no_interval) == (None, why)
    assert (moved.low, moved.no_interval, moved.verdict) == (None, why, "inconclusive")


def test_a_group_is_one_cluster():
    assert measure(rows([(1, 1)] * 40, group="one"), "cost", COST).no_interval == "few_clusters"


def test_a_ratio_over_nothing_is_no_figure():
    assert measure(rows([(1, 0)] * 40), "cost", COST) is None


def test_a_tenfold_cost_is_a_regression():
    costs = [(1 + index % 5, 1) for index in range(40)]
    moved = change(rows(costs), rows([(10 * a, b) for a, b in costs]), "cost", COST)
    assert (moved.delta, moved.verdict) == (27, "regressed")
    assert figures.delta(moved, COST).endswith(", approximate]")
    assert change(rows(costs), rows(costs), "cost", COST).verdict == "unchanged"
