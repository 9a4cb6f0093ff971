"""Time `items fit` and `items dif` beside mirt and statsmodels, as whole processes on one thread.

    python benchmarks/items_speed.py

The first run installs the peers in .venv-items. It takes a few minutes.

mirt fits the same confirmatory 2PL at its defaults, which have a coarser grid and no priors, without standard
errors. The statsmodels loop is timed over 10 draws, without its start-up, and scaled to 5,000.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support.matrices import simulate  # noqa: E402

PEERS = ["mirt==1.2.0", "statsmodels==0.15.0"]
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"], "1")
CORRELATION = [[1, 0.8, 0.55], [0.8, 1, 0.7], [0.55, 0.7, 1]]
DRAWS, SAMPLED_DRAWS = 5000, 10
ONE_FIT = ["--only", "3d-2pl", "--splits", "0", "--restarts", "0"]


class Timed(NamedTuple):
    wall: float
    cpu: float
    result: dict

    def __str__(self):
        return f"{self.wall:8.2f} s wall {self.cpu:8.2f} s CPU"


def timed(command, runs):
    """The run with the median CPU time."""
    found = []
    for _ in range(runs):
        wall, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(command, env=os.environ | ONE_THREAD, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
        found.append(Timed(time.perf_counter() - wall, cpu, json.loads(done.stdout)))
    return sorted(found, key=lambda run: run.cpu)[runs // 2]


def ours(*arguments, runs=3):
    return timed([sys.executable, "-m", "evalcite", "items", *arguments, "--json"], runs)


def peer(*arguments):
    python = ROOT / ".venv-items/bin/python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parent.parent], check=True)
    subprocess.run([python, "-m", "pip", "install", "-q", "--disable-pip-version-check", *PEERS], check=True)
    return timed([python, ROOT / "benchmarks/items_peers.py", *arguments], 1)


def show(name, time, other=None, relation=""):
    ratio = (
        f"   {time.wall / other.wall:.1f}× wall, {time.cpu / other.cpu:.1f}× CPU {relation}" if other else ""
    )
    print(f"{name:<46}{time}{ratio}", flush=True)


def main(folder):
    data = simulate(1, correlation=CORRELATION)
    small = data.write(folder, "small")
    large = simulate(1, scopes=(1990, 990, 1000), correlation=CORRELATION).write(folder, "large")

    fit, mirt = ours("fit", small, *ONE_FIT), peer("fit", small, small.with_suffix(".items.csv"))
    show("81 × 398, one three-factor 2PL fit", fit)
    show("  mirt", mirt, fit, "of ours")
    truth = np.corrcoef(data.ability.T)[np.triu_indices(3, 1)]
    found = [pair["value"] for pair in fit.result["models"]["3d-2pl"]["correlations"]]
    for name, values in (("sample", truth), ("ours", found), ("mirt", mirt.result["correlations"])):
        print(f"    correlations, {name}: {np.round(values, 3)}")
    show("  ten times the items", ours("fit", large, *ONE_FIT), fit, "of 398 items")
    with_splits = ours("fit", small, "--only", "3d-2pl")
    show("  with 5 held-out splits and 2 restarts", with_splits)
    show(
        "    ten times the items", ours("fit", large, "--only", "3d-2pl", runs=1), with_splits, "of 398 items"
    )
    show("  all six models, splits and restarts", ours("fit", small, runs=1))

    dif = ours("dif", small, "--scope", "none", "--draws", str(DRAWS))
    sample = peer("dif", small, small.with_suffix(".models.csv"), str(SAMPLED_DRAWS)).result
    loop = Timed(*(sample[clock] * DRAWS / SAMPLED_DRAWS for clock in ("wall", "cpu")), {})
    show(f"81 × 398, {DRAWS} draws of both DIF tests", dif)
    show(f"  statsmodels, extrapolated from {SAMPLED_DRAWS} draws", loop, dif, "of ours")
    show("  ten times the items", ours("dif", large, "--scope", "none", runs=1), dif, "of 398 items")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
