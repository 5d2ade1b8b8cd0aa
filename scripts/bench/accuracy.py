"""Test errors on public data, against tuned kernel ridge regression and NIST's certified values."""

from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, geometric_mean

from checks import Check, at_most, markdown
from datasets import TABLES, split
from product import Product

# Test RMSE on the same split: of scikit-learn 1.9.1's KernelRidge, with its width and penalty tuned
# by 5-fold cross-validation, and of the training mean.
BASELINES = {
    "concrete.csv": (5.519, 18.01),
    "airfoil_self_noise.dat": (2.029, 6.796),
    "yacht_hydrodynamics.data": (0.4691, 15.30),
    "energy.txt": (0.4882, 10.11),
    "winequality-red.csv": (0.6497, 0.8307),
    "mcycle.csv": (22.28, 48.65),
    "diabetes.tsv": (56.77, 77.05),
}

# The geometric mean of our RMSE over KernelRidge's, by --sigma and the summary's section.
LIMITS = {
    ("auto", "centered"): ("truncation", 1.12),
    ("auto", "ridge"): ("ridge", 1.03),
    ("per-column", "centered"): ("truncation, per-column", 1.03),
    ("per-column", "ridge"): ("ridge, per-column", 0.94),
}

CERTIFIED_SD = {"Longley.csv": 304.854073561965, "Norris.csv": 0.884796396144373}


def regression(product: Product, data: Path) -> Iterator[Check]:
    errors: dict[str, list[float]] = {}
    split_gaps = []
    for name, (_, mean_error) in BASELINES.items():
        train, test = split(TABLES[name].read(data))
        files = (product.write("train.csv", train), "--test", product.write("test.csv", test))
        runs = {
            sigma: product.analyze(*files, "--sigma", sigma) for sigma in ("auto", "per-column")
        }
        errors[name] = [runs[sigma][section]["test_error"] for sigma, section in LIMITS]
        split_gaps.append(abs(runs["auto"]["mean"]["test_error"] / mean_error - 1))

    labels = [label for label, _ in LIMITS.values()]
    rows = [[name, BASELINES[name][0], *(f"{e:.4g}" for e in errors[name])] for name in errors]
    print(markdown(("test RMSE", "KernelRidge", *labels), rows))

    yield at_most("same splits: gap in the training mean's RMSE", max(split_gaps), 5e-4)
    for i, (label, limit) in enumerate(LIMITS.values()):
        ratio = geometric_mean(errors[name][i] / BASELINES[name][0] for name in errors)
        yield at_most(f"RMSE over KernelRidge's, geometric mean: {label}", ratio, limit)


def banana(product: Product, data: Path) -> Iterator[Check]:
    rates = [
        product.analyze(
            data / f"ida/banana_train_{k}.csv", "--test", data / f"ida/banana_test_{k}.csv"
        )["centered"]["test_error_rate"]
        for k in range(1, 6)
    ]
    yield at_most("banana, mean test error of five splits", 100 * fmean(rates), 11.8, "%")


def nist(product: Product, data: Path) -> Iterator[Check]:
    for name, certified in CERTIFIED_SD.items():
        table = TABLES[name]
        options = ("--target", "y", "--kernel", "linear", "--components", table.columns - 1)
        sd = product.analyze(data / table.path, *options)["centered"]["noise_sd"]
        yield at_most(f"{name}, relative error of the residual sd", abs(sd / certified - 1), 1e-9)
