"""`--best` against CatBoost, tuned SVC and boosting, and its growth to a million rows."""

import json
from collections.abc import Iterator
from math import log, prod
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pandas as pd
from any_target import TRAINING_ROWS, as_table, shuffled_digits, tuned_svc_probabilities
from catboost import CatBoostRegressor
from checks import Check, at_most, markdown
from datasets import TABLES, split
from intervals import LARGE, SMALL
from numpy.typing import NDArray
from product import Array, Frame, Product
from sklearn.datasets import load_iris, load_wine, make_friedman1
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import log_loss, root_mean_squared_error
from stopwatch import time_once

FOLDS = 5


def best_test_error(product: Product, train: Frame, test: Frame) -> float:
    product.fit(product.write("train.csv", train), "--best", "--task", "regress")
    found = product.apply("predict", product.write("test.csv", test.drop(columns="y")))
    return float(root_mean_squared_error(test["y"], found["prediction"]))


def catboost_test_error(train: Frame, test: Frame) -> float:
    coded = pd.get_dummies(pd.concat([train, test]))
    train, test = coded.iloc[: len(train)], coded.iloc[len(train) :]
    model = CatBoostRegressor(verbose=False, allow_writing_files=False)
    model.fit(train.drop(columns="y"), train["y"])
    return float(root_mean_squared_error(test["y"], model.predict(test.drop(columns="y"))))


def regression(product: Product, data: Path) -> Iterator[Check]:
    rows = []
    ratios = {}
    for name in SMALL + LARGE:
        train, test = split(TABLES[name].read(data))
        ours, theirs = best_test_error(product, train, test), catboost_test_error(train, test)
        ratios[name] = ours / theirs
        rows.append([name, f"{ours:.5g}", f"{theirs:.5g}", f"{ratios[name]:.3f}"])
    print(markdown(("test RMSE", "`--best`", "CatBoost", "ratio"), rows))
    for size, names, limit in (("small", SMALL, 0.80), ("large", LARGE, 0.83)):
        mean = geometric_mean(ratios[name] for name in names)
        yield at_most(f"--best, RMSE over CatBoost's, geometric mean of {size} tables", mean, limit)
    yield at_most("--best, RMSE over CatBoost's, worst table", max(ratios.values()), 1.15)


def read_model(path: Path) -> tuple[float, dict[str, Array]]:
    """The rough term's weight, and the arrays, as docs/model-file.md describes them."""
    _, line, rest = path.read_bytes().split(b"\n", 2)
    header = json.loads(line)
    sizes = [prod(array["shape"]) for array in header["arrays"]]
    pieces = np.split(np.frombuffer(rest[:-4], "<f8"), np.cumsum(sizes)[:-1])
    names = [array["name"] for array in header["arrays"]]
    return header["rough"], dict(zip(names, pieces, strict=True))


def mcycle(product: Product, data: Path) -> Iterator[Check]:
    """The expected values come from the same posterior, minimized by SciPy's L-BFGS-B."""
    error = best_test_error(product, *split(TABLES["mcycle.csv"].read(data)))
    rough, arrays = read_model(product.model)
    _, u, v = arrays["stretch"]
    logs = {"u": (u, 0.987), "v": (v, -1.112), "a": (rough, -2.998)}
    for name, (found, expected) in logs.items():
        yield at_most(f"--best on mcycle, gap of ln {name}", abs(log(found) - expected), 0.05)
    # The two grids of rho have quarter decades, at different offsets.
    steps = 4 * abs(np.log10(arrays["rho"][0] / 0.168))
    yield at_most("--best on mcycle, gap of rho in grid steps", steps, 1)
    yield at_most("--best on mcycle, gap of the test RMSE", abs(error - 21.58), 0.05)


def class_losses(
    product: Product, x: Array, y: Array, tests: list[NDArray[np.intp]]
) -> list[float]:
    """Ours, tuned SVC's and boosting's, pooled over the sets of test rows."""
    classes = np.unique(y)
    found = []
    for test in tests:
        train = np.setdiff1d(np.arange(len(y)), test)
        table = product.write("train.csv", as_table(x[train]).assign(y=y[train]))
        product.fit(table, "--best", "--task", "classify")
        new_rows = product.write("test.csv", as_table(x[test]))
        ours = product.apply("predict", new_rows, "--probabilities")
        boosting = HistGradientBoostingClassifier(random_state=0).fit(x[train], y[train])
        found.append(
            [
                ours[[f"probability_{k}" for k in classes]].to_numpy(),
                tuned_svc_probabilities(x[train], y[train], x[test]),
                boosting.predict_proba(x[test]),
            ]
        )
    truth = y[np.concatenate(tests)]
    return [log_loss(truth, np.concatenate(folds)) for folds in zip(*found, strict=True)]


def classes(product: Product, data: Path) -> Iterator[Check]:
    thyroid = TABLES["new-thyroid.csv"].read(data)
    tables = {
        "iris": load_iris(return_X_y=True),
        "wine cultivars": load_wine(return_X_y=True),
        "thyroid": (thyroid.drop(columns="y").to_numpy(), thyroid["y"].to_numpy()),
        "digits": shuffled_digits(),
    }
    losses = {}
    for name, (x, y) in tables.items():
        rows = np.arange(len(y))
        folds = [rows[k::FOLDS] for k in range(FOLDS)]
        tests = [rows[TRAINING_ROWS:]] if name == "digits" else folds
        losses[name] = class_losses(product, x, y, tests)
    cells = ([name, *(f"{loss:.3f}" for loss in row)] for name, row in losses.items())
    print(markdown(("log-loss", "`--best`", "tuned SVC", "boosting"), cells))
    ours, svc, boosting = map(geometric_mean, zip(*losses.values(), strict=True))
    yield at_most("--best, log-loss over tuned SVC's, geometric mean", ours / svc, 1)
    yield at_most("--best, log-loss over boosting's, geometric mean", ours / boosting, 1)


def million_rows(product: Product, _data: Path) -> Iterator[Check]:
    """Friedman's first function of 8 inputs, of which 3 are idle, with noise of sd 1."""
    x, y = make_friedman1(1_000_000, 8, noise=1, random_state=0)
    frame = as_table(x).assign(y=y).round(6)
    runs = []
    for rows in (100_000, len(frame)):
        table = product.write("train.csv", frame.head(rows))
        command = (product.program, "fit", table, "--best", "--model", product.model, "--json")
        runs.append(time_once("fit", list(map(str, command)), product.scratch / "million"))
        print(f"--best on {rows:,} rows: {runs[-1].seconds:.1f} s, {runs[-1].megabytes:.0f} MB\n")
    fewer, million = runs
    yield at_most(
        "--best, a million rows' time over 100,000's", million.seconds / fewer.seconds, 15
    )
    yield at_most("--best, a million rows' memory", million.megabytes, 1500, " MB")

    new_x, new_y = make_friedman1(10_000, 8, noise=1, random_state=1)
    found = product.apply("predict", product.write("test.csv", as_table(new_x)))["prediction"]
    error = root_mean_squared_error(new_y, found)
    yield at_most("--best, a million rows' test RMSE over the noise", error, 1.03)
