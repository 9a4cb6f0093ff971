import random
from dataclasses import replace

import pytest
from sklearn.metrics import f1_score, roc_auc_score

from evalcite.core.aggregators.classes import AUC, MACRO_F1
from evalcite.core.aggregators.own import OWN
from evalcite.core.cases import Cases
from evalcite.core.change import change
from evalcite.core.errors import InputError
from evalcite.core.figure import measure
from evalcite.core.formula import Formula
from evalcite.core.run import Row
from evalcite.core.scale import Scale
from evalcite.scoring.metrics.corpus import SCALES

BY_NAME = {"macro_f1": MACRO_F1, "auc": AUC}


def rows(metric, pairs, group_size=0):
    return [
        Row(
            f"c{at:03}",
            BY_NAME[metric].scores(metric, *pair),
            group=f"g{at // group_size}" if group_size else "",
        )
        for at, pair in enumerate(pairs)
    ]


def figure(metric, pairs, **options):
    return measure(rows(metric, pairs, **options), metric, SCALES[metric])


def own(formula, statistics, bounds=None):
    scale = Scale(bounds, aggregator="formula", formula=formula)
    counted = [Row(f"c{at:03}", OWN.scores("m", scale, each)) for at, each in enumerate(statistics)]
    return measure(counted, "m", scale)


def test_the_worked_example_of_macro_f1():
    settled = [(0, 0)] * 42 + [(0, 1)] * 3 + [(1, 1)] * 11 + [(1, 0)]
    before, after = settled + [(1, 0)] * 3, settled + [(1, 1)] * 3
    found = figure("macro_f1", before)
    assert (found.value, found.low, found.high) == pytest.approx((0.8408, 0.6814, 0.9368), abs=5e-5)
    moved = change(rows("macro_f1", before), rows("macro_f1", after), "macro_f1", SCALES["macro_f1"])
    assert (moved.delta, moved.low, moved.high) == pytest.approx((0.0739, -0.0497, 0.1884), abs=5e-5)


@pytest.mark.parametrize("seed", range(10))
def test_macro_f1_and_auc_equal_scikit_learns(seed):
    draw = random.Random(seed)
    labelled = [(draw.randrange(4), draw.randrange(3 + seed % 3)) for _ in range(12 + 20 * seed)]
    expected = f1_score(*zip(*labelled, strict=True), average="macro")
    assert figure("macro_f1", labelled).value == pytest.approx(expected, abs=1e-12)
    scored = [(at % 3 == 0, round(draw.gauss(at % 3 == 0, 1), seed % 3)) for at in range(12 + 20 * seed)]
    assert figure("auc", scored).value == pytest.approx(roc_auc_score(*zip(*scored, strict=True)), abs=1e-12)


@pytest.mark.parametrize("metric", BY_NAME)
def test_leaving_a_group_out_equals_working_the_figure_out_without_it(metric):
    draw, aggregator = random.Random(1), BY_NAME[metric]
    pairs = [(draw.randrange(2), draw.choice([0, 1, 1, None])) for _ in range(90)]
    by_case = list(aggregator.by_case(Cases(rows(metric, pairs)), metric, SCALES[metric]).values())
    found = aggregator.estimate([by_case[at : at + 3] for at in range(0, 90, 3)], SCALES[metric])
    expected = [figure(metric, pairs[:at] + pairs[at + 3 :]).value for at in range(0, 90, 3)]
    assert found.without == pytest.approx(expected)


@pytest.mark.parametrize(
    ("metric", "pairs", "group_size", "why"),
    [
        ("macro_f1", [(0, 0), (1, 1)] * 9, 0, "few_clusters"),
        ("macro_f1", [(0, 0)] * 40 + [(1, 1)] * 4, 0, "small_class"),
        ("macro_f1", [(0, 0), (1, 1)] * 20 + [(0, 2)], 0, "unwanted_class"),
        ("macro_f1", [(1, 1)] * 6 + [(0, 0)] * 120, 6, "one_cluster"),
        ("auc", [(0, 0.1)] * 40 + [(1, 0.9)] * 5, 0, "small_side"),
        ("auc", [(1, 0.9)] * 6 + [(0, 0.1)] * 120, 6, "one_cluster"),
    ],
)
def test_where_no_interval_is_allowed_the_figure_says_why(metric, pairs, group_size, why):
    found = figure(metric, pairs, group_size=group_size)
    assert (found.low, found.high, found.no_interval) == (None, None, why)
    assert found.evidence != "solid"


def test_a_perfect_auc_is_as_sure_as_that_many_passes():
    found = figure("auc", [(0, 0.1)] * 90 + [(1, 0.9)] * 10)
    assert (found.value, found.low, found.high) == pytest.approx((1, 0.025**0.1, 1))


def test_a_case_without_a_prediction_loses_every_pair():
    assert figure("auc", [(0, 0.1), (0, None), (1, 0.9), (1, None)]).value == 0.25
    assert figure("auc", [(1, 0.9)] * 30) is None


def test_repeats_add_no_evidence():
    once = rows("macro_f1", [(0, 0), (1, 1), (1, 0)] * 10)
    thrice = [replace(row, repeat=repeat) for row in once for repeat in range(3)]
    one, other = (measure(each, "macro_f1", SCALES["macro_f1"]) for each in (once, thrice))
    assert (other.value, other.low, other.high, other.n) == pytest.approx((one.value, one.low, one.high, 30))


def test_replicates_are_ranked_apart():
    copies = {"a": [(0, 0.1), (1, 0.2)] * 15, "b": [(0, 0.8), (1, 0.9)] * 15}
    both = [replace(row, replicate=name) for name, pairs in copies.items() for row in rows("auc", pairs)]
    assert measure(both, "auc", SCALES["auc"]).value == 1


def test_a_formula_rests_on_the_cases_that_add_to_it():
    quiet, alarm = {"tp": 0, "fp": 0}, {"tp": 1, "fp": 0}
    assert own("tp / (tp + fp)", [quiet] * 500 + [alarm] * 3, (0, 1)).no_interval == "few_counted"
    found = own("tp / (tp + fp)", [quiet] * 500 + [alarm] * 25, (0, 1))
    assert (found.low, found.approximate) == (pytest.approx(0.025**0.04), True)
    assert own("tp / (tp + fp)", [quiet] * 30, (0, 1)) is None


def test_a_formula_rests_on_its_smallest_divisor():
    assert Formula("(tp*tn - fp*fn) / sqrt((tp + fp) * (tn + fn)) / 2").divisors == [[0, 2], [1, 3]]
    positive, negative = {"tp": 1, "p": 1, "tn": 0, "n": 0}, {"tp": 0, "p": 0, "tn": 1, "n": 1}
    balanced = own("(tp/p + tn/n) / 2", [positive] * 25 + [negative] * 500, (0, 1))
    assert balanced.low == pytest.approx(0.025**0.04)


def test_without_a_range_only_a_plain_ratio_has_an_interval():
    costs = [{"a": 1, "b": 1}] * 30 + [{"a": 3, "b": 0}] * 10
    assert own("a / b", costs).high == pytest.approx(3.0647, abs=5e-5)
    assert own("sqrt(a / b)", costs).no_interval == "no_range"
    assert own("a / b", [*costs, {"a": -1, "b": 1}]).no_interval == "no_range"
    assert own("a / b", costs, (0, 1)).no_interval == "outside_range"


@pytest.mark.parametrize(
    "text",
    [
        "open('x')",
        "a.b",
        "a[0]",
        "a if b else c",
        "a ^ 2",
        "'a'",
        "1 + 1",
        "a +",
        "sqrt(a, b)",
        "-" * 499 + "a",
    ],
)
def test_a_formula_is_only_arithmetic(text):
    with pytest.raises(InputError, match="formula"):
        Formula(text)


def test_a_formula_that_overflows_has_no_value():
    assert Formula("9 ** 9 ** 9 ** a")([9.0]) is None
    assert Formula("max(a,-b)  *2").text == "max(a, -b) * 2"
