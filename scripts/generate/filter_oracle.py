#!/usr/bin/env python3
"""Writes tests/fixtures/oracle_filters.csv: a series, and each named filter's predictions of it.

Run it in the top folder. The filters follow their papers, and solve every linear system afresh,
where the library updates an inverse.
"""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

FIXTURE = "tests/fixtures/oracle_filters.csv"
ROWS = 300
LAGS = 3
SIGMA = 0.5
STEP = 0.5


def kernel(left: Array, right: Array, sigma: float = SIGMA) -> Array:
    squared = ((left[:, None] - right[None]) ** 2).sum(axis=2)
    return np.asarray(np.exp(-squared / (2 * sigma**2)))


def norma(x: Array, y: Array, leak: float, atoms: int) -> Iterator[float]:
    coefficients = np.zeros(len(y))
    keep = 1 - STEP * leak
    for t in range(len(y)):
        kept = slice(max(0, t - atoms), t)
        prediction = kernel(x[[t]], x[kept])[0] @ coefficients[kept]
        coefficients *= keep
        coefficients[t] = STEP * (y[t] - keep * prediction)
        yield prediction


def knlms(x: Array, y: Array, sigmas: list[float], atoms: int) -> Iterator[float]:
    coherence, epsilon = 0.8, 0.01
    kernels = np.stack([kernel(x, x, sigma) for sigma in sigmas], axis=2)
    coefficients = np.zeros((len(y), len(sigmas)))
    chosen: list[int] = []
    for t in range(len(y)):
        prediction = np.sum(kernels[t] * coefficients)
        if len(chosen) < atoms and np.all(kernels[t, chosen] <= coherence):
            chosen.append(t)
        k = kernels[t, chosen]
        coefficients[chosen] += STEP * (y[t] - prediction) * k / (epsilon + np.sum(k * k))
        yield prediction


def krls(x: Array, y: Array, threshold: float, atoms: int) -> Iterator[float]:
    """Least squares on each row's coordinates in the dictionary of its own time."""
    gram = kernel(x, x)
    coordinates = np.zeros((len(y), atoms))
    chosen: list[int] = []
    for t in range(len(y)):
        m = len(chosen)
        q = np.linalg.solve(gram[np.ix_(chosen, chosen)], gram[t, chosen])
        yield float(q @ np.linalg.lstsq(coordinates[:t, :m], y[:t])[0]) if m else 0.0
        if m < atoms and 1 - gram[t, chosen] @ q > threshold:
            chosen.append(t)
            coordinates[t, m] = 1
        else:
            coordinates[t, :m] = q


def krls_t(x: Array, y: Array, noise: float, forget: float, atoms: int) -> Iterator[float]:
    jitter = 1e-6
    gram = kernel(x, x) + jitter * np.eye(len(y))
    chosen: list[int] = []
    mean, covariance = np.zeros(0), np.zeros((0, 0))
    for t in range(len(y)):
        prior = gram[np.ix_(chosen, chosen)]
        q = np.linalg.solve(prior, gram[t, chosen])
        yield float(q @ mean)
        novelty = gram[t, t] - gram[t, chosen] @ q
        extend = np.vstack([np.eye(len(q)), q])
        mean = np.sqrt(forget) * extend @ mean
        covariance = extend @ (forget * covariance + (1 - forget) * prior) @ extend.T
        covariance[-1, -1] += novelty
        gain = covariance[-1] / (noise + covariance[-1, -1])
        mean = mean + gain * (y[t] - mean[-1])
        covariance = covariance - np.outer(gain, covariance[-1])
        chosen.append(t)
        if novelty < jitter or len(chosen) > atoms:
            inverse = np.linalg.inv(gram[np.ix_(chosen, chosen)])
            losses = abs(inverse @ mean / np.diag(inverse))
            out = len(q) if novelty < jitter else int(np.argmin(losses))
            del chosen[out]
            mean = np.delete(mean, out)
            covariance = np.delete(np.delete(covariance, out, axis=0), out, axis=1)


def main() -> None:
    henon = [0.1, 0.1]
    for _ in range(ROWS):
        henon.append(1 - 1.4 * henon[-1] ** 2 + 0.3 * henon[-2])
    series = np.round(henon[2:] + 0.02 * np.random.default_rng(1).standard_normal(ROWS), 4)
    padded = np.r_[np.zeros(LAGS - 1), series]
    x = np.array([padded[t : t + LAGS][::-1] for t in range(ROWS - 1)])
    y = series[1:]
    filters = {
        "klms": norma(x, y, leak=0, atoms=ROWS),
        "norma": norma(x, y, leak=0.02, atoms=25),
        "knlms": knlms(x, y, [SIGMA], atoms=15),
        "multikernel": knlms(x, y, [SIGMA, SIGMA / 2], atoms=15),
        "krls": krls(x, y, threshold=0.01, atoms=25),
        "krls-t": krls_t(x, y, noise=0.01, forget=0.99, atoms=15),
    }
    columns = [series, *(np.array([np.nan, *predictions]) for predictions in filters.values())]
    table = pd.DataFrame(np.column_stack(columns), columns=["y", *filters])
    table.to_csv(FIXTURE, index=False, float_format="%.12g", na_rep="NA")


if __name__ == "__main__":
    main()
