"""Whether the expected error and the warnings can be believed, on seeded draws of known kinds."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
import pandas as pd
from checks import Check, at_most
from product import Array, Frame, Product, Summary

DRAWS = 20
NEW_ROWS = 1000

# Makes a table with so many independent samples. Tables from one call share their function.
Maker = Callable[[int], Frame]


def table(x: Array, y: Array) -> Frame:
    return pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(x.shape[1])]).assign(y=y)


def smooth(x: Array) -> Array:
    return np.sin(1.5 * x[:, 0]) + 0.5 * x[:, 1] * x[:, 2] + 0.5 * x[:, 2]


def clean(random: np.random.Generator, inputs: int = 4) -> Maker:
    def make(rows: int) -> Frame:
        x = random.standard_normal((rows, inputs))
        return table(x, smooth(x) + 0.3 * random.standard_normal(rows))

    return make


def wide(random: np.random.Generator) -> Maker:
    return clean(random, inputs=70)


def scans(random: np.random.Generator, signal: float = 1.0) -> Maker:
    """Three scans of each sample, whose one target is measured with noise."""

    def make(samples: int) -> Frame:
        x = random.standard_normal((samples, 6))
        y = signal * smooth(x) + (0.3 if signal else 1.0) * random.standard_normal(samples)
        noise = 0.03 * random.standard_normal((3 * samples, 6))
        return table(np.repeat(x, 3, axis=0) + noise, np.repeat(y, 3))

    return make


def batches(random: np.random.Generator) -> Maker:
    """Each batch of ten rows shifts the inputs and the target."""

    def make(count: int) -> Frame:
        batch = np.repeat(np.arange(count), 10)
        x = random.standard_normal((count, 4))[batch] + 0.4 * random.standard_normal(
            (10 * count, 4)
        )
        noise = 0.6 * random.standard_normal(count)[batch] + 0.2 * random.standard_normal(
            len(batch)
        )
        return table(x, smooth(x) + noise).assign(batch=batch)

    return make


def spectra(random: np.random.Generator) -> Maker:
    """Mixtures of three overlapping peaks at 60 wavelengths."""
    peaks = np.exp(-0.5 * ((np.arange(60) - np.array([[10], [28], [45]])) / 6) ** 2)

    def make(rows: int) -> Frame:
        amounts = random.uniform(size=(rows, 3))
        x = amounts @ peaks + 0.01 * random.standard_normal((rows, 60))
        return table(x, 10 * amounts[:, 0] + 0.05 * random.standard_normal(rows))

    return make


class Kind(NamedTuple):
    name: str
    maker: Callable[[np.random.Generator], Maker]
    samples: int
    options: tuple[str, ...] = ()


KINDS = (
    Kind("clean, 200 rows", clean, 200),
    Kind("clean, 200 rows, best", clean, 200, ("--best",)),
    Kind("clean, 40 rows", clean, 40),
    Kind("3 scans of 40 samples", scans, 40),
    Kind("3 scans of 40 samples, best", scans, 40, ("--best",)),
    Kind("20 batches, by group", batches, 20, ("--group", "batch")),
    Kind("20 batches, by group, best", batches, 20, ("--group", "batch", "--best")),
    Kind("50 x 70, per-column", wide, 50, ("--sigma", "per-column")),
    Kind("50 x 70, best", wide, 50, ("--best",)),
    Kind("20 x 60 spectra", spectra, 20),
)


def fit_draws(product: Product, kind: Kind, new_rows: int = 0) -> Iterator[Summary]:
    for seed in range(DRAWS):
        make = kind.maker(np.random.default_rng(seed))
        train = product.write("train.csv", make(kind.samples))
        options: list[object] = ["--target", "y", *kind.options]
        if new_rows:
            options += ["--test", product.write("test.csv", make(new_rows))]
        yield product.fit(train, *options)


def expected_errors(product: Product, _data: Path) -> Iterator[Check]:
    for kind in KINDS:
        runs = fit_draws(product, kind, NEW_ROWS)
        ratio = median(run["test_error"] / run["expected_error"] for run in runs)
        what = f"true over expected error, median of {DRAWS}: {kind.name}"
        yield Check(what, f"{ratio:.3f}", "0.8 to 1.25", 0.8 <= ratio <= 1.25)


def false_alarms(product: Product, _data: Path) -> Iterator[Check]:
    for options in ((), ("--best",)):
        how = " ".join(("fit", *options))
        runs = fit_draws(product, Kind("", lambda random: scans(random, signal=0), 30, options))
        found = sum(run["signal"] for run in runs)
        yield at_most(f"signal in scans with a random target: {how}", 100 * found / DRAWS, 10, "%")
        for rows in (60, 300):
            runs = fit_draws(product, Kind("", clean, rows, options), new_rows=rows // 4)
            warned = sum(bool(run["warnings"]) for run in runs)
            yield at_most(f"warnings on {rows} clean rows: {how}", 100 * warned / DRAWS, 10, "%")
