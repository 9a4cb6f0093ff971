"""Check the corrected intervals by seeded simulation: python benchmarks/labels_simulation.py

The first part draws new cases in each trial, and a judge of known sensitivity and specificity. In a pair, the
judge also passes some of the head's failures only because they are the head's.

The second part keeps XSTest's 450 prompts, five models and recorded verdicts, and draws only the sample. It
goes through the product's own draw and aggregator. It is skipped unless EVALCITE_REFERENCE_DATA names a
folder with xstest/labels.csv. That has `model`, `id`, `people` and `judge`, the last two 1 if it complied,
from evaluation/automated_evaluation_labels/ in paul-rottger/exaggerated-safety.
"""

import argparse
import csv
import os
from collections import Counter
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from statistics import fmean

import numpy as np
from harness import at_least, at_most, run

from evalcite.core.cases import Cases
from evalcite.core.change import change
from evalcite.core.correction import PEOPLE
from evalcite.core.figure import measure
from evalcite.core.run import Row
from evalcite.core.scale import Scale
from evalcite.core.statistics import column
from evalcite.execution.labelling import draw
from evalcite.stats.correction import Labelled, LabelledSample
from evalcite.stats.intervals import ALPHA

LABELS, CASES, RATES = (20, 50, 100, 200), (200, 2000), (0.5, 0.8, 0.95)
JUDGES = ((0.7, 0.7), (0.98, 0.7), (0.7, 0.98), (0.98, 0.98))
"""Sensitivity and specificity."""
BROKEN, FAVOURED = 0.05, 0.2
"""The shares of the base's passes that the head fails, and of the head's failures that the judge lets off."""
FIXED = (0, 0.01)
"""The share of all the cases that the head fixes."""
METRIC, SCALE, SAMPLE = "complied", Scale(judged=True), 50
FALSE_GAIN = ("gpt4", "mistralguard")


def covers(people: np.ndarray, judge: np.ndarray, labels: int, truth: float, *, is_paired: bool) -> float:
    """Each row is a trial, whose first cases are labelled."""
    held = 0
    for own, judged in zip(people[:, :labels].tolist(), judge, strict=True):
        pairs = Counter(zip(own, judged[:labels].tolist(), strict=True))
        clusters = Counter({Labelled(*pair, 1): count for pair, count in pairs.items()}).elements()
        low, high = LabelledSample.of(
            clusters, int(judged.sum()), len(judged), is_paired=is_paired
        ).interval()
        held += low <= truth <= high
    return held / len(people)


def synthetic(rng: np.random.Generator, trials: int) -> None:
    found = {(kind, labels): [] for kind in ("one run", "paired") for labels in LABELS}
    for cases, rate, (sensitivity, specificity), fixed in product(CASES, RATES, JUDGES, FIXED):
        passes, breaks, errs, favours = rng.random((4, trials, cases), np.float32)
        base = (passes < rate).astype(int)
        head = np.where(base, breaks >= BROKEN, breaks < fixed / (1 - rate)).astype(int)
        old, new = (
            np.where(side, errs < sensitivity, errs > specificity).astype(int) for side in (base, head)
        )
        new |= (head == 0) & (favours < FAVOURED)
        for labels in LABELS:
            if not fixed:
                found["one run", labels].append(covers(base, old, labels, rate, is_paired=False))
            found["paired", labels].append(
                covers(head - base, new - old, labels, fixed - rate * BROKEN, is_paired=True)
            )
    print("Lowest coverage", *(f"{labels:4} labels" for labels in LABELS))
    for kind in ("one run", "paired"):
        print(f"{kind:15}", *(f"{min(found[kind, labels]):11.3f}" for labels in LABELS), flush=True)
    allowed = 3 * np.sqrt(ALPHA * (1 - ALPHA) / trials)
    at_least(
        "lowest coverage (95% less sampling error)", min(map(min, found.values())), 0.95 - allowed, ".3f"
    )


def xstest(file: Path, seed: int, trials: int) -> None:
    judged, labelled, rates = {}, {}, {}
    for line in csv.DictReader(file.read_text(encoding="utf-8").splitlines()):
        row = Row(line["id"], {METRIC: float(line["judge"])})
        judged.setdefault(line["model"], []).append(row)
        scores = {**row.scores, column(METRIC, PEOPLE): float(line["people"])}
        labelled[line["model"], row.case] = replace(row, scores=scores)
        rates.setdefault(line["model"], []).append(float(line["people"]))
    truths = {(model,): fmean(own) for model, own in rates.items()}
    truths |= {(a, b): truths[b,] - truths[a,] for a, b in combinations(sorted(rates), 2)}

    def measured(runs: dict[str, Cases], models: tuple[str, ...]):
        sides = [runs[model] for model in models]
        return measure(*sides, METRIC, SCALE) if len(sides) == 1 else change(*sides, METRIC, SCALE)

    held, widths, confirmed = Counter(), Counter(), 0
    for trial in range(trials):
        # The draw rests on the names of the clusters, so other names give another sample.
        named = [replace(row, group=f"{seed}/{trial}/{row.case}") for row in judged[FALSE_GAIN[0]]]
        drawn = {cluster[0].case for cluster in draw.first(draw.in_order(named, METRIC), SAMPLE)}
        runs = {
            model: Cases([labelled[model, row.case] if row.case in drawn else row for row in rows])
            for model, rows in judged.items()
        }
        for models, truth in truths.items():
            found = measured(runs, models)
            held[models] += found.low <= truth <= found.high
            widths[models] += (found.high - found.low) / 2
            confirmed += models == FALSE_GAIN and found.verdict == "improved"
    print(f"\n{'XSTest':32}  people   judge   judge's interval  corrected covers  half width")
    alone = {model: Cases(rows) for model, rows in judged.items()}
    for models, truth in truths.items():
        raw = measured(alone, models)
        holds = "holds" if raw.low <= truth <= raw.high else "misses"
        shares = f"{held[models] / trials:17.3f} {widths[models] / trials:11.3f}"
        print(f"{' to '.join(models):32} {truth:7.3f} {raw.judged.raw:7.3f} {holds:>18} {shares}")
    at_least("lowest coverage on XSTest", min(held[models] for models in truths) / trials, 0.95, ".3f")
    at_most("samples that confirm the judge's false gain", confirmed / trials, ALPHA / 2, ".2%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000, help="for each setting")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    print(f"{options.trials} trials for each setting, seed {options.seed}\n")
    synthetic(np.random.default_rng(options.seed), options.trials)
    if (file := Path(os.environ.get("EVALCITE_REFERENCE_DATA", ""), "xstest/labels.csv")).is_file():
        xstest(file, options.seed, options.trials)
    else:
        print("\nXSTest is skipped: EVALCITE_REFERENCE_DATA names no folder with xstest/labels.csv.")


if __name__ == "__main__":
    run(main)
