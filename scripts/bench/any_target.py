"""Several targets against separate fits; many classes and no target against scikit-learn."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from checks import Check, at_most, markdown
from datasets import TABLES, split
from product import Array, Frame, Product, largest_difference
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_digits
from sklearn.decomposition import KernelPCA
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

TRAINING_ROWS = 800
SOLVERS = ("dsyevd", "tridiagonal", "low-rank")


def as_table(x: Array) -> Frame:
    return pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(x.shape[1])])


def targets(product: Product, data: Path) -> Iterator[Check]:
    """Three columns of concrete are predicted from its other six."""
    train, test = split(TABLES["concrete.csv"].read(data))
    train_file, test_file = product.write("train.csv", train), product.write("test.csv", test)
    names = ["x4", "x6", "y"]
    for solver in SOLVERS:
        gaps = []
        for estimator in ("truncate", "ridge"):
            options = ("--sigma", 1, "--solver", solver, "--estimator", estimator)
            product.fit(train_file, "--targets", ",".join(names), *options)
            together = product.apply("predict", test_file)
            for name in names:
                others = ",".join(other for other in names if other != name)
                product.fit(train_file, "--target", name, "--ignore", others, *options)
                alone = product.apply("predict", test_file)["prediction"]
                gap = largest_difference(together[f"prediction_{name}"], alone)
                gaps.append(gap / alone.abs().max())
        yield at_most(f"`--targets` against separate fits, {solver}", np.max(gaps), 1e-9)


def shuffled_digits() -> tuple[Array, Array]:
    """The file is sorted by writer, so its two ends are not samples of one population."""
    x, y = load_digits(return_X_y=True)
    order = np.random.default_rng(0).permutation(len(y))
    return x[order], y[order]


def tuned_svc_probabilities(x: Array, y: Array, new_x: Array) -> Array:
    grid = {"svc__C": [1, 10, 100], "svc__gamma": [g / x.shape[1] for g in (0.1, 0.3, 1, 3)]}
    search = GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid).fit(x, y)
    calibrated = CalibratedClassifierCV(search.best_estimator_, ensemble=False).fit(x, y)
    return np.asarray(calibrated.predict_proba(new_x))


def digits(product: Product, _data: Path) -> Iterator[Check]:
    x, y = shuffled_digits()
    train, test = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)
    train_file = product.write("train.csv", as_table(x[train]).assign(y=y[train]))
    test_file = product.write("test.csv", as_table(x[test]))
    theirs = log_loss(y[test], tuned_svc_probabilities(x[train], y[train], x[test]))
    for solver in SOLVERS:
        product.fit(train_file, "--task", "classify", "--estimator", "ridge", "--solver", solver)
        out = product.apply("predict", test_file, "--probabilities")
        errors = 100 * np.mean(out["prediction"] != y[test])
        yield at_most(f"digits, test errors, {solver}", errors, 2.5, "%")
        ours = log_loss(y[test], out[[f"probability_{k}" for k in range(10)]])
        yield at_most(f"digits, log-loss against tuned SVC's, {solver}", ours, theirs)


def scores(product: Product, _data: Path) -> Iterator[Check]:
    x, _ = shuffled_digits()
    sigma, components = 30, 40
    peer = KernelPCA(components, kernel="rbf", gamma=1 / (2 * sigma**2), eigen_solver="dense")
    expected = peer.fit(x[:TRAINING_ROWS]).transform(x)
    train_file = product.write("train.csv", as_table(x[:TRAINING_ROWS]))
    all_file = product.write("all.csv", as_table(x))
    for solver in SOLVERS:
        options = ("--sigma", sigma, "--components", components, "--solver", solver)
        product.fit(train_file, "--no-target", "--no-standardize", *options)
        found = product.apply("transform", all_file).to_numpy()
        gap = largest_difference(found * np.sign(np.sum(found * expected, axis=0)), expected)
        yield at_most(f"no target, {components} scores against KernelPCA's, {solver}", gap, 1e-9)


def denoised(product: Product, train: Array, rows: Array, *options: object) -> Array:
    product.fit(product.write("train.csv", as_table(train)), "--no-target", *options)
    return np.asarray(product.apply("denoise", product.write("new.csv", as_table(rows))))


def rms(values: Array) -> float:
    return float(np.sqrt(np.mean(values**2)))


def noisy_circle(product: Product, solver: str) -> Check:
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, 800)
    x = np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.15, (800, 2))
    options = ("--no-standardize", "--sigma", 1, "--components", 4, "--solver", solver)
    radii = np.linalg.norm(denoised(product, x[:400], x[400:], *options), axis=1)
    return at_most(f"noisy circle, radial error, {solver}", rms(radii - 1), 0.06)


def noisy_digits(product: Product) -> Iterator[Check]:
    """Both sides learn from noisy rows, and each has its best setting, judged on the test rows."""
    clean = shuffled_digits()[0] / 16
    noisy = clean + np.random.default_rng(1).normal(0, 0.25, clean.shape)
    train, test, truth = noisy[:TRAINING_ROWS], noisy[TRAINING_ROWS:], clean[TRAINING_ROWS:]

    def our_error(sigma: float, d: int, solver: str) -> float:
        options = ("--no-standardize", "--sigma", sigma, "--components", d, "--solver", solver)
        return rms(denoised(product, train, test, *options) - truth)

    def their_error(sigma: float, d: int, alpha: float) -> float:
        gamma = 1 / (2 * sigma**2)
        peer = KernelPCA(d, kernel="rbf", gamma=gamma, alpha=alpha, fit_inverse_transform=True)
        return rms(peer.fit(train).inverse_transform(peer.transform(test)) - truth)

    settings = [(sigma, d) for sigma in (2, 4) for d in (16, 32, 100)]
    ours = [our_error(sigma, d, "auto") for sigma, d in settings]
    alphas = np.logspace(-4, 1, 11)
    theirs = [min(their_error(sigma, d, alpha) for alpha in alphas) for sigma, d in settings]
    rows = zip(settings, ours, theirs, strict=True)
    cells = ([*setting, f"{first:.4f}", f"{second:.4f}"] for setting, first, second in rows)
    print(markdown(("width", "d", "`denoise`", "`inverse_transform`"), cells))
    for solver in SOLVERS:
        what = f"noisy digits, least error against `inverse_transform`'s, {solver}"
        yield at_most(what, our_error(*settings[np.argmin(ours)], solver), min(theirs))


def linear_round_trip(product: Product, solver: str) -> Check:
    x = np.random.default_rng(2).normal(1000, [1, 10, 100], (100, 3))
    options = ("--kernel", "linear", "--components", 3, "--solver", solver)
    gap = largest_difference(denoised(product, x[:50], x[50:], *options), x[50:])
    return at_most(f"linear kernel, all components, gap, {solver}", gap, 1e-9)


def denoise(product: Product, _data: Path) -> Iterator[Check]:
    yield from (noisy_circle(product, solver) for solver in SOLVERS)
    yield from noisy_digits(product)
    yield from (linear_round_trip(product, solver) for solver in SOLVERS)
