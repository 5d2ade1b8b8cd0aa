"""Intervals and novelty on the public tables, against split-conformal gradient boosting."""

from collections.abc import Iterator
from functools import cache
from math import ceil
from pathlib import Path
from statistics import fmean, geometric_mean
from typing import NamedTuple

import numpy as np
import pandas as pd
from checks import Check, at_least, at_most, markdown
from datasets import TABLES, split
from product import Array, Frame, Product
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import train_test_split

LEVEL = 0.9
NOVEL = 0.05
SMALL = (
    *("concrete.csv", "airfoil_self_noise.dat", "yacht_hydrodynamics.data", "energy.txt"),
    *("winequality-red.csv", "mcycle.csv", "diabetes.tsv"),
)
LARGE = ("power_plant.txt", "kin8nm.txt", "california_housing.csv", "protein.txt")

# The options of each kind of model, and its tables. On the large ones `--best` fits leaves.
MODELS = {
    "best": (("--best",), SMALL + LARGE),
    "truncated": ((), SMALL),
    "ridge": (("--estimator", "ridge"), SMALL),
    "low rank": (("--estimator", "ridge", "--solver", "low-rank", "--rank", "300"), LARGE),
}


class Figures(NamedTuple):
    coverage: float  # Percent.
    score: float  # Over the peer's.
    ordinary_flagged: float  # Percent.
    moved_flagged: float


def coverage_check(what: str, percent: float) -> Check:
    return Check(what, f"{percent:.1f}%", "88 to 93%", 88 <= percent <= 93)


def interval_score(lower: Array, upper: Array, y: Array) -> float:
    """The width, plus a charge for each miss. Less is better."""
    miss = np.maximum(lower - y, 0) + np.maximum(y - upper, 0)
    return float(np.mean(upper - lower + 2 / (1 - LEVEL) * miss))


@cache
def conformal_boosting_score(data: Path, name: str) -> float:
    """Fits three quarters of the training rows, and takes its width from the other quarter."""
    train, test = split(pd.get_dummies(TABLES[name].read(data)))
    fitting, calibrating = train_test_split(train, test_size=0.25, random_state=0)
    model = HistGradientBoostingRegressor(random_state=0)
    model.fit(fitting.drop(columns="y"), fitting["y"])
    sizes = np.sort(np.abs(calibrating["y"] - model.predict(calibrating.drop(columns="y"))))
    half_width = sizes[ceil((len(sizes) + 1) * LEVEL) - 1]
    middle = model.predict(test.drop(columns="y"))
    return interval_score(middle - half_width, middle + half_width, test["y"].to_numpy())


def move_one_input(train: Frame, test: Frame) -> Frame:
    """In each row, one numeric input at random goes up or down by 4 of its training sd."""
    random = np.random.default_rng(0)
    numeric = train.drop(columns="y").select_dtypes("number")
    chosen = np.eye(numeric.shape[1])[random.integers(numeric.shape[1], size=len(test))]
    steps = 4 * numeric.std().to_numpy() * chosen * random.choice([-1, 1], (len(test), 1))
    return test.assign(**(test[numeric.columns] + steps))


def measure(product: Product, data: Path, name: str, options: tuple[str, ...]) -> Figures:
    train, test = split(TABLES[name].read(data))
    product.fit(product.write("train.csv", train), *options)
    out = product.apply("predict", product.write("new.csv", test), "--interval", LEVEL, "--novelty")
    moved_file = product.write("moved.csv", move_one_input(train, test))
    moved = product.apply("predict", moved_file, "--novelty")
    lower, upper, y = out["lower"].to_numpy(), out["upper"].to_numpy(), test["y"].to_numpy()
    return Figures(
        coverage=100 * np.mean((lower <= y) & (y <= upper)),
        score=interval_score(lower, upper, y) / conformal_boosting_score(data, name),
        ordinary_flagged=100 * np.mean(out["novelty_p"] <= NOVEL),
        moved_flagged=100 * np.mean(moved["novelty_p"] <= NOVEL),
    )


def intervals(product: Product, data: Path) -> Iterator[Check]:
    rows = []
    for model, (options, tables) in MODELS.items():
        found = [measure(product, data, name, options) for name in tables]
        rows += [
            [model, name, *(f"{value:.3g}" for value in figures)]
            for name, figures in zip(tables, found, strict=True)
        ]
        coverages, scores, ordinary, moved = zip(*found, strict=True)
        yield coverage_check(f"{model}: mean coverage of 90% intervals", fmean(coverages))
        if model == "best":
            what = f"{model}: interval score over conformal boosting's, geometric mean"
            yield at_most(what, geometric_mean(scores), 0.8)
        yield at_most(f"{model}: ordinary rows flagged as novel", fmean(ordinary), 8, "%")
        yield at_least(f"{model}: rows with an input moved by 4 sd flagged", fmean(moved), 80, "%")
    header = ("model", "table", "coverage, %", "score ratio", "ordinary, %", "moved, %")
    print(markdown(header, rows))
