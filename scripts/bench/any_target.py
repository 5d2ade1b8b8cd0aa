"""Many classes and no target, against scikit-learn's SVC and KernelPCA on its digits."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from checks import Check, at_most, markdown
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
    product.fit(train_file, "--task", "classify", "--estimator", "ridge")
    out = product.apply("predict", test_file, "--probabilities")
    yield at_most("digits, test errors", 100 * np.mean(out["prediction"] != y[test]), 2.5, "%")

    ours = log_loss(y[test], out[[f"probability_{k}" for k in range(10)]])
    theirs = log_loss(y[test], tuned_svc_probabilities(x[train], y[train], x[test]))
    yield at_most("digits, log-loss against tuned SVC's", ours, theirs)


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


def noisy_circle(product: Product) -> Check:
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, 800)
    x = np.column_stack([np.cos(angles), np.sin(angles)]) + random.normal(0, 0.15, (800, 2))
    out = denoised(product, x[:400], x[400:], "--no-standardize", "--sigma", 1, "--components", 4)
    return at_most("noisy circle, radial error", rms(np.linalg.norm(out, axis=1) - 1), 0.06)


def noisy_digits(product: Product) -> Check:
    """Both sides learn from noisy rows, and each has its best setting, judged on the test rows."""
    clean = shuffled_digits()[0] / 16
    noisy = clean + np.random.default_rng(1).normal(0, 0.25, clean.shape)
    train, test, truth = noisy[:TRAINING_ROWS], noisy[TRAINING_ROWS:], clean[TRAINING_ROWS:]
    rows = []
    for sigma, d in ((2, 16), (2, 32), (2, 100), (4, 16), (4, 32), (4, 100)):
        errors = []
        for alpha in np.logspace(-4, 1, 11):
            gamma = 1 / (2 * sigma**2)
            peer = KernelPCA(d, kernel="rbf", gamma=gamma, alpha=alpha, fit_inverse_transform=True)
            errors.append(rms(peer.fit(train).inverse_transform(peer.transform(test)) - truth))
        options = ("--no-standardize", "--sigma", sigma, "--components", d)
        rows.append((sigma, d, rms(denoised(product, train, test, *options) - truth), min(errors)))
    cells = ([f"{value:.4g}" for value in row] for row in rows)
    print(markdown(("width", "d", "`denoise`", "`inverse_transform`"), cells))
    _, _, ours, theirs = np.min(rows, axis=0)
    return at_most("noisy digits, least error against `inverse_transform`'s", ours, theirs)


def denoise(product: Product, _data: Path) -> Iterator[Check]:
    yield noisy_circle(product)
    yield noisy_digits(product)
    x = np.random.default_rng(2).normal(1000, [1, 10, 100], (100, 3))
    same = denoised(product, x[:50], x[50:], "--kernel", "linear", "--components", 3)
    yield at_most("linear kernel, all components, gap", largest_difference(same, x[50:]), 1e-9)
