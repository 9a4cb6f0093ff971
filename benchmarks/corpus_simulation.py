"""Check the intervals of corpus metrics by seeded simulation: python benchmarks/corpus_simulation.py

Each setting is a population of cases with a base and a head, from which samples are drawn. Coverage is how
often a 95% interval holds the population's figure or change, among the samples that got an interval at all.
To be quick, NumPy leaves the cases out and evalcite makes the intervals. The first samples of each setting
also go through the whole of evalcite, which must agree, and all of those with groups do.
`translations.py` says which sentences are used.
"""

import argparse
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from harness import at_least, run
from translations import translations

from evalcite.core.aggregators import ngrams, ratio
from evalcite.core.aggregators.classes import AUC, MACRO_F1
from evalcite.core.aggregators.own import OWN
from evalcite.core.change import change
from evalcite.core.figure import measure
from evalcite.core.formula import read_formula
from evalcite.core.run import Row
from evalcite.core.scale import Scale
from evalcite.core.statistics import column
from evalcite.scoring.metrics.corpus import SCALES, counting
from evalcite.scoring.rules import Rules
from evalcite.stats import jackknife
from evalcite.stats.jackknife import Jackknife

SIZES, POPULATION, GROUP, CHECKED = (60, 220, 1000), 60_000, 3, 2

Array = np.ndarray
Bounds = tuple[float, float] | None
Left = tuple[Jackknife, float] | None
"""The figure with each case left out, in [0, 1], and the cases that it is worth. None allows no interval."""


class Metric(NamedTuple):
    name: str
    scale: Scale
    scores: Callable[[Array], dict[str, float]]
    leave_out: Callable[[Array], Left]


class Setting(NamedTuple):
    metric: Metric
    name: str
    base: Array
    head: Array
    group: int = 1


def summed(function: Callable[[Array], Array], size: Callable[[Array], float]) -> Callable[[Array], Left]:
    def leave_out(counts: Array) -> Left:
        if not (worth := size(counts)):
            return None
        whole = counts.sum(0, keepdims=True)
        with np.errstate(all="ignore"):
            value, without = function(whole.T)[0], function((whole - counts).T)
        return (Jackknife(float(value), without.tolist()), worth) if np.isfinite(without).all() else None

    return leave_out


def bleu(sums: Array) -> Array:
    return np.exp(np.minimum(1 - sums[1] / sums[0], 0) + np.log(sums[2:6] / sums[6:]).mean(0))


def chrf(sums: Array) -> Array:
    precision, recall = (sums[2::3] / sums[::3]).mean(0), (sums[2::3] / sums[1::3]).mean(0)
    return 5 * precision * recall / (4 * precision + recall)


def macro_f1(pairs: Array) -> Left:
    classes = pairs.max() + 1
    if (fewest := np.bincount(pairs[:, 0], minlength=classes).min()) < 5:
        return None
    wanted, said = np.eye(classes)[pairs.T]
    of_sums = summed(lambda sums: (2 * sums[:classes] / sums[classes:]).mean(0), lambda _: classes * fewest)
    return of_sums(np.hstack([wanted * said, wanted + said]))


def auc(pairs: Array) -> Left:
    positives, negatives = (pairs[pairs[:, 0] == side, 1] for side in (1, 0))
    if min(p := len(positives), n := len(negatives)) < 6:
        return None
    won = np.where(
        pairs[:, 0],
        np.sort(negatives).searchsorted(pairs[:, 1]),
        p - np.sort(positives).searchsorted(pairs[:, 1]),
    )
    without = (won.sum() / 2 - won) / ((p - pairs[:, 0]) * (n - 1 + pairs[:, 0]))
    return Jackknife(won.sum() / 2 / (p * n), without.tolist()), min(p, n)


def formula(text: str, function: Callable[[Array], Array]) -> Metric:
    scale, read = Scale(aggregator="formula", formula=text), read_formula(text)

    def size(counts: Array) -> float:
        fewest = min(int(counts[:, places].any(1).sum()) for places in read.divisors)
        return fewest if fewest >= 20 else 0

    return Metric(
        "a formula",
        scale,
        lambda own: OWN.scores("m", scale, dict(zip(read.names, own, strict=True))),
        summed(function, size),
    )


def enough_for_ratio(counts: Array) -> float:
    return len(counts) * (np.count_nonzero(counts, axis=0) >= (2, 10)).all()


F1 = Metric("macro_f1", SCALES["macro_f1"], lambda own: MACRO_F1.scores("m", *own), macro_f1)
ROC = Metric("auc", SCALES["auc"], lambda own: AUC.scores("m", *own), auc)
OF_TEXT = {
    "bleu": (ngrams.BLEU.statistics, partial(ngrams.BLEU.scores, "m"), summed(bleu, len)),
    "chrf": (ngrams.CHRF.statistics, partial(ngrams.CHRF.scores, "m"), summed(chrf, len)),
    "wer": (
        ratio.STATISTICS,
        lambda own: ratio.scores("m", *own),
        summed(lambda s: s[0] / s[1], enough_for_ratio),
    ),
}
OWN_F1 = formula("2*tp / (2*tp + wrong)", lambda s: 2 * s[0] / (2 * s[0] + s[1]))
BALANCED = formula("(tp/p + tn/n) / 2", lambda s: (s[0] / s[1] + s[2] / s[3]) / 2)


def of_classes(rng: np.random.Generator) -> Iterator[Setting]:
    """The head breaks some cases and mends none, which is the hardest change to cover."""

    def predictions(shares: tuple[float, ...], accuracy: float, group: int = 1) -> list[Array]:
        truth = rng.choice(len(shares), POPULATION // group, p=shares).repeat(group)
        luck = rng.random(POPULATION // group).repeat(group)
        luck = np.where(rng.random(POPULATION) < 0.7, luck, rng.random(POPULATION))
        other = (truth + rng.integers(1, len(shares), POPULATION)) % len(shares)
        return [np.c_[truth, np.where(luck < rate, truth, other)] for rate in (accuracy, accuracy - 0.03)]

    for shares, accuracy in (
        ((0.5, 0.5), 0.8),
        ((0.9, 0.1), 0.9),
        ((0.9, 0.1), 0.98),
        ((0.4, 0.3, 0.2, 0.1), 0.7),
    ):
        name, sides = f"classes {shares}, accuracy {accuracy}", predictions(shares, accuracy)
        yield Setting(F1, name, *sides)
        if len(shares) == 2:
            yield Setting(
                OWN_F1, f"F1, {name}", *(np.c_[t * s, t != s] for t, s in (each.T for each in sides))
            )
            counts = (np.c_[t * s, t, (1 - t) * (1 - s), 1 - t] for t, s in (each.T for each in sides))
            yield Setting(BALANCED, f"balanced accuracy, {name}", *counts)
    yield Setting(
        F1._replace(name="macro_f1, groups"),
        "classes (0.7, 0.3)",
        *predictions((0.7, 0.3), 0.9, GROUP),
        GROUP,
    )


def of_scores(rng: np.random.Generator) -> Iterator[Setting]:
    for share, gap, group in ((0.5, 1, 1), (0.5, 3, 1), (0.1, 1, 1), (0.1, 3, 1), (0.3, 2, GROUP)):
        truth = (rng.random(POPULATION // group) < share).repeat(group)
        base = (
            gap * truth
            + 0.8 * rng.normal(size=POPULATION // group).repeat(group)
            + 0.6 * rng.normal(size=POPULATION)
        )
        head = np.where(rng.random(POPULATION) < 0.05, rng.normal(gap / 2, 2, POPULATION), base)
        metric = ROC._replace(name="auc, groups") if group > 1 else ROC
        yield Setting(
            metric, f"{share:.0%} positive, {gap} SD apart", np.c_[truth, base], np.c_[truth, head], group
        )


def of_texts() -> Iterator[Setting]:
    texts = translations()
    heads = {
        "two systems": texts.head,
        "2% of replies lost": ["" if at % 50 == 0 else text for at, text in enumerate(texts.base)],
        "1% of replies loop": [
            " ".join([text] * (1 if at % 100 else 10)) for at, text in enumerate(texts.base)
        ],
    }
    for name, (statistics, scores, leave_out) in OF_TEXT.items():
        counted = counting(name, {"": texts.references[:1]}, Rules())
        known: dict[tuple[str, str], list[float]] = {}
        sides = [list(zip(side, texts.references, strict=True)) for side in (texts.base, *heads.values())]
        for said, wanted in {pair for side in sides for pair in side}:
            own = counted.scores(said, [wanted])
            known[said, wanted] = [own[column(name, each)] for each in statistics]
        base, *others = (np.array([known[pair] for pair in side]) for side in sides)
        for what, head in zip(heads, others, strict=True):
            metric = Metric(f"{name}, loops" if "loop" in what else name, SCALES[name], scores, leave_out)
            yield Setting(metric, f"{texts.name}, {what}", base, head)


def quick(metric: Metric, base: Array, head: Array) -> list[Bounds]:
    """The head's interval, and that of the change."""
    if not (new := metric.leave_out(head)):
        return [None, None]
    one = jackknife.bounded_interval(*new) if metric.scale.range else jackknife.ratio_interval(head.tolist())
    if not (old := metric.leave_out(base)):
        return [one, None]
    if metric.scale.aggregator in ("macro_f1", "auc", "formula"):
        return [one, jackknife.stepped_difference(old[0], new[0], min(old[1], new[1]))]
    return [one, jackknife.smooth_difference(old[0], new[0])]


def whole(metric: Metric, base: Array, head: Array, group: int = 1) -> list[Bounds]:
    old, new = (
        [Row(str(at), metric.scores(own), group=str(at // group)) for at, own in enumerate(side.tolist())]
        for side in (base, head)
    )
    top = metric.scale.range[1] if metric.scale.range else 1
    found = measure(new, "m", metric.scale), change(old, new, "m", metric.scale)
    return [(each.low / top, each.high / top) if each and each.low is not None else None for each in found]


def coverage(setting: Setting, n: int, trials: int, rng: np.random.Generator) -> list[tuple[float, int]]:
    """For the figure and for the change: the share covered, and of how many intervals."""
    metric, name, base, head, group = setting
    before, after = (metric.leave_out(side)[0].value for side in (base, head))
    held: list[list[bool]] = [[], []]
    for trial in range(trials):
        drawn = (rng.integers(len(base) // group, size=(n // group, 1)) * group + np.arange(group)).ravel()
        sample = base[drawn], head[drawn]
        found = quick(metric, *sample) if group == 1 else whole(metric, *sample, group)
        if group == 1 and trial < CHECKED:
            for ours, theirs in zip(found, whole(metric, *sample), strict=True):
                if not np.allclose(ours or 9, theirs or 9, atol=1e-6):
                    sys.exit(f"{metric.name}, {name}: the short cut gives {ours}, and evalcite {theirs}")
        for own, bounds, truth in zip(held, found, (after, after - before), strict=True):
            own += [bounds[0] <= truth <= bounds[1]] if bounds else []
    return [(np.mean(own) if own else np.nan, len(own)) for own in held]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials, rng = parser.parse_args().trials, np.random.default_rng(0)
    worst: dict[tuple[str, str, int], tuple[float, int, str]] = {}
    for setting in (*of_classes(rng), *of_scores(rng), *of_texts()):
        for n in SIZES if setting.group == 1 else SIZES[:2]:
            for kind, (share, count) in zip(
                ("figure", "change"), coverage(setting, n, trials, rng), strict=True
            ):
                if count >= trials / 4:
                    key = setting.metric.name, kind, n
                    worst[key] = min(worst.get(key, (2,)), (share, count, setting.name))
    print(f"The worst coverage, of settings in which a quarter or more of {trials:,} samples got an interval")
    for (name, kind, n), (share, count, where) in sorted(worst.items()):
        print(f"  {name:18}{kind:8}n = {n:<6}{share:.3f} of {count:<6}{where}")
    print("`wer` and formulas are called approximate, and no interval allows for loops that a sample lacks")
    for name in ("macro_f1", "macro_f1, groups", "auc", "auc, groups", "bleu", "chrf"):
        at_least(name, min(found[0] for key, found in worst.items() if key[0] == name), 0.93, ".3f")


if __name__ == "__main__":
    run(main)
