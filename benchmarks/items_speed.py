"""Time `items fit` and `items dif` beside mirt and statsmodels, as whole processes on one thread.

    python benchmarks/items_speed.py [--items 398]

The first run installs the peers in .venv-items.

mirt fits the same confirmatory 2PL at its defaults, which have a coarser grid and no priors, without standard
errors. The statsmodels loop is timed over 10 draws, without its start-up, and scaled to 5,000.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from harness import EVALCITE, ROOT, Cost, at_least, at_most, measure, medians, peer_python, run, show

sys.path.insert(0, str(ROOT / "tests"))

from support.matrices import simulate

PEERS = ["mirt==1.2.0", "statsmodels==0.15.0"]
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")
CORRELATION = [[1, 0.8, 0.55], [0.8, 1, 0.7], [0.55, 0.7, 1]]
DRAWS, SAMPLED_DRAWS = 5000, 10
ONE_FIT = ["--only", "3d-2pl", "--splits", "0", "--restarts", "0"]
FIT_TIMES_FASTER, DIF_TIMES_FASTER = 20, 100
MOST_GROWTH = 12.5
"""Ten times the items are to cost about ten times the time."""


def ours(*arguments, rounds=3):
    return medians([[*EVALCITE, "items", *arguments, "--json"]], ROOT, rounds, **ONE_THREAD)[0]


def peer(python, *arguments):
    return measure([python, ROOT / "benchmarks/items_peers.py", *arguments], **ONE_THREAD)


def grown(small, large):
    show("  ten times the items", large)
    at_most("  times the wall time", large.wall / small.wall, MOST_GROWTH)


def race_fits(python, small, large, truth):
    fit, mirt = ours("fit", small, *ONE_FIT), peer(python, "fit", small, small.with_suffix(".items.csv"))
    show("mirt", mirt)
    show("evalcite, one three-factor 2PL fit", fit, f"{mirt.cpu / fit.cpu:.1f} times less CPU")
    at_least("  times faster", mirt.wall / fit.wall, FIT_TIMES_FASTER)
    found = [pair["value"] for pair in json.loads(fit.output)["models"]["3d-2pl"]["correlations"]]
    theirs = json.loads(mirt.output)["correlations"]
    for name, values in (("sample", truth), ("evalcite", found), ("mirt", theirs)):
        print(f"    correlations, {name}: {np.round(values, 3)}")
    grown(fit, ours("fit", large, *ONE_FIT))
    with_splits = ours("fit", small, "--only", "3d-2pl")
    show("with 5 held-out splits and 2 restarts", with_splits)
    grown(with_splits, ours("fit", large, "--only", "3d-2pl", rounds=1))
    show("all six models, splits and restarts", ours("fit", small, rounds=1))


def race_dif(python, small, large):
    options = ["--scope", "none", "--draws", str(DRAWS)]
    dif = ours("dif", small, *options)
    sample = json.loads(
        peer(python, "dif", small, small.with_suffix(".models.csv"), str(SAMPLED_DRAWS)).output
    )
    loop = Cost(*(sample[clock] * DRAWS / SAMPLED_DRAWS for clock in ("wall", "cpu")))
    show(f"statsmodels, extrapolated from {SAMPLED_DRAWS} draws", loop)
    show(f"evalcite, {DRAWS:,} draws of both DIF tests", dif, f"{loop.cpu / dif.cpu:.1f} times less CPU")
    at_least("  times faster", loop.wall / dif.wall, DIF_TIMES_FASTER)
    grown(dif, ours("dif", large, *options, rounds=1))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--items", type=int, default=398)
    items, python = parser.parse_args().items, peer_python("items", *PEERS)
    scopes = (items // 2, items // 4, items - items // 2 - items // 4)
    data = simulate(1, scopes=scopes, correlation=CORRELATION)
    tenfold = simulate(1, scopes=tuple(10 * size for size in scopes), correlation=CORRELATION)
    print(f"{len(data.cells)} models × {items} items")
    with tempfile.TemporaryDirectory() as name:
        small, large = data.write(Path(name), "small"), tenfold.write(Path(name), "large")
        race_fits(python, small, large, np.corrcoef(data.ability.T)[np.triu_indices(3, 1)])
        race_dif(python, small, large)


if __name__ == "__main__":
    run(main)
