"""At a fixed width, the leading eigenvalues and scores against scikit-learn's KernelPCA."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from checks import Check, at_most
from datasets import TABLES, split
from product import Product, largest_difference
from sklearn.decomposition import KernelPCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SIGMA = 2.0
COMPONENTS = 50
TOLERANCE = 1e-9  # Absolute.


def kernel_pca(product: Product, data: Path) -> Iterator[Check]:
    frame = TABLES["concrete.csv"].read(data)
    train, test = split(frame)
    peer = KernelPCA(COMPONENTS, kernel="rbf", gamma=1 / (2 * SIGMA**2), eigen_solver="dense")
    pipeline = make_pipeline(StandardScaler(), peer).fit(train.drop(columns="y"))
    expected = pipeline.transform(frame.drop(columns="y"))

    train_file, all_file = product.write("train.csv", train), product.write("all.csv", frame)
    for solver in ("dsyevd", "tridiagonal", "low-rank"):
        options = ("--sigma", SIGMA, "--components", COMPONENTS, "--solver", solver)
        product.analyze(train_file, *options)
        eigenvalues = product.result("spectrum.csv")["centered"].to_numpy()[:COMPONENTS]
        gap = largest_difference(eigenvalues, peer.eigenvalues_)
        yield at_most(f"{COMPONENTS} eigenvalues against KernelPCA's, {solver}", gap, TOLERANCE)

        product.fit(train_file, *options)
        scores = product.apply("transform", all_file).to_numpy()
        signs = np.sign(np.sum(scores * expected, axis=0))
        for kind, rows in (("training", train.index), ("new", test.index)):
            gap = largest_difference(scores[rows] * signs, expected[rows])
            yield at_most(f"{COMPONENTS} scores of {kind} rows, {solver}", gap, TOLERANCE)
