"""What the peers do in items_speed.py, which runs this file in their own environment. Prints JSON."""

import contextlib
import json
import sys
import time
import warnings

import numpy as np


def table(path):
    return np.loadtxt(path, dtype=str, delimiter=",", skiprows=1)[:, 1:]


def fit(matrix, items):
    """mirt's confirmatory 2PL with correlated factors, at its defaults but without standard errors."""
    import mirt

    cells, scope = table(matrix).astype(int), table(items)[:, 0]
    varying = cells.std(0) > 0
    cells, scope = cells[:, varying], scope[varying]
    factors = {name: np.flatnonzero(scope == name) + 1 for name in sorted(set(scope))}
    lines = [f"{name} = {members[0]}-{members[-1]}" for name, members in factors.items()]
    spec = "\n".join([*lines, f"COV = {'*'.join(factors)}"])
    result = mirt.fit_mirt(cells, "2PL", spec=spec, compute_standard_errors=False)
    correlations = np.asarray(result.latent_covariance)[np.triu_indices(len(factors), 1)]
    return {"correlations": correlations.tolist(), "iterations": int(result.n_iterations)}


def dif(matrix, models, draws):
    """Both tests on every item of a few draws, one statsmodels call each. Only the loop is timed."""
    from statsmodels.api import Logit
    from statsmodels.stats.contingency_tables import StratifiedTable

    cells, second = table(matrix).astype(int), table(models)[:, 0] == "b"
    odds = (
        np.log((cells.mean(0) + 0.01) / (1.01 - cells.mean(0))) + 6 * (cells.mean(1) - cells.mean())[:, None]
    )
    random, wall, cpu = np.random.default_rng(0), time.perf_counter(), time.process_time()
    for _ in range(int(draws)):
        drawn = (random.random(cells.shape) < 1 / (1 + np.exp(-odds))).astype(int)
        total = drawn.sum(1)
        band = np.searchsorted(np.quantile(total, [1 / 3, 2 / 3]), total)
        terms = np.column_stack([np.ones(len(total)), (total - total.mean()) / total.std(), second])
        for passed in drawn.T[drawn.std(0) > 0]:
            counts = np.bincount(6 * second + 3 * passed + band, minlength=12).reshape(2, 2, 3)
            StratifiedTable(counts).test_null_odds()
            with contextlib.suppress(np.linalg.LinAlgError):
                Logit(passed, terms).fit(disp=0)
    return {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print(json.dumps({"fit": fit, "dif": dif}[sys.argv[1]](*sys.argv[2:])))
