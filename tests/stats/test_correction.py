import pytest

from evalcite.stats.correction import Labelled, LabelledSample, agreement
from evalcite.stats.intervals import Cluster, mean_interval


def sample(counts, judge, cases=1000, **options):
    clusters = [Labelled(*scores, 1) for scores, count in counts.items() for _ in range(count)]
    return LabelledSample.of(clusters, judge * cases, cases, **options)


ONE_RUN = {(1, 1): 36, (0, 1): 4, (1, 0): 1, (0, 0): 9}
DIFFERENCES = {(1, 1): 2, (0, 1): 6, (0, 0): 39, (-1, -1): 2, (-1, 0): 1}


def test_the_worked_example_of_one_run():
    found = sample(ONE_RUN, 0.82)
    assert (found.value, *found.interval()) == pytest.approx((0.756, 0.6440, 0.8527), abs=5e-5)


def test_the_worked_example_of_a_change():
    found = sample(DIFFERENCES, 0.10, is_paired=True)
    assert (found.value, *found.interval()) == pytest.approx((-0.0289, -0.1241, 0.0719), abs=5e-5)


def test_a_few_changes_that_all_go_one_way_do_not_rule_out_more():
    """One in 100 is seen in 4% of samples when 5 in 100 broke."""
    assert sample({(0, 0): 99, (-1, 0): 1}, 0, is_paired=True).interval()[0] < -0.05


def test_another_range_only_stretches_the_result():
    found = sample({(1 + 4 * a, 1 + 4 * b): k for (a, b), k in ONE_RUN.items()}, 4.28, ends=(1, 5))
    assert (found.value, *found.interval()) == pytest.approx((4.024, 3.576, 4.4108), abs=2e-4)


@pytest.mark.parametrize("people", [[0, 1, 2, 3, 3, 1] * 4, [3] * 24, [0] * 24])
def test_with_every_case_labelled_the_judge_does_not_matter(people):
    clusters = [Labelled(total, at % 4, 3) for at, total in enumerate(people)]
    found = LabelledSample.of(clusters, sum(each.judge for each in clusters), 72)
    assert found.interval() == pytest.approx(mean_interval([Cluster(total, 3) for total in people]))


def test_a_correction_that_overshoots_keeps_an_interval():
    found = sample({(1, 1): 10, (1, 0.5): 5, (0, 0): 5}, 0.999)
    low, high = found.interval()
    assert (found.value, high) == (1, 1)
    assert low < 0.9


def test_the_labels_that_are_said_to_settle_a_question_do():
    more = sample(ONE_RUN, 0.82).more_needed(lambda low, _: low >= 0.7)
    less, enough = ((50 + more) // 50 + step for step in (-1, 1))
    lows = [sample({key: k * by for key, k in ONE_RUN.items()}, 0.82).interval()[0] for by in (less, enough)]
    assert lows[0] < 0.7 <= lows[1]
    assert sample(ONE_RUN, 0.82).more_needed(lambda low, _: low >= 0.75) is None


def test_agreement_is_cohens():
    pairs = [(1, 1)] * 20 + [(1, 0)] * 5 + [(0, 1)] * 10 + [(0, 0)] * 15
    assert agreement(pairs) == pytest.approx((0.7, 0.4))
    assert agreement([(1, 1)] * 3) == (1, None)


def test_a_judges_weight_stays_between_none_and_all():
    contrary, timid = {(1, 0): 30, (0, 1): 20}, {(1, 0.6): 25, (0, 0.4): 25}
    assert sample(contrary, 0.6).value == pytest.approx(0.6)
    assert sample(timid, 0.55).value == pytest.approx(0.55)
