"""usage: numpy_analyze.py TABLE SIGMA OUT

`analyze` at a given width in NumPy: both spectra, d, the noise, ridge and the test for a signal.
"""

import json
import sys
from pathlib import Path

import numpy as np
import numpy_method as method
from numpy_method import Array, Spectrum


def ridge(spectrum: Spectrum, y: Array) -> dict[str, float]:
    """rho by leave-one-out, in quarter decades."""
    m = spectrum.dimension
    q = spectrum.vectors[:, :m]
    rhos = 10 ** np.arange(np.log10(spectrum.threshold) + 1, np.log10(spectrum.values[0]) + 1, 0.25)
    kept = rhos[:, None] / (np.maximum(spectrum.values[:m], 0) + rhos[:, None])
    errors = method.row_rms(((kept * spectrum.project(y)[:m]) @ q.T) / (kept @ (q * q).T))
    return {"rho": rhos[errors.argmin()], "loo_error": errors.min()}


def two_component_dimension(spectrum: Spectrum, train: Array) -> int:
    d = np.arange(1, len(train))
    rest = spectrum.dimension - d
    rss = len(spectrum.values) * train**2
    head, tail = (rss[0] - rss[1:]) / d, rss[1:] / rest
    cost = np.where(head > tail, d * np.log(head) + rest * np.log(tail), np.inf)
    return int(d[cost.argmin()])


def row_details(spectrum: Spectrum, y: Array, d: int) -> dict[str, Array]:
    q = spectrum.vectors[:, :d]
    fit = y.mean() + q @ spectrum.project(y)[:d]
    leverage = 1 / len(y) + np.einsum("ij,ij->i", q, q)
    loo_residual = (y - fit) / (1 - leverage)
    return {"target": y, "fit": fit, "loo_residual": loo_residual, "leverage": leverage}


def main() -> None:
    table, sigma, out = Path(sys.argv[1]), float(sys.argv[2]), Path(sys.argv[3])
    x, y = method.read_table(table)
    x = method.standardize(x)

    spectra, contributions, errors = {}, {}, {}
    summary: dict[str, object] = {}
    for name, centered in method.VARIANTS.items():
        # Building the kernel twice is cheap, and saves a matrix.
        spectrum = method.decompose(method.gaussian(x, x, sigma), centered=centered)
        train, loo = method.error_curves(spectrum, y, spectrum.cap)
        d = int(np.nanargmin(loo))
        spectra[name] = spectrum.values
        contributions[f"{name}_observed"] = np.abs(spectrum.project(y))
        errors[f"{name}_train"] = train
        errors[f"{name}_loo"] = loo
        summary[name] = {
            "components": d,
            "components_two_component": two_component_dimension(spectrum, train),
            "loo_error": loo[d],
            "noise_sd": train[d] * np.sqrt(len(y) / (spectrum.dimension - d)),
        }
        if centered:
            statistics = method.signal_statistics(spectrum, method.permuted_targets(y))
            summary |= {"ridge": ridge(spectrum, y), "p_value": method.p_value(statistics)}
            method.write_tables(out, fitted=row_details(spectrum, y, d))
        del spectrum

    method.write_tables(out, spectrum=spectra, contributions=contributions, errors=errors)
    print(json.dumps(summary))


if __name__ == "__main__":
    main()
