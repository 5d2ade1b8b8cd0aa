"""Every public table, read by kpca-repro with no hint of its dialect, against pandas with one."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from checks import Check, at_most, equal
from datasets import TABLES, Table
from product import Array, Product, RunError, Summary, largest_difference

TOLERANCE = 1e-11  # Relative to the largest value: rounding in an SVD, far below a misread digit.
COPY_TOLERANCE = 1e-6  # Relative.

# Files with the same rows, and options. Power plant's width is fixed, because the search draws a
# sample of rows, and one copy has them in another order.
COPIES = {
    ("power_plant.txt", "power_plant_bom.csv", "power_plant_cr.csv"): ("--sigma", "4"),
    ("winequality-red.csv", "winequality-red_decimal_comma.csv"): (),
}


def table_is_read(product: Product, data: Path, table: Table) -> bool:
    """The targets must be equal, and so must the inputs' singular values, to which all add."""
    frame = table.read(data).dropna()
    y = frame.pop("y").to_numpy()
    x = pd.get_dummies(frame).to_numpy(dtype=float)
    options = ["--kernel", "linear", "--no-standardize", "--task", "regress", *table.options]
    if table.target:
        options += ["--target", str(table.target)]
    summary = product.analyze(data / table.path, *options)

    expected = np.linalg.svd(x, compute_uv=False)
    found = np.sqrt(product.result("spectrum.csv")["uncentered"].to_numpy()[: len(expected)])
    return (
        (summary["n"], summary["p"]) == x.shape
        and np.array_equal(product.result("fitted.csv")["target"], y)
        and largest_difference(found, expected) <= TOLERANCE * expected[0]
    )


def column_is_read(product: Product, data: Path, table: Table) -> bool:
    """A single column cannot be analyzed, but a model of y = x gives it back."""
    line = pd.DataFrame({"x": [-2.5, 0.5, 1, 7], "y": [-2.5, 0.5, 1, 7]})
    product.fit(product.write("line.csv", line), "--kernel", "linear", "--components", 1)
    expected = table.read(data)["y"].to_numpy()
    found = product.apply("predict", data / table.path)["prediction"].to_numpy()
    return largest_difference(found, expected) <= TOLERANCE * float(np.max(np.abs(expected)))


def cells_are_read(product: Product, path: Path) -> bool:
    """For csv-spectrum's tiny files, which come with their cells in JSON: a model that has learned
    each row's number from those cells must give the numbers back from the file."""
    answer = path.parent.parent / "json" / f"{path.stem}.json"
    cells = pd.DataFrame(json.loads(answer.read_text(encoding="utf-8")))
    expected = np.where((cells == "").any(axis=1), np.nan, cells.index)
    # More rows make every column vary, and make words the rule in a column that has any.
    is_numeric = [cells[name].str.fullmatch(r"\d*").all() for name in cells]
    for k, word in enumerate(("red", "green", "blue", "black", "white")):
        cells.loc[len(cells)] = [str(20 + 10 * k) if numeric else word for numeric in is_numeric]
    known = cells.assign(row=cells.index)[(cells != "").all(axis=1)]
    train = product.write("cells.csv", pd.concat([known] * 4))
    options = ("--header", "--task", "regress", "--sigma", 0.1, "--components", len(known) - 1)
    product.fit(train, *options)
    found = product.apply("predict", path)["prediction"].to_numpy()
    return len(found) == len(expected) and np.allclose(found, expected, 0, 1e-9, equal_nan=True)


def tables(product: Product, data: Path) -> Iterator[Check]:
    readers = {
        table.path: partial(
            table_is_read if table.columns > 1 else column_is_read, product, data, table
        )
        for table in TABLES.values()
    }
    for path in data.glob("csv-spectrum/csvs/*.csv"):
        if path.stem != "location_coordinates":  # As published, its JSON does not match it.
            readers[str(path.relative_to(data))] = partial(cells_are_read, product, path)

    right = 0
    for name, is_read in readers.items():
        try:
            problem = "" if is_read() else "read differently"
        except RunError as error:
            problem = str(error)
        if problem:
            print(f"{name}: {problem}\n")
        right += not problem
    yield equal("tables read as published", right, len(readers))

    unlisted = [p.name for p in data.glob("*/*") if p.is_file() and p.name not in TABLES]
    yield equal("tables in the folder that are not checked", unlisted, [])


def main_figures(summary: Summary) -> Array:
    centered = [summary["centered"][key] for key in ("components", "loo_error", "noise_sd")]
    return np.array([summary["n"], summary["p"], summary["sigma"], *centered])


def copies(product: Product, data: Path) -> Iterator[Check]:
    for (original, *others), options in COPIES.items():
        expected = main_figures(product.analyze(data / TABLES[original].path, *options))
        for name in others:
            found = main_figures(product.analyze(data / TABLES[name].path, *options))
            gap = float(np.max(np.abs(found / expected - 1)))
            yield at_most(f"{name} against {original}: n, p, width, d, errors", gap, COPY_TOLERANCE)
