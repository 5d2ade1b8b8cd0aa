"""usage: numpy_experiment.py DRAWS OUT

The paper's experiment in NumPy. It reads the draws of a run of kpca-repro, so that the answers can
be compared.
"""

import json
import sys
from pathlib import Path

import numpy as np
import numpy_method as method
from numpy_method import Array, Spectrum

SIGMA = 0.2
PSI_NORM = np.linalg.norm([1, 2, -1, 1.5, 0.5])  # The bumps are kernels, and far apart.


def expansions(gram: Array, g: Array) -> dict[str, Array]:
    """alpha and gamma, from K alpha = g and K b = 1."""
    sides = np.column_stack([g, np.ones(len(g))])
    if len(g) <= method.SMALL_ROWS:
        solution = np.linalg.solve(gram, sides)
    else:
        from scipy.linalg import lapack

        factor, pivots, rank, _ = lapack.dpstrf(gram.T, lower=True)
        rows = pivots[:rank] - 1
        solution = np.zeros_like(sides)
        solution[rows] = lapack.dpotrs(factor[:rank, :rank], sides[rows], lower=True)[0]
    alpha, b = solution.T
    return {"uncentered": alpha, "centered": alpha - alpha.sum() * b / b.sum()}


def test_curve(spectrum: Spectrum, y: Array, cross: Array, y_test: Array) -> Array:
    q = spectrum.vectors[:, : spectrum.rank]
    scores = (q.T @ cross).T
    if spectrum.centered:
        shifts = cross.mean(axis=0) - spectrum.kernel_means.mean()
        scores -= spectrum.kernel_means @ q + np.outer(shifts, q.sum(axis=0))
    weights = spectrum.project(y)[: spectrum.rank] / spectrum.values[: spectrum.rank]
    return method.row_rms(method.residuals(y_test - spectrum.offset(y), scores, weights))


def main() -> None:
    draws, out = map(Path, sys.argv[1:])
    x, y = method.read_table(draws / "train.csv")
    x_test, y_test = method.read_table(draws / "test.csv")
    g = method.read_table(draws / "train_truth.csv")[0][:, 0]
    gram, cross = method.gaussian(x, x, SIGMA), method.gaussian(x, x_test, SIGMA)
    coefficients = expansions(gram, g)

    spectra, contributions, errors, summary = {}, {}, {}, {}
    for name, centered in method.VARIANTS.items():
        spectrum = method.decompose(gram if centered else gram.copy(), centered=centered)
        values, rank = spectrum.values, spectrum.rank
        left = np.abs(spectrum.project(g))
        right = np.abs(values * (coefficients[name] @ spectrum.vectors))
        train, loo = method.error_curves(spectrum, y, rank)
        test = test_curve(spectrum, y, cross, y_test) / np.sqrt(np.mean(y_test**2))

        spectra[name] = values
        contributions[f"{name}_observed"] = np.abs(spectrum.project(y))
        contributions[f"{name}_signal"] = left
        contributions[f"{name}_theory"] = right
        contributions[f"{name}_bound"] = np.sqrt(values[:rank]) * PSI_NORM
        errors[f"{name}_train"] = train / np.sqrt(np.mean(y**2))
        errors[f"{name}_loo"] = loo / np.sqrt(np.mean(y**2))
        errors[f"{name}_test"] = test
        summary[name] = {
            "components": int(np.nanargmin(loo[: spectrum.cap + 1])),
            "best_components": int(test.argmin()),
            "best_test_error": test.min(),
            "identity_residual": np.max(np.abs(left - right)) / np.linalg.norm(left),
            "decay_slope": np.polyfit(np.log(values[:rank]), np.log(left[:rank]), 1)[0],
        }
        del spectrum

    method.write_tables(out, spectrum=spectra, contributions=contributions, errors=errors)
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
