"""Intervals of every kind of model on every kind of task, on tables whose noise is known."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pandas as pd
from checks import Check, at_least, at_most, markdown
from intervals import LEVEL, coverage_check
from product import Array, Frame, Product
from stopwatch import time_once

TIMES = "\N{MULTIPLICATION SIGN}"
TEST_ROWS = 3000
SCANS = 2  # Of each sample, in a table with groups.
RIDGE = ("--estimator", "ridge")

# Each model's training rows and options.
MODELS = {
    "truncated": (450, ()),
    "ridge": (450, RIDGE),
    "low rank": (3000, (*RIDGE, "--solver", "low-rank", "--rank", "100")),
    "best": (450, ("--best",)),
    "leaves": (3000, ("--best",)),
}


def uneven(rows: int, random: np.random.Generator) -> Frame:
    """Where x3 is positive the noise is six times as large. It has no other effect."""
    x1, x2, x3 = random.uniform(-2, 2, (3, rows))
    noise = np.where(x3 > 0, 0.6, 0.1) * random.normal(size=rows)
    return pd.DataFrame({"x1": x1, "x2": x2, "x3": x3, "y": np.sin(2 * x1) + x2 / 2 + noise})


def skewed(rows: int, random: np.random.Generator) -> Frame:
    return uneven(rows, random).assign(y=lambda table: np.exp(table["y"]))


def two_targets(rows: int, random: np.random.Generator) -> Frame:
    table = uneven(rows, random)
    return table.assign(other=100 * table["x2"] ** 2 + 50 * random.normal(size=rows))


def scanned(rows: int, random: np.random.Generator) -> Frame:
    """That many samples, each with several rows that share its noise."""
    table = uneven(rows, random).reset_index(names="sample")
    table = table.loc[table.index.repeat(SCANS)].reset_index(drop=True)
    table[["x1", "x2", "y"]] += random.normal(0, 0.01, (len(table), 3))
    return table


def with_gaps(rows: int, random: np.random.Generator) -> Frame:
    table = uneven(rows, random)
    return table.assign(x2=table["x2"].mask(random.random(rows) < 0.1))


class Task(NamedTuple):
    draw: Callable[[int, np.random.Generator], Frame]
    options: tuple[str, ...]
    suffix: str = ""  # Of y's columns in the output.


TASKS = {
    "one target": Task(uneven, ()),
    "log target": Task(skewed, ("--log-target",)),
    "two targets": Task(two_targets, ("--targets", "other,y"), "_y"),
    "groups": Task(scanned, ("--group", "sample")),
    "missing inputs": Task(with_gaps, ("--impute",)),
}


class Figures(NamedTuple):
    coverage: float  # Percent.
    noisy_over_quiet: float  # Mean widths.
    far_over_usual: float


def measure(product: Product, task: Task, test: Frame) -> Figures:
    def ends(rows: Frame) -> Array:
        out = product.apply("predict", product.write("new.csv", rows), "--interval", LEVEL)
        return np.asarray(out[[f"lower{task.suffix}", f"upper{task.suffix}"]]).T

    def widths(found: Array) -> Array:
        return np.asarray(np.diff(np.log(found) if task.draw is skewed else found, axis=0)[0])

    found = ends(test)
    complete = test["x2"].notna()
    noisy, quiet = (widths(found)[complete & side] for side in (test["x3"] > 0, test["x3"] <= 0))
    far = widths(ends(test.assign(x1=4)))  # The data end at 2.
    return Figures(
        coverage=100 * np.mean((found[0] <= test["y"]) & (test["y"] <= found[1])),
        noisy_over_quiet=noisy.mean() / quiet.mean(),
        far_over_usual=float(np.median(far / widths(found))),
    )


def every_kind(product: Product, _data: Path) -> Iterator[Check]:
    random = np.random.default_rng(0)
    found: dict[tuple[str, str], Figures] = {}
    for model, (rows, options) in MODELS.items():
        for name, task in TASKS.items():
            train = product.write("train.csv", task.draw(rows, random))
            product.fit(train, *options, *task.options)
            found[model, name] = measure(product, task, task.draw(TEST_ROWS, random))
    header = ("model", "task", "coverage, %", "noisy over quiet", "far over usual")
    print(markdown(header, ([*key, *(f"{x:.3g}" for x in row)] for key, row in found.items())))

    for kind in (*MODELS, *TASKS):
        coverages, noisy, far = zip(
            *(row for key, row in found.items() if kind in key), strict=True
        )
        yield coverage_check(f"{kind}: mean coverage of 90% intervals", fmean(coverages))
        yield at_least(f"{kind}: least widening by six times the noise", np.min(noisy), 2.5, TIMES)
        yield at_least(f"{kind}: least widening far from the data", np.min(far), 2, TIMES)


def growth(product: Product, _data: Path) -> Iterator[Check]:
    """A model grows in proportion to its rows, and `predict` holds only a batch of new rows."""
    random = np.random.default_rng(0)
    sizes = []
    for rows in (10_000, 40_000):
        product.fit(product.write("train.csv", uneven(rows, random)), "--best")
        sizes.append(product.model.stat().st_size)
    yield at_most("--best, the model's size for 4 times the rows", sizes[1] / sizes[0], 4.4, TIMES)

    peaks = []
    for rows in (30_000, 300_000):
        new = product.write("new.csv", uneven(rows, random))
        command = (product.program, "predict", product.model, new, "--interval", LEVEL, "--novelty")
        peaks.append(
            time_once("predict", list(map(str, command)), product.scratch / "run").megabytes
        )
    yield at_most("`predict`, memory for 10 times the rows", peaks[1] / peaks[0], 1.1, TIMES)
