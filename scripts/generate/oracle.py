#!/usr/bin/env python3
"""Computes the spectra, contributions and errors of the oracle's data set to 50 digits.

Run it in the top folder; it needs mpmath. It reads tests/fixtures/oracle_{train,test}.csv, taking
each double exactly, and writes oracle_{spectrum,errors}.csv beside them, rounded to doubles.
"""

import csv
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from mpmath import mp

Real: TypeAlias = Any  # mpmath has no type annotations.
Matrix: TypeAlias = Any

FIXTURES = Path("tests/fixtures")
SIGMA = 0.2
LEAST_LEVERAGE_GAP = 1e-8  # Leave-one-out is undefined once some 1 - h_j is below this.


class Sample(NamedTuple):
    x: list[tuple[Real, Real]]
    y: Matrix
    g: Matrix


class Variant(NamedTuple):
    spectrum: list[list[Real]]  # Per component: eigenvalue, |q.y|, |q.g|.
    errors: list[list[Real]]  # Per d from 0: training, leave-one-out and test RMSE.


def read_sample(name: str) -> Sample:
    with (FIXTURES / name).open(encoding="utf-8") as file:
        rows = [
            {key: mp.mpf(float(text)) for key, text in row.items()} for row in csv.DictReader(file)
        ]
    return Sample(
        x=[(row["x1"], row["x2"]) for row in rows],
        y=mp.matrix([row["y"] for row in rows]),
        g=mp.matrix([row.get("g", mp.nan) for row in rows]),
    )


def gaussian(left: Sample, right: Sample) -> Matrix:
    scale = 2 * mp.mpf(SIGMA) ** 2
    return mp.matrix(
        [
            [mp.exp(-((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2) / scale) for b in right.x]
            for a in left.x
        ]
    )


def rms(values: Iterable[Real]) -> Real:
    squares = [value**2 for value in values]
    return mp.sqrt(mp.fsum(squares) / len(squares))


def errors_of(residual: Matrix, leverage: Matrix, test_residual: Matrix) -> list[Real]:
    loo = math.nan
    if 1 - max(leverage) >= LEAST_LEVERAGE_GAP:
        loo = rms(r / (1 - h) for r, h in zip(residual, leverage, strict=True))
    return [rms(residual), loo, rms(test_residual)]


def solve(train: Sample, test: Sample, *, centered: bool) -> Variant:
    n = len(train.x)
    averaging = mp.ones(n, n) / n if centered else mp.zeros(n, n)
    j = mp.eye(n) - averaging
    gram = gaussian(train, train)
    mean_weights = averaging[:, 0]
    cross = j * (gaussian(train, test) - gram * mean_weights * mp.ones(1, len(test.x)))
    eigenvalues, vectors = mp.eigsy(j * gram * j)

    y, g = j * train.y, j * train.g
    residual, leverage = y, mean_weights
    test_residual = test.y - mp.fdot(mean_weights, train.y) * mp.ones(len(test.x), 1)
    variant = Variant([], [errors_of(residual, leverage, test_residual)])
    for i in reversed(range(1 if centered else 0, n)):  # They ascend; K 1 = 0 comes first.
        q = vectors[:, i]
        z = mp.fdot(q, y)
        residual = residual - z * q
        leverage = leverage + q.apply(lambda entry: entry**2)
        test_residual = test_residual - (z / eigenvalues[i]) * (cross.T * q)
        variant.spectrum.append([eigenvalues[i], abs(z), abs(mp.fdot(q, g))])
        variant.errors.append(errors_of(residual, leverage, test_residual))
    if centered:
        variant.spectrum.append([0, 0, 0])
        variant.errors.append([math.nan] * 3)
    return variant


def write_table(
    name: str,
    counter: tuple[str, int],
    columns: Sequence[str],
    variants: dict[str, list[list[Real]]],
) -> None:
    """Writes a counter (its name and first value), then each variant's columns."""
    header = [counter[0], *(f"{variant}_{column}" for variant in variants for column in columns)]
    lines = [",".join(header)]
    for count, parts in enumerate(zip(*variants.values(), strict=True), counter[1]):
        values = [float(mp.chop(value, 1e-40)) for part in parts for value in part]
        cells = ["" if math.isnan(value) else repr(value) for value in values]
        lines.append(",".join([str(count), *cells]))
    (FIXTURES / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    mp.dps = 50
    train, test = read_sample("oracle_train.csv"), read_sample("oracle_test.csv")
    variants = {
        "uncentered": solve(train, test, centered=False),
        "centered": solve(train, test, centered=True),
    }
    write_table(
        "oracle_spectrum.csv",
        ("component", 1),
        ("eigenvalue", "observed", "signal"),
        {name: variant.spectrum for name, variant in variants.items()},
    )
    write_table(
        "oracle_errors.csv",
        ("components", 0),
        ("train", "loo", "test"),
        {name: variant.errors for name, variant in variants.items()},
    )


if __name__ == "__main__":
    main()
