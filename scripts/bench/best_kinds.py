"""`--best` against CatBoost on generated tables of awkward kinds."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from any_target import as_table
from best_accuracy import best_test_error, catboost_test_error
from checks import Check, at_most, markdown
from numpy.random import Generator
from product import Frame, Product
from sklearn.datasets import make_friedman1

TRAINING_ROWS = 500
ROWS = 1500


def idle_inputs(_random: Generator) -> Frame:
    x, y = make_friedman1(ROWS, 60, noise=1, random_state=1)
    return as_table(x).assign(y=y)


def spectra(random: Generator) -> Frame:
    """Six overlapping peaks on a baseline that varies. The target is one peak's height."""
    heights = random.uniform(size=(ROWS, 6))
    places = np.linspace(0, 1, 40)
    peaks = np.exp(-50 * (places - np.linspace(0.2, 0.8, 6)[:, None]) ** 2)
    x = heights @ peaks + random.normal(0, 0.3, (ROWS, 1)) + random.normal(0, 0.01, (ROWS, 40))
    return as_table(x).assign(y=heights[:, 2])


def categories(random: Generator) -> Frame:
    x = random.normal(size=(ROWS, 2))
    levels = random.integers(0, 30, ROWS)
    y = random.normal(size=30)[levels] + np.sin(2 * x[:, 0]) + random.normal(0, 0.3, ROWS)
    return as_table(x).assign(kind=[f"k{level}" for level in levels], y=y)


def telling_gaps(_random: Generator) -> Frame:
    x, y = make_friedman1(ROWS, 8, noise=1, random_state=3)
    x[x[:, 3] > 0.7, 3] = np.nan
    return as_table(x).assign(y=y)


def skewed_target(random: Generator) -> Frame:
    x = random.normal(size=(ROWS, 6))
    log_y = 0.8 * x[:, 0] + 0.5 * np.sin(2 * x[:, 1]) + random.normal(0, 0.2, ROWS)
    return as_table(x).assign(y=np.exp(log_y))


def steps(random: Generator) -> Frame:
    x = random.uniform(size=(ROWS, 8))
    y = 3 * (x[:, 0] > 0.5) + 2 * (x[:, 1] > 0.3) * (x[:, 2] < 0.6) + (x[:, 4] > 0.8)
    return as_table(x).assign(y=y + random.normal(0, 0.3, ROWS))


KINDS: dict[str, Callable[[Generator], Frame]] = {
    "5 inputs that matter among 60": idle_inputs,
    "spectra": spectra,
    "a category of 30 levels": categories,
    "an input that is missing where it is large": telling_gaps,
    "a log-normal target": skewed_target,
    "steps": steps,
}


def kinds(product: Product, _data: Path) -> Iterator[Check]:
    rows = []
    ratios = []
    for name, draw in KINDS.items():
        frame = draw(np.random.default_rng(0))
        train, test = frame[:TRAINING_ROWS], frame[TRAINING_ROWS:]
        ours, theirs = best_test_error(product, train, test), catboost_test_error(train, test)
        ratios.append(ours / theirs)
        rows.append([name, f"{ours:.4g}", f"{theirs:.4g}", f"{ratios[-1]:.2f}"])
    print(markdown(("test RMSE", "`--best`", "CatBoost", "ratio"), rows))
    yield at_most("--best, RMSE over CatBoost's, generated tables", geometric_mean(ratios), 1)
