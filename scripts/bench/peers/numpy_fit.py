"""usage: numpy_fit.py TABLE OUT

`fit` in NumPy: the same search for the width and d, the test for a signal, and a saved model.
"""

import os

# Widths run side by side with a thread each, which is faster than a threaded eigh at this size.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy_method as method
from numpy_method import Array


class Trial(NamedTuple):
    loo_error: float
    components: int
    weights: Array
    offset: float
    signal_statistics: Array | None


def try_width(squares: Array, sigma: float, y: Array, targets: Array | None) -> Trial:
    spectrum = method.decompose(np.exp(squares * (-0.5 / sigma**2)), centered=True)
    _, loo = method.error_curves(spectrum, y, spectrum.cap)
    d = int(np.nanargmin(loo))
    weights = spectrum.vectors[:, :d] @ (spectrum.project(y)[:d] / spectrum.values[:d])
    weights -= weights.mean()
    statistics = None if targets is None else method.signal_statistics(spectrum, targets)
    offset = float(y.mean() - weights @ spectrum.kernel_means)
    return Trial(loo[d], d, weights, offset, statistics)


def main() -> None:
    table, out = map(Path, sys.argv[1:])
    raw, y = method.read_table(table)
    x = method.standardize(raw)
    squares = method.squared_distances(x, x)
    pairs = squares[np.triu_indices(len(x), 1)]
    median = float(np.median(np.sqrt(pairs[pairs > 1e-12])))
    trials: dict[float, Trial] = {}

    def scan(octaves: list[float], targets: Array | None = None) -> float:
        """Tries the median times 2^k for each k, and returns the best k so far."""
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            found = pool.map(lambda k: try_width(squares, median * 2**k, y, targets), octaves)
            trials.update(zip(octaves, found, strict=True))
        return min(trials, key=lambda k: trials[k].loo_error)

    best = scan(list(range(-4, 7)), method.permuted_targets(y))
    coarse = [t.signal_statistics for t in trials.values() if t.signal_statistics is not None]
    while best == min(trials):
        best = scan([best - 1])
    for step in (0.5, 0.25):
        best = scan([k for k in (best - step, best + step) if k <= 6])

    trial, sigma = trials[best], median * 2**best
    scaling = [raw.mean(axis=0), raw.std(axis=0)]
    np.savez(out / "model", x, trial.weights, offset=trial.offset, sigma=sigma, scaling=scaling)
    summary = {"sigma": sigma, "components": trial.components, "loo_error": trial.loo_error}
    print(json.dumps(summary | {"p_value": method.p_value(np.min(coarse, axis=0))}))


if __name__ == "__main__":
    main()
