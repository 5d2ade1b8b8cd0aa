"""kpca-repro's method in NumPy: one eigh for each variant, and running sums over d."""

from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]

EPSILON = float(np.finfo(float).eps)
VARIANTS = {"uncentered": False, "centered": True}
SMALL_ROWS = 1500  # Up to here, importing SciPy costs more than it saves.
PERMUTATIONS = 199


class Spectrum(NamedTuple):
    centered: bool
    values: Array  # Descending.
    vectors: Array
    rank: int
    threshold: float
    kernel_means: Array

    def offset(self, y: Array) -> float:
        return float(y.mean()) if self.centered else 0.0

    def project(self, y: Array) -> Array:
        return (y - self.offset(y)) @ self.vectors

    @property
    def dimension(self) -> int:
        return len(self.values) - self.centered

    @property
    def cap(self) -> int:
        return min(self.rank, len(self.values) // 2)


def read_table(path: Path) -> tuple[Array, Array]:
    table = np.loadtxt(path, delimiter=",", skiprows=1)
    return table[:, :-1], table[:, -1]


def write_tables(folder: Path, **tables: dict[str, Array]) -> None:
    for name, columns in tables.items():
        table = np.full((max(map(len, columns.values())), len(columns)), np.nan)
        for j, column in enumerate(columns.values()):
            table[: len(column), j] = column
        header = ",".join(columns)
        np.savetxt(folder / f"{name}.csv", table, "%.17g", ",", header=header, comments="")


def standardize(x: Array) -> Array:
    scaled: Array = (x - x.mean(axis=0)) / x.std(axis=0)
    return scaled


def squared_distances(a: Array, b: Array) -> Array:
    squares: Array = a @ (-2 * b.T)
    squares += np.sum(a * a, axis=1)[:, None]
    squares += np.sum(b * b, axis=1)
    return np.maximum(squares, 0, out=squares)


def gaussian(a: Array, b: Array, sigma: float) -> Array:
    kernel = squared_distances(a, b)
    kernel *= -0.5 / sigma**2
    return np.exp(kernel, out=kernel)


def decompose(gram: Array, *, centered: bool) -> Spectrum:
    """Overwrites gram."""
    n = len(gram)
    means = gram.mean(axis=0)
    threshold = n * EPSILON * n * float(means.max())
    if centered:
        gram -= means
        gram -= (means - means.mean())[:, None]
    # The eigenvalues of -K ascend as K's descend, so that the vectors need no reordering.
    gram *= -1
    if n <= SMALL_ROWS:
        values, vectors = np.linalg.eigh(gram)
    else:
        from scipy.linalg import eigh

        values, vectors = eigh(gram.T, driver="evd", overwrite_a=True, check_finite=False)
    return Spectrum(centered, -values, vectors, int(np.sum(-values > threshold)), threshold, means)


def residuals(y: Array, scores: Array, weights: Array) -> Array:
    """Row d holds the residuals with d components."""
    steps = np.empty((len(weights) + 1, len(y)))
    steps[0] = y
    np.multiply(scores.T, -weights[:, None], out=steps[1:])
    return np.cumsum(steps, axis=0, out=steps)


def row_rms(matrix: Array) -> Array:
    rms: Array = np.sqrt(np.einsum("ij,ij->i", matrix, matrix) / matrix.shape[1])
    return rms


def error_curves(spectrum: Spectrum, y: Array, last: int) -> tuple[Array, Array]:
    """Training and leave-one-out RMSE for d from 0 to last."""
    q = spectrum.vectors[:, :last]
    errors = residuals(y - spectrum.offset(y), q, spectrum.project(y)[:last])
    train = row_rms(errors)
    gaps = residuals(np.full(len(y), 1 - spectrum.centered / len(y)), q * q, np.ones(last))
    gaps[gaps.min(axis=1) < 1e-8] = np.nan
    errors /= gaps
    return train, row_rms(errors)


def permuted_targets(y: Array) -> Array:
    """Rows: the centered target, then its permutations."""
    targets = np.tile(y - y.mean(), (PERMUTATIONS + 1, 1))
    np.random.default_rng(1).permuted(targets[1:], axis=1, out=targets[1:])
    return targets


def signal_statistics(spectrum: Spectrum, targets: Array) -> Array:
    """For each target, the least RSS(d) / (m - d)^2."""
    z = targets @ spectrum.vectors[:, : spectrum.cap]
    rss = targets[0] @ targets[0] - np.cumsum(z * z, axis=1)
    least: Array = np.min(rss / (spectrum.dimension - np.arange(1, spectrum.cap + 1)) ** 2, axis=1)
    return least


def p_value(statistics: Array) -> float:
    return float(np.mean(statistics <= statistics[0]))
